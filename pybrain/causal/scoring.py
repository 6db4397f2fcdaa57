"""How well a line answers an intent."""

from __future__ import annotations

from collections.abc import Sequence

from pybrain.causal.cues import Cues
from pybrain.causal.links import Candidate
from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import MARKS


class Scorer:
    def __init__(self, words: Sequence[list[str]], settings: LinkSettings, cues: Cues) -> None:
        self._words, self._settings, self._cues = words, settings, cues

    def candidate(self, intent: int, reply: int, taken_by: int | None) -> Candidate:
        settings = self._settings
        near = 1 / (1 + ((reply - intent) / settings.half_distance) ** settings.steepness)
        asked, said = set(self._words[intent]) - MARKS, set(self._words[reply]) - MARKS
        lexical = len(asked & said) / max(len(asked), len(said), 1)
        answer = settings.answer_boost if self._cues["yes_no"].length_at(self._words[reply], 0) else 0.0
        score = near * (1 + lexical * settings.lexical_weight) + answer
        return Candidate(reply, reply - intent, near, lexical, answer, 0.0, 1.0, score, taken_by)
