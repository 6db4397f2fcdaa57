"""Looks for a proposal in one clause: an event by the grammar's verb phrases, and a fact by the fact grammar."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.language import lexicon
from pybrain.language.facts.amounts import amounts_at
from pybrain.language.facts.statements import read_facts
from pybrain.language.facts.world_effects import is_world_state
from pybrain.language.grammar import slots_of
from pybrain.language.inflection import FINITE, PARTICIPLES, PASTS, VerbForm
from pybrain.language.patterns import match
from pybrain.language.prose.names import NameSpan, is_called, name_stems
from pybrain.language.prose.outline import PAUSES, Outline, ProseClause
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.sentences import NumberedSentence
from pybrain.language.verb_phrases import SLOTS
from pybrain.language.words import MAX_NAME
from pybrain.model import names
from pybrain.model.names import PRONOUN
from pybrain.model.word_lists import word_set
from pybrain.records import Event, Fact

_ALIKE = {"enters": "movesto", "isin": "movesto", "holds": "picksup"}
"""Actions that leave the same state. The sentence's verb decides among them."""
_UNDOING = word_set("by from of off out up down over away back like")
"""After a verb with no object, these make another verb of it: "left off", "dropped by"."""
_AFTER_A_FACT = (
    PAUSES | lexicon.COORDINATORS | lexicon.SUBORDINATORS | lexicon.RELATIVES | lexicon.PREPOSITIONS - {"of"}
)
_AFTER_AN_EVENT = _AFTER_A_FACT | word_set("off out carrying holding past unnoticed barefoot")
_AFTER_A_PARTICLE = {None, *PAUSES, *lexicon.COORDINATORS, *lexicon.PREPOSITIONS - {"to"}}
_MAX_PREDICATE = 12
_UNSAID = word_set("is are was were be has have does do value a an of")
_PLAIN = {"are": "is", "have": "has"}


class ClauseMatch(Struct, frozen=True):
    """What a clause says, up to `end`. A quote must have the words in `core`."""

    records: tuple[Event | Fact, ...]
    core: range
    end: int


def events_like(proposal: Event, clause: ProseClause, outline: Outline) -> Iterator[ClauseMatch]:
    """The readings of the clause that have the proposal among their events."""
    if clause.relative:
        return  # "Ann, who took the key, left" does not say when.
    for verb, at in _verbs(clause, outline):
        for frame in outline.grammar.frames[verb]:
            fill = partial(_fillers, outline, clause, verb)
            for slots, end in match(frame.pattern, outline.keys, at + 1, fill):
                roles = {"subject": clause.subject, **slots}
                told = [one for one in frame.events if _is_like_event(proposal, one, roles)]
                if told and _can_end(outline, end, bare=not slots) and _makes_sense(outline, told[0], roles):
                    events = tuple(_filled(template, roles) for template in frame.events)
                    named = max(at + 1, *(roles[slot].end for slot in slots_of(told[0]).values()))
                    yield ClauseMatch(events, range(at, named), end)


def _verbs(clause: ProseClause, outline: Outline) -> Iterator[tuple[str, int]]:
    """The base form and the place of a finite verb, or of the participle in a present perfect."""
    at = clause.verb
    places: list[tuple[tuple[VerbForm, ...], int]] = [(FINITE, at)]
    if outline.keys[at] in ("has", "have"):
        places.append((("participle",), outline.skip_adverbs(at + 1)))
    for wanted, at in places:
        for verb, form in outline.grammar.forms.get(outline.key(at) or "", ()):
            visited = form == "participle" and verb == "be" and not outline.is_verb(at + 1)  # "Has been in Rome".
            if form in wanted and not visited and not outline.words[at].capital:
                yield verb, at


def _fillers(outline: Outline, clause: ProseClause, verb: str, slot: str, start: int) -> Iterator[tuple[NameSpan, int]]:
    found = list(outline.names_at(start))
    if outline.key(start) in SLOTS[slot].pronouns:
        others = [one for one in outline.antecedents(start) if one.text != clause.subject.text]
        found += [NameSpan(others[0].text, start, start + 1, "the")] if len(others) == 1 else []
    if SLOTS[slot].several and found and outline.key(last := found[-1].end) == "and":
        seconds = outline.names_at(last + 1)
        if seconds and not outline.has_verb(last, outline.clause_end(last + 1)):
            yield from ((one, seconds[-1].end) for one in (found[-1], seconds[-1]) if _fits(outline, verb, slot, one))
    for name in found:
        if not _fits(outline, verb, slot, name):
            continue
        if name.determiner not in lexicon.POSSESSIVES:
            yield name, name.end
        elif {one.text for one in outline.antecedents(start)} == {clause.subject.text}:
            yield replace(name, text=f"{clause.subject.text}'s {name.text}"), name.end


