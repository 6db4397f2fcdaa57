"""The events that a change in the past may reach, found by their names and not by a pass over the timeline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from typing import TypeAlias

from pybrain.core.corrections import Corrections
from pybrain.core.index import NameIndex
from pybrain.core.names import Names
from pybrain.model.batch import page_of
from pybrain.model.times import Position
from pybrain.records import Retraction
from pybrain.world.domain import Row, Semantics
from pybrain.world.revision import Pair, Revision
from pybrain.world.timeline import Timeline

Selection: TypeAlias = set[str] | None
"""The events of a page that have one of these names, or all of them."""

FEW_NAMES = 8
"""A page is searched again for each new name, up to so many. Then it is taken whole."""


class Affected:
    def __init__(self, timeline: Timeline, corrections: Corrections, index: NameIndex, semantics: Semantics) -> None:
        self._timeline = timeline
        self._corrections = corrections
        self._index = index
        self._semantics = semantics

    def corrected_by(self, step: int) -> tuple[dict[int, Selection], Position, Position]:
        """By page, the rows that the correction at `step` changes, and the first and the last such position."""
        record, names = self._corrections.record(step), Names(self._corrections, step - 1)
        renamed = {one for name in self._corrections.renamed_by(step) for one in names.group(name)}
        pages: dict[int, Selection] = dict.fromkeys(self._index.pages(step, renamed) if renamed else (), renamed)
        for first, last in record.ranges if isinstance(record, Retraction) else ():
            pages |= dict.fromkeys(range(page_of(first), page_of(last) + 1))
        changed, ends = {}, list[Position]()
        for number in sorted(pages.keys() & self._timeline.spans.keys()):
            if positions := [pair[:2] for pair in self._page(number, step, pages[number]) if pair[2] is not pair[3]]:
                changed[number] = pages[number]
                ends += min(positions), max(positions)
        return changed, min(ends, default=(0, 0)), max(ends, default=(0, 0))

    def pairs(self, revision: Revision, changed: Mapping[int, Selection], start: Position, step: int) -> Iterator[Pair]:
        """From `start` on and in order, the `changed` pairs and all those that the revision spreads to."""
        timeline, names = self._timeline, Names(self._corrections, step)
        wanted: dict[int, Selection] = {}
        waiting: list[tuple[Position, int]] = []
        ready: list[Pair] = []
        read: dict[int, tuple[Selection, set[int]]] = {}
        """By page, what was last selected, and the steps that that gave."""

        def expect(pages: Iterable[int], more: Selection) -> None:
            for number in pages:
                if number in timeline.spans and timeline.end_of(number) >= start:
                    so_far = wanted.get(number, set())
                    wanted[number] = now = _union(so_far, more)
                    if now != so_far:
                        heappush(waiting, (timeline.start_of(number), number))

        for number, selection in changed.items():
            expect([number], selection)
        expect(self._index.pages(step, actions=self._semantics.far_reaching) if wanted else (), None)
        spread: set[str] = set()
        while True:
            while revision.spread:
                if (name := revision.spread.pop()) not in spread:
                    spread.add(name)
                    expect(self._index.pages(step, group := names.group(name)), set(group))
            while waiting and (not ready or waiting[0][0] <= ready[0][:2]):
                number = heappop(waiting)[1]
                selection, given = read.get(number, (set(), set()))
                if selection != wanted[number]:
                    pairs = self._page(number, step, wanted[number])
                    read[number] = wanted[number], set() if wanted[number] is None else {pair[1] for pair in pairs}
                    for pair in pairs:
                        if pair[:2] >= start and pair[1] not in given:
                            heappush(ready, pair)
            if not ready:
                return
            start = (pair := heappop(ready))[:2]
            yield pair

    def _page(self, number: int, step: int, names: Selection) -> list[Pair]:
        """Each selected position on a page, with its event as known just before `step` and at it."""
        old, new = self._timeline.page(number, step - 1, names), self._timeline.page(number, step, names)
        if old == new:
            return [(row[0], row[1], row, row) for row in new]
        before: dict[int, Row] = {row[1]: row for row in old}
        pairs: list[Pair] = []
        for row in new:
            was = before.pop(row[1], None)
            pairs.append((row[0], row[1], row if was == row else was, row))
        return pairs + [(row[0], row[1], row, None) for row in before.values()]


def _union(one: Selection, other: Selection) -> Selection:
    return None if one is None or other is None or len(both := one | other) > FEW_NAMES else both
