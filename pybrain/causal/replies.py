"""What kind of answer a line gives."""

from __future__ import annotations

from pybrain.causal.cues import Cues, compile_cues
from pybrain.causal.links import ConsequenceType
from pybrain.causal.words import split_words


def consequence_type(words: list[str], cues: Cues) -> ConsequenceType:
    return "roll" if cues["roll"].count(words) else "dm_statement"


def refuses(reply: str) -> bool:
    """Whether a game master's reply refuses what was declared, or leaves it undecided. In doubt, it does."""
    return compile_cues()["refusal"].count(split_words(reply)) > 0
