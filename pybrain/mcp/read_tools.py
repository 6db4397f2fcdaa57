"""The tools that change nothing."""

from __future__ import annotations

from datetime import datetime
from itertools import zip_longest
from typing import Annotated, Any

from msgspec import Meta

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.mcp.tool import (
    MAX_TEXT,
    At,
    Citation,
    EventArguments,
    Limit,
    Name,
    Offset,
    Result,
    Step,
    Tool,
    bounded,
    citation,
    clipped,
    moment,
    page,
)
from pybrain.memory import Match
from pybrain.model.answer import Evidence, Truth, Verdict
from pybrain.records import Event
from pybrain.world import Version

_Words = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
_Rank = Annotated[int, Meta(ge=0, le=10_000, description="The next_offset of the page before.")]
_KnownAt = Annotated[int | str | None, Meta(description="Leave out what was stored after this step or time.")]
_SHOWN_STEPS = 8


class Answered(Result, frozen=True):
    verdict: Verdict
    truth: Truth
    value: Any
    evidence: list[Citation]
    text: str | None = None
    reason: str | None = None
    explanation: str | None = None
    passages: Annotated[tuple[Citation, ...], Meta(description="Text with the question's words. Not evidence.")] = ()
    next_offset: int | None = None


class AskTool(Tool, frozen=True):
    """Answer a question in simple English from what is stored, and cite the evidence.

    Examples: "Where is Ann?", "Who has the key?", "What is the status of order 17?", "Who trusts Bob?", "Is Tom an
    animal?", "What is the timeout in version 2?", or a pattern such as "Ann WORKS_AT ?where".
    The verdict is "supported", "conflicting" (the records disagree, and both sides are cited) or "unsupported" (not
    known, which does not mean no). A truth of PLAUSIBLE comes with the reason for the doubt. An unsupported answer
    offers the nearest passages; they are not evidence, so read them yourself, or use search.
    A record without a time holds from when it was stored. One dated ahead is a plan, which counts only at a later `at`.
    """

    title = "Ask a question"

    question: _Words
    at: At = None
    known_at: _KnownAt = None
    limit: Limit = 20
    offset: Offset = 0

    def run(self, brain: Brain) -> Answered:
        answer = brain.ask(self.question, moment(self.at), known_at=moment(self.known_at))
        values = answer.value if isinstance(answer.value, list) else []
        rows, following = page(list(zip_longest(values, answer.evidence)), self.offset, self.limit, _row)
        return Answered(
            answer.verdict,
            answer.truth,
            [value for value, _ in rows[: max(len(values) - self.offset, 0)]] if values else bounded(answer.value),
            [cited for _, cited in rows if cited],
            answer.text and clipped(answer.text),
            answer.reason,
            answer.explanation and clipped(answer.explanation),
            tuple(map(citation, answer.passages)),
            following,
        )


def _row(row: tuple[Any, Evidence | None]) -> tuple[Any, Citation | None]:
    """A list of values and its evidence are paged side by side."""
    return bounded(row[0]), None if row[1] is None else citation(row[1])


class Found(Result, frozen=True):
    passages: list[Citation]
    next_offset: int | None = None


class SearchTool(Tool, frozen=True):
    """Find stored text, the best match first, whether or not it was understood.

    Give a whole question, or plain keywords: there are no operators. Retracted records are left out.
    """

    title = "Search by words"

    words: _Words
    at: At = None
    since: Annotated[int | str | None, Meta(description="Only passages from this step or time on.")] = None
    until: Annotated[int | str | None, Meta(description="Only passages before this step or time.")] = None
    source: Name | None = None
    speaker: Name | None = None
    limit: Limit = 10
    offset: _Rank = 0

    def run(self, brain: Brain) -> Found:
        at, since, until = map(moment, (self.at, self.since, self.until))
        count = self.offset + self.limit + 1
        found = brain.search(
            self.words, count, at=at, since=since, until=until, source=self.source, speaker=self.speaker
        )
        return Found(*page(found, self.offset, self.limit, citation))


class Recalled(Result, frozen=True):
    text: str


class ContextTool(Tool, frozen=True):
    """Recall what bears on a question: the best passages, dated and in time order, with the current values and facts.

    Use it for any question about what was said, and answer from the text yourself.
    """

    title = "Recall for a question"

    question: _Words
    at: At = None
    max_chars: Annotated[int, Meta(ge=500, le=16_000)] = 8000

    def run(self, brain: Brain) -> Recalled:
        return Recalled(brain.context(self.question, self.max_chars, at=moment(self.at)).text or "Nothing was found.")


class ValueGiven(Result, frozen=True):
    value: Any
    evidence: Citation
    time: datetime | None = None
    conflicting: Annotated[bool, Meta(description="The event broke a rule, so this value never took effect.")] = False
    retracted_by: int | None = None
    planned: Annotated[bool, Meta(description="Its time has not come, so it is not the present value.")] = False
    written: Annotated[datetime | None, Meta(description="For a value without a time: when it was stored.")] = None


class ValueHistory(Result, frozen=True):
    total: int
    changes: list[ValueGiven]
    next_offset: int | None = None


