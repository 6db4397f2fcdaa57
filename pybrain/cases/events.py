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
from pybrain.model.columns import Coded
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

    def add_column(self, column: Coded) -> NDArray[np.int32]:
        numbers = np.fromiter(map(self._numbers.get, map(self._key, column.cells), repeat(-1)), np.int32)
        if len(new := np.flatnonzero(numbers < 0)):
            new = new[column.first_and_last_rows()[0][new].argsort()]
            numbers[new] = list(map(self.add, map(column.cells.__getitem__, new.tolist())))
        return numbers.take(column.codes)

    def canonical_numbers(
        self, numbers: NDArray[np.int32], names: Names, aliased: Sequence[object]
    ) -> NDArray[np.int32]:
        """The numbers with each alias's replaced by its canonical name's. `aliased` has all that may be aliases."""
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
        """The numbering of values, and of objects too, since a move's object is the value of `location`."""
        self._columns = {name: np.empty(0, kind) for name, kind in _TYPES.items()}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self.size]

    def add(self, steps: Sequence[Sequence[int]], pages: Sequence[Batch]) -> None:
        """Pages of events, and the steps of each."""

        def cells(name: str) -> Coded:
            return arrays.joined([arrays.column_of(page, name) for page in pages])

        def has(name: str) -> bool:
            return any(name in page.columns for page in pages)

        has_values = has("object") or has("value")
        objects, values = self._add_values(cells("object"), cells("value")) if has_values else (0, 0)
        given = {
            "step": np.concatenate(list(map(arrays.numbers, steps))),
            "tick": np.concatenate(list(map(arrays.ticks, pages))),
            "subject": self.subjects.add_column(arrays.joined([page.actors() for page in pages])),
            "action": self.actions.add_column(cells("action")),
            "object": objects,
            "value": values,
            "is_local": (has("timing") or has("placed")) and np.concatenate(list(map(_is_local, pages))),
            "is_timed": has("time") and np.concatenate(list(map(_is_timed, pages))),
            "is_unsure": has("timing") and cells("timing").where(_UNSURE.__contains__),
        }
        size = self.size + sum(map(len, steps))
        for name, column in self._columns.items():
            if size > len(column):
                self._columns[name] = np.empty(2 * size, column.dtype)
                self._columns[name][: self.size] = column[: self.size]
            self._columns[name][self.size : size] = given[name]
        self.size = size

    def _add_values(self, objects: Coded, values: Coded) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Row by row, since numbers break ties, and must not depend on how many rows came at once."""
        both = arrays.joined([objects, values])
        numbers = self.values.add_column(Coded(both.cells, both.codes.reshape(2, -1).T.ravel()))
        return numbers[::2], numbers[1::2]


def _is_local(page: Batch) -> NDArray[np.bool_]:
    if "placed" in page.columns:
        return np.fromiter(map(page.is_local, range(page.size)), bool)
    return arrays.coded(arrays.column_of(page, "timing")).where(lambda timing: timing == "local")


def _is_timed(page: Batch) -> NDArray[np.bool_]:
    if None not in (times := arrays.column_of(page, "time")):
        return np.ones(page.size, bool)
    return arrays.coded(times).where(lambda time: time is not None)
