"""Dates and times of day as people write them."""

from __future__ import annotations

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from msgspec import Struct

DATE_ORDERS = ("dmy", "mdy", "ymd")
MAX_TIME_CHARACTERS = 100

# The parts of a time inside a line of text, for the patterns that look for one. `split_time` reads what they match.
NUMERIC_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
AM_PM = r"\s?[APap](?:\.\s?)?[Mm]\b\.?"
UTC_OFFSET = (
    r"(?:[Zz]|[ ](?:UTC|GMT)(?:[-+]\d\d?(?::?\d\d)?)?|[ ]?[-+](?:(?:0\d|1[0-4]):?|\d:)(?:00|30|45)"
    r"|[ ]?[-+](?:0\d(?![.,:]\d)|1[0-4](?=\]|[ ]+(?:\[|[A-Z]{3}))))"  # Before other words, +12 may be an amount.
)
ZONE_NAME = "(?!TEST|HOST|POST|LIST|LAST)[A-Z]{1,2}[SD]T|[CEW][AE]T|MSK|HKT|PKT|WIB|WITA?"

_CLOCK = re.compile(
    r"""(?:(?<=\d)[T_]|(?<=\d{4}):|(?<![\d:+-]))
    (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?![\d:])
    (?:\s*(?P<half>[AP])(?:\.\s?)?M\b\.?)?
    (?:\s*(?:UTC|GMT)?(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?!\d)(?:\s*(?:\(.*\)|[A-Z]{3,5}$))?
     | \s*(?P<zone>Z\b|(?-i:[A-Z]{1,3}[CT]|MSK|WIB|WITA)\b))?""",
    re.VERBOSE | re.IGNORECASE,
)
_BASIC_ISO = re.compile(r"(\d{8})[T_ -]?(\d\d)(\d\d)(?:(\d\d)(?=$|[Z.,+-]))?(?!\d)")
_DATE_FIELDS = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})\.?")
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_SPREADSHEET_DATE = re.compile(r"(\d\d?-[A-Za-z]{3}-)(\d\d)")
_MONTH, _DAY, _RECENT_YEAR = r"(?P<month>\d\d)", r"(?P<day>\d\d)", r"(?P<year>199\d|20[0-3]\d)"
_TIME_OF_DAY = r"(?P<hour>[01]\d|2[0-4])(?:(?P<minute>[0-5]\d)(?:(?P<second>[0-5]\d)(?P<fraction>\d*))?)?"
DIGIT_LAYOUTS = (
    ("ymd", re.compile(rf"(?P<year>(?:19|20)\d\d){_MONTH}{_DAY}{_TIME_OF_DAY}")),
    ("ymd", re.compile(rf"(?P<year>\d\d){_MONTH}{_DAY}{_TIME_OF_DAY}")),
    ("dmy", re.compile(f"{_DAY}{_MONTH}{_RECENT_YEAR}{_TIME_OF_DAY}")),
    ("mdy", re.compile(f"{_MONTH}{_DAY}{_RECENT_YEAR}{_TIME_OF_DAY}")),
)
"""The ways in which a date and a time of day are written as one number, each with its order."""
_WORD = re.compile(r"[A-Za-z]+|\d+|\S")


class WrittenTime(Struct, frozen=True):
    """A time as it stands in a cell."""

    day: str
    clock: timedelta = timedelta()
    offset: timedelta | None = None
    zone_name: str | None = None


def split_time(text: str) -> WrittenTime | None:
    """Take the time of day and the zone out of a cell. None if they are there but make no sense."""
    if len(text) > MAX_TIME_CHARACTERS:
        return None
    if basic := _BASIC_ISO.match(text):
        text = f"{basic[1]} {basic[2]}:{basic[3]}:{basic[4] or '00'}{text[basic.end() :]}"
    found = _CLOCK.search(text)
    if not found:
        return WrittenTime(text)
    hour, minute, second, fraction, half, sign, hours, minutes, zone = found.groups("")
    day = f"{text[: found.start()]} {text[found.end() :]}".strip().removesuffix(" at").rstrip(" ,")
    if half and not 1 <= int(hour) <= 12:
        return None
    whole_hours = hour_of_day(int(hour), half)
    if whole_hours > 23 or int(minute) > 59 or int(second or 0) > 59 or int(hours or 0) > 23:
        return None
    clock = _since_midnight(whole_hours, int(minute), int(second or 0), fraction)
    if sign:
        return WrittenTime(day, clock, timedelta(minutes=int(sign + "1") * (int(hours) * 60 + int(minutes or 0))))
    if zone.upper() in ("Z", "UTC", "GMT"):
        return WrittenTime(day, clock, timedelta())
    return WrittenTime(day, clock, None, zone or None)


def spelled_time(number: float, layout: re.Pattern[str]) -> datetime | None:
    """The time that a number's digits spell. As a number it has lost a leading zero, so one may be put back."""
    digits = str(number).removesuffix(".0")
    found = layout.fullmatch(digits.zfill(10)) or layout.fullmatch("0" * (len(digits) == 11) + digits)
    if not found or not (day := _date_in_order(found.group("year", "month", "day"), "ymd")):
        return None
    hour, minute, second = (int(found[name] or 0) for name in ("hour", "minute", "second"))
    return datetime.combine(day, datetime.min.time()) + _since_midnight(hour, minute, second, found["fraction"] or "")


def hour_of_day(hour: int, am_pm: str) -> int:
    """The hour from 0 to 23. `am_pm` is empty beside a 24-hour clock."""
    return hour % 12 + 12 * ("p" in am_pm.lower()) if am_pm else hour


def _since_midnight(hour: int, minute: int, second: int, fraction: str) -> timedelta:
    return timedelta(0, hour * 3600 + minute * 60 + second, int(fraction[:6].ljust(6, "0")))


@lru_cache(maxsize=4096)
def readings(day: str) -> dict[str | None, date]:
    """The dates that `day` can mean, by order of its fields. The one key is None if it has no order to choose."""
    if numeric := _DATE_FIELDS.fullmatch(day):
        fields = numeric[1], numeric[3], numeric[4]
        if len(fields[0]) != 4:
            return {order: found for order in DATE_ORDERS if (found := _date_in_order(fields, order))}
        found = _date_in_order(fields, "ymd")
    elif compact := _COMPACT_DATE.fullmatch(day):
        found = _date_in_order(compact.groups(), "ymd")
    else:
        found = _worded_date(day)
    return {None: found} if found else {}


def _date_in_order(fields: tuple[str, ...], order: str) -> date | None:
    year, month, day = (fields[order.index(letter)] for letter in "ymd")
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        return date(_full_year(year), int(month), int(day))
    except ValueError:
        return None


def _full_year(year: str) -> int:
    """Two digits are 1969 to 2068, as in POSIX. A window around today would change the answer over time."""
    return int(year) + (0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000)


def _worded_date(day: str) -> date | None:
    """A day, a month's English name and a year, in any order.

    dateutil's parser would fill in a missing field from today's date, so only its names are used.
    """
    from dateutil.parser import parserinfo

    if short := _SPREADSHEET_DATE.fullmatch(day):
        day = f"{short[1]}{_full_year(short[2])}"
    names = parserinfo()
    words = [word for word in _WORD.findall(day) if names.weekday(word) is None and not names.jump(word)]
    numbers = sorted(filter(str.isdecimal, words), key=len)
    months = [month for word in words if (month := names.month(word))]
    if (len(words), len(numbers), len(months)) != (3, 2, 1) or len(numbers[1]) != 4:
        return None
    return _date_in_order((numbers[0], str(months[0]), numbers[1]), "dmy")
