"""The tables that stories and questions are read with, and how users add to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from types import MappingProxyType
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pybrain.errors import InputError, InputTypeError
from pybrain.language import lexicon
from pybrain.language.inflection import FINITE, IRREGULAR_VERBS, VerbForm, spellings
from pybrain.language.lexicon import GIVEN_NAMES, Gender, Kind
from pybrain.language.patterns import Pattern, compile_pattern, slot_kind
from pybrain.language.verb_phrases import PHRASES, SLOTS, PhraseMeaning
from pybrain.language.words import is_label, key_of
from pybrain.records import Event

_Class = TypeVar("_Class", bound=str)

_CLAUSE_FORMS: tuple[VerbForm, ...] = ("base", *FINITE, "participle")
_ROLES = {"person": "recipient", "human": "recipient", "value": "value"}


class VerbFrame(Struct, frozen=True):
    """What follows a verb, and the events that it tells of, with `{slot}` in place of each name."""

    pattern: Pattern
    events: tuple[Event, ...]


def _by_word(table: Mapping[_Class, str]) -> Mapping[str, _Class]:
    return MappingProxyType({word.replace("_", " "): kind for kind, words in table.items() for word in words.split()})


class Grammar(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """Tables of words and phrases. `Grammar()` is English, and `extended` gives a grammar that knows more."""

    verbs: Mapping[str, PhraseMeaning] = MappingProxyType(PHRASES)
    irregular: Mapping[str, tuple[str, str]] = MappingProxyType(IRREGULAR_VERBS)
    nouns: Mapping[str, Kind] = _by_word(lexicon.NOUNS)
    names: Mapping[str, Gender] = _by_word(GIVEN_NAMES)
    titles: Mapping[str, Gender] = _by_word(lexicon.TITLES)
    abbreviations: frozenset[str] = lexicon.ABBREVIATIONS
    properties: frozenset[str] = lexicon.PROPERTIES
    asides: frozenset[str] = frozenset(map(str.strip, lexicon.ASIDES.split(",")))
    manners: frozenset[str] = lexicon.MANNERS

    def __repr__(self) -> str:
        return f"<Grammar of {len(self.verbs)} verb phrases and {len(self.nouns)} nouns>"

    def extended(
        self,
        *,
        verbs: Mapping[str, PhraseMeaning] | None = None,
        irregular: Mapping[str, tuple[str, str]] | None = None,
        nouns: Mapping[str, Kind] | None = None,
        names: Mapping[str, Gender] | None = None,
        titles: Mapping[str, Gender] | None = None,
        properties: Iterable[str] = (),
        asides: Iterable[str] = (),
    ) -> Grammar:
        """A grammar with these entries too. They win over the ones that it had.

        `verbs` maps a phrase to its action, as in `{"beam [up] to {place}": "moves_to"}`; `irregular` maps a verb
        to its past and its participle. A title that is written with a dot is given with it.

        A phrase starts with its verb's base form. Then `a|b` is a choice of words, `(a b|c)` a choice of phrases, and
        `[a]` is optional. The usual slots are `{place}`, `{item}`, `{person}`, `{object}` (any noun) and `{value}`, and
        a second of a kind is `{place2}`. A person becomes the event's recipient if there is another slot, which is its
        object. In place of an action, a phrase may map to a tuple of `Event`s that name its slots and `{subject}`.

        `nouns` maps a noun to "place", "vehicle", "thing", "container", "fixture", "abstract", "male", "female" or
        "person", and `names` and `titles` map to the last three. `properties` are the attributes that a plain "is" can
        set, and `asides` are phrases to pass over.
        """
        verbs, irregular, titles = verbs or {}, irregular or {}, titles or {}
        for phrase, meaning in verbs.items():
            read_verb_phrase(phrase, meaning)
        for verb, forms in irregular.items():
            if isinstance(forms, str) or len(forms) != 2:
                raise InputError(f"the verb {verb!r} needs its past and its participle, not {forms!r}")
        kept = {phrase: meaning for phrase, meaning in self.verbs.items() if phrase not in verbs}
        return replace(
            self,
            verbs=MappingProxyType({**verbs, **kept}),
            irregular=MappingProxyType({**self.irregular, **irregular}),
            nouns=_with_words(self.nouns, nouns or {}, lexicon.NOUNS),
            names=_with_words(self.names, names or {}, GIVEN_NAMES),
            titles=_with_words(self.titles, titles, GIVEN_NAMES),
            abbreviations=self.abbreviations | {key_of(title[:-1]) for title in titles if title.endswith(".")},
            properties=self.properties | _keys("properties", properties),
            asides=self.asides | _keys("asides", asides),
        )

    def noun_kind(self, key: str) -> Kind | None:
        """The kind of a noun in the singular or the plural."""
        kind = self.nouns.get(key)
        if kind is None and key.endswith("s"):
            return self.nouns.get(key[:-1]) or (self.nouns.get(key[:-2]) if key.endswith("es") else None)
        return kind

    def gender(self, name: str) -> Gender | None:
        """What a title or a given name says of `name`, if it starts with one."""
        key = key_of(name)
        if key in self.names:
            return self.names[key]
        first, *rest = [word.rstrip(".") for word in key.split()] or [""]
        if not rest or name[0].islower() or "'s " in key:
            return None
        title = self.titles.get(first)
        if title == "person":
            # After a title, a name that stands alone is a surname: Dr. James may be a woman.
            return self.names.get(rest[0], title) if len(rest) > 1 else title
        return title or self.names.get(first)

    def kind(self, name: str) -> Kind | None:
        """What `name` names, as far as its words tell."""
        key = key_of(name)
        if " " not in key:
            common, given = self.noun_kind(key), self.names.get(key)
            return (common or given) if name.islower() else (given or common)
        if key in self.nouns:
            return self.nouns[key]
        words = name.replace("’", "'").rpartition("'s ")[2].partition(" of ")[0].split()
        head = next((word for word in reversed(words) if not is_label(word)), "")
        kind = self.noun_kind(key_of(head))
        if kind == "abstract" and head != words[-1]:
            return None  # "An order" is abstract, but "order 17" is something in a log.
        if not head.islower() and kind != "place":
            return self.gender(name) or (kind if kind in GIVEN_NAMES or head != words[-1] else None)
        return kind

    def short_forms(self, name: str) -> set[str]:
        """What else `name` may be called: "key" for "brass key", "Ann" or "Ng" for "Ann Ng".

        "Mary Jane" has none, since "Mary" and "Jane" may well be other people.
        """
        words = name.split()
        if len(words) < 2 or "of" in words or is_label(words[-1]):
            return set()
        tails = {" ".join(words[cut:]) for cut in range(1, len(words))}
        if words[-1].islower():
            return tails
        if key_of(words[0]).rstrip(".") in self.titles:
            return tails | set(words[1:-1][:1])
        return set() if self.names.get(key_of(words[-1])) in ("male", "female") else tails | {words[0]}

    @cached_property
    def aside_openings(self) -> frozenset[str]:
        return frozenset(aside.partition(" ")[0] for aside in self.asides)

    @cached_property
    def frames(self) -> Mapping[str, list[VerbFrame]]:
        """The frames of each verb, by its base form."""
        frames: dict[str, list[VerbFrame]] = {}
        for phrase, meaning in self.verbs.items():
            bases, frame = read_verb_phrase(phrase, meaning)
            for base in bases:
                frames.setdefault(base, []).append(frame)
        return frames

    @cached_property
    def forms(self) -> Mapping[str, list[tuple[str, VerbForm]]]:
        """For each spelling of a verb, its base form and which form it is."""
        forms: dict[str, list[tuple[str, VerbForm]]] = {}
        for verb, form in product(self.frames, _CLAUSE_FORMS):
            if (verb, form) != ("have", "participle"):  # "Has had the key" does not say who has it now.
                for spelling in spellings(verb, form, self.irregular):
                    forms.setdefault(spelling, []).append((verb, form))
        return forms


ENGLISH = Grammar()


def read_verb_phrase(phrase: str, meaning: PhraseMeaning) -> tuple[list[str], VerbFrame]:
    """The verbs that `phrase` starts with, and the frame of the rest."""
    pattern = compile_pattern(phrase)
    if not pattern or isinstance(pattern[0], str) or any(len(option) != 1 for option in pattern[0]):
        raise InputError(f"the phrase {phrase!r} must start with a verb")
    slots = [part for part in pattern if isinstance(part, str)]
    for slot in slots:
        if slot_kind(slot) not in SLOTS or slots.count(slot) > 1:
            raise InputError(f"the phrase {phrase!r} cannot have {{{slot}}}: use each of {', '.join(SLOTS)} once")
    events = (_natural_event(phrase, meaning, slots),) if isinstance(meaning, str) else meaning
    if not isinstance(events, tuple) or not events or not all(isinstance(event, Event) for event in events):
        raise InputTypeError(f"the phrase {phrase!r} must mean an action or a tuple of events, not {meaning!r}")
    for event in events:
        for slot in slots_of(event).values():
            if slot not in slots and slot != "subject":
                raise InputError(f"the phrase {phrase!r} has no {{{slot}}}")
    return [option[0] for option in pattern[0]], VerbFrame(pattern[1:], events)


def slots_of(event: Event) -> dict[str, str]:
    """The slot that fills each field of one of a frame's events."""
    fields = {"subject": event.subject, "object": event.object, "recipient": event.recipient, "value": event.value}
    return {field: text[1:-1] for field, text in fields.items() if isinstance(text, str) and text.startswith("{")}


def _natural_event(phrase: str, action: str, slots: list[str]) -> Event:
    """A person is the recipient and a value the value. The other slot, or else the person, is the object."""
    fields = {_ROLES.get(slot_kind(slot), "object"): f"{{{slot}}}" for slot in slots}
    if len(fields) < len(slots):
        raise InputError(f"the phrase {phrase!r} has two slots for one role: give its meaning as events")
    target = fields.get("object") or fields.pop("recipient", None)
    return Event("{subject}", action, target, recipient=fields.get("recipient"), value=fields.get("value"))


def _with_words(table: Mapping[str, _Class], added: Mapping[str, _Class], known: Iterable[str]) -> Mapping[str, _Class]:
    for word, kind in added.items():
        if kind not in known:
            raise InputError(f"{word!r} cannot be {kind!r}: choose from {', '.join(known)}")
    return MappingProxyType({**table, **{key_of(word).rstrip("."): kind for word, kind in added.items()}})


def _keys(table: str, words: Iterable[str]) -> set[str]:
    if isinstance(words, str):
        raise InputTypeError(f"{table} must be a list of strings, not the string {words!r}")
    return {" ".join(key_of(word).split()) for word in words}
