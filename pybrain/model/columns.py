"""Columns that hold no Python object for each row. They can be used as any other sequence can.

They are made by `arrays`. The functions here take any column, and import NumPy only when they are given one of these.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, count
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Coded(Sequence[Any]):
    """The distinct `cells`, each of which some row has, and for each row its index into them."""

    __slots__ = ("_ends", "cells", "codes")

    def __init__(self, cells: list[Any], codes: NDArray[np.integer[Any]]) -> None:
        self.cells = cells
        self.codes = codes
        self._ends: tuple[NDArray[np.int64], NDArray[np.int64]] | None = None

    @classmethod
    def compacted(cls, cells: list[Any], codes: NDArray[Any]) -> Coded:
        """A column of those of the cells that the codes use, in the same order."""
        import numpy as np

        if len(cells) == 1 or not len(codes):
            return cls(cells[: len(codes)], codes)
        low = 0 if len(cells) <= len(codes) else codes.item(codes.argmin())
        if low + 8 * len(codes) < len(cells) and low + 8 * len(codes) < codes.item(codes.argmax()):
            used, codes = np.unique(codes, return_inverse=True)
            return cls(list(map(cells.__getitem__, used.tolist())), codes)
        used = np.bincount(offsets := codes - low if low else codes).nonzero()[0]
        if len(used) == len(cells):
            return cls(cells, codes)
        if used.item(0) == 0 and used.item(-1) == len(used) - 1:
            return cls(cells[low : low + len(used)], offsets)
        ranks = np.empty(used[-1] + 1, np.int32)
        ranks[used] = np.arange(len(used))
        return cls(list(map(cells.__getitem__, (used + low).tolist())), ranks.take(offsets))

    def where(self, test: Callable[[Any], object]) -> NDArray[np.bool_]:
        """For each row, whether its cell passes."""
        import numpy as np

        return np.fromiter(map(test, self.cells), bool, len(self.cells)).take(self.codes)

    def first_and_last_rows(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each of the `cells`, the first and the last row that has it."""
        import numpy as np

        if len(self.cells) == 1:
            return np.array([0]), np.array([len(self) - 1])
        if self._ends is None:
            rows = np.arange(len(self))
            first, last = np.full(len(self.cells), len(self)), np.zeros(len(self.cells), np.int64)
            np.minimum.at(first, self.codes, rows)
            np.maximum.at(last, self.codes, rows)
            self._ends = first, last
        return self._ends

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Any:
        """One row's cell, or the column of the rows in a slice, a list or an array."""
        return self.cells[self.codes[rows]] if isinstance(rows, int) else self.compacted(self.cells, self.codes[rows])

    def __iter__(self) -> Iterator[Any]:
        return map(self.cells.__getitem__, self.codes.tolist())

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells


class Integers(Sequence[int]):
    __slots__ = ("values",)

    def __init__(self, values: NDArray[np.int64]) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> Any:
        """One row's cell, or the column of the rows in a slice, a list or an array."""
        return int(self.values[rows]) if isinstance(rows, int) else Integers(self.values[rows])

    def __iter__(self) -> Iterator[int]:
        return iter(self.values.data)

    def __contains__(self, cell: Any) -> bool:
        return cell is not None and cell in self.values


def cells_in(column: Sequence[Any]) -> Sequence[Any]:
    """Every cell of the column at least once, for work that does not care how often."""
    return column.cells if isinstance(column, Coded) else column


def picked(column: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    if rows == range(len(column)):
        return column
    chosen: Sequence[Any] = column[rows] if isinstance(column, Coded | Integers) else [column[row] for row in rows]
    return chosen


def bounds(column: Sequence[int]) -> tuple[int, int]:
    """The least and the greatest cell. A range must ascend."""
    if isinstance(column, Integers):
        values = column.values  # On a page's rows, `argmin` takes half the time of `min`.
        return values.item(values.argmin()), values.item(values.argmax())
    if isinstance(column, range) or (column[0] is column[-1] and column.count(column[0]) == len(column)):
        return column[0], column[-1]
    return min(column), max(column)


def counts(column: Sequence[Any], cells: Collection[Any]) -> dict[Any, int]:
    """How many rows have each of some cells."""
    if not isinstance(column, Coded):
        return Counter(filter(cells.__contains__, column))
    import numpy as np

    found = zip(column.cells, np.bincount(column.codes).tolist(), strict=True)
    return {cell: rows for cell, rows in found if cell in cells}


def first_rows(columns: Iterable[Sequence[Any]], cells: Collection[Any]) -> dict[Any, int]:
    """For each of some cells, the first row that has it in any of the columns, in the order of those rows."""
    rows, found = list[int](), list[Any]()
    for column in columns:
        if isinstance(column, Coded):
            rows += column.first_and_last_rows()[0].tolist()
        else:
            rows += range(len(column))
        found += cells_in(column)
    firsts: dict[Any, int] = {}
    for index in sorted(compress(count(), map(cells.__contains__, found)), key=rows.__getitem__):
        firsts.setdefault(found[index], rows[index])
    return firsts


def last_by(keys: Sequence[Any], column: Sequence[Any]) -> Iterable[tuple[Any, Any]]:
    """Pairs of a key and a cell, of which the last for each key is that of its last row, as `dict` needs."""
    if not isinstance(keys, Coded):
        return zip(keys, column, strict=True)
    return zip(keys.cells, picked(column, keys.first_and_last_rows()[1].data), strict=True)
