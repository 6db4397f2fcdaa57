"""Merging weighted votes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pybrain import _core
from pybrain.memory.localizer import Match
from pybrain.memory.saving import Saveable


class Tally(NamedTuple):
    """A candidate's votes, and their share of all that were cast."""

    candidate: int
    weight: float
    share: float


class Voter(Saveable[_core.VoterHandle]):
    """Merges weighted votes for steps or location keys. A tie goes to the higher: of two steps, the newer."""

    _native_type = _core.VoterHandle

    def __init__(self) -> None:
        self._native = _core.VoterHandle()

    def vote(self, candidate: int, weight: float = 1) -> None:
        """Adds a positive weight to a candidate."""
        self._native.vote(candidate, weight)

    def vote_matches(self, matches: Iterable[Match]) -> None:
        """Votes for each match's end step with its score: one call for each sensor that has a memory of its own."""
        for match in matches:
            self.vote(match.end, match.score)

    def ranking(self, limit: int | None = None) -> list[Tally]:
        """The candidates, heaviest first."""
        return list(map(Tally._make, self._native.rank(limit)))

    @property
    def winner(self) -> int | None:
        """The heaviest candidate, if any vote was cast."""
        return next((tally.candidate for tally in self.ranking(1)), None)

    @property
    def confidence(self) -> float:
        """The winner's share, or 0."""
        return next((tally.share for tally in self.ranking(1)), 0.0)
