"""The tools that say exactly what is or was true, from events and facts."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.mcp.tool import (
    MAX_TEXT,
    At,
    Citation,
    Limit,
    Name,
    Offset,
    Result,
    Tool,
    Words,
    bounded,
    citation,
    moment,
    page,
)
from pybrain.model.answer import Answer, Evidence, Truth, Verdict
from pybrain.model.times import to_micros
from pybrain.records import Event, Fact
from pybrain.world import Difference, Version

_MOST_LATER_MESSAGES = 3
_CITED = 3
_LATER_MESSAGE = "Messages are not understood, and a later one may change this. The nearest are in passages."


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
    """Answer a simple question exactly, from recorded events and facts only. For what messages say, use context.

    Such as "What is Ann's employer?", "Who has the key?", "Is Tom an animal?" or "Ann LIKES ?what". "unsupported"
    does not mean no: try about. If the truth is PLAUSIBLE, read the explanation and the passages before you rely on it.
    """

    title = "Ask a question"

    question: Words
    at: At = None
    known_at: Annotated[int | str | None, Meta(description="Leave out what was stored after this time or step.")] = None
    limit: Limit = 20
    offset: Offset = 0

    def run(self, brain: Brain) -> Answered:
        answer = brain.ask(self.question, moment(self.at), known_at=moment(self.known_at))
        if answer.verdict is Verdict.SUPPORTED and (later := self._later_messages(brain, answer)):
            reason, explanation = answer.reason or "later_message", answer.explanation or _LATER_MESSAGE
            answer = replace(answer, truth=Truth.PLAUSIBLE, reason=reason, explanation=explanation, passages=later)
        values = answer.value if isinstance(answer.value, list) else []

        def row(pair: tuple[Any, Evidence | None]) -> tuple[Any, Citation | None]:
            """A list of values and its evidence are paged side by side."""
            return bounded(pair[0]), None if pair[1] is None else citation(brain, pair[1])

        rows, following = page(list(zip_longest(values, answer.evidence)), self.offset, self.limit, row)
        return Answered(
            answer.verdict,
            answer.truth,
            [value for value, _ in rows[: max(len(values) - self.offset, 0)]] if values else bounded(answer.value),
            [cited for _, cited in rows if cited],
            bounded(answer.text),
            answer.reason,
            bounded(answer.explanation),
            tuple(citation(brain, passage) for passage in answer.passages),
            following,
        )

    def _later_messages(self, brain: Brain, answer: Answer) -> tuple[Evidence, ...]:
        """Messages after the answer's earliest evidence that share its speaker, or words of the question or answer."""
        told = [brain.evidence(brain.log.get(one.step).parent or one.step) for one in answer.evidence if one.step]
        if (first := min(filter(None, (_learned(brain, one) for one in told)), default=None)) is None:
            return ()
        speakers = sorted({one.speaker for one in told if one.speaker})
        keywords = " ".join([self.question.rstrip("? "), *speakers, answer.text or ""])[: 2 * MAX_TEXT]
        # People tell of a day after it, so only a step hides later messages.
        known = next((step for step in map(moment, (self.at, self.known_at)) if isinstance(step, int)), None)
        found = brain.search(f"{keywords}.", 100, at=known, since=first[0])
        cited = {one.step for one in told}
        others = (one for one in found if one.speaker and one.step not in cited)
        return tuple(one for one in others if not one.time or (one.time, one.step) > first)[:_MOST_LATER_MESSAGES]


def _learned(brain: Brain, record: Evidence) -> tuple[datetime, int] | None:
    """Its time and its step. A plan was learned when it was stored."""
    time = min(filter(None, (record.time, brain.written_at(record.step))), default=None)
    return None if time is None else (time, record.step)


class ChangedValue(Result, frozen=True):
    name: str
    attribute: str
    before: Any
    after: Any
    evidence: list[Citation]


