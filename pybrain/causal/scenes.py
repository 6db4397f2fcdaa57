"""Where a game moves on, in place or in time."""

from __future__ import annotations

from pybrain.causal.cues import compile_cues
from pybrain.causal.extraction import Extraction
from pybrain.causal.words import narration, plain_lines

_MOVES_ON = r" $scene(?![^.?]{0,200}\?)"
_SCENES = 12
"""Narration starts a scene only after one such part of the transcript, so that a long game has few of them."""
_SHORTEST = 12


def moves_of_party(extraction: Extraction) -> list[int]:
    """The lines in which the game master moves the party on: "You arrive at the inn", "The next morning"."""
    cues, lines = compile_cues(extraction.settings.cues), extraction.lines
    told = [at for at, line in enumerate(lines) if extraction.is_gm(line.speaker) and extraction.mask.eligible[at]]
    narrated = plain_lines(narration(lines[index].text) for index in told)
    return [index for index, line in zip(told, narrated, strict=True) if cues.has(line, _MOVES_ON)]


def scene_starts(extraction: Extraction) -> list[int]:
    """Line 0, both ends of each fight, and each pause or move that does not come soon after another start."""
    ranges, size = extraction.mask.excluded_ranges, len(extraction.lines)
    fights = {edge for span in ranges if span.reason == "combat" for edge in (span.start, span.end + 1)}
    pauses = {span.end + 1 for span in ranges if span.end > span.start}
    cuts = {span.start for span in ranges if span.reason == "transition"}
    starts = [0]
    for index in sorted({*fights, *pauses, *cuts, *moves_of_party(extraction)}):
        if 0 < index < size and (index in fights or index - starts[-1] >= max(size // _SCENES, _SHORTEST)):
            starts.append(index)
    return starts
