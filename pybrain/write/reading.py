"""An open file as admitted batches, and how those of each kind of file are written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import structs

from pybrain.errors import InputTypeError
from pybrain.model.batch import Batch
from pybrain.model.files import source_of
from pybrain.model.findings import NOT_PROSE, Findings
from pybrain.readers import ReadOptions
from pybrain.readers.inputs import Input
from pybrain.records import Entry
from pybrain.views import Views
from pybrain.write.proposals import ProposalWriter
from pybrain.write.writer import Writer, in_batches, in_pages

if TYPE_CHECKING:
    from pybrain.language import Grammar, ModelExtractor


class IngestOptions(NamedTuple):
    """The arguments that say how a file becomes records."""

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


class Tracks:
    """Several files that are read as one transcript, whatever order they are given in."""

    format = "tracks"
    is_transcript = True

    def __init__(self, paths: Sequence[Any], options: ReadOptions) -> None:
        if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputTypeError("a list must hold the paths of a transcript's tracks")
        self.paths = sorted(map(os.fsdecode, paths), key=source_of)
        self.name = " + ".join(self.paths)
        self._options = options

    def transcript(self, findings: Findings) -> list[Entry]:
        from pybrain.readers.conversations import merge_tracks

        return [structs.replace(entry, source=None) for entry in merge_tracks(self.paths, self._options, findings)]


class FileReading(NamedTuple):
    views: Views
    file: Input | Tracks
    how: IngestOptions
    paths: Sequence[str] = ()
    """The resolved paths of what is read. A pipe has none."""
    proposed: ProposalWriter | None = None

    @property
    def asks_model(self) -> bool:
        return self.how.extractor is not None and self.file.format == "story"

    def with_proposals(self, known: int = 0) -> FileReading:
        """Ask the model about what follows the first `known` records. That must not hold up a write."""
        if self.how.extractor is None or not self.asks_model:
            return self
        sentences = islice(self._story(Findings(self.file.name)), known, None)
        return self._replace(proposed=ProposalWriter(self.how.extractor, sentences))

    def writer(self, source: str) -> Writer:
        options = self.how.options
        pronouns = not (self.file.format in ("story", "xes", "raw-log") or self.file.is_transcript or options.set)
        findings = Findings(self.file.name, skip_bad=options.skip_bad)
        return Writer(self.views, source, findings, pronouns=pronouns, fresh=True)

    def batches(self, writer: Writer) -> Iterator[Batch]:
        if isinstance(self.file, Tracks) or self.file.is_transcript:
            return map(writer.admit, in_batches(self.file.transcript(writer.findings), self.file.name))
        if self.file.format == "story":
            return map(writer.admit, in_batches(self._story(writer.findings), self.file.name))
        return map(writer.admit, self.file.batches(writer.findings))

    def add(self, writer: Writer, batches: Iterable[Batch]) -> None:
        batches = in_pages(batches, writer.last)
        if self.file.is_transcript:
            from pybrain.write.transcripts import write_transcript

            write_transcript(writer, batches, self.how.linking, self.how.grammar)
        elif self.proposed:
            self.proposed.write(writer, batches)
        else:
            for batch in batches:
                writer.add(batch)
        if self.how.extractor is not None and not self.proposed:
            writer.findings.note(f"{NOT_PROSE}, and this is {self.file.format}")
        self.note_paths(writer.source)

    def note_paths(self, source: str) -> None:
        for path in self.paths:
            self.views.log.extents.note_file(path, source)

    def _story(self, findings: Findings) -> Iterator[Entry]:
        from pybrain.language import StoryReader

        assert isinstance(self.file, Input)
        return StoryReader(self.how.grammar).read(self.file.lines(findings))
