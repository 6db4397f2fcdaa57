"""A learned table as arrays: where its features lie in a vector, and its concepts' diamonds."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from pybrain.errors import StoreError
from pybrain.hashing import hash_string
from pybrain.model.answer import Evidence
from pybrain.model.names import keyword
from pybrain.model.wording import describe_record
from pybrain.reason.geometry.features import Cell, coder_of
from pybrain.reason.geometry.math_engine import LIMIT, MISSING, Mask, Vector
from pybrain.reason.learned import LearnedConcept, LearnedTable
from pybrain.records import Feature
from pybrain.vectors import l1_distances

CHECKSUM_WIDTH = 4


class FeatureLayout:
    """Features, one after another."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.names = [feature.name for feature in features]
        self.keys = list(map(keyword, self.names))
        self.coders = list(map(coder_of, features))
        self.widths = np.array([coder.width for coder in self.coders], int)
        self.starts = self.widths.cumsum() - self.widths
        self.width = int(self.widths.sum())
        self.numeric = np.array([feature.low < feature.high for feature in features], bool)
        self.varying = self.widths > 1
        """The features that had more than one value."""

    def encode(self, cells: Sequence[Cell]) -> Vector:
        """From a cell for each feature."""
        codes = (coder.code(cell) for coder, cell in zip(self.coders, cells, strict=True))
        return np.fromiter(chain.from_iterable(codes), np.int8, self.width)

    def any_in(self, dimensions: Mask) -> Mask:
        """For each feature, whether one of its dimensions is among these."""
        return np.logical_or.reduceat(dimensions, self.starts, axis=-1)

    def named(self, features: Mask) -> list[str]:
        return [self.names[index] for index in features.nonzero()[0]]


class FeatureSpace(FeatureLayout):
    """After a table's features comes its `checksum`, a hash of their scales, which shows what a vector is for."""

    def __init__(self, table: LearnedTable) -> None:
        super().__init__(table.record.features)
        self.table = table
        self.place = slice(table.record.start, table.record.start + self.width)
        self.checksum_place = slice(self.place.stop, self.place.stop + CHECKSUM_WIDTH)
        digest = hash_string(json.encode(table.record.features).decode()).to_bytes(CHECKSUM_WIDTH, "little")
        self.checksum = bytes(byte & LIMIT for byte in digest)
        self.columns = {*self.keys, *map(keyword, (*table.record.ignored, table.record.label or ""))}

    @cached_property
    def covers(self) -> list[Cover]:
        return [Cover(self, concept) for concept in self.table.concepts]

    def has_encoded(self, vector: Vector) -> bool:
        return vector[self.checksum_place].tobytes() == self.checksum

    def encode_row(self, row: Mapping[str, Cell]) -> Vector:
        """From cells by their features' keywords."""
        return self.encode(list(map(row.get, self.keys)))


class ScaledRow:
    """What a vector says of one table's features, but for those that are `masked`."""

    def __init__(self, space: FeatureSpace, part: Vector, masked: Collection[str]) -> None:
        self.space = space
        self.unmasked = np.array([key not in masked for key in space.keys])
        self.missing = space.any_in(part == MISSING) & self.unmasked
        present = self.unmasked & ~self.missing
        self.unseen = present & ~space.numeric & ~space.any_in(part != 0)
        self.off_scale = present & space.any_in(np.abs(part) == LIMIT)
        self.counted = present & ~self.unseen & space.varying
        self.mask = self.counted.repeat(space.widths)
        self.part: Vector = part * self.mask
        self.count = int(self.counted.sum())
        self.completeness = self.count / max(int((self.unmasked & space.varying).sum()), 1)
        self.overlap = int(present.sum()) / max(int(self.unmasked.sum()), 1), int(present.sum())
        """The share and the number of the features that it has. The greatest marks the table that was meant."""


class Cover:
    """The diamonds of one concept."""

    def __init__(self, space: FeatureSpace, concept: LearnedConcept) -> None:
        self.name, self.step, self.record = concept
        self._source = space.table.source
        diamonds = self.record.diamonds
        if any(len(diamond.centre) != space.width for diamond in diamonds):
            raise StoreError(f"step {self.step}: the concept {self.name} does not fit its table; retract it")
        self.centres = np.frombuffer(b"".join(one.centre for one in diamonds), np.int8).reshape(-1, space.width)
        self.radii = np.array([diamond.radius for diamond in diamonds])
        gaps = self.centres == MISSING
        self._has = ~space.any_in(gaps) & space.varying
        self._gaps = gaps if gaps.any() else None
        self._filled = self.centres if self._gaps is None else self.centres * ~gaps
        self.sizes = self._has.sum(axis=1)
        """How many features each has."""

    def cite(self, row: int | None = None) -> Evidence:
        """The concept's record, at the line of one of its examples."""
        return Evidence(self.step, self._source, row, describe_record(self.record))

    def distances(self, row: ScaledRow) -> NDArray[np.floating]:
        """Over the features that both have, and scaled up to all that the diamond has. Infinite if there is none."""
        distances = l1_distances(self._filled, row.part, row.mask)
        if self._gaps is None:
            return distances * (int(self.sizes[0]) / row.count)
        distances -= self._gaps @ np.abs(row.part, dtype=np.int64)
        shared = self._has[:, row.counted].sum(axis=1)
        return np.where(shared > 0, distances * self.sizes / np.maximum(shared, 1), np.inf)
