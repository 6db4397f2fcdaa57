"""What a line sets out to do or to learn. A line has one intent at most."""

from __future__ import annotations

import re
from functools import lru_cache

from pybrain.causal.cues import CLAUSE, LEAD, Cues
from pybrain.causal.links import IntentType

# Where two lists have the same cue, the later wins.
_OPENINGS: dict[str, IntentType] = {
    "progressive": "declare",
    "declare": "declare",
    "propose": "propose",
    "please": "request",
    "request": "request",
}
_VERBS_IN_LY = "(?:f|app|rep|ral|supp|bul|tal|comp|sul)ly "
_VERBS_IN_ED = frozenset({"feed", "speed", "proceed", "shed", "shred", "embed", "bleed", "heed", "seed", "sled", "bed"})
_REACH = 200
"""How many characters are read from where an intent might start, so that a line of any length takes linear time."""

_ADVERB = rf"$adverbs|, (?:uh|um|er|like) , |(?!{_VERBS_IN_LY}|(?:on|rare|usual)ly )[a-z]{{2,20}}ly "
_VERB = rf"(?P<adverbs>(?:{_ADVERB}){{0,4}})(?P<verb>[^ ]*)"
_OPENING = rf"{CLAUSE}(?:$leading_clause(?:[^ .,?]+ ){{1,6}}?)??(?P<opening>${'_or_'.join(_OPENINGS)}){_VERB}"
_ASKING = re.compile(r"[^.,?]*(?:, right )?\?")
_IDLE_MARK = rf"[.,?] (?:{LEAD}$not_questions|(?<!, ){LEAD})(?=\?)"
# Someone may be addressed first. A sentence that ends in a comma was cut off.
_UNMARKED = rf"[.?] {LEAD}(?:[^ .,?]+ , {LEAD})?$question[^.?]*[^.,?] (?:[.]|\Z)"


class IntentDetector:
    """Reads plain lines. An opening such as "I'll" counts at the start of any clause, before a verb of action."""

    def __init__(self, cues: Cues) -> None:
        self._lists = {phrase: name for name in _OPENINGS for phrase in cues[name]}
        self._cues = cues
        self._opening = cues.compile(_OPENING).search
        self._idiom = cues.compile("$idioms").match
        self._state = cues.compile("$not_actions").match
        self._idle_marks = cues.compile(_IDLE_MARK).findall
        self._unmarked = cues.compile(_UNMARKED).search

    def at_game(self, line: str, names: re.Pattern[str]) -> IntentType | None:
        """An action outranks a question. A player, who goes by `names`, may also use the third person."""
        if kind := self._action(line):
            return kind
        if names.search(line) and self._narrates(line, names):
            return "declare"
        return "question" if self._asks(line) else None

    def in_chat(self, line: str) -> IntentType | None:
        """Whatever asks is a question."""
        return "question" if self._asks(line) else self._action(line)

    def only_asks(self, line: str) -> bool:
        """Whether the line is a question, and not an answer that goes on to ask something."""
        first = self._cues.compile(r" (?>(?:[.,] |$fillers)*)[^.?]*\?? ?").match(line)
        return first is not None and self._asks(first[0])

    def _asks(self, line: str) -> bool:
        """Whether a question mark ends more than an exclamation, or a sentence opens as a question does."""
        return ("?" in line and line.count("?") > len(self._idle_marks(line))) or self._unmarked(line) is not None

    def _action(self, line: str) -> IntentType | None:
        match = self._opening(line)
        while match:
            at = match.start("verb")
            if kind := self._opened(match["opening"], match["adverbs"], match["verb"], line[at : at + _REACH]):
                return kind
            match = self._opening(line, match.start() + 1)
        return None

    def _opened(self, opening: str, adverbs: str, verb: str, rest: str) -> IntentType | None:
        """`rest` starts with the `verb`."""
        name = self._lists[opening]
        if not verb.isalpha() or ((idiom := self._idiom(opening + rest)) and idiom.end() > len(opening)):
            return None
        if name == "request":
            return "request"
        if adverbs and name == "progressive" and verb in ("going", "gonna"):  # "I'm just going to be late."
            match = self._opening(f" . {opening}{rest}")
            assert match is not None
            return self._opened(match["opening"], "", match["verb"], match.string[match.start("verb") :])
        if not self._is_action(verb, rest, "ing" if name == "progressive" else ""):
            return None
        kind = _OPENINGS[name]
        return None if kind == "declare" and _ASKING.match(rest) else kind

    def _narrates(self, line: str, names: re.Pattern[str]) -> bool:
        for name in names.finditer(line):
            match = self._cues.compile(_VERB).match(line, name.end())
            assert match is not None
            rest = line[match.start("verb") : match.start("verb") + _REACH]
            opens = self._cues.compile(rf"{CLAUSE}\Z").search(line, max(name.start() - _REACH, 0), name.start() + 1)
            if opens and self._is_action(match["verb"], rest, "s") and not _ASKING.match(rest):
                return True
        return False

    def _is_action(self, verb: str, rest: str, ending: str) -> bool:
        """Whether `verb` can be a verb of action with this `ending`, in the present tense."""
        if self._state(rest):
            return False
        if not ending:
            return not verb.endswith("ed") or verb in _VERBS_IN_ED
        stem = verb.removesuffix(ending)
        forms = [stem, stem + "e", *([stem[:-1]] if stem[-2:] == stem[-1:] * 2 else [])]
        return stem != verb and verb.isalpha() and not any(self._state(form + " ") for form in forms)


detector_for = lru_cache(maxsize=16)(IntentDetector)
