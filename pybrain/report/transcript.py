"""A transcript with its links, as the rows of a page."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pybrain.causal import CausalLink, Extraction, link_stats

_EXCERPT = 100
_MAP_BARS = 240
_DISTANCES = 12
_REASONS = {
    "ooc_hard": "out of character",
    "ooc_soft": "table talk",
    "combat": "combat",
    "transition": "transition",
    "noise": "noise",
}


class LineRow(NamedTuple):
    number: int
    speaker: str
    text: str
    is_gm: bool
    intent: CausalLink | None
    answers: list[CausalLink]
    joins_above: bool
    joins_below: bool
    """Whether a link passes between this row and its neighbour."""


class LineRun(NamedTuple):
    """Consecutive lines that are excluded for the same reasons, or for none. Without rows, they are left out."""

    first: int
    last: int
    reasons: str
    rows: list[LineRow]


class Span(NamedTuple):
    """A piece of the map of the whole transcript, in lines."""

    first: int
    size: int
    claimed: int
    excluded: bool


class LinkedTranscript:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self.stats = link_stats(extraction)
        self.gms = sorted(extraction.gms)
        self._intents = {link.intent_anchor_index: link for link in extraction}
        self._answers: defaultdict[int, list[CausalLink]] = defaultdict(list)
        self._joined = bytearray(len(extraction.lines) + 1)
        """1 for a line that a link reaches or passes from the line before."""
        for link in extraction:
            if (answer := link.consequence_anchor_index) is not None:
                self._answers[answer].append(link)
                self._joined[link.intent_anchor_index + 1 : answer + 1] = b"\1" * (answer - link.intent_anchor_index)
        self._excluded = {reason: bytearray(len(extraction.lines)) for reason in _REASONS}
        for span in extraction.mask.excluded_ranges:
            self._excluded[span.reason][span.start : span.end + 1] = b"\1" * (span.end + 1 - span.start)

    def distances(self) -> list[tuple[str, int, int]]:
        """A label, and the numbers of strong and of weak links. The last bar takes all that reach further."""
        near, far = self.stats.distances[: _DISTANCES - 1], self.stats.distances[_DISTANCES - 1 :]
        bars = [(str(one.distance), one.strong, one.weak) for one in near]
        bars += [
            (str(reach + 1), 0, 0) for reach in range(len(bars), min(self._extraction.settings.k_local, _DISTANCES - 1))
        ]
        if far:
            bars.append((f"{_DISTANCES}+", sum(one.strong for one in far), sum(one.weak for one in far)))
        return bars

    def actors(self) -> list[tuple[str, int, int]]:
        """Each with the numbers of their linked intents and of all, the busiest first."""
        claimed, intents = Counter[str](), Counter[str]()
        for coverage in self.stats.by_actor:
            claimed[coverage.actor or ""] += coverage.claimed
            intents[coverage.actor or ""] += coverage.intents
        return [(actor, claimed[actor], count) for actor, count in intents.most_common()]

    def map(self) -> Iterator[Span]:
        eligible = self._extraction.mask.eligible
        claimed = [link.intent_anchor_index for link in self._extraction if link.claimed]
        size = -(-len(eligible) // _MAP_BARS)
        for first in range(0, len(eligible), size):
            part = eligible[first : first + size]
            count = bisect_left(claimed, first + size) - bisect_left(claimed, first)
            yield Span(first, len(part), count, 2 * sum(part) < len(part))

    def excerpts(self, most: int) -> list[range]:
        """All the lines, or about `most` of them in evenly spaced runs that take in the start and the end."""
        if (total := self.stats.lines) <= most:
            return [range(total)]
        size = min(_EXCERPT, most)
        count = most // size
        starts = ((total - size) * index // max(count - 1, 1) for index in range(count))
        return [range(start, start + size) for start in starts]

    def passages(self, excerpts: list[range]) -> Iterator[LineRun]:
        done = 0
        for excerpt in excerpts:
            if done < excerpt.start:
                yield LineRun(done, excerpt.start - 1, "", [])
            for words, numbers in groupby(excerpt, self._reasons):
                rows = list(map(self._row, numbers))
                yield LineRun(rows[0].number, rows[-1].number, words, rows)
            done = excerpt.stop
        if done < self.stats.lines:
            yield LineRun(done, self.stats.lines - 1, "", [])

    def _reasons(self, number: int) -> str:
        reasons = [reason for reason, lines in self._excluded.items() if lines[number]]
        if "ooc_hard" in reasons and "ooc_soft" in reasons:  # The second adds nothing to the first.
            reasons.remove("ooc_soft")
        return ", ".join(map(_REASONS.__getitem__, reasons))

    def _row(self, number: int) -> LineRow:
        line, joined = self._extraction.lines[number], self._joined
        return LineRow(
            number,
            line.speaker,
            line.text,
            self._extraction.is_gm(line.speaker),
            self._intents.get(number),
            self._answers.get(number, []),
            bool(joined[number]),
            bool(joined[number + 1]),
        )
