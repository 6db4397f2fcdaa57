"""Learning: for each label, a few diamonds that hold its examples and none of the others."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain.reason.geometry.math_engine import MISSING, Mask, Vector
from pybrain.reason.geometry.neighbours import NEARBY, Indices, Points, clusters, neighbourhoods
from pybrain.reason.geometry.space import FeatureLayout
from pybrain.records import Concept, Diamond
from pybrain.vectors import l1_distances

Floats: TypeAlias = NDArray[np.float64]

_MARGIN = 0.9
"""A diamond goes this far towards the nearest example of another concept."""
_REACH, _PERCENTILE = 2, 95
"""It is no wider than twice the distance within which 95% of its concept's examples have a neighbour."""
_FAR = np.iinfo(np.int64).max


def learn_cover(
    layout: FeatureLayout, codes: Points, labels: Sequence[str], rows: Sequence[int], sceptic: float
) -> list[Concept]:
    """`codes` has a row for each example, and `rows` says where each came from."""
    examples = _DistinctExamples(layout, codes, labels)
    all_rivals, all_shares = examples.rivals()
    spacings = list(map(examples.spacing, examples.members.values()))
    # A concept with one example has no spacing, and borrows the others'.
    usual_reach = _reach(pooled) if len(pooled := np.concatenate(spacings)) else None
    concepts = []
    for (name, members), spacing in zip(examples.members.items(), spacings, strict=True):
        counts, rivals, shares = examples.counts[members], all_rivals[members], all_shares[members]
        astray = (counts == 1) & (rivals < spacing * examples.known[members]) if len(spacing) else False
        strays = round(float(np.maximum(astray, counts * (1 - shares)).sum()))
        reach = _reach(spacing) if len(spacing) else usual_reach or _reach(rivals)
        radii = np.maximum(np.minimum(_MARGIN * rivals, reach * examples.known[members]), 1.0)
        # An incomplete example that equals one of another concept is a centre only if no other example can be.
        usable = (shares == 1) | (examples.known[members] == 1)
        diamonds = tuple(
            Diamond(codes[origin].tobytes(), round(float(radii[at]), 3), rows[origin], round(float(shares[at]), 6))
            for at in examples.centres(members, sceptic * radii, usable if usable.any() else ~usable)
            for origin in [examples.origins[members.start + at]]
        )
        concepts.append(Concept(name, diamonds, round(reach, 3), int(counts.sum()), strays))
    return concepts


def _reach(spacing: Floats) -> float:
    return max(_REACH * float(np.percentile(spacing, _PERCENTILE)), 1.0)


