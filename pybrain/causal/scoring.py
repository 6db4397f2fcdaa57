"""How well a line answers an intent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from math import fsum, log

from pybrain.causal.addressees import Addressees
from pybrain.causal.links import Candidate
from pybrain.causal.replies import ReplyReader
from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import MARKS, vocabulary


class Scorer:
    """score = distance_score × (1 + lexical_score × weight) × monologue_factor + the boosts"""

    def __init__(
        self,
        said: Sequence[str],
        settings: LinkSettings,
        reader: ReplyReader,
        addressees: Addressees | None,
        is_taken_up: Callable[[int, int], bool],
    ) -> None:
        self._said, self._settings, self._addressees = said, settings, addressees
        self._is_yes_or_no, self._is_taken_up = reader.is_yes_or_no, is_taken_up
        self._nearness = [
            1 / (1 + (distance / settings.half_distance) ** settings.steepness)
            for distance in range(settings.k_local + 1)
        ]
        boosts = settings.answer_boost + settings.uptake_boost + (settings.addressee_boost if addressees else 0.0)
        self.ceilings = [near * (1 + settings.lexical_weight) + boosts for near in self._nearness]
        """By distance, a score that no line at that distance or beyond can exceed."""
        self._weights = _inverse_frequencies(said) if settings.idf else None

    def candidate(self, intent: int, reply: int, taken_by: int | None = None) -> Candidate:
        settings, said = self._settings, self._said[reply]
        near = self._nearness[reply - intent]
        lexical = self._overlap(vocabulary(self._said[intent]), vocabulary(said))
        answer = settings.answer_boost if self._is_yes_or_no(said) else 0.0
        addressee = settings.addressee_boost * self._addressees.agreement(intent, reply) if self._addressees else 0.0
        brevity = self._brevity(said) if settings.penalize_monologues else 1.0
        uptake = settings.uptake_boost if self._is_taken_up(intent, reply) else 0.0
        score = near * (1 + lexical * settings.lexical_weight) * brevity + answer + addressee + uptake
        return Candidate(reply, reply - intent, near, lexical, answer, addressee, brevity, score, taken_by, uptake)

    def _overlap(self, asked: set[str], said: set[str]) -> float:
        shared = asked & said
        if not shared:
            return 0.0
        if self._weights is None:
            return len(shared) / max(len(asked), len(said))
        # fsum is exact, so the order of a set does not show in the result.
        common, *wholes = (fsum(map(self._weights.__getitem__, words)) for words in (shared, asked, said))
        return common / max(wholes)

    def _brevity(self, said: str) -> float:
        """1, or for a line that outgrows `monologue_words` the share of it that they are."""
        length, limit = sum(word not in MARKS for word in said.split()), self._settings.monologue_words
        return 1.0 if length <= limit else limit / length


def _inverse_frequencies(lines: Sequence[str]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(map(vocabulary, lines)))
    return {word: log(1 + len(lines) / count) for word, count in counts.items()}
