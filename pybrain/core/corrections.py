"""The retractions and aliases of a log, as of any step."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress

from pybrain.core.view import View
from pybrain.model.batch import Batch
from pybrain.model.names import loose
from pybrain.records import Alias, Retraction

CORRECTING = ("retraction", "alias")


def to_ranges(steps: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Ascending steps as inclusive ranges."""
    ranges: list[list[int]] = []
    for step in steps:
        if ranges and ranges[-1][1] == step - 1:
            ranges[-1][1] = step
        else:
            ranges.append([step, step])
    return tuple((first, last) for first, last in ranges)


class _RetractedRanges:
    """Retracted steps as disjoint ranges, each with the first step that retracted it."""

    def __init__(self) -> None:
        self._lasts: list[int] = []
        self._ranges: list[tuple[int, int]] = []
        """For each of `_lasts`, the range's first step and its retraction's."""

    def add(self, first: int, last: int, step: int) -> None:
        index = bisect_left(self._lasts, first)
        while first <= last:
            taken = self._ranges[index][0] if index < len(self._lasts) else last + 1
            if first < taken:
                self._lasts.insert(index, min(last, taken - 1))
                self._ranges.insert(index, (first, step))
            first, index = self._lasts[index] + 1, index + 1

    def overlapping(self, first: int, last: int, known: int) -> Iterator[tuple[int, int]]:
        """The ranges that were retracted by the step `known`, and have any step from `first` to `last`."""
        for index in range(bisect_left(self._lasts, first), len(self._lasts)):
            start, retraction = self._ranges[index]
            if start > last:
                return
            if retraction <= known:
                yield start, self._lasts[index]

    def retraction_of(self, step: int) -> int | None:
        index = bisect_left(self._lasts, step)
        if index == len(self._lasts):
            return None
        start, retraction = self._ranges[index]
        return retraction if start <= step else None


class Corrections(View):
    """Where a method takes `known`, the corrections after that step are not seen."""

    name = "corrections"
    kinds = CORRECTING
    is_eager = True

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.steps: list[int] = []
        self.records: list[Retraction | Alias] = []
        self.alias_steps: list[int] = []
        self.links: dict[object, list[tuple[str, int]]] = {}
        """By name, each name that it was ever declared to be, with the step that says so. `Names` reads them."""
        self.linked_to: dict[str, dict[str, None]] = {}
        self.spellings: dict[str, dict[str, None]] = {}
        """The names on either side of an alias, by their loose form."""
        self._retracted = _RetractedRanges()

    def take(self, steps: range, batch: Batch) -> None:
        for row, kind in enumerate(batch.columns["kind"]):
            if kind in CORRECTING and isinstance(record := batch.entry(row).record, Retraction | Alias):
                self.add(steps[row], record)

    def add(self, step: int, record: Retraction | Alias) -> None:
        self.steps.append(step)
        self.records.append(record)
        if isinstance(record, Retraction):
            for first, last in record.ranges:
                self._retracted.add(first, last, step)
            return
        self.alias_steps.append(step)
        self.links.setdefault(record.name, []).append((record.canonical, step))
        self.linked_to.setdefault(record.canonical, {})[record.name] = None
        for name in (record.name, record.canonical):
            self.spellings.setdefault(loose(name), {})[name] = None

    def record(self, step: int) -> Retraction | Alias:
        return self.records[bisect_left(self.steps, step)]

    def between(self, after: int, last: int) -> list[int]:
        return self.steps[bisect_right(self.steps, after) : bisect_right(self.steps, last)]

    def count(self, known: int) -> int:
        return bisect_right(self.steps, known)

    def is_retracted(self, step: int, known: int) -> bool:
        return bool(self.steps) and 0 < (self._retracted.retraction_of(step) or 0) <= known

    def retracts(self, first: int, last: int, known: int) -> bool:
        """Whether any step from `first` to `last` is retracted."""
        return bool(self.steps) and any(self.retracted(first, last, known))

    def retracted(self, first: int, last: int, known: int) -> Iterator[tuple[int, int]]:
        """The inclusive ranges of retracted steps that overlap those from `first` to `last`."""
        return self._retracted.overlapping(first, last, known)

    def retraction_of(self, step: int) -> int | None:
        """The step of the first retraction that covers `step`."""
        return self._retracted.retraction_of(step)

    def renamed_by(self, step: int) -> list[str]:
        """The names whose alias the correction at `step` makes or retracts."""
        if isinstance(record := self.record(step), Alias):
            return [record.name]
        steps = self.alias_steps
        covered = (steps[bisect_left(steps, first) : bisect_right(steps, last)] for first, last in record.ranges)
        return [name for some in covered for one in some for name in self.renamed_by(one)]

    def live(
        self, steps: Sequence[int], batch: Batch, kinds: Collection[str], known: int
    ) -> tuple[Sequence[int], Batch]:
        """The records of some kinds that are not retracted, and their steps."""
        is_whole = not self.retracts(steps[0], steps[-1], known)
        if is_whole and batch.kinds().issubset(kinds):
            return steps, batch
        rows = list(compress(range(batch.size), map(kinds.__contains__, batch.columns["kind"])))
        if not is_whole:
            rows = [row for row in rows if not self.is_retracted(steps[row], known)]
        return [steps[row] for row in rows], batch.select(rows)
