"""The events that a change in the past may reach, found by their names and not by a pass over the timeline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

from pybrain.core.corrections import Corrections
from pybrain.core.index import NameIndex
from pybrain.core.names import Names
from pybrain.model.batch import page_of
from pybrain.model.times import Position
from pybrain.records import Retraction
from pybrain.world.domain import Row, Semantics
from pybrain.world.revision import Pair, Revision
from pybrain.world.timeline import Timeline


class Affected:
    def __init__(self, timeline: Timeline, corrections: Corrections, index: NameIndex, semantics: Semantics) -> None:
        self._timeline = timeline
        self._corrections = corrections
        self._index = index
        self._semantics = semantics

    def corrected_by(self, step: int) -> tuple[list[int], Position, Position]:
        """The pages whose rows the correction at `step` changes, and the first and the last such position."""
        record, names = self._corrections.record(step), Names(self._corrections, step - 1)
        ranges = record.ranges if isinstance(record, Retraction) else ()
        pages = {page for first, last in ranges for page in range(page_of(first), page_of(last) + 1)}
        if renamed := [one for name in self._corrections.renamed_by(step) for one in names.group(name)]:
            pages |= self._index.pages(step, renamed)
        changed, ends = [], list[Position]()
        for number in sorted(pages & self._timeline.spans.keys()):
            if positions := [pair[:2] for pair in self._page(number, step) if pair[2] is not pair[3]]:
                changed.append(number)
                ends += min(positions), max(positions)
        return changed, min(ends, default=(0, 0)), max(ends, default=(0, 0))

    def pairs(self, revision: Revision, changed: Iterable[int], start: Position, step: int) -> Iterator[Pair]:
        """From `start` on and in order, the pairs of the `changed` pages and of all that the revision spreads to."""
        timeline, names = self._timeline, Names(self._corrections, step)
        waiting: list[tuple[Position, int]] = []
        ready: list[Pair] = []
        seen_pages, seen_names = set[int](), set[str]()

        def expect(pages: Iterable[int]) -> None:
            for number in pages:
                if number not in seen_pages and number in timeline.spans and timeline.end_of(number) >= start:
                    seen_pages.add(number)
                    heappush(waiting, (timeline.start_of(number), number))

        expect(changed)
        expect(self._index.pages(step, actions=self._semantics.far_reaching) if seen_pages else ())
        while True:
            while revision.spread:
                if (name := revision.spread.pop()) not in seen_names:
                    seen_names.add(name)
                    expect(self._index.pages(step, names.group(name)))
            while waiting and (not ready or waiting[0][0] <= ready[0][:2]):
                for pair in self._page(heappop(waiting)[1], step):
                    if pair[:2] >= start:
                        heappush(ready, pair)
            if not ready:
                return
            start = (pair := heappop(ready))[:2]
            yield pair

    def _page(self, number: int, step: int) -> list[Pair]:
        """Each position on a page, with its event as known just before `step` and at it."""
        old, new = self._timeline.page(number, step - 1), self._timeline.page(number, step)
        if old == new:
            return [(row[0], row[1], row, row) for row in new]
        before: dict[int, Row] = {row[1]: row for row in old}
        pairs: list[Pair] = []
        for row in new:
            was = before.pop(row[1], None)
            pairs.append((row[0], row[1], row if was == row else was, row))
        return pairs + [(row[0], row[1], row, None) for row in before.values()]
