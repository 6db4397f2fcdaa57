"""What every transcript is first read as: pieces of speech, and a count of all that was not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from operator import attrgetter
from typing import Any, TypeVar

from msgspec import Struct, ValidationError, convert

from pybrain.errors import InputError
from pybrain.model.findings import Findings, Skipped
from pybrain.model.names import without_surrogates
from pybrain.model.wording import listed
from pybrain.readers.instants import TimeReader
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import AmbiguityError, CellError, quoted
from pybrain.readers.text import Lookahead, Text
from pybrain.readers.timing import TimedRows, TimingMarker
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.offsets import clock_millis
from pybrain.records import Timing

S = TypeVar("S", bound=Struct)

MAX_PIECES = 2_000_000
MAX_CHARACTERS = 1 << 28
LEFT_OUT = "left out"

_SHOWN_LINES = 5
_SOUND = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)|[♪♫ ]++")
_MAX_MILLIS_PER_LETTER = 5000
# A terminal's colours, IRC's colours and styles, and padding.
_CONTROL_CODES = re.compile(r"\x1b\[[\d;]{0,40}m|\x03(?:\d\d?(?:,\d\d?)?)?|[\0\x02\x0f\x16\x1a]")
_CLOSING_QUOTES = "\"'”’»」』"


class SpeechPiece(Struct, gc=False):
    """A cue, a segment or a message."""

    speaker: str | None
    text: str
    line: int
    start: int | None = None
    """Milliseconds into the recording or the day. They order pieces, but are not a time."""
    end: int | None = None
    """Only for what a recording's software has cut up, and may need joining."""
    time: datetime | None = None
    timing: Timing | None = None
    conversation: str | None = None
    """Only in an export that tells its conversations apart: a name that stays the same in the next export."""


