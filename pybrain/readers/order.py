"""Columns of times that are not read as the time, and may show that the rows do not run from old to new."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

from pybrain.model.times import to_micros
from pybrain.readers.dates import DATE_ORDERS, readings, split_time
from pybrain.readers.instants import evident_unit, read_count

TRIED_TIMES = 100
_ALL_ORDERS = frozenset(DATE_ORDERS)
_MAY_COUNT_TIME = re.compile(
    r"(?:time|date|stamp|epoch|from|edat|edon|created|updated|modified|changed|^ts|^when|^asof)(?:ms|utc)?$"
)
_SPREADSHEET_DAYS = (30_000, 60_000)


def rough_times(cell: Any, *, counts: bool = True) -> dict[str, float]:
    """Where a cell lies in time, by each order of day and month that it fits. Empty if it is not meant as a time."""
    if isinstance(cell, str) and cell[4:5] == "-" == cell[7:8]:
        with suppress(ValueError):
            cell = datetime.fromisoformat(cell)
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return dict.fromkeys(DATE_ORDERS, to_micros(moment))
    if not isinstance(cell, str | int | float):
        return {}
    if (count := read_count(cell)) is not None:
        return dict.fromkeys(DATE_ORDERS, count) if counts and (evident_unit(count) or readings(str(cell))) else {}
    if not (written := split_time(str(cell).strip())):
        return {}
    days, clock = readings(written.day), (written.clock - (written.offset or timedelta())) // timedelta.resolution
    fitting = {order: day for order in DATE_ORDERS if (day := days.get(order, days.get(None)))}
    return {order: to_micros(datetime.combine(day, time())) + clock for order, day in fitting.items()}


class OrderCheck:
    """Whether a column's times go back within a sequence of rows, such as one subject's. `name` is a keyword."""

    def __init__(self, name: str, date_order: str | None) -> None:
        self._counts = bool(_MAY_COUNT_TIME.search(name))  # Under another name, a large number is an id or a sum.
        self._counts_days = self._counts and not name.endswith(("time", "ms"))  # That may be a duration.
        self._orders = {date_order} if date_order else set(DATE_ORDERS)
        self._last: dict[Hashable, tuple[Any, dict[str, float]]] = {}
        self._back: dict[str, int] = {}
        self._forward = frozenset[str]()
        self._tries = TRIED_TIMES

    @property
    def has_no_times(self) -> bool:
        """Whether none of its first cells was a time."""
        return self._tries <= 0 and not self._last

    def add(self, lines: Iterable[int], sequences: Iterable[Hashable], cells: list[Any]) -> None:
        with suppress(ValueError, TypeError):
            if str(cells[0])[4:5] == "-":
                cells = list(map(datetime.fromisoformat, cells))
        for line, sequence, cell in zip(lines, sequences, cells, strict=False):
            if cell is None:
                continue
            above, before = self._last.get(sequence, (None, {}))
            if cell == above:
                continue
            if type(cell) is datetime is type(above) and cell.tzinfo == above.tzinfo and cell > above:
                self._last[sequence], self._forward = (cell, {}), _ALL_ORDERS  # The usual case, at little cost.
            elif type(cell) is datetime and above is None:
                self._last[sequence] = cell, {}
            elif times := self._times(cell):
                before = before or self._times(above)
                self._last[sequence] = cell, times
                self._orders = self._orders & times.keys() or self._orders
                for order in self._orders:
                    if order in before and order in times and times[order] != before[order]:
                        if times[order] > before[order]:
                            self._forward |= {order}
                        else:
                            self._back.setdefault(order, line)
            else:
                self._tries -= 1
                if self.has_no_times:
                    return

    def _times(self, cell: Any) -> dict[str, float]:
        count = read_count(cell) if self._counts_days and isinstance(cell, str | int | float) else None
        if count and _SPREADSHEET_DAYS[0] < count < _SPREADSHEET_DAYS[1]:
            return dict.fromkeys(DATE_ORDERS, count)
        return rough_times(cell, counts=self._counts)

    def first_step_back(self, *, if_never_forward: bool = False) -> int | None:
        """The first line whose time may be before that of the row above it in its sequence."""
        orders = self._orders - self._forward if if_never_forward else self._orders
        return min((line for order, line in self._back.items() if order in orders), default=None)
