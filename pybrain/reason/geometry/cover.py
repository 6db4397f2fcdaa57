"""Learning: for each label, a few diamonds that hold its examples and none of the others."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pybrain.reason.geometry.math_engine import MISSING, Mask
from pybrain.reason.geometry.space import FeatureLayout
from pybrain.records import Concept, Diamond
from pybrain.vectors import l1_distances

_MARGIN = 0.9
"""A diamond goes this far towards the nearest example of another concept."""
_REACH, _PERCENTILE = 2, 95
"""It is no wider than twice the distance within which 95% of its concept's examples have a neighbour."""
_FAR = np.iinfo(np.int64).max


def learn_cover(
    layout: FeatureLayout, codes: NDArray[np.int8], labels: Sequence[str], rows: Sequence[int], sceptic: float
) -> list[Concept]:
    """`codes` has a row for each example, and `rows` says where each came from."""
    examples = _DistinctExamples(layout, codes, labels)
    surveys = [examples.survey(members) for members in examples.members.values()]
    spacings = [spacing for _, spacing, _ in surveys if len(spacing)]
    concepts = []
    for (name, members), (rivals, spacing, shares) in zip(examples.members.items(), surveys, strict=True):
        counts = examples.counts[members]
        astray = (counts == 1) & (rivals < spacing * examples.known[members]) if len(spacing) else False
        strays = round(float(np.maximum(astray, counts * (1 - shares)).sum()))
        # A concept with one example has no spacing, and borrows the others'.
        spacing = spacing if len(spacing) else np.concatenate(spacings) if spacings else rivals
        reach = max(_REACH * float(np.percentile(spacing, _PERCENTILE)), 1.0)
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


class _DistinctExamples:
    """The distinct examples, in the order of their labels.

    As a centre, an example masks the values that it lacks. As a point that others must hold or avoid, it has those of
    a typical example of its concept.
    """

    def __init__(self, layout: FeatureLayout, codes: NDArray[np.int8], labels: Sequence[str]) -> None:
        names = sorted(set(labels))
        numbers = {name: number for number, name in enumerate(names)}
        alike: dict[tuple[int, bytes], list[int]] = {}
        for row, label in enumerate(labels):
            alike.setdefault((numbers[label], codes[row].tobytes()), []).append(row)
        keys = sorted(alike)
        self.origins = [alike[key][0] for key in keys]
        self.counts = np.array([len(alike[key]) for key in keys])
        ends = np.searchsorted([number for number, _ in keys], range(len(names) + 1)).tolist()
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

    def survey(self, members: slice) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        """Each member's distance to a rival; the distances between neighbours; and each one's `Diamond.share`."""
        rivals, spacing, shares = [], [], []
        for index in range(members.start, members.stop):
            distances = self._distances(self._points, index)
            nearest = min(distances[: members.start].min(initial=_FAR), distances[members.stop :].min(initial=_FAR))
            rivals.append(math.inf if nearest == _FAR else nearest)
            own, equal = distances[members], self.counts * (distances == 0) if nearest == 0 else None
            shares.append(1.0 if equal is None else equal[members].sum() / equal.sum())
            own[index - members.start] = _FAR
            if len(own) > 1:
                spacing.append(own.min() / self.known[index])
        return np.array(rivals, float), np.array(spacing, float), np.array(shares)

    def centres(self, members: slice, radii: NDArray[np.float64], usable: Mask) -> Iterator[int]:
        """A greedy cover: each time, the first member whose diamond holds most of those that none holds yet.

        What a diamond would add only ever shrinks, so it is counted again only when its last count is the best.
        """
        left = self._points[members]
        waiting = [(-len(left), at) for at in usable.nonzero()[0].tolist()]
        while waiting and len(left):
            _, at = heapq.heappop(waiting)
            held = self._distances(left, members.start + at) <= radii[at]
            if not (gain := int(np.count_nonzero(held))):
                continue
            if waiting and (-gain, at) > waiting[0]:
                heapq.heappush(waiting, (-gain, at))
            else:
                left = left[~held]
                yield at

    def _distances(self, points: NDArray[np.int8], centre: int) -> NDArray[np.int64]:
        return l1_distances(points, self._points[centre], None if self.known[centre] == 1 else self._present[centre])


def _medians(points: NDArray[np.int8], present: Mask, otherwise: NDArray[np.int8]) -> NDArray[np.int8]:
    """Of each column's values that are present, the lower median."""
    counts = present.sum(axis=0)
    middles = len(points) - counts + (counts - 1) // 2  # What is missing sorts first.
    return np.where(counts > 0, np.sort(points, axis=0)[middles, range(points.shape[1])], otherwise)
