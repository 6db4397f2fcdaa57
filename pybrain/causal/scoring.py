"""How well a line answers an intent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import fsum, log

from pybrain.causal.cast import Cast
from pybrain.causal.links import Candidate
from pybrain.causal.replies import ReplyReader
from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import MARKS, vocabulary

_SECOND_PERSON = frozenset({"you", "your", "yours", "yourself", "you're", "you've", "you'll", "you'd", "u", "ur"})


class Scorer:
    """score = distance_score × (1 + lexical_score × weight) × monologue_factor + answer_boost + addressee_boost"""

    def __init__(
        self, speakers: Sequence[str], said: Sequence[str], cast: Cast, settings: LinkSettings, reader: ReplyReader
    ) -> None:
        self._speakers, self._said, self._cast, self._settings = speakers, said, cast, settings
        self._is_yes_or_no = reader.is_yes_or_no
        self._nearness = [
            1 / (1 + (distance / settings.half_distance) ** settings.steepness)
            for distance in range(settings.k_local + 1)
        ]
        addressee = settings.addressee_boost if settings.match_addressees else 0.0
        self.ceilings = [
            near * (1 + settings.lexical_weight) + settings.answer_boost + addressee for near in self._nearness
        ]
        """By distance, a score that no line at that distance or beyond can exceed."""
        self._weights = _inverse_frequencies(said) if settings.idf else None

    def candidate(self, intent: int, reply: int, taken_by: int | None = None) -> Candidate:
        settings, said = self._settings, self._said[reply]
        near = self._nearness[reply - intent]
        lexical = self._overlap(vocabulary(self._said[intent]), vocabulary(said))
        answer = settings.answer_boost if self._is_yes_or_no(said) else 0.0
        addressee = settings.addressee_boost * self._addressing(intent, reply) if settings.match_addressees else 0.0
        brevity = self._brevity(said) if settings.penalize_monologues else 1.0
        score = near * (1 + lexical * settings.lexical_weight) * brevity + answer + addressee
        return Candidate(reply, reply - intent, near, lexical, answer, addressee, brevity, score, taken_by)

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
        """Falls from 1 towards a half as a line outgrows `monologue_words`."""
        length, limit = sum(word not in MARKS for word in said.split()), self._settings.monologue_words
        return 1.0 if length <= limit else (1 + limit / length) / 2

    def _addressing(self, intent: int, reply: int) -> int:
        """1 if either line is addressed to the speaker of the other, -1 if either is to someone else, or else 0."""
        actor, replier = self._speakers[intent], self._speakers[reply]
        asked, answered = self._addressees(intent), self._addressees(reply)
        if (asked and replier not in asked) or (answered and actor not in answered):
            return -1
        return 1 if asked or answered else 0

    def _addressees(self, index: int) -> set[str]:
        """Those whom the line calls by name. Failing that, "you" is the last other speaker."""
        speaker, line = self._speakers[index], self._said[index]
        named = self._cast.addressed(line) - {speaker}
        if named or _SECOND_PERSON.isdisjoint(line.split()):
            return named
        earlier = self._speakers[max(index - self._settings.k_local, 0) : index]
        return set([other for other in earlier if other != speaker][-1:])


def _inverse_frequencies(lines: Sequence[str]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(map(vocabulary, lines)))
    return {word: log(1 + len(lines) / count) for word, count in counts.items()}