class _DistinctExamples:
    """The distinct examples, in the order of their labels.

    As a centre, an example masks the values that it lacks. As a point that others must hold or avoid, it has those of
    a typical example of its concept.
    """

    def __init__(self, layout: FeatureLayout, codes: Points, labels: Sequence[str]) -> None:
        names = sorted(set(labels))
        numbers = {name: number for number, name in enumerate(names)}
        alike: dict[tuple[int, bytes], list[int]] = {}
        for row, label in enumerate(labels):
            alike.setdefault((numbers[label], codes[row].tobytes()), []).append(row)
        keys = sorted(alike)
        self.origins = [alike[key][0] for key in keys]
        self.counts = np.array([len(alike[key]) for key in keys])
        self._concepts = np.array([number for number, _ in keys])
        ends = self._concepts.searchsorted(range(len(names) + 1)).tolist()
        self.members = {name: slice(*ends[number : number + 2]) for name, number in numbers.items()}
        distinct = codes[self.origins]
        self.known = (distinct[:, layout.starts] != MISSING)[:, layout.varying].mean(axis=1)
        """The share of the features that each has."""
        used = ((distinct != 0) & (distinct != MISSING)).any(axis=0)
        self._present = np.ascontiguousarray(distinct[:, used] != MISSING)
        self._points = np.ascontiguousarray(distinct[:, used])
        if not self._present.all():
            usual = _medians(self._points, self._present, np.zeros(used.sum(), np.int8))
            for members in self.members.values():
                points, present = self._points[members], self._present[members]
                self._points[members] = np.where(present, points, _medians(points, present, usual))

    def rivals(self) -> tuple[Floats, Floats]:
        """Each one's distance to the nearest example of another concept, and its `Diamond.share`."""
        nearest, shares = np.full(len(self._points), _FAR), np.ones(len(self._points))
        for cell, nearby in neighbourhoods(self._points, self._concepts):
            points, counts, theirs = self._points[nearby], self.counts[nearby], nearest[nearby]
            bounds = self._concepts[nearby].searchsorted([self._concepts[cell], self._concepts[cell] + 1])
            for example, start, stop in zip(cell.tolist(), *bounds.tolist(), strict=True):
                distances = self._distances(points, example)
                alike = distances[start:stop].copy()
                distances[start:stop] = _FAR
                nearest[example] = min(nearest[example], least := distances.min())
                if least == 0:
                    own = counts[start:stop][alike == 0].sum()
                    shares[example] = own / (own + counts[distances == 0].sum())
                if self.known[example] == 1:  # It is their rival too, and may not be among those that they look at.
                    np.minimum(theirs, distances, out=theirs)
            nearest[nearby] = np.minimum(nearest[nearby], theirs)
        return np.where(nearest == _FAR, np.inf, nearest), shares

    def spacing(self, members: slice) -> Floats:
        """Each member's distance to the nearest other one, scaled up to all the features. Empty if it is alone."""
        own = self._points[members]
        if len(own) == 1:
            return np.empty(0)
        nearest = np.empty(len(own))
        for cell, nearby in neighbourhoods(own, self._concepts[members]):
            points = own[nearby]
            for member, itself in zip(cell.tolist(), nearby.searchsorted(cell).tolist(), strict=True):
                distances = self._distances(points, members.start + member)
                distances[itself] = _FAR
                nearest[member] = distances.min()
        spacing: Floats = nearest / self.known[members]
        return spacing

    def centres(self, members: slice, radii: Floats, usable: Mask) -> list[int]:
        """The members whose diamonds hold the rest. Many members are covered a cluster at a time."""
        own, chosen = self._points[members], list[int]()
        for cluster in clusters(own, NEARBY):
            left = own[cluster]
            for member in chosen[-NEARBY:]:
                left = left[self._distances(left, members.start + member) > radii[member]]
            chosen += self._greedy_cover(left, cluster[usable[cluster]], members.start, radii)
        return chosen

    def _greedy_cover(self, left: Points, candidates: Indices, first: int, radii: Floats) -> Iterator[int]:
        """Each time, the first candidate whose diamond holds most of the points that none holds yet.

        What a diamond would add only ever shrinks, so it is counted again only when its last count is the best.
        """
        waiting = [(-len(left), member) for member in candidates.tolist()]
        while waiting and len(left):
            _, member = heapq.heappop(waiting)
            held = self._distances(left, first + member) <= radii[member]
            if not (gain := int(np.count_nonzero(held))):
                continue
            if waiting and (-gain, member) > waiting[0]:
                heapq.heappush(waiting, (-gain, member))
            else:
                left = left[~held]
                yield member

    def _distances(self, points: Points, centre: int) -> NDArray[np.int64]:
        return l1_distances(points, self._points[centre], None if self.known[centre] == 1 else self._present[centre])


def _medians(points: Points, present: Mask, otherwise: Vector) -> Vector:
    """Of each column's values that are present, the lower median."""
    counts = present.sum(axis=0)
    middles = len(points) - counts + (counts - 1) // 2  # What is missing sorts first.
    return np.where(counts > 0, np.sort(points, axis=0)[middles, range(points.shape[1])], otherwise)
