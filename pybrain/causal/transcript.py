"""What the log has of one source's transcript: its lines, how they are to be linked, and the events they gave."""

from __future__ import annotations

from typing import Any

from pybrain.causal import Extraction, extract_links
from pybrain.core.ledger import Ledger
from pybrain.core.moment import Horizon
from pybrain.errors import InputError
from pybrain.model.batch import steps_of
from pybrain.records import Entry, Event, Line, Linking


class Transcript:
    """The lines since the source was last replaced. One that cannot be seen keeps its position, and has no text."""

    def __init__(self, ledger: Ledger, source: str, horizon: Horizon | None = None) -> None:
        self.source = source
        self.entries: list[Entry] = []
        self.lines: list[Line] = []
        self.linking = Linking(derive=True)
        self.declared: list[Entry] = []
        """The events that were ever derived from these lines, retracted or not."""
        log = ledger.log
        horizon = horizon or Horizon(log, ledger.corrections)
        extent, start = log.extent(source), ledger.restart_of(source, horizon.in_force.step)
        for number in log.pages_with(("line", "linking", "parent"), extent.start, min(extent.stop, horizon.last)):
            page = log.scan(number)
            for row, (step, name) in enumerate(zip(steps_of(number), page.column("source"), strict=False)):
                if name == source and step <= horizon.last:
                    self._take(page.entry(row, step), start, horizon)

    def extract(self, **changes: Any) -> Extraction:
        if "derive" in changes:
            raise InputError("derive changes what is stored and no link, so it is for Brain.link (--save)")
        return extract_links(self.lines, session_id=self.source, **{**(self.linking.options or {}), **changes})

    def _take(self, entry: Entry, start: int, horizon: Horizon) -> None:
        match entry.record:
            case Linking() as linking if not horizon.in_force.retracts(entry.step, entry.step):
                self.linking = linking
            case Line() as line if entry.step > start:
                self.entries.append(entry)
                self.lines.append(line if horizon.shows(entry.step) else Line(line.speaker, ""))
            case Event() if entry.step > start and _is_declared(entry):
                self.declared.append(entry)


def _is_declared(entry: Entry) -> bool:
    """Users derive events from lines too. Those of a declaration lie in a text of the form "Actor: sentence"."""
    quoted = entry.text and entry.span and ": " in entry.text[: entry.span[0]]
    return bool(quoted and entry.parent and entry.plausible and not entry.model)
