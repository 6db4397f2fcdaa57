"""Telling a program's log from a chat, a diary or a table."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pybrain.readers.dates import AM_PM
from pybrain.readers.detect import Sample
from pybrain.readers.headers import SENTENCE_END, likely_header
from pybrain.readers.raw_logs.prefixes import split_line
from pybrain.readers.raw_logs.records import LogRecord, log_records
from pybrain.readers.raw_logs.stamps import plain_time
from pybrain.readers.transcripts.chat_logs import looks_like_chat_log

_CODE = re.compile(r"[a-z][A-Z][a-z]|\w[_=]\w|[A-Za-z]\d|\w\.\w+\.\w|(?<!\S)/\w+/|\w\(\)")
_TALK = re.compile(r"(?i)\b(?:i|me|my|we|you|your|he|she|hi|hey|thanks|lol|please)\b|\?$")
_SPEAKER = re.compile(r"^(?:<[^<>]{1,40}>|[^:]{1,40}:\s)")
_ENDS_IN_MINUTES = re.compile(rf"[ T]\d\d:\d\d(?:{AM_PM})?$")


def is_raw_log(sample: Sample) -> bool:
    """Whether most lines begin as a logger begins them. Chats, diaries and tables may have a time there too."""
    head = sample.text.head_lines
    records = list(log_records(head[:-1] or head, sample.text))  # The last line may be cut short.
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
    return mostly(map(_CODE.search, said)) or not (is_human or looks_like_chat_log(sample))


def _has_header(sample: Sample) -> bool:
    header = likely_header(sample.text.head_lines, sample.options)
    return sample.has_known_header or bool(header and not split_line(sample.text.head_lines[header.lines.start - 1]))


def _after_exact_time(record: LogRecord) -> str | None:
    """What follows the line's time, if that has a date and seconds, and is not a cell of a table."""
    if not (record.parts and (stamp := record.parts.stamp) and plain_time(stamp)) or _ENDS_IN_MINUTES.search(stamp):
        return None
    rest = record.texts[0].partition(stamp)[2]
    return None if rest.startswith((",", ";", "\t")) else rest.lstrip("]) -")
