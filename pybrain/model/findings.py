"""What a write has to tell its caller."""

from __future__ import annotations

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.answer import Evidence

MESSAGES = "messages"
"""The source of messages that are given none, which makes them one conversation."""

NOT_PROSE = "the model was not asked: it reads prose"
"""The start of the note that says that an extractor was given, but the source had no prose for it."""


class Skipped(Struct, frozen=True):
    """A row that was left out, or a sentence that was stored but not understood."""

    line: int | None
    cause: str
    text: str = ""


class Report(Struct, frozen=True):
    """The outcome of `ingest` or `tell`: the steps that were added, and what did not go as written."""

    source: str
    steps: range
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()


class Erasure(Struct, frozen=True):
    """The outcome of `forget`. It is not `complete` while another reader keeps the erased bytes in the file.

    `source` is the one that was named, if any. Only a dry run has `evidence`: the records that would go.
    """

    source: str | None
    records: int
    complete: bool
    evidence: tuple[Evidence, ...] = ()


class Findings:
    """Collects the skipped rows and the notes of one source while it is being read."""

    def __init__(self, source: str, *, skip_bad: bool = False) -> None:
        self.source = source
        self.skip_bad = skip_bad
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []

    def bad_row(self, line: int | None, cause: str, text: str = "") -> None:
        """Stop the write, unless bad rows are to be skipped: then list the row, for the caller to drop."""
        if not self.skip_bad:
            raise InputError(cause, self.source, line)
        self.skipped.append(Skipped(line, cause, text))

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def report(self, source: str, steps: range) -> Report:
        skipped = sorted(self.skipped, key=lambda row: row.line or 0)
        return Report(source, steps, tuple(skipped), tuple(self.notes))
