"""The tools that add to a brain, or take from it. Each call is one transaction."""

from __future__ import annotations

import re
import warnings
from typing import Annotated

from msgspec import Meta

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.mcp.tool import (
    MAX_PAGE_BYTES,
    Arguments,
    Citation,
    EventArguments,
    Name,
    Result,
    Scalar,
    Step,
    Tool,
    citation,
    clipped,
    page,
)
from pybrain.model.findings import Report
from pybrain.model.wording import counted
from pybrain.records import Event, Fact, Value

_MAX_RECORDS = 1000
_SHOWN = 10
_Source = Annotated[
    Annotated[str, Meta(pattern=r"\S", max_length=500)] | None,
    Meta(description="A label, such as a conversation's, by which it can all be forgotten. Default: a new one."),
]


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


class TellTool(Tool, frozen=True):
    """Store text. All of it becomes searchable, and its simple sentences become events, facts and rules for ask.

    Understood are sentences such as "Ann went to the kitchen.", "Ann gave Bob the key.", "The status of order 17 is
    shipped.", "Ann works at Acme." and "Every cat is an animal." Most free prose is not: the result lists those
    sentences, and you can state what matters in them with record. A fact does not replace an earlier one: after
    "Ann works at Globex." she works at both, until you retract the first.
    """

    title = "Store text"

    text: Annotated[str, Meta(max_length=100_000)]
    source: _Source = None

    def run(self, brain: Brain) -> Written:
        report = brain.tell(self.text, source=self.source)
        if not report.steps:
            raise InputError("the text has no words, so nothing was stored")
        return _written(brain, report)


class FactArguments(Arguments, frozen=True):
    subject: Name
    relation: Annotated[Name, Meta(description="Such as IS_A, IS (a quality), LIKES or WORKS_AT.")]
    object: Scalar
    negated: bool = False
    qualifiers: Annotated[dict[str, Scalar] | None, Meta(description='Where it holds: {"version": "2"}.')] = None

    def fact(self) -> Fact:
        qualifiers: dict[str, Value] | None = {**self.qualifiers} if self.qualifiers else None
        return Fact(self.subject, self.relation, self.object, negated=self.negated, qualifiers=qualifiers)


class RecordTool(Tool, frozen=True):
    """Store events and facts exactly as given, all of them or none. Spell each name one way, without "the".

    An event changes the state, and the earlier state stays in the history. Use one for whatever may change:
    {"subject": "Ann", "action": "sets", "object": "employer", "value": "Acme"} sets any attribute. The other actions
    are moves_to, enters, exits and is_in (object: a place), picks_up, drops and gives (object: a thing; gives has a
    recipient), dies, revives and kills (object: who). Any other action is stored and changes nothing.
    An event holds from its time, or without one from now. One dated ahead is a plan, and changes nothing until then.
    A fact holds from now until it is retracted: {"subject": "Tom", "relation": "IS_A", "object": "cat"}.
    """

    title = "Store events and facts"

    events: Annotated[tuple[EventArguments, ...], Meta(max_length=_MAX_RECORDS)] = ()
    facts: Annotated[
        tuple[FactArguments, ...], Meta(max_length=_MAX_RECORDS, description="They get the steps after the events.")
    ] = ()
    source: _Source = None

    def run(self, brain: Brain) -> Written:
        if not self.events and not self.facts:
            raise InputError("give at least one of events and facts")
        records: list[Event | Fact] = [*(one.event() for one in self.events), *(one.fact() for one in self.facts)]
        try:
            return _written(brain, brain.record(records, source=self.source))
        except InputError as error:
            if not (found := re.fullmatch(r"record ([0-9,]+): (.*)", error.cause, re.DOTALL)):
                raise
            number, events = int(found[1].replace(",", "")), len(self.events)
            item = f"{number} of events" if number <= events else f"{number - events} of facts"
            raise InputError(f"item {item}: {found[2]}") from None


def _written(brain: Brain, report: Report) -> Written:
    notes = list(report.notes)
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
        report.skipped, 0, _SHOWN, lambda row: UnreadSentence(row.line, clipped(row.text, 200)), MAX_PAGE_BYTES // 4
    )
    steps = report.steps
    return Written(report.source, steps[0], steps[-1], len(report.skipped), tuple(unread), tuple(map(clipped, notes)))


class Retracted(Result, frozen=True):
    retracted: Citation
    step: Annotated[int, Meta(description="The retraction's own step.")]
    note: str | None = None


class RetractTool(Tool, frozen=True):
    """Withdraw one record that was wrong, and what was derived from it. Its step is in the evidence.

    Questions about earlier steps still see it. For a change, record the new state instead; to erase, use forget.
    """

    title = "Withdraw a record"
    destructive = True

    step: Step

    def run(self, brain: Brain) -> Retracted:
        record = citation(brain.evidence(self.step))
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as raised:
            step = brain.retract(self.step)
        return Retracted(record, step, str(raised[0].message) if raised else None)


class Aliased(Result, frozen=True):
    step: Annotated[int, Meta(description="Retract this step to part the names again.")]


class AliasTool(Tool, frozen=True):
    """Read one name as another from now on, in earlier records too: for two spellings of one person or thing.

    Give both exactly as they were stored.
    """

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
        bool, Meta(description="If false, another reader keeps the bytes in the file until it is next opened.")
    ]


class ForgetTool(Tool, frozen=True):
    """Erase for good everything stored under one source, from the past too. This cannot be undone."""

    title = "Erase a source"
    destructive = True

    source: Annotated[str, Meta(max_length=5000, description="Its exact name, as evidence and sources give it.")]

    def run(self, brain: Brain) -> Forgotten:
        # `Brain.forget` would take any other name for a path, and so tell the caller where links on the disk lead.
        if self.source not in brain.sources():
            raise InputError(f"no source is named {clipped(self.source, 100)!r}; the tool sources lists the names")
        erasure = brain.forget(self.source)
        return Forgotten(erasure.records, erasure.complete)


TOOLS: tuple[type[Tool], ...] = (TellTool, RecordTool, AliasTool, RetractTool, ForgetTool)
