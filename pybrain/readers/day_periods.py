"""The words that languages put beside a time of day, from the CLDR data that phones and Windows format with."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeAlias
from unicodedata import category, normalize

if TYPE_CHECKING:
    from babel import Locale

Hours: TypeAlias = frozenset[int]

_FIXED = {"am": range(12), "pm": range(12, 24), "noon": [12], "midnight": [0]}
_ENGLISH = {"": None, "am": frozenset(_FIXED["am"]), "pm": frozenset(_FIXED["pm"])}


def letters(text: str) -> str:
    """Dots, spaces and case vary from one system to the next."""
    return "".join(one for one in normalize("NFC", text).casefold() if category(one)[0] in "LM")


def hours_meant(phrases: Collection[str]) -> dict[str, Hours | None]:
    """For the `letters` around some clocks, the hours that each may mean, in the languages that have them all.

    None is for words that name no part of the day, such as "o'clock". The result is empty if no language fits.
    """
    if _ENGLISH.keys() >= set(phrases):
        return dict(_ENGLISH)
    meant: dict[str, Hours | None] = {}
    for pattern, periods in _languages():
        if all(found := [pattern.fullmatch(phrase) for phrase in phrases]):
            for match in filter(None, found):
                hours = periods.get(match["period"], frozenset()) | (meant.get(match[0]) or frozenset())
                meant[match[0]] = hours or None
    return meant


@cache
def _languages() -> list[tuple[re.Pattern[str], dict[str, Hours]]]:
    """For each, a pattern of its phrases, and the hours of its periods."""
    found = {(_fillers(locale), frozenset(_periods(locale).items())) for locale in _official_locales()}
    return [
        (re.compile(f"(?:{fillers}){{0,3}}?(?P<period>{'|'.join(dict(periods))})?(?:{fillers}){{0,3}}"), dict(periods))
        for fillers, periods in found
    ]


def _official_locales() -> Iterator[Locale]:
    from babel import Locale, localedata
    from babel.core import get_global
    from babel.languages import get_official_languages

    names = {
        name
        for territory in get_global("territory_languages")
        for language in get_official_languages(territory, regional=True, de_facto=True)
        for name in (language, f"{language}_{territory}")
    }
    return (Locale.parse(name) for name in names if localedata.exists(name))


def _periods(locale: Locale) -> dict[str, Hours]:
    hours = {period: frozenset(span) for period, span in _FIXED.items()}
    for period, rules in locale.day_period_rules.get(None, {}).items():
        for rule in rules:
            if "from" in rule:
                start, end = rule["from"] // 3600, rule["before"] // 3600
                hours[period] = frozenset(hour % 24 for hour in range(start, end + 24 * (end <= start)))
    periods = {"am": hours["am"], "pm": hours["pm"]}
    for names in locale.day_periods["format"].values():
        for period, name in names.items():
            if period in hours and (word := letters(name)):
                periods[word] = periods.get(word, frozenset()) | hours[period]
    return periods


def _fillers(locale: Locale) -> str:
    """The fixed words in its patterns of dates and times, as alternatives."""
    from babel.dates import tokenize_pattern

    patterns = (*locale.time_formats.values(), *locale.datetime_formats.values(), *locale.datetime_skeletons.values())
    texts = {text for pattern in set(map(str, patterns)) for kind, text in tokenize_pattern(pattern) if kind == "chars"}
    return "|".join(sorted({letters(word) for text in texts for word in str(text).split()} - {""}))
