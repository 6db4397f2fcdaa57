"""From a noisy vector back to names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
from msgspec import Struct

from pybrain import vectors
from pybrain.errors import InputTypeError
from pybrain.model.values import checked_text
from pybrain.reason.config import Config, checked_config
from pybrain.reason.geometry.math_engine import MathEngine, Vector, checked_vector
from pybrain.reason.geometry.symbols import symbols


class Candidate(Struct, frozen=True):
    """`distance` is L1, and `similarity` is in standard deviations above chance."""

    name: str
    distance: int
    similarity: float


class Retriever:
    """An exact search among names, each with the vector that it maps to, or else with its symbol."""

    def __init__(self, names: Mapping[str, Vector] | Iterable[str], config: Config | None = None) -> None:
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise InputTypeError(f"a Retriever takes names, or a mapping of them, not {type(names).__name__}")
        self._config = config = checked_config(config)
        self._rows = {checked_text(name, "a name"): row for row, name in enumerate(dict.fromkeys(names))}
        self._names = list(self._rows)
        self._are_symbols = not isinstance(names, Mapping)
        if isinstance(names, Mapping):
            rows = [
                checked_vector(vector, f"the vector of {name}", config.dimensions) for name, vector in names.items()
            ]
            self._matrix = np.array(rows, np.int8).reshape(len(rows), config.dimensions)
        else:
            self._matrix = symbols(self._names, config.dimensions, config.seed)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> Vector:
        vector: Vector = self._matrix[self._rows[name]].copy()
        return vector

    def nearest(self, vector: Vector, limit: int = 10) -> list[Candidate]:
        """The nearest first, however far that is."""
        vector = checked_vector(vector, "the vector", self._config.dimensions)
        # Symbols are of one length, so the product ranks them as the cosine does, and that is least upset by noise.
        rows, _ = (vectors.nearest_dot if self._are_symbols else vectors.nearest_l1)(self._matrix, vector, limit)
        found = ((self._names[row], self._matrix[row]) for row in rows)
        return [
            Candidate(name, MathEngine.distance_masked_l1(own, vector), MathEngine.similarity(own, vector))
            for name, own in found
        ]

    def stands_out(self, candidate: Candidate) -> bool:
        """Whether it is too similar for chance."""
        return candidate.similarity >= self._config.min_similarity
