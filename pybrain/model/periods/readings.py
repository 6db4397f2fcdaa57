"""What each form of phrase may mean. A reader gives every reading, and none if the words turn out to name no time."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cached_property

from pybrain.model.periods.days import (
    Days,
    calendar_unit,
    days_from,
    hull,
    months_from,
    moved,
    roughly_counted,
    valid_days,
)
from pybrain.model.periods.tags import TaggedText
from pybrain.model.periods.tense import Tense, tense_at

LINKS = ("of", "for", "from", "between", "and", "to", "before", "after")
"""Words that may lead to a month or a year, and are no part of its phrase."""

_STEPS = {"last": -1, "past": -1, "this past": -1, "this": 0, "next": 1, "coming": 1, "this coming": 1}
_DAY_WORDS = {"yesterday": -1, "last": -1, "today": 0, "tonight": 0, "this": 0, "tomorrow": 1}
_VAGUE_COUNTS = {"couple": (2, 3), "few": (2, 6), "several": (3, 9)}
_THIRDS = {"early": 0, "beginning": 0, "start": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_BACK, _AHEAD = ("past", "maybe past"), ("future", "maybe future")
_SAME_SEASON = 62
"""In days. A date with no year that is this near is meant, unless the tense points away from it."""


class TimeCue:
    """A match of a form. `years` is given for a question, which wants every reading whatever its tense."""

    def __init__(self, tagged: TaggedText, match: re.Match[str], said: datetime | None, years: range | None) -> None:
        self.tagged, self.years, self._said = tagged, years, said
        self.first, self.end = tagged.index(match.start()), tagged.index(match.end())
        self._parts = match.groupdict()

    def __getitem__(self, name: str) -> str:
        return (self._parts.get(name) or "").strip()

    def number(self, name: str) -> int:
        return int(self[name])

    @property
    def said(self) -> datetime:
        if self._said is None:
            raise ValueError("the phrase does not stand by itself")
        return self._said

    @property
    def today(self) -> date:
        return self.said.date()

    @cached_property
    def tense(self) -> Tense:
        if self.years is not None:
            return None
        if self["lead"] == "since":
            return "past"
        tense = tense_at(self.tagged, self.first, self.end)
        # "I put it off until June" has a past verb, and looks ahead.
        return None if tense in _BACK and self["lead"] in ("until", "by") else tense

    @property
    def recurs(self) -> bool:
        """Whether it names a weekday, a day or a month, and does not say which one."""
        names = self["weekday"] or self["month"] or self["season"] or self["day"].isdigit()
        return bool(names) and not (self["year"] or self["step"] or self["which"])

    @property
    def stands_alone(self) -> bool:
        return self.tagged.ends_phrase(self.end)


def day_word(cue: TimeCue) -> list[Days]:
    return [days_from(cue.today, _DAY_WORDS[cue["day"]])]


def other_day(cue: TimeCue) -> list[Days]:
    return [] if cue.tense == "future" else [days_from(cue.today, -14, 14)]


def counts(words: str) -> tuple[int, int]:
    """The least and the most that a count may be."""
    if numbers := [int(digits) for digits in re.findall("[0-9]+", words)]:
        return min(numbers), max(numbers)
    return next((span for word, span in _VAGUE_COUNTS.items() if word in words), (1, 1))


def ago(cue: TimeCue) -> list[Days]:
    """A count with "back" needs a past tense, since a meeting can be moved "two weeks back"."""
    is_vague = any(word in cue["count"] for word in _VAGUE_COUNTS)
    looks_back = cue.tense == "past" or (is_vague and cue.tense in _BACK)
    return _counted_from_today(cue, -1) if cue["way"] == "ago" or looks_back or cue.years is not None else []


def ahead(cue: TimeCue) -> list[Days]:
    """Without a future, "in three days" is how long something took."""
    return _counted_from_today(cue, 1) if cue["way"] or cue.tense in _AHEAD else []


def _counted_from_today(cue: TimeCue, sign: int) -> list[Days]:
    (low, high), unit = counts(cue["count"]), cue["unit"]
    high += bool(cue["over"])
    if unit in ("hour", "minute"):
        return [hull(*(days_from((cue.said + timedelta(**{f"{unit}s": sign * n})).date()) for n in (low, high)))]
    if cue["exactly"]:
        return [days_from(moved(cue.today + timedelta(_DAY_WORDS[cue["exactly"]]), sign * low, unit))]
    return [roughly_counted(cue.today, sign * low, sign * high, unit)]


def stretch(cue: TimeCue) -> list[Days]:
    """The stretch that ends or starts today: "in the past two weeks"."""
    sign = _STEPS[cue["which"]]
    if cue.tense in (_BACK if sign > 0 else _AHEAD) or cue["unit"] in ("hour", "minute", "weekend", "night"):
        return []
    return [hull(days_from(cue.today), days_from(moved(cue.today, sign * counts(cue["count"])[1], cue["unit"])))]


def unit(cue: TimeCue) -> list[Days]:
    step, name = _STEPS[cue["which"]] * (2 if cue["twice"] else 1), cue["unit"]
    if name == "weekend" and cue["twice"]:
        return [roughly_counted(cue.today, step, step, name)]
    days = calendar_unit(cue.today, step, name)
    if name == "week" and cue.today.weekday() == 6 and step in (-1, 0) and not cue["weekday"]:
        # For some, Sunday starts the week.
        days = hull(days, days_from(cue.today, 7 * step, 7))
    if cue["weekday"]:
        return [days_from(days.start, cue.number("weekday"))]
    return [_part(cue, days)]


def weekly(cue: TimeCue) -> list[Days]:
    """A weekday, or the weekend."""
    today, which = cue.today, cue["which"]
    first, length = (cue.number("weekday"), 1) if cue["weekday"] else (5, 2)
    weeks = [days_from(today, 7 * week + first - today.weekday(), length) for week in range(-2, 3)]
    past, current, future = _split_at(weeks, today)
    if which == "last":
        # Of a day earlier in the working week, or of yesterday, some mean the week before.
        doubtful = length == 1 and (past[-1].distance(today) == 1 or first < today.weekday() < 5)
        return [hull(*past[-2:]) if doubtful else past[-1]]
    if which == "next":
        doubtful = not current and (first > today.weekday() or today.weekday() == 6)
        return [hull(*future[:2]) if doubtful else future[0]]
    if which not in ("", "this"):
        return [past[-1] if _STEPS[which] < 0 else future[0]]
    if current and (which or length == 2):
        return current
    if which and first > today.weekday():
        just_gone = first >= 4 and past[-1].distance(today) <= 3
        is_open = just_gone and (cue.tense is not None or today.weekday() == 0 or cue.years is not None)
        if not is_open and cue.tense not in _BACK:
            return future[:1]
    return _by_tense(cue, past[-1:], current, future[:1])


def day_of_month(cue: TimeCue) -> list[Days]:
    today = cue.today

    def in_month(step: int) -> Days:
        return days_from(months_from(today.year, today.month + step).start.replace(day=cue.number("day")))

    if cue["which"]:
        return [in_month(_STEPS[cue["which"]])]
    if not cue.stands_alone or not cue.tagged.written(cue.end - 1)[0].isdigit():
        return []
    past, current, future = _split_at(valid_days(in_month, range(-2, 3)), today)
    return _on_weekday(cue, current or _by_tense(cue, past[-1:], [], future[:1]))


def day_and_month(cue: TimeCue) -> list[Days]:
    if not (cue["year"] or cue["step"] or cue.stands_alone or cue["kind"] == "O" or cue["lead"]):
        return []
    month, first, last = cue.number("month"), cue.number("day"), int(cue["until"] or cue["day"])
    if last < first:
        return []
    return _yearly(cue, lambda year: hull(days_from(date(year, month, first)), days_from(date(year, month, last))))


def month_or_season(cue: TimeCue) -> list[Days]:
    named = cue["year"] or cue["step"] or cue["which"] or cue["part"] or cue["nth"] or cue["lead"] in ("in", "during")
    # April and June are also people, and "the summer" is often any summer.
    if not (named or (cue["lead"] and cue["month"] and cue.stands_alone) or (cue.years is not None and cue["lead"])):
        return []
    if cue["season"] and not (cue["year"] or cue["step"] or cue["which"] or cue.tense or cue.years is not None):
        return []
    first, length = (cue.number("month"), 1) if cue["month"] else (cue.number("season"), 3)
    found = _yearly(cue, lambda year: months_from(year, first, length))
    if cue["season"] == "12" and (cue["year"] or cue["step"]):
        found.insert(0, months_from(found[0].start.year, 0, 3))
    return [_part(cue, days) for days in found]


def year(cue: TimeCue) -> list[Days]:
    is_asked = cue.years is not None and cue.tagged.word(cue.first - 1) in LINKS
    if not (cue["lead"] or cue["part"] or cue["nth"] or is_asked):
        return []
    is_verb = cue.tagged.word(cue.end).endswith("ed")
    return [_part(cue, months_from(cue.number("year"), 1, 12))] if cue.stands_alone or is_verb else []


def digits(cue: TimeCue) -> list[Days]:
    fields = re.split("[-/.]", cue["digits"])
    one, other, *rest = map(int, fields)
    if len(fields[0]) == 4:
        return [days_from(date(one, other, rest[0]))] if len(fields[2]) < 3 else []
    orders = dict.fromkeys([(one, other), (other, one)])
    if rest and len(fields[2]) == 4:
        full = rest[0]
        if not 1500 <= full < 2100:
            return []
    elif not (cue["lead"] and cue.stands_alone and "/" in cue["digits"] and len(fields[-1]) < 3):
        return []  # A score, a fraction or a version.
    elif rest:
        full = rest[0] + (1900 if rest[0] >= 69 else 2000)
    else:
        possible = [(month, day) for month, day in orders if 1 <= month <= 12 and (day, month) != (24, 7)]
        if len(possible) > 1 and cue.years is None:
            return []
        return [days for month, day in possible for days in _yearly(cue, _day_in_year(month, day))]
    return [days for month, day in orders for days in valid_days(_day_in_year(month, day), [full])]


def _day_in_year(month: int, day: int) -> Callable[[int], Days]:
    return lambda year: days_from(date(year, month, day))


def _yearly(cue: TimeCue, make: Callable[[int], Days]) -> list[Days]:
    """What comes once a year, in the year that is meant."""
    if cue["year"] or cue["step"]:
        return [make(cue.number("year") if cue["year"] else cue.today.year + _STEPS[cue["step"]])]
    if cue.years is not None and not cue["which"]:
        return valid_days(make, cue.years)
    today, which = cue.today, cue["which"]
    past, current, future = _split_at(valid_days(make, range(today.year - 2, today.year + 3)), today)
    if step := _STEPS.get(which, 0):
        nearest = past[::-1] if step < 0 else future
        # In July, "last June" may be that of the year before.
        doubtful = which in ("last", "next") and nearest and nearest[0].distance(today) <= _SAME_SEASON
        return nearest[: 2 if doubtful else 1]
    if cue.tense == "timeless":
        return []
    close = [days for days in (*past[-1:], *current, *future[:1]) if days.distance(today) <= 366]
    near = [days for days in close if days.distance(today) <= _SAME_SEASON]
    if current and cue["season"] and not which:
        return []
    if current:
        return _on_weekday(cue, current)
    if which and not near and cue.tense is None:
        near = [days for days in future[:1] if days.start.year == today.year]
    if cue.tense is None:
        return _on_weekday(cue, near or close)
    pointed = [days for days in close if (days.start > today) == (cue.tense in _AHEAD)]
    if cue.tense not in ("past", "future"):
        # Nearness chooses, as with no tense, unless the clause looks the other way.
        is_this_year = which and cue.tense in _AHEAD
        return _on_weekday(
            cue, [days for days in pointed if days in near or (is_this_year and days.start.year == today.year)]
        )
    # A tense that points eleven months away may belong to another event than the date does.
    return _on_weekday(cue, sorted({*pointed, *(days for days in near if days.distance(today) <= 31)}))


def _split_at(stretches: list[Days], today: date) -> tuple[list[Days], list[Days], list[Days]]:
    """Those that are over, the one that is under way, and those to come."""
    past, future = [days for days in stretches if days.end <= today], [days for days in stretches if days.start > today]
    return past, [days for days in stretches if not days.distance(today)], future


def _by_tense(cue: TimeCue, past: list[Days], current: list[Days], future: list[Days]) -> list[Days]:
    if cue.tense is None:
        return past + current + future if cue.years is not None else []
    return {
        "past": past + current,
        "future": current + future,
    }.get(cue.tense, [])


def _on_weekday(cue: TimeCue, found: list[Days]) -> list[Days]:
    return [days for days in found if not cue["weekday"] or days.start.weekday() == cue.number("weekday")]


def _part(cue: TimeCue, days: Days) -> Days:
    """The part of a stretch that the phrase names. The thirds overlap, since "mid-June" has no edges."""
    if cue["part"]:
        start, length = days.length * _THIRDS[cue["part"]] * 3 // 10, -(-days.length * 4 // 10)
        return days_from(days.start, days.length - length if _THIRDS[cue["part"]] == 2 else start, length)
    if not cue["nth"]:
        return days
    nth = -1 if cue["nth"] == "last" else int(cue["nth"][1:]) - 1
    piece = cue["piece"]
    length = {"week": 7, "weekend": 2, "half": -(-days.length // 2)}.get(piece, 1)
    if piece == "weekend" or piece[0] == "W":
        weekday = 5 if piece == "weekend" else int(piece[1])
        starts = list(range((weekday - days.start.weekday()) % 7, days.length, 7))
    else:
        starts = [min(start, days.length - length) for start in range(0, days.length, length)]
    if not -len(starts) <= nth < len(starts):
        raise ValueError("there are not so many")
    return days_from(days.start, starts[nth], length)
