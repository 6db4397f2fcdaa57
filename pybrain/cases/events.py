"""Every event of a log as a row of numbers, retracted or not. Rows are only ever added."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pybrain.core.names import Names
from pybrain.model import arrays
from pybrain.model.batch import Batch
from pybrain.model.names import keyword

_TYPES: dict[str, type[np.generic]] = {
    **dict.fromkeys(("step", "tick"), np.int64),
    **dict.fromkeys(("subject", "action", "object", "value"), np.int32),
    **dict.fromkeys(("is_local", "is_timed", "is_unsure"), np.bool_),
}
_UNSURE = ("unknown", "tied", "repeated")


class Numbering:
    """Numbers cells as they first appear. Those with the same `key` are one, spelled as it first was. None is 0."""

    def __init__(self, key: Callable[[Any], Hashable]) -> None:
        self.cells: list[Any] = [None]
        self._key = key
        self._numbers: dict[Hashable, int] = {}

    def find(self, cell: Any) -> int | None:
        return self._numbers.get(self._key(cell))

    def add(self, cell: Any) -> int:
        if cell is None:
            return 0
        if (number := self._numbers.setdefault(self._key(cell), len(self.cells))) == len(self.cells):
            self.cells.append(cell)
        return number

    def add_column(self, column: Sequence[Any]) -> NDArray[np.int32]:
        column = arrays.coded(column)
        numbers = np.fromiter(map(self._numbers.get, map(self._key, column.cells), repeat(-1)), np.int32)
        if len(new := np.flatnonzero(numbers < 0)):
            new = new[column.first_and_last_rows()[0][new].argsort()]
            numbers[new] = list(map(self.add, map(column.cells.__getitem__, new.tolist())))
        return numbers.take(column.codes)

    def read_as(self, numbers: NDArray[np.int32], names: Names, aliased: Sequence[object]) -> NDArray[np.int32]:
        """The numbers of what these cells are read as. `aliased` has every name that may be an alias."""
        pairs = [(number, self.add(names.canonical(name))) for name in aliased if (number := self.find(name))]
        if not pairs:
            return numbers
        canonical = np.arange(len(self.cells), dtype=np.int32)
        canonical[[number for number, _ in pairs]] = [number for _, number in pairs]
        return canonical[numbers]


class EventTable:
    def __init__(self) -> None:
        self.size = 0
        self.subjects = Numbering(str)
        self.actions = Numbering(cache(keyword))
        self.values = Numbering(lambda value: (value,) if isinstance(value, bool) else value)
        """Of objects too."""
        self._columns = {name: np.empty(0, kind) for name, kind in _TYPES.items()}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self.size]

    def add(self, steps: Sequence[int], events: Batch) -> None:
        columns = events.columns
        given = {
            "step": arrays.numbers(steps),
            "tick": arrays.ticks(events),
            "subject": self.subjects.add_column(events.actors()),
            "action": self.actions.add_column(columns["action"]),
            "object": self.values.add_column(columns["object"]) if "object" in columns else 0,
            "value": self.values.add_column(columns["value"]) if "value" in columns else 0,
            "is_local": _is_local(events),
            "is_timed": "time" in columns and _is_given(columns["time"]),
            "is_unsure": "timing" in columns and _is_among(columns["timing"], _UNSURE),
        }
        size = self.size + events.size
        for name, column in self._columns.items():
            if size > len(column):
                self._columns[name] = np.empty(2 * size, column.dtype)
                self._columns[name][: self.size] = column[: self.size]
            self._columns[name][self.size : size] = given[name]
        self.size = size


def _is_local(events: Batch) -> Any:
    if "placed" in events.columns:
        return list(map(events.is_local, range(events.size)))
    return "timing" in events.columns and _is_among(events.columns["timing"], ("local",))


def _is_given(column: Sequence[Any]) -> Any:
    return None not in column or [cell is not None for cell in column]


def _is_among(column: Sequence[Any], cells: Sequence[object]) -> NDArray[np.bool_]:
    coded = arrays.coded(column)
    return np.array([cell in cells for cell in coded.cells], bool).take(coded.codes)
