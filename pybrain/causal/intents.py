"""What a line sets out to do or to learn. A line has one intent at most."""

from __future__ import annotations

from pybrain.causal.cues import Cues
from pybrain.causal.links import IntentType
from pybrain.causal.words import MARKS, Phrases, is_negation, opens_clause, positions

_OPENINGS: dict[str, IntentType] = {
    "request": "request",
    "please": "request",
    "propose": "propose",
    "declare": "declare",
    "progressive": "declare",
}
_VERBS_IN_LY = frozenset({"fly", "apply", "reply", "rally", "supply", "bully", "tally", "ply", "comply", "sully"})
_VERBS_IN_ED = frozenset({"feed", "speed", "proceed", "shed", "shred", "embed", "bleed", "heed", "seed", "sled", "bed"})
_REACH = 40
"""How many words are read from where an intent might start, so that a line of any length takes linear time."""


class IntentDetector:
    """At a game, an action outranks a question in the same line. Elsewhere whatever asks is a question."""

    def __init__(self, cues: Cues, *, game: bool) -> None:
        self._cues = cues
        self._game = game
        self._fillers = cues["fillers"]
        self._openings: dict[str, list[tuple[str, Phrases]]] = {}
        for name in _OPENINGS:
            for word in cues[name].first_words:
                self._openings.setdefault(word, []).append((name, cues[name]))
        self._first_words = frozenset(self._openings)

    def detect(self, words: list[str], names: Phrases) -> IntentType | None:
        """`names` are those of the speaker, who at a game may tell of their character in the third person."""
        if not self._game:
            return "question" if self._asks(words) else self._action(words)
        return self._action(words) or self._narration(words, names) or ("question" if self._asks(words) else None)

    def _action(self, words: list[str]) -> IntentType | None:
        for at in positions(words, self._first_words):
            if opens_clause(words, at, self._fillers) and (kind := self._opened(words[at : at + _REACH])):
                return kind
        return None

    def _opened(self, words: list[str]) -> IntentType | None:
        """The intent that `words` open with. The longest cue decides: "I'm going to be sick" is not "I'm going"."""
        length, name = max([(phrases.starts(words, 0), name) for name, phrases in self._openings[words[0]]])
        at = self._after_adverbs(words, length)
        if not length or at == len(words) or words[at] in MARKS:
            return None
        if at > length and name == "progressive" and words[at] in ("going", "gonna"):
            return self._opened(words[:length] + words[at:])
        if self._cues["idioms"].starts(words[:length] + words[at:], 0) > length:
            return None
        if name == "request":
            return "request"
        if not self._is_action(words, at, "ing" if name == "progressive" else ""):
            return None
        kind = _OPENINGS[name]
        return None if kind == "declare" and _ends_asking(words) else kind

    def _narration(self, words: list[str], names: Phrases) -> IntentType | None:
        for start in positions(words, names.first_words):
            clause = words[start : start + _REACH]
            if opens_clause(words, start, self._fillers) and (length := names.starts(clause, 0)):
                at = self._after_adverbs(clause, length)
                if at < len(clause) and self._is_action(clause, at, "s") and not _ends_asking(clause):
                    return "declare"
        return None

    def _after_adverbs(self, words: list[str], at: int) -> int:
        while at < len(words) and not self._cues["not_actions"].starts(words, at):
            word = words[at]
            length = self._cues["adverbs"].starts(words, at) or (word.endswith("ly") and word not in _VERBS_IN_LY)
            if not length:
                break
            at += length
        return at

    def _is_action(self, words: list[str], at: int, ending: str) -> bool:
        """Whether `words[at]` can be a verb of action with this `ending`, in the present tense."""
        verb, states = words[at], self._cues["not_actions"]
        if not verb.isalpha() or not verb.endswith(ending) or is_negation(verb) or states.starts(words, at):
            return False
        if not ending:
            return not verb.endswith("ed") or verb in _VERBS_IN_ED
        stem = verb.removesuffix(ending)
        return not any([form] in states for form in (stem, stem + "e", stem[:-1] if stem[-2:] == stem[-1:] * 2 else ""))

    def _asks(self, words: list[str]) -> bool:
        """Whether a sentence ends in a question mark that asks something, or opens as a question does."""
        start = 0
        for end in [*(at for at, word in enumerate(words) if word in ".?"), len(words)]:
            if end > start and self._is_question(words[start:end], end < len(words) and words[end] == "?"):
                return True
            start = end + 1
        return False

    def _is_question(self, sentence: list[str], marked: bool) -> bool:
        at = self._fillers.skip(sentence)
        if marked:
            last_clause = sentence[len(sentence) - sentence[::-1].index(",") :] if "," in sentence else sentence
            idle = self._cues["not_questions"]
            return at < len(sentence) and last_clause not in idle and sentence[at:] not in idle
        if sentence[at + 1 : at + 2] == [","]:  # Someone is addressed first.
            at = self._fillers.skip(sentence, at + 1)
        length = self._cues["question"].starts(sentence, at)
        return length > 0 and at + length < len(sentence) and sentence[-1] != ","


def _ends_asking(words: list[str]) -> bool:
    return "?" in words and next(word for word in words if word in MARKS) == "?"
