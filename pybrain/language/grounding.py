"""Turns the clauses of a sentence into events: decides what each phrase names, and whether that makes sense."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.clauses import EventClause, clauses_at
from pybrain.language.discourse import STATES, Discourse, RecentEntry, Referent
from pybrain.language.grammar import slots_of
from pybrain.language.lexicon import Kind
from pybrain.language.patterns import slot_kind
from pybrain.language.phrases import Phrase, PhraseFinder
from pybrain.language.verb_phrases import LITERAL_SLOTS, SLOTS, SUBJECT, Slot
from pybrain.language.words import Word, is_label, key_of
from pybrain.model.names import PRONOUN
from pybrain.model.numerals import as_value_of
from pybrain.model.word_lists import word_set
from pybrain.records import Entry, Event, Value

_INDEFINITE = ("a", "an", "some")
_AGENTS = lexicon.PEOPLE | {"vehicle", None}
_PARTINGS = ("drops", "gives", "leaves")
_DEEDS = (*_PARTINGS, "moves_to", "enters", "exits", "picks_up", "holds", "dies", "revives")
_PHYSICAL = (*_DEEDS, "kills", "is_in", "is_not_in", "is_either_in")
_ADDITIVES = word_set("also too well")


class _Filler(Struct, frozen=True):
    """One name for a slot. `written` is the pronoun or the short form that stood for it."""

    referent: Referent
    written: str | None = None
    value: Value = None
    is_unknown: bool = False
    """Whether it is a common noun that the grammar does not know, and so may be part of an idiom."""


def read_events(words: Sequence[Word], discourse: Discourse, *, lenient: bool = False) -> list[RecentEntry]:
    """The events of a sentence, each with the span of its clause; none unless all of it is understood."""
    finder = PhraseFinder(words, discourse.grammar, lenient=lenient)
    read = discourse.current = []
    previous: EventClause | None = None
    subjects: Sequence[_Filler] = ()
    position: int | None = 0
    while position is not None:
        for clause in clauses_at(finder, position, previous):
            fillers = _Grounding(clause, discourse, lenient).fill(subjects if clause.shares_subject else ())
            if fillers is not None:
                break
        else:
            read = []
            break
        own = words[clause.start : clause.end]
        text, span = " ".join(word.text for word in own), (own[0].start, own[-1].end)
        is_added = not _ADDITIVES.isdisjoint(word.key for word in own)
        for event, roles in _events(clause, fillers):
            is_guess = event.action in _PHYSICAL and any(one.is_unknown for one in roles)
            # Somebody who "left the firm" or "moved to York" may have changed much else that is known of them.
            is_relocation = clause.verb in ("move", "relocate") and str(event.object)[0].isupper()
            unsettles = (event.actor,) if is_relocation or (is_guess and event.action == "leaves") else ()
            is_guess |= is_added and _may_hold_twice(event, discourse)
            entry = Entry(record=event, line=position, text=text, span=span, plausible=is_guess, unsettles=unsettles)
            read.append(RecentEntry(entry, {one.referent.name: one.referent.steps for one in roles}))
        previous, subjects, position = clause, fillers.get("subject", ()), clause.following
    discourse.current = []
    return read


def _may_hold_twice(event: Event, discourse: Discourse) -> bool:
    """Whether "too" may add a second value, as in "The bug is in the lexer too". A person is in one place."""
    if event.action == "is_in":
        return discourse.kind(event.actor) not in lexicon.PEOPLE
    return event.action in ("holds", "sets")


def _events(clause: EventClause, fillers: Mapping[str, Sequence[_Filler]]) -> Iterator[tuple[Event, Sequence[_Filler]]]:
    """One event for each of the clause's, and for each member of a list, with the names in it."""
    for template in clause.events:
        slots = slots_of(template)
        for chosen in product(*(fillers[slot] for slot in slots.values())):
            roles = dict(zip(slots, chosen, strict=True))
            fields: dict[str, Value] = {role: filler.referent.name for role, filler in roles.items()}
            if "value" in roles and roles["value"].value is not None and fields.get("object") not in lexicon.NUMBERED:
                fields["value"] = as_value_of(roles["value"].value, str(fields.get("object")))
            subject = roles.get("subject")
            # An event's subject "P" is a pronoun unless it comes resolved, but in a story it is a name.
            if subject and (subject.written or subject.referent.name == PRONOUN):
                fields.update(subject=subject.written or PRONOUN, resolved_subject=subject.referent.name)
            yield replace(template, **fields), chosen


