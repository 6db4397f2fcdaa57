"""The first column's walk over its grid, and the surprise along the log, as the geometry of drawings."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain.memory import MemorySettings

SIDE = 480
"""Of a drawing of the grid, in its own units."""
SHADES = 6
POINTS = 3000
SQUARES = 40
"""The most points of a path, and the most squares along a side of the heat map."""
_BARS = 160


class Square(NamedTuple):
    column: int
    row: int
    visits: int
    shade: int


class Walk:
    """Drawn about the cells that were visited, so that crossing the grid's edge does not tear the picture."""

    def __init__(self, loc_keys: NDArray[np.uint32], settings: MemorySettings) -> None:
        self.steps, self.cells = len(loc_keys), len(np.unique(loc_keys))
        x_laps, x = np.divmod(_unwrapped(loc_keys >> 16, settings.width), settings.width)
        y_laps, y = np.divmod(_unwrapped(loc_keys & 0xFFFF, settings.height), settings.height)
        self.width, self.height = int(x.max()) + 1, int(y.max()) + 1

        self.square_side = side = -(-max(self.width, self.height) // SQUARES)
        self.squares_across = across = max(-(-max(self.width, self.height) // side), SQUARES // 2)
        x, y = x + (across * side - self.width) // 2, y + (across * side - self.height) // 2
        visits = np.bincount(y // side * across + x // side)
        self.most_visits = int(visits.max())
        self.squares = [
            Square(index % across, index // across, count, shade(count, self.most_visits))
            for index, count in enumerate(visits.tolist())
            if count
        ]

        self.stride = -(-self.steps // POINTS)
        drawn = np.union1d(np.arange(0, self.steps, self.stride), [self.steps - 1])
        points = np.round((np.column_stack([x[drawn], y[drawn]]) + 0.5) * SIDE / (across * side), 1).tolist()
        laps = list(zip(x_laps[drawn].tolist(), y_laps[drawn].tolist(), strict=True))
        self.points, self.start, self.end = len(points), points[0], points[-1]
        cuts = [(len(points) - 1) * leg // SHADES for leg in range(SHADES + 1)]
        self.legs = [_outline(points[first : last + 1], laps[first : last + 1]) for first, last in pairwise(cuts)]
        """SVG paths, from the earliest part of the walk to the latest."""


class Bar(NamedTuple):
    first: int
    last: int
    mean: float
    peak: float


def surprise_bars(steps: NDArray[np.int64], bits: NDArray[np.float64]) -> list[Bar]:
    count = min(len(steps), _BARS)
    return [
        Bar(int(some[0]), int(some[-1]), float(theirs.mean()), float(theirs.max()))
        for some, theirs in zip(np.array_split(steps, count), np.array_split(bits, count), strict=True)
    ]


def _unwrapped(positions: NDArray[Any], size: int) -> NDArray[np.int64]:
    """As if the grid had no edges, counted from the lowest."""
    moves = np.diff(positions.astype(np.int64), prepend=int(positions[0]))
    walked: NDArray[np.int64] = np.cumsum(np.mod(moves + size // 2, size) - size // 2)
    return walked - int(walked.min())


def shade(visits: int, most: int) -> int:
    """On a logarithmic scale, from 0 for one visit."""
    return round((SHADES - 1) * float(np.log(visits) / np.log(most))) if most > 1 else 0


def _outline(points: list[list[float]], laps: list[tuple[int, int]]) -> str:
    """The pen lifts where a walk that is wider than the grid comes round again."""
    return "".join(
        f"{'L' if index and laps[index - 1] == laps[index] else 'M'}{x:g} {y:g}" for index, (x, y) in enumerate(points)
    )
