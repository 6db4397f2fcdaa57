"""Rows that are never changed, sorted by name, attribute and position, in *runs* that each cover a stretch of the log.

A write adds one run, whatever the order of its rows and of the earlier ones. Small runs are merged, so a question
looks in few, and reads a block of each. They are no part of the file format.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct, msgpack

from pybrain.model.batch import Batch
from pybrain.model.columns import bounds, cells_in
from pybrain.model.times import Position
from pybrain.store import blocks
from pybrain.store.checksums import sealed
from pybrain.store.database import Database

KeyedRow: TypeAlias = tuple[str, str, int, int, Any]
COLUMNS = ("name", "attribute", "tick", "step", "value")
"""The parts of a `KeyedRow`. If two rows agree in all but their values, those must be comparable."""

BLOCK = 1024
SMALL = 64
"""The next write joins a run with fewer rows than this."""
LARGE = 1 << 19
"""A run with so many rows is never merged, which bounds the time and the memory of a write."""
_GROWTH = 4
_KEPT_BLOCKS = 1024
_ROWS_PER_SEARCH = 64
_END = (1 << 63, 0)


class _RunHeader(NamedTuple):
    number: int
    """The id of the table's row that has the run's directory. Its blocks have the next ids."""
    size: int
    first_step: int
    last_step: int


class _Directory(Struct, array_like=True):
    attributes: list[str]
    starts: list[tuple[str, str, int, int]]
    """The first row of each block, less its value."""
    least_steps: list[int]


_decode_directory = msgpack.Decoder(_Directory).decode


class SortedRun:
    def __init__(self, database: Database, table: str, header: _RunHeader) -> None:
        self.header = header
        self._table = table
        self.blocks: dict[int, list[KeyedRow]] = {}
        self._database = database

    @cached_property
    def directory(self) -> _Directory:
        return _decode_directory(self._read(self.header.number))

    def back(self, name: str, attribute: str, known: int, before: Position | None) -> Iterator[KeyedRow]:
        """The cell's rows before a position and up to a step, the latest first."""
        directory, cell, limit = self.directory, (name, attribute), (name, attribute, *(before or _END))
        for index in range(bisect_left(directory.starts, limit) - 1, -1, -1):
            if directory.least_steps[index] <= known:
                rows = self._block(index)
                for row in reversed(rows[bisect_left(rows, cell) : bisect_left(rows, limit)]):
                    if row[3] <= known:
                        yield row
            if directory.starts[index] < cell:
                return

    def onward(self, name: str, attribute: str, known: int) -> Iterator[KeyedRow]:
        """The cell's rows up to a step, the earliest first."""
        starts, cell, limit = self.directory.starts, (name, attribute), (name, attribute, *_END)
        for index in range(max(bisect_left(starts, cell) - 1, 0), bisect_left(starts, limit)):
            if self.directory.least_steps[index] <= known:
                rows = self._block(index)
                yield from (row for row in rows[bisect_left(rows, cell) : bisect_left(rows, limit)] if row[3] <= known)

    def of_names(self, names: set[str], attribute: str) -> Iterator[KeyedRow]:
        """The rows of some cells. If they are many, one pass over the blocks is quicker than a search for each."""
        if len(names) * _ROWS_PER_SEARCH <= max(self.header.size, BLOCK):
            return chain.from_iterable(self.onward(name, attribute, self.header.last_step) for name in names)
        parts = (part for part in self.parts() if not names.isdisjoint(cells_in(part.columns["name"])))
        return (row for part in parts for row in _rows_of(part) if row[1] == attribute and row[0] in names)

    def rows(self, start: str = "") -> Iterator[KeyedRow]:
        """All rows from a name on, in order."""
        starts = self.directory.starts
        for index in range(max(bisect_left(starts, (start,)) - 1, 0), len(starts)):
            yield from (rows := self._block(index))[bisect_left(rows, (start,)) :]

    def parts(self) -> Iterator[Batch]:
        """Its blocks, as arrays."""
        for index in range(len(self.directory.starts)):
            yield blocks.decode_arrays(*self._stored(index))

    def _block(self, index: int) -> list[KeyedRow]:
        if (rows := self.blocks.get(index)) is None:
            if len(self.blocks) >= _KEPT_BLOCKS:
                self.blocks.clear()
            rows = self.blocks[index] = _rows_of(blocks.decode(*self._stored(index)))
        return rows

    def _stored(self, index: int) -> tuple[bytes, int]:
        """A block's bytes, and how many rows it has."""
        return self._read(self.header.number + 1 + index), min(BLOCK, self.header.size - index * BLOCK)

    def _read(self, number: int) -> bytes:
        query = f"SELECT data FROM {self._table} WHERE id = ?"
        (cell,) = self._database.execute(query, (number,)).fetchone() or (None,)
        return self._database.unsealed(cell, number, self.header.last_step)


