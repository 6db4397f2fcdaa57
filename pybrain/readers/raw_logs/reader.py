"""A record for each line of a log: a token that is the line's template, or an event of the case that it names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.model.batch import PAGE, Batch
from pybrain.model.findings import Findings
from pybrain.model.wording import counted
from pybrain.readers.headers import is_majority
from pybrain.readers.instants import TimeReader
from pybrain.readers.options import ReadOptions
from pybrain.readers.raw_logs.records import LogRecord, log_records
from pybrain.readers.raw_logs.stamps import YEARLESS, assumed_order, plain_time
from pybrain.readers.raw_logs.templates import ANY, template
from pybrain.readers.rows import CellError
from pybrain.readers.text import MAX_ROW_CHARACTERS, Lookahead, Text
from pybrain.readers.timing import TimedRows, TimingMarker


def read_raw_log(text: Text, options: ReadOptions, findings: Findings) -> Iterator[Batch]:
    return _LogReader(text, options, findings).read()


class _LogReader:
    def __init__(self, text: Text, options: ReadOptions, findings: Findings) -> None:
        self._text = text
        self._options = options
        self._findings = findings
        self._case = re.compile(options.case) if options.case else None
        self._faults: dict[int, CellError] = {}

    def read(self) -> Iterator[Batch]:
        marker = TimingMarker(self._time_reader, lambda: map(self._timed, self._pages(Lookahead(self._text.name))))
        count = caseless = 0
        for page in self._pages(self._findings):
            marker.mark(timed := self._timed(page))
            count, caseless = count + len(page), caseless + timed.subjects.count(None)
            yield self._batch(page, timed)
        marker.report(self._findings)
        self._note_assumed_order()
        for line, fault in self._faults.items():
            self._findings.note(f"times that cannot be read are left out, as on line {line}: {fault}")
        if self._case and caseless == count:
            raise InputError(f"no line has the --case {self._case.pattern!r}", self._text.name)
        if self._case and caseless:
            self._findings.note(f"in no case, and kept as tokens: {counted(caseless, 'line')}")

    def _note_assumed_order(self) -> None:
        options = self._options
        if options.date_order or options.time_format or (self._lacks_year and not options.year):
            return
        stamps = (record.parts.stamp for record in log_records(self._text.head_lines) if record.parts)
        if assumed := assumed_order(next(filter(None, stamps), "")):
            self._findings.note(f"the date {assumed}; --date-order gives another order")

    def _pages(self, findings: Findings) -> Iterator[list[tuple[LogRecord, str | None]]]:
        """The records, each once for every case that it names."""
        lines = (line for block in self._text.blocks(findings) for line in block.split())
        records = log_records(lines, self._text, self._text.line_numbers(findings))
        rows = ((record, case) for record in records for case in self._cases(record))
        return iter(lambda: list(islice(rows, PAGE)), [])

    def _cases(self, record: LogRecord) -> Iterable[str | None]:
        if not self._case:
            return [None]
        ids = (next(filter(None, found.groups() or [found[0]]), "") for found in self._case.finditer(record.texts[0]))
        cases: dict[str | None, None] = dict.fromkeys(filter(None, map(str.strip, ids)))
        if (len(cases) - 1) * sum(map(len, record.texts)) > MAX_ROW_CHARACTERS:
            cause = (
                f"the line has {len(cases):,} cases, and its copies would take over {MAX_ROW_CHARACTERS:,} characters"
            )
            raise InputError(cause, self._text.name, record.line)
        return cases or [None]

    def _batch(self, page: list[tuple[LogRecord, str | None]], timed: TimedRows) -> Batch:
        rows: list[dict[str, Any]] = [
            {"kind": "event", "subject": case, "action": template(_with_case_hidden(case, record.message))}
            if case
            else {"kind": "token", "token": template(record.message)}
            for record, case in page
        ]
        batch = Batch.of_cells(rows)
        batch.columns.update(line=timed.lines, text=["\n".join(record.texts) for record, _ in page])
        batch.columns.update(
            (name, cells) for name, cells in (("time", timed.times), ("timing", timed.timings)) if any(cells)
        )
        return batch

    def _timed(self, page: list[tuple[LogRecord, str | None]]) -> TimedRows:
        lines, stamps = [record.line for record, _ in page], [self._stamp(record) for record, _ in page]

        def fail(row: int, error: CellError) -> None:
            self._faults = self._faults or {lines[row]: error}

        if self._lacks_year and not self._options.year:
            self._findings.note("the times have no year, and are not read: give the first line's with --year")
            stamps = [None] * len(page)
        return TimedRows(lines, [case for _, case in page], stamps, *self._time_reader.read_column(stamps, fail))

    def _stamp(self, record: LogRecord) -> str | None:
        if not (record.parts and (stamp := record.parts.stamp)):
            return None
        return stamp if self._options.time_format else plain_time(stamp, self._options.date_order)

    def _stamps(self) -> Iterator[str]:
        return filter(None, (self._stamp(row[0]) for page in self._pages(Lookahead(self._text.name)) for row in page))

    @cached_property
    def _lacks_year(self) -> bool:
        stamps = filter(None, map(self._stamp, log_records(self._text.head_lines)))
        return is_majority(stamp.startswith("--") for stamp in stamps)

    @cached_property
    def _time_reader(self) -> TimeReader:
        options = self._options
        if self._lacks_year and options.year:
            options = replace(options, time_format=YEARLESS, date_order=None, time_unit=None)
        return TimeReader(options, self._stamps, self._findings)


def _with_case_hidden(case: str, message: str) -> str:
    """A case's id may be a plain word, which no template would hide."""
    return re.sub(rf"(?<!\w){re.escape(case)}(?!\w)", ANY, message) if case.isalpha() else message
