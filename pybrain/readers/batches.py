"""Rows as records: events, `sets` events for attribute columns, or tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeAlias

from pybrain.batch import Batch
from pybrain.errors import InputError
from pybrain.findings import Findings
from pybrain.readers.cells import read_name, read_step, read_token, read_value
from pybrain.readers.instants import Instants
from pybrain.readers.layout import Layout
from pybrain.readers.numbers import Numbers, is_label, read_integers
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import AmbiguityError, CellError, Rows, quoted, row_text

Scan: TypeAlias = Callable[[Findings], Iterator[Rows]]
Columns: TypeAlias = dict[str, list[Any] | None]

_TIME_OF_DAY = re.compile(r"\s*\d\d?:\d\d")
_TRIED_TIMES = 100


def read_batches(
    scan: Scan,
    options: ReadOptions,
    findings: Findings,
    source: str,
    *,
    rescan: Scan | None = None,
    delimiter: str | None = None,
) -> Iterator[Batch]:
    """The records of the rows that `scan` gives.

    `rescan` gives the same rows unobserved, to look ahead. With a `delimiter`, every cell is text from a CSV file.
    """
    table, any_rows = None, False
    for rows in scan(findings):
        if table is None:
            if not rows and not rows.names:
                continue
            table = _Table(Layout(options, rows.names), options, findings, source, rescan or scan, delimiter)
            # JSON has no header: a key that is missing so far may yet appear.
            table.layout.check(source, final=delimiter is not None or not rows)
        table.layout.learn(rows.names)
        if rows:
            any_rows = True
            if (batch := table.batch(rows)).size:
                yield batch
    if table:
        table.layout.check(source, final=True)
        for note in table.layout.notes():
            findings.note(note)
    if not any_rows:
        findings.note("there are no rows")


class _Table:
    """Reads the successive rows of one table, remembering what its columns have been found to hold."""

    def __init__(
        self, layout: Layout, options: ReadOptions, findings: Findings, source: str, rescan: Scan, delimiter: str | None
    ) -> None:
        self.layout = layout
        self._options = options
        self._findings = findings
        self._source = source
        self._rescan = rescan
        self._delimiter = delimiter
        self._instants = Instants(options, partial(self._survey, self._time_cells), findings)
        self._numbers: dict[str, Numbers] = {}

    def batch(self, rows: Rows) -> Batch:
        block = _Block(rows, self.layout)
        columns = self._tokens(block) if self.layout.is_tokens else self._events(block)
        columns.update(time=self._times(block), own_step=self._steps(block))
        settings = [(name, self._values(block, column, name)) for column, name in self.layout.attributes()]
        batch = Batch.of("token" if self.layout.is_tokens else "event", len(rows), line=rows.lines, **_filled(columns))
        for row, fault in sorted(block.faults.items()):
            if isinstance(fault, AmbiguityError):
                raise InputError(str(fault), self._source, rows.lines[row])
            self._findings.bad_row(rows.lines[row], str(fault), row_text(rows.row(row)))
        if settings:
            return _with_settings(batch, settings, block.faults)
        return batch.select([row for row in range(len(rows)) if row not in block.faults]) if block.faults else batch

    def _tokens(self, block: _Block) -> Columns:
        column = self.layout.column_of("token") or ""
        tokens = block.cells(column)
        if not _is_text(tokens) and set(map(type, tokens)) != {int}:
            tokens = block.read(column, tokens, read_token)
            block.require("token", tokens)
        return {"token": tokens, "text": _texts(block.rows)}

    def _events(self, block: _Block) -> Columns:
        columns: Columns = {}
        for role in ("subject", "action", "object", "recipient", "resolved_subject"):
            if column := self.layout.column_of(role):
                cells = block.cells(column)
                is_ready = self._delimiter is not None or _is_text(cells) or _is_text_with_gaps(cells)
                columns[role] = cells if is_ready else block.read(column, cells, read_name)
        if column := self.layout.column_of("value"):
            columns["value"] = self._values(block, column, column, columns.get("object"))
        if not self._options.set:
            block.require("action", columns["action"] or [])
            return columns
        block.require("subject", columns["subject"] or [])
        if actions := columns.get("action"):
            # A row may do nothing but set attributes, unless it holds the rest of an event.
            rest = [part for role in ("object", "recipient", "value") if (part := columns.get(role))]
            block.require(
                "action", [action or all(c[row] is None for c in rest) or None for row, action in enumerate(actions)]
            )
        return columns

    def _values(self, block: _Block, column: str, name: str, objects: list[Any] | None = None) -> list[Any]:
        """The values of an attribute `name`, or of the attributes in `objects`."""
        cells = block.cells(column)
        if self._delimiter is None:
            return cells if _is_text(cells) else block.read(column, cells, read_value)
        kept = (self.layout.indexes(kept) for kept in self._options.as_text)
        if is_label(name) or self.layout.indexes(column) in kept:
            return cells
        labels = _label_rows(objects)
        if not labels and all(cells) and (integers := read_integers(cells)):
            return integers
        if column not in self._numbers:
            survey = partial(self._survey, partial(self._quantities, column))
            self._numbers[column] = Numbers(column, self._options.decimal, self._delimiter, survey, self._findings)
        values = block.read_text(column, self._quantities(column, block), self._numbers[column].read)
        for row in labels:
            values[row] = cells[row]
        return values

    def _quantities(self, column: str, block: _Block) -> list[Any]:
        """A column's cells, without the values that events give to attributes such as a version."""
        cells = list(block.cells(column))
        if column == self.layout.column_of("value") and (objects := self.layout.column_of("object")):
            for row in _label_rows(block.cells(objects)):
                cells[row] = None
        return cells

    def _steps(self, block: _Block) -> list[Any] | None:
        if not (column := self.layout.column_of("step")):
            return None
        cells = block.cells(column)
        if set(map(type, cells)) == {int}:
            return cells
        if _is_text(cells) and (integers := read_integers(cells)):
            return integers
        steps = block.read(column, cells, read_step)
        if steps.count(None) > cells.count(None):
            self._findings.note(f"column {quoted(column)} holds more than step numbers; those cells were not read")
        return steps

    def _times(self, block: _Block) -> list[Any] | None:
        columns = self.layout.time_columns()
        if not columns or not self._has_times:
            return None
        cells = self._time_cells(block)
        if times := self._instants.read_regular(cells):
            return times
        read = block.read_text if self._delimiter else block.read
        return read(columns[-1], cells, self._read_time)

    def _read_time(self, cell: Any) -> int | None:
        try:
            return self._instants.read(cell)
        except CellError as error:
            if self._options.time:
                raise
            raise type(error)(f"{error}; to read no times, give --time ''") from None

    def _time_cells(self, block: _Block) -> list[Any]:
        parts = [block.cells(column) for column in self.layout.time_columns()]
        if len(parts) == 1:
            return parts[0]
        if self._options.time:
            return [_joined(row) for row in zip(*parts, strict=True)]
        # Columns called "date" and "time" belong together, unless the time is complete by itself.
        return [
            _joined((day, time)) if time is None or _TIME_OF_DAY.match(str(time)) else time
            for day, time in zip(*parts, strict=True)
        ]

    @cached_property
    def _has_times(self) -> bool:
        """Tokens need only their order, so a log's own kind of time, which nobody asked for, is no obstacle."""
        if not self.layout.is_tokens or self._options.time:
            return True
        faults = []
        for cell in islice(self._survey(self._time_cells), _TRIED_TIMES):
            try:
                self._instants.read(cell)
            except AmbiguityError:
                return True
            except CellError as error:
                faults.append(error)
            else:
                return True
        if faults:
            self._findings.note(
                f"the tokens have no times: in column {quoted(self.layout.column_of('time'))}, {faults[0]}"
            )
        return not faults

    def _survey(self, cells_of: Callable[[_Block], list[Any]]) -> Iterator[Any]:
        """A column's cells from the top of the table, on a pass of their own."""
        for rows in self._rescan(Findings(self._source, skip_bad=True)):
            yield from (cell for cell in cells_of(_Block(rows, self.layout)) if cell is not None)