class RunStack:
    """The `runs`, from the oldest on. What is added can be read after the next `flush`."""

    def __init__(self, database: Database, name: str) -> None:
        self._table = f"{name}_runs"
        self.runs: list[SortedRun] = []
        self._database = database
        self._waiting: list[Batch] = []
        self._size = 0
        self._erasures: object = None

    def create(self) -> None:
        self._database.recreate(self._table, "id INTEGER PRIMARY KEY, data BLOB")
        self._database.set(self._table, [])

    def reload(self, *, failed: bool) -> None:
        """Read the list of runs. One with an unchanged header keeps its cache, unless something has been erased."""
        erasures, self._erasures = self._erasures, self._database.setting("erasures")
        kept = {} if failed or erasures != self._erasures else {run.header: run for run in self.runs}
        headers = map(_RunHeader._make, self._database.setting(self._table) or ())
        self.runs = [kept.get(header) or SortedRun(self._database, self._table, header) for header in headers]
        self._waiting, self._size = [], 0

    def attributes(self) -> set[str]:
        return {attribute for run in self.runs for attribute in run.directory.attributes}

    def trim(self) -> None:
        """Empty the caches of blocks if they have grown too large. This is for between two questions."""
        if sum(len(run.blocks) for run in self.runs) > _KEPT_BLOCKS:
            for run in self.runs:
                run.blocks.clear()

    def verify(self) -> None:
        for run in self.runs:
            self._database.require(sum(1 for _ in run.rows()) == run.header.size)
            self.trim()

    def onward(self, name: str, attribute: str, known: int) -> Iterator[KeyedRow]:
        """A cell's rows up to a step, run by run."""
        return chain.from_iterable(run.onward(name, attribute, known) for run in self.runs)

    def add(self, *columns: Sequence[Any]) -> None:
        """More rows, as their `COLUMNS`. Those with one cell and one tick must come in the order of their steps."""
        if size := len(columns[0]):
            self._waiting.append(Batch(size, dict(zip(COLUMNS, columns, strict=True))))
            self._size += size
        if self._size >= LARGE:
            self.flush()

    def flush(self) -> None:
        if not (new := self._waiting):
            return
        size, merged = self._size, list[SortedRun]()
        while self.runs and self.runs[-1].header.size < min(max(SMALL, _GROWTH * size), LARGE):
            merged.insert(0, self.runs.pop())
            size += merged[0].header.size
        ends = [end for batch in new for end in bounds(batch.columns["step"])]
        ends += (end for one in merged for end in one.header[2:])
        below = self.runs[-1].header if self.runs else None
        number = below.number + 2 + (below.size - 1) // BLOCK if below else 0
        run = SortedRun(self._database, self._table, _RunHeader(number, size, min(ends), max(ends)))
        if size <= BLOCK:  # A small write does without NumPy.
            rows = run.blocks[0] = sorted(chain(*(one.rows() for one in merged), *map(_rows_of, new)))
            self._save(run, Batch(size, dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))))
        else:
            self._save(run, _sorted([*chain.from_iterable(one.parts() for one in merged), *new]))
        self._waiting, self._size = [], 0

    def _save(self, run: SortedRun, batch: Batch) -> None:
        """Store the run on top of the stack, in place of those that were merged into it."""
        directory = run.directory = _Directory(sorted(set(cells_in(batch.columns["attribute"]))), [], [])
        stored = []
        for start in range(0, batch.size, BLOCK):
            block = batch.slice(start, start + BLOCK)
            name, attribute, tick, step = (block.columns[name][0] for name in COLUMNS[:4])
            directory.starts.append((name, attribute, tick, step))
            directory.least_steps.append(bounds(block.columns["step"])[0])
            stored.append(blocks.encode(block))
        first, key = run.header.number, run.header.last_step
        rows = enumerate([msgpack.encode(directory), *stored], first)
        self._database.execute(f"DELETE FROM {self._table} WHERE id >= ?", (first,))
        self._database.execute_many(
            f"INSERT INTO {self._table} VALUES (?, ?)", ((number, sealed(data, number, key)) for number, data in rows)
        )
        self.runs.append(run)
        self._database.set(self._table, [one.header for one in self.runs])


def _rows_of(batch: Batch) -> list[KeyedRow]:
    return list(zip(*map(batch.column, COLUMNS), strict=True))


def _sorted(parts: Sequence[Batch]) -> Batch:
    from pybrain.model import arrays

    batch = arrays.concatenated(parts, ("name", "attribute", "value"), ("tick", "step"))
    names, attributes = (arrays.in_order(arrays.coded(batch.columns[role])) for role in COLUMNS[:2])
    batch.columns.update(name=names, attribute=attributes)
    cells = arrays.paired(names, attributes)
    return arrays.reordered(batch, arrays.order_within(cells, arrays.numbers(batch.columns["tick"])))