class Speech:
    """The pieces of one file, as its reader finds them. A `track` is one of several files of one conversation."""

    def __init__(self, text: Text, options: ReadOptions, findings: Findings, *, is_track: bool = False) -> None:
        self.text = text
        self.options = options
        self.findings = findings
        self.is_track = is_track
        self.pieces: list[SpeechPiece] = []
        self.has_conversations = False
        self._stamps: list[Any] = []
        self._characters = 0
        self._counts: dict[str, int] = {}
        self._first_lines: dict[str, list[int]] = {}

    def lines(self) -> Iterator[tuple[int, str]]:
        """The numbered lines of a file that will be held whole, once a quick pass has found it within the limits."""
        characters = 0
        for chunk in self.text.chunks(Lookahead(self.text.name)):
            characters += len(chunk.text)
            self.check_size(chunk.lines.stop - 1, characters, None)
        for block in self.text.blocks(self.findings):
            yield from zip(block.lines, without_colours(block.text).split("\n"), strict=False)

    def as_structs(self, items: Iterable[tuple[int, Any]], shape: type[S], what: str) -> Iterator[tuple[int, S]]:
        """Numbered JSON values as structs. One that does not fit is a bad row."""
        for line, item in items:
            try:
                yield line, convert(item, shape)
            except (ValidationError, UnicodeEncodeError) as error:
                self.findings.bad_row(line, f"this is not {what}: {error}", quoted(item))

    def add(self, piece: SpeechPiece, stamp: Any = None, *, verbatim: bool = False) -> None:
        """Keep a piece, if it says anything. `stamp` is its time as the file writes it."""
        piece.text = self._mended(piece.text if verbatim else " ".join(piece.text.split()), piece.line)
        piece.speaker = self._mended(" ".join((piece.speaker or "").split()), piece.line) or None
        if not piece.text.strip():
            self.drop("having no text", piece.line)
        elif piece.speaker is None and is_sound(piece.text):
            self.drop(omissions.SOUNDS, piece.line)
        else:
            self._characters += len(piece.text)
            self.check_size(len(self.pieces) + 1, self._characters, piece.line)
            self.pieces.append(piece)
            if isinstance(stamp, str) and (clock := clock_millis(stamp)) is not None:
                piece.start, stamp = clock, None
            self._stamps.append(stamp)

    def preferred_name(self, names: Iterable[object]) -> str | None:
        """Of someone's names, the first that the speaker map has, or else the first."""
        given = [name for name in names if isinstance(name, str) and name.strip()]
        return next((name for name in given if name in (self.options.speakers or ())), given[0] if given else None)

    def name_accounts(self, names: Mapping[str, str]) -> dict[str, str]:
        """Name the speakers that are ids of accounts, and return the names. Two accounts never share one unasked."""
        speakers, spoken = self.options.speakers or {}, {piece.speaker for piece in self.pieces}
        names = {account: without_surrogates(" ".join(name.split())) for account, name in names.items()}
        counts = Counter(name for account, name in names.items() if account in spoken and account not in speakers)
        labels = {
            account: f"{name} ({account})" if counts[name] > 1 else name
            for account, name in names.items()
            if name and account not in speakers
        }
        for piece in self.pieces:
            piece.speaker = labels.get(piece.speaker or "", piece.speaker)
        return speakers | {account: speakers.get(label, label) for account, label in labels.items()}

    def drop(self, what: str, line: int) -> None:
        """Count something that is not speech, and is left out."""
        self.count(f"{LEFT_OUT} as {what}", line)

    def skip(self, line: int, cause: str, text: str) -> None:
        """List text that the format says to pass over, but that someone may have said."""
        self._characters += len(text)
        self.check_size(len(self.findings.skipped), self._characters, line)
        self.findings.skipped.append(Skipped(line, cause, text))

    def count(self, note: str, line: int) -> None:
        """Count one more line for a note. `report` adds how many there were, and where."""
        self._counts[note] = self._counts.get(note, 0) + 1
        lines = self._first_lines.setdefault(note, [])
        if len(lines) <= _SHOWN_LINES and line not in lines:
            lines.append(line)

    def report(self) -> None:
        for note, count in self._counts.items():
            lines = self._first_lines[note]
            shown = listed(map(str, lines[:_SHOWN_LINES])) + ", ..." * (len(lines) > _SHOWN_LINES)
            self.findings.note(f"{note}: {count:,} (line{'s' * (len(lines) > 1)} {shown})")

    def read_times(self, *, needed: bool = False) -> None:
        """Turn the stamps into times. A piece can do without one, unless they are `needed` to put it in order."""
        stamps, self._stamps = self._stamps, []
        if stamps.count(None) == len(stamps):
            return
        pieces, faults = self.pieces, dict[int, CellError]()
        time_reader = TimeReader(self.options, lambda: stamps, self.findings)
        times, timings = time_reader.read_column(stamps, faults.__setitem__)
        subjects = [(piece.conversation, piece.speaker) for piece in pieces]
        rows = TimedRows([piece.line for piece in pieces], subjects, stamps, times, timings)
        for row, error in faults.items():
            if needed and isinstance(error, AmbiguityError):
                raise InputError(str(error), self.text.name, pieces[row].line)
            if needed:
                self.findings.bad_row(pieces[row].line, str(error), pieces[row].text)
            else:
                self.count(f"kept without a time ({next(iter(faults.values()))})", pieces[row].line)
        marker = TimingMarker(time_reader, [rows._replace(times=times[:], timings=timings[:])].__iter__)
        marker.mark(rows, {row for row, time in enumerate(times) if time is None} if needed else ())
        marker.report(self.findings)
        for piece, stamp, time, timing in zip(pieces, stamps, times, timings, strict=True):
            piece.time, piece.timing = None if time is None else time_reader.as_said(stamp, time), timing
        if needed:
            self.pieces = [piece for row, piece in enumerate(pieces) if row not in faults]

    def sort_by_time(self) -> None:
        """For a file whose order is not that of time, such as an event log that is grouped by case."""
        self.read_times(needed=True)
        timed = [piece for piece in self.pieces if piece.time]
        if timed:
            for piece in self.pieces:
                if piece.time is None:
                    self.findings.bad_row(piece.line, "the row has no time, so its place is unknown", piece.text)
            self.pieces = sorted(timed, key=attrgetter("time"))

    def correct_offset_unit(self) -> None:
        """Offsets are read as seconds. If speech is then impossibly slow, they were milliseconds."""
        cut = [(piece, piece.start, piece.end) for piece in self.pieces if piece.start is not None and piece.end]
        if sum(end - start > _MAX_MILLIS_PER_LETTER * len(piece.text) for piece, start, end in cut) * 2 > len(cut):
            for piece, start, end in cut:
                piece.start, piece.end = start // 1000, end // 1000

    def note_if_truncated(self, last_words: str) -> None:
        """Plain text has no closing mark, so a cut in its last line can only be suspected."""
        line = self.text.unended_line
        if line and not is_finished(last_words) and not last_words.rstrip().endswith((")", "]", "--", "==")):
            self.findings.note(f"line {line} stops in mid-sentence: the file may be truncated")

    def _mended(self, text: str, line: int) -> str:
        """A program that cuts a message to a length may leave half of an emoji."""
        if (whole := without_surrogates(text)) != text:
            self.count("with half of a character, which is replaced by U+FFFD", line)
        return whole

    def check_size(self, pieces: int, characters: int, line: int | None) -> None:
        if pieces > MAX_PIECES or characters > MAX_CHARACTERS:
            limit = f"{MAX_PIECES:,} lines or messages" if pieces > MAX_PIECES else f"{MAX_CHARACTERS:,} characters"
            raise InputError(f"the transcript has more than {limit}: split the file", self.text.name, line)


def without_colours(text: str) -> str:
    return _CONTROL_CODES.sub("", text)


def is_sound(text: str) -> bool:
    return bool(_SOUND.fullmatch(text))


def is_finished(text: str) -> bool:
    return text.rstrip().rstrip(_CLOSING_QUOTES).endswith((".", "?", "!", "。", "？", "！", "؟", "।"))
