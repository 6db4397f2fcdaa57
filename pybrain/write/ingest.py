"""Reading a file into the log, once: what the log already has of it is compared, not added again."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import structs

from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import Batch
from pybrain.model.files import source_of
from pybrain.model.findings import NOT_PROSE, Findings, Report
from pybrain.model.wording import counted
from pybrain.readers import ReadOptions
from pybrain.readers.inputs import Input, open_input
from pybrain.readers.options import flag
from pybrain.records import KINDS, Entry
from pybrain.views import Views
from pybrain.write import export
from pybrain.write.overlap import Changed, Overlap
from pybrain.write.proposals import Proposed
from pybrain.write.writer import Writer, in_batches, in_pages, unused_source

if TYPE_CHECKING:
    from pybrain.language import Grammar, ModelExtractor


class IngestOptions(NamedTuple):
    """All that says how a file becomes records."""

    options: ReadOptions
    linking: dict[str, Any]
    grammar: Grammar | None
    extractor: ModelExtractor | None

    @classmethod
    def of(cls, options: dict[str, Any], grammar: Grammar | None, extractor: ModelExtractor | None) -> IngestOptions:
        linking: set[str] = set()
        if options.keys() - ReadOptions.__struct_fields__:
            from pybrain.causal import LinkSettings

            linking = options.keys() & {"derive", *LinkSettings.__struct_fields__}
        given = {name: options[name] for name in linking if options[name] is not None}
        reading = {name: value for name, value in options.items() if name not in linking}
        if given:
            reading["format"] = reading.get("format") or "transcript"
        return cls(ReadOptions.of(**reading), given, grammar, extractor)


def ingest(
    views: Views,
    path: str | os.PathLike[str] | list[Any],
    source: str | None,
    reading: IngestOptions,
    progress: Callable[[int, int | None], None] | None,
    *,
    replace: bool,
) -> Report:
    views.log.database.require_writable()
    if isinstance(path, list | tuple):
        tracks = _Tracks(path, reading.options)
        files = list(map(source_of, tracks.paths))
        return _Ingestion(views, tracks, " + ".join(tracks.paths), reading, files).run(
            source or " + ".join(files), replace=replace
        )
    with open_input(path, reading.options, progress) as file:
        place = "standard input" if path == "-" else os.fsdecode(path)
        files = [source_of(path)] if path != "-" and Path(path).is_file() else []
        if reading.linking and not file.is_transcript:
            option = flag(min(reading.linking))
            raise InputError(f"{option} is for transcripts, and this is read as {file.format}", place)
        if file.format == "export":
            if source or replace or reading.options.skip_bad:
                raise InputError("an export is restored whole: --source, --replace and --skip-bad do not apply", place)
            return views.ledger.write(export.restore, views, file.lines(), place, files)
        if file.has_conversations:
            from pybrain.write.conversations import write_conversations

            linking, grammar = reading.linking, reading.grammar
            return views.ledger.write(write_conversations, views, file, files, source, linking, grammar, anew=replace)
        if file.format == "csv" and export.is_csv_header(next(file.lines(), "")):
            raise InputError("a CSV export is for spreadsheets; export as JSON Lines to restore a brain", place)
        return _Ingestion(views, file, place, reading, files).run(source or next(iter(files), None), replace=replace)


class _Tracks:
    """Several files that are read as one transcript, whatever order they are given in."""

    format = "tracks"
    is_transcript = True

    def __init__(self, paths: Sequence[Any], options: ReadOptions) -> None:
        if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputTypeError("a list must hold the paths of a transcript's tracks")
        self.paths = sorted(map(os.fsdecode, paths), key=source_of)
        self._options = options

    def transcript(self, findings: Findings) -> list[Entry]:
        from pybrain.readers.conversations import merge_tracks

        return [structs.replace(entry, source=None) for entry in merge_tracks(self.paths, self._options, findings)]


class _Ingestion:
    def __init__(
        self, views: Views, file: Input | _Tracks, place: str, reading: IngestOptions, paths: list[str]
    ) -> None:
        self._paths = paths
        self._views = views
        self._ledger = views.ledger
        self._file = file
        self._place = place
        self._reading = reading
        self._proposed: Proposed | None = None

    def run(self, source: str | None, *, replace: bool) -> Report:
        """Without a `source` the input is a pipe, which has no identity from one time to the next."""
        if self._reading.extractor is not None and self._file.format == "story":
            known = 0 if replace or source is None else len(self._ledger.read(self._stored_steps, source))
            self._proposed = Proposed(self._reading.extractor, islice(self._story(Findings(self._place)), known, None))

        def write() -> Report:
            report = self._write(source, replace=replace)
            for path in self._paths:
                self._views.log.extents.note_file(path, report.source)
            return report

        return self._ledger.write(write)

    def _write(self, source: str | None, *, replace: bool) -> Report:
        source = source or unused_source(self._views.log, "stdin-")
        writer, overlap = self._writer(source), Overlap(batch for _, batch in self._stored(source))

        def unseen() -> Iterator[Batch]:
            for batch in in_pages(self._batches(writer), self._ledger.log.last):
                new = overlap.beyond(batch)
                if replace and (overlap.moved or (overlap.count and self._proposed)):
                    raise Changed(None)
                yield new
            overlap.finish()

        try:
            self._add(writer, unseen())
        except Changed as change:
            if not replace:
                cause = "is shorter than" if change.line is None else "differs here from"
                guesses = "".join(f". Note: {note}" for note in writer.findings.notes if "give --" in note)
                raise InputError(
                    f"the file {cause} what the brain has of it, or is being read with other options;"
                    f" --replace retracts the old records and reads it anew{guesses}",
                    self._place,
                    change.line,
                ) from None
            return self._replace(source)
        if overlap.count:
            writer.findings.note(f"already in the brain, and not added again: {counted(overlap.count, 'record')}")
        if overlap.count and self._proposed:
            writer.findings.note("the model has read only what is new; with --replace it reads the whole file")
        if overlap.moved:
            writer.findings.note("they have moved to other lines, but are cited by the old ones; --replace mends that")
        return writer.report()

    def _replace(self, source: str) -> Report:
        old = self._stored_steps(source)
        retraction = self._ledger.withdraw(old, source, restart=True)
        writer = self._writer(source)
        writer.findings.note(
            f"the file is read anew: step {retraction} retracts its {counted(len(old), 'earlier record')}"
        )
        events = self._ledger.latest(("event",), old[-1] + 1)
        if any(self._ledger.log.cell(step, "source") != source for step in events):
            writer.findings.note("its events without a time now come after all that other sources have added since")
        self._add(writer, in_pages(self._batches(writer), self._ledger.log.last))
        return writer.report()

    def _add(self, writer: Writer, batches: Iterable[Batch]) -> None:
        if self._file.is_transcript:
            from pybrain.write.transcripts import write_transcript

            lines = [batch.entry(row) for batch in batches for row in range(batch.size)]
            write_transcript(writer, lines, self._reading.linking, self._reading.grammar)
        elif self._proposed:
            self._proposed.write(writer, batches)
        else:
            for batch in batches:
                writer.add(batch)
        if self._reading.extractor is not None and not self._proposed:
            writer.findings.note(f"{NOT_PROSE}, and this is {self._file.format}")

    def _writer(self, source: str) -> Writer:
        options = self._reading.options
        pronouns = self._file.format != "story" and not self._file.is_transcript and not options.set
        findings = Findings(self._place, skip_bad=options.skip_bad)
        return Writer(self._views, source, findings, pronouns=pronouns, fresh=True)

    def _batches(self, writer: Writer) -> Iterator[Batch]:
        if isinstance(self._file, _Tracks) or self._file.is_transcript:
            return map(writer.admit, in_batches(self._file.transcript(writer.findings), self._place))
        if self._file.format == "story":
            return map(writer.admit, in_batches(self._story(writer.findings), self._place))
        return map(writer.admit, self._file.batches(writer.findings))

    def _story(self, findings: Findings) -> Iterator[Entry]:
        from pybrain.language import StoryReader

        assert isinstance(self._file, Input)
        return StoryReader(self._reading.grammar).read(self._file.lines(findings))

    def _stored_steps(self, source: str) -> list[int]:
        return [step for steps, _ in self._stored(source) for step in steps]

    def _stored(self, source: str) -> Iterator[tuple[list[int], Batch]]:
        """What was read from the file since it was last replaced; not corrections, and nothing derived."""
        log = self._ledger.log
        for steps, batch in log.batches_from(source, self._ledger.restart_of(source, log.last) + 1):
            cells = enumerate(zip(batch.columns["kind"], batch.column("parent"), strict=True))
            if rows := [row for row, (kind, parent) in cells if not (KINDS[kind].made_by or parent)]:
                yield [steps[row] for row in rows], batch if len(rows) == batch.size else batch.select(rows)
