"""What the declared properties of relations amount to, as clauses.

Each is written so that following a chain of n links takes about n steps, and not n squared.
"""

from __future__ import annotations

from collections.abc import Iterator

from pybrain.core.doubt import Doubt
from pybrain.model.answer import Evidence
from pybrain.reason.clauses import HornClause, Level, Predicate, Premise
from pybrain.reason.terms import DISJOINT_WITH, HAS_VALUE, IS_A
from pybrain.records import Property

Grounds = tuple[tuple[Evidence, ...], Doubt | None]

X, Y, Z = "?x", "?y", "?z"

_DEFAULTS: tuple[tuple[str, Property], ...] = (
    (IS_A, "transitive"),
    (DISJOINT_WITH, "symmetric"),
    (HAS_VALUE, "single_valued"),
)


class Properties:
    def __init__(self) -> None:
        self._declared: dict[tuple[str, Property], Grounds] = dict.fromkeys(_DEFAULTS, ((), None))
        self._inverses: dict[str, dict[str, Grounds]] = {}
        self._families: dict[str, list[str]] = {}
        self._bases: dict[tuple[str, bool], Predicate] = {}

    def declare(self, relation: str, property: Property, other: str | None, grounds: Grounds) -> None:
        """Of two declarations of one thing, the first counts, unless it is only plausible."""
        if other is None:
            if (known := self._declared.get((relation, property))) is None or known[1]:
                self._declared[relation, property] = grounds
            return
        for one, inverse in ((relation, other), (other, relation)):
            if (known := self._inverses.setdefault(one, {}).get(inverse)) is None or known[1]:
                self._inverses[one][inverse] = grounds

    def has(self, relation: str, property: Property) -> bool:
        return (relation, property) in self._declared

    def grounds(self, relation: str, property: Property) -> Grounds:
        return self._declared[relation, property]

    def inverses(self, relation: str) -> list[str]:
        return list(self._inverses.get(relation, ()))

    def family(self, relation: str) -> list[str]:
        """The relation, its inverses, theirs, and so on. Only for when all has been declared."""
        if (family := self._families.get(relation)) is None:
            family = [relation]
            for member in family:
                family += [other for other in self._inverses.get(member, ()) if other not in family]
            self._families[relation] = family
        return family

    def base(self, relation: str, negated: bool = False) -> Predicate:
        """The predicate that stated facts and users' rules feed."""
        if (base := self._bases.get((relation, negated))) is None:
            chained = not negated and any(self.has(member, "transitive") for member in self.family(relation))
            base = self._bases[relation, negated] = Predicate(relation, negated, Level.LINK if chained else Level.WHOLE)
        return base

    def of_base(self, predicate: Predicate) -> Iterator[HornClause]:
        relation, negated, level = predicate
        if self.has(relation, "symmetric"):
            yield self._clause(relation, "symmetric", Premise(predicate, Y, X))
        for other, (evidence, doubt) in self._inverses.get(relation, {}).items():
            yield HornClause(X, Y, (Premise(Predicate(other, negated, level), Y, X),), "inverse", evidence, doubt=doubt)
        if self.has(relation, "inherited"):
            yield self._clause(relation, "inherited", Premise(self.base(IS_A), X, Z), Premise(predicate, Z, Y))
        if negated and self.has(relation, "asymmetric"):
            yield self._clause(relation, "asymmetric", Premise(Predicate(relation), Y, X))
        if negated and self.has(relation, "single_valued"):
            different = Premise(Predicate(relation, level=Level.DIFFERENT), Z, Y)
            yield self._clause(relation, "single_valued", Premise(Predicate(relation), X, Z), different)

    def of_closure(self, relation: str) -> Iterator[HornClause]:
        """For a relation whose base is its links."""
        yield HornClause(X, Y, (Premise(self.base(relation), X, Y),))
        if self.has(relation, "transitive"):
            yield self._clause(relation, "transitive", Premise(Predicate(relation, level=Level.PATH), X, Y))
        if not self.has(relation, "transitive") or self.grounds(relation, "transitive")[1]:
            for other, (evidence, doubt) in self._inverses.get(relation, {}).items():
                yield HornClause(X, Y, (Premise(Predicate(other), Y, X),), "inverse", evidence, doubt=doubt)

    def of_path(self, path: Predicate, *, share_object: bool) -> Iterator[HornClause]:
        """A path is a link and a shorter path. All the shorter ones share its object, or else its subject."""
        link = self.base(path.relation)
        yield HornClause(X, Y, (Premise(link, X, Y),))
        first, second = (link, path) if share_object else (path, link)
        yield HornClause(X, Y, (Premise(first, X, Z), Premise(second, Z, Y)), "path", costly=True)

    def of_exclusion(self) -> Iterator[HornClause]:
        yield HornClause(X, Y, (Premise(Predicate(DISJOINT_WITH), X, Y),))
        yield HornClause(X, Y, (Premise(self.base(IS_A), X, Z), Premise(_EXCLUDES, Z, Y)), "exclusion")

    def _clause(self, relation: str, property: Property, *premises: Premise) -> HornClause:
        evidence, doubt = self._declared[relation, property]
        return HornClause(X, Y, premises, property, evidence, doubt=doubt)


_EXCLUDES = Predicate(IS_A, level=Level.EXCLUDES)


def disjointness() -> Iterator[HornClause]:
    """Why something is not of a kind."""
    yield HornClause(X, Y, (Premise(_EXCLUDES, X, Y),), "disjoint")
    yield HornClause(X, Y, (Premise(_EXCLUDES, X, Z), Premise(Predicate(IS_A), Y, Z)), "disjoint")


def computation(predicate: Predicate, *, function: bool) -> Iterator[HornClause]:
    """A plugin takes each operand as it is, and by its value. The object of a function is no operand."""
    evaluation, operand = predicate._replace(level=Level.EVALUATION), Predicate("", level=Level.OPERAND)
    if predicate.relation == HAS_VALUE:
        yield HornClause(X, Y, (Premise(evaluation, X, Y),), "computed")
    elif function:
        yield HornClause(X, Y, (Premise(operand, X, "?a"), Premise(evaluation, "?a", Y)), "computed")
    else:
        operands = Premise(operand, X, "?a"), Premise(operand, Y, "?b")
        yield HornClause(X, Y, (*operands, Premise(evaluation, "?a", "?b")), "computed")
