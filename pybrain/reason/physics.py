"""The plugin for quantities. It computes under every meaning of their units, and is certain only if those agree."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from pybrain.model.numerals import Quantity, operand, to_number
from pybrain.model.units import Factor, Unit, comparable, meaning_pairs, meanings
from pybrain.model.values import checked_number
from pybrain.reason.arithmetic import COMPARISONS, OPERATIONS, impossible
from pybrain.reason.config import EPSILON
from pybrain.reason.plugins import UNSURE, Outcome, Plugin
from pybrain.records import Value

_PRODUCTS = {"TIMES": 1, "DIVIDED_BY": -1}
_PERCENT = frozenset({("percent", 1)})


class PhysicsPlugin(Plugin):
    """Converts, compares and calculates with quantities such as "20 minutes". `epsilon` is in the smaller unit."""

    name = "physics"
    relations = ("CONVERTS_TO", "HAS_UNIT", *COMPARISONS, "EQUALS_VALUE", *OPERATIONS)
    functions = ("HAS_UNIT",)

    def __init__(self, epsilon: float = EPSILON) -> None:
        self._epsilon = Fraction(str(checked_number(epsilon, "epsilon", 0)))

    def evaluate(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        if (left := operand(subject)) is None:
            return None
        if relation == "HAS_UNIT":
            return _has_unit(left, object) if left.words else None
        if (right := operand(object)) is None:
            if relation != "CONVERTS_TO" or not (units := meanings(str(object))):
                return None
            right, relation = Quantity(Fraction(0), str(object), units), "IN"
        if not (left.words or right.words):
            return None
        try:
            outcome = self._evaluate(relation, left, right)
        except ArithmeticError as error:
            return impossible(error, relation, subject, object)
        explanation = f"The units of {subject} and {object} do not allow that computation."
        return outcome or Outcome(None, reason="mismatched_units", explanation=explanation)

    def _evaluate(self, relation: str, left: Quantity, right: Quantity) -> Outcome | None:
        first, second = left.units[0], right.units[0]
        if relation in OPERATIONS and (first.zero or second.zero):  # Twice 10 °C is not twice 50 °F.
            apart = relation == "MINUS" and first == second
            return Outcome(True, _shown(left.amount - right.amount, "degrees")) if apart else None
        if relation in ("PLUS", "MINUS") and second.dimensions == _PERCENT != first.dimensions:
            value = _shown(OPERATIONS[relation](left.amount, left.amount * right.amount / 100), left.words)
            return Outcome(True, value, UNSURE, "ambiguous_unit", "It takes the percentage to be of the first amount.")
        readings = (meaning_pairs if relation in _PRODUCTS else comparable)(left.units, right.units)
        if not (results := [self._result(relation, left, right, *reading) for reading in readings]):
            return None
        taken = [" and ".join(dict.fromkeys((*one.taken, *other.taken))) for one, other in readings]
        guessed = any(unit.guess for unit in readings[0])
        if relation in OPERATIONS or relation == "IN":
            holds, value = True, results[0]
        else:
            wanted = {"LESS_THAN": -1, "GREATER_THAN": 1}.get(relation, 0)
            holds, value = results[0] == wanted, None
            if len(set(results)) > 1 and (wanted == 0 or wanted in results):
                other = next(text for text, result in zip(taken, results, strict=True) if result != results[0])
                explanation = f"It depends on whether one takes {taken[0]}, or {other}."
                return Outcome(None, reason="ambiguous_unit", explanation=explanation)
            results = results[:1]
        if guessed or len(set(results)) > 1:
            return Outcome(holds, value, UNSURE, "ambiguous_unit", f"It takes {taken[0]}.")
        return Outcome(holds, value)

    def _result(self, relation: str, left: Quantity, right: Quantity, ours: Unit, theirs: Unit) -> Value:
        """Under one meaning of each unit. That of a comparison is -1, 0 or 1."""
        if relation in _PRODUCTS:
            amount = OPERATIONS[relation](left.amount, right.amount)
            if not right.words and ours.dimensions != _PERCENT:
                return _shown(amount, left.words)
            if not left.words and theirs.dimensions != _PERCENT and relation == "TIMES":
                return _shown(amount, right.words)
            amount, unit = _reduced(amount, ours.joined(theirs, _PRODUCTS[relation]))
            own = (one.words for one, meant in ((left, ours), (right, theirs)) if meant.powers == unit.powers)
            return _shown(amount, next(own, unit.name))
        if relation == "IN":
            return _shown(ours.converted(left.amount, theirs), right.words)
        if relation in OPERATIONS:
            return _shown(OPERATIONS[relation](left.amount, theirs.converted(right.amount, ours)), left.words)
        gap = ours.absolute(left.amount) - theirs.absolute(right.amount)
        slack = 0 if relation in COMPARISONS else self._epsilon * min(ours.size, theirs.size)
        return (gap > slack) - (gap < -slack)


def _has_unit(found: Quantity, words: Value) -> Outcome | None:
    ours = found.units[0]
    if words is None:
        return Outcome(True, ours.name)
    if not (units := meanings(str(words))):
        return None
    fitting = [(one, other) for one, other in meaning_pairs(found.units, units) if one.powers == other.powers]
    if fitting and all(one.guess or other.guess for one, other in fitting):
        return Outcome(None, reason="ambiguous_unit", explanation=f"{found.words} may or may not mean {words}.")
    return Outcome(bool(fitting))


def _reduced(amount: Fraction, unit: Unit) -> tuple[Fraction, Unit]:
    """With one factor for each thing that is measured, and none that is a mere number."""
    powers = Counter[Factor]()
    for factor, power in unit.powers:
        if factor.dimensions in (_PERCENT, frozenset()):
            amount *= (factor.size / (100 if factor.dimensions else 1)) ** power
        else:
            kept = next((one for one in powers if one.dimensions == factor.dimensions), factor)
            amount *= (factor.size / kept.size) ** power
            powers[kept] += power
    return amount, Unit(tuple(pair for pair in powers.items() if pair[1]))


def _shown(amount: Fraction, words: str) -> Value:
    if words in ("$", "€", "£"):
        return f"{words}{to_number(amount)}"
    return f"{to_number(amount)} {words}" if words else to_number(amount)
