"""Numbers and quantities in text. They are read as fractions, so that 0.1 hour is exactly 6 minutes."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from pybrain.reason.terms import Term, value_of
from pybrain.records import Value

# pint evaluates what it is given, so it sees only short products of units with one-digit powers.
_NUMBER = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{1,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,3})?"
_FACTOR = r"(?:°?[^\W\d]{1,40}(?:(?:\^|\*\*)-?[1-9])?|%)"
_UNIT = rf"{_FACTOR}(?:(?: ?[*/] ?| ){_FACTOR}){{0,5}}"
_is_number = re.compile(_NUMBER).fullmatch
_is_unit = re.compile(_UNIT).fullmatch
_as_quantity = re.compile(rf"((?>{_NUMBER})) ?({_UNIT})").fullmatch
_is_label = re.compile(r"0[0-9]|(?:1[0-2]|[1-9]) ?[ap]m$", re.IGNORECASE).match  # "007A"; "9 pm" is no length.

_LARGEST = 10**308


def number(value: Value) -> Fraction | None:
    """A number, or text that is nothing but one."""
    if isinstance(value, bool) or value is None or (isinstance(value, str) and not _is_number(value)):
        return None
    return Fraction(str(value))


def plain(amount: Fraction | float) -> int | float:
    """An amount as users have numbers. Raises OverflowError past the range of a float."""
    if not -_LARGEST <= amount <= _LARGEST:
        raise OverflowError
    return int(amount) if amount == int(amount) and -(2**63) <= amount < 2**63 else float(amount)


def written(value: Value) -> tuple[Fraction, str] | None:
    """The amount and the words of what is shaped like a quantity. This alone does not load pint."""
    if not isinstance(value, str) or _is_label(value) or (parts := _as_quantity(value)) is None:
        return None
    return Fraction(parts[1]), parts[2]


def quantity(value: Value) -> Any:
    """A pint quantity, or None. "12 Main Street" is none."""
    if (parts := written(value)) is None or (units := unit(parts[1])) is None:
        return None
    return registry().Quantity(parts[0], units)


def same(one: Term, other: Term) -> bool:
    """Equal, or one quantity in two units."""
    if one == other:
        return True
    if (first := written(one)) is None or (second := written(other)) is None:
        return False
    if first[1] == second[1] and first[0] != second[0]:  # This needs no table of units, which takes a second to load.
        return False
    return identity(one) == identity(other)


def identity(term: Term) -> object:
    """Equal for terms that are the `same`."""
    return measure(term) or term


def differ(one: Term, other: Term) -> bool:
    """Certainly not the same value. 30 may be short for "30 minutes", and 2.0 for "2.0", so these are neither."""
    for scalar, text in ((one, other), (other, one)):
        if not isinstance(value := value_of(scalar), str) and (amount := number(value)) is not None:
            parts = written(text)
            if amount == (parts[0] if parts else number(text)):
                return False
    return not same(one, other)


@lru_cache(4096)
def unit(words: str) -> Any:
    """A pint unit, or None."""
    if not _is_unit(words):
        return None
    import pint

    try:
        return registry().parse_units(words)
    except (pint.PintError, ValueError, TypeError, AssertionError):  # Its parser lets all of these out.
        return None


@lru_cache(1 << 16)
def measure(text: str) -> object:
    """Equal for quantities that are the same, whatever their units; None for other text."""
    if (found := quantity(text)) is None:
        return None
    try:
        base = found.to_root_units()
    except (ArithmeticError, TypeError, AttributeError):  # A logarithmic unit, which takes no fractions.
        base = found
    return base.magnitude, base.units


@cache
def registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
