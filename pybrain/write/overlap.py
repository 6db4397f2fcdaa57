"""Comparing records that are being read with those that were stored from the same input before."""

from __future__ import annotations

from collections.abc import Iterator

from pybrain.model.batch import STAMPS, Batch

_NOT_CONTENT = frozenset({"source", "line", "own_step", "antecedents", "timing", "offset", *STAMPS})


class Changed(Exception):  # noqa: N818
    """The input differs from what was stored: at `line`, or with None by ending too soon."""

    def __init__(self, line: int | None) -> None:
        self.line = line


class Overlap:
    def __init__(self, stored: Iterator[Batch]) -> None:
        self.count = 0
        self.moved = False
        """Whether some of the same records now stand on other lines."""
        self._stored = stored
        self._next = next(stored, None)

    def beyond(self, batch: Batch) -> Batch:
        """What is left of the next batch of the input once the stored records are used up."""
        while (old := self._next) is not None and batch.size:
            size = min(old.size, batch.size)
            self._compare(old.slice(0, size), batch.slice(0, size))
            self.count += size
            batch = batch.slice(size, batch.size)
            self._next = old.slice(size, old.size) if size < old.size else next(self._stored, None)
        return batch

    def finish(self) -> None:
        if self._next is not None:
            raise Changed(None)

    def _compare(self, old: Batch, new: Batch) -> None:
        differing = []
        for name in {*old.columns, *new.columns} - _NOT_CONTENT:
            was, now = ([(type(cell), cell) for cell in batch.column(name)] for batch in (old, new))
            if was != now:
                differing.append(next(row for row in range(old.size) if was[row] != now[row]))
        if differing:
            raise Changed(new.column("line")[min(differing)])
        self.moved = self.moved or list(old.column("line")) != list(new.column("line"))
