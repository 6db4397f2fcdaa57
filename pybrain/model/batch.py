"""Records in columns: the form in which they travel from a reader to the log and on to the engines."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain, zip_longest
from operator import attrgetter
from types import NoneType
from typing import Any, NamedTuple

from msgspec import NODEFAULT, convert

from pybrain.model.columns import Integers, cells_in, picked
from pybrain.model.times import TICK_OFFSET, from_micros, offset_of, to_micros
from pybrain.records import KINDS, LEARNED, Entry, Event, Fact, Record, Rule

PAGE = 1024
"""The log is stored and read in pages of this many steps. Page 0 starts at step 1."""

STAMPS = ("written", "placed")
"""The columns that the brain adds: the clock's time at the write, and where a record stands in time if that is
neither at its own `time` nor, without one, when it was written."""

_KIND_OF = {kind.type: name for name, kind in KINDS.items() if kind.type}


def _defaults(record_type: Any) -> dict[str, Any]:
    """None for a field that has no default. `msgspec.structs.fields` would evaluate every annotation."""
    defaults = (None if default is NODEFAULT else default for default in reversed(record_type.__struct_defaults__))
    return dict(reversed(list(zip_longest(reversed(record_type.__struct_fields__), defaults))))


_DEFAULTS = {name: _defaults(kind.type) if kind.type else {"token": None} for name, kind in KINDS.items()}
_ORIGIN = {name: default for name, default in _defaults(Entry).items() if name not in ("step", "record")}

FIELDS = {**{kind: (*names, *_ORIGIN, "offset", *STAMPS) for kind, names in _DEFAULTS.items()}, "erased": ("written",)}
"""The columns that each kind of record may have."""


class NotATime(NamedTuple):
    given: object


def page_of(step: int) -> int:
    return (step - 1) // PAGE


def steps_of(page: int) -> range:
    return range(page * PAGE + 1, (page + 1) * PAGE + 1)


def is_one_text(column: Sequence[Any]) -> bool:
    """Whether all its cells are the same text, or None. Other cells can be equal and yet differ, as 1 and True do."""
    if not column or not isinstance(first := column[0], str | None):
        return False
    return column[-1] == first and column.count(first) == len(column)


def distinct_texts(column: Sequence[Any]) -> list[str | None] | None:
    """The column's distinct cells, in order, if it has nothing but text and None."""
    try:
        distinct = list(dict.fromkeys(cells_in(column)))
    except TypeError:
        return None
    return distinct if set(map(type, distinct)) <= {str, NoneType} else None


