"""What comes next, from what followed the same context before."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, Self, TypeVar

Symbol = TypeVar("Symbol", covariant=True)

CONTEXT_LENGTHS = (1, 2, 3, 4, 6, 12)
OCCURRENCES = 256
"""How many of a context's newest occurrences are consulted. It bounds the cost, and lets old habits fade."""
DOUBT = 3
"""Each distinct follower of a context counts as this many occurrences in favour of the shorter contexts."""


class Prediction(tuple[Symbol, float], Generic[Symbol]):
    """The pair `(symbol, probability)`, which also knows what it rests on."""

    steps: tuple[int, ...]
    """Where the symbol followed the last `context` symbols of the window before, ascending."""
    context: int
    """The length of the longest context that the symbol has followed."""

    def __new__(cls, symbol: Symbol, probability: float, steps: Iterable[int], context: int) -> Self:
        self = tuple.__new__(cls, (symbol, probability))
        self.steps = tuple(steps)
        self.context = context
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (*self, self.steps, self.context)

    @property
    def symbol(self) -> Symbol:
        """What may come next."""
        return self[0]

    @property
    def probability(self) -> float:
        """Its share among the symbols that have followed this context."""
        return self[1]


def blend(followers: Iterable[tuple[int, Sequence[int], Sequence[int]]]) -> list[Prediction[int]]:
    """Predictions, likeliest first and then most recently seen, by a Witten-Bell blend of longer and longer contexts.

    `followers` gives each context's length, and the steps and tokens that followed it, newest first.
    """
    probabilities: dict[int, float] = {}
    backing: dict[int, tuple[list[int], int]] = {}
    for length, steps, tokens in followers:
        if not steps:
            break
        steps_of = defaultdict(list)
        for step, token in zip(steps, tokens, strict=True):
            steps_of[token].append(step)
        doubt = DOUBT * len(steps_of) if probabilities else 0
        total = len(steps) + doubt
        probabilities = {token: doubt * probability for token, probability in probabilities.items()}
        for token, own in steps_of.items():
            probabilities[token] = probabilities.get(token, 0) + len(own)
            backing[token] = own[::-1], length
        probabilities = {token: weight / total for token, weight in probabilities.items()}
    predictions = [Prediction(token, probability, *backing[token]) for token, probability in probabilities.items()]
    return sorted(predictions, key=lambda prediction: (prediction.probability, prediction.steps[-1]), reverse=True)
