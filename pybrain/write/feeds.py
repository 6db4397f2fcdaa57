"""Writing a file that the brain may have read before, and that may since have grown, moved, been rotated or changed."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice

from msgspec import structs

from pybrain.errors import InputError
from pybrain.model.batch import PAGE, Batch
from pybrain.model.columns import bounds
from pybrain.model.findings import Findings, Report, Skipped
from pybrain.model.wording import counted
from pybrain.readers.inputs import Input
from pybrain.readers.resuming import LINE_FORMATS, has_repeated_hour
from pybrain.records import KINDS
from pybrain.store.receipts import FileReceipt
from pybrain.write.overlap import (
    Changed,
    Overlap,
    count_of,
    erased_steps,
    has_erasures,
    on_lines,
    rows_on,
    stored_records,
    stored_steps,
)
from pybrain.write.reading import FileReading
from pybrain.write.recognition import Recognition, is_rotated_beside
from pybrain.write.skimming import Skim, skim
from pybrain.write.vetoes import Vetoes
from pybrain.write.writer import Writer


class _NeedsWhole(Exception):  # noqa: N818
    """The lines that were passed over may bear on the others."""


class _BadRow(Exception):  # noqa: N818
    """The file has a fault, perhaps only in a line that is still being written."""

    def __init__(self, error: InputError) -> None:
        self.error = error


def follow(reading: FileReading, path: str | None, name: str | None, *, replace: bool) -> Report:
    """Write what is new in the file at a resolved `path`, or in the source of some `name`."""
    ledger = reading.views.ledger
    if reading.asks_model:
        known = 0 if replace else ledger.read(lambda: _Feed(reading, path, name, replace=False).known())
        reading = reading.with_proposals(known)

    def attempt(reading: FileReading, *, skims: bool) -> Report:
        try:
            return ledger.write(lambda: _Feed(reading, path, name, replace=replace).write(skims=skims))
        except _NeedsWhole:
            return attempt(reading, skims=False)

    try:
        return attempt(reading, skims=not replace)
    except _BadRow as bad:
        error = bad.error
    if isinstance(reading.file, Input) and not replace:
        with suppress(InputError, _BadRow):
            if ended := reading.file.without_unended_line():
                report = attempt(reading._replace(file=ended), skims=True)
                cause = f"the last line is unfinished, and is left for the next reading: {error.cause}"
                return structs.replace(report, skipped=(*report.skipped, Skipped(error.line, cause)))
    raise error


class _Feed:
    """One attempt, in one transaction."""

    def __init__(self, reading: FileReading, path: str | None, name: str | None, *, replace: bool) -> None:
        self._reading = reading
        self._ledger, self._log = reading.views.ledger, reading.views.log
        self._path, self._name, self._replaces = path, name, replace
        self._found = Recognition(reading, path, name)
        self._findings = Findings(reading.file.name)

    def known(self) -> int:
        """How many of the file's first records the brain has."""
        if (old := self._found.receipt) is None:
            return 0
        overlap = Overlap(stored_records(self._log, old))
        overlap.covers(self._reading.batches(self._reading.writer(old.source)))
        return overlap.count

    def write(self, *, skims: bool) -> Report:
        try:
            if old := self._found.receipt:
                return self._follow(old, skims=skims)
            writer, receipt = self._begin()
            self._found.keep(self._add(writer, receipt, self._reading.batches(writer)))
            return writer.report()
        except InputError as error:
            if old or self._reading.how.options.skip_bad:
                raise _BadRow(error) from None
            raise  # A file that is new to the brain has more likely been cut short.
        except Changed as change:
            raise self._refusal(change) from None

    def _follow(self, old: FileReceipt, *, skims: bool) -> Report:
        try:
            return self._read_on(old, skims=skims)
        except Changed as change:
            if self._replaces:
                return self._replace(old)
            if self._found.has_its_bytes:
                raise
            return self._rotate(old, change)

    def _read_on(self, old: FileReceipt, *, skims: bool) -> Report:
        """Read as little as possible of what the checksum vouches for."""
        file, found, writer = self._reading.file, self._found, self._writer(old.source)
        open_line = old.line if found.has_only_grown and found.size > old.size else None
        erased = list(erased_steps(self._log, old.runs))
        forgotten = max(old.records - count_of(stored_records(self._log, old)), 0) if erased else 0
        if found.has_only_grown and isinstance(file, Input):
            if forgotten:
                return self._continue_thinned(writer, old, open_line)
            if skims and file.format in LINE_FORMATS and (some := skim(self._log, file, old)):
                return self._continue_skimming(writer, old, some, open_line)
            if skims and not (open_line or file.is_transcript or file.format in ("story", *LINE_FORMATS)):
                return self._continue(writer, old, Overlap(()), ())
        most = 0 if self._replaces else forgotten
        overlap = Overlap(stored_records(self._log, old), open_line, erased=erased, most_forgotten=most)
        return self._continue(writer, old, overlap, self._reading.batches(writer))

    def _continue_thinned(self, writer: Writer, old: FileReceipt, open_line: int | None) -> Report:
        """What has been forgotten must not come back, so only the last line is compared, if it is whole."""
        last = list(on_lines(stored_records(self._log, old), range(old.line, old.line + 1)))
        around = ((last[0][0][0] - 1, last[-1][0][-1] + 1),) if last else ()
        is_whole = bool(last) and not has_erasures(self._log, around)
        lines = range(old.line + (not is_whole), sys.maxsize)
        batches = (batch.select(rows_on(batch, lines)) for batch in self._reading.batches(writer))
        return self._continue(writer, old, Overlap(last if is_whole else (), open_line), batches)

    def _continue_skimming(self, writer: Writer, old: FileReceipt, some: Skim, open_line: int | None) -> Report:
        def batches() -> Iterator[Batch]:
            for batch in self._reading._replace(file=some.file).batches(writer):
                if has_repeated_hour(batch, self._reading.how.options):
                    raise _NeedsWhole
                yield batch

        try:
            return self._continue(writer, old, Overlap(some.stored, open_line), batches())
        except (Changed, InputError) as error:
            if isinstance(error, InputError) and (error.line or 0) >= old.line:
                raise
            raise _NeedsWhole from None

    def _continue(self, writer: Writer, old: FileReceipt, overlap: Overlap, batches: Iterable[Batch]) -> Report:
        note, unseen = writer.findings.note, overlap.beyond(batches)
        first = list(islice(unseen, 1))  # With that, the comparison is over.
        if self._replaces and (overlap.moved or (overlap.count and self._reading.proposed)):
            raise Changed(None, overlap.count)
        known, line, runs = overlap.count + overlap.forgotten, overlap.line, old.runs
        if self._found.has_only_grown:
            known, line = old.records - len(overlap.superseded), max(line, 0 if overlap.superseded else old.line)
        if overlap.superseded:
            step, cut = self._ledger.withdraw(overlap.superseded, old.source), overlap.superseded[0]
            runs = tuple((start, min(last, cut - 1)) for start, last in runs if start < cut)
            note(f"line {old.line} has been completed since: step {step} retracts its first reading")
        receipt = self._add(writer, structs.replace(old, runs=runs, records=known, line=line), chain(first, unseen))
        self._found.keep(receipt, has_its_lines=not overlap.moved)
        if old.path != self._path and not old.is_named:
            note(f"the file has been moved, and is still cited as {old.source}")
        if kept := known - overlap.forgotten:
            note(f"already in the brain, and not added again: {counted(kept, 'record')}")
        if overlap.forgotten:
            note(f"not added, as they stand where records were forgotten: {overlap.forgotten:,}; --replace adds them")
        if known and self._reading.proposed:
            note("the model has read only what is new; with --replace it reads the whole file")
        if overlap.moved:
            note("they have moved to other lines, but are cited by the old ones; --replace mends that")
        return writer.report()

    def _rotate(self, old: FileReceipt, change: Changed) -> Report:
        """Take the file for a new generation, if its times say so, or else the old one that lies beside it."""
        live = (self._ledger.corrections.live(*one, KINDS, self._log.last) for one in stored_records(self._log, old))
        latest = max((span[1] for _, batch in live if (span := _span(batch))), default=None)
        is_beside = cache(lambda: is_rotated_beside(old))
        writer, receipt = self._begin()

        def later() -> Iterator[Batch]:
            is_empty, is_later = True, False
            for batch in self._reading.batches(writer):
                is_empty = is_empty and not batch.size
                if latest is not None and (span := _span(batch)):
                    is_later = span[0] > latest or (span[0] == latest and is_beside())
                    if not is_later:
                        raise change
                yield batch
            if not (is_empty or is_later or is_beside()):
                raise change

        if change.count or (latest is None and not is_beside()):
            raise change
        if (receipt := self._add(writer, receipt, later())).records:
            self._log.extents.receipts.put(old)
            self._found.keep(receipt)
            writer.findings.note("the file has been rotated; what was read from it before stays")
        return writer.report()

    def _replace(self, old: FileReceipt) -> Report:
        ledger, source = self._ledger, old.source
        vetoes = Vetoes(ledger, old, by_line=self._found.has_its_bytes and not self._reading.proposed)
        steps = stored_steps(self._log, old)
        is_alone = all(one.id == old.id for one in self._log.extents.receipts.find(FileReceipt, source=source))
        retraction = ledger.withdraw(steps, source, restart=is_alone)
        writer = self._writer(source)
        note = writer.findings.note
        note(f"the file is read anew: step {retraction} retracts its {counted(len(steps), 'earlier record')}")
        if any(self._log.cell(step, "source") != source for step in ledger.latest(("event",), steps[-1] + 1)):
            note("its events without a time now come after all that other sources have added since")
        receipt = self._add(writer, structs.replace(old, runs=(), records=0, line=0), self._reading.batches(writer))
        self._found.keep(structs.replace(receipt, vetoed=vetoes.renew(writer, receipt)))
        return writer.report()

    def _begin(self) -> tuple[Writer, FileReceipt]:
        source = self._name or self._path or ""
        return self._writer(source), FileReceipt(source=source, id=str(self._log.last + 1), is_named=bool(self._name))

    def _writer(self, source: str) -> Writer:
        writer = self._reading.writer(source)
        self._findings = writer.findings
        return writer

    def _add(self, writer: Writer, receipt: FileReceipt, batches: Iterable[Batch]) -> FileReceipt:
        """Write the batches, and return the receipt with them."""
        records, line, runs = receipt.records, receipt.line, receipt.runs

        def counted_batches() -> Iterator[Batch]:
            nonlocal records, line
            for batch in batches:
                records, line = records + batch.size, max([line, *filter(None, batch.column("line")[-PAGE:])])
                yield batch

        first = self._log.last + 1
        if runs and runs[-1][1] == self._log.extent(receipt.source)[-1]:
            (first, _), runs = runs[-1], runs[:-1]
        self._reading.add(writer, counted_batches())
        if first <= (last := self._log.extent(receipt.source).stop - 1):
            runs += ((first, last),)
        return structs.replace(receipt, runs=runs, records=records, line=line)

    def _refusal(self, change: Changed) -> InputError:
        cause = "is shorter than" if change.line is None else "differs here from"
        guesses = "".join(f". Note: {note}" for note in self._findings.notes if "give --" in note)
        return InputError(
            f"the file {cause} what the brain has of it, or is being read with other options;"
            " if it has been rotated, first ingest the old file under its new name;"
            f" --replace retracts the old records and reads it anew{guesses}",
            self._reading.file.name,
            change.line,
        )


def _span(batch: Batch) -> tuple[int, int] | None:
    """The first and the last of its times."""
    times = batch.columns.get("time", ())
    times = [time for time in times if time is not None] if None in times else times
    return bounds(times) if times else None
