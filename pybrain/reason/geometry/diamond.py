"""A region of vectors, and the test of whether one lies in it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pybrain import vectors
from pybrain.core.doubt import Doubt
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer, Evidence, Truth, unsupported
from pybrain.model.values import checked_number, wrong_type
from pybrain.reason.answers import disproved, supported
from pybrain.reason.config import Config
from pybrain.reason.geometry.math_engine import LIMIT, MISSING, Mask, Vector, checked_vector

_HEAVIEST = 3
NEAR_EDGE = Doubt("near_edge", "It lies between the sceptic's radius and the optimist's.")


class BoundedDiamond:
    """The vectors within an L1 `radius` of the `centre`, and from `low` to `high`, in the dimensions of `mask`.

    By default the box holds every vector, and every dimension counts. It keeps read-only copies of its arrays.
    """

    __slots__ = ("centre", "high", "low", "mask", "radius")

    def __init__(
        self,
        centre: Vector,
        radius: float,
        *,
        low: Vector | None = None,
        high: Vector | None = None,
        mask: Mask | None = None,
    ) -> None:
        size = len(checked_vector(centre, "the centre"))
        if mask is not None and (not isinstance(mask, np.ndarray) or mask.dtype != bool or mask.shape != (size,)):
            raise InputTypeError(f"the mask must be a NumPy array of {size:,} bools")
        self.centre: Vector = _frozen(centre)
        self.radius = checked_number(radius, "the radius", 0)
        widest = np.full(size, LIMIT, np.int8)
        self.low: Vector = _frozen(-widest if low is None else checked_vector(low, "low", size))
        self.high: Vector = _frozen(widest if high is None else checked_vector(high, "high", size))
        self.mask: Mask = _frozen((centre != MISSING) & (True if mask is None else mask))

    def __repr__(self) -> str:
        return f"<BoundedDiamond: radius {self.radius:g} in {self.mask.sum():,} of {len(self.mask):,} dimensions>"

    def distance(self, vector: Vector) -> int | None:
        """From the centre, or None outside the box. A dimension that the vector lacks does not count."""
        counted = self.mask & (checked_vector(vector, "the vector", len(self.centre)) != MISSING)
        return vectors.box_distance(vector, self.centre, self.low, self.high, counted)


def gap_to_box(diamond: BoundedDiamond) -> float:
    """The distance from the centre to the nearest point of the box. Infinite if the box has none."""
    if (diamond.low > diamond.high)[diamond.mask].any():
        return math.inf
    return vectors.l1_distance(diamond.centre, diamond.centre.clip(diamond.low, diamond.high), diamond.mask)


def overlap(first: BoundedDiamond, second: BoundedDiamond, radii: float) -> bool:
    """Whether some point lies in both, once each radius is multiplied by `radii`."""
    both = first, second
    low = np.maximum(*(np.where(one.mask, one.low, np.int8(-LIMIT)) for one in both))
    high = np.minimum(*(np.where(one.mask, one.high, np.int8(LIMIT)) for one in both))
    # In L1, a shortest path from a centre to any point of the common box passes through the box's nearest point.
    entries = [one.centre.clip(low, high) for one in both]
    left = [
        radii * one.radius - vectors.l1_distance(one.centre, entry, one.mask)
        for one, entry in zip(both, entries, strict=True)
    ]
    between = vectors.l1_distance(entries[0], entries[1], first.mask & second.mask)
    return bool((low <= high).all()) and min(left) >= 0 and between <= sum(left)


def adversarial_check(vector: Vector, region: BoundedDiamond | Iterable[BoundedDiamond], config: Config) -> Answer:
    diamonds = list(region) if isinstance(region, Iterable) else [region]
    if strays := [one for one in diamonds if not isinstance(one, BoundedDiamond)]:
        raise wrong_type("the region", "a BoundedDiamond or several", strays[0])
    if not diamonds:
        raise InputError("the region has no diamond")
    distances = [(one.distance(vector), one) for one in diamonds]
    known = vector != MISSING
    provenance = provenance_of(config, [])
    if not (judged := [(distance, one) for distance, one in distances if (one.mask & known).any()]):
        return unsupported("no_features", "The vector has none of the dimensions that count.", provenance)
    distance, diamond = min(judged, key=lambda pair: in_radii(pair[0], pair[1].radius))
    ratio, counted = in_radii(distance, diamond.radius), diamond.mask & known
    apart = np.abs(vector.astype(int) - diamond.centre) * counted
    provenance.update(
        mask=counted.nonzero()[0].tolist(),
        distance=int(apart.sum()),
        radius=diamond.radius,
        weighed_most=heaviest(apart),
        outside=(((vector < diamond.low) | (vector > diamond.high)) & counted).nonzero()[0].tolist(),
    )
    doubt = NEAR_EDGE if ratio > config.sceptic else None
    if (diamond.mask != counted).any():
        doubt = Doubt("missing_features", "The vector lacks some of the dimensions that count.")
    truth = Truth.FALSE if ratio > config.optimist else Truth.PLAUSIBLE if doubt else Truth.TRUE_CERTAIN
    return membership(truth, doubt, (), provenance)


def in_radii(distance: float | None, radius: float) -> float:
    if distance is None or (distance and not radius):
        return math.inf
    return distance and distance / radius


def heaviest(weights: NDArray[np.int64]) -> dict[int, int]:
    """The few greatest that are not 0, by their positions."""
    return {int(at): int(weights[at]) for at in np.argsort(-weights, kind="stable")[:_HEAVIEST] if weights[at]}


def provenance_of(config: Config, layers: list[str]) -> dict[str, Any]:
    thresholds = {"sceptic": config.sceptic, "optimist": config.optimist}
    return {"method": "geometric", "active_layers": layers, "thresholds": thresholds}


def membership(truth: Truth, doubt: Doubt | None, evidence: tuple[Evidence, ...], provenance: dict[str, Any]) -> Answer:
    if truth is Truth.FALSE:
        return disproved(evidence, provenance)
    value, text = (None, "maybe") if doubt else (True, "yes")
    return supported(value, text, evidence, provenance, doubt)


def _frozen(array: Any) -> Any:
    copy = array.copy()
    copy.flags.writeable = False
    return copy
