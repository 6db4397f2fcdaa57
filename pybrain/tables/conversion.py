"""Columns from and to Arrow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import json

from pybrain.errors import InputError, InputTypeError
from pybrain.model import arrays
from pybrain.model.arrays import Numbers
from pybrain.model.columns import Coded
from pybrain.model.names import exact
from pybrain.model.times import EARLIEST, LATEST, TICK_OFFSET, from_micros, to_micros
from pybrain.readers.cells import read_name
from pybrain.readers.frames import arrow_column_cells, decoded
from pybrain.readers.rows import CellError

TIME = pa.timestamp("us", "UTC")
_EXACT_FLOATS = 1 << 53
_TYPES = {str: pa.string(), bool: pa.bool_(), int: pa.int64(), float: pa.float64(), list: pa.list_(pa.string())}


class Times(NamedTuple):
    """Instants in microseconds, which of them are given at all, and which without a zone."""

    micros: Numbers
    is_given: Any
    is_local: Any

    def at(self, row: int) -> datetime:
        time = from_micros(int(self.micros[row]))
        return time.replace(tzinfo=None) if self.is_local[row] else time


def read_names(column: Any) -> Coded:
    """The names, read as the subjects of a table are. A missing one is None."""
    encoded = pc.dictionary_encode(_array(column, "names"), null_encoding="encode")
    if encoded.dictionary.type in (pa.string(), pa.large_string()) and _are_exact(encoded.dictionary):
        return Coded(encoded.dictionary.to_pylist(), encoded.indices.to_numpy())
    cells = arrow_column_cells(encoded.dictionary)
    try:
        names = [None if cell is None else exact(read_name(cell) or "") for cell in cells]
    except CellError as error:
        raise InputTypeError(f"names: {error}") from None
    return arrays.recoded(Coded(cells, encoded.indices.to_numpy()), names)


def read_times(column: Any, size: int, what: str) -> Times:
    """A single datetime or date stands for all rows. A date is its midnight."""
    if isinstance(column, date):
        return Times(*(np.repeat(part, size) for part in _times_of_objects([column], what)))
    # Arrow would give every object the type of the first: after a date, a datetime would lose its time of day.
    column = list(column) if _holds_objects(column, what) else column
    if isinstance(column, list) and any(isinstance(cell, date) for cell in column):
        times = _times_of_objects(column, what)
    else:
        times = _times_of_array(_array(column, what), what)
    if len(times.micros) != size:
        raise InputError(f"there are {size:,} names, and {len(times.micros):,} {what}")
    if (far := ((times.micros < EARLIEST) | (times.micros > LATEST)).nonzero()[0]).size:
        raise InputError(f"{what}: row {far[0] + 1:,} is outside the years 1 to 9999")
    return times


def _times_of_objects(cells: list[Any], what: str) -> Times:
    """Dates and datetimes, whose zones may differ."""
    if not {datetime, NoneType}.issuperset(map(type, cells)):
        cells = [_as_datetime(cell, row, what) for row, cell in enumerate(cells, 1)]
    micros = np.array([0 if time is None else to_micros(time) for time in cells], np.int64)
    is_local = np.array([time is not None and time.utcoffset() is None for time in cells], bool)
    return Times(micros, np.array([time is not None for time in cells], bool), is_local)


def _as_datetime(cell: object, row: int, what: str) -> datetime | None:
    if cell is None or (isinstance(cell, datetime | float) and cell != cell):  # pandas has NaT and NaN for None.
        return None
    if not isinstance(cell, date):
        raise InputTypeError(f"{what} must be datetimes, and row {row:,} is of the type {type(cell).__name__}")
    return cell if isinstance(cell, datetime) else datetime.combine(cell, datetime.min.time())


def _times_of_array(array: Any, what: str) -> Times:
    if not (pa.types.is_timestamp(array.type) or pa.types.is_date(array.type) or array.null_count == len(array)):
        raise InputTypeError(f"{what} must be datetimes, not {array.type}")
    zone = getattr(array.type, "tz", None)
    if getattr(array.type, "unit", None) == "ns":
        micros = array.cast(pa.int64()).fill_null(0).to_numpy() // 1000
    else:
        try:
            micros = array.cast(pa.timestamp("us", zone)).cast(pa.int64()).fill_null(0).to_numpy()
        except pa.ArrowInvalid:  # Such as DuckDB's date "infinity".
            raise InputError(f"{what}: one is outside the years 1 to 9999") from None
    return Times(micros, array.is_valid().to_numpy(zero_copy_only=False), np.full(len(array), zone is None))


def value_column(values: Coded, others: Sequence[Any] = ()) -> Any:
    """An array whose one type also suits the `others`. Integers among floats are floats, and other mixtures text."""
    cells = [list(cell) if isinstance(cell, tuple) else cell for cell in values.cells]
    kinds = {*map(type, cells), *map(type, others)} - {NoneType}
    if kinds == {int, float} and all(abs(cell) <= _EXACT_FLOATS for cell in (*cells, *others) if type(cell) is int):
        kinds = {float}
    if len(kinds) != 1:
        kinds, cells = {str}, [cell if isinstance(cell, str | None) else json.encode(cell).decode() for cell in cells]
    return pa.array(cells, _TYPES[kinds.pop()]).take(values.codes)


def text_column(column: Coded) -> Any:
    return pa.array(column.cells, pa.string()).take(column.codes)


def step_column(steps: Numbers) -> Any:
    return pa.array(steps, mask=steps == 0)


def tick_column(ticks: Numbers) -> Any:
    """Null for a tick that stands for "before everything"."""
    return pa.array(ticks - TICK_OFFSET, TIME, mask=ticks <= EARLIEST + TICK_OFFSET)


def end_column(ticks: Numbers, is_last: Any) -> Any:
    """The start of each next interval. Only the last is null, so an end at "before everything" is the earliest time."""
    return pa.array((np.roll(ticks, -1) - TICK_OFFSET).clip(EARLIEST), TIME, mask=is_last)


def number_column(parts: Iterable[Sequence[int | None]]) -> Any:
    chunks = [pa.array(part if None in part else arrays.numbers(part), pa.int64()) for part in parts]  # type: ignore[arg-type]
    return pa.chunked_array(chunks, pa.int64()).combine_chunks()


def _are_exact(names: Any) -> bool:
    """Whether all are trimmed ASCII, which `exact` would leave as it is."""
    return bool(pc.all(pc.match_substring_regex(names, r"^[!-~]([ -~]*[!-~])?$")).as_py())


def _holds_objects(column: Any, what: str) -> bool:
    """Whether the column has no type of its own. What is no column is refused, and so is what has no order."""
    is_arrow = isinstance(column, pa.Array) or hasattr(column, "__arrow_c_stream__")
    if isinstance(column, str | bytes | set | frozenset | Mapping) or not (is_arrow or isinstance(column, Iterable)):
        raise InputTypeError(f"{what} must be a list or a column, not {type(column).__name__}")
    return str(column.dtype) == "object" if hasattr(column, "dtype") else not is_arrow


def _array(column: Any, what: str) -> Any:
    is_stream = not _holds_objects(column, what) and hasattr(column, "__arrow_c_stream__")
    try:
        whole = pa.chunked_array(column if is_stream else [pa.array(column, from_pandas=True)])
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError) as error:
        raise InputTypeError(f"{what} must all be of one type: {error}") from None
    if pa.types.is_nested(whole.type):
        raise InputTypeError(f"{what} must be one column, not a table or a column of lists")
    return pa.concat_arrays([decoded(chunk) for chunk in whole.chunks]) if len(whole) else pa.array([], pa.string())
