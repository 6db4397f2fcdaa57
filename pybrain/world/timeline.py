"""The log's events in the order in which they happened, as that was known at a given step."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, TypeVar

from pybrain.core.corrections import Corrections
from pybrain.core.names import NAMING, Names, rows_naming
from pybrain.model.batch import PAGE, STAMPS, Batch, page_of, steps_of
from pybrain.model.columns import cells_in, picked
from pybrain.model.times import Position
from pybrain.store.log import EpisodicStore
from pybrain.store.world_cache import EVENT_SPANS, FOLD_SPANS, WorldCache
from pybrain.world.domain import Row, Semantics

R = TypeVar("R", bound=tuple[Any, ...])

_COLUMNS = frozenset({"kind", "action", "time", *NAMING, *STAMPS})
_KEPT_PAGES = 16


def rows_of(steps: Sequence[int], events: Batch, semantics: Semantics) -> list[Row]:
    spellings = events.column("action")
    actions = map(
        {spelling: semantics.action(spelling) for spelling in set(cells_in(spellings))}.__getitem__, spellings
    )
    parts = (events.columns.get(name) or repeat(None) for name in ("object", "recipient", "value"))
    return list(zip(events.ticks(), steps, events.actors(), actions, *parts, strict=False))


def _merged(
    pages: Iterable[tuple[Position, int]], load: Callable[[int], list[R]], start: Position
) -> Iterator[list[R]]:
    """The rows of some pages from `start` on, sorted, in parts. Each page comes with a bound below its rows.

    A page is read only when the rows before its bound have been given, so a log that is nearly in order, or in
    reverse, is never held whole.
    """
    waiting: list[Any] = []
    left = 0
    for low, number in sorted(pages):
        if len(waiting) >= 2 * left:
            waiting.sort()
            ready = bisect_left(waiting, low)
            yield waiting[bisect_left(waiting, start) : ready]
            del waiting[:ready]
            left = len(waiting)
        waiting += load(number)
    waiting.sort()
    yield waiting[bisect_left(waiting, start) :]


class Timeline:
    """In its methods `known` is a step: later events, retractions and aliases are not seen."""

    _table = EVENT_SPANS

    def __init__(self, log: EpisodicStore, corrections: Corrections, semantics: Semantics, cache: WorldCache) -> None:
        self._log = log
        self._corrections = corrections
        self._semantics = semantics
        self._cache = cache
        self._pages: dict[tuple[int, int, int], list[Row]] = {}

    @cached_property
    def spans(self) -> dict[int, tuple[int, int]]:
        """For each page with events, retracted or not, their least and their greatest tick."""
        return {number: (earliest, latest) for number, earliest, latest in self._cache.spans(self._table)}

    @cached_property
    def _by_latest(self) -> list[tuple[int, int]]:
        return sorted((latest, number) for number, (_, latest) in self.spans.items())

    def widen(self, number: int, earliest: int, latest: int) -> None:
        """Take note of more events on the last page."""
        span = self._cache.widen_span(self._table, number, earliest, latest)
        if "_by_latest" in vars(self):
            if old := self.spans.get(number):
                del self._by_latest[bisect_left(self._by_latest, (old[1], number))]
            insort(self._by_latest, (span[1], number))
        if "spans" in vars(self):
            self.spans[number] = span

    def events(self, steps: Sequence[int], batch: Batch, known: int) -> list[Row]:
        """The rows for part of the log, in step order."""
        found, events = self._chosen(*self._corrections.live(steps, batch, ("event",), known))
        return rows_of(found, Names(self._corrections, known).renamed(events), self._semantics) if found else []

    def _chosen(self, steps: Sequence[int], events: Batch) -> tuple[Sequence[int], Batch]:
        return steps, events

    def page(self, number: int, known: int, names: set[str] | None = None) -> list[Row]:
        """With `names`, only the rows that were written with one of them."""
        if not (steps := steps_of(number)[: max(known - number * PAGE, 0)]):
            return []
        if names is not None:
            page = self._log.page(number)
            named = [row for row in rows_naming(page, names) if row < len(steps)]
            return self.events([steps[row] for row in named], page.select(named), known) if named else []
        key = number, len(steps), self._corrections.count(known)
        if (rows := self._pages.get(key)) is None:
            if len(self._pages) >= _KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
            rows = self._pages[key] = self.events(steps, self._log.scan(number, _COLUMNS).slice(0, len(steps)), known)
        return rows

    def row(self, step: int, known: int) -> Row | None:
        """The live event at `step`, if there is one."""
        page, row = self._log.locate(step)
        return next(iter(self.events(range(step, step + 1), page.slice(row, row + 1), known)), None)

    def start_of(self, number: int) -> Position:
        """A position that none of the page's events is before."""
        return self.spans[number][0], number * PAGE + 1

    def end_of(self, number: int) -> Position:
        return self.spans[number][1], (number + 1) * PAGE

    def pages_from(self, start: Position, known: int) -> list[int]:
        """Those that may have an event from a position on, by their ends."""
        later = self._by_latest[bisect_left(self._by_latest, (start[0], page_of(start[1]))) :]
        return [number for _, number in later if number <= page_of(known)]

    def onward(self, start: Position, known: int) -> Iterator[list[Row]]:
        """The rows from a position on, in order."""
        pages = [(self.start_of(number), number) for number in self.pages_from(start, known)]
        return _merged(pages, lambda number: self.page(number, known), start)

    def last(self, known: int, matches: Callable[[Row], bool], before: Position | None = None) -> Row | None:
        """The latest row that matches. Pages that begin at or after `before` are not looked at."""
        best: Row | None = None
        for _, number in reversed(self._by_latest):
            if best and self.end_of(number) < best[:2]:
                break
            if before is None or self.start_of(number) < before:
                found = next(filter(matches, sorted(self.page(number, known), reverse=True)), None)
                best = max(best, found) if best and found else best or found
        return best


class FoldTimeline(Timeline):
    """Only the events that have to be folded."""

    _table = FOLD_SPANS

    def between(self, after: int, last: int) -> Iterator[list[Row]]:
        """The rows of the steps in `(after, last]`, by page. Pages stay in memory, for the next replay nearby."""
        for number in filter(self.spans.__contains__, range(page_of(after + 1), page_of(last) + 1)):
            part = slice(max(after - number * PAGE, 0), last - number * PAGE)
            if steps := steps_of(number)[part]:
                yield self.events(steps, self._log.page(number).slice(part.start, part.stop), last)

    def _chosen(self, steps: Sequence[int], events: Batch) -> tuple[Sequence[int], Batch]:
        rows, _ = self._semantics.split(events)
        return picked(steps, rows), events.select(rows)
