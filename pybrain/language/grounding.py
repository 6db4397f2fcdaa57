"""Turns the clauses of a sentence into events: decides what each phrase names, and whether that makes sense."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from pybrain.language.clauses import Clause, clauses_at
from pybrain.language.discourse import STATES, Discourse, Memory, Referent
from pybrain.language.grammar import slots_of
from pybrain.language.lexicon import POSSESSIVES, PRONOUNS, Kind, word_set
from pybrain.language.patterns import slot_kind
from pybrain.language.phrases import Phrase, Wording
from pybrain.language.slots import PEOPLE, SLOTS, SUBJECT, THINGS, Slot
from pybrain.language.verbs import LIGHT_VERBS
from pybrain.language.words import key_of
from pybrain.records import Entry, Event, Value

_LIGHT_VERBS = word_set(LIGHT_VERBS)
_INDEFINITE = ("a", "an", "some")
_LITERAL_SLOTS = ("value", "attribute", "property")
_AGENTS = PEOPLE | {"vehicle", None}
_PARTINGS = ("drops", "gives", "leaves")


class _Filler(Struct, frozen=True):
    """One name for a slot. `pronoun` is the word that stood for it."""

    referent: Referent
    pronoun: str | None = None
    value: Value = None


def read_events(wording: Wording, discourse: Discourse) -> list[Memory]:
    """The events of a sentence, each with the span of its clause; none unless all of it is understood."""
    discourse.current = []
    try:
        return _read_clauses(wording, discourse)
    finally:
        discourse.current = []


def _read_clauses(wording: Wording, discourse: Discourse) -> list[Memory]:
    previous: Clause | None = None
    subjects: Sequence[_Filler] = ()
    position: int | None = 0
    while position is not None:
        for clause in clauses_at(wording, position, previous):
            fillers = _Grounding(clause, discourse, wording.lenient).fill(subjects if clause.shares_subject else ())
            if fillers is not None:
                break
        else:
            return []
        words = wording.words[clause.start : clause.end]
        text, span = " ".join(word.text for word in words), (words[0].start, words[-1].end)
        for event, borrowed in _events(clause, fillers):
            discourse.current.append(Memory(Entry(record=event, line=position, text=text, span=span), borrowed))
        previous, subjects, position = clause, fillers.get("subject", ()), clause.following
    return discourse.current


def _events(
    clause: Clause, fillers: Mapping[str, Sequence[_Filler]]
) -> Iterator[tuple[Event, dict[str, tuple[int, ...]]]]:
    """One event for each of the reading's, and for each member of a list."""
    for template in clause.reading.events:
        slots = slots_of(template)
        for chosen in product(*(fillers[slot] for slot in slots.values())):
            roles = dict(zip(slots, chosen, strict=True))
            fields: dict[str, Value] = {role: filler.referent.name for role, filler in roles.items()}
            if "value" in roles and roles["value"].value is not None:
                fields["value"] = roles["value"].value
            if "subject" in roles and roles["subject"].pronoun:
                fields.update(subject=roles["subject"].pronoun, resolved_subject=fields["subject"])
            yield replace(template, **fields), {one.referent.name: one.referent.steps for one in chosen}