class _Block:
    """Some rows, and the first fault found in each."""

    def __init__(self, rows: Rows, layout: Layout) -> None:
        self.rows = rows
        self.faults: dict[int, CellError] = {}
        self._layout = layout

    def cells(self, column: str) -> list[Any]:
        """A column's cells. Where its name stands for several columns, they must agree."""
        copies = [self.rows.column(index) for index in self._layout.indexes(column)]
        if len(copies) == 1:
            return copies[0]
        merged: list[Any] = [None] * len(self.rows)
        for copy in copies:
            for row, cell in enumerate(copy):
                if merged[row] is None:
                    merged[row] = cell
                elif cell is not None and cell != merged[row]:
                    cause = f"two columns have this name, and hold {quoted(merged[row])} and {quoted(cell)}"
                    self._fail(row, column, CellError(cause))
        return merged

    def read(self, column: str, cells: list[Any], read: Callable[[Any], Any]) -> list[Any]:
        results: list[Any] = [None] * len(cells)
        for row, cell in enumerate(cells):
            if cell is not None:
                try:
                    results[row] = read(cell)
                except CellError as error:
                    self._fail(row, column, error)
        return results

    def read_text(self, column: str, cells: list[str | None], read: Callable[[str], Any]) -> list[Any]:
        """As `read`, but once for each distinct cell."""
        try:
            results = {cell: cell and read(cell) for cell in dict.fromkeys(cells)}
        except CellError:
            return self.read(column, cells, read)
        return list(map(results.__getitem__, cells))

    def require(self, role: str, cells: list[Any]) -> None:
        if not all(cells):
            for row, cell in enumerate(cells):
                if cell is None:
                    self.faults.setdefault(row, CellError(f"the row has no {role}"))

    def _fail(self, row: int, column: str, error: CellError) -> None:
        self.faults.setdefault(row, type(error)(f"column {quoted(column)}: {error}"))


