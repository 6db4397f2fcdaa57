"""Whether a game master's line takes up what a player set out to do, or only happens to come next."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile

from pybrain.causal.cues import CLAUSE, Cues
from pybrain.causal.links import IntentType
from pybrain.causal.replies import reader_for
from pybrain.causal.words import narration, plain, vocabulary, without_directions
from pybrain.records import Line

_OPENING = 240
"""How many characters of a reply count. A long one moves on to other matters."""
_NEAR = 3
"""How far from an intent a call for a roll, or a move of the party, is still taken to answer it."""
ROLL_REACH = 3
"""How many lines back a roll may lie that still waits for its outcome."""
_FLOOR_REACH = 4
"""For how many lines a player keeps the game master's attention."""
_FEW_TOPICS = 3
"""An intent with more words of substance is likely to share one with any line."""
_ENDING = re.compile(r"(?<=...)(?:(.)\1(?=ing|ed))?(?:ing|ed|es|e|s|'s)?\Z")
_RETOLD = r" you(?:'re)? (?:$adverbs_or_before_deed|[a-z]{2,20}ly ){0,4}([a-z]+)"
_ABOUT_OTHERS = r"\A (?:so )?(?:he|she|they)(?:'s|'re)? "
_ABOUT_PEOPLE = rf"{_ABOUT_OTHERS}|\A (?:[^ .?]+ ){{0,8}}(?<! of )you(?:r|'re)? "
_RULES = r"\A (?:$gm_aside|(?:[^ .]+ ){0,6}$rules)"
_ASKS_YOU = r" you(?:r|'re)? [^.?]{0,200}\?"
_INTERRUPTS = r"\A $interruption"
_SETS_OFF = r" (?:let's|we|we'll|we should|we're going to) (?:$adverbs)?$setting_off(?!ahead |with )"
_SPEAKS = " (?:(?:i|we|i'll|i'd|we're|will|and|to|be) (?:$adverbs)?$speech(?!(?<=want |like )to )|(?:him|her|them) )"
_INDEFINITE = r"(?: (?:i'll |we'll |$progressive(?!going )[a-z]+ing )[^.?]{0,80}|\? )(?:[.] )?\Z"
"""A line that ends in an offer, a description or a question."""
_PERMITS = r"\A (?:[.,] |$fillers_or_reactions){1,6}?(?!no one )(?:$yes_no|$permission[.,])"
_FRAGMENT = 5
"""A line that is cut off within so many words has told nothing."""
CUT_OFF = ("--", "—", "–")


