"""Which claims are contested: those whose opposite follows too."""

from __future__ import annotations

from collections.abc import Iterable

from pybrain.reason.clauses import CLAIMS, Derivation, Level
from pybrain.reason.properties import Properties
from pybrain.reason.scope import ARBITRARY_MEMBER
from pybrain.reason.solver import Solver
from pybrain.reason.terms import Case, Term

_LONG_CHAIN = 32


class Contradictions:
    def __init__(self, solver: Solver, properties: Properties) -> None:
        self._solver = solver
        self._properties = properties

    def objection(self, derivation: Derivation) -> Derivation | None:
        """A derivation of the opposite, in any case that the goal's context allows."""
        if derivation.predicate.level not in CLAIMS or derivation.method == ARBITRARY_MEMBER:
            return None
        goal = derivation.predicate.opposite(), derivation.subject, derivation.object, derivation.context
        return next(iter(self._solver.solve(goal)), None)

    def rank_long_chains(self, derivations: Iterable[Derivation]) -> None:
        """A link of an asymmetric chain is contested if a path leads back. Rank long chains, to search them once."""
        properties = self._properties
        chains: dict[tuple[str, Case], list[Term]] = {}
        for one in derivations:
            if one.predicate.level is Level.LINK:
                family = min(properties.family(one.predicate.relation))
                chains.setdefault((family, one.context), []).extend((one.subject, one.object))
        for (relation, context), names in chains.items():
            members = properties.family(relation)
            if len(names) > 2 * _LONG_CHAIN and any(properties.has(member, "asymmetric") for member in members):
                for member in members:
                    if properties.has(member, "transitive"):
                        self._solver.rank(member, names, context)
