"""Whether the steps of a log follow its times."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pybrain.model.arrays import numbers
from pybrain.model.batch import Batch


class Disorder:
    """Looks for the first record that is dated before the one ahead of it. Those without a time do not count."""

    def __init__(self) -> None:
        self.late: tuple[int, int] | None = None
        """The steps of the record before it, and of that record."""
        self._latest: tuple[int, int] | None = None
        """The step and the time of the last dated record so far."""

    @property
    def deciding_steps(self) -> Sequence[int]:
        """The steps whose retraction would change what it finds."""
        return self.late or (self._latest[:1] if self._latest else ())

    def take(self, steps: Sequence[int], batch: Batch) -> None:
        if self.late or (column := batch.columns.get("time")) is None:
            return
        if None in column:
            steps = [step for step, time in zip(steps, column, strict=True) if time is not None]
            column = [time for time in column if time is not None]
        if not steps:
            return
        times = numbers(column)
        ahead, time = self._latest or (0, times[0])
        if len(rows := np.flatnonzero(np.diff(times, prepend=time) < 0).tolist()):
            self.late = steps[rows[0] - 1] if rows[0] else ahead, steps[rows[0]]
        self._latest = steps[-1], int(times[-1])
