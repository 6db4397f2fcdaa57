"""Which examples lie near which, found without measuring every pair. All of it is in integers, and so deterministic."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain.reason.geometry.math_engine import Vector
from pybrain.vectors import l1_distances

Points: TypeAlias = NDArray[np.int8]
Indices: TypeAlias = NDArray[np.intp]

NEARBY = 4096
"""A point is compared with about this many others. Among no more than that, nothing is approximate."""
_SMALLEST_CELL = 32
_REFINEMENTS = 5


def clusters(points: Points, size: int) -> Iterator[Indices]:
    """The rows, halved again and again into compact groups of at most `size`, each ascending."""
    waiting = [np.arange(len(points))]
    while waiting:
        if len(rows := waiting.pop()) <= size:
            yield rows
        else:
            waiting += (rows[np.sort(half)] for half in _halves(points[rows]))


def neighbourhoods(points: Points, labels: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Cells that share out the rows, each with the rows that are nearest to it. Both are ascending.

    Those include the cell itself, every point that equals one in it, and for each of its labels points of another.
    """
    if len(points) <= NEARBY:
        yield (every := np.arange(len(points))), every
        return
    cells = _cells(points)
    centres = np.array([_mean(points[cell]) for cell in cells])
    least, greatest = np.array([(labels[cell].min(), labels[cell].max()) for cell in cells]).T
    count = math.ceil(NEARBY * len(cells) / len(points))
    for index, cell in enumerate(cells):
        distances = l1_distances(centres, centres[index])
        distances[index] = -1
        nearest = np.argsort(distances, kind="stable")
        nearby = np.concatenate([cells[one] for one in nearest[:count]])
        # Deep inside a concept, those are all its own. Its rivals are in the nearest cells that have any.
        commonest, further = np.bincount(labels[nearby]).argmax(), nearest[count:]
        mixed = further[(least[further] != commonest) | (greatest[further] != commonest)]
        others = np.concatenate([cell[:0], *(cells[one] for one in mixed[:count])])
        others = others[labels[others] != commonest][: np.count_nonzero(labels[nearby] == commonest)]
        yield cell, np.sort(np.concatenate((nearby, others)))


def _cells(points: Points) -> list[Indices]:
    """Equal points share one. They grow as the root of the points, so that comparing all cells takes linear time."""
    whole_rows = np.ascontiguousarray(points).view(f"V{points.shape[1]}").ravel()
    _, firsts, twins = np.unique(whole_rows, return_index=True, return_inverse=True)
    numbers = np.empty(len(firsts), np.intp)
    for number, rows in enumerate(clusters(points[firsts], max(_SMALLEST_CELL, math.isqrt(len(points)) // 4))):
        numbers[rows] = number
    return np.split(np.argsort(numbers[twins], kind="stable"), np.bincount(numbers[twins]).cumsum()[:-1])


def _halves(points: Points) -> list[Indices]:
    """By which of two centres they are nearer to. Those start far apart, and move to the means of their halves."""
    one = points[l1_distances(points, points[0]).argmax()]
    other = points[l1_distances(points, one).argmax()]
    for _ in range(_REFINEMENTS):
        halves = np.array_split(np.argsort(l1_distances(points, one) - l1_distances(points, other), kind="stable"), 2)
        one, other = (_mean(points[half]) for half in halves)
    return halves


def _mean(points: Points) -> Vector:
    mean: Vector = (points.sum(axis=0, dtype=np.int64) // len(points)).astype(np.int8)
    return mean
