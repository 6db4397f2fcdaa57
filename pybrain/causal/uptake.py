"""The evidence that a game master's line takes up what a player set out to do, and does not only come next."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from pybrain.causal.cues import CLAUSE, Cues
from pybrain.causal.links import IntentType
from pybrain.causal.replies import reader_for
from pybrain.causal.words import narration, plain, vocabulary, without_directions
from pybrain.records import Line

ENOUGH = 2
"""The least evidence for a link."""
PLAIN = 3
"""With so much, the reply plainly takes the intent up."""

ROLL_REACH = 3
"""How many lines back a roll may lie that still waits for its outcome."""
CUT_OFF = ("--", "—", "–")
_OPENING = 240
"""How many characters of a reply count. A long one moves on to other matters."""
_FRAGMENT = 10
"""A line that is cut off within so many words has told nothing."""
_TALK_REACH = 4
"""For how many lines a character who has spoken waits for an answer."""
_QUOTES = ('"', "“", "”")
_ENDING = re.compile(r"(?<=...)(?:(.)\1(?=ing|ed))?(?:ing|ed|es|e|s|'s)?\Z")
_ABOUT_PEOPLE = r"\A (?:so )?(?:he|she|they)(?:'s|'re)? |\A (?:[^ .?]+ ){0,8}(?<! of )you(?:r|'re)? "
_RULES = r"\A (?:$gm_aside|(?:[^ .]+ ){0,6}$rules)"
_SETS_OFF = r" (?:let's|we|we'll|we should|we're going to) (?:$adverbs)?$setting_off(?!ahead |with )"
_SPEAKS = " (?:(?:i|we|i'll|i'd|we're|will|and|to|be) (?:$adverbs)?$speech(?!(?<=want |like )to )|(?:him|her|them) )"
_TO_YOU = r" (?:i|we)(?:'[a-z]+)? (?:[^ .,?]+ ){0,8}your? "
_OUTRIGHT = (
    rf"{CLAUSE}(?:$request|(?:i|we) (?:$adverbs){{0,2}}(?!$not_actions)"
    "|(?:i'm|i am) (?:$adverbs)?(?:going to|gonna) (?!be ))"
)


class _Reply(NamedTuple):
    """The start of a game master's line, in plain form and without the "okay" that it may open with."""

    told: str
    narrated: str
    """The same, without what a character says."""
    opens_in_character: bool
    calls_for_roll: bool
    is_false_start: bool


