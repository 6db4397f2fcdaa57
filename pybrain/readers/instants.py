"""The cells of a time column as microseconds since 1970."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import repeat
from operator import floordiv, itemgetter, mul, sub
from typing import Any

from pybrain.model.findings import Findings
from pybrain.model.times import EARLIEST, LATEST, find_zone, to_micros
from pybrain.readers.dates import DATE_ORDERS, MAX_TIME_CHARACTERS, Written, readings, split_time
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import AmbiguityError, CellError, quoted, shapes

_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1, "excel": 86_400 * 10**9}
# 1979 to 2128, in seconds. Within it the four units cannot be taken for one another, nor for a date written
# as 20260314, 202603140930 or 20260314093000.
_EVIDENT_SECONDS = (3 * 10**8, 5 * 10**9)
_EXCEL_EPOCH = to_micros(datetime(1899, 12, 30, tzinfo=UTC))
_NUMBER = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
_ISO_SHAPE = re.compile(r"0000-00-00(?:[T ]00:00(?::00(?:\.0{1,9})?)?(?:Z|[-+]00:00)?)?")
_WHOLE_SHAPE = re.compile(r"0{1,20}")
_FRACTION_SHAPE = re.compile(r"0{1,20}\.0{1,20}")
_PAST_THE_HOUR = re.compile(r":([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,9}))?)?(?![\d:.,])")
_REMEMBERED_HOURS = 1 << 16
_EPOCH = datetime.combine(date(1970, 1, 1), time())
_MICROSECOND = timedelta(microseconds=1)


class Instants:
    """Reads the cells of one time column. `survey` gives all its cells, for when one alone is ambiguous."""

    def __init__(self, options: ReadOptions, survey: Callable[[], Iterable[Any]], findings: Findings) -> None:
        self._date_order = options.date_order
        self._unit = options.time_unit
        self._zone = find_zone(options.zone) if options.zone else None
        self._survey = survey
        self._findings = findings
        self._start_of_hour = lru_cache(_REMEMBERED_HOURS)(self._read_hour)

    def read_regular(self, cells: list[Any]) -> list[int] | None:
        """Cells all at once, if they are all ISO 8601, all epoch times in one unit, or all datetimes."""
        kinds = set(map(type, cells))
        if kinds == {str}:
            forms = shapes(cells)
            if all(map(_ISO_SHAPE.fullmatch, forms)):
                return self._from_iso(cells, has_offsets=any(form[10:-5].endswith(("+", "-")) for form in forms))
            if all(map(_WHOLE_SHAPE.fullmatch, forms)):
                return self._from_counts(list(map(int, cells)))
            if all(map(_FRACTION_SHAPE.fullmatch, forms)):
                return self._from_counts(list(map(float, cells)))
        if kinds in ({int}, {float}):
            return self._from_counts(cells)
        return self._from_datetimes(cells) if kinds == {datetime} else None

    def read(self, cell: Any) -> int | None:
        if isinstance(cell, str):
            cell = cell.strip()
            if not cell:
                return None
            if (micros := self._within_known_hour(cell)) is not None:
                return micros
        try:
            micros = self._read(cell)
        except OverflowError:
            micros = LATEST + 1
        if not EARLIEST <= micros <= LATEST:
            raise CellError(f"{quoted(cell)} is outside the years 1 to 9999")
        return micros

    def _from_iso(self, cells: list[str], *, has_offsets: bool) -> list[int] | None:
        if has_offsets and max(map(itemgetter(-2), cells)) > "5":  # fromisoformat takes an offset of +03:90.
            return None
        try:
            return self._from_datetimes(list(map(datetime.fromisoformat, cells)))
        except ValueError:
            return None

    def _from_datetimes(self, moments: list[datetime]) -> list[int] | None:
        is_local = moments[0].tzinfo is None
        if is_local and self._zone:
            return None
        epoch = _EPOCH if is_local else _EPOCH.replace(tzinfo=UTC)
        try:
            micros = list(map(floordiv, map(sub, moments, repeat(epoch)), repeat(_MICROSECOND)))
        except TypeError:  # Some have a zone and some do not.
            return None
        return micros if is_local or EARLIEST <= min(micros) <= max(micros) <= LATEST else None

    def _from_counts(self, counts: list[Any]) -> list[int] | None:
        least, most = min(counts), max(counts)
        unit = self._unit or _evident_unit(least)
        if unit is None or unit == "excel" or unit != (self._unit or _evident_unit(most)):
            return None
        nanoseconds = _NANOSECONDS[unit]
        if not EARLIEST * 1000 < least * nanoseconds <= most * nanoseconds < (LATEST - 1000) * 1000:
            return None
        if isinstance(least, float):
            return list(map(round, map(mul, counts, repeat(nanoseconds / 1000))))
        scale, by = (floordiv, 1000) if unit == "ns" else (mul, nanoseconds // 1000)
        return list(map(scale, counts, repeat(by)))

    def _within_known_hour(self, text: str) -> int | None:
        """A written time from the start of its hour, which is costly to read but is shared by many cells."""
        found = _PAST_THE_HOUR.search(text) if len(text) < MAX_TIME_CHARACTERS else None
        if not found or (start := self._start_of_hour(text[: found.start()], text[found.end() :])) is None:
            return None
        minutes, seconds, fraction = found.groups("0")
        return start + (int(minutes) * 60 + int(seconds)) * 10**6 + int(fraction[:6].ljust(6, "0"))

    def _read_hour(self, before: str, after: str) -> int | None:
        """The start of an hour, unless it cannot be read or the clocks change within it."""
        try:
            first, last = self._read(f"{before}:00:00{after}"), self._read(f"{before}:59:59{after}")
        except (CellError, OverflowError):
            return None
        return first if last - first == 3599 * 10**6 and first >= EARLIEST and last < LATEST else None

    def _read(self, cell: Any) -> int:
        if isinstance(cell, datetime):
            return to_micros(cell) if cell.tzinfo else self._from_local(cell)
        if isinstance(cell, date):
            return self._from_local(datetime.combine(cell, time()))
        if isinstance(cell, bool) or not isinstance(cell, str | int | float | Decimal):
            raise CellError(f"{quoted(cell)} is not a date or a time")
        text = str(cell)
        count = _count(cell)
        if count is not None and (unit := self._unit or _evident_unit(count)):
            return self._from_count(count, unit)
        written = split_time(text)
        if written and (day := self._day(written.day, text)):
            return self._from_written(written, day)
        if count is not None:
            units = "s, ms, us or ns since 1970, or excel for a spreadsheet's day numbers"
            raise CellError(f"the number {text} is not evidently a time: give --time-unit ({units})")
        if written and not written.day:
            raise CellError(f"{quoted(text)} is a time of day with no date")
        raise CellError(f"{quoted(text)} is not a date or a time")

    def _from_count(self, count: float, unit: str) -> int:
        nanoseconds = _NANOSECONDS[unit]
        micros = count * nanoseconds // 1000 if isinstance(count, int) else round(count * (nanoseconds / 1000))
        if unit != "excel":
            return micros
        # A fraction of a day is never exact, and spreadsheets keep milliseconds at best.
        return self._from_local(_EPOCH + (_EXCEL_EPOCH + round(micros, -3)) * _MICROSECOND)

    def _from_written(self, written: Written, day: date) -> int:
        local = datetime.combine(day, time()) + written.clock
        if written.offset is not None:
            return (local - _EPOCH - written.offset) // _MICROSECOND
        if written.zone_name is None:
            return self._from_local(local)
        # Abbreviations are not unique: CST is used in Chicago, Havana and Shanghai.
        for fold in (0, 1):
            moment = local.replace(tzinfo=self._zone, fold=fold)
            if moment.tzname() == written.zone_name:
                return to_micros(moment)
        raise CellError(f"give the --zone, such as America/New_York, in which this time is {written.zone_name}")

    def _from_local(self, local: datetime) -> int:
        if self._zone is None:
            return (local - _EPOCH) // _MICROSECOND
        moment = local.replace(tzinfo=self._zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            self._findings.note(
                f"some times on {local.date()} fall in the hour that the clocks of {self._zone} skipped or "
                "repeated; they were read with the offset from before the change"
            )
        return to_micros(moment)

    def _day(self, day: str, cell: str) -> date | None:
        dates = readings(day)
        if None in dates or not dates:
            return dates.get(None)
        possible = {dates[order] for order in self._orders if order in dates}
        if len(possible) > 1:
            choices = " or ".join(f"{order} for {dates[order]}" for order in self._orders if order in dates)
            raise AmbiguityError(f"no row shows how to read {quoted(cell)}: give --date-order {choices}")
        if not possible:
            origin = "--date-order" if self._date_order else "the other rows"
            raise CellError(f"{quoted(cell)} is not a date in the order of {origin} ({' or '.join(self._orders)})")
        return possible.pop()

    @cached_property
    def _orders(self) -> list[str]:
        """The orders of day, month and year that fit the column, read from the top until one is left."""
        if self._date_order:
            return [self._date_order]
        orders = list(DATE_ORDERS)
        for cell in self._survey():
            if isinstance(cell, str) and (written := split_time(cell.strip())):
                dates = readings(written.day)
                if "dmy" in dates and "dmy" in orders and "." in written.day:
                    if len(dates) > 1:
                        self._findings.note(f"dates with dots, such as {written.day}, are read with the day first")
                    return ["dmy"]
                orders = [order for order in orders if order in dates] or orders
                if len(orders) == 1:
                    break
        return orders


def _count(cell: str | float | Decimal) -> float | None:
    if isinstance(cell, int | float):
        return cell
    if not _NUMBER.fullmatch(text := str(cell)):
        return None
    return int(text) if text.lstrip("-").isdigit() else float(text.replace(",", "."))


def _evident_unit(count: float) -> str | None:
    least, most = _EVIDENT_SECONDS
    for unit in ("s", "ms", "us", "ns"):
        per_second = 10**9 // _NANOSECONDS[unit]
        if least * per_second <= count < most * per_second:
            return unit
    return None