class _Grounding:
    """The attempt to give a meaning to one reading of one clause."""

    def __init__(self, clause: Clause, discourse: Discourse, lenient: bool) -> None:
        self._clause = clause
        self._discourse = discourse
        self._lenient = lenient
        self._subjects: Sequence[_Filler] = ()

    def fill(self, subjects: Sequence[_Filler]) -> dict[str, Sequence[_Filler]] | None:
        """The names in each slot, or None if one of them cannot be told or does not fit."""
        fillers: dict[str, Sequence[_Filler]] = {}
        self._subjects = subjects
        for name, phrases in self._clause.slots.items():
            found = [subjects] if name == "subject" and subjects else [self._read(name, one) for one in phrases]
            if not all(found):
                return None
            fillers[name] = [filler for part in found for filler in part]
            if name == "subject":
                self._subjects = fillers[name]
        return fillers if self._makes_sense(fillers) else None

    def _read(self, slot_name: str, phrase: Phrase) -> Sequence[_Filler]:
        kind = slot_kind(slot_name)
        if kind in _LITERAL_SLOTS:
            return [_Filler(Referent(phrase.name), value=phrase.value)]
        if phrase.pronoun:
            return self._read_pronoun(kind, phrase.name)
        slot = SUBJECT if kind == "subject" else SLOTS.get(kind, SLOTS["object"])
        if phrase.opens_sentence:
            phrase = self._without_opening_capital(phrase)
        if not self._fits(slot, phrase):
            return []
        referent = self._owned(phrase) if phrase.determiner in POSSESSIVES else self._named(slot, phrase)
        return [_Filler(referent)] if referent else []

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

    def _without_opening_capital(self, phrase: Phrase) -> Phrase:
        """ "Milk is in the fridge" is about the milk, but "Rose is in the garden" is about Rose."""
        lowered = phrase.name[0].lower() + phrase.name[1:]
        common = self._discourse.grammar.kind(phrase.name) in THINGS and lowered.islower()
        if self._discourse.knows(phrase.name) or not (self._discourse.knows(lowered) or (common and self._is_state())):
            return phrase
        return replace(phrase, name=lowered)

    def _fits(self, slot: Slot, phrase: Phrase) -> bool:
        kind = self._discourse.kind(phrase.name)
        named = phrase.proper and not phrase.determiner
        if kind is None:
            return self._unknown_fits(slot, phrase)
        if kind in slot.kinds:
            return True
        if self._lenient:
            return slot.unknown_nouns and kind not in ("place", "thing")
        # A surname may be any noun: "gave the key to Hall".
        return named and slot.kinds == PEOPLE and kind != "abstract" and not self._discourse.knows(phrase.name)

    def _unknown_fits(self, slot: Slot, phrase: Phrase) -> bool:
        if phrase.proper:
            return slot.unknown_names
        if self._lenient:
            return slot.unknown_nouns
        if not phrase.determiner:
            # "Got angry", "went to sleep". But a story without capitals has to start its sentences with something.
            return self._discourse.knows(phrase.name) or (phrase.opens_sentence and " " not in phrase.name)
        idiom = self._clause.verb in _LIGHT_VERBS and slot is not SUBJECT and slot.kinds != PEOPLE
        return slot.unknown_nouns and not (idiom and phrase.determiner != "the")

    def _named(self, slot: Slot, phrase: Phrase) -> Referent | None:
        if not slot.kinds <= THINGS or len(self._subjects) != 1:
            return Referent(phrase.name)
        subject, holder = self._subjects[0].referent.name, self._discourse.holder(phrase.name)
        if not self._parts_with_something():
            # Taking "an apple" while somebody has one makes two apples, which one name cannot tell apart.
            return None if phrase.determiner in _INDEFINITE and holder else Referent(phrase.name)
        longer = [] if holder == subject else self._discourse.held_as(subject, phrase.name)
        if not longer:
            return Referent(phrase.name)
        return longer[0] if len(longer) == 1 and not self._discourse.knows(phrase.name) else None

    def _owned(self, phrase: Phrase) -> Referent | None:
        """ "Her coat" is "Ann's coat", so that it is not also "his coat"; unless it is the coat that she has."""
        pronoun = PRONOUNS[phrase.determiner]
        owners = [one.referent for one in self._subjects if self._discourse.fits(one.referent.name, pronoun)]
        if not owners:
            resolution = self._discourse.resolve(pronoun)
            owners = list(resolution.referents) if resolution.sure else []
        if len(owners) != 1:
            return None
        if self._discourse.holder(phrase.name) == owners[0].name:
            return Referent(phrase.name)
        if held := self._discourse.held_as(owners[0].name, phrase.name):
            return held[0] if len(held) == 1 else None
        if self._discourse.knows(phrase.name):
            return None
        return Referent(f"{owners[0].name}'s {phrase.name}", owners[0].steps)

    def _makes_sense(self, fillers: Mapping[str, Sequence[_Filler]]) -> bool:
        everyone = [filler.referent.name for slot in fillers.values() for filler in slot if filler.value is None]
        if len(set(everyone)) < len(everyone) and not any(
            e.action == "is_either_in" for e in self._clause.reading.events
        ):
            return False
        if len(self._subjects) > 1 and any(slot_kind(slot) in ("item", "belonging") for slot in fillers):
            return False
        kinds = [self._subject_kind(name) for name in self._subject_names()]
        if any(event.object == "{subject}" for event in self._clause.reading.events):
            return all(kind is None or kind in THINGS for kind in kinds)
        built_in = self._clause.verb in self._discourse.grammar.readings and not self._is_state()
        return self._lenient or not built_in or all(kind in _AGENTS for kind in kinds)

    def _subject_kind(self, name: str) -> Kind | None:
        kind = self._discourse.grammar.kind(name)
        surname = not name[0].islower() and not any(one.determiner for one in self._clause.slots["subject"])
        return (self._discourse.kind(name) if kind is None else None) if surname and kind not in PEOPLE else kind

    def _subject_names(self) -> list[str]:
        return [filler.referent.name for filler in self._subjects]

    def _is_state(self) -> bool:
        return all(event.action in STATES for event in self._clause.reading.events)

    def _parts_with_something(self) -> bool:
        return any(event.action in _PARTINGS and event.subject == "{subject}" for event in self._clause.reading.events)
