"""The one way in for every file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings
from pybrain.readers.batches import read_batches
from pybrain.readers.delimited import read_delimited
from pybrain.readers.detect import detect_format, find_header, find_triples
from pybrain.readers.files import Progress, open_file
from pybrain.readers.json_rows import read_json, read_json_lines
from pybrain.readers.layout import TIME_KEYS
from pybrain.readers.options import TRANSCRIPT_FORMATS, ReadOptions
from pybrain.readers.text import Text
from pybrain.readers.transcripts.detect import detect_transcript
from pybrain.readers.transcripts.formats import read_speech
from pybrain.readers.transcripts.speech import Speech
from pybrain.readers.transcripts.turns import turns
from pybrain.records import Entry


class Input:
    """An open file. Its `format` is "jsonl", "json", "csv", "triples", "story", "export" or a transcript's."""

    def __init__(self, text: Text, options: ReadOptions) -> None:
        self.name = text.name
        self._text = text
        self._options = options
        self._head = text.head()
        if not self._head.strip():
            raise InputError("the file is empty", text.name)
        self.format = self._detect() if options.format in (None, "transcript") else str(options.format)
        self.is_transcript = self.format in TRANSCRIPT_FORMATS
        options.check_applies_to(self.format, text.name)

    def _detect(self) -> str:
        format = detect_format(self._head, self._options, self.name)
        if format == "export":
            return format
        expected = self._options.format == "transcript" or self._options.speakers is not None
        return detect_transcript(self._text, self._head, self._options, format, expected=expected) or format

    def lines(self, findings: Findings | None = None) -> Iterator[str]:
        """Every line, decoded and without its end. `findings` is told if the encoding had to be guessed."""
        for block in self._text.blocks(findings or Findings(self._text.name)):
            yield from block.split()

    def batches(self, findings: Findings) -> Iterator[Batch]:
        """The records of a file of rows: one whose format is "jsonl", "json", "csv" or "triples"."""
        delimiter = None
        if self.format in ("csv", "triples"):
            header = (find_header if self.format == "csv" else find_triples)(self._head, self._options)
            if not header.lines:
                findings.note(f"there is no header, so the rows were read as facts: {', '.join(header.names)}")
            read, delimiter = partial(read_delimited, header), header.delimiter
        else:
            read = partial({"jsonl": read_json_lines, "json": read_json}[self.format])
        scan, rescan = partial(read, self._text), partial(read, self._text.without_progress())
        may_gain_times = bool if delimiter else partial(self._text.mentions, TIME_KEYS)
        return read_batches(
            scan,
            self._options,
            findings,
            self._text.name,
            rescan=rescan,
            delimiter=delimiter,
            may_gain_times=may_gain_times,
        )

    def transcript(self, findings: Findings) -> list[Entry]:
        """What was said, in order: each entry has a `Line`, and the line of the file on which that starts."""
        return turns([self.speech(findings)])

    def speech(self, findings: Findings, *, is_track: bool = False) -> Speech:
        """A transcript's cues or messages, not yet named, ordered or joined."""
        if not self.is_transcript:
            raise InputError(f"this is not a transcript: its format is {self.format!r}", self.name)
        return read_speech(Speech(self._text, self._options, findings, is_track=is_track), self.format, self._head)


@contextmanager
def open_input(path: str | os.PathLike[str], options: ReadOptions, progress: Progress | None = None) -> Iterator[Input]:
    """Open a file, or standard input for "-". `progress` gets the bytes read so far and their total."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected the path of a file, not {type(path).__name__}")
    with open_file(os.fsdecode(path)) as file:
        yield Input(Text(file, options.encoding, progress), options)
