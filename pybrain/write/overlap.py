"""Comparing records that are being read with those that were stored from the same input before."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain
from math import inf
from operator import itemgetter
from typing import TypeAlias

from pybrain.model.batch import STAMPS, Batch, page_of
from pybrain.records import KINDS
from pybrain.store.log import EpisodicStore
from pybrain.store.receipts import Receipt, Runs

Stored: TypeAlias = tuple[list[int], Batch]
"""Some records, with their steps."""

NOT_CONTENT = frozenset({"source", "line", "own_step", "parent", "antecedents", "timing", "offset", *STAMPS})


class Changed(Exception):  # noqa: N818
    """The input differs from what was stored: at `line`, or with None by ending too soon. `count` were the same."""

    def __init__(self, line: int | None, count: int) -> None:
        self.line, self.count = line, count


def stored_records(log: EpisodicStore, receipt: Receipt, first: int = 1) -> Iterator[Stored]:
    """What was read from an input, from step `first` on; not corrections, and nothing derived."""
    runs = receipt.runs
    for steps, batch in log.batches_from(receipt.source, max(first, runs[0][0])) if runs else ():
        is_plain = "parent" not in batch.columns and not any(KINDS[kind].made_by for kind in batch.kinds())
        if is_plain and within(runs, steps[0], steps[-1]):
            yield steps, batch
        elif rows := [row for row, step in enumerate(steps) if _is_read(batch, row) and within(runs, step, step)]:
            yield [steps[row] for row in rows], batch.select(rows)
        if page_of(steps[-1]) >= page_of(runs[-1][1]):
            return


def stored_steps(log: EpisodicStore, receipt: Receipt) -> list[int]:
    return [step for steps, _ in stored_records(log, receipt) for step in steps]


def count_of(stored: Iterable[Stored]) -> int:
    return sum(batch.size for _, batch in stored)


def rows_on(batch: Batch, lines: range) -> list[int]:
    return [row for row, line in enumerate(batch.column("line")) if line in lines]


def on_lines(stored: Iterable[Stored], lines: range) -> Iterator[Stored]:
    for steps, batch in stored:
        if rows := rows_on(batch, lines):
            yield [steps[row] for row in rows], batch.select(rows)


def erased_steps(log: EpisodicStore, runs: Runs) -> Iterator[int]:
    for first, last in runs:
        for steps, page in log.batches(("erased",), first - 1, last, ("kind",)):
            yield from (step for step, kind in zip(steps, page.column("kind"), strict=True) if kind == "erased")


def has_erasures(log: EpisodicStore, runs: Runs) -> bool:
    return any(erased_steps(log, runs))


def within(runs: Runs, first: int, last: int) -> bool:
    return (index := bisect_right(runs, first, key=itemgetter(0))) > 0 and last <= runs[index - 1][1]


def _is_read(batch: Batch, row: int) -> bool:
    return not (KINDS[batch.cell("kind", row)].made_by or batch.cell("parent", row))


def first_difference(old: Batch, new: Batch, ignored: Container[str] = NOT_CONTENT) -> int | None:
    """The first row in which two batches of one size say different things."""
    differing = []
    for name in {*old.columns, *new.columns}:
        if name not in ignored:
            was, now = ([(type(cell), cell) for cell in batch.column(name)] for batch in (old, new))
            if was != now:
                differing.append(next(row for row in range(old.size) if was[row] != now[row]))
    return min(differing, default=None)


class Overlap:
    """The stored records of `open_line`, the last, may have been read before it was complete, and so may differ.

    Where `erased` steps lie among the stored records, the input may have as many more, `most_forgotten` in all.
    """

    def __init__(
        self,
        stored: Iterable[Stored],
        open_line: int | None = None,
        ignored: Container[str] = NOT_CONTENT,
        *,
        erased: Sequence[int] = (),
        most_forgotten: int = 0,
    ) -> None:
        self.count = 0
        self.forgotten = 0
        self.line = 0
        """The last of the records that were the same."""
        self.moved = False
        """Whether some of the same records now stand on other lines."""
        self.superseded: list[int] = []
        self._open_line = open_line
        self._ignored = ignored
        self._erased, self._passed, self._most_forgotten = erased, 0, most_forgotten
        self._stored = iter(stored)
        self._next = next(self._stored, None)

    def beyond(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """What is left of the input once the stored records are used up. `Changed` comes before any of that."""
        for batch in batches:
            if (rest := self._rest(batch)).size:
                yield rest
        self._supersede(None)

    def covers(self, batches: Iterable[Batch]) -> bool:
        """Whether the input starts with all the stored records."""
        try:
            next(self.beyond(batches), None)
        except Changed:
            return False
        return True

    def equals(self, batches: Iterable[Batch]) -> bool:
        try:
            return next(self.beyond(batches), None) is None
        except Changed:
            return False

    def _rest(self, batch: Batch) -> Batch:
        done = 0
        while self._next is not None and done < batch.size:
            steps, old = self._next
            size = min(old.size, batch.size - done)
            new = batch.slice(done, done + size)
            same = size if (row := first_difference(old.slice(0, size), new, self._ignored)) is None else row
            self.moved = self.moved or list(old.column("line")[:same]) != list(new.column("line")[:same])
            self.line = max([self.line, *filter(None, new.column("line")[:same])])
            self.count, done = self.count + same, done + same
            self._next = (steps[same:], old.slice(same, old.size)) if same < old.size else next(self._stored, None)
            if same:
                self._passed = bisect_right(self._erased, steps[same - 1])
            if row is not None and self._was_forgotten(new.cell("line", row), steps[row]):
                done += 1
            elif row is not None:
                self._supersede(new.cell("line", row))
        while self.count and done < batch.size and self._was_forgotten(batch.cell("line", done), inf):
            done += 1
        return batch.slice(done, batch.size)

    def _was_forgotten(self, line: int | None, before: float) -> bool:
        """Pass over a record of the input, if an erased step is left for it `before` the next stored one."""
        if self.forgotten == self._most_forgotten or self._passed >= bisect_right(self._erased, before):
            return False
        self.forgotten, self._passed, self.line = self.forgotten + 1, self._passed + 1, max(self.line, line or 0)
        return True

    def _supersede(self, line: int | None) -> None:
        for steps, old in chain([self._next], self._stored) if self._next else ():
            if self._open_line is None or set(old.column("line")) != {self._open_line}:
                raise Changed(line, self.count)
            self.superseded += steps
        self._next = None