def _fits(outline: Outline, verb: str, slot: str, name: NameSpan) -> bool:
    """Any unknown noun fits, since the model has proposed it, unless the phrase is shaped like an idiom."""
    if (kind := outline.grammar.kind(name.text)) is not None:
        return kind in SLOTS[slot].kinds or (
            name.proper and SLOTS[slot].kinds == lexicon.PEOPLE and not name.determiner
        )
    if slot in ("value", "there") or name.proper:
        return slot == "value" or (slot != "there" and not name.text[0].isdigit())
    light = name.determiner != "the" and verb in lexicon.LIGHT_VERBS
    return bool(name.determiner) and not light and not name.text.endswith(lexicon.ABSTRACT_ENDINGS)


def _is_like_event(proposal: Event, template: Event, roles: Mapping[str, NameSpan]) -> bool:
    one, other = (_ALIKE.get(word, word) for word in map(names.keyword, (proposal.action, template.action)))
    told = _filled(template, roles)
    pairs = [(told.subject, proposal.subject), (told.object, proposal.object), (told.recipient, proposal.recipient)]
    pairs += [(str(told.value), str(proposal.value))] if proposal.value is not None else []
    return one == other and all(is_called(own, given) if own and given else own == given for own, given in pairs)


def _filled(template: Event, roles: Mapping[str, NameSpan]) -> Event:
    event = replace(template, **{field: roles[slot].text for field, slot in slots_of(template).items()})
    # An event's subject "P" is a pronoun unless it comes resolved, but in a story it is a name.
    return replace(event, resolved_subject=PRONOUN) if event.subject == PRONOUN else event


def _can_end(outline: Outline, end: int, *, bare: bool) -> bool:
    """Whether what follows only adds to the event. It does not in "took the key ring", or in "left the lamp on"."""
    key = outline.key(after := outline.skip_adverbs(end))
    if key is None:
        return True
    if key == "of" or (bare and key in _UNDOING) or (outline.keys[end - 1] == "dead" and key in ("to", "on")):
        return outline.keys[end - 1] in ("died", "dies") and key in ("of", "from")
    if key in lexicon.PREPOSITIONS and outline.key(after + 1) in _AFTER_A_PARTICLE:
        return False
    longer = any(name.end > end for start in range(max(end - MAX_NAME, 0), end) for name in outline.names_at(start))
    manner = key.endswith("ly") or (key.endswith("ing") and not bare)
    goes_on = key in _AFTER_AN_EVENT or manner or outline.key(after + 1) in ("morning", "afternoon", "evening", "night")
    return goes_on and (after > end or bare or not longer)


def _makes_sense(outline: Outline, template: Event, roles: Mapping[str, NameSpan]) -> bool:
    """A road that "went to the village" has not moved, and a fire that "died" was not alive."""
    subject = roles[slots_of(template).get("subject", "subject")]
    kind = outline.grammar.kind(subject.text)
    named = subject.proper and not subject.determiner
    acts = named or kind in lexicon.PEOPLE | {"vehicle", None} or (template.action == "is_in" and kind != "abstract")
    everyone = [name.text for name in roles.values()]
    return acts and roles["subject"].determiner not in lexicon.POSSESSIVES and len(set(everyone)) == len(everyone)


def facts_like(proposal: Fact, clause: ProseClause, outline: Outline) -> Iterator[ClauseMatch]:
    """The readings that have the proposal. The grammar reads the clause alone, or else its relation is as written."""
    if clause.subject.determiner in lexicon.POSSESSIVES:
        return
    for end in reversed(range(clause.verb + 1, min(clause.verb + _MAX_PREDICATE, len(outline.keys)) + 1)):
        after = outline.skip_adverbs(end)
        if after < len(outline.keys) and outline.keys[after] not in _AFTER_A_FACT:
            continue
        facts = _read_alone(clause, end, outline) or _as_written(clause, end, outline)
        like = any(_is_like_fact(proposal, fact) for fact in facts)
        if like and not any(is_world_state(fact, outline.grammar) for fact in facts):
            named = next((at for at in range(clause.verb + 1, end) if qualifiers_at(outline.words, at)[0]), end)
            verb = clause.verb + (outline.keys[clause.verb] in lexicon.AUXILIARIES)
            yield ClauseMatch(tuple(facts), range(min(verb, named - 1), named), end)


