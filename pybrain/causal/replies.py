"""What kind of answer a line gives."""

from __future__ import annotations

from functools import lru_cache

from pybrain.causal.cues import Cues, compile_cues
from pybrain.causal.links import ConsequenceType, IntentType
from pybrain.causal.words import plain


class ReplyReader:
    """Reads plain lines."""

    def __init__(self, cues: Cues) -> None:
        self.is_yes_or_no = cues.compile(
            r" (?:[.,] |$fillers_or_reactions){1,6}?(?!no (?:one|longer|sooner|matter) )$yes_no"
        ).match
        """Matches if the line opens with a yes or a no, perhaps after an "oh" or a laugh."""
        self.is_reaction = cues.compile(r" (?>(?:[.,?] |$reactions)*)\Z").match
        """Matches if the line says nothing: it has only punctuation, laughter and the like."""
        self._roll = cues.compile(" $roll").search
        self._kind = cues.compile(" (?=($information_or_deterministic_or_commitment))").search
        self._kinds = {phrase: kind for kind in _KINDS for phrase in cues[kind]}

    def consequence_type(self, intent: IntentType, line: str) -> ConsequenceType:
        """A call for a roll outranks the rest, since it leaves the outcome open. Otherwise the first cue decides."""
        if self._roll(line):
            return "roll"
        if intent == "question" and self.is_yes_or_no(line):
            return "information"
        match = self._kind(line)
        return self._kinds[match[1]] if match else "dm_statement"


_KINDS: tuple[ConsequenceType, ...] = ("commitment", "deterministic", "information")

reader_for = lru_cache(maxsize=16)(ReplyReader)


def refuses(reply: str) -> bool:
    """Whether a game master's reply refuses what was declared, or leaves it undecided. In doubt, it does."""
    line, cues = plain(reply), compile_cues(())
    line = cues.compile(" $closing").sub(" ", line)  # "That is where we stop" ends the evening, not the action.
    return bool(reader_for(cues).is_reaction(line) or cues.compile(r"\?|n't | $roll_or_refusal").search(line))
