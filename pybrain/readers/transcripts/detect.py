"""Whether a text is a transcript, and of which kind."""

from __future__ import annotations

import re

from pybrain.readers.delimited import Header, split_cells
from pybrain.readers.detect import find_header, fitting_header, head_lines, header_candidates
from pybrain.readers.options import ReadOptions
from pybrain.readers.text import Text
from pybrain.readers.transcripts.fields import find_fields
from pybrain.readers.transcripts.logs import looks_like_log
from pybrain.readers.transcripts.messages import looks_like_messages
from pybrain.readers.transcripts.subtitles import TIMING

_WEBVTT = re.compile(r"\s*+WEBVTT(?:\s|$)")
_SAMPLED_LINES = 400


def detect_transcript(text: Text, head: str, options: ReadOptions, otherwise: str, *, expected: bool) -> str | None:
    """The format, if the text is plainly a conversation or one is `expected`. As rows it would be `otherwise`."""
    lines = [line for line in head_lines(head) if line.strip()][:_SAMPLED_LINES]
    if _WEBVTT.match(head):
        return "vtt"
    if timing := next(filter(None, map(TIMING.fullmatch, map(_first_words, lines))), None):
        return "srt" if "," in timing[0] else "vtt"
    if otherwise in ("json", "jsonl"):
        is_chat = options.applies_to("chat-json") and looks_like_messages(text, by_line=is_by_line(head))
        return "chat-json" if expected or is_chat else None
    if (expected or options.applies_to("chat-csv")) and speech_header(head, options, expected=expected):
        return "chat-csv"
    is_rows = otherwise == "triples" or (otherwise == "csv" and fitting_header(head, options) is not None)
    if not is_rows and options.applies_to("log") and looks_like_log(lines):
        return "log"
    if expected:
        return "chat-csv" if otherwise == "csv" and _is_table(head, options) else "log"
    return None


def speech_header(head: str, options: ReadOptions, *, expected: bool) -> Header | None:
    """The first row that names a column of speakers and one of texts, unless a table of something else comes first."""
    for header in header_candidates(head, options):
        fields = find_fields(header.names)
        if expected and fields.texts and (fields.speakers or fields.role or fields.start):
            return find_header(head, options, header)
        if fields.is_plain and (not fields.is_event_log or _is_mostly_filled(head, header, fields.texts[0])):
            return find_header(head, options, header)
        if fields.is_other:
            break
    return None


def _is_mostly_filled(head: str, header: Header, column: str) -> bool:
    index = header.names.index(column)
    rows = split_cells(head_lines(head)[header.lines.stop - 1 :], header.delimiter, strict=False)
    cells = ["".join(row[index : index + 1]).strip() for row in rows if any(row)]
    return sum(map(bool, cells)) * 2 >= len(cells)


def is_by_line(head: str) -> bool:
    """Whether JSON is certainly one value a line, so that a bad line can be skipped."""
    first, _, rest = head.strip().partition("\n")
    return first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{")


def _first_words(line: str) -> str:
    """A cue's times without its settings. With words after them, they start a line of a log."""
    return re.sub(r"(?:\s+(?:[a-z]{1,10}|[XY][12]):\S{1,20}+)+$", "", line.strip()[:200])


def _is_table(head: str, options: ReadOptions) -> bool:
    names = find_header(head, options).names
    return len(names) > 1 and not any(": " in name for name in names)
