"""What a line sets out to do or to learn."""

from __future__ import annotations

from pybrain.causal.cues import Cues
from pybrain.causal.links import IntentType
from pybrain.causal.words import MARKS


def detect_intent(words: list[str], cues: Cues) -> IntentType | None:
    for at in range(len(words)):
        if at == 0 or words[at - 1] in MARKS:
            at = cues["fillers"].skip(words, at)
            for kind in ("request", "propose", "declare"):
                if (length := cues[kind].length_at(words, at)) and not cues["not_actions"].length_at(
                    words, at + length
                ):
                    return kind
    return "question" if "?" in words else None
