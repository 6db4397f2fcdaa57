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
_MAY_COUNT_TIME = re.compile(r"time|date|stamp|epoch|from$|ed(?:at|on)?$|^ts$|^when$|^asof$")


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
    """Follows one column, whose name is given as a keyword, down sequences of rows: each subject's, for one."""

    def __init__(self, name: str, date_order: str | None) -> None:
        self._counts = bool(_MAY_COUNT_TIME.search(name))  # Under another name, a large number is an id or a sum.
        self._orders = {date_order} if date_order else set(DATE_ORDERS)
        self._last: dict[Hashable, tuple[Any, dict[str, float]]] = {}
        self._back: dict[str, int] = {}
        self._forward: set[str] = set()
        self._tries = TRIED_TIMES

    @property
    def is_hopeless(self) -> bool:
        """Whether none of its first cells was a time."""
        return self._tries <= 0 and not self._last

    def add(self, lines: Iterable[int], sequences: Iterable[Hashable], cells: Iterable[Any]) -> None:
        for line, sequence, cell in zip(lines, sequences, cells, strict=False):
            if cell is None:
                continue
            above, before = self._last.get(sequence, (None, {}))
            if cell == above:
                continue
            self._tries -= 1
            if times := rough_times(cell, counts=self._counts):
                self._last[sequence] = cell, times
                self._orders = self._orders & times.keys() or self._orders
                for order in self._orders:
                    if order in before and order in times and times[order] != before[order]:
                        if times[order] > before[order]:
                            self._forward.add(order)
                        else:
                            self._back.setdefault(order, line)
            elif self.is_hopeless:
                return

    def first_step_back(self, *, if_never_forward: bool = False) -> int | None:
        """The first line whose time may be before that of the row above it in its sequence."""
        orders = self._orders - self._forward if if_never_forward else self._orders
        return min((line for order, line in self._back.items() if order in orders), default=None)
