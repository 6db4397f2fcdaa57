"""The table of formats: what each is called, how it is recognised, and how it is read.

A new format is a module with a recogniser and a reader, and a row here. A binary one finds its bytes in `text.file`,
and its row goes above those that look at the text.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings
from pybrain.readers.arrow import is_arrow, is_parquet, read_arrow, read_parquet
from pybrain.readers.detect import Sample, has_shape, is_export
from pybrain.readers.headers import read_csv
from pybrain.readers.json_rows import read_json, read_json_lines
from pybrain.readers.options import (
    CHAT_OPTIONS,
    CSV_OPTIONS,
    FILE_OPTIONS,
    LOG_OPTIONS,
    ROW_OPTIONS,
    ReadOptions,
    check_choice,
)
from pybrain.readers.raw_logs.reader import read_raw_log
from pybrain.readers.raw_logs.recognition import is_raw_log
from pybrain.readers.rows import Rows
from pybrain.readers.text import Text
from pybrain.readers.transcripts.archives import is_chat_archive, read_chat_archive
from pybrain.readers.transcripts.chat_logs import is_chat_log, read_chat_log
from pybrain.readers.transcripts.cues import is_subrip, is_webvtt
from pybrain.readers.transcripts.discord import is_discord_text, read_discord_text
from pybrain.readers.transcripts.messages import is_chat_json, read_messages
from pybrain.readers.transcripts.speech import Speech
from pybrain.readers.transcripts.subtitles import read_subtitles
from pybrain.readers.transcripts.tables import is_chat_csv, read_chat_csv
from pybrain.readers.transcripts.whatsapp import is_whatsapp, read_whatsapp
from pybrain.readers.triples import is_triples, read_triples
from pybrain.readers.workbooks import is_workbook, read_workbook
from pybrain.readers.xes import is_xes, read_xes, xes_defaults


class Format(Struct, frozen=True):
    """A kind of file. It is read as `rows`, as `speech` or as `records`; with none, its caller takes its lines."""

    name: str
    description: str
    options: tuple[str, ...]
    """The fields of `ReadOptions` that apply to it."""
    recognise: Callable[[Sample], bool]
    rows: Callable[[Text, ReadOptions, Findings], Iterator[Rows]] | None = None
    speech: Callable[[Speech], None] | None = None
    records: Callable[[Text, ReadOptions, Findings], Iterator[Batch]] | None = None
    is_guess: bool = False
    """Whether it is recognised by weak signs, so that an option which does not apply to it rules it out."""
    has_keys: bool = False
    """Whether its columns are JSON keys, of which a later row may bring more."""
    defaults: Callable[[Text, ReadOptions], ReadOptions] = lambda _text, options: options
    """Fills in the options that the format itself settles."""
    stored_as: tuple[str, ...] = ()
    """The formats of rows whose names stand for this one where a transcript is asked for."""


_JSON_OPTIONS = (*FILE_OPTIONS, *ROW_OPTIONS, "as_text")
_TYPED_OPTIONS = ("format", *ROW_OPTIONS, "as_text")

FORMATS = [
    Format("xlsx", "a workbook", ("format", "sheet", "as_text", *ROW_OPTIONS), is_workbook, rows=read_workbook),
    Format("chat-zip", "an archive of chats", CHAT_OPTIONS, is_chat_archive, speech=read_chat_archive),
    Format("parquet", "a Parquet file", _TYPED_OPTIONS, is_parquet, rows=read_parquet),
    Format("arrow", "an Arrow file", _TYPED_OPTIONS, is_arrow, rows=read_arrow),
    Format("export", "an export of a brain", FILE_OPTIONS, is_export),
    Format("xes", "an XES log", _JSON_OPTIONS, is_xes, rows=read_xes, defaults=xes_defaults),
    Format("vtt", "WebVTT subtitles", CHAT_OPTIONS, is_webvtt, speech=partial(read_subtitles, has_entities=True)),
    Format("srt", "SubRip subtitles", CHAT_OPTIONS, is_subrip, speech=read_subtitles),
    Format("whatsapp", "a chat of WhatsApp", CHAT_OPTIONS, is_whatsapp, speech=read_whatsapp, is_guess=True),
    Format("discord", "a text export of Discord", CHAT_OPTIONS, is_discord_text, speech=read_discord_text),
    Format(
        "chat-json",
        "a conversation in JSON",
        CHAT_OPTIONS,
        is_chat_json,
        speech=read_messages,
        is_guess=True,
        stored_as=("json", "jsonl"),
    ),
    Format(
        "chat-csv",
        "a conversation in CSV",
        (*CHAT_OPTIONS, "delimiter", "time"),
        is_chat_csv,
        speech=read_chat_csv,
        is_guess=True,
        stored_as=("csv",),
    ),
    Format("raw-log", "a program's log", LOG_OPTIONS, is_raw_log, records=read_raw_log, is_guess=True),
    Format("triples", "triples without a header", CSV_OPTIONS, is_triples, rows=read_triples, is_guess=True),
    Format("log", "a chat log", CHAT_OPTIONS, is_chat_log, speech=read_chat_log, is_guess=True),
    Format("jsonl", "JSON Lines", _JSON_OPTIONS, has_shape("jsonl"), rows=read_json_lines, has_keys=True),
    Format("json", "JSON", _JSON_OPTIONS, has_shape("json"), rows=read_json, has_keys=True),
    Format("csv", "a CSV file", (*CSV_OPTIONS, *ROW_OPTIONS), has_shape("csv"), rows=read_csv),
    Format("story", "story text", FILE_OPTIONS, has_shape("story")),
]
"""In the order in which they are tried."""


def format_choices() -> list[str]:
    """What `--format` takes. "transcript" stands for whichever format of speech fits."""
    return sorted(["transcript", *(format.name for format in FORMATS)])


def find_format(text: Text, options: ReadOptions) -> Format:
    """The format that the options name, or else the first that recognises the file."""
    sample = Sample(text, options)
    if sample.expects_speech:
        candidates = [format for format in FORMATS if not (format.rows or format.records)]
    else:
        candidates = [format for format in FORMATS if not (format.is_guess and options.other_than(format.options))]
    if not (format := _first(candidates, sample)):
        raise InputError("its format is not recognised: give --format", text.name)
    options.check_within(format.options, format.description, text.name)
    return format


def read_named_columns(text: Text, options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    """The rows of a file that is known to be a table with names for its columns. If nothing else, it is CSV."""
    format = _first([format for format in FORMATS if "subject" in format.options], Sample(text, options))
    read = format.rows if format and format.rows and "subject" in format.options else read_csv
    return read(text, options, findings)


def transcript_format(name: str | None) -> str:
    """What `--format` means where the file is known to be a transcript."""
    return next((format.name for format in FORMATS if name in format.stored_as), name or "transcript")


def _first(candidates: Iterable[Format], sample: Sample) -> Format | None:
    check_choice("format", sample.options.format, format_choices())
    named = (format for format in FORMATS if format.name == sample.options.format)
    return next(named, None) or next((format for format in candidates if format.recognise(sample)), None)
