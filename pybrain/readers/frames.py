"""Rows from pandas, Polars and Arrow tables, through their own methods: none of the three has to be installed."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from msgspec import DecodeError, Struct, json

from pybrain.readers.rows import FarDate, Rows, without_nan

_FIRST_ROWS = 1024
_ROWS_AT_ONCE = 8192
_TO_MICROSECONDS = len("2026-03-14T21:30:00.000000")
_UNNAMED_LEVEL = re.compile(r"__index_level_\d+__")
_FAR_DAYS = 10_000 * 365
_NARROW_FLOAT = re.compile(r"(?i)(?:sparse\[|dictionary<values=)?(?:(float16|halffloat)|float32|float\b)")
_TABLE_TYPES = {("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "Table"), ("pyarrow", "RecordBatch")}


class _NanosecondTime(datetime):
    """A time with the digits that a `datetime` cannot hold, under the name that pandas gives them."""

    nanosecond = 0

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        text = super().isoformat(sep, "microseconds")
        return f"{text[:_TO_MICROSECONDS]}{self.nanosecond:03}{text[_TO_MICROSECONDS:]}"


class _Unreadable:
    """Stands for a cell that has no value in Python, so that its row is a bad one only if its column is read."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __repr__(self) -> str:
        return self._what


class _SavedIndex(Struct):
    """What pandas says of its index in an Arrow schema. A range of numbers is not stored as a column."""

    index_columns: list[str | _IndexRange]


class _IndexRange(Struct):
    name: str | int | None
    start: int
    stop: int
    step: int


def is_table(candidate: object) -> bool:
    """Whether this is a pandas or Polars `DataFrame`, or an Arrow `Table` or `RecordBatch`."""
    return _library(candidate) is not None


def is_stream(candidate: object) -> bool:
    """Whether this is a Polars `LazyFrame`, or rows with the Arrow stream interface. A `Series` has that too."""
    is_column = hasattr(candidate, "__len__") and not hasattr(candidate, "columns") and not hasattr(candidate, "schema")
    return hasattr(candidate, "collect_batches") or (hasattr(candidate, "__arrow_c_stream__") and not is_column)


def _library(table: object) -> str | None:
    for base in type(table).__mro__:
        library = base.__module__.partition(".")[0]
        if (library, base.__name__) in _TABLE_TYPES:
            return library
    return None


def table_rows(table: Any, *, as_printed: bool = False, after: int = 0) -> Iterator[Rows]:
    """With `as_printed`, a float32 or float16 is the shortest decimal for it: 19.99, and not 19.989999771118164.

    The rows are numbered from the one `after` this.
    """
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
        table = with_saved_index(table)
        names, columns, cells = table.column_names, table.columns, _arrow_cells
        for index, field in enumerate(table.schema):
            if kind := _pandas_type(field):
                columns[index] = _Unreadable(f"a {kind}")

    def build(start: int, stop: int, index: int) -> list[Any]:
        if isinstance(columns[index], _Unreadable):
            return [columns[index]] * (stop - start)
        return _built(cells, columns[index], start, stop, as_printed=as_printed)

    whole = cache(lambda index: _as_arrow(columns[index], library))

    def arrow(start: int, stop: int, index: int) -> Any:
        return None if whole(index) is None else whole(index)[start:stop]

    # A look ahead mostly needs only the first rows.
    cuts = range(_FIRST_ROWS if not after else _ROWS_AT_ONCE, len(table), _ROWS_AT_ONCE)
    for start, stop in pairwise([0, *cuts, len(table)]):
        lines = range(after + start + 1, after + stop + 1)
        yield Rows(list(map(str, names)), lines, partial(build, start, stop), arrow=partial(arrow, start, stop))


