"""How well a vector fits the learned concepts, as a stack of layers leaves them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pybrain.core.doubt import Doubt
from pybrain.errors import InputError
from pybrain.model.answer import Evidence, Truth
from pybrain.model.names import keyword
from pybrain.model.wording import listed
from pybrain.reason.catalogue import Catalogue
from pybrain.reason.config import Config
from pybrain.reason.geometry.diamond import NEAR_EDGE, BoundedDiamond, heaviest, provenance_of
from pybrain.reason.geometry.features import EDGE, Scale, checked_cell
from pybrain.reason.geometry.math_engine import MISSING, Vector, checked_vector
from pybrain.reason.geometry.space import Cover, FeatureSpace, ScaledRow
from pybrain.reason.layers import TheoryStack
from pybrain.records import Concept, Diamond, Value

_FEW_STRAYS, _STRAY_SHARE = 3, 0.15


def doubt_if_mixed(concept: Concept) -> Doubt | None:
    """If its examples would often be misjudged by their neighbours, so will new rows."""
    if concept.strays <= max(_FEW_STRAYS, _STRAY_SHARE * concept.examples):
        return None
    share = f"{concept.strays / concept.examples:.0%}"
    return Doubt("mixed_examples", f"Of the examples of {concept.name}, {share} are nearest to one of another concept.")


class Fit(Struct, frozen=True):
    """A vector, and the diamond of one concept that it is the fewest radii from."""

    row: ScaledRow
    cover: Cover
    index: int
    distance: float
    radius: float
    ratio: float
    """Infinite outside the box."""
    outside: list[str]
    at_bound: list[str]
    rivals: tuple[str, ...] = ()
    """Under a mask, the table's other concepts that it fits at least as well."""

    @property
    def concept(self) -> str:
        return self.cover.name

    @property
    def table(self) -> int:
        return self.row.space.table.step

    @property
    def diamond(self) -> Diamond:
        return self.cover.record.diamonds[self.index]

    @property
    def evidence(self) -> Evidence:
        """Its line is that of the example at the diamond's centre."""
        return self.cover.cite(self.diamond.row)


def blank_vector(catalogue: Catalogue, config: Config) -> Vector:
    """It has the checksums of all the tables, and no value."""
    vector = np.full(_dimensions(catalogue, config), MISSING, np.int8)
    for space in catalogue.spaces:
        vector[space.checksum_place] = list(space.checksum)
    return vector


def _dimensions(catalogue: Catalogue, config: Config) -> int:
    return max([config.dimensions, *(space.checksum_place.stop for space in catalogue.spaces)])