class Changes(Result, frozen=True):
    total: int
    changes: list[ChangedValue]
    next_offset: int | None = None


class ChangesTool(Tool, frozen=True):
    """List the recorded values that differ between two times, then the other events and the facts in between.

    For the plans ahead, give since as now and until in the future. For the values in between, use history. Messages
    and retractions are not listed: use context.
    """

    title = "List what changed"

    since: Annotated[int | str, Meta(description="An ISO 8601 time, or a step.")]
    until: Annotated[int | str | None, Meta(description="Default: now.")] = None
    limit: Limit = 50
    offset: Offset = 0

    def run(self, brain: Brain) -> Changes:
        since, until = moment(self.since), moment(self.until)
        end = brain.now() if until is None else until
        first, last = (to_micros(one) if isinstance(one, datetime) else one or 0 for one in (since, end))
        if type(since) is type(end) and first > last:
            raise InputError("since is after until, which is by default now")

        def shown(one: Difference | int) -> ChangedValue:
            if isinstance(one, Difference):
                cited = brain.lookup(one.name, one.attribute, **_as_of(until)).evidence[-_CITED:]
                parts: tuple[object, ...] = one.name, one.attribute, one.before, one.after
            else:
                cited, parts = (brain.evidence(one),), _parts(brain.log.get(one).record)
            name, attribute, before, after = map(bounded, parts)
            return ChangedValue(name, attribute, before, after, [citation(brain, record) for record in cited])

        def changes() -> Changes:
            before, after = (brain.replay(**_as_of(one), doubts=False) for one in (since, until))
            differences = (one for one in before.changes_to(after) if not one.is_incidental)
            others = _others_between(brain, since, end)
            every: list[Difference | int] = [*differences, *others]
            return Changes(len(every), *page(every, self.offset, self.limit, shown))

        return brain.in_snapshot(changes)


def _as_of(when: int | datetime | None) -> dict[str, Any]:
    """A step is given as `known_at`. With `at` its plans would count, and later seem to have been undone."""
    return {"known_at" if isinstance(when, int) else "at": when}


def _others_between(brain: Brain, since: int | datetime | None, until: int | datetime) -> Iterator[int]:
    """The steps of the facts, and of the events that do not simply set a value."""

    def is_after(step: int, time: datetime | None, limit: int | datetime | None) -> bool:
        if not isinstance(limit, datetime):
            return step > (limit or 0)
        return (time := time or brain.written_at(step)) is not None and to_micros(time) > to_micros(limit)

    columns = zip(*map(brain.log.column, ("kind", "action", "time")), strict=True)
    for step, (kind, action, time) in enumerate(columns, 1):
        is_other = kind in ("event", "fact") and action != "sets"
        if is_other and is_after(step, time, since) and not (is_after(step, time, until) or brain.retracted_by(step)):
            yield step


def _parts(record: object) -> tuple[object, ...]:
    if isinstance(record, Fact):
        return record.subject, f"{'not ' * record.negated}{record.relation}", None, record.object
    assert isinstance(record, Event)
    return record.actor, record.action, None, record.object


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
    """List every value of one attribute of a name, the latest first. Planned and retracted ones are marked."""

    title = "List an attribute's values"

    name: Name
    attribute: Annotated[Name, Meta(description="One that was set, or location, inventory, held_by or alive.")]
    at: At = None
    limit: Limit = 20
    offset: Offset = 0

    def run(self, brain: Brain) -> ValueHistory:
        def given(one: Version) -> ValueGiven:
            marks = one.conflicting, one.retracted_by, one.planned, None if one.time else one.written
            return ValueGiven(bounded(one.value), citation(brain, one.evidence), one.evidence.time or one.time, *marks)

        versions = brain.history(self.name, self.attribute, moment(self.at))
        return ValueHistory(len(versions), *page(versions[::-1], self.offset, self.limit, given))


TOOLS: tuple[type[Tool], ...] = (AskTool, ChangesTool, HistoryTool)
