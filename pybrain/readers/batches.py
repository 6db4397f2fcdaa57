"""Rows as records: events, `sets` events for attribute columns, tokens, or facts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import chain, compress, islice, product, repeat
from operator import methodcaller
from typing import Any, TypeAlias

from pybrain.errors import InputError
from pybrain.model.batch import Batch
from pybrain.model.columns import picked
from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.block import RowBlock, Setting, is_text, is_text_with_gaps
from pybrain.readers.cells import read_name, read_step, read_token
from pybrain.readers.deletions import with_deletions
from pybrain.readers.facts import fact_columns, split_events_from_facts
from pybrain.readers.gathering import gathered
from pybrain.readers.instants import TimeReader, is_far
from pybrain.readers.layout import Layout
from pybrain.readers.numbers import read_integers
from pybrain.readers.options import ReadOptions
from pybrain.readers.order import TRIED_TIMES, OrderCheck, rough_times
from pybrain.readers.rows import AmbiguityError, CellError, Rows, quoted, row_text
from pybrain.readers.text import Lookahead
from pybrain.readers.timing import TimedRows, TimingMarker
from pybrain.readers.value_columns import ValueReader

Scan: TypeAlias = Callable[[Findings], Iterator[Rows]]
Columns: TypeAlias = dict[str, list[Any] | None]

WIDE_ROWS = 1024
"""A typed table whose first part has fewer rows is not worth reading by columns."""

_TIME_OF_DAY = re.compile(r"\s*\d\d?:\d\d")
_EVENT_PARTS = ("action", "object", "recipient", "value")


def read_batches(
    scan: Scan, options: ReadOptions, findings: Findings, source: str, may_gain_times: Callable[[], bool] | None = None
) -> Iterator[Batch]:
    """The records of the rows that `scan` gives. It is called again to look ahead.

    `may_gain_times` says whether later rows might bring a column of times that the first rows lack.
    """
    if options.deleted:
        scan, options = with_deletions(scan, options, source)
    parts, table = scan(findings), None
    if (first := next((rows for rows in parts if rows or rows.names), None)) is not None:
        table = _TableReader(Layout(options, first.names), findings, source, scan, may_gain_times)
        # Only a header is final. In JSON, a key that is missing so far may yet appear.
        table.layout.check(source, final=first.delimiter is not None or not first)
        table.find_change_time()
        batches = (table.wide_batches if table.is_wide(first) else table.batches)(chain([first], parts))
        yield from gathered(batch for batch in batches if batch.size)
        table.layout.check(source, final=True)
        table.check_order()
        for note in table.layout.notes():
            findings.note(note)
        table.timings.report(findings)
    if not (table and table.has_rows):
        findings.note("there are no rows")


class _TableReader:
    """Reads the successive rows of one table as batches of records."""

    def __init__(
        self, layout: Layout, findings: Findings, source: str, scan: Scan, may_gain_times: Callable[[], bool] | None
    ) -> None:
        self.layout = layout
        self.has_rows = False
        self._options = layout.options
        self._findings = findings
        self._source = source
        self._scan = scan
        self._time_reader = TimeReader(layout.options, partial(self._survey, self._time_cells), findings)
        self.timings = TimingMarker(self._time_reader, self._survey_times)
        self._may_gain_times = may_gain_times
        self._subject_above: Any = None
        self._values = ValueReader(layout, findings, self._survey).read
        self._change_time: str | None = None
        self._order_checks: dict[tuple[str, bool], OrderCheck] = {}

    def find_change_time(self) -> None:
        """Failing a column with a time's own name, take the best of those such as `updated_at` that holds times."""
        if self._options.time or self.layout.time_columns():
            return
        for column in filter(self.layout.unread().__contains__, self.layout.change_columns()):
            if any(map(self._is_time, islice(self._survey(methodcaller("cells", column)), TRIED_TIMES))):
                self._change_time = column
                self.layout.take_time(column)
                advice = "to go by the order of the rows, as pybrain 0.1.0 did, give --time ''"
                self._findings.note(f"the time is read from column {quoted(column)}; {advice}")
                return

    def check_order(self) -> None:
        for (column, by_subject), check in self._order_checks.items():
            if line := check.first_step_back(if_never_forward=not by_subject):
                other = self.layout.column_of("time")
                choice = f"--time {quoted(other)}" if other else "--time '' to go by the order of the rows"
                cause = f"column {quoted(column)} goes back in time here, so the order of the rows may mislead"
                raise InputError(f"{cause}: give --time {quoted(column)}, or {choice}", self._source, line)

    def _follow_order(self, block: RowBlock, columns: Columns, times: list[int | None]) -> None:
        """Where no time tells a subject's rows apart, their order does. Other columns may contradict it."""
        # Events with an object bear on each other across subjects, as when two pick up the same key.
        ways = (True, False) if columns.get("action") and columns.get("object") and not any(times) else (True,)
        others = self.layout.other_times()
        places = list(zip(columns.get("subject") or repeat(None), times, strict=False)) if others else []
        for column, by_subject in product(others, ways):
            key = column, by_subject
            check = self._order_checks.setdefault(key, OrderCheck(keyword(column), self._options.date_order))
            if check.has_no_times:
                continue
            rows, cells = block.rows.filled(self.layout.indexes(column)[0])
            if rows:
                sequences = picked(places, rows) if by_subject else repeat(None)
                check.add(picked(block.rows.lines, rows), sequences, cells)

    def _is_time(self, cell: Any) -> bool:
        is_count = self._options.time_unit and str(cell)[:1].isdecimal()
        return bool(is_count or is_far(cell) or rough_times(cell))

    def batches(self, parts: Iterable[Rows]) -> Iterator[Batch]:
        for rows in parts:
            self.layout.learn(rows.names)
            if rows:
                self.has_rows = True
                yield from (
                    self._batch(part, facts=facts) for part, facts in split_events_from_facts(rows, self.layout)
                )

    def is_wide(self, first: Rows) -> bool:
        layout = self.layout
        if len(first) < WIDE_ROWS or not layout.is_plain():
            return False
        return first.arrow(layout.indexes(layout.column_of("subject") or "")[0]) is not None

    def wide_batches(self, parts: Iterable[Rows]) -> Iterator[Batch]:
        """The same records as `batches` gives, read by whole columns where a typed table allows it."""
        from pybrain.readers.wide import Irregular, WideReader

        self.has_rows = True
        reader = WideReader(self.layout, self._time_reader, self.timings, self._values, partial(self._setting, own={}))
        for stretch in reader.stretches(parts):
            try:
                batch = reader.batch(stretch)
            except Irregular:
                yield from self.batches(stretch.pop(0) for _ in range(len(stretch)))  # Each goes when it has been read.
            else:
                self._subject_above = batch.cell("subject", -1) if batch.size else None
                yield batch

    def _batch(self, rows: Rows, *, facts: bool) -> Batch:
        block = RowBlock(rows, self.layout)
        columns = self._tokens(block) if self.layout.is_tokens else self._facts(block) if facts else self._events(block)
        timed, self._subject_above = self._timed(block, self._subject_above)
        if not facts:
            self._follow_order(block, columns, timed.times)
        columns["own_step"] = self._steps(block)
        unchanged = self._check_sets(block, columns)
        settings = [self._setting(block, column, name, columns) for column, name in self.layout.attributes()]
        kinds = columns.pop("kind", None) or ["token" if self.layout.is_tokens else "event"] * len(rows)
        for row, fault in sorted(block.faults.items()):
            if isinstance(fault, AmbiguityError):
                raise InputError(str(fault), self._source, rows.lines[row])
            self._findings.bad_row(rows.lines[row], str(fault), row_text(rows.row(row)))
        timeless = {row for row, kind in enumerate(kinds) if kind != "fact"} if facts else set()
        self.timings.mark(timed, timeless | block.faults.keys())
        columns.update(time=timed.times, timing=timed.timings)
        batch = Batch(len(rows), {"kind": kinds, "line": rows.lines, **_filled(columns)})
        if settings:
            return _with_settings(batch, settings, block.faults, unchanged)
        left_out = unchanged | block.faults.keys()
        return batch.select([row for row in range(len(rows)) if row not in left_out]) if left_out else batch

    def _check_sets(self, block: RowBlock, columns: Columns) -> set[int]:
        """A `sets` event needs a cell for its value, if only an empty one. Returns those that mean no change."""
        actions, values = columns.get("action") or [], columns.get("value") or [None] * len(block.rows)
        spellings = {action for action in set(actions) if action and keyword(action) == "sets"}
        if not spellings:
            return set()
        empty = block.empty_rows(self.layout.column_of("value") or "")
        rows = {row for row, action in enumerate(actions) if action in spellings}
        for row in rows - empty:
            if values[row] is None:
                block.faults.setdefault(row, CellError("the action sets needs a value, or an empty one to end it"))
        for row in rows & empty:
            values[row] = None
        return rows & empty if self._options.empty == "keep" else set()

    def _setting(self, block: RowBlock, column: str, name: str, own: Columns) -> Setting:
        values, empty = self._values(block, column, name), block.empty_rows(column)
        if empty:
            values = [None if row in empty else value for row, value in enumerate(values)]
        if self._options.empty == "keep":
            empty = set()
        if empty and (actions := own.get("action")):
            objects = own.get("object") or [None] * len(actions)
            empty = {row for row in empty if not (actions[row] and _forbids_ending(actions[row], objects[row], name))}
        if empty and not self._options.empty:
            advice = "if it means no change, as it did in pybrain 0.1.0, give --empty keep"
            self._findings.note(f"column {quoted(column)}: an empty cell or a null ends the value; {advice}")
        return Setting(name, values, empty)

    def _tokens(self, block: RowBlock) -> Columns:
        column = self.layout.column_of("token") or ""
        tokens = block.cells(column)
        if not is_text(tokens) and set(map(type, tokens)) != {int}:
            tokens = block.read(column, tokens, read_token)
            block.require("token", tokens)
        return {"token": tokens, "text": _texts(block.rows)}

    def _facts(self, block: RowBlock) -> Columns:
        column = self.layout.column_of("object")
        return {**fact_columns(block, self.layout, self._values(block, column, column, note=False) if column else None)}

    def _events(self, block: RowBlock) -> Columns:
        columns: Columns = {}
        for role in ("subject", "action", "object", "recipient", "resolved_subject"):
            if column := self.layout.column_of(role):
                cells = block.cells(column)
                is_ready = block.rows.delimiter is not None or is_text(cells) or is_text_with_gaps(cells)
                columns[role] = cells if is_ready else block.read(column, cells, read_name)
        if column := self.layout.column_of("value"):
            columns["value"] = self._values(block, column, column)
        actions = columns.get("action") or []
        if self._options.set:
            block.require("subject", columns["subject"] or [])
            # A row may do nothing but set attributes, unless it holds the rest of an event.
            for role in ("object", "recipient", "value"):
                if part := columns.get(role):
                    needed = [cell is None or action for cell, action in zip(part, actions, strict=True)]
                    block.require("action", needed)
        else:
            block.require("action", actions)
        return columns

    def _steps(self, block: RowBlock) -> list[Any] | None:
        if not (column := self.layout.column_of("step")):
            return None
        cells = block.cells(column)
        if set(map(type, cells)) == {int}:
            return cells
        if is_text(cells) and (integers := read_integers(cells)):
            return integers
        steps = block.read(column, cells, read_step)
        if steps.count(None) > cells.count(None):
            self._findings.note(f"column {quoted(column)} holds more than step numbers; those cells were not read")
        return steps

    def _timed(self, block: RowBlock, subject_above: Any) -> tuple[TimedRows, Any]:
        """The rows with their times, and the last row's subject. All tokens have the same subject."""
        size, layout = len(block.rows), block.layout
        if not (columns := layout.time_columns()) or not self._reads_times:
            return TimedRows(block.rows.lines, (), (), [None] * size, [None] * size), None
        subjects = block.cells(column) if (column := layout.column_of("subject")) else ["tokens"] * size
        subjects = subjects if is_text(subjects) else list(map(str, subjects))
        if not self._options.set and "P" in subjects:
            subjects = [subject_above := subject_above if name == "P" else name for name in subjects]

        def fail(row: int, error: CellError) -> None:
            if self._change_time and not self._is_time(cells[row]):  # Such as "never": the time is unknown.
                return
            advice = "" if self._options.time else "; to read no times, give --time ''"
            block.fail(columns[-1], row, type(error)(f"{error}{advice}"))

        cells = self._time_cells(block)
        return TimedRows(block.rows.lines, subjects, cells, *self._time_reader.read_column(cells, fail)), subjects[-1]

    def _survey_times(self) -> Iterator[TimedRows]:
        subject = None
        if self.layout.time_columns() or (self._may_gain_times and self._may_gain_times()):
            for block in self._blocks():
                timed, subject = self._timed(block, subject)
                yield timed

    def _time_cells(self, block: RowBlock) -> list[Any]:
        parts = [block.cells(column) for column in block.layout.time_columns()]
        if len(parts) < 2:
            return parts[0] if parts else []
        if self._options.time:
            return [_joined(row) for row in zip(*parts, strict=True)]
        # Columns called "date" and "time" belong together, unless the time is complete by itself.
        return [
            _joined((day, time)) if time is None or _TIME_OF_DAY.match(str(time)) else time
            for day, time in zip(*parts, strict=True)
        ]

    @cached_property
    def _reads_times(self) -> bool:
        """Tokens need only their order, so a log's own kind of time, which nobody asked for, is no obstacle."""
        if not self.layout.is_tokens or self._options.time:
            return True
        faults = []
        for cell in islice(self._survey(self._time_cells), TRIED_TIMES):
            try:
                self._time_reader.read(cell)
            except AmbiguityError:
                return True
            except CellError as error:
                faults.append(error)
            else:
                return True
        if faults:
            column = quoted(self.layout.column_of("time") or "time")
            self._findings.note(f"the tokens have no times: in column {column}, {faults[0]}")
        return not faults

    def _survey(self, cells_of: Callable[[RowBlock], list[Any]]) -> Iterator[Any]:
        """A column's cells from the top of the table, on a pass of their own."""
        return (cell for block in self._blocks() for cell in cells_of(block) if cell is not None)

    def _blocks(self) -> Iterator[RowBlock]:
        layout = None
        for rows in filter(None, self._scan(Lookahead(self._source))):
            if layout is None:
                layout = Layout(self._options, rows.names)
                if self._change_time:
                    layout.take_time(self._change_time)
            layout.learn(rows.names)
            yield RowBlock(rows, layout)


