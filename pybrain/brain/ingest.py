"""Reading a file into the log, once: what the log already has of it is compared, not added again."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pybrain.batch import Batch
from pybrain.brain import export
from pybrain.brain.ledger import Ledger
from pybrain.brain.overlap import Changed, Overlap
from pybrain.brain.writing import Writer, in_batches, in_pages, source_of, unused_source
from pybrain.errors import InputError
from pybrain.findings import Findings, Report
from pybrain.readers import Input, ReadOptions, open_input
from pybrain.records import Retraction
from pybrain.wording import counted

if TYPE_CHECKING:
    from pybrain.language import Grammar


def ingest(
    ledger: Ledger,
    path: str | os.PathLike[str],
    source: str | None,
    options: dict[str, Any],
    grammar: Grammar | None,
    progress: Callable[[int, int | None], None] | None,
    *,
    replace: bool,
) -> Report:
    reading = ReadOptions.of(**options)
    with open_input(path, reading, progress) as file:
        place = "standard input" if path == "-" else os.fsdecode(path)
        if file.format == "export":
            if source or replace or reading.skip_bad:
                raise InputError("an export is restored whole: --source, --replace and --skip-bad do not apply", place)
            return ledger.write(export.restore, ledger, file.lines(), place)
        if file.format == "csv" and export.is_csv_header(next(file.lines(), "")):
            raise InputError("a CSV export is for spreadsheets; export as JSON Lines to restore a brain", place)
        if source is None and path != "-" and Path(path).is_file():
            source = source_of(path)
        return ledger.write(_Ingestion(ledger, file, place, reading, grammar).run, source, replace=replace)


class _Ingestion:
    def __init__(self, ledger: Ledger, file: Input, place: str, reading: ReadOptions, grammar: Grammar | None) -> None:
        self._ledger = ledger
        self._file = file
        self._place = place
        self._reading = reading
        self._grammar = grammar

    def run(self, source: str | None, *, replace: bool) -> Report:
        """Without a `source` the input is a pipe, which has no identity from one time to the next."""
        source = source or unused_source(self._ledger, "stdin-")
        writer, overlap = self._writer(source), Overlap(batch for _, batch in self._stored(source))
        try:
            for batch in in_pages(self._batches(writer), self._ledger.log.last):
                new = overlap.beyond(batch)
                if replace and overlap.moved:
                    raise Changed(None)
                writer.add(new)
            overlap.finish()
        except Changed as change:
            if not replace:
                cause = "is shorter than" if change.line is None else "differs here from"
                raise InputError(
                    f"the file {cause} what the brain has of it, or is being read with other options;"
                    " --replace retracts the old records and reads it anew",
                    self._place,
                    change.line,
                ) from None
            return self._replace(source)
        if overlap.count:
            writer.findings.note(f"already in the brain, and not added again: {counted(overlap.count, 'record')}")
        if overlap.moved:
            writer.findings.note("they have moved to other lines, but are cited by the old ones; --replace mends that")
        return writer.report()

    def _replace(self, source: str) -> Report:
        old = [step for steps, _ in self._stored(source) for step in steps]
        retraction = self._ledger.withdraw(old, source, restart=True)
        writer = self._writer(source)
        writer.findings.note(
            f"the file has changed: step {retraction} retracts its {counted(len(old), 'earlier record')}"
        )
        if self._ledger.log.pages_with(("event",), old[-1] + 1) and old[-1] < retraction - 1:
            writer.findings.note("its events without a time now come after all that other sources have added since")
        for batch in in_pages(self._batches(writer), self._ledger.log.last):
            writer.add(batch)
        return writer.report()

    def _writer(self, source: str) -> Writer:
        findings = Findings(self._place, skip_bad=self._reading.skip_bad)
        pronouns = self._file.format != "story" and not self._reading.set
        return Writer(self._ledger, source, findings, pronouns=pronouns, fresh=True)

    def _batches(self, writer: Writer) -> Iterator[Batch]:
        if self._file.format != "story":
            return map(writer.admit, self._file.batches(writer.findings))
        from pybrain.language import StoryReader

        entries = StoryReader(self._grammar).read(self._file.lines(writer.findings))
        return map(writer.admit, in_batches(entries, self._place))

    def _stored(self, source: str) -> Iterator[tuple[list[int], Batch]]:
        """What was read from the file since it was last replaced; not corrections, and nothing derived."""
        log, corrections = self._ledger.log, self._ledger.corrections
        restarts = (
            step
            for step, record in zip(corrections.steps, corrections.records, strict=True)
            if isinstance(record, Retraction) and record.restart and log.source_of(step) == source
        )
        start = max(restarts, default=0)
        for steps, batch in log.batches_from(source, start + 1):
            cells = enumerate(zip(batch.columns["kind"], batch.column("parent"), strict=True))
            if rows := [row for row, (kind, parent) in cells if kind not in ("retraction", "alias") and not parent]:
                yield [steps[row] for row in rows], batch if len(rows) == batch.size else batch.select(rows)
