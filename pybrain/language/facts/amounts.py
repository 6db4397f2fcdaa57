"""Numbers, quantities and counts, as they are written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pybrain.language.facts.syntax import Amount
from pybrain.language.lexicon import FUNCTION_WORDS, SCALES
from pybrain.language.words import Word
from pybrain.model.nouns import looks_plural, singular
from pybrain.model.numerals import NUMBER_WORDS
from pybrain.model.word_lists import word_set

_NUMERAL = re.compile(r"([$€£]?)(-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[1-9][0-9]{0,17})(\.[0-9]{1,17})?)(\D*)")

_UNIT_NAMES = word_set("""
    nanosecond microsecond millisecond second minute hour day week month year decade
    millimeter millimetre centimeter centimetre meter metre kilometer kilometre inch foot yard mile
    milligram gram kilogram tonne ton ounce pound milliliter millilitre liter litre gallon pint acre hectare
    bit byte kilobyte megabyte gigabyte terabyte watt kilowatt volt ampere joule calorie newton pascal bar hertz
    kelvin degree percent knot dollar euro cent
""")
_UNIT_SYMBOLS = word_set("""
    ns ms s sec min h hr mm cm m km ft mi mg g kg lb lbs oz ml mL l L B kB MB GB TB KiB MiB GiB TiB W kW kWh V mA
    Hz kHz MHz GHz Pa kPa psi K mph kph km/h m/s Mbps Gbps degC degF kb mb gb tb Kb Mb Gb ML
""")
_UNIT_SPELLINGS = {
    "%": "percent",
    "$": "dollars",
    "€": "euros",
    "£": "GBP",
    "KB": "kB",
    "mins": "min",
    "secs": "sec",
    "hrs": "hr",
    "°C": "degC",
    "°F": "degF",
    "celsius": "degC",
    "fahrenheit": "degF",
    **{code: code for code in ("USD", "EUR", "GBP")},
}


def unit_of(word: str) -> str | None:
    """The spelling in which a unit is stored, if `word` is one."""
    if word in _UNIT_SYMBOLS:
        return word
    lower = word.lower()
    if lower in _UNIT_NAMES or singular(lower) in _UNIT_NAMES:
        return lower
    return _UNIT_SPELLINGS.get(word) or _UNIT_SPELLINGS.get(lower)


def unit_at(words: Sequence[Word], start: int) -> tuple[str, int] | None:
    """The unit that starts at `start`, such as "degrees Celsius" or "miles per hour", and its end."""
    first, second, third = [*(word.text for word in words[start : start + 3]), "", "", ""][:3]
    if (unit := unit_of(first)) is None:
        return None
    if unit in ("degree", "degrees") and (scale := unit_of(second) or unit_of(f"°{second}")) in ("degC", "degF"):
        return scale or unit, start + 2
    if second == "per" and (divisor := unit_of(third)):
        return f"{unit} per {divisor}", start + 3
    return unit, start + 1


def amounts_at(words: Sequence[Word], start: int) -> Iterator[tuple[Amount, int]]:
    """The number that starts at `start`: alone, and with its unit or with what it counts."""
    if start >= len(words):
        return
    word = words[start]
    if word.key in ("a", "an"):
        if (found := unit_at(words, start + 1)) and found[0] in ("minute", "hour", "day", "week", "month", "year"):
            yield Amount(1, word.text, unit=found[0]), found[1]
        return
    if (read := read_number(word.text)) is None:
        return
    (number, unit), written, end = read, word.text, start + 1
    if end < len(words) and (scale := SCALES.get(words[end].key)):
        scaled = round(number * scale, 6)
        number = int(scaled) if scaled == int(scaled) else scaled
        written, end = f"{written} {words[end].text}", end + 1
    if abs(number) >= 2**63:
        return
    yield Amount(number, written, unit=unit), end
    if unit or end == len(words):
        return
    noun = words[end]
    if found := unit_at(words, end):
        yield Amount(number, written, unit=found[0]), found[1]
    elif noun.text.islower() and noun.key not in FUNCTION_WORDS and (number == 1 or looks_plural(noun.key)):
        yield Amount(number, written, counted=noun.key), end + 1
        if end + 2 < len(words) and words[end + 1].key == "per" and words[end + 2].text.isalpha():
            yield Amount(number, written, unit=f"{noun.key} per {words[end + 2].key}"), end + 3


def read_number(text: str) -> tuple[int | float, str] | None:
    """The number that one word gives, and any unit that is part of the word, as in "5kg" and "$5"."""
    tens, _, ones = text.lower().partition("-")
    if tens in NUMBER_WORDS and (not ones or (NUMBER_WORDS[tens] >= 20 and 0 < NUMBER_WORDS.get(ones, 0) < 10)):
        return NUMBER_WORDS[tens] + NUMBER_WORDS.get(ones, 0), ""
    found = _NUMERAL.fullmatch(text)
    if found is None or (found[1] and found[4]):
        return None
    mark, digits = found[1] or found[4], found[2].replace(",", "")
    unit = unit_of(mark) if mark else ""
    return None if unit is None else (float(digits) if found[3] else int(digits), unit)
