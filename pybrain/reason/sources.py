"""What the engine starts from: facts as their sources hand them over."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from msgspec import Struct

from pybrain.core.doubt import Doubt
from pybrain.core.names import NameSource
from pybrain.model.answer import Evidence
from pybrain.reason.terms import Case, Term


class Finding(Struct, gc=False):
    """A fact that needs no inference. `note` says more of it, for the proof."""

    subject: Term
    object: Term
    method: str
    evidence: tuple[Evidence, ...] = ()
    case: Case = ()
    doubt: Doubt | None = None
    note: str | None = None


class FactSource(NameSource, Protocol):
    """Facts at one moment. Relations are given by their keys, and None stands for any term."""

    def provides(self, relation: str) -> bool:
        """False only if it has no such fact, and no denial of one."""

    def relations(self) -> Iterable[str]:
        """The relations of which it may have facts."""

    def has_one_value(self, relation: str) -> bool:
        """Whether it takes the relation as single-valued, though nothing declares that."""

    def find(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterable[Finding]: ...
