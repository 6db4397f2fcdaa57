"""Names as vectors that are made of their facts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from pybrain.core.names import AmbiguousName
from pybrain.errors import InputError
from pybrain.model.values import checked_name
from pybrain.reason.geometry.math_engine import MathEngine, Vector
from pybrain.reason.geometry.retriever import Retriever
from pybrain.reason.geometry.symbols import RelationPermuter, symbols
from pybrain.reason.queries import Theory
from pybrain.reason.solver import Budget, OutOfIterations
from pybrain.reason.sources import Finding
from pybrain.reason.terms import Term, relation_key, value_of
from pybrain.records import Fact


class Profiles:
    """For one question. A name's profile is the sum of its stated facts' objects, each permuted by its relation."""

    def __init__(self, theory: Theory) -> None:
        snapshot, layers, config = theory.snapshot, theory.layers, theory.config
        self.theory = theory
        self.config = config
        self._cached = snapshot.store.cached
        self.permuter = self._cached(RelationPermuter, config, lambda: RelationPermuter(config))
        self._scope = theory.scope()
        self.read = self._scope.read
        masked = set(map(relation_key, layers.masks))
        self._relations = [relation for relation in self._scope.relations() if relation not in masked]
        self._version = snapshot.moment, snapshot.written, list(layers), config
        self._spend = Budget(config.max_reasoner_iterations).spend

    def provenance(self, method: str) -> dict[str, Any]:
        layers, thresholds = self.theory.layers, {"similarity": self.config.min_similarity}
        return {"method": method, "active_layers": layers.names, "mask": layers.masks, "thresholds": thresholds}

    def find(self, relation: str, subject: Term | None, object: Term | None) -> list[Finding]:
        """Stated facts that nobody denies outright."""
        found = []
        for finding in self._scope.stated(relation, False, subject, object):
            self._spend()
            if not any(self._scope.stated(relation, True, finding.subject, finding.object)):
                found.append(finding)
        return found

    def facts(self, subject: Term | None, object: Term | None = None) -> list[tuple[str, Finding]]:
        return [(relation, found) for relation in self._relations for found in self.find(relation, subject, object)]

    def fact(self, relation: str, finding: Finding) -> Fact:
        return Fact(str(finding.subject), self._scope.name_of(relation), value_of(finding.object))

    def vector(self, facts: Iterable[tuple[str, Finding]]) -> Vector:
        pairs = sorted({(relation, str(finding.object)) for relation, finding in facts})
        rows = symbols([name for _, name in pairs], self.config.dimensions, self.config.seed)
        bound = (self.permuter.bind(row, relation) for (relation, _), row in zip(pairs, rows, strict=True))
        return MathEngine.bundle(bound, self.config.dimensions)

    def of_subjects(self, subjects: Sequence[Term] | None = None) -> Retriever:
        """Some profiles, or all."""
        if subjects is not None:
            return Retriever({name: self.vector(self.facts(name)) for name in subjects}, self.config)
        return self._cached(Profiles, self._version, self._all)

    def of_objects(self, relation: str) -> tuple[Retriever, dict[str, Term]]:
        """The symbols of the relation's objects, and the term that each name stands for."""

        def build() -> tuple[Retriever, dict[str, Term]]:
            objects = {str(term): term for term in sorted({one.object for one in self.find(relation, None, None)})}
            return Retriever(objects.keys(), self.config), objects

        return self._cached((Profiles, relation), self._version, build)

    def _all(self) -> Retriever:
        by_subject: dict[Term, list[tuple[str, Finding]]] = {}
        for relation, finding in self.facts(None):
            by_subject.setdefault(finding.subject, []).append((relation, finding))
        return Retriever({name: self.vector(by_subject[name]) for name in sorted(by_subject)}, self.config)


def profile_of(name: str, theory: Theory) -> Vector:
    profiles = Profiles(theory)
    try:
        facts = profiles.facts(profiles.read(checked_name(name, "the name")))
    except AmbiguousName as ambiguous:
        raise InputError(ambiguous.cause) from None
    except OutOfIterations:
        raise InputError(f"{name} has more facts than max_reasoner_iterations allows") from None
    if not facts:
        raise InputError(f"no fact describes {name}")
    return profiles.vector(facts)
