"""Rows from pandas, Polars and Arrow tables, through their own methods: none of the three is imported."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from pybrain.model.batch import Batch
from pybrain.model.findings import Findings
from pybrain.readers.batches import read_batches
from pybrain.readers.options import ROW_OPTIONS, ReadOptions
from pybrain.readers.rows import Rows, without_nan

_ROWS_AT_ONCE = 8192
_TABLE_TYPES = {("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "Table"), ("pyarrow", "RecordBatch")}


class _NanosecondTime(datetime):
    """A time with the digits that a `datetime` cannot hold, under the name that pandas gives them."""

    nanosecond = 0


def is_table(candidate: object) -> bool:
    """Whether this is a pandas or Polars `DataFrame`, or an Arrow `Table` or `RecordBatch`."""
    return _library(candidate) is not None


def read_table(table: Any, options: ReadOptions, findings: Findings) -> Iterator[Batch]:
    """The records of a table. A record's `line` is its row, counted from 1."""
    options.check_within(ROW_OPTIONS, "a table in memory", findings.source)
    return read_batches(lambda _: table_rows(table), options, findings, findings.source)


def _library(table: object) -> str | None:
    for base in type(table).__mro__:
        library = base.__module__.partition(".")[0]
        if (library, base.__name__) in _TABLE_TYPES:
            return library
    return None


def table_rows(table: Any) -> Iterator[Rows]:
    library = _library(table)
    cells: Callable[[Any, int, int], list[Any]]
    if library == "pandas":
        levels = _index_columns(table)
        names = [*levels, *table.columns]
        columns = [*levels.values(), *(column for _, column in table.items())]
        cells = _pandas_cells
    elif library == "polars":
        names, columns, cells = table.columns, table.get_columns(), _polars_cells
    else:
        names, columns, cells = table.column_names, table.columns, _arrow_cells

    def build(start: int, stop: int, index: int) -> list[Any]:
        return without_nan(cells(columns[index], start, stop))

    for start in range(0, len(table) or 1, _ROWS_AT_ONCE):
        stop = min(start + _ROWS_AT_ONCE, len(table))
        yield Rows(list(map(str, names)), range(start + 1, stop + 1), partial(build, start, stop))


def _index_columns(table: Any) -> dict[Any, Any]:
    """The levels of a pandas index that hold data: those with a name, as `set_index` leaves, and one of times."""
    levels = map(table.index.get_level_values, range(table.index.nlevels))
    named = {"date" if level.name is None and level.dtype.kind == "M" else level.name: level for level in levels}
    return {name: level for name, level in named.items() if name is not None and name not in table.columns}


def _pandas_cells(column: Any, start: int, stop: int) -> list[Any]:
    part = column.array[start:stop]
    cells: list[Any] = (part.to_pydatetime() if hasattr(part, "to_pydatetime") else part.astype(object)).tolist()
    if part.dtype.kind == "O" and any(kind.__module__ == "numpy" for kind in set(map(type, cells))):
        cells = list(map(_from_numpy, cells))
    for row in part.isna().nonzero()[0].tolist():
        cells[row] = None
    if getattr(part, "unit", None) == "ns" and part.dtype.kind == "M" and part.nanosecond.any():
        return _with_nanoseconds(cells, part.asi8.tolist())
    return cells


def _with_nanoseconds(cells: list[Any], counts: list[Any]) -> list[Any]:
    """`counts` are the same times, in nanoseconds since 1970."""
    for row, (cell, count) in enumerate(zip(cells, counts, strict=True)):
        if cell and count % 1000:
            cells[row] = _NanosecondTime.combine(cell, cell.timetz())
            cells[row].nanosecond = count % 1000
    return cells


def _from_numpy(cell: Any) -> Any:
    if type(cell).__module__ != "numpy":
        return cell
    return (cell.astype("datetime64[us]") if cell.dtype.kind == "M" else cell).tolist()


def _polars_cells(column: Any, start: int, stop: int) -> list[Any]:
    part = column[start:stop]
    cells: list[Any] = part.to_list()
    if str(part.dtype).startswith("Datetime(time_unit='ns'") and (part.to_physical() % 1000).sum():
        return _with_nanoseconds(cells, part.to_physical().to_list())
    return cells


def _arrow_cells(column: Any, start: int, stop: int) -> list[Any]:
    part = column[start:stop]
    if str(part.type).startswith("timestamp[ns"):  # Without pandas, Arrow refuses to convert nanoseconds.
        micros = part.cast(sys.modules["pyarrow"].timestamp("us", part.type.tz), safe=False)
        if not micros.cast(part.type).equals(part):
            return _with_nanoseconds(micros.to_pylist(), part.cast("int64").to_pylist())
        part = micros
    cells: list[Any] = part.to_pylist()
    return cells
