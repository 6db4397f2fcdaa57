"""What digits in text stand for: a number, a quantity, a version or a label. Amounts are exact fractions."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, NamedTuple

from pybrain.model.time_words import MONTH_PATTERN
from pybrain.model.units import CURRENCIES, Unit, comparable, meanings
from pybrain.records import Value

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: number for number, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
}

_DIGITS = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,6}|[0-9]{1,40})(?:\.[0-9]{1,40})?|\.[0-9]{1,40}"
_NUMBER = rf"[-+]?(?:{_DIGITS})(?:[eE][-+]?[0-9]{{1,3}})?"
_is_number = re.compile(_NUMBER).fullmatch
_as_quantity = re.compile(rf"((?>{_NUMBER}))( ?)((?:[^\W\d_]|[%°$€£℃℉]).{{0,99}})").fullmatch
_as_money = re.compile(rf"([$€£]) ?({_NUMBER}) ?(|k|m|bn|thousand|million|billion)", re.IGNORECASE).fullmatch
_is_label = re.compile(r"0[0-9]|\+[0-9]{7}|(?:1[0-2]|[1-9]) ?[ap]m$", re.IGNORECASE).match
_is_version = re.compile(r"[vV]?([0-9]{1,18}(?:\.[0-9]{1,18}){0,5})").fullmatch
_ends_in_zero = re.compile(r"[0-9]+\.[0-9]*[1-9]0+").fullmatch
_is_date_or_phone = re.compile(
    rf"(?=.*[0-9])(?:[-0-9 :/+(),tz]|[ap]m|st|nd|rd|th|of|{MONTH_PATTERN}[a-z]{{0,6}}){{1,40}}+"
).fullmatch

_names_version = re.compile(
    r"\b(?:version|ver|release|revision|build|firmware|sdk|kernel|python|java|node|ruby|php|section|chapter|clause)"
    r"s?(?: number| no)?$"
).search
_names_amount = re.compile(
    r"\b(?:price|cost|fee|amount|balance|total|rate|salary|income|budget|discount|tax|tip|rent|score|rating|ratio|age"
    r"|weight|height|length|width|depth|distance|size|speed|time|volume|temperature|duration|latency|probability)s?\b"
).search


class Quantity(NamedTuple):
    amount: Fraction
    words: str
    units: tuple[Unit, ...]
    """All that the words may mean."""


def number(value: Value) -> Fraction | None:
    """A number, or text that is nothing but one. "007" and "+15551234567" are labels."""
    return None if isinstance(value, str) and _is_label(value) else _fraction(value)


def split_quantity(value: Value) -> tuple[Fraction, str] | None:
    """The amount and the words of what is shaped like a quantity. "9 pm" is not."""
    if not isinstance(value, str) or _is_label(value):
        return None
    if money := _as_money(value):
        scale = meanings({"m": "million"}.get(word := money[3].lower(), word))
        return Fraction(money[2].replace(",", "")) * (scale[0].size if scale else 1), money[1]
    return (Fraction(parts[1].replace(",", "")), parts[3]) if (parts := _as_quantity(value)) else None


def quantity(value: Value, *, counts: bool = False) -> Quantity | None:
    """None for "12 Main Street". With `counts`, "12 requests" is one, but neither "3rd" nor "3.10 beta"."""
    if (parts := split_quantity(value)) is None:
        return None
    counts = counts and " " in str(value) and (parts[0].denominator == 1 or re.search(r"s\b", parts[1]) is not None)
    return Quantity(*parts, units) if (units := meanings(parts[1], counts=counts)) else None


def operand(value: Value) -> Quantity | None:
    """A quantity, a count, or a number with no unit."""
    return quantity(value, counts=True) if (amount := number(value)) is None else Quantity(amount, "", (Unit(),))


@lru_cache(1 << 16)
def quantity_key(text: str) -> object:
    """Equal for quantities that are certainly the same, whatever their units. None for other text, and seat 10C."""
    if (found := quantity(text)) is None or re.fullmatch(r"[0-9]+[A-Z]", text):
        return None
    alike = comparable(found.units, found.units)
    return frozenset((unit.absolute(found.amount), unit.dimensions) for unit, _ in alike)


@lru_cache(4096)
def numeral_kind(name: str) -> Literal["version", "amount"] | None:
    """Whether the values of an attribute or a relation are versions or amounts, judging by its name."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[-200:])).lower()
    head = re.split(r" (?:of|per|to|for|on|in) ", words)[0]
    if _names_amount(head) and not _names_version(head):
        return "amount"
    return "version" if _names_version(head) or (_names_version(words) and " per " not in words) else None


