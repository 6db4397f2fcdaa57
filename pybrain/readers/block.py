"""Reading a column of some rows: all at once where it is regular, else cell by cell, keeping the faults."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pybrain.readers.layout import Layout
from pybrain.readers.rows import CellError, Rows, quoted, read_each


class Setting(NamedTuple):
    """A column of `--set`, with the rows that end the attribute's value."""

    attribute: str
    values: list[Any]
    ends: set[int]


class RowBlock:
    """Some rows, and the first fault found in each."""

    def __init__(self, rows: Rows, layout: Layout) -> None:
        self.rows = rows
        self.faults: dict[int, CellError] = {}
        self.layout = layout

    def cells(self, column: str) -> list[Any]:
        """A column's cells. Where its name stands for several columns, they must agree."""
        copies = [self.rows.column(index) for index in self.layout.indexes(column)]
        if len(copies) == 1:
            return copies[0]
        merged: list[Any] = [None] * len(self.rows)
        for copy in copies:
            for row, cell in enumerate(copy):
                if merged[row] is None:
                    merged[row] = cell
                elif cell is not None and cell != merged[row]:
                    cause = f"two columns have this name, and hold {quoted(merged[row])} and {quoted(cell)}"
                    self.fail(column, row, CellError(cause))
        return merged

    def empty_rows(self, column: str) -> set[int]:
        """The rows that have an empty cell or a null in a column, as opposed to a value or no cell at all."""
        cells, has_cell = self.cells(column), self.rows.has_cell
        if not any(map(str.isspace, cells)) if is_text(cells) else {str, type(None)}.isdisjoint(map(type, cells)):
            return set()
        missing = [row for row, cell in enumerate(cells) if cell is None]
        blank = {row for row, cell in enumerate(cells) if isinstance(cell, str) and not cell.strip()}
        return blank.union(row for index in self.layout.indexes(column) for row in missing if has_cell(index, row))

    def read(self, column: str, cells: list[Any], read: Callable[[Any], Any]) -> list[Any]:
        return read_each(cells, read, partial(self.fail, column))

    def require(self, role: str, cells: list[Any]) -> None:
        if not all(cells):
            for row, cell in enumerate(cells):
                if cell is None:
                    self.faults.setdefault(row, CellError(f"the row has no {role}"))

    def fail(self, column: str, row: int, error: CellError) -> None:
        self.faults.setdefault(row, type(error)(f"column {quoted(column)}: {error}"))


def is_text(cells: list[Any]) -> bool:
    """Whether every cell is a string with something in it. Joining them is the quickest test of their type."""
    try:
        "".join(cells)
    except TypeError:
        return False
    return all(cells)


def is_text_with_gaps(cells: list[Any]) -> bool:
    return set(map(type, cells)) <= {str, type(None)} and "" not in cells


def around_gaps(cells: list[Any], read: Callable[[list[Any]], list[Any] | None]) -> list[Any] | None:
    """Apply a reader of whole columns, which may decline with None, to the cells that are not missing."""
    if all(cells):
        return read(cells)
    present = [cell for cell in cells if cell is not None]
    results = read(present) if present else []
    if results is None:
        return None
    each = iter(results)
    return [None if cell is None else next(each) for cell in cells]