@lru_cache(maxsize=1024)
def _forbids_ending(action: str, target: str | None, attribute: str) -> bool:
    """Whether to end an attribute would undo the event on the same row, or be an act of the dead."""
    if keyword(action) == "sets":
        return keyword(target or "") == keyword(attribute)
    return keyword(action) == "dies" or bool(target and keyword(attribute) == "location")


def _filled(columns: Columns) -> dict[str, list[Any]]:
    return {
        name: cells
        for name, cells in columns.items()
        if cells and (cells[0] is not None or cells.count(None) < len(cells))
    }


def _joined(cells: tuple[Any, ...]) -> str | None:
    return " ".join(str(cell) for cell in cells if cell is not None) or None


def _texts(rows: Rows) -> list[str | None] | None:
    """Each row as text, where it says more than its token does."""
    if len(rows.names) == 1:
        return None
    columns = [rows.column(index) for index in range(len(rows.names))]
    if all(map(is_text, columns)):
        return [" | ".join(row).replace("\n", " ") for row in zip(*columns, strict=True)]
    return [row_text(row) if sum(cell is not None for cell in row) > 1 else None for row in zip(*columns, strict=True)]


def _with_settings(events: Batch, settings: list[Setting], bad: Iterable[int], unchanged: set[int]) -> Batch:
    """For each good row, its own event if it has one, then a `sets` event for each attribute that it gives or ends."""
    size = events.size
    own = [{name: events.column(name) for name in _EVENT_PARTS}] if "action" in events.columns else []
    turns = own + [{"action": ["sets"] * size, "object": [name] * size, "value": cells} for name, cells, _ in settings]

    def interleaved(name: str) -> list[Any]:
        cells: list[Any] = [None] * (size * len(turns))
        for position, turn in enumerate(turns):
            column = turn.get(name, [None] * size) if name in _EVENT_PARTS else events.column(name)
            cells[position :: len(turns)] = column
        return cells

    wanted = [value is not None for value in interleaved("value")]
    if own:
        wanted[:: len(turns)] = [action is not None for action in events.column("action")]
    for row in unchanged:
        wanted[row * len(turns)] = False
    for position, setting in enumerate(settings, len(own)):
        for row in setting.ends:
            wanted[row * len(turns) + position] = True
    for row in bad:
        wanted[row * len(turns) : (row + 1) * len(turns)] = [False] * len(turns)
    names = dict.fromkeys([*_EVENT_PARTS, *events.columns])
    columns: Columns = {name: list(compress(interleaved(name), wanted)) for name in names if name != "kind"}
    return Batch.of("event", sum(wanted), **_filled(columns))
