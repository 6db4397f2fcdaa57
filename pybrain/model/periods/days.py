"""Stretches of whole days. Past either end of the calendar these raise ValueError or OverflowError."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

_DAYS_IN = {"day": 1, "night": 1, "week": 7, "weekend": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "year": 12, "decade": 120}
_SLACK = {"day": 0, "night": 0, "week": 3, "fortnight": 3, "month": 15, "year": 182, "decade": 730}
"""In days: "two weeks ago" is rounded, and may be half a week out."""


class Days(NamedTuple):
    start: date
    end: date
    """The first day after them."""

    @property
    def length(self) -> int:
        return (self.end - self.start).days

    def distance(self, day: date) -> int:
        return max((self.start - day).days, (day - self.end).days + 1, 0)


def days_from(day: date, offset: int = 0, count: int = 1) -> Days:
    return Days(day + timedelta(offset), day + timedelta(offset + count))


def months_from(year: int, month: int, count: int = 1) -> Days:
    """The month may be below 1 or above 12."""
    (first_year, first), (end_year, end) = divmod(month - 1, 12), divmod(month - 1 + count, 12)
    return Days(date(year + first_year, first + 1, 1), date(year + end_year, end + 1, 1))


def moved(day: date, count: int, unit: str) -> date:
    if unit in _DAYS_IN:
        return day + timedelta(count * _DAYS_IN[unit])
    month = months_from(day.year, day.month + count * _MONTHS_IN[unit])
    return month.start + timedelta(min(day.day, month.length) - 1)


def calendar_unit(day: date, count: int, unit: str) -> Days:
    """The week, weekend, month or year that is `count` of them from that of `day`. A week starts on Monday."""
    if unit == "year":
        return months_from(day.year + count, 1, 12)
    if unit == "month":
        return months_from(day.year, day.month + count)
    monday = 7 * count - day.weekday()
    return days_from(day, monday + 5, 2) if unit == "weekend" else days_from(day, monday, 7)


def roughly_counted(day: date, one: int, other: int, unit: str) -> Days:
    """From `one` to `other` units after `day`, or before it if they are negative, as loosely as people count."""
    low, high = sorted((one, other))
    if unit == "weekend":
        # On a weekday, one weekend ahead is that of the same week.
        early = low > 0 and day.weekday() < 5
        return hull(calendar_unit(day, low - early, unit), calendar_unit(day, high - early, unit))
    slack = timedelta(_SLACK[unit])
    return Days(moved(day, low, unit) - slack, moved(day, high, unit) + slack + timedelta(1))


def hull(*stretches: Days) -> Days:
    return Days(min(days.start for days in stretches), max(days.end for days in stretches))


def valid_days(make: Callable[[int], Days], numbers: Iterable[int]) -> list[Days]:
    """What `make` gives for each number, without the dates that do not exist, such as 31 June."""
    found = []
    for number in numbers:
        with suppress(ValueError, OverflowError):
            found.append(make(number))
    return found
