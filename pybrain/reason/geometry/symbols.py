"""Vectors for names, and permutations for relations. They come from MurmurHash3 alone, so they never change."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pybrain.hashing import hash_string, hash_strings, murmur_hash32
from pybrain.model.values import checked_name
from pybrain.reason.config import Config, checked_config
from pybrain.reason.geometry.math_engine import MathEngine, Vector
from pybrain.reason.terms import relation_key

AMPLITUDE = 4


def symbols(names: Sequence[str], dimensions: int, seed: int = 0) -> NDArray[np.int8]:
    """A row of 4s and -4s for each name."""
    # Among 100,000 names two would share one 32-bit hash, so each gets two.
    first, second = (hash_strings(list(names), murmur_hash32(index, seed))[:, None] for index in range(2))
    places = murmur_hash32(np.arange(-(-dimensions // 32), dtype=np.uint32))
    mixed = murmur_hash32((first ^ places).ravel()).reshape(len(names), len(places)) + second
    words = murmur_hash32(mixed.ravel()).reshape(mixed.shape).astype("<u4")
    bits = np.unpackbits(words.view(np.uint8), axis=1, count=dimensions).view(np.int8)
    return bits * np.int8(2 * AMPLITUDE) - np.int8(AMPLITUDE)


class RelationPermuter:
    """Marks a vector with a relation by shuffling its dimensions, so that it no longer resembles what it was."""

    def __init__(self, config: Config | None = None) -> None:
        self._config = checked_config(config)
        self._orders: dict[str, NDArray[np.uint32]] = {}

    def order(self, relation: str) -> NDArray[np.uint32]:
        """The relation's permutation. Its case, spaces, hyphens and underscores do not matter."""
        if (order := self._orders.get(relation)) is None:
            seed = hash_string(relation_key(checked_name(relation, "the relation")), self._config.seed)
            # Under one seed, no two integers have the same hash.
            ranks = murmur_hash32(np.arange(self._config.dimensions, dtype=np.uint32), seed)
            order = self._orders[relation] = ranks.argsort().astype(np.uint32)
            order.flags.writeable = False
        return order

    def bind(self, vector: Vector, relation: str) -> Vector:
        return MathEngine.permute(vector, self.order(relation))

    def unbind(self, vector: Vector, relation: str) -> Vector:
        return MathEngine.inverse_permute(vector, self.order(relation))
