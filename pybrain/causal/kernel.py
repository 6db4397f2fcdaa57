"""The two passes that give each intent its consequence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter

from pybrain.causal.links import Candidate, ClaimReason, IntentDebugTrace, IntentType
from pybrain.causal.scoring import Scorer
from pybrain.causal.settings import LinkSettings

_SCORE = attrgetter("score")


def allocate(
    intents: Mapping[int, IntentType], replies: Callable[[int], Iterable[int]], scorer: Scorer, settings: LinkSettings
) -> Iterator[tuple[IntentDebugTrace, Candidate | None]]:
    """Strong intents choose first, in line order, and keep what they claim. Weak ones may share a line."""
    holders: dict[int, int] = {}
    for strong, threshold in ((True, settings.strong_threshold), (False, settings.weak_threshold)):
        if not strong and settings.share_with_strong:
            holders = {}
        for index, kind in intents.items():
            if (kind != "question") == strong:
                candidates = tuple(scorer.candidate(index, reply, holders.get(reply)) for reply in replies(index))
                passing = [candidate for candidate in candidates if candidate.score >= threshold]
                winner = max((one for one in passing if one.taken_by is None), key=_SCORE, default=None)
                reason: ClaimReason
                if passing:
                    reason = "best_score" if max(passing, key=_SCORE) is winner else "strong_precedence"
                else:
                    reason = "score_threshold" if candidates else "no_candidate"
                if winner and strong:
                    holders[winner.index] = index
                yield IntentDebugTrace(index, candidates, threshold, winner.index if winner else None, reason), winner