def with_saved_index(part: Any, start: int = 0, total: int | None = None) -> Any:
    """Arrow rows with the columns of the pandas frame that they were made from.

    A range is restored only for a file, in which they lie from `start` among a `total`. Others may have been sorted.
    """
    try:
        levels = json.decode((part.schema.metadata or {})[b"pandas"], type=_SavedIndex).index_columns
    except (KeyError, DecodeError, UnicodeDecodeError, RecursionError):
        return part
    pyarrow, fields, arrays = sys.modules["pyarrow"], [], []
    for field, array in zip(part.schema, part.columns, strict=True):
        is_unnamed = field.name in levels and _UNNAMED_LEVEL.fullmatch(field.name)
        if not is_unnamed or (pyarrow.types.is_timestamp(field.type) and "date" not in part.schema.names):
            fields.append(field.with_name("date") if is_unnamed else field)
            arrays.append(array)
    for level in levels:
        if isinstance(level, _IndexRange) and level.name is not None and str(level.name) not in part.schema.names:
            with suppress(ValueError, OverflowError):
                if len(numbers := range(level.start, level.stop, level.step)) == total:
                    arrays.append(pyarrow.array(numbers[start : start + len(part)], "int64"))
                    fields.append(pyarrow.field(str(level.name), "int64"))
    return type(part).from_arrays(arrays, schema=pyarrow.schema(fields))


def _pandas_type(field: Any) -> str | None:
    """A period or an interval is stored as numbers that only pandas can read."""
    unregistered = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode(errors="replace")
    name: str = getattr(getattr(field.type, "value_type", field.type), "extension_name", unregistered)
    return name.replace(".", " ") if name.startswith("pandas.") else None


def arrow_column_cells(column: Any) -> list[Any]:
    return _built(_arrow_cells, column, 0, len(column), as_printed=True)


def decoded(array: Any) -> Any:
    """An Arrow array with no dictionary and no views, which few of Arrow's functions take."""
    if hasattr(array, "dictionary"):
        return decoded(array.dictionary).take(array.indices)
    return array.cast("large_string") if str(array.type) == "string_view" else array


