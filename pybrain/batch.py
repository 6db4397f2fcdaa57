"""Records in columns: the form in which they travel from a reader to the log and on to the engines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import fields

from pybrain.errors import InputTypeError
from pybrain.records import Alias, Entry, Erased, Event, Fact, Line, Record, Retraction, Unread
from pybrain.times import from_micros, to_micros

RECORD_TYPES: dict[str, Any] = {
    "event": Event,
    "fact": Fact,
    "line": Line,
    "unread": Unread,
    "retraction": Retraction,
    "alias": Alias,
    "erased": Erased,
}
_KINDS = {record_type: kind for kind, record_type in RECORD_TYPES.items()}
_FIELDS = {
    kind: {field.name: None if field.default is NODEFAULT else field.default for field in fields(record_type)}
    for kind, record_type in RECORD_TYPES.items()
}
_ORIGIN = {field.name: field.default for field in fields(Entry) if field.name not in ("step", "record")}


class Batch:
    """Consecutive records as columns of equal length.

    `kind` holds `"token"` or a key of `RECORD_TYPES`. Every other column is named after a field of a record
    or of `Entry`, or is `token`. None stands for a field's default, and a column of nothing else may be left
    out. `time` is in microseconds (see `times`).
    """

    __slots__ = ("columns", "size")

    def __init__(self, size: int, columns: dict[str, Sequence[Any]]) -> None:
        self.size = size
        self.columns = columns

    @classmethod
    def of(cls, kind: str, size: int, **columns: Sequence[Any] | None) -> Batch:
        """Records of one kind."""
        present = {name: column for name, column in columns.items() if column is not None}
        return cls(size, {"kind": [kind] * size, **present})

    @classmethod
    def of_entries(cls, entries: Iterable[Entry]) -> Batch:
        rows = [_cells(entry) for entry in entries]
        names = dict.fromkeys(chain.from_iterable(rows))
        return cls(len(rows), {name: [row.get(name) for row in rows] for name in names})

    @classmethod
    def join(cls, batches: Sequence[Batch]) -> Batch:
        if len(batches) == 1:
            return batches[0]
        names = dict.fromkeys(name for batch in batches for name in batch.columns)
        columns: dict[str, Sequence[Any]] = {
            name: list(chain.from_iterable(batch.column(name) for batch in batches)) for name in names
        }
        return cls(sum(batch.size for batch in batches), columns)

    def column(self, name: str) -> Sequence[Any]:
        column = self.columns.get(name)
        return [None] * self.size if column is None else column

    def slice(self, start: int, stop: int) -> Batch:
        stop = min(stop, self.size)
        if (start, stop) == (0, self.size):
            return self
        return Batch(stop - start, {name: column[start:stop] for name, column in self.columns.items()})

    def select(self, rows: Sequence[int]) -> Batch:
        return Batch(len(rows), {name: [column[row] for row in rows] for name, column in self.columns.items()})

    def entry(self, row: int, step: int = 0) -> Entry:
        cells = {name: cell for name, column in self.columns.items() if (cell := column[row]) is not None}
        if "time" in cells:
            cells["time"] = from_micros(cells["time"])
        origin = {name: cells[name] for name in _ORIGIN if name in cells}
        return Entry(step=step, record=_record(cells), **origin)


def _record(cells: dict[str, Any]) -> Record:
    kind = cells["kind"]
    record: Record = (
        cells["token"]
        if kind == "token"
        else RECORD_TYPES[kind](**{name: cells.get(name, default) for name, default in _FIELDS[kind].items()})
    )
    return record


def _cells(entry: Entry) -> dict[str, Any]:
    record = entry.record
    cells = {name: cell for name, default in _ORIGIN.items() if (cell := getattr(entry, name)) != default}
    if (kind := _KINDS.get(type(record))) is None:
        cells.update(kind="token", token=record)
    else:
        cells["kind"] = kind
        for name, default in _FIELDS[kind].items():
            if (cell := getattr(record, name)) is not default:
                cells[name] = cell
    if (time := cells.get("time")) is not None:
        if not isinstance(time, datetime):
            raise InputTypeError(f"time must be a datetime, not {type(time).__name__}")
        cells["time"] = to_micros(time)
    return cells
