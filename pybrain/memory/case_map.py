"""The map of some cases whose activities are integer tokens, against which a run is judged."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import starmap
from typing import Literal, NamedTuple, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from pybrain import _core
from pybrain.errors import InputError
from pybrain.memory.grid import Tokens
from pybrain.memory.prediction import Prediction
from pybrain.memory.saving import Saveable

Trait: TypeAlias = Literal["activity", "repeats", "prerequisite", "succession", "tally"]

_TRAITS: tuple[Trait, ...] = get_args(Trait)


class Assessment(NamedTuple):
    """How a run stands among the `known` cases. It is unusual if none of them gives it `support`."""

    known: int
    support: int
    trait: Trait
    """Its rarest, which sets the support."""
    sharing: int
    """The known cases that have that trait."""
    position: int
    """Where in the run the trait shows, from 0. The run's length stands for its end."""
    lacking: int | None
    """The prerequisite that it lacks there."""
    followed: int
    """How many of its activities kept it on the map."""
    onward: list[int | None]
    """The heavy hitters of the cell after those: what cases did next. None is the end of a case."""


class CaseMap(Saveable[_core.CaseMapHandle]):
    """The `runs` of some cases, oldest first, and the numbers, from 0, of those that are still `running`.

    It never changes. `Brain.cases` does the same for the subjects of a log.
    """

    _native_type = _core.CaseMapHandle

    def __init__(self, runs: Iterable[Tokens], running: Tokens = ()) -> None:
        parts = [boundary := np.array([_core.BOUNDARY], np.uint32)]
        for number, run in enumerate(_core.sequence_items(runs, "runs")):
            if not len(tokens := _core.uint32_array(run, "a run", "an activity")) or _core.BOUNDARY in tokens:
                raise InputError(f"run {number} must have activities, each less than {_core.BOUNDARY}")
            parts += tokens, boundary
        numbers = np.unique(_core.uint32_array(running, "running", "a case's number"))
        if len(numbers) and numbers[-1] >= len(parts) // 2:
            raise InputError(f"case {numbers[-1]} cannot be running: there are {len(parts) // 2}, numbered from 0")
        self._native = _core.CaseMapHandle(np.concatenate(parts), numbers)

    @classmethod
    def _of_joined(cls, runs: NDArray[np.uint32], running: NDArray[np.int64]) -> Self:
        """From runs in one array, with a boundary before, between and after them."""
        made = cls.__new__(cls)
        made._native = _core.CaseMapHandle(runs, running)
        return made

    def __len__(self) -> int:
        return len(self._native)

    def judge(self, run: Tokens, *, ended: bool = True) -> Assessment:
        """A whole run, or unless it has `ended`, the beginning of one."""
        return _assessment(*self._native.judge(run, ended))

    def judge_case(self, number: int, *, ended: bool = True) -> Assessment:
        """One of its own cases, against the others."""
        return _assessment(*self._native.judge_case(number, ended))

    def supports(self) -> NDArray[np.uint32]:
        """The support of each case, running or ended as it is, against the others."""
        return self._native.supports()

    def compare(self, run: Tokens) -> NDArray[np.uint32]:
        """For each case, the length of the longest subsequence that it has in common with the run."""
        return self._native.compare(run)

    def predict(self, run: Tokens) -> list[Prediction[int]]:
        """What a case that has done `run` does next, if it goes on. Steps count a boundary before each case."""
        return list(starmap(Prediction, self._native.predict(run)))


def _assessment(
    known: int, support: int, trait: int, sharing: int, position: int, lacking: int, followed: int, onward: list[int]
) -> Assessment:
    prerequisite = lacking if _TRAITS[trait] == "prerequisite" else None
    next_ones = [None if token == _core.BOUNDARY else token for token in onward]
    return Assessment(known, support, _TRAITS[trait], sharing, position, prerequisite, followed, next_ones)
