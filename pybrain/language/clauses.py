"""Finds the clauses of a sentence by their form. What their names stand for is decided elsewhere."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from pybrain.language.grammar import Grammar
from pybrain.language.inflection import FINITE, VerbForm
from pybrain.language.patterns import match, matches
from pybrain.language.phrases import PhraseFinder, Phrases
from pybrain.language.verb_phrases import CLAUSES
from pybrain.language.words import Word, key_of
from pybrain.records import Event

_JOINTS = ((",", "and"), (",", "but"), (",", "so"), (";", "and"), ("and",), ("but",), (";",), (",",))
_OPENERS = ("and", "but", "so", "first")
"""One of these may start a sentence. Anywhere else, and after "but", "first" would reorder the story."""
_PERFECT = ("has", "have", "'s")
_MAX_ASIDE = 8


class EventClause(Struct, frozen=True):
    """One way to read the words from `start` to `end`. The next clause starts at `following`, if there is one."""

    events: tuple[Event, ...]
    slots: Mapping[str, Phrases]
    verb: str
    form: VerbForm
    start: int
    end: int
    following: int | None
    shares_subject: bool = False


def without_manners(words: Sequence[Word], grammar: Grammar) -> list[Word]:
    """Adverbs of manner can stand almost anywhere, and change nothing that is recorded."""
    return [word for word in words if word.key not in grammar.manners or (word.capital and word.start > 0)]


def clauses_at(finder: PhraseFinder, start: int, previous: EventClause | None) -> Iterator[EventClause]:
    """The readings of the clause at `start`, likeliest first. It may leave out the subject of `previous`."""
    if previous is None and finder.key(start) in _OPENERS:
        start += 1
    opening = start + (finder.key(start) == ",")
    start = _skip_asides(finder, opening, commas=True)
    if previous is not None and "subject" in previous.slots:
        forms = (*FINITE, previous.form)
        yield from _predicates(finder, start, start, previous.slots["subject"], forms, shared=True)
    for subject, end in finder.fill("subject", start):
        forms = (*FINITE, "base") if _is_plural(subject) else FINITE
        yield from _predicates(finder, start, end, subject, forms, shared=False)
    yield from _whole_clauses(finder, start)
    if start > opening and finder.keys[start - 1] == "there":
        yield from _whole_clauses(finder, start - 1)


def _whole_clauses(finder: PhraseFinder, start: int) -> Iterator[EventClause]:
    for text, events in CLAUSES.items():
        for slots, end in matches(text, finder.keys, start, finder.fill):
            for stop, following in _endings(finder, end):
                yield EventClause(events, slots, "be", "present", start, stop, following)


def _predicates(
    finder: PhraseFinder, start: int, position: int, subject: Phrases, forms: Collection[VerbForm], *, shared: bool
) -> Iterator[EventClause]:
    for verb, form, after in verbs_at(finder, position, forms):
        for frame in finder.grammar.frames[verb]:
            for slots, end in match(frame.pattern, finder.keys, after, finder.fill):
                roles = {"subject": subject, **slots}
                for stop, following in _endings(finder, end):
                    yield EventClause(frame.events, roles, verb, form, start, stop, following, shared)


def verbs_at(finder: PhraseFinder, position: int, forms: Collection[VerbForm]) -> Iterator[tuple[str, VerbForm, int]]:
    """The verbs that stand at `position` in one of `forms` or in the present perfect, each with its end."""
    position = _skip_asides(finder, position, commas=False)
    key = finder.key(position) or ""
    for verb, form in finder.grammar.forms.get(key, ()):
        if form in forms:
            yield verb, form, position + 1
    if key in _PERFECT and "present" in forms:
        for verb, form, end in verbs_at(finder, position + 1, {"participle"}):
            # "Has been killed" is a passive, but "has been in the hall" does not say where anybody is now.
            if verb != "be" or finder.key(end) in finder.grammar.forms:
                yield verb, form, end


def _is_plural(subject: Phrases) -> bool:
    first = subject[0]
    return len(subject) > 1 or key_of(first.name) == "they" or (first.determiner == "the" and first.name.endswith("s"))


def _skip_asides(finder: PhraseFinder, position: int, *, commas: bool) -> int:
    keys, asides = finder.keys, finder.grammar.asides
    while finder.key(position) in finder.grammar.aside_openings:
        ends = range(min(position + _MAX_ASIDE, len(keys)), position, -1)
        end = next((end for end in ends if " ".join(keys[position:end]) in asides), None)
        if end is None:
            break
        position = end + (commas and finder.key(end) == ",")
    return position


def _endings(finder: PhraseFinder, end: int) -> Iterator[tuple[int, int | None]]:
    """If a clause can stop at `end`: where it does, after any asides, and where the next one starts."""
    keys = finder.keys
    stop = _skip_asides(finder, end, commas=False)
    if stop == len(keys) or (keys[stop] == "," and _skip_asides(finder, stop + 1, commas=False) == len(keys)):
        yield stop, None
    elif "then" in keys[end:stop]:
        cut = keys.index("then", end)
        yield cut - (keys[cut - 1] == "and"), cut
    elif joint := next((joint for joint in _JOINTS if keys[stop : stop + len(joint)] == joint), None):
        yield stop, stop + len(joint)
