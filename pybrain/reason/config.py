"""The settings of a Reasoner."""

from __future__ import annotations

import math

from msgspec import Struct

from pybrain.errors import InputError, InputTypeError

EPSILON = 1e-9


class Config(Struct, frozen=True, kw_only=True):
    max_reasoner_iterations: int = 1_000_000
    """How many facts and rules one question may try. Past that, its truth is `UNKNOWN_TIMEOUT`."""
    epsilon: float = EPSILON
    """The greatest difference at which `EQUALS_VALUE` still holds."""

    def __post_init__(self) -> None:
        if type(limit := self.max_reasoner_iterations) is not int:
            raise InputTypeError(f"max_reasoner_iterations must be an int, not {type(limit).__name__}")
        if limit < 1:
            raise InputError(f"max_reasoner_iterations must be at least 1, not {limit}")
        checked_epsilon(self.epsilon)


def checked_epsilon(epsilon: object) -> float:
    if isinstance(epsilon, bool) or not isinstance(epsilon, int | float):
        raise InputTypeError(f"epsilon must be a number, not {type(epsilon).__name__}")
    if not 0 <= epsilon < math.inf:
        raise InputError(f"epsilon must be finite and not negative, not {epsilon}")
    return float(epsilon)
