"""What kind of answer a line gives."""

from __future__ import annotations

from pybrain.causal.cues import Cues, compile_cues
from pybrain.causal.links import ConsequenceType, IntentType
from pybrain.causal.words import MARKS, is_negation, split_words

_KINDS: tuple[ConsequenceType, ...] = ("information", "deterministic", "commitment")
_NOT_ANSWERS = (["no", "one"], ["no", "longer"], ["no", "sooner"], ["no", "matter"])


def is_yes_or_no(words: list[str], cues: Cues) -> bool:
    """Whether the line opens with a yes or a no, perhaps after an "oh" or a "well"."""
    at = 0
    while at < len(words):
        if cues["yes_no"].starts(words, at):
            return words[at : at + 2] not in _NOT_ANSWERS
        length = words[at] == "," or cues["fillers"].starts(words, at)
        if not length:
            break
        at += length
    return False


def is_reaction(words: list[str], cues: Cues) -> bool:
    """Whether the line says nothing: it has only punctuation, laughter and the like."""
    at = 0
    while at < len(words) and (length := words[at] in MARKS or cues["reactions"].starts(words, at)):
        at += length
    return at == len(words)


def consequence_type(intent: IntentType, words: list[str], cues: Cues) -> ConsequenceType:
    """A call for a roll outranks the rest, since it leaves the outcome open. Otherwise the earliest cue decides."""
    if cues["roll"].occur(words):
        return "roll"
    if intent == "question" and is_yes_or_no(words, cues):
        return "information"
    found = [(at, kind) for kind in _KINDS for at in cues[kind].find(words)]
    return min(found)[1] if found else "dm_statement"


def refuses(reply: str) -> bool:
    """Whether a game master's reply refuses what was declared, or leaves it undecided. In doubt, it does."""
    words, cues = split_words(reply), compile_cues()
    return (
        is_reaction(words, cues)
        or "?" in words
        or any(map(is_negation, words))
        or cues["roll"].occur(words)
        or cues["refusal"].occur(words)
    )