def _built(
    cells: Callable[[Any, int, int], list[Any]], column: Any, start: int, stop: int, *, as_printed: bool
) -> list[Any]:
    try:
        built = cells(column, start, stop)
    except (ValueError, OverflowError, KeyError) as error:
        if (middle := (start + stop) // 2) == start:
            is_far = re.search("out of range|too large|magnitude", str(error))
            return [FarDate() if is_far else _Unreadable(f"a cell of the type {_type_of(column)}")]
        halves = (start, middle), (middle, stop)
        return [cell for half in halves for cell in _built(cells, column, *half, as_printed=as_printed)]
    return without_nan(_as_printed(built, column, start) if as_printed else built)


def _as_arrow(column: Any, library: str | None) -> Any:
    """None if Arrow is not installed, or would not keep every cell's type: it makes 1 and 1.5 both floats."""
    if library == "pyarrow":
        return None if isinstance(column, _Unreadable) else column
    if not find_spec("pyarrow"):
        return None
    pyarrow = import_module("pyarrow")
    try:
        array = pyarrow.array(column) if library == "pandas" else column.to_arrow()
    except (pyarrow.ArrowException, TypeError, ValueError, OverflowError):
        return None
    is_untyped = str(getattr(getattr(column.dtype, "categories", None), "dtype", column.dtype)).lower() == "object"
    return None if is_untyped and "string" not in str(array.type) else array


def _type_of(column: Any) -> Any:
    return column.dtype if hasattr(column, "dtype") else column.type


def _as_printed(cells: list[Any], column: Any, start: int) -> list[Any]:
    kind = _type_of(column)
    kind = getattr(getattr(kind, "categories", None), "dtype", kind)
    if str(kind) == "object":  # Only pandas has it, and its cells may be NumPy's.
        pairs = zip(cells, column.array[start : start + len(cells)], strict=True)
        return [float(str(own)) if type(cell) is float and type(own) is not float else cell for cell, own in pairs]
    if not (found := _NARROW_FLOAT.match(str(kind))):
        return cells
    import numpy as np

    printed: list[Any] = np.array(cells, "f2" if found[1] else "f4").astype(str).astype(float).tolist()
    return printed


def _index_columns(table: Any) -> dict[Any, Any]:
    """The levels of a pandas index that hold data: those with a name, as `set_index` leaves, and one of times."""
    levels = map(table.index.get_level_values, range(table.index.nlevels))
    named = {"date" if level.name is None and level.dtype.kind == "M" else level.name: level for level in levels}
    return {name: level for name, level in named.items() if name is not None and name not in table.columns}


def _pandas_cells(column: Any, start: int, stop: int) -> list[Any]:
    part = column.array[start:stop]
    cells: list[Any] = (part.to_pydatetime() if hasattr(part, "to_pydatetime") else part.astype(object)).tolist()
    kinds = set(map(type, cells)) if part.dtype.kind in "OM" else ()
    if any(kind.__module__ == "numpy" for kind in kinds):
        cells = list(map(_from_numpy, cells))
    if any(kind.__name__ == "Timestamp" for kind in kinds):  # It passes for a datetime in any year.
        cells = [FarDate() if isinstance(cell, datetime) and not 0 < cell.year < 10_000 else cell for cell in cells]
    for row in part.isna().nonzero()[0].tolist():
        cells[row] = None
    if getattr(part, "unit", None) == "ns" and part.dtype.kind == "M" and part.nanosecond.any():
        return _with_nanoseconds(cells, part.asi8.tolist())
    return cells


def _with_nanoseconds(cells: list[Any], counts: list[Any]) -> list[Any]:
    """`counts` are the same times, in nanoseconds since 1970 or since midnight."""
    for row, (cell, count) in enumerate(zip(cells, counts, strict=True)):
        if isinstance(cell, time) and count % 1000:
            cells[row] = f"{cell.isoformat('microseconds')}{count % 1000:03}"
        elif cell and count % 1000:
            cells[row] = _NanosecondTime.combine(cell, cell.timetz())
            cells[row].nanosecond = count % 1000
    return cells


def _from_numpy(cell: Any) -> Any:
    if type(cell).__module__ != "numpy":
        return cell
    if cell.dtype.kind not in "mM":
        return cell.tolist()
    if cell.dtype.kind == "M" and isinstance(cell.astype("datetime64[D]").tolist(), int):
        return FarDate()
    return cell.astype(f"{cell.dtype.kind}8[us]").tolist()


def _polars_cells(column: Any, start: int, stop: int) -> list[Any]:
    part = column[start:stop]
    # Given a date far enough off, Polars would panic rather than raise an error.
    if str(part.dtype).startswith("Date") and (part.dt.epoch("d").abs().max() or 0) > _FAR_DAYS:
        raise OverflowError("date value out of range")
    cells: list[Any] = part.to_list()
    if str(part.dtype).startswith(("Datetime(time_unit='ns'", "Time")) and (part.to_physical() % 1000).sum():
        return _with_nanoseconds(cells, part.to_physical().to_list())
    return cells


def _arrow_cells(column: Any, start: int, stop: int) -> list[Any]:
    part = column[start:stop]
    if str(part.type).startswith("dictionary<values=time"):
        part = part.cast(part.type.value_type)
    if str(part.type).startswith(("timestamp[ns", "time64[ns")):  # Without pandas, Arrow refuses nanoseconds.
        pyarrow = sys.modules["pyarrow"]
        unit = pyarrow.timestamp("us", part.type.tz) if hasattr(part.type, "tz") else pyarrow.time64("us")
        micros = part.cast(unit, safe=False)
        if not micros.cast(part.type).equals(part):
            return _with_nanoseconds(micros.to_pylist(), part.cast("int64").to_pylist())
        part = micros
    cells: list[Any] = part.to_pylist()
    return cells
