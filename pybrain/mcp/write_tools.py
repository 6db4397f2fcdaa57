"""The tools that add to a brain, or take from it. Each call is one transaction."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Annotated

from anyio.from_thread import check_cancelled
from msgspec import Meta

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.mcp.tool import (
    MAX_PAGE_BYTES,
    Arguments,
    Citation,
    EventArguments,
    Name,
    Offset,
    Result,
    Scalar,
    Step,
    Tool,
    bounded,
    citation,
    instant,
    page,
    with_notes,
)
from pybrain.model.findings import MESSAGES, Report
from pybrain.model.names import keyword
from pybrain.model.times import to_micros
from pybrain.model.wording import counted
from pybrain.records import Entry, Event, Fact, Line, Value

_MAX_RECORDS = 1000
_SHOWN = 10
_Source = Annotated[
    Annotated[str, Meta(max_length=500)] | None, Meta(description="A label, such as a conversation's. Optional.")
]
_Text = Annotated[str, Meta(max_length=100_000)]


class UnreadSentence(Result, frozen=True):
    line: int | None
    text: str


class Written(Result, frozen=True):
    source: str
    first_step: int
    last_step: int
    unread: Annotated[int, Meta(description="How many sentences were stored without being understood.")] = 0
    unread_sentences: Annotated[tuple[UnreadSentence, ...], Meta(description=f"Up to {_SHOWN} of them.")] = ()
    notes: tuple[str, ...] = ()


class MessageArguments(Arguments, frozen=True):
    speaker: Annotated[Name, Meta(description='Such as "user" or "assistant". Give them the same name in record.')]
    text: _Text
    time: Annotated[str | None, Meta(description="When it was said, in ISO 8601 with its offset. Default: now.")] = None


class TellTool(Tool, frozen=True):
    """Store messages word for word, one step each, in order from first_step. They can then be searched.

    They set no values: use record for what they say that matters or may change. Give text instead of messages only for
    narrative, whose simple sentences ("Ann gave Bob the key.") become events and facts.
    """

    title = "Store messages or text"

    messages: Annotated[tuple[MessageArguments, ...], Meta(max_length=_MAX_RECORDS)] = ()
    text: _Text | None = None
    source: _Source = None

    def run(self, brain: Brain) -> Written:
        if bool(self.messages) == bool(self.text):
            raise InputError("give either messages or text")
        if self.text:
            if not (report := brain.tell(self.text, source=self.source)).steps:
                raise InputError("the text has no words, so nothing was stored")
            return _written(brain, report)
        now = brain.now()
        lines = [Line(one.speaker, one.text, time=instant(one.time) if one.time else now) for one in self.messages]
        return _written(brain, brain.record(lines, source=MESSAGES if self.source is None else self.source))


_When = Annotated[str | None, Meta(description="From when it holds, in ISO 8601. Default: its message's time, or now.")]
_Origin = Annotated[Step | None, Meta(description="The message it comes from. Forgetting that erases this too.")]


class DatedEvent(EventArguments, frozen=True):
    time: _When = None
    from_step: _Origin = None


class Qualifier(Arguments, frozen=True):
    name: Name
    value: Scalar


class DatedFact(Arguments, frozen=True):
    subject: Name
    relation: Annotated[Name, Meta(description="Such as IS_A, LIKES or ALLERGIC_TO.")]
    object: Scalar
    negated: bool = False
    qualifiers: Annotated[tuple[Qualifier, ...] | None, Meta(description="Where it holds, such as a version.")] = None
    time: _When = None
    from_step: _Origin = None

    def fact(self) -> Fact:
        qualifiers: dict[str, Value] = {one.name: one.value for one in self.qualifiers or ()}
        return Fact(self.subject, self.relation, self.object, negated=self.negated, qualifiers=qualifiers or None)


class RecordTool(Tool, frozen=True):
    """Store events and facts. Spell each name and attribute one way: about shows those in use.

    For what may change: {"subject": "Ann", "action": "sets", "object": "employer", "value": "Acme", "from_step": 7}.
    The latest in time holds, and the earlier stay as history. A value of null ends it. Give a past time for what began
    earlier; a future time makes a plan, which holds once that comes (retract it if it is called off).
    Other actions: moves_to, picks_up, drops, gives (with recipient), dies. Any other is stored and changes nothing.
    Facts add up and never replace each other, so retract one that ends: {"subject": "Ann", "relation": "LIKES",
    "object": "tea"}.
    """

    title = "Store events and facts"

    events: Annotated[tuple[DatedEvent, ...], Meta(max_length=_MAX_RECORDS)] = ()
    facts: Annotated[tuple[DatedFact, ...], Meta(max_length=_MAX_RECORDS)] = ()
    source: _Source = None

    def run(self, brain: Brain) -> Written:
        if not self.events and not self.facts:
            raise InputError("give at least one of events and facts")
        records = [_entry(brain, one.event(), one) for one in self.events]
        records += (_entry(brain, one.fact(), one) for one in self.facts)
        try:
            report = brain.record(records, source=self.source)
        except InputError as error:
            if not (found := re.fullmatch(r"record ([0-9,]+): (.*)", error.cause, re.DOTALL)):
                raise
            number, events = int(found[1].replace(",", "")), len(self.events)
            item = f"{number} of events" if number <= events else f"{number - events} of facts"
            raise InputError(f"item {item}: {found[2]}") from None
        return _written(brain, report, *islice(_notes_on_times(brain, records, report.steps), _SHOWN))


def _notes_on_times(brain: Brain, records: list[Entry], steps: range) -> Iterator[str]:
    """Notes on the values that do not hold now, as their time is in the future or before that of another value."""
    last = {
        (event.subject, event.object or ""): (step, one.time)
        for step, one in zip(steps, records, strict=True)
        if one.time and isinstance(event := one.record, Event) and keyword(event.action) == "sets"
    }
    for (name, attribute), (step, time) in last.items():
        present = brain.lookup(name, attribute)
        if any(cited.step in steps for cited in present.evidence):
            continue
        if to_micros(time) > to_micros(brain.now()):
            yield f"step {step} is a plan, and does not hold until its time"
        elif present.evidence:
            held = f"{name}'s {attribute} is {present.text}, by step {present.evidence[0].step}"
            yield f"step {step} is not the present value: {held}"


def _entry(brain: Brain, record: Event | Fact, given: DatedEvent | DatedFact) -> Entry:
    said = None if given.from_step is None else brain.evidence(given.from_step).time
    return Entry(record=record, time=said if given.time is None else instant(given.time), parent=given.from_step)


def _written(brain: Brain, report: Report, *remarks: str) -> Written:
    notes = [*report.notes, *remarks]
    if report.skipped:
        notes.append(
            f"{counted(len(report.skipped), 'sentence')} could not be understood. Such text is stored, and search finds"
            " it, but ask cannot answer from it. To make it answerable, state it with record"
        )
    broken = [conflict for conflict in brain.conflicts(report.steps[-1]) if conflict.step in report.steps]
    for step, violations in broken[:_SHOWN]:
        causes = "; ".join(violation.message for violation in violations)
        notes.append(f"step {step} contradicts the log, and changed nothing: {causes}")
    if len(broken) > _SHOWN:
        notes.append(f"so do {len(broken) - _SHOWN:,} more steps")
    unread, _ = page(
        report.skipped, 0, _SHOWN, lambda row: UnreadSentence(row.line, bounded(row.text, 200)), MAX_PAGE_BYTES // 4
    )
    steps = report.steps
    return Written(report.source, steps[0], steps[-1], len(report.skipped), tuple(unread), tuple(map(bounded, notes)))


class Retracted(Result, frozen=True):
    retracted: Citation
    step: Annotated[int, Meta(description="The retraction's own step.")]
    note: str | None = None


class RetractTool(Tool, frozen=True):
    """Withdraw a record that was wrong, a plan that is called off or a fact that has ended, and what cites it.

    For a change, record the new value instead. To erase, use forget.
    """

    title = "Withdraw a record"
    destructive = True

    step: Step

    def run(self, brain: Brain) -> Retracted:
        record = citation(brain, brain.evidence(self.step))
        step, notes = with_notes(lambda: brain.retract(self.step))
        return Retracted(record, step, *notes[:1])


class Aliased(Result, frozen=True):
    step: Annotated[int, Meta(description="Retract this step to part the names again.")]


class AliasTool(Tool, frozen=True):
    """Read one stored name as another, in earlier records too: for two spellings of one person or thing."""

    title = "Join two names"

    name: Name
    canonical: Annotated[Name, Meta(description="The spelling that answers will use.")]

    def run(self, brain: Brain) -> Aliased:
        try:
            with warnings.catch_warnings(action="error", category=UserWarning):  # An agent sees no warnings.
                return Aliased(brain.alias(self.name, self.canonical))
        except UserWarning as warning:
            raise InputError(str(warning)) from None


class Forgotten(Result, frozen=True):
    records: int
    complete: Annotated[
        bool | None, Meta(description="If false, another reader keeps the bytes in the file until it is next opened.")
    ] = None
    would_erase: list[Citation] | None = None
    next_offset: int | None = None


class ForgetTool(Tool, frozen=True):
    """Erase some steps, or a whole source, for good, with all that was recorded from them.

    To forget a topic, first give mentioning, a name or a whole word in each of its forms: that only lists the records
    that have it. Then erase the messages that are meant, and replies that repeat them, by their steps; and record anew
    what else they said. With dry_run, nothing is erased and all that would go is listed. When a value is erased, the
    one before it holds again, unless you end it with record.
    """

    title = "Erase records"
    destructive = True

    steps: tuple[Step, ...] = ()
    source: Annotated[str, Meta(max_length=5000)] | None = None
    mentioning: Name | None = None
    dry_run: bool = False
    offset: Offset = 0

    def run(self, brain: Brain) -> Forgotten:
        # `Brain.forget` would take any other name for a path, and so tell the caller where links on the disk lead.
        if self.source is not None and self.source not in brain.sources():
            raise InputError(f"no source is named {bounded(self.source, 100)!r}; the tool sources lists the names")
        dry_run = self.dry_run or self.mentioning is not None
        erasure = brain.forget(
            self.source, steps=self.steps or None, mentioning=self.mentioning, dry_run=dry_run, confirm=check_cancelled
        )
        if not dry_run:
            return Forgotten(erasure.records, erasure.complete)
        return Forgotten(erasure.records, None, *page(erasure.evidence, self.offset, 100, partial(citation, brain)))


TOOLS: tuple[type[Tool], ...] = (TellTool, RecordTool, AliasTool, RetractTool, ForgetTool)
