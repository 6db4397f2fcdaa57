"""The settings of a Reasoner."""

from __future__ import annotations

import math

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.values import checked_number, wrong_type

EPSILON = 1e-9

_INTEGERS = {
    "max_reasoner_iterations": (1, math.inf),
    "dimensions": (32, 2**20),
    "seed": (0, 2**32 - 1),
    "candidates": (1, math.inf),
}


class Config(Struct, frozen=True, kw_only=True):
    max_reasoner_iterations: int = 1_000_000
    """How many facts and rules one question may try. Past that, its truth is `UNKNOWN_TIMEOUT`."""
    epsilon: float = EPSILON
    """The greatest difference at which `EQUALS_VALUE` still holds."""
    dimensions: int = 1024
    """The length of a vector. Rows get longer ones once the learned tables need more."""
    seed: int = 0
    """It decides the symbols of names and the permutations of relations."""
    sceptic: float = 0.8
    """Up to this distance from a centre, in radii, membership is certain."""
    optimist: float = 1.2
    """Up to this one, it is plausible."""
    min_similarity: float = 4.5
    """Retrieval abstains below this cosine times the root of the dimensions: standard deviations above chance."""
    candidates: int = 10
    """How many hypotheses abduction ranks."""
    priority_weight: float = 0.3
    """The share of a hypothesis's score that its priority decides. The rest is its fit."""

    def __post_init__(self) -> None:
        for name, (low, high) in _INTEGERS.items():
            if type(number := getattr(self, name)) is not int:
                raise wrong_type(name, "an int", number)
            if not low <= number <= high:
                allowed = f"at least {low}" if number < low else f"at most {high}"
                raise InputError(f"{name} must be {allowed}, not {number}")
        checked_number(self.optimist, "optimist", checked_number(self.sceptic, "sceptic", 0))
        checked_number(self.min_similarity, "min_similarity", 0)
        checked_number(self.priority_weight, "priority_weight", 0, 1)
        checked_number(self.epsilon, "epsilon", 0)


def checked_config(config: object) -> Config:
    if not isinstance(config, Config | None):
        raise wrong_type("config", "a Config", config)
    return config or Config()
