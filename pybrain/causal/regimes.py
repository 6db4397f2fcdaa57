"""Finds the stretches of a transcript that are not ordinary play: table talk, breaks, fights and noise."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from pybrain.causal.cues import CLAUSE, LEAD, Cues
from pybrain.causal.mask import ExcludedRange
from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import START, narration, plain
from pybrain.model.times import to_micros
from pybrain.records import Line

_DENIAL = re.compile(r"(?: no| not| never|n't| if)(?: [^ .,?]+){0,4}\Z")
_SILENCE_MICROS = 180_000_000
_PLAY_BEFORE_RECAP = 3
"""So many lines of play show that a recap is not the session's opening. Announcements may sound like one or two."""
_NOTICES = 2
"""So many different cues make announcements. One alone may be the party's sponsor, a duke."""
_TERMS_A_LINE = 2
"""A line counts for no more, so that one description of a spell does not make a fight."""
_RARE = "$ooc_or_table_talk_or_break_or_closing_or_initiative_or_combat_end"


class Regimes:
    """`said` has the plain form of each line. Without `gms` there is no one to call a break or give a recap."""

    def __init__(
        self, lines: Sequence[Line], said: Sequence[str], gms: frozenset[str], settings: LinkSettings, cues: Cues
    ) -> None:
        self._lines, self._said, self._gms, self._settings, self._cues = lines, said, gms, settings, cues
        self._gm_lines = [index for index, line in enumerate(lines) if line.speaker in gms]
        # Few lines have any of these cues, so one pass finds the lines that each list then has to look at.
        firsts = enumerate(map(cues.compile(f" {_RARE}_or_combat").search, said))
        cues_in, is_rare = cues.compile(f" (?=({_RARE}_or_combat))").findall, cues.compile(_RARE).match
        self._found = {index: cues_in(first.string, first.start()) for index, first in firsts if first}
        self._notable = [index for index, found in self._found.items() if any(map(is_rare, found))]

    def ranges(self) -> list[ExcludedRange]:
        """Those for the reasons in `settings.detect`."""
        wanted = self._settings.detect
        found = [*self._asides(), *self._preamble(), *self._pauses(), *self._scene_changes()]
        if "combat" in wanted:
            found += self._fights()
        return [span for span in found if span.reason in wanted]

    def _has(self, index: int, template: str) -> bool:
        return self._cues.has(self._said[index], template)

    def _announces(self, index: int, template: str) -> bool:
        """Whether the line has a cue that is not denied, nor in quotation marks, where it is a character who speaks."""
        if not self._has(index, template):
            return False
        narrated = plain(narration(self._lines[index].text))
        starts = (match.start() for match in self._cues.compile(template).finditer(narrated))
        return any(not _DENIAL.search(narrated, max(start - 60, 0), start) for start in starts)

    def _announcements(self, template: str) -> list[int]:
        lines, gms = self._lines, self._gms
        return [i for i in self._notable if (not gms or lines[i].speaker in gms) and self._announces(i, template)]

    def _asides(self) -> Iterator[ExcludedRange]:
        """Single lines. Noise is where something may have been said that the transcript does not have."""
        for index in self._notable:
            if self._has(index, f"{CLAUSE}$ooc"):
                yield ExcludedRange(index, index, "ooc_hard")
            elif self._has(index, " $table_talk"):
                yield ExcludedRange(index, index, "ooc_soft")
        noise = self._cues.compile(r"[., ]*$noise[., ]*").fullmatch
        for index, line in enumerate(self._lines):
            text = line.text.strip()
            if text[:1] in "[(":
                if not text or noise(self._said[index]):
                    yield ExcludedRange(index, index, "noise")
                elif text.startswith("((") and text.endswith("))"):
                    yield ExcludedRange(index, index, "ooc_hard")

    def _plays(self, index: int) -> bool:
        return self._has(index, f" $roll|{CLAUSE}$play")

    def _preamble(self) -> Iterator[ExcludedRange]:
        """What precedes the recap. Failing one, the announcements, and what precedes an opening such as "last time"."""
        start, played, notices = 0, 0, set[str]()
        for index in self._gm_lines:
            if index > self._settings.preamble_lines or played == _PLAY_BEFORE_RECAP:
                break
            if self._announces(index, " $recap"):
                start = index
                break
            if self._announces(index, " $announcement"):
                notices.update(self._cues.compile(" (?=($announcement))").findall(self._said[index]))
                if len(notices) >= _NOTICES:
                    start = index + 1
            if start in (0, index + 1) and not played and self._announces(index, f"{CLAUSE}$opening"):
                start = index
            if len(notices) >= _NOTICES and not played and self._announces(index, " $resume"):
                start = index  # The titles have run.
            if played and self._announces(index, " $break_or_resume"):
                break
            played += self._plays(index)
        if start:
            yield ExcludedRange(0, start - 1, "ooc_hard")

    def _pauses(self) -> Iterator[ExcludedRange]:
        """Breaks, and the talk after the end. A line that narrates before it calls the pause may still answer."""
        resumed = 0
        for index in self._announcements(" $break_or_closing") if self._gms else ():
            if index < resumed:
                continue
            if self._has(index, r"\A (?>(?:[.,] |$fillers)*)(?:[^ .]+ ){0,8}$break_or_closing"):
                yield ExcludedRange(index, index, "transition")
            closing = not self._announces(index, " $break")
            resumed = self._resumption(index, closing=closing)
            if resumed > index + 1:
                yield ExcludedRange(index + 1, resumed - 1, "ooc_soft" if closing else "ooc_hard")

    def _resumption(self, call: int, *, closing: bool) -> int:
        """Where play goes on. If nothing shows that it ever stopped, that is the next line."""
        stop = min(call + 1 + self._settings.break_lines, len(self._lines))
        after_silence = None
        for index in range(call + 1, stop):
            if after_silence is None and _silent_between(self._lines[index - 1], self._lines[index]):
                after_silence = index
            if self._lines[index].speaker in self._gms:
                if self._announces(index, " $recap" if closing else " $recap_or_resume"):
                    return index
                if self._plays(index):
                    return after_silence or call + 1
        return stop if closing and stop == len(self._lines) else after_silence or call + 1

    def _scene_changes(self) -> Iterator[ExcludedRange]:
        opens = self._cues.compile(f"{LEAD}$transition").match
        return (ExcludedRange(i, i, "transition") for i in self._gm_lines if opens(self._said[i], START))

    def _fights(self) -> Iterator[ExcludedRange]:
        """From a call for initiative, or a dense run of combat terms, for as long as the terms recur."""
        settings = self._settings
        calls, ends = set(self._announcements(" $initiative")), self._announcements(" $combat_end")
        calls.difference_update(ends)
        is_term = self._cues.compile("$combat_or_initiative").match
        terms = [
            i for i, found in self._found.items() for _ in range(min(len(set(filter(is_term, found))), _TERMS_A_LINE))
        ]
        last = -1
        for at, start in enumerate(terms):
            if start <= last:
                continue
            following = bisect_right(ends, start)
            declared = ends[following] if following < len(ends) else None
            run = terms[at : at + settings.combat_terms]
            dense = len(run) == settings.combat_terms and run[-1] - start < settings.combat_window
            if start in calls or (dense and (declared is None or run[-1] <= declared)):
                last = self._end_of_fight(terms, at, declared)
                if start in calls and last != declared:  # A fight that was called lasts a round, whatever is said.
                    last = max(last, start + settings.combat_window - 1)
                yield ExcludedRange(start, last, "combat")

    def _end_of_fight(self, terms: list[int], first: int, declared: int | None) -> int:
        """The `declared` end, or the last term that recurs: one on its own is as likely to be talk about the fight.

        A transcript that stops within a round of a term was cut off in mid-fight.
        """
        near, gap = self._settings.combat_window // 2, self._settings.combat_gap
        last = latest = terms[first]
        for at in range(first + 1, len(terms)):
            if terms[at] - last > gap or (declared is not None and terms[at] > declared):
                break
            latest = terms[at]
            if 0 < latest - terms[at - 1] <= near:
                last = latest
        if declared is None and len(self._lines) - latest <= self._settings.combat_window:
            return len(self._lines) - 1
        return declared if declared is not None and declared - last <= gap else last


def _silent_between(before: Line, after: Line) -> bool:
    if before.time is None or after.time is None:
        return False
    return to_micros(after.time) - to_micros(before.time) >= _SILENCE_MICROS
