"""The one way in for every file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from functools import cached_property, partial
from typing import Any

from pybrain.errors import InputError
from pybrain.model.batch import Batch
from pybrain.model.files import AnyPath
from pybrain.model.findings import Findings
from pybrain.readers.arrow import rereadable
from pybrain.readers.batches import read_batches
from pybrain.readers.files import Progress, open_file
from pybrain.readers.formats import find_format
from pybrain.readers.frames import is_table, table_rows
from pybrain.readers.layout import TIME_KEYS
from pybrain.readers.options import ROW_OPTIONS, ReadOptions
from pybrain.readers.resuming import has_unread_times
from pybrain.readers.text import Lookahead, Text
from pybrain.readers.transcripts.speech import Speech
from pybrain.readers.transcripts.turns import turns
from pybrain.records import Entry


class Input:
    """An open file. Its `format` is the name of one of the `FORMATS`."""

    def __init__(self, text: Text, options: ReadOptions) -> None:
        self._text = text
        self._format = find_format(text, options)
        self._options = self._format.defaults(text, options)
        self.bytes = text.file
        self.name = text.name
        self.format = self._format.name
        self.is_transcript = self._format.speech is not None

    def lines(self, findings: Findings | None = None) -> Iterator[str]:
        """Every line, decoded and without its end. `findings` is told if the encoding had to be guessed."""
        for block in self._text.blocks(findings or Findings(self.name)):
            yield from block.split()

    def batches(self, findings: Findings) -> Iterator[Batch]:
        """The records of a file of rows, or of a program's log."""
        if self._format.records:
            return self._format.records(self._text, self._options, findings)
        if not self._format.rows:
            raise InputError(f"this is not a table: its format is {self.format!r}", self.name)
        scan = partial(self._format.rows, self._text, self._options)
        may_gain_times = partial(self._text.mentions, TIME_KEYS) if self._format.has_keys else None
        return read_batches(scan, self._options, findings, self.name, may_gain_times)

    def without_lines(self, lines: range) -> Input | None:
        """The same file without some lines. None if those after them could be read wrongly."""
        scan = self._format.rows(self._text, self._options, Lookahead(self.name)) if self._format.rows else ()
        if (rows := next(filter(None, scan), None)) and has_unread_times(rows, self._options):
            return None
        skimmed = copy(self)
        skimmed._text = copy(self._text)
        skimmed._text.passed_over = lines
        return skimmed

    def without_unended_line(self) -> Input | None:
        file = self.bytes.without_unended_line()
        return Input(Text(file, self._options.encoding), self._options) if file else None

    def transcript(self, findings: Findings) -> list[Entry]:
        """What was said, in order: each entry has a `Line`, and the line of the file on which that starts."""
        speech, entries = self._transcript
        findings.notes += speech.findings.notes
        findings.skipped += speech.findings.skipped
        return entries

    @property
    def has_conversations(self) -> bool:
        """Whether it is an export that tells its conversations apart, which are then the sources of its lines."""
        return self.is_transcript and self._transcript[0].has_conversations

    def speech(self, findings: Findings, *, is_track: bool = False) -> Speech:
        """A transcript's cues or messages, not yet named, ordered or joined."""
        if not self._format.speech:
            raise InputError(f"this is not a transcript: its format is {self.format!r}", self.name)
        speech = Speech(self._text, self._options, findings, is_track=is_track)
        self._format.speech(speech)
        return speech

    @cached_property
    def _transcript(self) -> tuple[Speech, list[Entry]]:
        speech = self.speech(Findings(self.name, skip_bad=self._options.skip_bad))
        return speech, turns([speech])


@contextmanager
def open_input(path: AnyPath, options: ReadOptions, progress: Progress | None = None) -> Iterator[Input]:
    """Open a file, or standard input for "-". `progress` gets the bytes read so far and their total."""
    with open_file(path, progress) as file:
        yield Input(Text(file, options.encoding), options)


def read_table(table: Any, options: ReadOptions, findings: Findings) -> Iterator[Batch]:
    """The records of a table or a stream. A record's `line` is its row, counted from 1."""
    options.check_within(ROW_OPTIONS, "a table in memory", findings.source)
    with nullcontext(partial(table_rows, table, as_printed=True)) if is_table(table) else rereadable(table) as rows:
        yield from read_batches(lambda _: rows(), options, findings, findings.source)
