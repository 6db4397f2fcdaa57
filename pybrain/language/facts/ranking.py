"""Chooses among the parses of a sentence, by how many guesses each needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import TypeVar

from pybrain.language.facts.syntax import (
    Attribute,
    Bound,
    FactClause,
    Members,
    Name,
    NotUnderstoodError,
    Predication,
    Series,
)

_Meaning = TypeVar("_Meaning")

_TOO_COSTLY = 2
"""A parse is not fallen back on if it costs this much more than one that made no sense."""


def cost_of(part: object) -> int:
    """The guesses in `part` and in all that it holds."""
    match part:
        case Name():
            return part.cost
        case Members():
            return part.cost + cost_of(part.condition)
        case Attribute():
            return part.noun.count(" ") + cost_of(part.owner)
        case Bound():
            return cost_of(part.limit)
        case Predication():
            return part.cost + cost_of(part.object)
        case Series():
            return sum(map(cost_of, part.parts))
        case FactClause():
            return cost_of(part.subjects) + cost_of(part.predicates)
    return 0


def likeliest(parses: Iterable[tuple[int, Callable[[], _Meaning]]]) -> _Meaning | None:
    """The meaning of the parse with the least cost, unless one with as little means something else."""
    try:
        ranked = sorted(parses, key=itemgetter(0))
    except NotUnderstoodError:
        return None
    for cost, group in groupby(ranked, itemgetter(0)):
        if cost >= ranked[0][0] + _TOO_COSTLY:
            break
        readings = []
        for _, read in group:
            with suppress(NotUnderstoodError):
                readings.append(read())
        if readings:
            return readings[0] if readings.count(readings[0]) == len(readings) else None
    return None
