"""A record for each line of a log: a token that is the line's template, or an event of the case that it names."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.model.batch import PAGE, Batch
from pybrain.model.findings import Findings
from pybrain.model.wording import counted
from pybrain.readers.dates import AM_PM
from pybrain.readers.detect import Sample
from pybrain.readers.headers import SENTENCE_END, is_majority, likely_header
from pybrain.readers.instants import TimeReader
from pybrain.readers.options import ReadOptions
from pybrain.readers.raw_logs.prefixes import LogLine, split_line
from pybrain.readers.raw_logs.stamps import YEARLESS, plain_time
from pybrain.readers.raw_logs.templates import ANY, template
from pybrain.readers.rows import CellError
from pybrain.readers.text import MAX_ROW_CHARACTERS, Lookahead, Text
from pybrain.readers.timing import TimedRows, TimingMarker
from pybrain.readers.transcripts.logs import looks_like_log
from pybrain.readers.transcripts.speech import without_colours

_TRACE = re.compile(
    r"""Traceback\s\( | Caused\sby: | During\shandling\sof | The\sabove\sexception | goroutine\s\d | [}\])][,;]?$
      | [\w.$]*(?:Exception|Error|Throwable)(?::|$)""",
    re.VERBOSE,
)
_CODE = re.compile(r"[a-z][A-Z][a-z]|\w[_=]\w|[A-Za-z]\d|\w\.\w+\.\w|(?<!\S)/\w+/|\w\(\)")
_TALK = re.compile(r"(?i)\b(?:i|me|my|we|you|your|he|she|hi|hey|thanks|lol|please)\b|\?$")
_SPEAKER = re.compile(r"^(?:<[^<>]{1,40}>|[^:]{1,40}:\s)")
_ENDS_IN_MINUTES = re.compile(rf"[ T]\d\d:\d\d(?:{AM_PM})?$")


class _Record(NamedTuple):
    line: int
    texts: list[str]
    """Its line, and those of a stack trace below it."""
    parts: LogLine | None

    @property
    def message(self) -> str:
        return self.parts.message if self.parts else self.texts[0]


def _records(lines: Iterable[str], file: Text | None = None, numbers: Iterable[int] = ()) -> Iterator[_Record]:
    record, size = None, 0
    for number, line in zip(numbers or range(1, sys.maxsize), map(without_colours, lines), strict=False):
        if not (line := line.rstrip()):
            continue
        indent = len(line) - len(line.lstrip())
        is_more, parts = indent or _TRACE.match(line), split_line(line[indent:])
        if parts and is_more and not (parts.stamp or indent == 1):  # Loggers pad INFO to the width of ERROR.
            parts = None
        is_cut = file and number == file.unended_line  # It may yet become the start of a trace.
        if record and not parts and (is_more or (record.parts and (len(record.texts) > 1 or is_cut))):
            record.texts.append(line)
            if (size := size + len(line)) > MAX_ROW_CHARACTERS:
                cause = f"the lines that go on from this one have more than {MAX_ROW_CHARACTERS:,} characters"
                raise InputError(cause, file.name if file else None, record.line)
            continue
        if record:
            yield record
        record, size = _Record(number, [line], parts), 0
    if record:
        yield record


def as_templates(lines: list[str], is_known: Callable[[str], bool]) -> list[str]:
    """The tokens that pasted lines of a log are stored as, if more of those are known than of the lines as they are."""
    templates = [template(record.message) for record in _records(re.split(r"\r\n?|\n", "\n".join(lines)))]
    return templates if sum(map(is_known, templates)) > sum(map(is_known, lines)) else lines


def is_raw_log(sample: Sample) -> bool:
    """Whether most lines begin as a logger begins them. Chats, diaries and tables may have a time there too."""
    records = list(_records(sample.text.head_lines[:-1] or sample.text.head_lines, sample.text))  # The last may be cut.
    lines = [record.parts for record in records if record.parts]
    if sample.options.case:
        return not _has_header(sample) and (bool(lines) or not sample.is_json)

    def mostly(votes: Iterable[object]) -> bool:
        return sum(map(bool, votes)) * 2 > len(records)

    if not mostly(lines) or _has_header(sample):
        return False
    said = [_SPEAKER.sub("", line.message) for line in lines]
    is_talk = sum(bool(_TALK.search(text)) for text in said) * 5 > len(said)
    if mostly(line.has_fields and line.message for line in lines):
        return any(line.stamp for line in lines) or not is_talk
    after_times = [text for text in map(_after_exact_time, records) if text]
    if is_talk or not mostly(after_times):
        return False
    is_human = mostly(map(SENTENCE_END.search, said)) or mostly(map(_SPEAKER.match, after_times))
    return mostly(map(_CODE.search, said)) or not (is_human or looks_like_log(sample))


def _has_header(sample: Sample) -> bool:
    header = likely_header(sample.text.head_lines, sample.options)
    return sample.has_known_header or bool(header and not split_line(sample.text.head_lines[header.lines.start - 1]))


def _after_exact_time(record: _Record) -> str | None:
    """What follows the line's time, if that has a date and seconds, and is not a cell of a table."""
    if not (record.parts and (stamp := record.parts.stamp) and plain_time(stamp)) or _ENDS_IN_MINUTES.search(stamp):
        return None
    rest = record.texts[0].partition(stamp)[2]
    return None if rest.startswith((",", ";", "\t")) else rest.lstrip("]) -")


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
        for line, fault in self._faults.items():
            self._findings.note(f"times that cannot be read are left out, as on line {line}: {fault}")
        if self._case and caseless == count:
            raise InputError(f"no line has the --case {self._case.pattern!r}", self._text.name)
        if self._case and caseless:
            self._findings.note(f"in no case, and kept as tokens: {counted(caseless, 'line')}")

    def _pages(self, findings: Findings) -> Iterator[list[tuple[_Record, str | None]]]:
        """The records, each once for every case that it names."""
        lines = (line for block in self._text.blocks(findings) for line in block.split())
        records = _records(lines, self._text, self._text.line_numbers(findings))
        rows = ((record, case) for record in records for case in self._cases(record))
        return iter(lambda: list(islice(rows, PAGE)), [])

    def _cases(self, record: _Record) -> Iterable[str | None]:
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

    def _batch(self, page: list[tuple[_Record, str | None]], timed: TimedRows) -> Batch:
        rows: list[dict[str, Any]] = [
            {"kind": "event", "subject": case, "action": template(_without(case, record.message))}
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

    def _timed(self, page: list[tuple[_Record, str | None]]) -> TimedRows:
        lines, stamps = [record.line for record, _ in page], [self._stamp(record) for record, _ in page]

        def fail(row: int, error: CellError) -> None:
            self._faults = self._faults or {lines[row]: error}

        if self._lacks_year and not self._options.year:
            self._findings.note("the times have no year, and are not read: give the first line's with --year")
            stamps = [None] * len(page)
        return TimedRows(lines, [case for _, case in page], stamps, *self._time_reader.read_column(stamps, fail))

    def _stamp(self, record: _Record) -> str | None:
        if not (record.parts and (stamp := record.parts.stamp)):
            return None
        return stamp if self._options.time_format else plain_time(stamp, self._options.date_order)

    def _stamps(self) -> Iterator[str]:
        return filter(None, (self._stamp(row[0]) for page in self._pages(Lookahead(self._text.name)) for row in page))

    @cached_property
    def _lacks_year(self) -> bool:
        stamps = filter(None, map(self._stamp, _records(self._text.head_lines)))
        return is_majority(stamp.startswith("--") for stamp in stamps)

    @cached_property
    def _time_reader(self) -> TimeReader:
        options = self._options
        if self._lacks_year and options.year:
            options = replace(options, time_format=YEARLESS, date_order=None, time_unit=None)
        return TimeReader(options, self._stamps, self._findings)


def _without(case: str, message: str) -> str:
    """A case's id may be a plain word, which no template would hide."""
    return re.sub(rf"(?<!\w){re.escape(case)}(?!\w)", ANY, message) if case.isalpha() else message
