"""Sends a query to the views that can answer it: the world, the reasoner, or both."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.ask.merging import as_facts, reconciled, relations_of, with_counterexample, with_exception
from pybrain.ask.moments import answer_at
from pybrain.core.context import Context
from pybrain.core.moment import moment_of
from pybrain.model.answer import Answer, Truth, Verdict, unsupported
from pybrain.model.names import keyword
from pybrain.model.queries import Claim, Lookup, Not, Query, Question, Select
from pybrain.model.validation import RESULT
from pybrain.model.values import At, KnownAt
from pybrain.records import Declaration, Fact, Rule
from pybrain.views import Views

if TYPE_CHECKING:
    from pybrain.ask.knowledge import LogKnowledge
    from pybrain.reason import Config, Reasoner, TheoryLayer

_CONTEXT_STEPS = 5


class QueryRouter:
    """Call its methods inside a transaction."""

    def __init__(self, views: Views, config: Config | None) -> None:
        self.views = views
        self._config = config
        self._layers: Sequence[TheoryLayer] = ()

    @cached_property
    def knowledge(self) -> LogKnowledge:
        from pybrain.ask.knowledge import LogKnowledge

        return LogKnowledge(self.views)

    @cached_property
    def reasoner(self) -> Reasoner:
        from pybrain.reason import Reasoner

        return Reasoner(self.knowledge, config=self._config)

    def under(self, layers: Sequence[TheoryLayer]) -> QueryRouter:
        """A router that lays these layers over the facts of every question."""
        router = copy(self)
        router.reasoner, router._layers = self.reasoner, layers
        return router

    def ask(self, question: Question, context: Context) -> Answer:
        if question.query is None:
            return unsupported(question.reason or "", question.explanation)
        answer = self._answer(question.query, question.otherwise, context)
        settled = answer.value is True and not isinstance(question.query, Not)
        if not question.ever or settled or answer.reason:
            return answer
        explanation = "That is how things stand now. To ask about the past, name a step or a time."
        return replace(answer, truth=Truth.PLAUSIBLE, reason="no_moment", explanation=explanation)

    def plain_lookup(self, name: str, attribute: str, step: int | None) -> Answer | None:
        """The answer of `lookup` if one event plainly gives it, and no plan or fact could change it."""
        log, relations = self.views.log, self.views.relations
        if relations.step != log.last or (log.latest_time > log.last_written if step is None else step > log.last):
            return None
        if relations.stated and not relations.stated.isdisjoint(relations_of(Lookup(name, attribute))):
            return None
        return self.views.world.plain_lookup(name, attribute, log.last if step is None else step)

    def lookup(self, query: Lookup, at: At, known_at: KnownAt, *, localize: bool) -> Answer:
        work = self._localized if localize else self._lookup
        return answer_at(self.views, partial(work, query), at, known_at)

    def answer(self, query: Lookup | Claim, context: Context) -> Answer:
        return self._lookup(query, context) if isinstance(query, Lookup) else self._reason(query, context)

    def restating(self, step: int) -> list[int]:
        """The steps that still support what the retracted record at `step` said."""
        log, context = self.views.log, self.views.ledger.context(moment_of(self.views.log, None))
        match record := log.entry(step).record:
            case Fact():
                answer = self._reason(Claim(record), context)
                return [cited.step for cited in answer.evidence if answer.value is True and cited.step]
            case Rule() | Declaration():
                general = log.entries_of(("rule", "declaration"))
                return [entry.step for entry in general if entry.record == record and context.counts(entry.step)]
        return []

    def _lookup(self, query: Lookup, context: Context) -> Answer:
        return self._answer(query, as_facts(query) if self._stated_relations() else None, context)

    def _localized(self, query: Lookup, context: Context) -> Answer:
        """Also localize the steps that lead up to the target. That informs the answer, and never vetoes it."""
        world, answer, moment = self.views.world, self._lookup(query, context), context.moment
        target = world.last_to_happen(context) if moment.before else moment.known
        name = context.names.canonical(context.resolve(query.name)) or query.name
        state = world.view.state(moment)
        answer.provenance["candidates"] = self.views.memory().like_steps(target - _CONTEXT_STEPS + 1, target)
        answer.provenance["snapshot"] = state.entities.get(name) or state.items.get(name)
        return answer

    def _stated_relations(self) -> set[str]:
        return self.views.ledger.current(self.views.relations).stated

    def _answer(self, query: Query | Claim | Select, otherwise: Claim | Select | None, context: Context) -> Answer:
        if isinstance(query, Select) and query.rivals:
            return self._guess_relation(query, context)
        if isinstance(query, Claim | Select):
            answer = self._reason(query, context)
            if otherwise is not None and answer.value is False:
                return with_counterexample(answer, self._reason(otherwise, context))
            if otherwise is None or answer.verdict is not Verdict.UNSUPPORTED or answer.truth is not Truth.UNKNOWN:
                return answer
            second = self._reason(otherwise, context)
            return answer if second.reason in ("no_evidence", "entity_not_found") else second
        if self._layers and self._layers_affect(query, otherwise):
            if otherwise is not None:
                return self._reason(otherwise, context)
            explanation = "It is a question about events, which a layer of facts does not change. Assume an event."
            return unsupported("assumption_not_applicable", explanation)
        answer = self.views.world.answer(query, context)
        if otherwise is None or answer.verdict is Verdict.CONFLICTING:
            return answer
        stated = self._stated_relations()
        if answer.verdict is Verdict.SUPPORTED:
            may_matter = not stated.isdisjoint(relations_of(otherwise))
        else:
            may_matter = bool(stated or (isinstance(otherwise, Claim) and otherwise.given))
        return reconciled(answer, self._reason(otherwise, context)) if self._layers or may_matter else answer

    def _guess_relation(self, query: Select, context: Context) -> Answer:
        """Tries each preposition that the question may have left out. The answer is at most plausible.

        "Where does Ann work?" may mean WORKS_AT, but "Ann works at night" has that relation too.
        """
        answers = [(way, self._reason(Select(way, query.want), context)) for way in (query.patterns, *query.rivals)]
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

    def _layers_affect(self, query: Query, otherwise: Claim | Select | None) -> bool:
        """Whether a layer has a relation that the query asks about. The world cannot see layers; the reasoner can."""
        supposed = {keyword(fact.relation) for layer in self._layers for fact in (*layer.adds, *layer.hides)}
        return not supposed.isdisjoint(relations_of(query if otherwise is None else otherwise))

    def _reason(self, query: Claim | Select, context: Context) -> Answer:
        from pybrain.reason import TheoryLayer

        if isinstance(query, Claim):
            given = [TheoryLayer("the question", query.given)] if query.given else []
            answer = self.reasoner.query(query.fact, want=(), at=context, context_stack=[*self._layers, *given])
            return with_exception(answer, self._find_exception(query, context)) if query.universal else answer
        # In English, "in version 2" is said once, of the whole question.
        said = (pair for pattern in query.patterns for pair in (pattern.qualifiers or {}).items())
        qualifiers = {name: value for name, value in said if name != RESULT}
        return self.reasoner.query(
            *query.patterns, want=query.want, qualifiers=qualifiers, at=context, context_stack=self._layers
        )

    def _find_exception(self, claim: Claim, context: Context) -> Answer:
        """Whether some known member is denied what is claimed of all."""
        from pybrain.reason import TheoryLayer

        fact, member = claim.fact, "?member"
        kinds = [replace(one, subject=member) for one in claim.given if one.subject == fact.subject]
        others = [TheoryLayer("the question", tuple(one for one in claim.given if one.subject != fact.subject))]
        denial = replace(fact, subject=member, negated=not fact.negated)
        return self.reasoner.query(*kinds, denial, want=(), at=context, context_stack=[*self._layers, *others])
