"""Picks one reading of a sentence, or none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby
from operator import itemgetter
from typing import TypeVar

from pybrain.language.facts.syntax import NotUnderstoodError

Reading = TypeVar("Reading")

_TOO_DOUBTFUL = 2
"""A parse is not fallen back on if it has this much more doubt than one that made no sense."""


def likeliest(parses: Iterable[tuple[int, Callable[[], Reading]]]) -> Reading | None:
    """The meaning of the parse with the least doubt, unless one with as little means something else."""
    try:
        ranked = sorted(parses, key=itemgetter(0))
    except NotUnderstoodError:
        return None
    for doubt, group in groupby(ranked, itemgetter(0)):
        if doubt >= ranked[0][0] + _TOO_DOUBTFUL:
            break
        readings = []
        for _, read in group:
            try:
                readings.append(read())
            except NotUnderstoodError:
                continue
        if readings:
            return readings[0] if readings.count(readings[0]) == len(readings) else None
    return None
