"""Columns from and to Arrow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime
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
    """As a table's subjects are read. A missing one is None."""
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
    """One datetime stands for all. A date is its midnight."""
    column = [column] * size if isinstance(column, datetime) else column
    if isinstance(column, list | tuple) and {datetime, NoneType}.issuperset(
        map(type, column)
    ):  # Their zones may differ.
        micros = np.array([0 if time is None else to_micros(time) for time in column], np.int64)
        is_local = np.array([time is not None and time.utcoffset() is None for time in column], bool)
        times = Times(micros, np.array([time is not None for time in column], bool), is_local)
    else:
        array = _array(column, what)
        if not (pa.types.is_timestamp(array.type) or pa.types.is_date(array.type) or array.null_count == len(array)):
            raise InputTypeError(f"{what} must be datetimes, not {array.type}")
        zone = getattr(array.type, "tz", None)
        if getattr(array.type, "unit", None) == "ns":
            micros = array.cast(pa.int64()).fill_null(0).to_numpy() // 1000
        else:
            micros = array.cast(pa.timestamp("us", zone)).cast(pa.int64()).fill_null(0).to_numpy()
        times = Times(micros, array.is_valid().to_numpy(zero_copy_only=False), np.full(len(array), zone is None))
    if len(times.micros) != size:
        raise InputError(f"there are {size:,} names, and {len(times.micros):,} {what}")
    if (far := ((times.micros < EARLIEST) | (times.micros > LATEST)).nonzero()[0]).size:
        raise InputError(f"{what}: row {far[0] + 1:,} is outside the years 1 to 9999")
    return times


def value_column(values: Coded, others: Sequence[Any] = ()) -> Any:
    """Of one type, which also suits the `others`. Numbers of both kinds are floats, and any other mixture is text."""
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


def number_column(parts: Iterable[Sequence[int | None]]) -> Any:
    chunks = [pa.array(part if None in part else arrays.numbers(part), pa.int64()) for part in parts]  # type: ignore[arg-type]
    return pa.chunked_array(chunks, pa.int64()).combine_chunks()


def _are_exact(names: Any) -> bool:
    return bool(pc.all(pc.match_substring_regex(names, r"^[!-~]([ -~]*[!-~])?$")).as_py())


def _array(column: Any, what: str) -> Any:
    if isinstance(column, str | bytes) or not (isinstance(column, Iterable) or hasattr(column, "__arrow_c_stream__")):
        raise InputTypeError(f"{what} must be a list or a column, not {type(column).__name__}")
    try:
        whole = pa.chunked_array(column if hasattr(column, "__arrow_c_stream__") else [pa.array(column)])
    except (pa.ArrowException, TypeError, OverflowError) as error:
        raise InputTypeError(f"{what} must all be of one type: {error}") from None
    return pa.concat_arrays([decoded(chunk) for chunk in whole.chunks]) if len(whole) else pa.array([], pa.string())
