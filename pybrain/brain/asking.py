"""Questions on their way to an answer: English is parsed, and the moment that is meant is found."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from pybrain.answer import Answer, Truth, Verdict
from pybrain.brain.ledger import Ledger
from pybrain.brain.reconciling import StatedRelations, contested, reconciled, with_exception
from pybrain.errors import InputError, InputTypeError
from pybrain.intake import RESULT, checked_name, checked_step
from pybrain.names import keyword
from pybrain.queries import Claim, Lookup, Not, Query, Question, Select
from pybrain.records import Event, Token
from pybrain.world.inquiry import unsupported
from pybrain.world.world import At as Moment
from pybrain.world.world import Occasion

if TYPE_CHECKING:
    from pybrain.brain.recall import Recall
    from pybrain.language import Grammar
    from pybrain.memory import Match
    from pybrain.reason import Config, Reasoner

At: TypeAlias = int | datetime | Sequence[Event | Token] | None
"""A step, a time, the last time that these events happened, or with None the present."""

_CONTEXT_STEPS = 5
_MOVES = ("moves_to", "enters")
_STATES = {keyword("is_in"): (*_MOVES, "is_in"), keyword("holds"): ("picks_up", "holds")}
_WORDINGS = {**dict.fromkeys(map(keyword, _MOVES), _MOVES), **_STATES}
"""The actions of the log that an action in an asker's window may stand for."""
_MOST_WORDINGS = 256


def checked_at(at: Any) -> At:
    if at is None or (type(at) is int and at >= 0) or isinstance(at, list | tuple):
        return at
    if isinstance(at, datetime) and at == at:
        return at
    if not hasattr(at, "__index__"):
        raise InputTypeError(f"at must be a step, a datetime or a list of events, not {type(at).__name__} ({at!r})")
    return checked_step(at)


def parse(text: str, at: At, grammar: Grammar | None) -> Question | Answer:
    """The question with its moment, or the answer to one that is not understood."""
    from pybrain.language import parse_question, suggest_questions

    if (question := parse_question(text, grammar)) is None:
        forms = " ".join(f'"{form}"' for form in suggest_questions(text))
        return unsupported("question_not_understood", f"The question was not understood. These forms are: {forms}")
    if at is not None and question.at is not None and at != question.at:
        raise InputError("the question names a moment of its own, so at= (--at) cannot be given too")
    return question