class ReplyFit(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """Nothing speaks against it."""
    SHOWN = 2
    """The reply calls for a roll, tells the deed back, or speaks of the same things."""


class Uptake:
    """`said` has the plain form of each line."""

    def __init__(self, lines: Sequence[Line], said: Sequence[str], gms: frozenset[str], cues: Cues) -> None:
        self._lines, self._said, self._gms, self._cues = lines, said, gms, cues
        self._reader = reader_for(cues)
        self._common = {word.strip() for word in cues["common"]}

    def fit(self, intent: int, kind: IntentType, reply: int) -> ReplyFit:
        """The first rule that applies decides."""
        distance, said = reply - intent, self._said[intent]
        if self._cues.has(said, f"{CLAUSE}$request"):  # "I hold on to it. Can I look inside?"
            kind = "request"
        if kind == "request" and distance == 1 and self._cues.has(self._said[reply], _PERMITS):
            return ReplyFit.SHOWN
        if self._reader.calls_for_roll(self._said[reply], 0, _OPENING):
            is_near = distance <= _NEAR or self._has_the_floor(intent, reply)
            is_anothers = self._is_busy(intent, reply) or self._another_rolls(intent, reply)
            return ReplyFit.SHOWN if is_near and not is_anothers else ReplyFit.NONE
        if self._retells(intent, reply):
            return ReplyFit.SHOWN
        if self._is_busy(intent, reply):
            return ReplyFit.NONE
        text = without_directions(self._lines[reply].text)
        narrated = self._reader.substance(plain(narration(text)))
        opens_in_character = distance == 1 and text.lstrip(", ").startswith(('"', "“"))
        if not narrated or opens_in_character:
            speaks = narration(text) != text and self._reader.substance(plain(text).replace("?", "."))
            is_spoken_to = kind == "request" or (kind == "declare" and self._cues.has(said, _SPEAKS))
            if distance == 1 and speaks and is_spoken_to:
                return ReplyFit.POSSIBLE
            if kind != "declare" or not self.is_about_people(narrated):  # The character only talks on.
                return ReplyFit.NONE
        is_fragment = text.endswith(CUT_OFF) and len(vocabulary(narrated)) <= _FRAGMENT
        if is_fragment or self._echoes(said, narrated):
            return ReplyFit.NONE
        return self._narration_fit(intent, kind, reply, narrated[:_OPENING])

    def _narration_fit(self, intent: int, kind: IntentType, reply: int, narrated: str) -> ReplyFit:
        """The further away a reply is, and the less definite the intent, the more has to speak for it."""
        distance, said = reply - intent, self._said[intent]
        if kind == "request" and distance == 1:
            return ReplyFit.POSSIBLE
        if self.is_about_rules(narrated):
            return ReplyFit.NONE
        has_the_floor = self._has_the_floor(intent, reply)
        if distance > 1 and not has_the_floor and self._reader.is_yes_or_no(self._said[reply]):
            return ReplyFit.NONE  # It answers what somebody asked in between.
        topics = self._topics(said)
        is_one_enough = (
            distance == 1 or has_the_floor or (distance == 2 and (kind == "request" or len(topics) <= _FEW_TOPICS))
        )
        if len(topics & self._topics(narrated)) >= (1 if is_one_enough else 2):
            return ReplyFit.SHOWN
        if self._cues.has(narrated, _INTERRUPTS):
            return ReplyFit.NONE
        if distance <= _NEAR and self._cues.has(said, _SETS_OFF) and self._cues.has(narrated, " $scene"):
            return ReplyFit.SHOWN
        if self.is_about_people(narrated) and has_the_floor:
            return ReplyFit.SHOWN
        # After "I bless you", the reply's "you" could be anybody.
        is_clear = kind == "declare" and (" you " not in said or self._cues.has(narrated, _ABOUT_OTHERS))
        if self.is_about_people(narrated) and (distance == 1 or (distance == 2 and is_clear)):
            return ReplyFit.POSSIBLE
        is_vague = kind == "propose" or "?" in narrated or self._cues.has(said, _INDEFINITE)
        return ReplyFit.POSSIBLE if distance == 1 and not is_vague else ReplyFit.NONE

    def told(self, reply: int) -> str:
        """The start of what a line tells, in plain form. It is empty if the line only acknowledges or asks."""
        text = self._lines[reply].text
        spoken = without_directions(text)
        return self._reader.substance(self._said[reply] if spoken == text else plain(spoken))[:_OPENING]

    def only_asks(self, reply: int) -> bool:
        """Whether the game master, and no character, asks something and tells nothing."""
        return "?" in narration(self._lines[reply].text) and not self.told(reply)

    def asks_back(self, intent: int) -> bool:
        """Whether the next line wants to know more of the deed: "I brew a potion", "Do you have a kettle?"."""
        reply = intent + 1
        if not self.only_asks(reply) or self._cues.has(self._said[reply], " $prompts") or self._is_busy(intent, reply):
            return False
        is_answered = any(line.speaker == self._lines[intent].speaker for line in self._lines[reply + 1 : reply + 2])
        return is_answered or self._cues.has(self._said[reply], _ASKS_YOU)

    def is_about_people(self, told: str) -> bool:
        return self._cues.has(told, _ABOUT_PEOPLE)

    def is_about_rules(self, told: str) -> bool:
        return self._cues.has(told, _RULES)

    def singles_out(self, intent: int, rivals: Sequence[int], reply: int) -> bool:
        """Whether the reply opens with words that only this intent has, and has none that only its rivals have."""
        ours, theirs = self._topics(self._said[intent]), self._topics(" ".join(self._said[at] for at in rivals))
        told = self.told(reply)
        first = told.partition(".")[0]
        return bool(self._topics(first) & (ours - theirs)) and not self._topics(told) & (theirs - ours)

    def _retells(self, intent: int, reply: int) -> bool:
        """Whether the reply has the player's own verb: "I climb the wall", "You climb halfway"."""
        verbs = self._topics(" ".join(self._cues.compile(_RETOLD).findall(self.told(reply))))
        return not verbs.isdisjoint(self._topics(self._said[intent]))

    def _echoes(self, said: str, narrated: str) -> bool:
        """Whether the reply only repeats the player's words, perhaps with an "okay"."""
        first, _, rest = narrated.lstrip(" .,").replace(".", ",").partition(",")
        adds_nothing = first in said and not self._reader.substance(f" . {rest.lstrip()}")
        return adds_nothing and not self._cues.has(narrated, " $yes_no")

    def _another_rolls(self, intent: int, call: int) -> bool:
        """Whether a call for one player's roll is answered with another's dice alone."""
        following = range(call + 1, min(call + 1 + ROLL_REACH, len(self._lines)))
        players = takewhile(lambda at: self._lines[at].speaker not in self._gms, following)
        rolling = {self._lines[at].speaker for at in players if self._reader.reports_roll(self._said[at])}
        is_for_several = self._cues.has(self._said[call], " $to_several")
        return bool(rolling) and self._lines[intent].speaker not in rolling and not is_for_several

    def _has_the_floor(self, intent: int, reply: int) -> bool:
        """Whether the game master has turned to this player since, with an "okay" or a question, and no more."""
        pair = {self._lines[intent].speaker, *self._gms}
        if reply > intent + _FLOOR_REACH or self._lines[reply - 1].speaker not in pair:
            return False
        turns = [index for index in range(intent + 1, reply) if self._lines[index].speaker in self._gms]
        return bool(turns) and not any(map(self.told, turns))

    def _is_busy(self, intent: int, reply: int) -> bool:
        """Whether the game master owes another player the outcome of a roll, or is finishing a sentence."""
        actor = self._lines[intent].speaker
        for index in reversed(range(max(intent - ROLL_REACH, 0), reply)):
            line = self._lines[index]
            if line.speaker in self._gms:
                if line.text.endswith(CUT_OFF) and self._lines[reply].text.startswith(CUT_OFF):
                    return True
                if self.told(index):
                    return False
            elif line.speaker != actor and self._reader.reports_roll(self._said[index]):
                return True
        return False

    def _topics(self, line: str) -> set[str]:
        return {_stem(word) for word in line.split() if len(word) > 2 and word not in self._common}


@lru_cache(1 << 14)
def _stem(word: str) -> str:
    return _ENDING.sub(r"\1", word, count=1)
