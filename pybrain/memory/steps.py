"""The steps of a log that a memory was handed, which may have gaps."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain import _core
from pybrain.errors import InputError

Steps: TypeAlias = range | Iterable[int]


class StepMap:
    """Maps a localizer's own steps, 1, 2, 3, ..., to the log's. It stores only where the difference changes."""

    def __init__(self) -> None:
        self.count = 0
        self.has_gaps = False
        self._firsts = array("q", [0])
        self._shifts = array("q", [0])

    def __getitem__(self, own: int) -> int:
        return own + self._shifts[bisect_right(self._firsts, own) - 1]

    def many(self, own: NDArray[np.int64]) -> NDArray[np.int64]:
        """The log's step for each of these."""
        if not self.has_gaps:
            return own
        if len(own) * 100 < len(self._firsts):
            return np.array([self[step] for step in own.tolist()], np.int64)
        # Copies, since an array cannot grow while NumPy looks at it.
        firsts, shifts = np.asarray(self._firsts[:]), np.asarray(self._shifts[:])
        return own + shifts[np.searchsorted(firsts, own, "right") - 1]  # type: ignore[no-any-return]

    def extend(self, steps: Steps, count: int) -> None:
        """Adds `count` steps, which must ascend from after the last one. On an error nothing is added."""
        is_run = isinstance(steps, range) and steps.step == 1
        given = steps if isinstance(steps, range) and is_run else _core.uint32_array(steps, "steps", "a step")
        if len(given) != count:
            raise InputError(f"there are {len(given)} steps for {count} symbols")
        if not count:
            return
        first, last = int(given[0]), int(given[-1])
        if first <= self[self.count]:
            raise InputError(f"steps must ascend, but {first} follows {self[self.count]}")
        if is_run or count == 1:
            self._add_run(self.count + 1, first)
        else:
            self._add_runs(np.asarray(given, np.int64))
        self.count += count
        self.has_gaps = last != self.count

    def find(self, steps: Steps) -> NDArray[np.int64]:
        """The localizer's own step for each of the log's, or 0 where it has none."""
        given = _core.uint32_array(steps, "steps", "a step").astype(np.int64)
        firsts, shifts = np.append(self._firsts, self.count + 1), np.array(self._shifts)
        runs = np.searchsorted(firsts[:-1] + shifts, given, "right") - 1
        own = given - shifts[runs]
        return np.where((given > 0) & (own < firsts[runs + 1]), own, 0)

    def remove(self, own: NDArray[np.int64]) -> None:
        """Closes up over these steps of the localizer's, which ascend."""
        firsts, shifts = np.array(self._firsts), np.array(self._shifts)
        places = np.searchsorted(firsts, own + 1)  # A run starts after each.
        firsts, shifts = np.insert(firsts, places, own + 1), np.insert(shifts, places, shifts[places - 1])
        gone = np.searchsorted(own, firsts)
        firsts, shifts, count = firsts - gone, shifts + gone, self.count - len(own)
        used = firsts < np.append(firsts[1:], count + 1)
        self._firsts, self._shifts = array("q", firsts[used].tobytes()), array("q", shifts[used].tobytes())
        self.count, self.has_gaps = count, bool(self._shifts[-1])

    def truncate(self, count: int) -> None:
        """Keeps only the first `count` steps."""
        runs = bisect_right(self._firsts, count)
        del self._firsts[runs:], self._shifts[runs:]
        self.count = count

    def _add_run(self, own: int, step: int) -> None:
        if step - own != self._shifts[-1]:
            self._shifts.append(step - own)  # The shift goes first, for a reader on another thread.
            self._firsts.append(own)

    def _add_runs(self, steps: NDArray[np.int64]) -> None:
        strides = steps[1:] - steps[:-1]
        if strides.min() < 1:
            wrong = int(np.argmax(strides < 1))
            raise InputError(f"steps must ascend, but {steps[wrong + 1]} follows {steps[wrong]}")
        self._add_run(self.count + 1, int(steps[0]))
        after_gaps = np.flatnonzero(strides > 1).astype(np.int64) + 1
        own = self.count + 1 + after_gaps
        self._shifts.frombytes((steps[after_gaps] - own).tobytes())
        self._firsts.frombytes(own.tobytes())