class Batch:
    """Consecutive records as columns of equal length.

    `kind` holds a key of `KINDS`. Every other column is named after a field of a record or of `Entry`, or is
    `token`, `offset` or one of the `STAMPS`. None stands for a field's default, and a column of nothing else may be
    left out. Times are in microseconds (see `times`), and after `validation` the structs inside a record are dicts.
    A column is any sequence; see `columns` for those of large tables.
    Only a record with a `text` has the `offset` of its time, which says what day its "yesterday" was.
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
        return cls.of_cells([_cells(entry) for entry in entries])

    @classmethod
    def of_cells(cls, rows: Sequence[Mapping[str, Any]]) -> Batch:
        names = dict.fromkeys(chain.from_iterable(rows))
        return cls(len(rows), {name: [row.get(name) for row in rows] for name in names})

    @classmethod
    def of_events(cls, events: Sequence[Event]) -> Batch:
        """The same as `of_entries` for bare events, and several times faster."""
        batch = cls.of("event", len(events))
        for name in _DEFAULTS["event"]:
            if (column := list(map(attrgetter(name), events))).count(None) < len(events):
                batch.columns[name] = column
        if times := batch.columns.get("time"):
            batch.columns["time"] = [None if time is None else _micros(time) for time in times]
            if any(timings := list(map(_timing, times))):
                batch.columns["timing"] = timings
        return batch

    @classmethod
    def join(cls, batches: Sequence[Batch]) -> Batch:
        if len(batches) == 1:
            return batches[0]
        joined = cls(0, {})
        for batch in batches:
            joined.extend(batch)
        return joined

    def column(self, name: str) -> Sequence[Any]:
        column = self.columns.get(name)
        return [None] * self.size if column is None else column

    def kinds(self) -> set[str]:
        kinds = cells_in(self.columns["kind"])
        return {kinds[0]} if kinds and kinds.count(kinds[0]) == len(kinds) else set(kinds)

    def cell(self, name: str, row: int) -> Any:
        column = self.columns.get(name)
        return None if column is None else column[row]

    def actors(self) -> Sequence[str]:
        """The subjects, with pronouns resolved."""
        subjects = self.column("subject")
        if "resolved_subject" not in self.columns:
            return subjects
        return [name or subject for name, subject in zip(self.columns["resolved_subject"], subjects, strict=True)]

    def tick(self, row: int) -> int:
        """Where the record stands in time."""
        for name in ("placed", "time", "written"):
            if (time := self.cell(name, row)) is not None:
                return int(time + TICK_OFFSET)
        return 0

    def ticks(self) -> Sequence[int]:
        placed, times, written = map(self.columns.get, ("placed", "time", "written"))
        if not placed and isinstance(times, Integers):
            return Integers(times.values + TICK_OFFSET)
        if not (placed or times) and (not written or written[0] == written[-1]):
            return [self.tick(0)] * self.size
        if not placed and times and None not in times:
            return [time + TICK_OFFSET for time in times]
        return list(map(self.tick, range(self.size)))

    def is_local(self, row: int) -> bool:
        """Whether the record stands where a clock of an unknown zone has put it."""
        timing = self.cell("timing", row)
        return bool(timing == "local" or (timing is None and self.cell("placed", row) is not None))

    def is_undated(self, row: int) -> bool:
        """Whether it stands at the time of a write: its own, or that of an event which it counts as coming after."""
        if (timing := self.cell("timing", row)) == "local":
            return self.cell("placed", row) is not None
        return timing is None and self.cell("time", row) is None and self.cell("written", row) is not None

    def extend(self, other: Batch) -> None:
        """Add the rows of `other`, in place."""
        for name in {**self.columns, **other.columns}:
            column = self.column(name)
            self.columns[name] = grown = column if isinstance(column, list) else list(column)
            grown += other.column(name)
        self.size += other.size

    def slice(self, start: int, stop: int) -> Batch:
        stop = min(stop, self.size)
        if (start, stop) == (0, self.size):
            return self
        return Batch(stop - start, {name: column[start:stop] for name, column in self.columns.items()})

    def select(self, rows: Sequence[int]) -> Batch:
        if rows == range(self.size):
            return self
        return Batch(len(rows), {name: picked(column, rows) for name, column in self.columns.items()})

    def entry(self, row: int, step: int = 0) -> Entry:
        cells = {name: cell for name, column in self.columns.items() if (cell := column[row]) is not None}
        if "time" in cells:
            cells["time"] = from_micros(cells["time"], cells.get("offset"))
        origin = {name: cells[name] for name in _ORIGIN if name in cells}
        return Entry(step=step, record=_record(cells), **origin)


def _record(cells: dict[str, Any]) -> Record:
    kind = cells["kind"]
    if kind == "rule":
        return Rule(tuple(Fact(**premise) for premise in cells["premises"]), Fact(**cells["conclusion"]))
    if kind in LEARNED:
        learned: Record = convert(cells, KINDS[kind].type)
        return learned
    record: Record = (
        cells["token"]
        if kind == "token"
        else KINDS[kind].type(**{name: cells.get(name, default) for name, default in _DEFAULTS[kind].items()})
    )
    return record


def _cells(entry: Entry) -> dict[str, Any]:
    record = entry.record
    cells = {name: cell for name, default in _ORIGIN.items() if (cell := getattr(entry, name)) != default}
    if (kind := _KIND_OF.get(type(record))) is None:
        cells.update(kind="token", token=record)
    else:
        cells["kind"] = kind
        for name, default in _DEFAULTS[kind].items():
            if (cell := getattr(record, name)) is not default:
                cells[name] = cell
    if (time := cells.get("time")) is not None:
        cells["time"] = _micros(time)
        if timing := _timing(time):
            cells.setdefault("timing", timing)
        elif ("text" in cells or "parent" in cells) and isinstance(cells["time"], int) and (offset := offset_of(time)):
            cells["offset"] = offset
    return cells


def _timing(time: object) -> str | None:
    return "local" if isinstance(time, datetime) and time.tzinfo is None else None


def _micros(time: object) -> object:
    """Anything but a datetime is wrapped, so that `validation` refuses it with its place, and a number too."""
    return to_micros(time) if isinstance(time, datetime) and time == time else NotATime(time)