class Uptake:
    """`said` has the plain form of each line."""

    def __init__(self, lines: Sequence[Line], said: Sequence[str], gms: frozenset[str], cues: Cues) -> None:
        self._lines, self._said, self._gms, self._cues = lines, said, gms, cues
        self._reader = reader_for(cues)
        self._common = {word.strip() for word in cues["common"]}
        self._reply = cache(self._read)

    def evidence(self, intent: int, reply: int, intents: Mapping[int, IntentType]) -> int:
        """The sum of the signs for and against. They were weighed on model-labelled links of recorded games."""
        actor, between = self._lines[intent].speaker, range(intent + 1, reply)
        turns = [at for at in between if self._lines[at].speaker in self._gms]
        own = [at for at in between if self._lines[at].speaker == actor]
        has_moved_on = any(at in intents for at in own) or any(map(self._settles, turns))
        if has_moved_on or not self._responds(intent, reply):
            return 0
        has_rolled = any(self._reader.reports_roll(self._said[at]) for at in own)
        return (
            self._intent_signs(intent)
            + self._reply_signs(intent, intents[intent], reply)
            + 2 * (has_rolled and bool(turns))  # "Go ahead", the dice, and now what came of them.
            - (len(own) + len(turns) < len(between))  # Others have spoken since.
            - 5 * self._is_busy(intent, reply)
        )

    def _intent_signs(self, intent: int) -> int:
        """How surely the line is meant for the game master, and is not talk in character."""
        said = self._said[intent]
        if self._cues.has(said, _OUTRIGHT):
            return 2
        earlier = reversed(self._lines[max(intent - _TALK_REACH, 0) : intent])
        in_talk = next((line.text.endswith(_QUOTES) for line in earlier if line.speaker in self._gms), False)
        return 1 - self._cues.has(said, _TO_YOU) - in_talk

    def _reply_signs(self, intent: int, kind: IntentType, reply: int) -> int:
        has, said, answer = self._cues.has, self._said[intent], self._said[reply]
        read = self._reply(reply)
        if read.calls_for_roll:
            rolling = self._rollers(reply)
            is_anothers = rolling and self._lines[intent].speaker not in rolling and not has(answer, " $to_several")
            return -3 if is_anothers else 4
        told, narrated = read.told, read.narrated
        is_request = kind == "request" or has(said, f"{CLAUSE}$request")  # "I hold on to it. Can I look inside?"
        shared = len(self._topics(said) & self._topics(told or answer[:_OPENING]))
        signs = (
            (2, shared > 0),
            (1, shared > 1),
            (1, self.is_about_people(narrated)),
            (2, has(narrated, " you ") and has(said, _SETS_OFF)),
            (1 if is_request or has(said, _SPEAKS) else -1, read.opens_in_character),
            (-3, has(narrated, r"\A $interruption")),
            (-3, not is_request and self.is_about_rules(narrated)),
            (-1, said.endswith("? ") and not is_request),  # The question will be answered first.
            (-3, reply > intent + 1 and self._reader.is_yes_or_no(answer)),  # Somebody asked something in between.
        )
        return sum(weight for weight, is_seen in signs if is_seen)

    def _read(self, reply: int) -> _Reply:
        text = self._lines[reply].text
        spoken = without_directions(text)
        outside = narration(spoken)
        said = self._said[reply] if spoken == text else plain(spoken)
        told = narrated = self._reader.substance(said)[:_OPENING]
        if outside != spoken:  # A character's question is an answer.
            told = self._reader.substance(said.replace("?", "."))[:_OPENING]
            narrated = self._reader.substance(plain(outside))[:_OPENING]
        return _Reply(
            told,
            narrated,
            opens_in_character=outside != spoken and (not narrated or spoken.lstrip(", ").startswith(_QUOTES)),
            calls_for_roll=bool(self._reader.calls_for_roll(said, 0, _OPENING)),
            is_false_start=text.endswith(CUT_OFF) and len(vocabulary(told)) <= _FRAGMENT,
        )

    def _responds(self, intent: int, reply: int) -> bool:
        """Whether the reply is more than an "okay", a false start, the player's own words, or the turn handed on."""
        read = self._reply(reply)
        if read.calls_for_roll:
            return True
        if not read.told:
            asked = self._said[reply]
            wants_detail = self._topics(asked) - self._topics(self._said[intent]) and self.only_asks(reply)
            return reply == intent + 1 and bool(wants_detail) and not self._cues.has(asked, " $prompts")
        first, _, rest = read.told.lstrip(" .,").replace(".", ",").partition(",")
        is_echo = first in self._said[intent] and not self._reader.substance(f" . {rest.lstrip()}")
        return not read.is_false_start and (not is_echo or self._cues.has(read.told, " $yes_no"))

    def _settles(self, reply: int) -> bool:
        """Whether the game master has answered with this line, or has moved on."""
        read = self._reply(reply)
        return read.calls_for_roll or bool(read.told and not read.is_false_start and not self.is_about_rules(read.told))

    def told(self, reply: int) -> str:
        """The start of what a line tells, in plain form. It is empty if the line only acknowledges or asks."""
        return self._reply(reply).told

    def only_asks(self, reply: int) -> bool:
        """Whether the game master, and no character, asks something and tells nothing."""
        return "?" in narration(self._lines[reply].text) and not self.told(reply)

    def is_about_people(self, told: str) -> bool:
        return self._cues.has(told, _ABOUT_PEOPLE)

    def is_about_rules(self, told: str) -> bool:
        return self._cues.has(told, _RULES)

    def singles_out(self, intent: int, rivals: Sequence[int], reply: int) -> bool:
        """Whether the reply calls for this player's dice, or has words of this intent and none of its rivals'."""
        if self._reply(reply).calls_for_roll and (rolling := self._rollers(reply)):
            others = (self._lines[at].speaker for at in rivals)
            return self._lines[intent].speaker in rolling and rolling.isdisjoint(others)
        ours, told = self._topics(self._said[intent]), self.told(reply)
        if not (shared := ours & self._topics(told.partition(".")[0])):
            return False
        theirs = self._topics(" ".join(self._said[at] for at in rivals))
        return bool(shared - theirs) and not self._topics(told) & (theirs - ours)

    def _rollers(self, call: int) -> set[str]:
        """The players who answer a call for a roll with their dice."""
        following = range(call + 1, min(call + 1 + ROLL_REACH, len(self._lines)))
        players = takewhile(lambda at: self._lines[at].speaker not in self._gms, following)
        return {self._lines[at].speaker for at in players if self._reader.reports_roll(self._said[at])}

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
        return {_stem(word) for word in set(line.split()) - self._common if len(word) > 2}


@lru_cache(1 << 14)
def _stem(word: str) -> str:
    return _ENDING.sub(r"\1", word, count=1)
