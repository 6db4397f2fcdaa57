"""The assignments to many cells at once, found by searching their runs as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, repeat
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from pybrain.model import arrays
from pybrain.model.arrays import Numbers
from pybrain.model.columns import Coded
from pybrain.store.runs import SortedRun
from pybrain.world.assignments import Assignments


class Assigned(NamedTuple):
    """Assignments as columns. A key is the index of a name, or of a pair that was asked about."""

    keys: NDArray[Any]
    ticks: Numbers
    steps: Numbers
    values: Coded

    def select(self, rows: Numbers) -> Assigned:
        return Assigned(self.keys[rows], self.ticks[rows], self.steps[rows], self.values[rows])


class _RunColumn:
    """The rows of one attribute in one run. Their keys are indexes into `names`, and ascend."""

    def __init__(self, names: list[str], rows: Assigned) -> None:
        self.names = names
        self.rows = rows

    @cached_property
    def keys(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    @cached_property
    def sample_values(self) -> list[Any]:
        cells = self.rows.values.cells
        largest = max((cell for cell in cells if type(cell) is int), key=abs, default=None)
        return [*dict(zip(map(type, cells), cells, strict=True)).values(), largest]

    @cached_property
    def starts(self) -> Numbers:
        """Where each name's rows start, and then where the last end."""
        return self.rows.keys.searchsorted(np.arange(len(self.names) + 1, dtype=self.rows.keys.dtype))

    def latest(self, keys: Numbers, limits: Numbers) -> Numbers:
        """For each name, its last row with a tick below the limit, or -1. All the searches advance together."""
        starts, stops, ticks = self.starts[keys], self.starts[keys + 1], self.rows.ticks
        found = starts - 1
        for bit in reversed(range(int((stops - starts).max(initial=0)).bit_length())):
            tried = found + (1 << bit)
            rows = (tried < stops).nonzero()[0]
            rows = rows[ticks[tried[rows]] < limits[rows]]
            found[rows] += 1 << bit
        return np.where(found < starts, -1, found)


_loaded = WeakKeyDictionary[SortedRun, dict[str, _RunColumn]]()
"""By run and attribute. A run never changes, so its arrays are kept for as long as it is."""


def _load(run: SortedRun) -> dict[str, _RunColumn]:
    if run not in _loaded:
        batch = arrays.concatenated(list(run.parts()), ("name", "attribute", "value"), ("tick", "step"))
        names, attributes, values = (arrays.coded(batch.columns[name]) for name in ("name", "attribute", "value"))
        ticks, steps = (arrays.numbers(batch.columns[name]) for name in ("tick", "step"))
        found = {}
        for attribute, rows in zip(attributes.cells, _rows_by_cell(attributes), strict=True):
            own = names[rows]  # Its cells are sorted, as the run's rows are.
            found[attribute] = _RunColumn(own.cells, Assigned(own.codes, ticks[rows], steps[rows], values[rows]))
        _loaded[run] = found
    return _loaded[run]


def _rows_by_cell(column: Coded) -> Sequence[Numbers | slice]:
    if len(column.cells) == 1:
        return [slice(None)]
    return np.split(arrays.stable_order(column.codes), np.bincount(column.codes).cumsum()[:-1])


def ever_assigned(runs: Sequence[SortedRun], attribute: str) -> set[str]:
    """The names as they were written, at any step."""
    return set().union(*(part.names for part in _stored(runs, attribute)))


def _stored(runs: Sequence[SortedRun], attribute: str) -> list[_RunColumn]:
    return [_load(run)[attribute] for run in runs if attribute in run.directory.attributes]


class AssignedColumn:
    """One attribute's live assignments. Names are as they were written, and no rule is applied: see `Assignments`."""

    def __init__(self, assignments: Assignments | None, attribute: str) -> None:
        self._canonical = assignments.names.canonical if assignments and assignments.names.has_aliases else None
        self._parts = list(_live(assignments, attribute)) if assignments else []
        self._stored = _stored(assignments.stack.runs, attribute) if assignments else []

    def sample_values(self) -> list[Any]:
        """One of each type that was ever assigned, and the largest integer."""
        return [value for part in self._stored for value in part.sample_values]

    def lacking(self, names: Iterable[str]) -> set[str]:
        """Those of the names that no assignment was written with."""
        for part in self._stored:
            names = filterfalse(part.keys.__contains__, names)
        return set(names)

    def at_pairs(self, names: Coded, limits: Numbers) -> Assigned:
        """By the index of each pair that has one, the name's last assignment with a tick below the limit."""
        found = []
        for part in self._parts:
            keys = np.fromiter(map(part.keys.get, names.cells, repeat(-1)), np.int64, len(names.cells))[names.codes]
            pairs = (keys >= 0).nonzero()[0]
            rows = part.latest(keys[pairs], limits[pairs])
            found.append(part.rows.select(rows[rows >= 0])._replace(keys=pairs[rows >= 0]))
        return _last_of_each(self._merged(found)) if len(found) > 1 else self._merged(found)

    def at(self, limit: int) -> tuple[list[str], Assigned]:
        """Each name's last assignment with a tick below the limit. The keys are indexes into the sorted names."""
        chosen = []
        for part in self._parts:
            rows = part.latest(np.arange(len(part.names)), np.full(len(part.names), limit))
            chosen.append(part.rows.select(rows[rows >= 0]))
        names, found = self._by_name(chosen)
        return names, _last_of_each(found) if len(chosen) > 1 else found

    def whole(self) -> tuple[list[str], Assigned]:
        """All of them, by name and position. The keys are indexes into the sorted names."""
        return self._by_name([part.rows for part in self._parts])

    def _by_name(self, chosen: list[Assigned]) -> tuple[list[str], Assigned]:
        parts = [Coded.compacted(part.names, rows.keys) for part, rows in zip(self._parts, chosen, strict=True)]
        names = arrays.in_order(arrays.joined(parts)) if len(parts) != 1 else parts[0]
        keys = np.split(names.codes.astype(np.int64), np.cumsum([len(part) for part in parts[:-1]], dtype=int))
        return names.cells, self._merged([rows._replace(keys=own) for rows, own in zip(chosen, keys, strict=False)])

    def _merged(self, parts: list[Assigned]) -> Assigned:
        """The parts as one, sorted by key and position. Each must be sorted so, and older runs must come first."""
        none = np.zeros(0, np.int64)
        keys, ticks, steps = (np.concatenate([none, *(part[field] for part in parts)]) for field in range(3))
        values = arrays.joined([part.values for part in parts])
        if self._canonical:
            values = arrays.recoded(values, list(map(self._canonical, values.cells)))
        found = Assigned(keys, ticks, steps, values)
        return found.select(arrays.order_within(keys, ticks)) if len(parts) > 1 else found


def _live(assignments: Assignments, attribute: str) -> Iterator[_RunColumn]:
    known = assignments.known
    for run in assignments.runs:
        if attribute not in run.directory.attributes:
            continue
        part, (*_, first, last) = _load(run)[attribute], run.header
        retracted = list(assignments.corrections.retracted(first, last, known))
        if retracted or known < last:
            # A step is live if an even number of these bounds are at or below it.
            bounds = [min(bound, known + 1) for start, end in retracted for bound in (start, end + 1)] + [known + 1]
            is_live = np.searchsorted(bounds, part.rows.steps, "right") % 2 == 0
            part = _RunColumn(part.names, part.rows.select(is_live.nonzero()[0]))
        yield part


def _last_of_each(found: Assigned) -> Assigned:
    return found.select(np.diff(found.keys, append=-1).nonzero()[0])
