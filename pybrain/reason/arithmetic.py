"""The plugin for numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pybrain.model.numerals import number, to_number
from pybrain.model.values import checked_number
from pybrain.reason.config import EPSILON
from pybrain.reason.plugins import UNSURE, Outcome, Plugin
from pybrain.records import Value

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {"LESS_THAN": operator.lt, "GREATER_THAN": operator.gt}
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "PLUS": operator.add,
    "MINUS": operator.sub,
    "TIMES": operator.mul,
    "DIVIDED_BY": operator.truediv,
}


def impossible(error: ArithmeticError, relation: str, subject: Value, object: Value) -> Outcome:
    if isinstance(error, ZeroDivisionError):
        return Outcome(None, reason="division_by_zero", explanation=f"{subject} cannot be divided by zero.")
    return Outcome(None, reason="overflow", explanation=f"{subject} {relation} {object} is out of a float's range.")


class MathPlugin(Plugin):
    """Compares and calculates, exactly as the numbers are written: 0.1 `PLUS` 0.2 is 0.3."""

    name = "math"
    relations = (*COMPARISONS, "EQUALS_VALUE", *OPERATIONS, "HAS_VALUE")
    functions = ("HAS_VALUE",)

    def __init__(self, epsilon: float = EPSILON) -> None:
        self._epsilon = Fraction(str(checked_number(epsilon, "epsilon", 0)))

    def evaluate(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        left, right = number(subject), number(object)
        if left is None or (right is None and object is not None):
            return None
        try:
            if right is None:
                return Outcome(True, to_number(left))
            if relation in OPERATIONS:
                return Outcome(True, to_number(OPERATIONS[relation](left, right)))
        except ArithmeticError as error:
            return impossible(error, relation, subject, object)
        if relation in COMPARISONS:
            return Outcome(COMPARISONS[relation](left, right))
        gap = abs(left - right)
        if relation == "EQUALS_VALUE" and gap <= self._epsilon and abs(left) / 1000 < gap <= EPSILON:
            return Outcome(True, None, UNSURE, explanation=f"{subject} and {object} differ, by less than epsilon.")
        return Outcome(gap <= (self._epsilon if relation == "EQUALS_VALUE" else 0))