def _is_text(cells: list[Any]) -> bool:
    """Whether every cell is a string with something in it. Joining them is the quickest test of their type."""
    try:
        "".join(cells)
    except TypeError:
        return False
    return all(cells)


def _is_text_with_gaps(cells: list[Any]) -> bool:
    return set(map(type, cells)) <= {str, type(None)} and "" not in cells


def _filled(columns: Columns) -> Columns:
    return {name: cells for name, cells in columns.items() if cells and any(cell is not None for cell in cells)}


def _joined(cells: tuple[Any, ...]) -> str | None:
    return " ".join(str(cell) for cell in cells if cell is not None) or None


def _label_rows(attributes: list[Any] | None) -> list[int]:
    labels = {name for name in set(attributes or ()) if name and is_label(name)}
    return [row for row, name in enumerate(attributes or ()) if name in labels] if labels else []


def _texts(rows: Rows) -> list[str | None] | None:
    """Each row as text, where it says more than its token does."""
    if len(rows.names) == 1:
        return None
    columns = [rows.column(index) for index in range(len(rows.names))]
    if all(map(_is_text, columns)):
        return [" | ".join(row).replace("\n", " ") for row in zip(*columns, strict=True)]
    return [row_text(row) if sum(cell is not None for cell in row) > 1 else None for row in zip(*columns, strict=True)]


def _with_settings(events: Batch, settings: list[tuple[str, list[Any]]], bad: dict[int, CellError]) -> Batch:
    """For each good row, its own event if it has one, then a `sets` event for each attribute that it gives."""
    own = list(zip(*map(events.column, ("action", "object", "recipient", "value")), strict=True))
    made: list[tuple[Any, ...]] = []
    for row in range(events.size):
        if row not in bad:
            if own[row][0] is not None:
                made.append((row, *own[row]))
            for attribute, values in settings:
                if (value := values[row]) is not None and value != "":
                    made.append((row, "sets", attribute, None, value))
    if not made:
        return events.select([])
    origins, *parts = map(list, zip(*made, strict=True))
    columns: Columns = dict(zip(("action", "object", "recipient", "value"), parts, strict=True))
    for name in ("subject", "resolved_subject", "time", "line"):
        columns[name] = list(map(events.column(name).__getitem__, origins))
    return Batch.of("event", len(made), **_filled(columns))
