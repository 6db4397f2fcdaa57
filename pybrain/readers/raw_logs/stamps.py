"""The times that loggers write."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pybrain.readers.dates import AM_PM, UTC_OFFSET, ZONE_NAME, hour_of_day, readings

MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
WEEKDAYS = "Mon|Tue|Wed|Thu|Fri|Sat|Sun"
YEARLESS = "--%m-%d %H:%M:%S.%f"
"""The pattern in which `plain_time` gives a time that has no year."""

_DATE = rf"""\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d) | \d{{8}} | \d{{6}}
    | (?:(?:{WEEKDAYS}),?\ )? (?: \d\d?[-/\ ](?:{MONTHS})[-/\ ]\d{{4}} | (?:{MONTHS})\ \d\d?,?\ \d{{4}} )"""
_STAMP = re.compile(
    rf"""(?<![\w.:/+-])
    (?: (?: (?P<date>{_DATE}) | (?:(?:{WEEKDAYS})\ )?(?P<day>(?:{MONTHS})\ \ ?\d\d?|\d\d[-/.]\d\d) )
        (?:[T_:-]|\ -\ |,?\ \ ?)
        (?P<clock> \d\d?[:.]\d\d?[:.]\d\d? | \d\d:\d\d(?!:\d) | (?:[01]\d|2[0-3])[0-5]\d[0-5]\d )
      | \d\d:\d\d:\d\d )
    (?P<fraction> [.,]\d{{1,18}} | :\d{{1,3}} )? (?P<half>{AM_PM}(?![-./][A-Za-z]))?
    (?P<zone> {UTC_OFFSET} | \ (?:{ZONE_NAME}) )?
    (?(day)(?P<year>\ (?:19|20)\d\d(?=[]:\ ])(?!\ +\d))?)  # On Android, two numbers are a process and a thread.
    (?!\w)""",
    re.VERBOSE,
)
_SIX_DIGITS = re.compile(r"\d{6}")
_USUAL_ORDERS = {"-": "mdy", ".": "dmy"}
"""By its separator, the order of a date without a year: 03-04 is as on Android, and 03/04 may be either."""
_SINCE_1970 = re.compile(r"(?<![\w.:/-])1\d{9}(?:\d{3}|\.\d{1,9})?(?![\w.])")


def find_stamps(line: str) -> Iterator[re.Match[str]]:
    """What may be the line's time: the first that is written out, and then the first count of seconds."""
    return filter(None, (pattern.search(line) for pattern in (_STAMP, _SINCE_1970)))


def plain_time(stamp: str, date_order: str | None = None) -> str | None:
    """A stamp in a form that `TimeReader` takes, or None for a time of day alone."""
    if not (found := _STAMP.fullmatch(stamp)):
        return stamp
    date, day, clock, fraction, half, zone, year = found.groups("")
    if not clock:
        return None
    fraction = fraction[1:].zfill(3 if fraction.startswith(":") else 1)  # After a colon, it counts milliseconds.
    hour, minute, second, *_ = *map(int, re.findall(r"\d\d?", clock)), 0
    if 1 <= hour <= 12:
        hour, half = hour_of_day(hour, half), ""
    clock = f"{hour:02}:{minute:02}:{second:02}.{fraction}{half}{zone}"
    if _SIX_DIGITS.fullmatch(date):
        date = str(readings(f"{date[:2]}/{date[2:4]}/{date[4:]}").get(date_order or "ymd", date))
    if date or year:
        return f"{date or day}{year} {clock}"
    return f"--{_month_and_day(day, date_order)} {clock}"


def assumed_order(stamp: str) -> str | None:
    """How `plain_time` takes the stamp's date without a `date_order`, if it could be meant otherwise."""
    if not (found := _STAMP.fullmatch(stamp)):
        return None
    if _SIX_DIGITS.fullmatch(date := found["date"] or ""):
        return f"{date} is read as year, month and day"
    if (day := found["day"]) and (order := _USUAL_ORDERS.get(day[2])):
        return f"{day} is read as {'day and month' if order == 'dmy' else 'month and day'}"
    return None


def _month_and_day(day: str, date_order: str | None) -> str:
    """A day whose order is neither given nor usual is left as it is, and so is not read."""
    if day[0].isalpha():
        return f"{MONTHS.split('|').index(day[:3]) + 1}-{day[3:].strip()}"
    if not (order := date_order or _USUAL_ORDERS.get(day[2])):
        return day
    return f"{day[3:]}-{day[:2]}" if order == "dmy" else f"{day[:2]}-{day[3:]}"
