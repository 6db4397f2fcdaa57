"""Many rows of a typed table at once, with no object made for a row.

Each column is coded, and only its distinct cells are read, by the very code that reads rows. Whatever is irregular,
such as a bad cell or a blank time, is declined and left to that code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pybrain.model import arrays
from pybrain.model.batch import Batch
from pybrain.model.columns import Coded, Integers, bounds
from pybrain.model.names import keyword
from pybrain.model.times import EARLIEST, LATEST
from pybrain.readers.block import RowBlock, Setting, is_text_with_gaps
from pybrain.readers.cells import read_name
from pybrain.readers.frames import arrow_column_cells, decoded
from pybrain.readers.instants import TimeReader
from pybrain.readers.layout import Layout
from pybrain.readers.rows import Rows
from pybrain.readers.timing import TimingMarker

MOST_EVENTS = 1 << 21
"""In one batch. It bounds the memory of a load."""
_MOST_CELLS = 1 << 25
"""Of the rows of one batch. The columns that are not read are held too."""

_TYPES = pa.types
_PLAIN = (_TYPES.is_integer, _TYPES.is_float32, _TYPES.is_float64, _TYPES.is_boolean, _TYPES.is_decimal128)
_TEXT = (_TYPES.is_string, _TYPES.is_large_string)
_TIMES = (_TYPES.is_timestamp, _TYPES.is_date)


class Irregular(Exception):  # noqa: N818
    """The rows have to be read one by one."""


class WideReader:
    """`values` and `setting` read a block's cells in the column of the role "value", and in one of `--set`."""

    def __init__(
        self,
        layout: Layout,
        time_reader: TimeReader,
        timings: TimingMarker,
        values: Callable[[RowBlock, str, str], list[Any]],
        setting: Callable[[RowBlock, str, str], Setting],
    ) -> None:
        self._layout = layout
        self._time_reader = time_reader
        self._timings = timings
        self._values = values
        self._setting = setting

    def stretches(self, parts: Iterable[Rows]) -> Iterator[list[Rows]]:
        """The parts, in groups that may make one batch."""
        most = MOST_EVENTS // max(len(self._layout.attributes()), 1)
        for is_timed, group in groupby(parts, self._is_timed):
            stretch: list[Rows] = []
            for rows in group:
                size = rows.lines[-1] - stretch[0].lines[0] if stretch else 0
                if stretch and (not is_timed or size >= most or size * len(rows.names) >= _MOST_CELLS):
                    yield stretch
                    stretch = []
                stretch.append(rows)
            yield stretch

    def batch(self, stretch: list[Rows]) -> Batch:
        lines = range(stretch[0].lines[0], stretch[-1].lines[-1] + 1)
        subjects = self._names(stretch, "subject")
        settings = [self._settings(stretch, column, name) for column, name in self._layout.attributes()]
        columns: dict[str, Sequence[Any]] = {"line": lines, "subject": subjects}
        if not settings:
            columns |= self._events(stretch)
        if self._layout.time_columns():
            times, timings = self._times(stretch, *self._layout.time_columns())
            columns.update(time=times, timing=self._timings.mark_columns(lines, subjects, times, timings))
        batch = Batch(len(lines), {"kind": arrays.repeated("event", len(lines)), **columns})
        batch = _as_settings(batch, settings) if settings else batch
        return Batch(batch.size, {name: one for name, one in batch.columns.items() if not _is_blank(one)})

    def _is_timed(self, rows: Rows) -> bool:
        indexes = (index for column in self._layout.time_columns() for index in self._layout.indexes(column))
        return all((array := rows.arrow(index)) is not None and not array.null_count for index in indexes)

    def _events(self, stretch: list[Rows]) -> dict[str, Sequence[Any]]:
        roles = filter(self._layout.column_of, ("action", "object", "recipient"))
        columns = {role: self._names(stretch, role) for role in roles}
        # An empty value ends an attribute, or is passed over.
        may_be_empty = "sets" not in map(keyword, columns["action"].cells)
        if column := self._layout.column_of("value"):
            cells, block = self._coded(stretch, column)
            _require(Decimal not in map(type, cells.cells) and (may_be_empty or not block.empty_rows(column)))
            columns["value"] = _read(cells, block, self._values(block, column, column))
        _require(may_be_empty or "value" in columns)
        return {**columns}

    def _names(self, stretch: list[Rows], role: str) -> Coded:
        cells, block = self._coded(stretch, column := self._layout.column_of(role) or "")
        if not is_text_with_gaps(cells.cells):
            cells = _read(cells, block, block.read(column, cells.cells, read_name))
        # A pronoun takes its time's order from the row above.
        _require(role != "subject" or bool(self._layout.options.set) or "P" not in cells)
        _require(role not in ("subject", "action") or None not in cells)
        return cells

    def _settings(self, stretch: list[Rows], column: str, name: str) -> tuple[str, Coded, Any]:
        """The attribute, its values, and which rows give or end one."""
        cells, block = self._coded(stretch, column)
        _, values, ends = self._setting(block, column, name)
        is_given = np.array([value is not None or cell in ends for cell, value in enumerate(values)])
        return name, _read(cells, block, values), is_given[cells.codes]

    def _times(self, stretch: list[Rows], column: str) -> tuple[Integers, Coded]:
        array = self._array(stretch, column)
        if _TYPES.is_timestamp(array.type) and (array.type.tz or not self._time_reader.zone):
            try:
                times = Integers(array.cast(pa.timestamp("us", array.type.tz)).cast(pa.int64()).to_numpy())
            except pa.ArrowInvalid:  # There are nanoseconds, or a time is very far off.
                raise Irregular from None
            _require(not array.null_count and (ends := bounds(times))[0] >= EARLIEST and ends[1] <= LATEST)
            timings = arrays.repeated(None if array.type.tz else "local", len(times))
        else:
            cells, block = self._coded(stretch, column)
            read, marks = self._time_reader.read_column(cells.cells, lambda *_: None)
            _require(None not in read and "repeated" not in marks)
            times, timings = Integers(np.array(read, np.int64)[cells.codes]), _read(cells, block, marks)
        _require(not self._time_reader.has_nanoseconds)
        return times, timings

    def _coded(self, stretch: list[Rows], column: str) -> tuple[Coded, RowBlock]:
        """A column, and a block whose rows are its distinct cells."""
        encoded = pc.dictionary_encode(self._array(stretch, column), null_encoding="encode")
        cells = arrow_column_cells(encoded.chunks[-1].dictionary)
        codes = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
        return Coded(cells, codes), RowBlock(Rows(stretch[0].names, range(len(cells)), lambda _: cells), self._layout)

    def _array(self, stretch: list[Rows], column: str) -> Any:
        index, *copies = self._layout.indexes(column)
        parts = [rows.arrow(index) for rows in stretch]
        _require(not copies and all(part is not None for part in parts))
        chunks = [decoded(chunk) for part in parts for chunk in getattr(part, "chunks", [part])]
        _require(all(chunk.type == chunks[0].type for chunk in chunks))
        array = pa.chunked_array(chunks)
        _require(any(test(array.type) for test in (*_TEXT, *_PLAIN, *_TIMES)))
        return array


def _require(is_regular: bool) -> None:
    if not is_regular:
        raise Irregular


def _read(cells: Coded, block: RowBlock, read: Sequence[Any]) -> Coded:
    _require(not block.faults)
    return arrays.recoded(cells, read)


def _is_blank(column: Sequence[Any]) -> bool:
    return isinstance(column, Coded) and column.cells == [None]


def _as_settings(rows: Batch, settings: list[tuple[str, Coded, Any]]) -> Batch:
    """For each row, a `sets` event for each attribute that it gives or ends."""
    attributes, values, are_given = zip(*settings, strict=True)
    if len(settings) == 1 and are_given[0].all():
        batch, own = rows, {"object": arrays.repeated(attributes[0], rows.size), "value": values[0]}
    else:
        chosen, turns = np.column_stack(are_given).nonzero()
        batch = Batch(rows.size, {**rows.columns, "line": Integers(arrays.numbers(rows.columns["line"]))})
        batch = batch.select(chosen.data)
        own = {"object": arrays.coded(attributes)[turns], "value": arrays.joined(values)[turns * rows.size + chosen]}
    return Batch(batch.size, {**batch.columns, "action": arrays.repeated("sets", batch.size), **own})
