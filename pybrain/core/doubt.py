"""What makes an answer only plausible, whichever view gives it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from pybrain.core.corrections import Corrections
from pybrain.core.index import NameIndex
from pybrain.core.mentions import doubtful_words, short_forms, words_of
from pybrain.core.moment import Moment
from pybrain.core.names import Names
from pybrain.core.uncertain_times import Unsure
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.names import has_digits
from pybrain.model.times import ZONE_SPREAD
from pybrain.store.log import EpisodicStore
from pybrain.store.tracks import Change, position_of

ALL_PEOPLE = ("everyone", "everybody", "nobody", "no one", "the others")
ALL_THINGS = ("everything",)

_CITED = 5
"""How many of the unread sentences about one name an answer cites."""


class Doubt(NamedTuple):
    """An `Answer`'s reason and explanation, and the steps that it is to cite for them."""

    reason: str
    explanation: str
    steps: tuple[int, ...] = ()


class Watch(NamedTuple):
    """An answer assumes that nothing happened to `name` after one step, and up to the `last` or to its moment."""

    name: str
    after: int = 0
    last: int | None = None


PLAUSIBLE_RECORD = Doubt("plausible_evidence", "It rests on a record that is itself only plausible.")

_UNSURE = {
    Unsure.FORMAT_1: ("unknown_time", "Step {} has no time, and when it was written is not known."),
    Unsure.UNKNOWN: ("unknown_time", "The time of step {} is blank, and its place in the order may change this."),
    Unsure.NEAR: ("uncertain_order", "The time of step {} does not settle its place in the order, which matters here."),
    Unsure.AHEAD: ("local_time", "The time of step {} has no zone and is ahead of the clock; it may yet be to come."),
}


def respelling(asked: str, stored: str) -> Doubt | None:
    """The doubt from taking one spelling for another. Two identifiers may differ only in case and spaces."""
    if stored in (asked, f"the {asked}") or not has_digits(stored):
        return None
    return Doubt("loose_name", f"{asked} was taken to mean {stored}, which may be another identifier.")