class Matcher:
    def __init__(self, catalogue: Catalogue, layers: TheoryStack, config: Config) -> None:
        self.catalogue = catalogue
        self.config = config
        self.layers = layers
        self._masked = set(map(keyword, layers.masks))
        self._radii: dict[str, float] = {}
        self._bounds: dict[str, dict[str, tuple[float, float]]] = {}
        for layer in layers:
            self._radii.update({catalogue.concept(name): radius for name, radius in (layer.radii or {}).items()})
            for name, features in (layer.bounds or {}).items():
                bounds = self._bounds.setdefault(catalogue.concept(name), {})
                for feature, (low, high) in features.items():
                    below = bounds.get(key := keyword(feature), (-math.inf, math.inf))
                    bounds[key] = below[0] if low is None else low, below[1] if high is None else high

    def fits(self, vector: Vector, tables: Iterable[int]) -> list[Fit]:
        """The fit to each concept, best first. Only the tables whose features the vector covers best take part."""
        fits = (fit for row in self._scaled_rows(vector, set(tables)) for fit in self._fits(row))
        return sorted(fits, key=lambda fit: (fit.ratio, -fit.diamond.share, fit.distance))

    def fits_of_row(self, cells: Mapping[str, Value], table: int) -> list[Fit]:
        """Those within the optimist's radius."""
        (space,) = (space for space in self.catalogue.spaces if space.table.step == table)
        part = space.encode_row({keyword(name): checked_cell(value, name) for name, value in cells.items()})
        row = ScaledRow(space, part, self._masked)
        return [fit for fit in self._fits(row) if fit.ratio <= self.config.optimist] if row.count else []

    def band(self, fit: Fit) -> tuple[Truth, Doubt | None]:
        """A missing feature might have any value, so it can neither prove membership nor rule it out."""
        row, space = fit.row, fit.row.space
        if fit.ratio * row.completeness > self.config.optimist:
            return Truth.FALSE, None
        if unseen := space.named(row.unseen):
            doubt = Doubt("unseen_value", f"No example has this value of {listed(unseen)}.")
        elif missing := space.named(row.missing & space.varying):
            doubt = Doubt("missing_features", f"It has no value for {listed(missing)}.")
        elif fit.at_bound:
            doubt = Doubt("at_bound", f"Its {listed(fit.at_bound)} is too near a bound to tell on which side it lies.")
        elif fit.diamond.share < 1:
            share = f"{1 - fit.diamond.share:.0%}"
            doubt = Doubt("contested_examples", f"Of the examples that are just like it, {share} have another label.")
        elif fit.ratio > self.config.sceptic:
            doubt = NEAR_EDGE
        elif fit.rivals:
            doubt = Doubt(
                "several_concepts", f"Without the masked features, it fits {listed(fit.rivals)} at least as well."
            )
        elif mixed := doubt_if_mixed(fit.cover.record):
            doubt = mixed
        else:
            return Truth.TRUE_CERTAIN, None
        return Truth.PLAUSIBLE, doubt

    def reach(self, cover: Cover) -> float:
        return self._radii.get(cover.name, cover.record.reach)

    def provenance(self, fit: Fit | None = None) -> dict[str, Any]:
        provenance = provenance_of(self.config, self.layers.names)
        provenance["mask"] = self.layers.masks
        if fit is not None:
            row, space, centre = fit.row, fit.row.space, fit.cover.centres[fit.index]
            apart = np.abs(row.part.astype(int) - centre) * (row.mask & (centre != MISSING))
            weights = heaviest(np.add.reduceat(apart, space.starts))
            provenance.update(
                concept=fit.concept,
                table=space.table.source,
                distance=fit.distance,
                radius=fit.radius,
                weighed_most={space.names[at]: weight for at, weight in weights.items()},
                missing=space.named(row.missing | row.unseen),
                outside=fit.outside,
            )
        return provenance

    def compose(self, space: FeatureSpace, cover: Cover, *, whole: bool = True) -> list[BoundedDiamond]:
        """The cover as the layers leave it: in all the dimensions, or in its table's alone."""
        low, high = np.full(space.width, -EDGE, np.int8), np.full(space.width, EDGE, np.int8)
        for index, least, greatest in self._limits(space, cover.name):
            place = slice(space.starts[index], space.starts[index] + Scale.width)
            low[place] = np.maximum(Scale.split(least), -EDGE)
            high[place] = np.minimum(Scale.split(greatest), EDGE)
        counted = space.varying & [key not in self._masked for key in space.keys]
        kept = (~space.any_in(cover.centres == MISSING) & counted).sum(axis=1) / cover.sizes
        blank = blank_vector(self.catalogue, self.config)
        before, after = (blank[: space.place.start], blank[space.place.stop :]) if whole else (blank[:0], blank[:0])
        margins = len(before), len(after)
        low, high, mask = np.pad(low, margins), np.pad(high, margins), np.pad(counted.repeat(space.widths), margins)
        return [
            BoundedDiamond(np.concatenate((before, centre, after)), radius, low=low, high=high, mask=mask)
            for centre, radius in zip(cover.centres, (self._radii_of(cover) * kept).tolist(), strict=True)
        ]

    def _scaled_rows(self, vector: Vector, steps: set[int]) -> list[ScaledRow]:
        """A table that the vector was not encoded for is an error, unless it could not have taken the same row."""
        vector = checked_vector(vector, "the vector", _dimensions(self.catalogue, self.config))
        spaces = [space for space in self.catalogue.spaces if space.table.step in steps and space.table.concepts]
        encoded = [space for space in spaces if space.has_encoded(vector)]
        rows = [one for space in encoded if (one := ScaledRow(space, vector[space.place], self._masked)).count]
        greatest = max((row.overlap for row in rows), default=None)
        rows = [row for row in rows if row.overlap == greatest]
        given = {keyword(name) for row in rows for name in row.space.named(row.counted)}
        if stale := [space.table.source for space in spaces if space not in encoded and space.columns >= given]:
            raise InputError(f"the vector was not encoded for {listed(stale)}; encode the row again, with the same at=")
        return rows

    def _fits(self, row: ScaledRow) -> list[Fit]:
        fits = [fit for cover in row.space.covers if (fit := self._fit(row, cover)).distance < math.inf]
        if row.unmasked.all():
            return fits
        # The masked features may be all that kept other concepts' examples out of a diamond.
        certain = [fit for fit in fits if fit.ratio <= self.config.sceptic]
        return [
            replace(
                fit,
                rivals=tuple(one.concept for one in certain if one.ratio <= fit.ratio and one.concept != fit.concept),
            )
            for fit in fits
        ]

    def _fit(self, row: ScaledRow, cover: Cover) -> Fit:
        space, distances, radii = row.space, cover.distances(row), self._radii_of(cover)
        ratios = distances / np.maximum(radii, 1e-9)
        index = int(ratios.argmin())
        outside, at_bound = space.named(row.off_scale), []
        for feature, least, greatest in self._limits(space, cover.name):
            start = space.starts[feature]
            position = int(row.part[start : start + Scale.width].sum())
            if least > greatest or (row.counted[feature] and not least <= position <= greatest):
                outside.append(space.names[feature])
            elif row.counted[feature] and position in (least, greatest):
                at_bound.append(space.names[feature])
        ratio = math.inf if outside else float(ratios[index])
        outside = list(dict.fromkeys(outside))
        return Fit(row, cover, index, float(distances[index]), float(radii[index]), ratio, outside, at_bound)

    def _radii_of(self, cover: Cover) -> Any:
        return np.full_like(cover.radii, self._radii[cover.name]) if cover.name in self._radii else cover.radii

    def _limits(self, space: FeatureSpace, concept: str) -> Iterable[tuple[int, int, int]]:
        """The index of each feature that a layer bounds, with its least and its greatest position."""
        for key, (low, high) in self._bounds.get(concept, {}).items():
            if key in space.keys and key not in self._masked:
                index = space.keys.index(key)
                if isinstance(scale := space.coders[index], Scale):
                    yield (index, 1, 0) if low > high else (index, scale.position(low), scale.position(high))
