"""What an extraction yields: links, and the traces that say how each was chosen."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

IntentType: TypeAlias = Literal["declare", "propose", "request", "question"]
Strength: TypeAlias = Literal["strong", "weak"]
ConsequenceType: TypeAlias = Literal["roll", "information", "deterministic", "commitment", "dm_statement", "none"]
ClaimReason: TypeAlias = Literal["best_score", "strong_precedence", "score_threshold", "no_candidate"]


class CausalLink(Struct, frozen=True, gc=False):
    """An intent and, if it is `claimed`, the line that answered it. Anchors are 0-based positions in the lines."""

    id: str
    session_id: str
    actor: str
    intent_text: str
    intent_type: IntentType
    intent_strength: Strength
    intent_anchor_index: int
    consequence_text: str | None = None
    consequence_type: ConsequenceType = "none"
    consequence_anchor_index: int | None = None
    distance: int | None = None
    score: float | None = None
    claimed: bool = False
    created_at_ms: int = 0
    """Takes no part in equality."""

    def __eq__(self, other: object) -> bool:
        return astuple(self)[:-1] == astuple(other)[:-1] if isinstance(other, CausalLink) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(astuple(self)[:-1])


class Candidate(Struct, frozen=True, gc=False):
    """A line that might answer an intent, with the parts of its score."""

    index: int
    distance: int
    distance_score: float
    lexical_score: float
    answer_boost: float
    addressee_boost: float
    monologue_factor: float
    score: float
    taken_by: int | None = None
    """The strong intent that had claimed the line already, and so put it out of reach."""
    uptake_boost: float = 0.0


class IntentDebugTrace(Struct, frozen=True):
    """How the intent at line `index` came to claim line `claimed_index`, or none.

    The `reason` is `best_score` if it got its first choice, `strong_precedence` if a strong intent had taken that,
    `score_threshold` if no candidate reached `threshold`, and `no_candidate` if there was none.
    """

    index: int
    candidates: tuple[Candidate, ...]
    threshold: float
    claimed_index: int | None
    reason: ClaimReason
