"""What the log has of one source's transcript: its lines, how they are to be linked, and the events they gave."""

from __future__ import annotations

from typing import Any

from pybrain.causal.extraction import Extraction, extract_links
from pybrain.core.context import Context
from pybrain.core.ledger import Ledger
from pybrain.errors import InputError
from pybrain.records import Entry, Event, Line, Linking


class StoredTranscript:
    """The lines since the source was last replaced. One that cannot be seen keeps its position, and has no text."""

    def __init__(self, ledger: Ledger, source: str, context: Context | None = None) -> None:
        self.source = source
        self.entries: list[Entry] = []
        self.lines: list[Line] = []
        self.linking = Linking(derive=True)
        self.declared: list[Entry] = []
        """The events that were ever derived from these lines, retracted or not."""
        context = context or ledger.context()
        extent, start = ledger.log.extent(source), ledger.restart_of(source, known := context.moment.known)
        for steps, batch in ledger.log.batches(
            ("line", "linking", "parent"), max(extent.start - 1, 0), min(extent.stop, known)
        ):
            for row, name in enumerate(batch.column("source")):
                if name == source:
                    self._take(batch.entry(row, steps[row]), start, context)

    def extract(self, **changes: Any) -> Extraction:
        if "derive" in changes:
            raise InputError("derive changes what is stored and no link, so it is for Brain.link (--save)")
        return extract_links(self.lines, session_id=self.source, **{**(self.linking.options or {}), **changes})

    def _take(self, entry: Entry, start: int, context: Context) -> None:
        match entry.record:
            case Linking() as linking if not context.corrections.retracts(entry.step, entry.step, context.moment.known):
                self.linking = linking
            case Line() as line if entry.step > start:
                self.entries.append(entry)
                self.lines.append(line if context.counts(entry.step) else Line(line.speaker, ""))
            case Event() if entry.step > start and _is_declared(entry):
                self.declared.append(entry)


def _is_declared(entry: Entry) -> bool:
    """Users derive events from lines too. Those of a declaration lie in a text of the form "Actor: sentence"."""
    quoted = entry.text and entry.span and ": " in entry.text[: entry.span[0]]
    return bool(quoted and entry.parent and entry.plausible and not entry.model)
