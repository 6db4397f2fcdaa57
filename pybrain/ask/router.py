"""Questions on their way to an answer: English is parsed, and the moment that is meant is found."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from pybrain.ask.merging import StatedRelations, contested, reconciled, relations_of, with_exception
from pybrain.ask.windows import find_occasion
from pybrain.core.ledger import Ledger
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.names import keyword
from pybrain.model.queries import Claim, Lookup, Not, Query, Question, Select
from pybrain.model.times import EARLIEST, LATEST, to_micros
from pybrain.model.validation import RESULT
from pybrain.model.values import checked_step
from pybrain.records import Event, Token
from pybrain.world.inquiry import unsupported
from pybrain.world.world import At as Moment
from pybrain.world.world import Occasion

if TYPE_CHECKING:
    from pybrain.ask.knowledge import LogKnowledge
    from pybrain.concepts.view import Concepts
    from pybrain.language import Grammar
    from pybrain.memory.view import Recall
    from pybrain.reason import Config, Reasoner, TheoryLayer

At: TypeAlias = int | datetime | Sequence[Event | Token] | None
"""A step, a time, the last time that these events happened, or with None the present."""

_CONTEXT_STEPS = 5


def checked_at(at: Any) -> At:
    if at is None or (type(at) is int and at >= 0) or isinstance(at, list | tuple):
        return at
    if isinstance(at, datetime) and at == at:
        if not EARLIEST <= to_micros(at) <= LATEST:
            raise InputError(f"at must lie in the years 1 to 9999 in UTC, and {at.isoformat()} does not")
        return at
    if not hasattr(at, "__index__"):
        raise InputTypeError(f"at must be a step, a datetime or a list of events, not {type(at).__name__} ({at!r})")
    return checked_step(at)


def one_moment(given: At, named: At) -> At:
    """The moment that the caller has given, or that the question names. They may not differ."""
    if given is not None and named is not None and given != named:
        raise InputError("the question names a moment of its own, so at= (--at) cannot be given too")
    return given if named is None else named


class Asker:
    def __init__(self, ledger: Ledger, recall: Callable[[], Recall], config: Config | None) -> None:
        self._ledger = ledger
        self._world = ledger.world
        self._recall = recall
        self._config = config
        self._stated = StatedRelations(ledger.log)
        self._layers: Sequence[TheoryLayer] = ()

    @cached_property
    def knowledge(self) -> LogKnowledge:
        from pybrain.ask.knowledge import LogKnowledge

        return LogKnowledge(self._ledger, self)

    @cached_property
    def reasoner(self) -> Reasoner:
        from pybrain.reason import Reasoner

        return Reasoner(self.knowledge, config=self._config)

    @cached_property
    def concepts(self) -> Concepts:
        from pybrain.concepts.view import Concepts

        return Concepts(self._ledger, self)

    def suppose(self, question: Question, at: At, assume: object, grammar: Grammar | None) -> Answer:
        from pybrain.ask.assumptions import suppose

        return suppose(self._ledger, self, question, at, assume, grammar)

    def under(self, layers: Sequence[TheoryLayer]) -> Asker:
        """One that lays these over the facts of every question."""
        asker = copy(self)
        asker.reasoner, asker._layers = self.reasoner, layers
        return asker

    def answer(self, query: Query | Claim | Select, at: At, otherwise: Claim | Select | None = None) -> Answer:
        return self.at_moment(lambda moment: self._answer(query, otherwise, moment), at)

    def ask(self, question: Question, at: At) -> Answer:
        if question.query is None:
            return unsupported(question.reason or "", question.explanation)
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
        if (found := find_occasion(self._ledger, self._recall(), at)) is None:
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
        if (found := find_occasion(self._ledger, self._recall(), at)) is None or found[1].reservation:
            raise InputError("those events are not known to have happened, one after the other")
        return found[1]

    def _answer(self, query: Query | Claim | Select, otherwise: Claim | Select | None, at: Moment) -> Answer:
        if isinstance(query, Select) and query.rivals:
            return self._sole_answer(query, at)
        if isinstance(query, Claim | Select):
            answer = self._reason(query, at)
            if otherwise is not None and answer.value is False:
                return contested(answer, self._reason(otherwise, at))
            if otherwise is None or answer.verdict is not Verdict.UNSUPPORTED or answer.truth is not Truth.UNKNOWN:
                return answer
            second = self._reason(otherwise, at)
            return answer if second.reason in ("no_evidence", "entity_not_found") else second
        if self._layers and self._is_supposed(query, otherwise):
            if otherwise is not None:
                return self._reason(otherwise, at)
            explanation = "It is a question about events, which a layer of facts does not change. Assume an event."
            return unsupported("assumption_not_applicable", explanation)
        answer = self._world.answer(query, at)
        if otherwise is None or answer.verdict is Verdict.CONFLICTING:
            return answer
        may_matter = self._stated.bear_on if answer.verdict is Verdict.SUPPORTED else self._stated.may_answer
        return reconciled(answer, self._reason(otherwise, at)) if self._layers or may_matter(otherwise) else answer

    def _sole_answer(self, query: Select, at: Moment) -> Answer:
        """The answer of the one reading that has any. It is never certain: one may work "at night" too."""
        answers = [(way, self._reason(Select(way, query.want), at)) for way in (query.patterns, *query.rivals)]
        known = {
            way[-1].relation: answer
            for way, answer in answers
            if answer.reason not in ("no_evidence", "entity_not_found")
        }
        if not known:
            return answers[0][1]
        (relation, answer), *others = known.items()
        if others and any(one.verdict is not Verdict.UNSUPPORTED for one in known.values()):
            explanation = f"The question may be about {' or '.join(known)}: end it with its preposition."
            return unsupported("ambiguous_relation", explanation)
        if answer.verdict is not Verdict.SUPPORTED or answer.reason:
            return answer
        explanation = f"The question has no preposition, and was taken to be about {relation}."
        return replace(answer, truth=Truth.PLAUSIBLE, reason="relation_guessed", explanation=explanation)

    def _is_supposed(self, query: Query, otherwise: Claim | Select | None) -> bool:
        """Whether a layer speaks of what the world is asked. The reasoner sees both, and the world only itself."""
        supposed = {keyword(fact.relation) for layer in self._layers for fact in (*layer.adds, *layer.hides)}
        return not supposed.isdisjoint(relations_of(query if otherwise is None else otherwise))

    def _reason(self, query: Claim | Select, at: Moment) -> Answer:
        from pybrain.reason import TheoryLayer

        if isinstance(query, Claim):
            given = [TheoryLayer("the question", query.given)] if query.given else []
            answer = self.reasoner.query(query.fact, want=(), at=at, context_stack=[*self._layers, *given])
            return with_exception(answer, self._exception(query, at)) if query.universal else answer
        # In English, "in version 2" is said once, of the whole question.
        said = (pair for pattern in query.patterns for pair in (pattern.qualifiers or {}).items())
        qualifiers = {name: value for name, value in said if name != RESULT}
        return self.reasoner.query(
            *query.patterns, want=query.want, qualifiers=qualifiers, at=at, context_stack=self._layers
        )

    def _exception(self, claim: Claim, at: Moment) -> Answer:
        """Whether some known member is denied what is claimed of all."""
        from pybrain.reason import TheoryLayer

        fact, member = claim.fact, "?member"
        kinds = [replace(one, subject=member) for one in claim.given if one.subject == fact.subject]
        others = [TheoryLayer("the question", tuple(one for one in claim.given if one.subject != fact.subject))]
        denial = replace(fact, subject=member, negated=not fact.negated)
        return self.reasoner.query(*kinds, denial, want=(), at=at, context_stack=[*self._layers, *others])