class HistoryTool(Tool, frozen=True):
    """List the values that events have given one attribute of somebody or something, the latest first.

    The attribute is location, inventory, held_by, alive, or any that a "sets" event has set, such as status.
    Plans are listed too, and marked, so the first value need not be the present one.
    """

    title = "List an attribute's values"

    name: Name
    attribute: Name
    at: At = None
    limit: Limit = 20
    offset: Offset = 0

    def run(self, brain: Brain) -> ValueHistory:
        versions = brain.history(self.name, self.attribute, moment(self.at))
        return ValueHistory(len(versions), *page(versions[::-1], self.offset, self.limit, _change))


def _change(version: Version) -> ValueGiven:
    marks = version.conflicting, version.retracted_by, version.planned, None if version.time else version.written
    return ValueGiven(bounded(version.value), citation(version.evidence), version.time, *marks)


class Occurrence(Result, frozen=True):
    first_step: int
    last_step: int
    score: Annotated[float, Meta(description="1 for an exact occurrence.")]
    opening: Annotated[list[Citation], Meta(description=f"Up to {_SHOWN_STEPS} of its records.")]


class Occurrences(Result, frozen=True):
    exact: Annotated[int, Meta(description="How many exact occurrences there are in all.")]
    matches: list[Occurrence]
    next_offset: int | None = None


class LocalizeTool(Tool, frozen=True):
    """Find when a run of events happened before, exactly or with some changed or missing: the best, then the newest.

    Each item of the window is an event, with its names as they were recorded, or a token of an ingested stream.
    """

    title = "Find a run of events"

    window: Annotated[list[EventArguments | Name | int], Meta(min_length=1, max_length=200)]
    limit: Limit = 5
    offset: _Rank = 0

    def run(self, brain: Brain) -> Occurrences:
        window: list[Event | str | int] = [
            one.event() if isinstance(one, EventArguments) else one for one in self.window
        ]

        def occurrence(match: Match) -> Occurrence:
            opening, _ = page(brain.evidence_of(match), 0, _SHOWN_STEPS, citation, 4 * MAX_TEXT)
            return Occurrence(match.start, match.end, round(match.score, 4), opening)

        def find() -> Occurrences:
            for token in window:
                if isinstance(token, str) and " " in token and not len(brain.occurrences([token])):
                    raise InputError(
                        f"{token!r} is not a stored token; give an event as its subject, action and object"
                    )
            matches = brain.localize(window, self.offset + self.limit + 1)
            return Occurrences(len(brain.occurrences(window)), *page(matches, self.offset, self.limit, occurrence))

        return brain.in_snapshot(find)


class Stored(Result, frozen=True):
    step: int
    kind: Annotated[str, Meta(description='Such as "event", "fact", or "unread" for text that was not understood.')]
    source: str
    text: str
    retracted_by: int | None = None
    time: datetime | None = None


class Records(Result, frozen=True):
    last_step: int
    records: list[Stored]
    next_step: int | None = None


class ReadTool(Tool, frozen=True):
    """Read the log in order: what was stored last, what surrounds a passage, or the rest of a text that was cut."""

    title = "Read the log"

    step: Annotated[Step | None, Meta(description="The first step to read. Default: the last page.")] = None
    limit: Limit = 20
    skip: Annotated[int, Meta(ge=0, description="How many characters of the first record to pass over.")] = 0

    def run(self, brain: Brain) -> Records:
        return brain.in_snapshot(lambda: self._records(brain))

    def _records(self, brain: Brain) -> Records:
        last = len(brain)
        if self.step and self.step > last:
            raise InputError(f"there is no step {self.step}: the last is {last}")
        steps = range(self.step or max(last - self.limit + 1, 1), last + 1)

        def stored(step: int) -> Stored:
            cited, record = brain.evidence(step), brain.log.get(step).record
            kind = "token" if isinstance(record, int | str) else type(record).__name__.lower()
            text = clipped(cited.text[self.skip if step == steps.start else 0 :])
            return Stored(step, kind, clipped(cited.source), text, brain.retracted_by(step), cited.time)

        records, following = page(steps, 0, self.limit, stored)
        return Records(last, records, following and steps[following])


class SourceSpan(Result, frozen=True):
    name: str
    first_step: int
    last_step: int


class SourceList(Result, frozen=True):
    total: int
    sources: list[SourceSpan]
    next_offset: int | None = None


class SourcesTool(Tool, frozen=True):
    """List the names under which records were stored, the newest first. Other sources may have steps in between."""

    title = "List the sources"

    limit: Limit = 50
    offset: Offset = 0

    def run(self, brain: Brain) -> SourceList:
        def source(name: str) -> SourceSpan:
            steps = brain.log.span(name)
            return SourceSpan(clipped(name), steps[0], steps[-1])

        def listing() -> SourceList:
            names = brain.sources()[::-1]
            return SourceList(len(names), *page(names, self.offset, self.limit, source))

        return brain.in_snapshot(listing)


TOOLS: tuple[type[Tool], ...] = (AskTool, SearchTool, ContextTool, HistoryTool, LocalizeTool, ReadTool, SourcesTool)
