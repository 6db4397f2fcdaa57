"""Checks of one argument or field. Each returns the value as it is to be used, or says `what` is wrong."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from numbers import Real
from typing import Any, TypeAlias

from pybrain.errors import InputError, InputTypeError
from pybrain.model.names import exact
from pybrain.model.times import EARLIEST, LATEST, to_micros
from pybrain.records import Event, Token, Value

At: TypeAlias = int | datetime | Sequence[Event | Token] | None
"""A step, a time, the last time that these events happened, or with None the present."""
KnownAt: TypeAlias = int | datetime | None
"""A step, the time of the last write that is to count, or with None all that has been written."""


def checked_at(at: Any) -> At:
    if isinstance(at, list | tuple):
        return at
    return checked_step_or_time(at, "at", "a step, a datetime or a list of events")


def checked_known_at(known_at: Any) -> KnownAt:
    return checked_step_or_time(known_at, "known_at")


def checked_step_or_time(at: Any, what: str, expected: str = "a step or a datetime") -> KnownAt:
    if at is None or (type(at) is int and at >= 0):
        return at
    if isinstance(at, datetime) and at == at:
        if not EARLIEST <= to_micros(at) <= LATEST:
            raise InputError(f"{what} must lie in the years 1 to 9999 in UTC, and {at.isoformat()} does not")
        return at
    if not hasattr(at, "__index__"):
        raise InputTypeError(f"{what} must be {expected}, not {type(at).__name__} ({at!r})")
    return checked_step(at)


def checked_step(step: Any) -> int:
    if (number := checked_integer(step, "a step")) < 0:
        raise InputError(f"a step cannot be negative, and this one is {number}")
    return number


def parse_step(text: str) -> int | None:
    """The number that a text spells, if it is short enough for a step and has only digits."""
    return int(text) if len(text) <= 18 and text.isascii() and text.isdigit() else None


def checked_text(text: object, what: str) -> str:
    if type(text) is str and text.isascii():
        return text
    if not isinstance(text, str):
        raise wrong_type(what, "a str", text)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{what} holds a lone surrogate, which is not text: {reprlib.repr(text)}") from None
    return str.__str__(text)  # A subclass, such as an enum's member, is stored as its plain text.


def checked_name(name: object, what: str) -> str:
    if not (stored := exact(checked_text(name, what))):
        raise InputError(f"{what} is empty")
    return stored


def checked_value(value: Any, what: str) -> Value:
    if type(value).__module__ == "numpy" and value.shape == () and value.dtype.kind not in "mM":
        value = float(str(value)) if value.dtype.kind == "f" else value.item()  # A float32 keeps the digits it prints.
    if isinstance(value, bool | None):
        return value
    if isinstance(value, str):
        return exact(checked_text(value, what))
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise InputError(f"{what} does not fit in 64 bits; give it as text")
        return int(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise InputError(f"{what} must be a finite number, not {value}")
        return float(value)
    raise wrong_type(what, "text, a number or a bool", value)


def checked_number(number: Any, what: str, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(number, bool) or not isinstance(number, Real):
        raise wrong_type(what, "a number", number)
    try:
        real = float(number)
    except OverflowError:
        real = math.inf
    if not math.isfinite(real):
        raise InputError(f"{what} must be a finite number, not {reprlib.repr(number)}")
    if not low <= real <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{what} must be {allowed}, not {number}")
    return real


def checked_names(names: object, what: str) -> tuple[str, ...]:
    """One name, or several."""
    if not isinstance(names, Iterable):
        raise wrong_type(what, "names", names)
    return tuple(checked_name(name, f"each of {what}") for name in ([names] if isinstance(names, str) else names))


def checked_radii(radii: object, what: str) -> dict[str, float]:
    return _by_name(radii, what, lambda radius, whose: checked_number(radius, whose, 0))


def checked_bounds(bounds: object, what: str) -> dict[str, dict[str, tuple[float | None, float | None]]]:
    """By concept and feature, the least and the greatest value. None is no bound."""
    pair = tuple_of(lambda end, whose: None if end is None else checked_number(end, whose), 2)
    return _by_name(bounds, what, lambda features, whose: _by_name(features, whose, pair))


def checked_qualifiers(cell: object, what: str) -> dict[str, Value]:
    if not isinstance(cell, Mapping):
        raise wrong_type(what, "a mapping", cell)
    return {checked_name(key, "a qualifier"): checked_value(value, f"the {key}") for key, value in cell.items()}


def wrong_type(what: str, expected: str, actual: object) -> InputTypeError:
    return InputTypeError(f"{what} must be {expected}, not {type(actual).__name__} ({reprlib.repr(actual)})")


def checked_integer(number: Any, what: str) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise wrong_type(what, "an int", number)
    return operator.index(number)


def tuple_of(check: Callable[[Any, str], Any], length: int | None = None) -> Callable[[Any, str], Any]:
    def check_each(cells: object, what: str) -> tuple[Any, ...] | None:
        if not isinstance(cells, tuple | list) or length not in (None, len(cells)):
            raise wrong_type(what, "a pair" if length else "a tuple", cells)
        return tuple(check(cell, what) for cell in cells) or None

    return check_each


def _by_name(cells: object, what: str, check: Callable[[Any, str], Any]) -> dict[str, Any]:
    if not isinstance(cells, Mapping):
        raise wrong_type(what, "a mapping", cells)
    return {checked_name(name, f"a name in {what}"): check(cell, f"{what} of {name}") for name, cell in cells.items()}
