"""What comes next, from what followed the same context before."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, Self, TypeVar

Symbol = TypeVar("Symbol", covariant=True)


class Prediction(tuple[Symbol, float], Generic[Symbol]):
    """The pair `(symbol, probability)`, which also knows what it rests on."""

    steps: tuple[int, ...]
    """Where the symbol followed the last `context` symbols of the window, among their latest 256 occurrences."""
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
