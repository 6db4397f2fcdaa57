"""Finds the stretches of a transcript that are not ordinary play: table talk, breaks, fights and noise."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from pybrain.causal.cues import Cues
from pybrain.causal.mask import ExcludedRange
from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import MARKS, is_negation, opens_clause, split_words
from pybrain.records import Line

_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_SILENCE = timedelta(minutes=3)
_NEGATION_REACH = 5


class Regimes:
    """What the game master announces counts only outside quotation marks, where it is no character who speaks."""

    def __init__(
        self, lines: Sequence[Line], words: Sequence[list[str]], gms: frozenset[str], settings: LinkSettings, cues: Cues
    ) -> None:
        self._lines, self._words, self._settings, self._cues = lines, words, settings, cues
        self._gm_lines = [index for index, line in enumerate(lines) if not gms or line.speaker in gms]
        self._gms = gms

    def ranges(self) -> list[ExcludedRange]:
        """Those for the reasons in `settings.detect`."""
        wanted = set(self._settings.detect)
        found = [*self._marked(), *self._noise()]
        if "ooc_soft" in wanted:
            found += (ExcludedRange(index, index, "ooc_soft") for index in self._lines_with("table_talk"))
        if "combat" in wanted:
            found += self._fights()
        if self._gms:
            found += (*self._preamble(), *self._pauses(), *self._scene_changes())
        return [span for span in found if span.reason in wanted]

    def _lines_with(self, name: str) -> list[int]:
        cues = self._cues[name]
        lacks = cues.keys.isdisjoint
        return [index for index, words in enumerate(self._words) if not lacks(words) and cues.occur(words)]

    def _narration(self, index: int) -> list[str]:
        text = self._lines[index].text
        return split_words(_QUOTED.sub(",", text)) if '"' in text or "“" in text else self._words[index]

    def _announces(self, index: int, name: str) -> bool:
        """Whether the line has a cue that is neither quoted nor denied."""
        if not self._cues[name].occur(self._words[index]):
            return False
        words = self._narration(index)
        return any(not _denied(words, at) for at in self._cues[name].find(words))

    def _announcements(self, name: str) -> list[int]:
        lacks, words = self._cues[name].keys.isdisjoint, self._words
        return [index for index in self._gm_lines if not lacks(words[index]) and self._announces(index, name)]

    def _opens_clause(self, words: list[str], name: str) -> bool:
        return any(opens_clause(words, at, self._cues["fillers"]) for at in self._cues[name].find(words))

    def _marked(self) -> Iterator[ExcludedRange]:
        marked = [index for index in self._lines_with("ooc") if self._opens_clause(self._words[index], "ooc")]
        bracketed = [
            index for index, line in enumerate(self._lines) if line.text[:2] == "((" and line.text[-2:] == "))"
        ]
        return (ExcludedRange(index, index, "ooc_hard") for index in marked + bracketed)

    def _noise(self) -> Iterator[ExcludedRange]:
        """Lines where something may have been said that the transcript does not have."""
        for index, line in enumerate(self._lines):
            text = line.text.strip()
            if not text or (
                text[0] in "[(" and [w for w in self._words[index] if w not in MARKS] in self._cues["noise"]
            ):
                yield ExcludedRange(index, index, "noise")

    def _preamble(self) -> Iterator[ExcludedRange]:
        """What comes before the recap, unless play has begun by then: "last time" is said in the story too."""
        for index in self._gm_lines:
            if index > self._settings.preamble_lines:
                return
            if self._recaps(index):
                if index:
                    yield ExcludedRange(0, index - 1, "ooc_hard")
                return
            if self._plays(index):
                return

    def _recaps(self, index: int) -> bool:
        return self._cues["recap"].occur(self._words[index]) and self._opens_clause(self._narration(index), "recap")

    def _plays(self, index: int) -> bool:
        words = self._words[index]
        return self._cues["roll"].occur(words) or self._opens_clause(words, "play")

    def _pauses(self) -> Iterator[ExcludedRange]:
        """Breaks, and the talk after the end. A line that narrates before it calls the pause may still answer."""
        calls = sorted((index, name) for name in ("break", "closing") for index in self._announcements(name))
        resumed = 0
        for index, name in calls:
            if index < resumed:
                continue
            words = self._words[index]
            if "." not in words[self._cues["fillers"].skip(words) : min(self._cues[name].find(words))]:
                yield ExcludedRange(index, index, "transition")
            resumed = self._resumption(index, closing=name == "closing")
            if resumed > index + 1:
                yield ExcludedRange(index + 1, resumed - 1, "ooc_soft" if name == "closing" else "ooc_hard")

    def _resumption(self, call: int, *, closing: bool) -> int:
        """Where play goes on. If nothing shows that it ever stopped, that is the next line."""
        stop = min(call + 1 + self._settings.break_lines, len(self._lines))
        silence = None
        for index in range(call + 1, stop):
            if self._lines[index].speaker in self._gms:
                if self._announces(index, "resume") or (closing and self._recaps(index)):
                    return index
                if self._plays(index):
                    return silence or index
            if silence is None and _silent_between(self._lines[index - 1].time, self._lines[index].time):
                silence = index
        return stop if closing and stop == len(self._lines) else silence or call + 1

    def _scene_changes(self) -> Iterator[ExcludedRange]:
        cues, fillers = self._cues["transition"], self._cues["fillers"]
        for index in self._gm_lines:
            words = self._words[index]
            if cues.starts(words, 0) or cues.starts(words, fillers.skip(words)):
                yield ExcludedRange(index, index, "transition")

    def _fights(self) -> Iterator[ExcludedRange]:
        """From a call for initiative, or a dense run of combat terms, for as long as the terms recur."""
        settings = self._settings
        calls, ends = set(self._announcements("initiative")), self._announcements("combat_end")
        terms = sorted(calls.union(self._lines_with("combat")).difference(set(ends) - calls))
        last = -1
        for at, start in enumerate(terms):
            if start <= last:
                continue
            following = bisect_right(ends, start)
            limit = ends[following] if following < len(ends) else None
            run = terms[at : at + settings.combat_terms]
            dense = len(run) == settings.combat_terms and run[-1] - start < settings.combat_window
            if start in calls or (dense and (limit is None or run[-1] < limit)):
                last = self._end_of_fight(terms, at, limit)
                yield ExcludedRange(start, last, "combat")

    def _end_of_fight(self, terms: list[int], first: int, declared: int | None) -> int:
        """The last term that recurs: one on its own is as likely to be talk about the fight."""
        window, gap = self._settings.combat_window, self._settings.combat_gap
        last = terms[first]
        for at in range(first + 1, len(terms)):
            if terms[at] - last > gap or (declared is not None and terms[at] > declared):
                break
            if terms[at] - terms[at - 1] <= window // 2:
                last = terms[at]
        if declared is not None and declared - last <= gap:
            return declared
        return last


def _denied(words: list[str], at: int) -> bool:
    for word in reversed(words[max(at - _NEGATION_REACH, 0) : at]):
        if word in MARKS:
            break
        if is_negation(word) or word == "if":
            return True
    return False


def _silent_between(before: datetime | None, after: datetime | None) -> bool:
    if before is None or after is None:
        return False
    before, after = (time if time.tzinfo else time.replace(tzinfo=UTC) for time in (before, after))
    return after - before >= _SILENCE
