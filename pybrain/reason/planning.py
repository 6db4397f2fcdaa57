"""The order in which premises are tried. It decides the cost of a rule, and lets users write them in any order."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from pybrain.model.validation import is_variable
from pybrain.reason.clauses import HornClause, Level, Predicate, Premise
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.properties import Properties
from pybrain.reason.terms import HAS_VALUE, Term


class Planner:
    """Puts first what is most bound, and last what cannot list its own solutions.

    A computation cannot: endless numbers are greater than 5. Nor can a denial: a single-valued relation lacks
    endless values.
    """

    def __init__(
        self, plugins: PluginRegistry, rules: Mapping[tuple[str, bool], list[HornClause]], properties: Properties
    ) -> None:
        self._plugins = plugins
        self._rules = rules
        self._properties = properties

    def plan(self, clause: HornClause, subject_given: bool, object_given: bool) -> tuple[int, ...]:
        if (plan := clause.plans.get((subject_given, object_given))) is None:
            given = [clause.subject] * subject_given + [clause.object] * object_given
            plan = clause.plans[subject_given, object_given] = self.order(clause.premises, given)
        return plan

    def order(self, premises: Sequence[Premise], given: Iterable[Term] = ()) -> tuple[int, ...]:
        if len(premises) == 1:
            return (0,)
        bound: set[Term | None] = set(given)
        waiting, plan = dict(enumerate(premises)), []
        while waiting:
            awaited = {self._output(premise) for premise in waiting.values()} - bound
            plan.append(best := min(waiting, key=lambda index: self._rank(waiting[index], bound, awaited)))
            chosen = waiting.pop(best)
            bound.update((chosen.subject, chosen.object, chosen.result))
        return tuple(plan)

    def _rank(
        self, premise: Premise, bound: Collection[Term | None], awaited: Collection[Term | None]
    ) -> tuple[int, ...]:
        free = [term for term in (premise.subject, premise.object) if is_variable(term) and term not in bound]
        predicate = premise.predicate
        if predicate.level in (Level.EVALUATION, Level.DIFFERENT):
            return (4,) if free else (0,)
        if not free or (free == [self._output(premise)] and not predicate.negated):
            return 0, len(free)
        if predicate.level is Level.OPERAND or not (predicate.negated or self._is_open_ended(predicate)):
            return 1, len(free), predicate.level is Level.PATH
        return 2 + any(term in awaited and term != self._output(premise) for term in free), len(free)

    def _output(self, premise: Premise) -> Term | None:
        """The term that the premise computes."""
        if premise.result or not premise.predicate.relation:
            return premise.result
        return premise.object if self._plugins.is_function(premise.predicate.relation) else None

    def _is_open_ended(self, predicate: Predicate) -> bool:
        return self._plugins.is_computable(predicate.relation) or predicate.relation in self._open_ended

    @cached_property
    def _open_ended(self) -> set[str]:
        """The relations that a rule concludes of variables which none of its premises can list."""
        users: dict[str, list[tuple[str, HornClause]]] = {}
        waiting = [
            (relation, clause) for (relation, negated), some in self._rules.items() if not negated for clause in some
        ]
        for relation, clause in waiting:
            for premise in clause.premises:
                users.setdefault(premise.predicate.relation, []).append((relation, clause))
        found: set[str] = set()
        while waiting:
            relation, clause = waiting.pop()
            if relation not in found and not self._lists_its_conclusions(clause, found):
                found.update(family := self._properties.family(relation))
                waiting += [user for member in family for user in users.get(member, ())]
        return found

    def _lists_its_conclusions(self, clause: HornClause, open_ended: Collection[str]) -> bool:
        listed: set[Term | None] = set()
        for premise in clause.premises:
            relation, negated, _ = premise.predicate
            if negated:
                if any(self._properties.has(one, "single_valued") for one in self._properties.family(relation)):
                    continue
            elif relation in open_ended or (relation != HAS_VALUE and self._plugins.is_computable(relation)):
                listed.add(self._output(premise))
                continue
            listed.update((premise.subject, premise.object))
        return all(term in listed or not is_variable(term) for term in (clause.subject, clause.object))
