"""The operations on vectors that the modes are made of. The arithmetic itself is in `pybrain.vectors`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain import vectors
from pybrain.errors import InputError, InputTypeError

Vector: TypeAlias = NDArray[np.int8]
Mask: TypeAlias = NDArray[np.bool_]

LIMIT: Final = 127
MISSING: Final = -128
"""The one int8 that arithmetic never gives. It marks a dimension whose value is not known."""


class MathEngine:
    """Sums saturate at -127 and 127, and no argument is changed."""

    add = staticmethod(vectors.add)
    subtract = staticmethod(vectors.subtract)
    permute = staticmethod(vectors.permute)
    distance_masked_l1 = staticmethod(vectors.l1_distance)

    @staticmethod
    def inverse_permute(vector: Vector, order: NDArray[np.uint32]) -> Vector:
        """Undoes `permute`."""
        vectors.permute(vector, order)  # Only a permutation has an inverse.
        return vectors.permute(vector, np.argsort(order).astype(np.uint32))

    @staticmethod
    def bundle(parts: Iterable[Vector], dimensions: int) -> Vector:
        """The sum, which resembles each of its parts."""
        return reduce(vectors.add, parts, np.zeros(dimensions, np.int8))

    @staticmethod
    def translate(vector: Vector, start: Vector, end: Vector) -> Vector:
        """`vector`, moved as from `start` to `end`."""
        return vectors.add(vector, vectors.subtract(end, start))

    @staticmethod
    def similarity(one: Vector, other: Vector) -> float:
        """The cosine times the root of the dimensions. For unrelated vectors it is standard normal."""
        norms = vectors.dot(one, one) * vectors.dot(other, other)
        return vectors.dot(one, other) * math.sqrt(len(one) / norms) if norms else 0.0


def checked_vector(vector: object, what: str, dimensions: int | None = None) -> Vector:
    if not isinstance(vector, np.ndarray) or vector.dtype != np.int8 or np.ma.is_masked(vector):
        found = f"an array of {vector.dtype}" if type(vector) is np.ndarray else type(vector).__name__
        raise InputTypeError(f"{what} must be a NumPy array of int8, not {found}")
    if vector.ndim != 1 or dimensions not in (None, len(vector)):
        expected = "one axis" if dimensions is None else f"{dimensions:,} dimensions"
        raise InputError(f"{what} must have {expected}, and its shape is {vector.shape}")
    return np.asarray(vector)