class Doubts:
    """Finds what casts doubt on answers at one moment."""

    __slots__ = ("_corrections", "_index", "_log", "_moment", "_names")

    def __init__(
        self, log: EpisodicStore, corrections: Corrections, index: NameIndex, moment: Moment, names: Names
    ) -> None:
        self._log = log
        self._corrections = corrections
        self._index = index
        self._moment = moment
        self._names = names

    def are_possible(self) -> bool:
        """False only if no event can be in doubt."""
        return self._index.has_doubts(self._moment.known)

    def suspects(self, names: Iterable[str]) -> set[str]:
        """Those of the names that may be in doubt. It is quick, and the others are certainly in none."""
        if not self.are_possible():
            return set()
        doubted, words = self._index.doubted()
        if any(words.issuperset(sweeping.split()) for sweeping in (*ALL_PEOPLE, *ALL_THINGS)):
            return set(names)
        words |= {form for word in words for form in (f"{word}s", word.removesuffix("s"))}

        def is_suspect(name: str) -> bool:
            return name in doubted or not (doubted.isdisjoint(short_forms(name)) and words.isdisjoint(words_of(name)))

        return {name for name in names if any(map(is_suspect, self._names.group(name)))}

    def cast(self, answer: Answer, doubt: Doubt | None, steps: Iterable[int] = ()) -> Answer:
        """A supported answer with the doubt, if there is one, and with these steps among its evidence."""
        if answer.verdict is not Verdict.SUPPORTED:
            return answer
        if more := {*steps, *(doubt.steps if doubt else ())}:
            cited = {step: self._log.cite(step) for step in more} | {one.step: one for one in answer.evidence}
            answer = replace(answer, evidence=tuple(cited[step] for step in sorted(cited)))
        if doubt is None:
            return answer
        return replace(answer, truth=Truth.PLAUSIBLE, reason=doubt.reason, explanation=doubt.explanation)

    def records(self, steps: Iterable[int]) -> Doubt | None:
        return PLAUSIBLE_RECORD if any(self._log.cell(step, "plausible") for step in steps) else None

    def unread(self, watches: Iterable[Watch], *, of_state: bool = True) -> Doubt | None:
        """The doubt from the latest few sentences that mention each name, and were not understood.

        With `of_state`, also from those that were, but may have moved it in a way that no event records.
        """
        if not self.are_possible():
            return None
        steps: set[int] = set()
        for watch in set(watches):
            found = [self._mentions(name, watch, of_state) for name in self._names.group(watch.name)]
            found += (
                filter(partial(self._matches, pattern), self._mentions(words, watch, of_state))
                for words, pattern in _vaguer_forms(watch.name).items()
            )
            for mentions in found:
                steps.update(islice(filter(self._counts, mentions), _CITED))
        if not steps:
            return None
        explanation = f"The sentence at step {max(steps)} was not understood{' as an event' * of_state}"
        return Doubt("unread_sentence", f"{explanation}, and may change this.", tuple(sorted(steps)))

    def order(self, name: str, attribute: str, after: int, *, is_sole: bool = False) -> Doubt | None:
        """The doubt from an event about a cell (see `cells_of`) that may lie between step `after` and the moment.

        `is_sole` says that the cell has no event but that step, so that its order cannot matter.
        """
        moment = self._moment
        since = (self._log.tick(after), after) if after else (0, 0)
        for spelling in self._names.group(name):
            for kind, (reason, explanation) in _UNSURE.items():
                for event in self._unsure(kind, (spelling, attribute), since):
                    is_past = moment.includes(position_of(event), is_local=False)
                    if not (is_sole and event.step == after and is_past):
                        return Doubt(reason, explanation.format(event.step), (event.step,))
        return None

    def _unsure(self, kind: Unsure, cell: tuple[str, str], since: tuple[int, int]) -> Iterator[Change]:
        moment, reach = self._moment, self._moment.reach
        if kind is Unsure.FORMAT_1:
            if moment.time is not None:
                yield from self._index.unsure(kind, cell, moment.known, None)
            return
        if kind is Unsure.AHEAD:
            if not (moment.is_now and moment.before):
                return
            since = moment.before
        before = None if reach is None or kind is Unsure.UNKNOWN else (reach[0] + ZONE_SPREAD, 0)
        for event in self._index.unsure(kind, cell, moment.known, before):
            if position_of(event) < since:
                return
            earliest = event.value if isinstance(event.value, int) else 0
            if (reach is None or (earliest, event.step) < reach) and not self._is_retracted(event.step):
                yield event

    def _mentions(self, name: str, watch: Watch, of_state: bool) -> Iterator[int]:
        """A sentence counts if it was written after the watch began, or tells of a later time."""
        if not (words := words_of(name)):
            return iter(())
        log, after, phrase = self._log, watch.after, f" {' '.join(words)} "

        def is_later(step: int) -> bool:
            return step > after or (watch.last is None and log.tick(step) > log.tick(after))

        def has_name(step: int) -> bool:
            if not (of_state or log.cell(step, "kind") == "unread" or log.cell(step, "plausible")):
                return False
            return any(phrase in f" {' '.join(words_of(text))} " for text in doubtful_words(log.entry(step)))

        last = self._moment.known if watch.last is None else watch.last
        return filter(has_name, takewhile(is_later, self._index.mentions(max(words, key=len), last)))

    def _matches(self, pattern: str, step: int) -> bool:
        return any(re.search(pattern, text) for text in doubtful_words(self._log.entry(step)))

    def _counts(self, step: int) -> bool:
        page, row = self._log.locate(step)
        return not self._is_retracted(step) and self._moment.includes(
            (page.tick(row), step), is_local=page.is_local(row)
        )

    def _is_retracted(self, step: int) -> bool:
        return self._corrections.is_retracted(step, self._moment.known)


def _vaguer_forms(name: str) -> dict[str, str]:
    """Other ways to speak of `name`, such as "Marsh", "the key", "the keys" and "#12": their words and patterns."""
    patterns: dict[str, str] = {}
    for short in short_forms(name):
        if short.islower() or not name[-1].isalpha():
            patterns |= {words: rf"(?i)\b{words}\b(?! #?\d)" for words in (f"the {short}", f"{short}s")}
        else:
            patterns[short] = rf"(?:^|[^\w\s] ?|\b[a-z]\w* |\b(?:Then|Later|And|But) ){short}\b(?! [A-Z])"
    start, _, last = name.rpartition(" ")
    if start and last.isdigit():
        patterns[last] = rf"(?:#|s |, |and ){last}\b"
    elif start and has_digits(last):  # "3.9" for "Python 3.9".
        patterns[last] = rf"(?<![\w.]){re.escape(last)}(?![.-]?\w)"
    elif start and last.islower() and name not in ALL_PEOPLE:  # "Uploads" for "max upload size".
        words = (word for word in start.rpartition("'s ")[2].split() if len(word) > 2 and word != "the")
        patterns |= {form: rf"(?i)\b{re.escape(form)}\b" for word in words for form in (word, f"{word}s")}
    elif name.islower() and name.isalpha():
        other = name[:-1] if name.endswith("s") else f"{name}s"
        patterns[other] = rf"\b{other}\b"
    return patterns
