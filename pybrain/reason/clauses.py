"""Rules as the solver runs them. Users' rules and relations' properties all become Horn clauses over pairs."""

from __future__ import annotations

from enum import Enum, auto
from typing import Final, NamedTuple

from msgspec import Struct

from pybrain.core.doubt import Doubt
from pybrain.model.answer import Evidence
from pybrain.reason.terms import Case, Term


class Level(Enum):
    """What a predicate says of its relation. Only the first two are claims; proofs leave the others out."""

    WHOLE = auto()
    """All that follows."""
    LINK = auto()
    """Of a transitive relation, what follows without transitivity."""
    PATH = auto()
    """One link after another."""
    EXCLUDES = auto()
    """The subject is, or is of, a kind that is disjoint with the object."""
    OPERAND = auto()
    """The object is the subject itself, or its value."""
    EVALUATION = auto()
    """A plugin computes that it holds."""
    DIFFERENT = auto()
    """The two values are not the same."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and every goal is hashed.


CLAIMS: Final = (Level.WHOLE, Level.LINK)


class Predicate(NamedTuple):
    relation: str
    negated: bool = False
    level: Level = Level.WHOLE

    def opposite(self) -> Predicate:
        return Predicate(self.relation, not self.negated)


class Premise(Struct, frozen=True):
    """Its terms may be variables. It is to hold in the `case`, whatever the question says of those qualifiers."""

    predicate: Predicate
    subject: Term
    object: Term
    case: Case = ()
    result: Term | None = None


class HornClause(Struct, eq=False):
    """Concludes `subject` and `object`, in the `case`. With no `method`, it hands on its one premise's derivation."""

    subject: Term
    object: Term
    premises: tuple[Premise, ...]
    method: str | None = None
    evidence: tuple[Evidence, ...] = ()
    case: Case = ()
    doubt: Doubt | None = None
    costly: bool = False
    """It is tried only when nothing else is left to try."""
    plans: dict[tuple[bool, bool], tuple[int, ...]] = {}
    """The order of its premises, by whether the goal gives the subject and the object."""


class Derivation(Struct, eq=False):
    """One way in which a pair follows: in the `case`, for a goal whose own qualifiers are the `context`."""

    predicate: Predicate
    subject: Term
    object: Term
    method: str
    premises: tuple[Derivation, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    case: Case = ()
    context: Case = ()
    doubt: Doubt | None = None
    note: str | None = None
    result: Term | None = None
    plugin: str | None = None
    confidence: float = 1.0
