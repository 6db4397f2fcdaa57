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

_ASIDE = ", (?:uh |um |er |like |$leading_clause[^.,?]{1,40}), "
_ADVERB = rf"$adverbs|{_ASIDE}|(?!{_VERBS_IN_LY}|(?:on|rare|usual)ly )[a-z]{{2,20}}ly "
_VERB = rf"(?P<adverbs>(?:{_ADVERB}){{0,4}})(?P<verb>[^ ]*)"
_OPENING = rf"{CLAUSE}(?:$leading_clause(?:[^ .,?]+ ){{1,6}}?)??(?P<opening>${'_or_'.join(_OPENINGS)}){_VERB}"
_INSTRUCTION = f"{CLAUSE}(?P<opening>$instruction){_VERB}"
_CHECK = rf" [.] {LEAD}$own_check(?:[^ .,?]+ ){{0,3}}(?:[.,?] )*\Z"
_SOCIAL_ROLL = r" (?>(?:[.,] |$fillers)*)$social_roll"
_SPEECH = 5
"""A plain line with no more spaces than this is a remark, not a speech."""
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
        self._names_check = cues.compile(_CHECK).match
        self._calls_social_roll = cues.compile(_SOCIAL_ROLL).match

    def at_game(self, line: str, names: re.Pattern[str], reply: str) -> IntentType | None:
        """An action outranks a question. A player, who goes by `names`, may also use the third person.

        `reply` is the next line, if that is the game master's. "I'm waiting" describes as often as it declares, and
        "can you help?" is mostly said to another player, so they count only with one. A speech in character is an
        attempt if the reply calls for a roll to persuade.
        """
        if kind := self._action(line, progressive=bool(reply)):
            return kind
        if names.search(line) and self._narrates(line, names):
            return "declare"
        if reply and (self._names_check(line) or self._instructs(line)):
            return "request"
        if self._calls_social_roll(reply) and line.count(" ") > _SPEECH:
            return "declare"
        return "question" if self._asks(line) else None

    def in_chat(self, line: str) -> IntentType | None:
        """Whatever asks is a question, unless it asks for something to be done."""
        if self._instructs(line):
            return "request"
        return "question" if self._asks(line) else self._action(line, progressive=False)

    def opens(self, sentence: str, kind: IntentType) -> bool:
        """Whether this is the sentence of a line that gives it an intent of that kind."""
        return self._asks(sentence) if kind == "question" else self._action(sentence, progressive=True) == kind

    def only_asks(self, line: str) -> bool:
        """Whether the line is a question, and not an answer that goes on to ask something."""
        first = self._cues.compile(r" (?>(?:[.,] |$fillers)*)[^.?]*\?? ?").match(line)
        return first is not None and self._asks(first[0])

    def _instructs(self, line: str) -> bool:
        match = self._cues.compile(_INSTRUCTION).search(line)
        return match is not None and not self._is_idiom(match) and self._is_action(match, "")

    def _asks(self, line: str) -> bool:
        """Whether a question mark ends more than an exclamation, or a sentence opens as a question does."""
        return ("?" in line and line.count("?") > len(self._idle_marks(line))) or self._unmarked(line) is not None

    def _action(self, line: str, *, progressive: bool) -> IntentType | None:
        at = 0
        while match := self._opening(line, at):
            at = match.start() + 1
            if match["adverbs"] and match["verb"] in ("going", "gonna"):  # "I'm just going to" is "I'm going to".
                match = self._opening(f" . {match['opening']}{_from_verb(match)}") or match
            if (progressive or self._lists[match["opening"]] != "progressive") and (kind := self._opened(match)):
                return kind
        return None

    def _opened(self, match: re.Match[str]) -> IntentType | None:
        name = self._lists[match["opening"]]
        if name == "request":  # "Can I" is followed by nothing but a verb, of whatever kind.
            found = match["verb"].isalpha()
        else:
            found = self._is_action(match, "ing" if name == "progressive" else "")
        if not found or self._is_idiom(match):
            return None
        kind = _OPENINGS[name]
        return None if kind == "declare" and _ASKING.match(_from_verb(match)) else kind

    def _narrates(self, line: str, names: re.Pattern[str]) -> bool:
        for name in names.finditer(line):
            match = self._cues.compile(_VERB).match(line, name.end())
            if match and self._is_action(match, "s") and not _ASKING.match(_from_verb(match)):
                before = max(name.start() - _REACH, 0), name.start() + 1
                if self._cues.compile(rf"{CLAUSE}\Z").search(line, *before):
                    return True
        return False

    def _is_idiom(self, match: re.Match[str]) -> bool:
        idiom = self._idiom(match["opening"] + _from_verb(match))
        return idiom is not None and idiom.end() > len(match["opening"])

    def _is_action(self, match: re.Match[str], ending: str) -> bool:
        """Whether the verb of `match` can be one of action with this `ending`, in the present tense."""
        verb = match["verb"]
        if not verb.isalpha() or not verb.endswith(ending) or self._state(match.string, match.start("verb")):
            return False
        if not ending:
            return not verb.endswith("ed") or verb in _VERBS_IN_ED
        stem = verb.removesuffix(ending)
        undoubled = stem[:-1] if stem[-2:] == stem[-1:] * 2 else stem
        return not any(self._state(f"{form} ") for form in (stem, stem + "e", undoubled))


def _from_verb(match: re.Match[str]) -> str:
    at = match.start("verb")
    return match.string[at : at + _REACH]


detector_for = lru_cache(maxsize=16)(IntentDetector)
