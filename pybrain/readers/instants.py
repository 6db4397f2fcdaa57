"""The cells of a time column as microseconds since 1970."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice, repeat
from operator import floordiv, itemgetter, mul, sub
from typing import Any, TypeAlias

from pybrain.model.findings import Findings
from pybrain.model.times import EARLIEST, LATEST, find_zone, from_micros, offset_of, to_micros
from pybrain.readers.cells import PaddedFloat
from pybrain.readers.dates import (
    DATE_ORDERS,
    DIGIT_LAYOUTS,
    MAX_TIME_CHARACTERS,
    WrittenTime,
    readings,
    spelled_time,
    split_time,
)
from pybrain.readers.options import ReadOptions
from pybrain.readers.patterns import TimePattern
from pybrain.readers.rows import AmbiguityError, CellError, FarDate, quoted, read_each, shapes
from pybrain.records import Timing

Instant: TypeAlias = tuple[int, Timing | None]

_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1, "excel": 86_400 * 10**9}
# 1979 to 2128, in seconds. Within it the four units cannot be taken for one another, nor for a date written
# as 20260314, 202603140930 or 20260314093000.
_EVIDENT_SECONDS = (3 * 10**8, 5 * 10**9)
_SECONDS_IN_2030 = 19 * 10**8
_SURVEYED_NUMBERS = 2000
_EXCEL_EPOCH = to_micros(datetime(1899, 12, 30, tzinfo=UTC))
_NUMBER = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
_FAR_YEAR = re.compile(r"(?:[-+]?[0-9]{5,9}|-[0-9]{4}|0000)-(?:0[1-9]|1[0-2])-[0-3][0-9](?![0-9])")
_ISO_SHAPE = re.compile(r"0000-00-00(?:[T ]00:00(?::00(?:\.0{1,9})?)?(?:Z|[-+]00:00)?)?")
_WHOLE_SHAPE = re.compile(r"0{1,20}")
_FRACTION_SHAPE = re.compile(r"0{1,20}\.0{1,20}")
_PAST_THE_HOUR = re.compile(r":([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,9}))?)?(?![\d:.,])")
_BELOW_A_MICROSECOND = re.compile(r"[.,][0-9]{6}([0-9]{1,3})")
_REMEMBERED_HOURS = 1 << 16
_EPOCH = datetime.combine(date(1970, 1, 1), time())
_MICROSECOND = timedelta(microseconds=1)


class TimeReader:
    """Reads the cells of one time column. `survey` gives all its cells, for when one alone is ambiguous."""

    def __init__(self, options: ReadOptions, survey: Callable[[], Iterable[Any]], findings: Findings) -> None:
        self._date_order = options.date_order
        self._unit = options.time_unit
        self._pattern = TimePattern(options.time_format) if options.time_format else None
        self._year = options.year
        self.zone = find_zone(options.zone) if options.zone else None
        self.has_nanoseconds = False
        """Whether any cell so far may have had digits below a microsecond."""
        self._survey = survey
        self._findings = findings
        self._start_of_hour = lru_cache(_REMEMBERED_HOURS)(self._read_hour)

    def read_column(
        self, cells: list[Any], fail: Callable[[int, CellError], object]
    ) -> tuple[list[int | None], list[Timing | None]]:
        """The time and the timing of each cell. `fail` gets the row and the error of one that cannot be read."""
        present = cells if all(cells) else [cell for cell in cells if cell is not None]
        if not (regular := self.read_regular(present)):
            instants = [instant or (None, None) for instant in read_each(cells, self.read, fail)]
            return list(map(itemgetter(0), instants)), list(map(itemgetter(1), instants))
        times, timing = regular
        if len(times) == len(cells):
            return [*times], [timing] * len(cells)
        each = iter(times)
        with_gaps = [None if cell is None else next(each) for cell in cells]
        return with_gaps, [None if cell is None else timing for cell in cells]

    def read_regular(self, cells: list[Any]) -> tuple[list[int], Timing | None] | None:
        """Cells all at once, if they are all ISO 8601, all epoch times in one unit, or all datetimes."""
        kinds = set(map(type, cells))
        if self._pattern and not all(issubclass(kind, datetime) for kind in kinds):
            return None
        if kinds == {str}:
            forms = shapes(cells)
            if all(map(_ISO_SHAPE.fullmatch, forms)):
                self.has_nanoseconds |= any(map(_BELOW_A_MICROSECOND.search, forms))
                return self._from_iso(cells, has_offsets=any(form[10:-5].endswith(("+", "-")) for form in forms))
            if all(map(_WHOLE_SHAPE.fullmatch, forms)):
                return self._from_counts(list(map(int, cells)))
            if all(map(_FRACTION_SHAPE.fullmatch, forms)):
                return self._from_counts(list(map(float, cells)))
        if kinds in ({int}, {float}, {float, PaddedFloat}):
            return self._from_counts(cells)
        if kinds and all(issubclass(kind, datetime) for kind in kinds):
            self.has_nanoseconds |= kinds != {datetime}
            return self._from_datetimes(cells)
        return None

    def read(self, cell: Any) -> Instant | None:
        if isinstance(cell, str):
            cell = cell.strip()
            if not cell:
                return None
            if not self._pattern and (instant := self._within_known_hour(cell)):
                return instant
        try:
            instant = self._read(cell)
        except OverflowError:
            instant = LATEST + 1, None
        if not EARLIEST <= instant[0] <= LATEST:
            raise CellError(f"{quoted(cell)} is outside the years 1 to 9999")
        self.has_nanoseconds = self.has_nanoseconds or bool(self._nanoseconds(cell))
        return instant

    def nanoseconds_between(self, first: Any, second: Any) -> int:
        """How much later the second is, of two cells that were read as the same microsecond."""
        return self._nanoseconds(second) - self._nanoseconds(first) if self.has_nanoseconds else 0

    def local(self, micros: int) -> datetime:
        return from_micros(micros).astimezone(self.zone)

    def as_said(self, cell: Any, micros: int) -> datetime:
        """The time that a cell was read as, in the offset that it gives. For a cell in UTC, in that of `zone`."""
        if isinstance(cell, datetime):
            offset = offset_of(cell)
        elif isinstance(cell, str) and (written := split_time(cell.strip())) and written.offset:
            offset = int(written.offset.total_seconds())
        else:
            offset = None
        if offset is None and self.zone:
            with suppress(OverflowError):
                offset = offset_of(self.local(micros))
        return from_micros(micros, offset)

    def second_pass(self, micros: int) -> int:
        """The later of the two instants at which the clocks showed a repeated time."""
        return to_micros(self.local(micros).replace(fold=1))

    def _nanoseconds(self, cell: Any) -> int:
        """The part of a cell's time that was lost in reading it as whole microseconds."""
        if isinstance(cell, date):
            return int(getattr(cell, "nanosecond", 0))
        if self._pattern or (count := read_count(cell)) is None:
            found = _BELOW_A_MICROSECOND.search(str(cell))
            return int(found[1].ljust(3, "0")) if found else 0
        if (unit := self._unit or evident_unit(count)) in (None, "excel") or (type(count) is int and unit != "ns"):
            return 0
        return int(Decimal(str(cell).replace(",", ".")) * _NANOSECONDS[unit]) - self._from_count(count, unit)[0] * 1000

    def _from_iso(self, cells: list[str], *, has_offsets: bool) -> tuple[list[int], Timing | None] | None:
        if has_offsets and max(map(itemgetter(-2), cells)) > "5":  # fromisoformat takes an offset of +03:90.
            return None
        try:
            return self._from_datetimes(list(map(datetime.fromisoformat, cells)))
        except ValueError:
            return None

    def _from_datetimes(self, moments: list[datetime]) -> tuple[list[int], Timing | None] | None:
        is_local = moments[0].tzinfo is None
        if is_local and self.zone:
            return None
        epoch = _EPOCH if is_local else _EPOCH.replace(tzinfo=UTC)
        try:
            micros = list(map(floordiv, map(sub, moments, repeat(epoch)), repeat(_MICROSECOND)))
        except (TypeError, ValueError, OverflowError):  # Only some have a zone, or pandas cannot subtract them.
            return None
        if is_local:
            return micros, "local"
        return (micros, None) if EARLIEST <= min(micros) <= max(micros) <= LATEST else None

    def _from_counts(self, counts: list[Any]) -> tuple[list[int], None] | None:
        least, most = min(counts), max(counts)
        unit = self._unit or evident_unit(least)
        if unit is None or unit == "excel" or unit != (self._unit or evident_unit(most)) or self._digit_layouts:
            return None
        nanoseconds = _NANOSECONDS[unit]
        if not EARLIEST * 1000 < least * nanoseconds <= most * nanoseconds < (LATEST - 1000) * 1000:
            return None
        self.has_nanoseconds |= isinstance(least, float) or unit == "ns"
        if isinstance(least, float):
            return list(map(round, map(mul, counts, repeat(nanoseconds / 1000)))), None
        scale, by = (floordiv, 1000) if unit == "ns" else (mul, nanoseconds // 1000)
        return list(map(scale, counts, repeat(by))), None

    def _within_known_hour(self, text: str) -> Instant | None:
        """A written time from the start of its hour, which is costly to read but is shared by many cells."""
        found = _PAST_THE_HOUR.search(text) if len(text) < MAX_TIME_CHARACTERS else None
        if not found or (start := self._start_of_hour(text[: found.start()], text[found.end() :])) is None:
            return None
        minutes, seconds, fraction = found.groups("0")
        self.has_nanoseconds |= len(fraction) > 6
        return start[0] + (int(minutes) * 60 + int(seconds)) * 10**6 + int(fraction[:6].ljust(6, "0")), start[1]

    def _read_hour(self, before: str, after: str) -> Instant | None:
        """The start of an hour, unless it cannot be read or the clocks change within it."""
        try:
            first, last = self._read(f"{before}:00:00{after}"), self._read(f"{before}:59:59{after}")
        except (CellError, OverflowError):
            return None
        is_unbroken = last == (first[0] + 3599 * 10**6, first[1])
        return first if is_unbroken and first[0] >= EARLIEST and last[0] < LATEST else None

    def _read(self, cell: Any) -> Instant:
        if isinstance(cell, datetime):
            return (to_micros(cell), None) if cell.tzinfo else self._from_local(cell)
        if isinstance(cell, date):
            return self._from_local(datetime.combine(cell, time()))
        if is_far(cell):
            raise CellError(f"{quoted(cell)} is outside the years 1 to 9999" if isinstance(cell, str) else str(cell))
        if isinstance(cell, bool) or not isinstance(cell, str | int | float | Decimal):
            raise CellError(f"{quoted(cell)} is not a date or a time")
        if self._pattern:
            return self._read(self._in_pattern(self._pattern, _digits_or_text(cell)))
        text = str(cell)
        count = read_count(cell)
        if count is not None and (unit := self._unit or evident_unit(count)) and not self._digit_layouts:
            return self._from_count(count, unit)
        written = split_time(text)
        if written and (day := self._day(written.day, text)):
            return self._from_written(written, day)
        if count is not None and self._digit_layouts:
            return self._from_digits(count)
        if count is not None:
            units = "s, ms, us or ns since 1970, or excel for a spreadsheet's day numbers"
            raise CellError(f"the number {text} is not evidently a time: give --time-unit ({units})")
        if written and not written.day:
            raise CellError(f"{quoted(text)} is a time of day with no date")
        raise CellError(f"{quoted(text)} is not a date or a time in a known form: give its pattern with --time-format")

    def _in_pattern(self, pattern: TimePattern, text: str) -> datetime:
        moment = pattern.read(text)
        return moment if pattern.has_year else pattern.read(text, self._years[moment.month])

    @cached_property
    def _years(self) -> dict[int, int]:
        assert self._pattern
        assert self._year
        years = self._pattern.years(map(_digits_or_text, self._survey()), self._year)
        for year in sorted(set(years.values()) - {self._year}):
            self._findings.note(f"the months pass a new year, so some times are read as in {year}")
        return years

    def _from_count(self, count: float, unit: str) -> Instant:
        nanoseconds = _NANOSECONDS[unit]
        micros = count * nanoseconds // 1000 if isinstance(count, int) else round(count * (nanoseconds / 1000))
        if unit != "excel":
            return micros, None
        # A fraction of a day is never exact, and spreadsheets keep milliseconds at best.
        return self._from_local(_EPOCH + (_EXCEL_EPOCH + round(micros, -3)) * _MICROSECOND)

    def _from_digits(self, count: float) -> Instant:
        spelled = {order: spelled_time(count, layout) for order, layout in self._digit_layouts.items()}
        if not any(spelled.values()):
            raise CellError(f"the number {count} does not spell a date and a time, as those of the other rows do")
        if moment := spelled.get(self._date_order or ""):
            return self._from_local(moment)
        choices = " or ".join(f"{order} for {moment}" for order, moment in spelled.items() if moment)
        advice = f"give --date-order {choices}, or --time-unit if it counts from 1970"
        raise AmbiguityError(f"the digits of {count} spell a date and a time: {advice}")

    @cached_property
    def _digit_layouts(self) -> dict[str, re.Pattern[str]]:
        """By their order, the layouts in which nearly all the column's numbers spell a date and a time of day.

        About one epoch time in a hundred does so by chance. So a layout must fit three different days, unless all the
        numbers, read as epoch times, lie in 2030 or later, as those that begin with a year do.
        """
        cells = () if self._unit else islice(self._survey(), _SURVEYED_NUMBERS)
        counts = {read_count(cell) for cell in cells if isinstance(cell, str | int | float | Decimal)}
        numbers = [count for count in counts if count and count >= 10**8]
        layouts: dict[str, re.Pattern[str]] = {}
        if any(map(evident_unit, numbers)):
            are_far_off = all(int(str(int(number)).ljust(10, "0")[:10]) >= _SECONDS_IN_2030 for number in numbers)
            for order, layout in DIGIT_LAYOUTS:
                days = [moment.date() for number in numbers if (moment := spelled_time(number, layout))]
                if len(days) >= 0.8 * len(numbers) and (are_far_off or len(set(days)) >= 3):
                    layouts.setdefault(order, layout)
        return layouts

    def _from_written(self, written: WrittenTime, day: date) -> Instant:
        local = datetime.combine(day, time()) + written.clock
        if written.offset is not None:
            return (local - _EPOCH - written.offset) // _MICROSECOND, None
        if written.zone_name is None:
            return self._from_local(local)
        # Abbreviations are not unique: CST is used in Chicago, Havana and Shanghai.
        for fold in (0, 1):
            moment = local.replace(tzinfo=self.zone, fold=fold)
            if moment.tzname() == written.zone_name:
                return to_micros(moment), None
        raise CellError(f"give the --zone, such as America/New_York, in which this time is {written.zone_name}")

    def _from_local(self, local: datetime) -> Instant:
        if self.zone is None:
            return (local - _EPOCH) // _MICROSECOND, "local"
        moment = local.replace(tzinfo=self.zone)
        micros, second_pass = to_micros(moment), to_micros(moment.replace(fold=1))
        if second_pass < micros:
            self._findings.note(
                f"some times on {local.date()} fall in the hour that the clocks of {self.zone} skipped; "
                "they were read with the offset from before the change"
            )
        return micros, "repeated" if second_pass > micros else None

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


def _digits_or_text(cell: Any) -> str:
    """pandas turns a column of integers into floats as soon as one is missing."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def is_far(cell: Any) -> bool:
    """Whether a cell is a date outside the years 1 to 9999."""
    return isinstance(cell, FarDate) or bool(isinstance(cell, str) and _FAR_YEAR.match(cell))


def read_count(cell: str | float | Decimal) -> float | None:
    if isinstance(cell, int | float):
        return cell
    if not _NUMBER.fullmatch(text := str(cell).strip()):
        return None
    return int(text) if text.lstrip("-").isdigit() else float(text.replace(",", "."))


def evident_unit(count: float) -> str | None:
    least, most = _EVIDENT_SECONDS
    for unit in ("s", "ms", "us", "ns"):
        per_second = 10**9 // _NANOSECONDS[unit]
        if least * per_second <= count < most * per_second:
            return unit
    return None