class _Grounding:
    """The attempt to give a meaning to one reading of one clause."""

    def __init__(self, clause: EventClause, discourse: Discourse, lenient: bool) -> None:
        self._clause = clause
        self._discourse = discourse
        self._lenient = lenient
        self._subjects: list[_Filler] = []

    def fill(self, subjects: Sequence[_Filler]) -> dict[str, list[_Filler]] | None:
        """The names in each slot, or None if one cannot be told or does not fit. `subjects` are shared ones."""
        fillers: dict[str, list[_Filler]] = {name: [] for name in self._clause.slots}
        # The subjects are one list that grows, so that in "Sue and her brother" Sue is known in time.
        self._subjects = fillers.get("subject", [])
        self._subjects += subjects
        for name, phrases in self._clause.slots.items():
            for phrase in () if name == "subject" and subjects else phrases:
                found = self._read(name, phrase)
                if not found:
                    return None
                fillers[name] += found
        return fillers if self._makes_sense(fillers) else None

    def _read(self, slot_name: str, phrase: Phrase) -> Sequence[_Filler]:
        """What one phrase names. Nothing, if that cannot be told or does not fit the slot."""
        kind = slot_kind(slot_name)
        if kind in LITERAL_SLOTS:
            return [_Filler(Referent(phrase.name), value=phrase.value)]
        if phrase.pronoun:
            return self._read_pronoun(kind, phrase.name)
        slot = SUBJECT if kind == "subject" else SLOTS.get(kind, SLOTS["object"])
        if phrase.determiner in lexicon.POSSESSIVES:
            referent = self._owned(phrase) if self._fits(slot, phrase) else None
            return [_Filler(referent, is_unknown=self._is_unknown(kind, phrase))] if referent else []
        referent = self._named(slot, phrase)
        if referent is None or not self._fits(slot, replace(phrase, name=referent.name)):
            return []
        written = phrase.name if len(referent.name) > len(phrase.name) else None
        return [_Filler(referent, written, is_unknown=self._is_unknown(kind, phrase))]

    def _is_unknown(self, kind: str, phrase: Phrase) -> bool:
        return kind != "subject" and not phrase.proper and self._discourse.grammar.kind(phrase.name) is None

    def _read_pronoun(self, kind: str, pronoun: str) -> Sequence[_Filler]:
        if kind == "belonging" and self._discourse.place_is_latest():
            return []
        resolution = self._discourse.resolve(pronoun, self._subject_names())
        if not resolution.sure:
            return []
        if kind != "subject" and key_of(pronoun) in ("it", "them") and self._parts_with_something():
            holders = (self._discourse.holder(item.name) for item in resolution.referents)
            if any(holder and holder not in self._subject_names() for holder in holders):
                return []
        return [_Filler(referent, pronoun) for referent in resolution.referents]

    def _named(self, slot: Slot, phrase: Phrase) -> Referent | None:
        """The full name of what a phrase calls by its name, or by a short form of it."""
        name = phrase.name if phrase.determiner or self._lenient else self._usual_spelling(phrase)
        if "place" in slot.kinds and slot is not SUBJECT:
            return Referent(name)
        if phrase.determiner in _INDEFINITE:
            # "An apple" when there is one already makes two, which one name cannot tell apart.
            ours = self._parts_with_something() and self._discourse.holder(name) in self._subject_names()
            return Referent(name) if ours or not self._discourse.knows(name) else None
        if self._discourse.knows(name):
            return Referent(name)
        if phrase.opens_sentence and self._is_known_name_with_epithet(name):
            return None
        if (phrase.determiner == "the" and self._discourse.described_as(name)) or self._is_known_name_with_title(name):
            return None
        longer = self._discourse.full_names(name)
        if len(longer) > 1 and self._parts_with_something():
            longer = [one for one in longer if self._discourse.holder(one.name) in self._subject_names()] or longer
        return None if len(longer) > 1 else longer[0] if longer else Referent(name)

    def _usual_spelling(self, phrase: Phrase) -> str:
        """A first word has a capital whatever it is: "Milk is in the fridge" is about the milk."""
        name, other = phrase.name, phrase.name[0].swapcase() + phrase.name[1:]
        if not (phrase.opens_sentence or name[0].islower()) or self._discourse.knows(name):
            return name
        if self._discourse.knows(other):
            given = self._discourse.grammar.gender(name) and self._discourse.kind(other) not in lexicon.PEOPLE
            return name if given else other
        first = self._discourse.grammar.kind(name.split()[0])
        return other if other.islower() and self._is_state() and first in lexicon.THINGS else name

    def _is_known_name_with_epithet(self, name: str) -> bool:
        """After "Zed", "Poor Zed" is not somebody new."""
        rest = name.partition(" ")[2]
        if not rest or self._discourse.grammar.gender(name) or is_label(rest):
            return False
        return self._discourse.knows(rest) or bool(self._discourse.full_names(rest))

    def _is_known_name_with_title(self, name: str) -> bool:
        """After "Ann Lee", "Ms. Lee" may be she, or her sister."""
        grammar = self._discourse.grammar
        title, _, surname = name.partition(" ")
        if (gender := grammar.titles.get(key_of(title).rstrip("."))) is None:
            return False
        untitled = (
            one.name for one in self._discourse.full_names(surname) if key_of(one.name.split()[0]) in grammar.names
        )
        return any(gender in ("person", grammar.gender(other)) for other in untitled)

    def _owned(self, phrase: Phrase) -> Referent | None:
        """Reads "her coat" as the coat that she holds, or else as "Ann's coat", which "his coat" is not."""
        pronoun = lexicon.PRONOUNS[phrase.determiner]
        owners = [one.referent for one in self._subjects if self._discourse.fits(one.referent.name, pronoun)]
        if not owners:
            resolution = self._discourse.resolve(pronoun)
            owners = list(resolution.referents) if resolution.sure else []
        if len(owners) != 1:
            return None
        longer = self._discourse.full_names(phrase.name)
        held = [one for one in (Referent(phrase.name), *longer) if self._discourse.holder(one.name) == owners[0].name]
        if held:
            return held[0] if len(held) == 1 else None
        if self._discourse.knows(phrase.name) and self._discourse.kind(phrase.name) != "place":
            return None
        return Referent(f"{owners[0].name}'s {phrase.name}", owners[0].steps)

    def _kind(self, phrase: Phrase) -> Kind | None:
        """An article tells "the ivy" from "Ivy", in a story without capitals too."""
        grammar = self._discourse.grammar
        if phrase.name not in grammar.names:
            return self._discourse.kind(phrase.name)
        return grammar.noun_kind(phrase.name) if phrase.determiner else grammar.names[phrase.name]

    def _fits(self, slot: Slot, phrase: Phrase) -> bool:
        kind = self._kind(phrase)
        _, of, tail = phrase.name.rpartition(" of ")
        if of and "thing" not in slot.kinds and not self._lenient and self._is_abstract(tail):
            return False  # "The gates of despair".
        if kind is None:
            return self._unknown_fits(slot, phrase)
        if kind in slot.kinds:
            return True
        if kind == "fixture" and slot is SLOTS["item"]:
            return self._clause.verb not in lexicon.LIGHT_VERBS  # One picks up a chair, but also "takes the floor".
        if self._lenient:
            return slot.unknown_nouns and kind not in ("place", "thing")
        # A surname may be any noun: "gave the key to Hall".
        named = phrase.proper and not phrase.determiner
        return named and slot.kinds == lexicon.PEOPLE and kind != "abstract" and not self._discourse.knows(phrase.name)

    def _is_abstract(self, noun: str) -> bool:
        kind = self._discourse.grammar.noun_kind(noun)
        return noun.islower() and (kind == "abstract" or (kind is None and noun.endswith(lexicon.ABSTRACT_ENDINGS)))

    def _unknown_fits(self, slot: Slot, phrase: Phrase) -> bool:
        if phrase.proper:
            return slot.unknown_names
        if self._lenient:
            return slot.unknown_nouns
        if not slot.unknown_nouns or (phrase.name.endswith(lexicon.ABSTRACT_ENDINGS) and "abstract" not in slot.kinds):
            return False
        if not phrase.determiner:
            # "Got angry", "went to sleep". But a story without capitals has to start its sentences with something.
            return self._discourse.knows(phrase.name) or (phrase.opens_sentence and " " not in phrase.name)
        if phrase.determiner == "the" or slot.kinds >= lexicon.PEOPLE:
            return True
        # After "a" or "her", idioms abound: "came to a halt", "in her twenties", "took a breather".
        return "place" not in slot.kinds and self._clause.verb not in lexicon.LIGHT_VERBS

    def _makes_sense(self, fillers: Mapping[str, Sequence[_Filler]]) -> bool:
        events = self._clause.events
        everyone = [filler.referent.name for slot in fillers.values() for filler in slot if filler.value is None]
        if len(set(everyone)) < len(everyone) and events[0].action != "is_either_in":
            return False
        if len(self._subjects) > 1 and any(slot_kind(slot) in ("item", "belonging") for slot in fillers):
            return False  # Two people cannot both hold the key.
        if events[0].object == "{subject}":
            return all(self._discourse.kind(name) in lexicon.THINGS | {None} for name in self._subject_names())
        if self._lenient or not any(event.action in _DEEDS for event in events):
            return True
        return all(self._can_act(name) for name in self._subject_names())

    def _can_act(self, name: str) -> bool:
        """A road that "went to the village" has not moved. But a new proper name may be any noun."""
        if name in self._discourse.grammar.names or self._discourse.kind(name) in _AGENTS:
            return True
        articled = any(phrase.determiner for phrase in self._clause.slots["subject"])
        return not name[0].islower() and not articled and not self._discourse.knows(name)

    def _subject_names(self) -> list[str]:
        return [filler.referent.name for filler in self._subjects]

    def _is_state(self) -> bool:
        return all(event.action in STATES for event in self._clause.events)

    def _parts_with_something(self) -> bool:
        return any(event.action in _PARTINGS and event.subject == "{subject}" for event in self._clause.events)