def as_written(text: str, read: float) -> float | str:
    """The number that a numeral was `read` as, unless that loses something: 1.10 may be a version, and not 1.1."""
    if not re.fullmatch(r"-?[0-9]+\.[0-9]+", text) or float(text) != read:
        return read
    return text if _ends_in_zero(text) or _fraction(text) != _fraction(read) else read


def as_value_of(value: Value, name: str) -> Value:
    """Gives a value from `as_written` the type that its attribute calls for: a price of 2.50 is a number."""
    if isinstance(value, float) and not value.is_integer() and numeral_kind(name) == "version":
        return str(value)
    return float(value) if isinstance(value, str) and _ends_in_zero(value) and numeral_kind(name) == "amount" else value


def version_order(one: Value, other: Value) -> int | None:
    """-1, 0 or 1, part by part. None unless both may be versions."""
    if not ((ours := _is_version(str(one))) and (theirs := _is_version(str(other)))):
        return None
    parts = zip_longest(map(int, ours[1].split(".")), map(int, theirs[1].split(".")), fillvalue=0)
    return next((1 if left > right else -1 for left, right in parts if left != right), 0)


def equal(one: Value, other: Value, name: str = "") -> bool | None:
    """Whether two unlike spellings of a value of `name` come to the same. None if they may, as 30 and "30 minutes"."""
    if numeral_kind(name) == "version" and (order := version_order(one, other)) is not None:
        # As a float, 1.10 has already lost its zero.
        lost = isinstance(one, float) and _fraction(one) == _fraction(other)
        return None if order and lost else order == 0
    left, right = operand(one), operand(other)
    if left is None or right is None:
        amounts = [parts[0] if (parts := split_quantity(value)) else _fraction(value) for value in (one, other)]
        bare = _fraction(one) is not None or _fraction(other) is not None
        return None if (bare and amounts[0] == amounts[1]) or _may_be_one_label(str(one), str(other)) else False
    if not (left.words or right.words):
        spelled = any(isinstance(value, str) and _ends_in_zero(value) for value in (one, other))
        return left.amount == right.amount and (None if spelled and numeral_kind(name) != "amount" else True)
    if not (left.words and right.words) and left.amount == right.amount:
        return None
    if left.words and (ours := quantity_key(str(one))) is not None and ours == quantity_key(str(other)):
        return True
    if not (alike := comparable(left.units, right.units)):
        names = {left.units[0].name, right.units[0].name}
        shares = names == {"percent", ""} and left.amount in (right.amount * 100, right.amount / 100)
        return None if shares or names <= CURRENCIES else False
    gaps = [ours.absolute(left.amount) - theirs.absolute(right.amount) for ours, theirs in alike]
    return None if min(gaps) <= 0 <= max(gaps) else False


def to_number(amount: Fraction) -> int | float:
    """An amount as an int or a float. Raises OverflowError past the range of a float."""
    if abs(amount) > 10**308 or (amount and not float(amount)):
        raise OverflowError
    return int(amount) if amount == int(amount) and -(2**63) <= amount < 2**63 else float(amount)


def _fraction(value: Value) -> Fraction | None:
    if isinstance(value, bool) or value is None or (isinstance(value, str) and not _is_number(value)):
        return None
    return Fraction(str(value).replace(",", ""))


def _may_be_one_label(*texts: str) -> bool:
    """Whether the texts may be one date, time or phone number in two layouts, as "9 pm" and "21:00" are."""
    if not all(_is_date_or_phone(text.lower()) for text in texts):
        return False
    plain = [re.sub(r"(?<![0-9])0+(?=[0-9])|(?<=[a-z]{3})[a-z]+", "", text.lower()) for text in texts]
    if len({re.sub("[a-z]+", "a", re.sub("[0-9]+", "0", text)) for text in plain}) == 1:
        return plain[0] == plain[1]
    # A phone number may lack its prefix. Modulo 12, the hours of both clocks and both spellings of a year agree.
    short, long = sorted((re.sub("[^0-9]", "", text).lstrip("0") for text in texts), key=len)
    few, many = sorted(({int(run[-2:]) % 12 for run in re.findall("[0-9]+", text)} - {0} for text in texts), key=len)
    return long.endswith(short) or few <= many
