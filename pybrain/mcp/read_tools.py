"""The tools that recall: what was said, and what is or was true."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import zip_longest
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.mcp.tool import (
    MAX_TEXT,
    At,
    Citation,
    Limit,
    Name,
    Offset,
    Rank,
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
from pybrain.records import Fact
from pybrain.world import Difference, Version

_Size = Annotated[int, Meta(ge=500, le=16_000, description="500 to 16000. Default: 8000.")]
_LATER = 3
_UNREAD = "Messages are not understood, and a later one may change this. The nearest are in passages."


class Recalled(Result, frozen=True):
    text: str


class ContextTool(Tool, frozen=True):
    """Recall what bears on a question: the best messages and records, dated and in time order, with current values.

    Start here for any question, and answer from the text yourself. It matches words, so add likely synonyms. The
    question may name a time ("last week", "in March").
    """

    title = "Recall for a question"

    question: Words
    at: At = None
    max_chars: _Size = 8000

    def run(self, brain: Brain) -> Recalled:
        return Recalled(brain.context(self.question, self.max_chars, at=moment(self.at)).text or "Nothing was found.")


class AboutTool(Tool, frozen=True):
    """All about a person or thing: current values with their dates, plans, facts, earlier values, latest mentions."""

    title = "Recall all about a name"

    name: Name
    at: At = None
    max_chars: _Size = 8000

    def run(self, brain: Brain) -> Recalled:
        profile = brain.about(self.name, moment(self.at), max_chars=self.max_chars)
        return Recalled(profile.text or "No record has that name.")


class Found(Result, frozen=True):
    passages: list[Citation]
    next_offset: int | None = None


class SearchTool(Tool, frozen=True):
    """Find messages and records by a question or plain keywords, the best first. Retracted ones are left out."""

    title = "Search by words"

    words: Words
    at: At = None
    since: Annotated[int | str | None, Meta(description="Only from this time or step on.")] = None
    until: Annotated[int | str | None, Meta(description="Only before this time or step.")] = None
    source: Name | None = None
    speaker: Name | None = None
    limit: Limit = 10
    offset: Rank = 0

    def run(self, brain: Brain) -> Found:
        at, since, until = map(moment, (self.at, self.since, self.until))
        count = self.offset + self.limit + 1
        found = brain.search(
            self.words, count, at=at, since=since, until=until, source=self.source, speaker=self.speaker
        )
        return Found(*page(found, self.offset, self.limit, partial(citation, brain)))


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

    Such as "What is Ann's employer?", "Who has the key?", "Is Tom an animal?" or "Ann LIKES ?what". "unsupported" means
    not known, not no. If the truth is PLAUSIBLE, read the explanation and the passages before you rely on it.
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
            reason, explanation = answer.reason or "later_message", answer.explanation or _UNREAD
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
        """Those that have words of the question or the answer, and were said after its evidence was learned."""
        learned = [_learned(brain, cited.step) for cited in answer.evidence if cited.step]
        if not (times := list(filter(None, learned))):
            return ()
        words, at = f"{self.question} {answer.text or ''}"[: 2 * MAX_TEXT], moment(self.at)
        found = brain.search(words, 100, at=at, since=max(times))
        heard = {brain.log.get(cited.step).parent or 0 for cited in answer.evidence if cited.step}
        later = (one for one in found if one.speaker and (one.time != max(times) or one.step > max(heard)))
        return tuple(later)[:_LATER]


def _learned(brain: Brain, step: int) -> datetime | None:
    """When its message was said. Without one, its own time, unless it was stored ahead of that."""
    entry = brain.log.get(brain.log.get(step).parent or step)
    return min(filter(None, (entry.time, brain.written_at(entry.step))), default=None)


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
    """List the recorded values that differ between two times, and the facts added in between.

    For the plans ahead, give since as now and until in the future. For the values in between, use history.
    """

    title = "List what changed"

    since: Annotated[int | str, Meta(description="An ISO 8601 time, or a step.")]
    until: Annotated[int | str | None, Meta(description="Default: now.")] = None
    limit: Limit = 50
    offset: Offset = 0

    def run(self, brain: Brain) -> Changes:
        since, until = moment(self.since), moment(self.until)

        def shown(one: Difference | int) -> ChangedValue:
            if isinstance(one, Difference):
                cited = brain.lookup(one.name, one.attribute, until).evidence[-_LATER:]
                parts = one.name, one.attribute, one.before, one.after
            else:
                fact, cited = brain.log.get(one).record, (brain.evidence(one),)
                assert isinstance(fact, Fact)
                parts = fact.subject, f"{'not ' * fact.negated}{fact.relation}", None, fact.object
            name, attribute, before, after = map(bounded, parts)
            return ChangedValue(name, attribute, before, after, [citation(brain, record) for record in cited])

        def changes() -> Changes:
            differences = (one for one in brain.changes(since, until) if not _comes_to_be(one))
            facts = _facts_between(brain, since, brain.now() if until is None else until)
            every: list[Difference | int] = [*differences, *facts]
            return Changes(len(every), *page(every, self.offset, self.limit, shown))

        return brain.in_snapshot(changes)


def _comes_to_be(difference: Difference) -> bool:
    """A name's first event says in passing that it is alive."""
    return difference.attribute == "alive" and {difference.before, difference.after} == {None, True}


def _facts_between(brain: Brain, since: int | datetime | None, until: int | datetime) -> Iterator[int]:
    def is_after(step: int, limit: int | datetime | None) -> bool:
        if not isinstance(limit, datetime):
            return step > (limit or 0)
        time = brain.log.get(step).time or brain.written_at(step)
        return time is not None and to_micros(time) > to_micros(limit)

    facts = (step for step, kind in enumerate(brain.log.column("kind"), 1) if kind == "fact")
    return (step for step in facts if is_after(step, since) and not (is_after(step, until) or brain.retracted_by(step)))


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
            return ValueGiven(bounded(one.value), citation(brain, one.evidence), one.time, *marks)

        versions = brain.history(self.name, self.attribute, moment(self.at))
        return ValueHistory(len(versions), *page(versions[::-1], self.offset, self.limit, given))


TOOLS: tuple[type[Tool], ...] = (ContextTool, AboutTool, SearchTool, AskTool, ChangesTool, HistoryTool)
