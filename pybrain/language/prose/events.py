"""Looks for a proposed event in one clause, by the grammar's verb phrases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from pybrain.language.grammar import slots_of
from pybrain.language.inflection import FINITE, VerbForm
from pybrain.language.lexicon import (
    ABSTRACT_ENDINGS,
    COORDINATORS,
    LIGHT_VERBS,
    PEOPLE,
    POSSESSIVES,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    word_set,
)
from pybrain.language.patterns import match
from pybrain.language.prose.names import Name, is_called
from pybrain.language.prose.outline import PAUSES, Clause, Finding, Outline
from pybrain.language.slots import SLOTS
from pybrain.model import names
from pybrain.records import Event

_ALIKE = {"enters": "movesto", "isin": "movesto", "holds": "picksup"}
"""Actions that leave the same state. The sentence's verb decides among them."""
_UNDOING = word_set("by from of off out up down over away back like")
"""After a verb with no object, these make another verb of it: "left off", "dropped by"."""
_FOLLOWERS = (
    PAUSES
    | COORDINATORS
    | SUBORDINATORS
    | RELATIVES
    | PREPOSITIONS
    | word_set("off out carrying holding past unnoticed barefoot")
)


def events_like(proposal: Event, clause: Clause, outline: Outline) -> Iterator[Finding]:
    """The readings of the clause that have the proposal among their events."""
    if clause.relative:
        return  # "Ann, who took the key, left" does not say when.
    for verb, at in _verbs(clause, outline):
        for reading in outline.grammar.readings[verb]:
            fill = partial(_fillers, outline, clause, verb)
            for slots, end in match(reading.pattern, outline.keys, at + 1, fill):
                roles = {"subject": clause.subject, **slots}
                told = [one for one in reading.events if _is_like(proposal, one, roles)]
                if told and _can_end(outline, end, bare=not slots) and _makes_sense(outline, told[0], roles):
                    events = tuple(_filled(template, roles) for template in reading.events)
                    named = max(at + 1, *(roles[slot].end for slot in slots_of(told[0]).values()))
                    yield Finding(events, range(at, named), end)


def _verbs(clause: Clause, outline: Outline) -> Iterator[tuple[str, int]]:
    """The base form and the place of a finite verb, or of the participle in a present perfect."""
    at = clause.verb
    places: list[tuple[tuple[VerbForm, ...], int]] = [(FINITE, at)]
    if outline.keys[at] in ("has", "have"):
        places.append((("participle",), outline.past_adverbs(at + 1)))
    for wanted, at in places:
        for verb, form in outline.grammar.forms.get(outline.key(at) or "", ()):
            visited = form == "participle" and verb == "be" and not outline.is_verb(at + 1)  # "Has been in Rome".
            if form in wanted and not visited and not outline.words[at].capital:
                yield verb, at


def _fillers(outline: Outline, clause: Clause, verb: str, slot: str, start: int) -> Iterator[tuple[Name, int]]:
    found = list(outline.names_at(start))
    if outline.key(start) in SLOTS[slot].pronouns:
        others = [one for one in outline.antecedents(start) if one.text != clause.subject.text]
        found += [Name(others[0].text, start, start + 1, "the")] if len(others) == 1 else []
    if SLOTS[slot].several and found and outline.key(last := found[-1].end) == "and":
        seconds = outline.names_at(last + 1)
        if seconds and not outline.has_verb(last, outline.clause_end(last + 1)):
            yield from ((one, seconds[-1].end) for one in (found[-1], seconds[-1]) if _fits(outline, verb, slot, one))
    for name in found:
        if not _fits(outline, verb, slot, name):
            continue
        if name.determiner not in POSSESSIVES:
            yield name, name.end
        elif {one.text for one in outline.antecedents(start)} == {clause.subject.text}:
            yield replace(name, text=f"{clause.subject.text}'s {name.text}"), name.end


def _fits(outline: Outline, verb: str, slot: str, name: Name) -> bool:
    """Any unknown noun may do, as the model vouches for it, but for the shapes that idioms have."""
    if (kind := outline.grammar.kind(name.text)) is not None:
        return kind in SLOTS[slot].kinds or (name.proper and SLOTS[slot].kinds == PEOPLE and not name.determiner)
    if slot in ("value", "there") or name.proper:
        return slot == "value" or (slot != "there" and not name.text[0].isdigit())
    light = name.determiner != "the" and verb in LIGHT_VERBS
    return bool(name.determiner) and not light and not name.text.endswith(ABSTRACT_ENDINGS)


def _is_like(proposal: Event, template: Event, roles: Mapping[str, Name]) -> bool:
    one, other = (_ALIKE.get(word, word) for word in map(names.keyword, (proposal.action, template.action)))
    told = _filled(template, roles)
    pairs = [(told.subject, proposal.subject), (told.object, proposal.object), (told.recipient, proposal.recipient)]
    pairs += [(str(told.value), str(proposal.value))] if proposal.value is not None else []
    return one == other and all(is_called(own, given) if own and given else own == given for own, given in pairs)


def _filled(template: Event, roles: Mapping[str, Name]) -> Event:
    event = replace(template, **{field: roles[slot].text for field, slot in slots_of(template).items()})
    # An event's subject "P" is a pronoun unless it comes resolved, but in a story it is a name.
    return replace(event, resolved_subject="P") if event.subject == "P" else event


def _can_end(outline: Outline, end: int, *, bare: bool) -> bool:
    """Whether what follows only adds to the event. It does not in "took the key ring", or in "left the lamp on"."""
    key = outline.key(after := outline.past_adverbs(end))
    if key is None:
        return True
    if key == "of" or (bare and key in _UNDOING) or (outline.keys[end - 1] == "dead" and key in ("to", "on")):
        return outline.keys[end - 1] in ("died", "dies") and key in ("of", "from")
    if key in PREPOSITIONS and outline.key(after + 1) in (None, *PAUSES, *COORDINATORS, *PREPOSITIONS - {"to"}):
        return False
    longer = any(name.end > end for start in range(max(end - 8, 0), end) for name in outline.names_at(start))
    manner = key.endswith("ly") or (key.endswith("ing") and not bare)
    goes_on = key in _FOLLOWERS or manner or outline.key(after + 1) in ("morning", "afternoon", "evening", "night")
    return goes_on and (after > end or bare or not longer)


def _makes_sense(outline: Outline, template: Event, roles: Mapping[str, Name]) -> bool:
    """A road that "went to the village" has not moved, and a fire that "died" was not alive."""
    subject = roles[slots_of(template).get("subject", "subject")]
    kind = outline.grammar.kind(subject.text)
    named = subject.proper and not subject.determiner
    acts = named or kind in PEOPLE | {"vehicle", None} or (template.action == "is_in" and kind != "abstract")
    everyone = [name.text for name in roles.values()]
    return acts and roles["subject"].determiner not in POSSESSIVES and len(set(everyone)) == len(everyone)
