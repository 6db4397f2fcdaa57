"""Rows of named cells: what every tabular format is turned into, before the cells are given a meaning."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

_SHOWN_CHARACTERS = 60
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)


class Rows:
    """Some consecutive rows, with the line on which each starts. A missing cell is None.

    A column is built only when it is asked for. The later `Rows` of a file may add names at the end.
    With a `delimiter`, every cell is text from a CSV file; without one, cells have their own types.
    `has_cell` takes a column's index and a row, and tells an empty cell or a null from one that the row leaves out.
    `arrow` gives a column of a typed table as an Arrow array, or None.
    `sparse` gives a column's cells by row, or None, where that is quicker than to build it with all its gaps.
    """

    def __init__(
        self,
        names: Sequence[str],
        lines: Sequence[int],
        build: Callable[[int], list[Any]],
        delimiter: str | None = None,
        has_cell: Callable[[int, int], bool] | None = None,
        arrow: Callable[[int], Any] = lambda _index: None,
        sparse: Callable[[int], dict[int, Any] | None] = lambda _index: None,
    ) -> None:
        self.arrow = arrow
        self._sparse = sparse
        self.has_cell = has_cell or (lambda _index, _row: True)
        self.has_header = has_cell is None or delimiter is not None
        """Whether the names are all that the table has."""
        self.delimiter = delimiter
        self.names = names
        self.lines = lines
        self._build = build
        self._columns: dict[int, list[Any]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, index: int) -> list[Any]:
        if index not in self._columns:
            self._columns[index] = self._build(index) if index < len(self.names) else [None] * len(self)
        return self._columns[index]

    def filled(self, index: int) -> tuple[Sequence[int], list[Any]]:
        """Some rows, among them all that have a cell in the column, and their cells."""
        if (cells := self._sparse(index)) is None:
            return range(len(self)), self.column(index)
        return list(cells), without_nan(list(cells.values()))

    def row(self, row: int) -> list[Any]:
        return [self.column(index)[row] for index in range(len(self.names))]

    def slice(self, start: int, stop: int) -> Rows:
        return Rows(
            self.names,
            self.lines[start:stop],
            lambda index: self.column(index)[start:stop],
            self.delimiter,
            lambda index, row: self.has_cell(index, start + row),
        )


class FarDate:
    """Stands for a table's cell that Python cannot hold."""

    def __repr__(self) -> str:
        return "a date outside the years 1 to 9999"


class CellError(Exception):
    """A cell cannot be read, which makes its row a bad one. The message continues "column 'x': "."""


class AmbiguityError(CellError):
    """A cell can be read in two ways and nothing in the file says which. Skipping its row would not help."""


def read_each(cells: list[Any], read: Callable[[Any], Any], fail: Callable[[int, CellError], object]) -> list[Any]:
    """Read the cells that are not missing, text once for each distinct cell. `fail` gets a bad cell's row and error."""
    if set(map(type, cells)) <= {str, NoneType}:
        with suppress(CellError):
            known = {cell: None if cell is None else read(cell) for cell in dict.fromkeys(cells)}
            return list(map(known.__getitem__, cells))
    results: list[Any] = [None] * len(cells)
    for row, cell in enumerate(cells):
        if cell is not None:
            try:
                results[row] = read(cell)
            except CellError as error:
                fail(row, error)
    return results


def row_text(cells: Iterable[Any]) -> str:
    """A row on one line, the same from every format. A nested object is shown by its members' own cells."""
    shown = [str(cell) for cell in cells if cell is not None and cell != "" and not isinstance(cell, dict)]
    return " | ".join(shown).replace("\n", " ")


def quoted(cell: Any) -> str:
    """A cell for a message."""
    text = repr(cell)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def without_nan(cells: list[Any]) -> list[Any]:
    """NaN is how pandas, and JSON written from it, say that a cell is missing."""
    if float not in map(type, cells):
        return cells
    return [None if type(cell) is float and math.isnan(cell) else cell for cell in cells]


def shapes(cells: list[str]) -> set[str]:
    """The distinct cells once every digit is 0. A regular column has few, so it can be checked all at once."""
    each = "\n".join(cells).translate(_DIGITS_TO_ZERO).split("\n")
    return set(each) if len(each) == len(cells) else {"\n"}
