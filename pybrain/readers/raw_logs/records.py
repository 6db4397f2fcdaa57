"""The lines of a log, each with the stack trace that may follow it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pybrain.errors import InputError
from pybrain.readers.raw_logs.prefixes import LogLine, split_line
from pybrain.readers.raw_logs.templates import template
from pybrain.readers.text import MAX_ROW_CHARACTERS, Text
from pybrain.readers.transcripts.speech import without_colours

_TRACE = re.compile(
    r"""Traceback\s\( | Caused\sby: | During\shandling\sof | The\sabove\sexception | goroutine\s\d | [}\])][,;]?$
      | [\w.$]*(?:Exception|Error|Throwable)(?::|$)""",
    re.VERBOSE,
)


class LogRecord(NamedTuple):
    line: int
    texts: list[str]
    """Its line, and those of a stack trace below it."""
    parts: LogLine | None

    @property
    def message(self) -> str:
        return self.parts.message if self.parts else self.texts[0]


def log_records(lines: Iterable[str], file: Text | None = None, numbers: Iterable[int] = ()) -> Iterator[LogRecord]:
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
        record, size = LogRecord(number, [line], parts), 0
    if record:
        yield record


def as_templates(lines: list[str], is_known: Callable[[str], bool]) -> list[str]:
    """The tokens that pasted lines of a log are stored as, if more of those are known than of the lines as they are."""
    templates = [template(record.message) for record in log_records(re.split(r"\r\n?|\n", "\n".join(lines)))]
    return templates if sum(map(is_known, templates)) > sum(map(is_known, lines)) else lines