def _read_alone(clause: ProseClause, end: int, outline: Outline) -> list[Fact]:
    subject, keys = clause.subject, outline.keys[clause.verb : end]
    if not (PAUSES | lexicon.COORDINATORS | lexicon.RELATIVES).isdisjoint(keys):
        return []
    opening = qualifiers_at(outline.words, 0)[1]
    words = [outline.written(0, opening) + ","] if opening else []
    words += [subject.determiner, subject.text, "is" if clause.renamed else "", outline.written(clause.verb, end)]
    try:
        records = [
            said.record for said in read_facts(NumberedSentence(" ".join(filter(None, words)), 1), outline.grammar)
        ]
    except InputError:  # It has a `?variable`, and is no sound rule.
        return []
    return [record for record in records if isinstance(record, Fact) and record.relation != "DOES"]


def _as_written(clause: ProseClause, end: int, outline: Outline) -> list[Fact]:
    """A verb, with any participle and prepositions, and one name: "Ann was born in Leeds", "Bob married Eve"."""
    at, keys = clause.verb, outline.keys
    negated = outline.key(at + 1) == "not" and keys[at] in ("is", "was", "are", "were")
    relation = [_PLAIN.get(keys[at], keys[at])]
    generic = clause.subject.determiner in ("a", "an") or not (clause.subject.determiner or clause.subject.proper)
    if generic or clause.renamed or not _can_name_relation(outline, at):
        return []
    at = outline.skip_adverbs(at + 1 + negated)
    if relation[0] in lexicon.AUXILIARIES:
        if not outline.is_content(at) or not (outline.is_past(at) or keys[at] in (*PARTICIPLES, "born")):
            return []
        lasting = relation == ["is"] or keys[at] == "born"
        relation, at = [keys[at]] if lasting else [*relation, keys[at]], at + 1
    while outline.key(at) in lexicon.PREPOSITIONS | {"up", "out"}:
        relation, at = [*relation, keys[at]], at + 1
    targets = [name.text for name in outline.names_at(at) if name.end == end and _is_whole(name, outline)]
    amounts = [amount.value for amount, stop in amounts_at(outline.words, at) if stop == end]
    return [
        Fact(clause.subject.text, "_".join(relation).upper(), target, negated=negated)
        for target in (amounts or targets)[:1]
    ]


def _can_name_relation(outline: Outline, at: int) -> bool:
    """Not a modal or "had", and not a verb of the events, whose state a fact would hold for ever."""
    key = outline.keys[at]
    if key in lexicon.AUXILIARIES:
        return key in ("is", "are", "was", "were", "has", "have")
    return outline.is_verb(at) and key not in outline.grammar.forms


def _is_whole(name: NameSpan, outline: Outline) -> bool:
    return name.determiner in lexicon.ARTICLES | {""} and name == outline.names_at(name.start)[-1]


def _is_like_fact(proposal: Fact, fact: Fact) -> bool:
    """The names must be in the same roles, unless the proposal has the passive of which the fact is the active."""
    given, own = _stems(proposal.relation), _stems(fact.relation)
    pairs = [(fact.subject, proposal.subject), (fact.object, proposal.object)]
    if given[-1:] == ["by"] and own[-1:] != ["by"]:
        given, pairs = given[:-1], [(fact.subject, proposal.object), (fact.object, proposal.subject)]
    same_names = all(is_called(str(written), proposed) for written, proposed in pairs)
    return same_names and given == own and proposal.negated == fact.negated


def _stems(relation: str) -> list[str]:
    """Whatever its tense: what is kept has the sentence's own."""
    words = relation.lower().replace("_", " ").split()
    if words in (["has"], ["have"]):
        return ["have"]
    bases = (PASTS.get(word) or PARTICIPLES.get(word, word) for word in words if word not in _UNSAID)
    return [piece.removesuffix("ed").removesuffix("e") for base in bases for piece in name_stems(base)]
