"""The two passes that give each intent its consequence. An intent looks `k_local` lines ahead, so both are linear."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from pybrain.causal.links import Candidate, ClaimReason, IntentDebugTrace, IntentType
from pybrain.causal.scoring import Scorer
from pybrain.causal.settings import LinkSettings


class Allocation:
    """Strong intents choose first, in line order, and each keeps its line to itself. Weak ones may share a line.

    `intents` is in line order, and `replies` gives the lines that might answer one, nearest first.
    """

    def __init__(
        self,
        intents: Mapping[int, IntentType],
        replies: Callable[[int], Iterable[int]],
        scorer: Scorer,
        settings: LinkSettings,
    ) -> None:
        self._intents, self._replies, self._scorer, self._settings = intents, replies, scorer, settings
        self._holders: dict[int, int] = {}
        self.claims: dict[int, Candidate] = {}
        for index, kind in intents.items():
            if kind != "question" and (best := self._best(index, settings.strong_threshold, self._holders)):
                self.claims[index] = best
                self._holders[best.index] = index
        self._closed_to_weak = {} if settings.share_with_strong else self._holders
        for index, kind in intents.items():
            if kind == "question" and (best := self._best(index, settings.weak_threshold, self._closed_to_weak)):
                self.claims[index] = best

    def _best(self, index: int, threshold: float, taken: Mapping[int, int]) -> Candidate | None:
        best, bar = None, threshold
        for reply in self._replies(index):
            if self._scorer.ceilings[reply - index] < bar:
                break
            if reply not in taken:
                candidate = self._scorer.candidate(index, reply)
                if candidate.score > bar or (best is None and candidate.score == bar):
                    best, bar = candidate, candidate.score
        return best

    def trace(self, index: int) -> IntentDebugTrace:
        """Scores every candidate, also those that could not have won."""
        if self._intents[index] == "question":
            threshold, taken = self._settings.weak_threshold, self._closed_to_weak
        else:
            # A later strong intent took nothing from this one.
            threshold = self._settings.strong_threshold
            taken = {line: by for line in self._replies(index) if (by := self._holders.get(line, index)) < index}
        candidates = tuple(self._scorer.candidate(index, reply, taken.get(reply)) for reply in self._replies(index))
        favourite = max(candidates, key=lambda candidate: candidate.score, default=None)
        reason: ClaimReason
        if favourite is None:
            reason = "no_candidate"
        elif favourite.score < threshold:
            reason = "score_threshold"
        else:
            reason = "best_score" if favourite.taken_by is None else "strong_precedence"
        claim = self.claims.get(index)
        return IntentDebugTrace(index, candidates, threshold, claim.index if claim else None, reason)
