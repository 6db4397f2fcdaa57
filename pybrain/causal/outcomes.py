"""Follows an intent past "roll for it" and the dice, to the line that tells what came of it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from pybrain.causal.cues import compile_cues
from pybrain.causal.extraction import Extraction
from pybrain.causal.links import CausalLink
from pybrain.causal.replies import reader_for
from pybrain.causal.uptake import CUT_OFF, Uptake
from pybrain.causal.words import plain_lines

_REACH = 12
"""How many lines may pass between a call for a roll and its outcome."""
_ASIDES = 2
"""How many remarks may come between a line of the game master and the dice or words that continue it."""
_CALL_REACH = 120
"""A line that tells so many characters after the dice has given their outcome, whatever it calls for next."""
_UNFINISHED = 8
"""The most words of a line that is cut off before it has told an outcome."""
_VERDICT = r"\A (?:[^ ]+ ){0,6}?$verdict[.,]"
"""A call that has an outcome too, as in "That hits, roll damage"."""
_TAKES_DICE = rf"{_VERDICT}|\A [.] [0-9]{{1,2}} "
_GO_AHEAD = r"\A (?:[^ ]+ ){0,6}?$permission(?:[.] )?\Z"


class Followed(NamedTuple):
    """A link, with the positions of the line that reports the dice and of the line that tells the outcome."""

    link: CausalLink
    roll: int | None = None
    outcome: int | None = None


def follow(extraction: Extraction) -> Iterator[Followed]:
    """Each link in turn. Where no roll is called for, the outcome is the reply."""
    return map(_RollFollower(extraction).follow, extraction)


class _RollFollower:
    def __init__(self, extraction: Extraction) -> None:
        self._cues = compile_cues(extraction.settings.cues)
        self._lines, self._eligible, self._gms = extraction.lines, extraction.mask.eligible, extraction.gms
        self._said = plain_lines([line.text for line in self._lines])
        self._reader, self._uptake = reader_for(self._cues), Uptake(self._lines, self._said, self._gms, self._cues)
        self._answered = {link.consequence_anchor_index: link for link in extraction}
        self._declared = {link.intent_anchor_index for link in extraction if link.intent_strength == "strong"}

    def follow(self, link: CausalLink) -> Followed:
        call = link.consequence_anchor_index
        if call is None or not self._gms:
            return Followed(link, outcome=call)
        if self._has(call, " $initiative"):  # Those dice decide who acts first, and nothing else.
            return Followed(link)
        if not self._is_call(link, call):
            if not self._uptake.only_asks(call):
                return Followed(link, outcome=self._finished(call))
            call = self._next_by_gm(call)
            if call is None or call in self._answered or not self._reader.calls_for_roll(self._said[call]):
                return Followed(link)
        found = Followed(link)
        while True:  # A hit leads on to a roll for damage.
            if self._has(call, _VERDICT):
                found = found._replace(outcome=call)
            roll, told = self._after(link, call)
            found = found._replace(roll=found.roll or roll)
            if told is None:
                return found
            if not self._reader.calls_for_roll(self._said[told], 0, _CALL_REACH):
                return found._replace(outcome=self._finished(told))
            call = told

    def _is_call(self, link: CausalLink, reply: int) -> bool:
        """Whether the reply leaves it to the dice. If the player answers with them it did, in whatever words."""
        if link.consequence_type == "roll" or (link.intent_type == "declare" and self._has(reply, _GO_AHEAD)):
            return True
        before_next = takewhile(lambda at: self._lines[at].speaker not in self._gms, self._following(reply))
        return any(
            self._is_by(link, at) and at not in self._declared and self._reader.reports_roll(self._said[at])
            for at in islice(before_next, _ASIDES + 1)
        )

    def _after(self, link: CausalLink, call: int) -> tuple[int | None, int | None]:
        """The player's dice, and what the game master says to them. Either is None if other matters come first."""
        roll, is_owed = None, True  # What is said straight after the first dice is about them, in whatever words.
        for index in self._following(call):
            said = self._said[index]
            if self._is_by(link, index) and (self._reader.reports_roll(said) or self._reader.has_figure(said)):
                roll = index
            if self._lines[index].speaker not in self._gms:
                continue
            told = self._uptake.told(index) if roll else ""
            if (other := self._answered.get(index)) and self._is_taken(other, index, roll):
                if other.consequence_type == "roll" and other.intent_strength == "strong":
                    break  # The dice that follow are for that.
            elif roll and self._reader.calls_for_roll(said):
                return roll, index
            elif told and not self._uptake.is_about_rules(told):
                is_outcome = is_owed or self._uptake.is_about_people(told) or self._has(index, _TAKES_DICE)
                return roll, index if is_outcome else None
            is_owed = roll is None
        return roll, None

    def _finished(self, told: int) -> int | None:
        """A condition tells nothing yet. Nor does a short line that is cut off, which may be started again."""
        if self._uptake.told(told).startswith(" if "):
            return None
        text = self._lines[told].text
        if not text.endswith(CUT_OFF) or len(text.split()) > _UNFINISHED:
            return told
        again = self._next_by_gm(told)
        if again is None or again in self._answered:
            return None
        resumed = self._lines[again].text.startswith(CUT_OFF) or self._uptake.is_about_people(self._uptake.told(again))
        return again if resumed else None

    def _next_by_gm(self, index: int) -> int | None:
        near = islice(self._following(index), _ASIDES + 1)
        return next((at for at in near if self._lines[at].speaker in self._gms), None)

    def _is_taken(self, other: CausalLink, reply: int, roll: int | None) -> bool:
        """Whether a line is the reply to `other`. Dice are often reported with a question mark, and ask nothing."""
        if other.intent_anchor_index == roll:
            return other.intent_strength == "weak" and bool(self._reader.is_yes_or_no(self._said[reply]))
        is_direct = other.distance == 1 or self._reader.is_yes_or_no(self._said[reply])
        return bool(other.intent_strength == "strong" or is_direct)

    def _following(self, index: int) -> Iterator[int]:
        return takewhile(self._eligible.__getitem__, range(index + 1, min(index + 1 + _REACH, len(self._lines))))

    def _is_by(self, link: CausalLink, index: int) -> bool:
        return self._lines[index].speaker == self._lines[link.intent_anchor_index].speaker

    def _has(self, index: int, template: str) -> bool:
        return self._cues.has(self._said[index], template)
