"""Which records can be seen from a moment, for the views that list records and replay none."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property
from itertools import accumulate

from pybrain.core.corrections import Corrections
from pybrain.errors import InputError
from pybrain.model.batch import PAGE, page_of
from pybrain.model.times import EARLIEST, to_micros
from pybrain.store.log import EpisodicStore
from pybrain.world.world import At, Occasion


class Horizon:
    """A step shows the records up to it, with the corrections up to it. A time or an occasion applies them all.

    A time shows the records up to that time, where one without a time takes the greatest so far.
    """

    def __init__(self, log: EpisodicStore, corrections: Corrections, at: At = None) -> None:
        if isinstance(at, int) and at > log.last:
            raise InputError(f"there is no step {at}: the log has {log.last:,}")
        known = at if isinstance(at, int) else log.last
        self.last = max(at.steps) if isinstance(at, Occasion) else known
        self.in_force = corrections.at(known)
        self._log = log
        self._time = to_micros(at) if isinstance(at, datetime) else None
        if self._time is not None and not any(map(self._times, range(page_of(log.last) + 1))):
            raise InputError("no record has a time, so only steps can be asked about")
        self.is_present = self.last == log.last and self._time is None

    def shows(self, step: int) -> bool:
        return step <= self.last and not self.in_force.retracts(step, step) and self._has_happened(step)

    def _has_happened(self, step: int) -> bool:
        if self._time is None:
            return True
        number, row = divmod(step - 1, PAGE)
        times = self._log.page(number).column("time")
        if (time := times[row]) is None:
            time = max([self._before_page[number], *(time for time in times[:row] if time is not None)])
        return bool(time <= self._time)

    @cached_property
    def _before_page(self) -> list[int]:
        greatest = (max(self._times(number), default=EARLIEST) for number in range(page_of(self._log.last)))
        return list(accumulate(greatest, max, initial=EARLIEST))

    def _times(self, number: int) -> list[int]:
        return [time for time in self._log.scan(number, ("time",)).columns.get("time", ()) if time is not None]
