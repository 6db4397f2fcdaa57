"""Finds the scenes, attempts, names and open questions of a recap."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from pybrain.causal.cues import CLAUSE, compile_cues
from pybrain.causal.extraction import Extraction
from pybrain.causal.intents import detector_for
from pybrain.causal.links import CausalLink
from pybrain.causal.mask import get_exclusion_reasons
from pybrain.causal.names import introduced
from pybrain.causal.outcomes import follow
from pybrain.causal.recap import Attempt, Introduction, Quote, Recap, RecapScene
from pybrain.causal.recap_text import render
from pybrain.causal.replies import reader_for
from pybrain.causal.scenes import scene_starts
from pybrain.causal.words import plain, without_directions

_SENTENCE_START = re.compile(r"""\A\s*|(?:(?<=[.!?])|(?<=[.!?]["”)]))\s+(?=\S)""")
_FOR_THE_GM = f"{CLAUSE}(?:$request_or_question|i (?!$not_actions)|i'm going to )(?:[^ .?]+ ){{2}}"
_GREETINGS = 6
_NARRATION = 300
"""A game may open with a few greetings. The first line of so many characters sets the stage."""
_WAIT = 3
"""For how many lines an answer may still come."""


class Recapper:
    """`steps` has the step of each line."""

    def __init__(self, extraction: Extraction, steps: Sequence[int]) -> None:
        self._extraction, self._whole, self._steps = extraction, extraction.with_fights(), steps
        self._lines, self._cues = extraction.lines, compile_cues(extraction.settings.cues)
        self._reader, self._detector = reader_for(self._cues), detector_for(self._cues)

    def recap(self) -> Recap:
        names = (
            Introduction(name, self._quote(index, re.compile(re.escape(name)).search), mentions)
            for name, index, mentions in introduced(self._whole)
        )
        intents = {link.intent_anchor_index for link in self._whole}
        unanswered = (self._intent(link) for link in self._whole if self._is_passed_over(link, intents))
        found = Recap(self._extraction.mask.session_id, tuple(self._scenes()), tuple(names), tuple(unanswered))
        return replace(found, text="\n".join(render(found)))

    def _scenes(self) -> Iterator[RecapScene]:
        starts = scene_starts(self._extraction)
        attempts: list[list[Attempt]] = [[] for _ in starts]
        for link, roll, outcome in follow(self._whole):
            if link.intent_strength == "strong":
                dice = None if roll is None else self._quote(roll, self._reports_roll, last=True)
                result = None if outcome is None else self._quote(outcome, self._tells)
                scene = bisect_right(starts, link.intent_anchor_index) - 1
                attempts[scene].append(Attempt(link.actor, self._intent(link), dice, result))
        for start, stop, tried in zip(starts, [*starts[1:], len(self._lines)], attempts, strict=True):
            if played := [index for index in range(start, stop) if self._whole.mask.eligible[index]]:
                is_fight = "combat" in get_exclusion_reasons(self._extraction.mask, start)
                yield RecapScene(played[0], played[-1], is_fight, self._opening(played), tuple(tried))

    def _opening(self, played: list[int]) -> Quote:
        """The game master's recap or first long narration, if one comes soon, or else the first that is told."""
        told = list(islice((at for at in played if self._is_gm(at) and self._tells(self._lines[at].text)), _GREETINGS))
        if told and self._recalls(self._lines[told[0]].text):
            return self._quote(told[0], self._recalls)
        sets_stage = (at for at in told if len(self._lines[at].text) > _NARRATION)
        is_first = not any(self._whole.mask.eligible[: played[0]])
        return self._quote(next(chain(sets_stage if is_first else (), told, played)), self._tells)

    def _is_passed_over(self, link: CausalLink, intents: set[int]) -> bool:
        """Whether it was meant for the game master, who stays silent, and the next player has their own concern."""
        index, said = link.intent_anchor_index, plain(link.intent_text)
        if link.claimed or not self._extraction.mask.eligible[index]:
            return False
        if link.intent_type == "propose" or self._cues.has(said, " $to_players"):
            return False
        after = range(index + 1, min(index + 1 + _WAIT, len(self._lines)))
        others = [at for at in after if self._lines[at].speaker != self._lines[index].speaker]
        is_for_gm = self._cues.has(said, _FOR_THE_GM)
        return is_for_gm and intents.issuperset(others[:1]) and not any(map(self._is_gm, others))

    def _intent(self, link: CausalLink) -> Quote:
        def has_it(sentence: str) -> bool:
            return self._detector.opens(plain(sentence), link.intent_type)

        return self._quote(link.intent_anchor_index, has_it)

    def _quote(self, index: int, matters: Callable[[str], object], *, last: bool = False) -> Quote:
        """From the first sentence that `matters`, or the `last`, or else the whole line."""
        line = self._lines[index]
        starts = [gap.end() for gap in _SENTENCE_START.finditer(line.text)]
        sentences = list(zip(starts, [*starts[1:], None], strict=True))[:: -1 if last else 1]
        start = next((start for start, stop in sentences if matters(line.text[start:stop])), 0)
        return Quote(index, self._steps[index], line.speaker, line.text[start:])

    def _is_gm(self, index: int) -> bool:
        return self._extraction.is_gm(self._lines[index].speaker)

    def _tells(self, text: str) -> str:
        return self._reader.substance(plain(without_directions(text)))

    def _recalls(self, text: str) -> bool:
        return self._cues.has(plain(text), " $recap")

    def _reports_roll(self, text: str) -> object:
        return self._reader.reports_roll(plain(text))
