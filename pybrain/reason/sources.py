"""What the engine starts from: facts as their sources hand them over."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from pybrain.model.answer import Answer, Evidence, Truth, Verdict
from pybrain.reason.terms import Case, Term


class Doubt(NamedTuple):
    """Why something is only plausible: an `Answer`'s reason and explanation."""

    reason: str
    explanation: str


PLAUSIBLE_RECORD = Doubt("plausible_evidence", "It rests on a record that is itself only plausible.")


def unsupported(reason: str, explanation: str, provenance: dict[str, Any], truth: Truth = Truth.UNKNOWN) -> Answer:
    return Answer(Verdict.UNSUPPORTED, truth, None, None, (), provenance, reason, explanation)


class Finding(Struct, gc=False):
    """A fact that needs no inference. `note` says more of it, for the proof."""

    subject: Term
    object: Term
    method: str
    evidence: tuple[Evidence, ...] = ()
    case: Case = ()
    doubt: Doubt | None = None
    note: str | None = None


class FactSource(Protocol):
    """Facts at one moment. Relations are given by their keys, and None stands for any term."""

    def provides(self, relation: str) -> bool:
        """False only if it has no such fact, and no denial of one."""

    def relations(self) -> Iterable[str]:
        """Those in which it may describe a name."""

    def has_one_value(self, relation: str) -> bool:
        """Whether it takes the relation as single-valued, though nothing declares that."""

    def find(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterable[Finding]: ...

    def knows(self, name: Term) -> bool: ...

    def spellings(self, name: str) -> Iterable[str]:
        """The names that it knows and that differ from `name` at most in case, spaces and underscores."""