class Asker:
    def __init__(self, ledger: Ledger, recall: Callable[[], Recall], config: Config | None) -> None:
        self._ledger = ledger
        self._world = ledger.world
        self._recall = recall
        self._config = config
        self._stated = StatedRelations(ledger.log)

    @cached_property
    def reasoner(self) -> Reasoner:
        from pybrain.brain.knowledge import LogKnowledge
        from pybrain.reason import Reasoner

        return Reasoner(LogKnowledge(self._ledger, self.at_moment), config=self._config)

    def answer(self, query: Query | Claim | Select, at: At, otherwise: Claim | Select | None = None) -> Answer:
        return self.at_moment(lambda moment: self._answer(query, otherwise, moment), at)

    def ask(self, question: Question, at: At) -> Answer:
        answer = self.answer(question.query, at if question.at is None else question.at, question.otherwise)
        settled = answer.value is True and not isinstance(question.query, Not)
        if not question.ever or at is not None or settled or answer.reason:
            return answer
        explanation = "That is how things stand now. To ask about the past, name a step or a time."
        return replace(answer, truth=Truth.PLAUSIBLE, reason="no_moment", explanation=explanation)

    def at_moment(self, work: Callable[[Moment], Answer], at: At | Occasion) -> Answer:
        """An answer as of a window of events also rests on those events."""
        if at is None or isinstance(at, int | datetime | Occasion):
            return work(at)
        if (found := self._find(at)) is None:
            return unsupported("no_candidates", "Those events are not known to have happened, one after the other.")
        match, occasion = found
        answer = work(occasion)
        answer.provenance.update(window=match, target_step=match.end)
        if answer.verdict is not Verdict.SUPPORTED:
            return answer
        steps = {*occasion.steps, *(evidence.step for evidence in answer.evidence)}
        answer = replace(answer, evidence=tuple(map(self._ledger.log.cite, sorted(steps))))
        if occasion.reservation is None:
            return answer
        reason, explanation = occasion.reservation
        return replace(answer, truth=Truth.PLAUSIBLE, reason=reason, explanation=explanation)

    def answer_in_context(self, query: Lookup, at: At) -> Answer:
        """Also localize the steps that lead up to the target. That informs the answer, and never vetoes it."""
        answer = self.answer(query, at)
        if (target := answer.provenance.get("target_step")) is not None:
            moment = at if isinstance(at, datetime | None) else target
            if isinstance(at, datetime):
                target = self._world.last_step_by(at)
            state, name = self._world.state(moment), self._world.spelled(query.name, moment)
            answer.provenance["candidates"] = self._recall().like_steps(target - _CONTEXT_STEPS + 1, target)
            answer.provenance["snapshot"] = state.entities.get(name) or state.items.get(name)
        return answer

    def moment(self, at: At) -> Moment:
        """For the calls that return no `Answer`, and so take nothing but an exact window."""
        if at is None or isinstance(at, int | datetime):
            return at
        if (found := self._find(at)) is None or found[1].reservation:
            raise InputError("those events are not known to have happened, one after the other")
        return found[1]

    def _answer(self, query: Query | Claim | Select, otherwise: Claim | Select | None, at: Moment) -> Answer:
        if isinstance(query, Claim | Select):
            answer = self._reason(query, at)
            if otherwise is not None and answer.value is False:
                return contested(answer, self._reason(otherwise, at))
            if otherwise is None or answer.verdict is not Verdict.UNSUPPORTED or answer.truth is not Truth.UNKNOWN:
                return answer
            second = self._reason(otherwise, at)
            return answer if second.reason in ("no_evidence", "entity_not_found") else second
        answer = self._world.answer(query, at)
        if otherwise is None or answer.verdict is Verdict.CONFLICTING:
            return answer
        if not (self._stated.bear_on if answer.verdict is Verdict.SUPPORTED else self._stated.may_answer)(otherwise):
            return answer
        return reconciled(answer, self._reason(otherwise, at))

    def _reason(self, query: Claim | Select, at: Moment) -> Answer:
        from pybrain.reason import TheoryLayer

        if isinstance(query, Claim):
            given = [TheoryLayer("the question", query.given)] if query.given else None
            answer = self.reasoner.query(query.fact, want=(), at=at, context_stack=given)
            return with_exception(answer, self._exception(query, at)) if query.universal else answer
        # In English, "in version 2" is said once, of the whole question.
        said = (pair for pattern in query.patterns for pair in (pattern.qualifiers or {}).items())
        qualifiers = {name: value for name, value in said if name != RESULT}
        return self.reasoner.query(*query.patterns, want=query.want, qualifiers=qualifiers, at=at)

    def _exception(self, claim: Claim, at: Moment) -> Answer:
        """Whether some known member is denied what is claimed of all."""
        from pybrain.reason import TheoryLayer

        fact, member = claim.fact, "?member"
        kinds = [replace(one, subject=member) for one in claim.given if one.subject == fact.subject]
        others = [TheoryLayer("the question", tuple(one for one in claim.given if one.subject != fact.subject))]
        denial = replace(fact, subject=member, negated=not fact.negated)
        return self.reasoner.query(*kinds, denial, want=(), at=at, context_stack=others)

    def _find(self, window: Sequence[Event | Token]) -> tuple[Match, Occasion] | None:
        """The last time that the events happened, in any of their wordings, or else what comes closest."""
        recall = self._recall()
        spelled = [self._spelled(record) if isinstance(record, Event) else record for record in window]
        wordings = [[event for event in _wordings(one) if len(recall.occurrences([event]))] or [one] for one in spelled]
        windows = [spelled] if prod(map(len, wordings)) > _MOST_WORDINGS else list(product(*wordings))
        reservation = None
        if ends := {end: one for one in windows for end in recall.occurrences(one).tolist()}:
            end = self._world.last_to_happen(ends)
            newer = sum(step >= end and one is ends[end] for step, one in ends.items())
            match = recall.localize(ends[end], newer)[-1]
            if any(isinstance(one, Event) and keyword(one.action) in _STATES for one in spelled):
                reservation = "inexact_window", f"That was so for a while, and this is as of its start, step {end}."
        elif close := [match for one in windows for match in recall.localize(one, 1)]:
            match = max(close, key=lambda match: (match.score, match.end))
            reservation = (
                "inexact_window",
                f"Those events are not in the log; steps {match.start} to {match.end} come closest.",
            )
        else:
            return None
        return match, Occasion([*recall.steps_in(match.start, match.end), *self._placing(match.end)], reservation)

    def _placing(self, step: int) -> list[int]:
        """The next step, if it says where the same sentence put the thing, as in "Ann left the key in the shed"."""
        log = self._ledger.log
        if step == log.last or self._ledger.corrections.retraction_of(step + 1):
            return []
        drop, then = log.entry(step), log.entry(step + 1)
        match drop.record, then.record:
            case Event(action="drops", object=item), Event(action="is_in") as placed if placed.actor == item:
                return [then.step] if drop.text and (drop.source, drop.text) == (then.source, then.text) else []
        return []

    def _spelled(self, event: Event) -> Event:
        subject, target, recipient = (
            None if name is None else self._world.spelled(checked_name(name, "a name in the window"))
            for name in (event.actor, event.object, event.recipient)
        )
        action = checked_name(event.action, "an action in the window")
        return Event(subject or "", action, target, recipient=recipient, value=event.value)


def _wordings(record: Event | Token) -> list[Event | Token]:
    if isinstance(record, Event) and (actions := _WORDINGS.get(keyword(record.action))):
        return [replace(record, action=action) for action in actions]
    return [record]
