"""The plugin for quantities, on pint's units."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from pybrain.model.values import checked_number
from pybrain.reason.arithmetic import COMPARISONS, OPERATIONS, impossible
from pybrain.reason.config import EPSILON
from pybrain.reason.plugins import Outcome, Plugin
from pybrain.reason.quantities import number, plain, quantity, registry, unit, written
from pybrain.records import Value


class PhysicsPlugin(Plugin):
    """Converts, compares and calculates with quantities such as "20 minutes". `epsilon` is in the subject's unit."""

    name = "physics"
    relations = ("CONVERTS_TO", "HAS_UNIT", *COMPARISONS, "EQUALS_VALUE", *OPERATIONS)
    functions = ("HAS_UNIT",)

    def __init__(self, epsilon: float = EPSILON) -> None:
        self._epsilon = Fraction(str(checked_number(epsilon, "epsilon", 0)))

    def evaluate(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        if written(subject) is None and (number(subject) is None or written(object) is None):
            return None
        import pint

        try:
            return self._evaluate(relation, subject, object)
        except pint.DimensionalityError:
            explanation = f"The units of {subject} and {object} do not measure the same thing."
            return Outcome(None, reason="mismatched_units", explanation=explanation)
        except ArithmeticError as error:
            return impossible(error, relation, subject, object)
        except (pint.PintError, TypeError, AttributeError):  # The last two: pint's logarithms take no fractions.
            explanation = f"{subject} {relation} {object} is not defined for a unit with an offset or a logarithm."
            return Outcome(None, reason="mismatched_units", explanation=explanation)

    def _evaluate(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        if (left := _operand(subject)) is None:
            return self._compare_counts(relation, subject, object)
        if relation == "HAS_UNIT":
            if object is None:
                return Outcome(True, _unit_name(left))
            return None if (units := unit(str(object))) is None else Outcome(bool(left.units == units))
        if (right := _operand(object)) is None:
            if relation != "CONVERTS_TO" or (units := unit(str(object))) is None:
                return None
            return Outcome(True, f"{plain(_converted(left, units))} {object}")
        if relation in ("TIMES", "DIVIDED_BY"):
            return Outcome(True, _shown(OPERATIONS[relation](left, right).to_reduced_units(), subject, object))
        if relation in OPERATIONS:
            _check_roots(left, right.units)
            return Outcome(True, _shown(OPERATIONS[relation](left, right), subject, object))
        if relation in COMPARISONS and {str(left.units), str(right.units)} == {"percent", "dimensionless"}:
            explanation = f"Of {subject} and {object}, one is a percentage and the other may or may not be."
            return Outcome(None, reason="mismatched_units", explanation=explanation)
        amounts = left.magnitude, _converted(right, left.units)
        if relation in COMPARISONS:
            return Outcome(bool(COMPARISONS[relation](*amounts)))
        return Outcome(bool(abs(amounts[0] - amounts[1]) <= self._epsilon))

    def _compare_counts(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        """Dollars and requests are no units of pint's, but amounts of the same thing still compare."""
        left, right = written(subject), written(object)
        if not (left and right) or not left[1].islower() or left[1].removesuffix("s") != right[1].removesuffix("s"):
            return None
        if relation in COMPARISONS:
            return Outcome(bool(COMPARISONS[relation](left[0], right[0])))
        return Outcome(abs(left[0] - right[0]) <= self._epsilon) if relation == "EQUALS_VALUE" else None


def _operand(value: Value) -> Any:
    return quantity(value) if (amount := number(value)) is None else registry().Quantity(amount)


def _check_roots(amount: Any, units: Any) -> None:
    """To pint, bits, radians and bare numbers are all dimensionless, and 1 byte would be more than 5."""
    import pint

    if registry().get_root_units(amount.units)[1] != registry().get_root_units(units)[1]:
        raise pint.DimensionalityError(amount.units, units)


def _converted(amount: Any, units: Any) -> Any:
    _check_roots(amount, units)
    return amount.m_as(units)


def _unit_name(amount: Any) -> str:
    powers = sorted(amount.unit_items(), key=lambda pair: pair[1] < 0)
    if powers and powers[0][1] < 0:
        return " * ".join(f"{name}^{power}" for name, power in powers)
    factors = (f"{'/' if power < 0 else '*'} {name}" + f"^{abs(power)}" * (abs(power) != 1) for name, power in powers)
    return " ".join(factors).removeprefix("* ")


def _shown(result: Any, *operands: Value) -> Value:
    """In an operand's own words, if it is in that one's unit."""
    amount = plain(result.magnitude)
    own = (parts[1] for parts in map(written, operands) if parts and unit(parts[1]) == result.units)
    return f"{amount} {words}" if (words := next(own, _unit_name(result))) else amount
