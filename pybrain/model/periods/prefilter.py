"""Tests by single words for whether a text tells of time, which are much quicker than reading its phrases."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from pybrain.model.numerals import NUMBER_WORDS
from pybrain.model.periods.tags import BEFORE_A_MONTH, MONTHS_OR_VERBS, SEASONS, STANDARD_SPELLINGS, WEEKDAYS_OR_WORDS
from pybrain.model.time_words import MONTHS, SHORT_WEEKDAYS, WEEKDAYS


def _encoded(*groups: Iterable[str]) -> frozenset[bytes]:
    """Each word in all its spellings."""
    words = {word for group in groups for word in (group.split() if isinstance(group, str) else group)}
    return frozenset(
        word.encode() for word in words | {short for short, word in STANDARD_SPELLINGS.items() if word in words}
    )


_PLAIN = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))


def _plain_words(text: str) -> list[bytes]:
    """The runs of ASCII letters and digits, in lower case. Several times as fast as a regular expression."""
    return text.encode("ascii", "replace").translate(_PLAIN).split()


_UNITS = "minute hour day night week weekend fortnight month year decade"
_PLURALS = [f"{unit}s" for unit in _UNITS.split()]
_POINTERS = "last this next past coming"
_YEARS = _encoded(map(str, range(1500, 2100)))
_ALONE = _encoded(
    "today tonight tomorrow yesterday ago recently lately weekend weeks months years decades",
    WEEKDAYS,
    SHORT_WEEKDAYS.keys() - WEEKDAYS_OR_WORDS,
    MONTHS.keys() - MONTHS_OR_VERBS - {"jan"},
)
_AFTER_OTHERS = {
    word: before
    for words, before in (
        (_encoded(_UNITS, _PLURALS), _encoded(_POINTERS, NUMBER_WORDS, "few couple several other all for an")),
        (_encoded("week month year decade fortnight"), _encoded(_POINTERS, NUMBER_WORDS, "a all")),
        (_encoded("morning afternoon evening", SEASONS), _encoded(_POINTERS)),
        (_encoded(MONTHS_OR_VERBS, "jan"), _encoded(BEFORE_A_MONTH)),
        (_encoded(WEEKDAYS_OR_WORDS), _encoded("on last next")),
        (
            _encoded(f"{day}{end}" for day in range(1, 32) for end in ("st", "nd", "rd", "th")),
            _encoded("the may march"),
        ),
    )
    for word in words
}
"""The words that tell of time only after certain others, or after digits."""
_TIME_WORDS = _ALONE.union(_AFTER_OTHERS, _YEARS)
"""A text with none of these has no time phrase, unless it is a date such as 3/15."""


def may_tell_time(text: str) -> bool:
    """A quick test that spares most texts the patterns."""
    return "/" in text or not _TIME_WORDS.isdisjoint(_plain_words(text))


def tells_time(text: str) -> bool | None:
    """None if all that it has is a number that may be a year, which only its phrase can decide."""
    words = _plain_words(text)
    if _TIME_WORDS.isdisjoint(words):
        return False
    if not _ALONE.isdisjoint(words):
        return True
    for before, word in pairwise(words):
        if word in _AFTER_OTHERS and (before in _AFTER_OTHERS[word] or before.isdigit()):
            return True
    return False if _YEARS.isdisjoint(words) else None
