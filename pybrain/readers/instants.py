"""The cells of a time column as microseconds since 1970."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from operator import floordiv, mul, sub
from typing import Any

from pybrain.findings import Findings
from pybrain.readers.dates import DATE_ORDERS, Written, readings, split_time
from pybrain.readers.options import ReadOptions, find_zone
from pybrain.readers.rows import AmbiguityError, CellError, quoted, shapes
from pybrain.times import EARLIEST, LATEST, to_micros

_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1, "excel": 86_400 * 10**9}
# 1979 to 2128, in seconds. Within it the four units cannot be taken for one another, nor for a date written
# as 20260314, 202603140930 or 20260314093000.
_EVIDENT_SECONDS = (3 * 10**8, 5 * 10**9)
_EXCEL_EPOCH = to_micros(datetime(1899, 12, 30, tzinfo=UTC))
_NUMBER = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
_ISO_SHAPE = re.compile(r"0000-00-00(?:[T ]00:00(?::00(?:\.0+)?)?(?:Z|[-+]00:00)?)?")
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

    def read_regular(self, cells: list[Any]) -> list[int] | None:
        """A whole column at once, if it is all ISO 8601, all whole epoch times in one unit, or all datetimes."""
        kinds = set(map(type, cells))
        if kinds == {str}:
            forms = shapes(cells)
            if all(map(_ISO_SHAPE.fullmatch, forms)):
                try:
                    return self._from_datetimes(list(map(datetime.fromisoformat, cells)))
                except ValueError:
                    return None
            if all(0 < len(form) <= 20 and not form.strip("0") for form in forms):
                return self._from_integers(list(map(int, cells)))
        if kinds == {int}:
            return self._from_integers(cells)
        return self._from_datetimes(cells) if kinds == {datetime} else None

    def read(self, cell: Any) -> int | None:
        if isinstance(cell, str):
            cell = cell.strip()
            if not cell:
                return None
        try:
            micros = self._read(cell)
        except OverflowError:
            micros = LATEST + 1
        if not EARLIEST <= micros <= LATEST:
            raise CellError(f"{quoted(cell)} is outside the years 1 to 9999")
        return micros

    def _from_datetimes(self, moments: list[datetime]) -> list[int] | None:
        is_local = moments[0].tzinfo is None
        if is_local and self._zone:
            return None
        epoch = _EPOCH if is_local else _EPOCH.replace(tzinfo=UTC)
        try:
            micros = list(map(floordiv, map(sub, moments, repeat(epoch)), repeat(_MICROSECOND)))
        except TypeError:  # Some have a zone and some do not.
            return None
        return micros if is_local or _in_range(micros) else None

    def _from_integers(self, counts: list[int]) -> list[int] | None:
        unit = self._unit or _evident_unit(min(counts))
        if unit in (None, "excel") or unit != (self._unit or _evident_unit(max(counts))):
            return None
        scale, by = (floordiv, 1000) if unit == "ns" else (mul, _NANOSECONDS[str(unit)] // 1000)
        micros = list(map(scale, counts, repeat(by)))
        return micros if not self._unit or _in_range(micros) else None

    def _read(self, cell: Any) -> int:
        if isinstance(cell, datetime):
            return to_micros(cell) if cell.tzinfo else self._from_local(cell)
        if isinstance(cell, date):
            return self._from_local(datetime.combine(cell, time()))
        if isinstance(cell, bool) or not isinstance(cell, str | int | float | Decimal):
            raise CellError(f"{quoted(cell)} is not a date or a time")
        text = str(cell)
        is_number = bool(_NUMBER.fullmatch(text)) or (isinstance(cell, float) and text[-1].isdigit())
        if is_number:
            count = Decimal(text.replace(",", "."))
            if unit := self._unit or _evident_unit(count):
                return self._from_count(count, unit)
        written = split_time(text)
        if written and (day := self._day(written.day, text)):
            return self._from_written(written, day)
        if is_number:
            units = "s, ms, us or ns since 1970, or excel for a spreadsheet's day numbers"
            raise CellError(f"the number {text} is not evidently a time: give --time-unit ({units})")
        if written and not written.day:
            raise CellError(f"{quoted(text)} is a time of day with no date")
        raise CellError(f"{quoted(text)} is not a date or a time")

    def _from_count(self, count: Decimal, unit: str) -> int:
        numerator, denominator = count.as_integer_ratio()
        micros = numerator * _NANOSECONDS[unit] // (denominator * 1000)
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
                    return ["dmy"]  # No country writes the month first with dots.
                orders = [order for order in orders if order in dates] or orders
                if len(orders) == 1:
                    break
        return orders


def _evident_unit(count: int | Decimal) -> str | None:
    least, most = _EVIDENT_SECONDS
    for unit in ("s", "ms", "us", "ns"):
        per_second = 10**9 // _NANOSECONDS[unit]
        if least * per_second <= count < most * per_second:
            return unit
    return None


def _in_range(micros: list[int]) -> bool:
    return min(micros) >= EARLIEST and max(micros) <= LATEST
