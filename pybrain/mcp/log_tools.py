"""The tools that read the log itself: its runs of events, its records and its sources."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.mcp.tool import (
    MAX_TEXT,
    Citation,
    EventArguments,
    Limit,
    Name,
    Offset,
    Rank,
    Result,
    Step,
    Tool,
    bounded,
    citation,
    page,
    with_notes,
)
from pybrain.memory import Match
from pybrain.records import Event

_SHOWN_STEPS = 8
_WHOLE_TEXT = 8000


class Occurrence(Result, frozen=True):
    first_step: int
    last_step: int
    score: Annotated[float, Meta(description="1 for an exact occurrence.")]
    opening: Annotated[list[Citation], Meta(description=f"Up to {_SHOWN_STEPS} of its records.")]


class Occurrences(Result, frozen=True):
    exact: Annotated[int, Meta(description="How many exact occurrences there are in all.")]
    matches: list[Occurrence]
    next_offset: int | None = None
    notes: tuple[str, ...] = ()


class LocalizeTool(Tool, frozen=True):
    """Find when a run of recorded events or stream tokens happened before, exactly or nearly: the best first."""

    title = "Find a run of events"

    window: Annotated[list[EventArguments | Name | int], Meta(min_length=1, max_length=200)]
    limit: Limit = 5
    offset: Rank = 0

    def run(self, brain: Brain) -> Occurrences:
        window: list[Event | str | int] = [
            one.event() if isinstance(one, EventArguments) else one for one in self.window
        ]

        def occurrence(match: Match) -> Occurrence:
            opening, _ = page(brain.evidence_of(match), 0, _SHOWN_STEPS, partial(citation, brain), 4 * MAX_TEXT)
            return Occurrence(match.start, match.end, round(match.score, 4), opening)

        def find() -> Occurrences:
            for token in window:
                if isinstance(token, str) and " " in token and not len(brain.occurrences([token])):
                    raise InputError(
                        f"{token!r} is not a stored token; give an event as its subject, action and object"
                    )
            matches = brain.localize(window, self.offset + self.limit + 1)
            return Occurrences(len(brain.occurrences(window)), *page(matches, self.offset, self.limit, occurrence))

        found, notes = with_notes(lambda: brain.in_snapshot(find))
        return replace(found, notes=notes)


class Stored(Result, frozen=True):
    step: int
    kind: Annotated[str, Meta(description='Such as "event", "fact", "line" for a message, or "unread".')]
    source: str
    text: str
    retracted_by: int | None = None
    time: datetime | None = None
    stored: datetime | None = None


class Records(Result, frozen=True):
    last_step: int
    records: list[Stored]
    next_step: int | None = None


class ReadTool(Tool, frozen=True):
    """Read the log in order: what was stored last, or what surrounds a step. With limit 1, a long text in full."""

    title = "Read the log"

    step: Annotated[Step | None, Meta(description="The first to read. Default: the last page.")] = None
    limit: Limit = 20
    skip: Annotated[int, Meta(ge=0, description="Characters of the first record to pass over.")] = 0

    def run(self, brain: Brain) -> Records:
        return brain.in_snapshot(lambda: self._records(brain))

    def _records(self, brain: Brain) -> Records:
        last = len(brain)
        if self.step and self.step > last:
            raise InputError(f"there is no step {self.step}: the last is {last}")
        steps = range(self.step or max(last - self.limit + 1, 1), last + 1)

        most = _WHOLE_TEXT if self.limit == 1 else MAX_TEXT

        def stored(step: int) -> Stored:
            cited, record = brain.evidence(step), brain.log.get(step).record
            kind = "token" if isinstance(record, int | str) else type(record).__name__.lower()
            text = bounded(cited.text[self.skip if step == steps.start else 0 :], most)
            written = None if cited.time else brain.written_at(step)
            return Stored(step, kind, bounded(cited.source), text, brain.retracted_by(step), cited.time, written)

        records, following = page(steps, 0, self.limit, stored)
        return Records(last, records, following and steps[following])


class SourceSpan(Result, frozen=True):
    name: str
    first_step: int
    last_step: int
    last_stored: datetime | None = None


class SourceList(Result, frozen=True):
    total: int
    sources: list[SourceSpan]
    next_offset: int | None = None


class SourcesTool(Tool, frozen=True):
    """List the names under which records were stored, the newest first."""

    title = "List the sources"

    limit: Limit = 50
    offset: Offset = 0

    def run(self, brain: Brain) -> SourceList:
        def source(name: str) -> SourceSpan:
            steps = brain.log.span(name)
            return SourceSpan(bounded(name), steps[0], steps[-1], brain.written_at(steps[-1]))

        def listing() -> SourceList:
            names = brain.sources()[::-1]
            return SourceList(len(names), *page(names, self.offset, self.limit, source))

        return brain.in_snapshot(listing)


TOOLS: tuple[type[Tool], ...] = (LocalizeTool, ReadTool, SourcesTool)
