"""The words by which lines are recognised. The `cues` option replaces any of these lists."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from pybrain.causal.words import Phrases

_LISTS = {
    "declare": "i, we, i'll, we'll, i'm going to, we're going to, i want to, i'd like to",
    "propose": "let's, we should",
    "request": "can i, could i, may i, can we",
    "fillers": "so, and, then, okay, well",
    "not_actions": "think, know, feel, am, was, have, don't, mean",
    "yes_no": "yes, yeah, yep, no, nope",
    "roll": "roll, check, saving throw",
    "refusal": "no, not, but, try, locked, can't, cannot, roll, check",
}

DEFAULT_CUES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {name: tuple(" ".join(cue.split()) for cue in cues.split(",")) for name, cues in _LISTS.items()}
)

Cues = Mapping[str, Phrases]


@lru_cache(maxsize=16)
def compile_cues(replaced: tuple[tuple[str, tuple[str, ...]], ...] = ()) -> Cues:
    return {name: Phrases(cues) for name, cues in {**DEFAULT_CUES, **dict(replaced)}.items()}
