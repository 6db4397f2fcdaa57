"""Writing what a language model has read in the sentences that the grammar could not."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.errors import InputTypeError
from pybrain.model.batch import Batch
from pybrain.model.findings import Skipped
from pybrain.model.wording import counted
from pybrain.records import Entry, Unread
from pybrain.write.writer import Writer

if TYPE_CHECKING:
    from pybrain.language import ModelExtractor


class ProposalWriter:
    """Asks the model about the unread sentences when it is made, so that no transaction has to wait for the model."""

    def __init__(self, extractor: ModelExtractor, entries: Iterable[Entry]) -> None:
        if not callable(getattr(extractor, "read", None)):
            raise InputTypeError(f"extractor must be a pybrain.language.ModelExtractor, not {type(extractor).__name__}")
        sentences = list(dict.fromkeys(one.record.text for one in entries if isinstance(one.record, Unread)))
        self._model = extractor.model
        self._proposals = dict(zip(sentences, extractor.read(sentences) if sentences else (), strict=True))
        self._kept = self._rejected = 0

    def write(self, writer: Writer, batches: Iterable[Batch]) -> None:
        """Add admitted batches, with what was kept of each sentence right after it."""
        for batch in batches:
            self._add(writer, batch)
        if self._proposals:
            kept, rejected = counted(self._kept, "plausible record"), counted(self._rejected, "proposal")
            writer.findings.note(f"{self._model} gave {kept}; {rejected} could not be kept")

    def _add(self, writer: Writer, batch: Batch) -> None:
        entries: list[Entry] = []
        understood = set()
        for entry in map(batch.entry, range(batch.size)):
            entries.append(entry)
            if isinstance(entry.record, Unread) and (proposals := self._proposals.get(entry.record.text)):
                step, sentence = writer.last + len(entries), entry.record.text
                entries += (
                    replace(kept, line=entry.line, time=entry.time, timing=entry.timing, parent=step)
                    for kept in proposals.kept
                )
                understood |= {sentence} if proposals.kept else set()
                self._kept += len(proposals.kept)
                self._rejected += len(proposals.rejected)
                writer.findings.skipped += (
                    Skipped(entry.line, f"not kept from {self._model}: {one.cause}", one.proposal)
                    for one in proposals.rejected
                )
        listed = len(skipped := writer.findings.skipped)
        writer.add(writer.admit(Batch.of_entries(entries)) if entries else batch)
        skipped[listed:] = (row for row in skipped[listed:] if row.text not in understood)
