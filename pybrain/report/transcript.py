"""A transcript with its links, as the rows of a page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pybrain.causal import CausalLink, Extraction, Recap, link_stats

_EXCERPT = 100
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


class LineRun(NamedTuple):
    """Consecutive lines that are excluded for the same reasons, or for none. Without rows, they are left out."""

    first: int
    last: int
    reasons: str
    rows: list[LineRow]


class LinkedTranscript:
    """`id` sets its parts of the page apart from those of other transcripts."""

    def __init__(self, id: str, source: str, extraction: Extraction, recap: Recap | None) -> None:
        self.id, self.source, self._extraction, self.recap = id, source, extraction, recap
        speakers = Counter(line.speaker for line in extraction.lines).most_common()
        self.speakers = {speaker: number for number, (speaker, _) in enumerate(speakers)}
        """Numbered from the one who says most."""
        self.stats = link_stats(extraction)
        self.gms = sorted(extraction.gms)
        self._intents = {link.intent_anchor_index: link for link in extraction}
        self._answers: defaultdict[int, list[CausalLink]] = defaultdict(list)
        for link in extraction:
            if (answer := link.consequence_anchor_index) is not None:
                self._answers[answer].append(link)
        self._excluded = {reason: bytearray(len(extraction.lines)) for reason in _REASONS}
        for span in extraction.mask.excluded_ranges:
            self._excluded[span.reason][span.start : span.end + 1] = b"\1" * (span.end + 1 - span.start)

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
        line = self._extraction.lines[number]
        return LineRow(
            number,
            line.speaker,
            line.text,
            self._extraction.is_gm(line.speaker),
            self._intents.get(number),
            self._answers.get(number, []),
        )
