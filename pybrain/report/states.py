"""The states that the slider can show: which names are followed, at which steps, and their cells there."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import count, islice
from typing import Any, TypeAlias
from zlib import crc32

from pybrain.core.moment import Moment
from pybrain.report.census import Census
from pybrain.views import Views
from pybrain.world.cells import ALIVE, HELD_BY, INVENTORY, LOCATION, Cell
from pybrain.world.checkpoints import SPACING
from pybrain.world.state import Tables

NAMES = 1000
ATTRIBUTES = 16
ITEMS = 24
"""How many names are followed, how many attributes of the user's own, and how much of an inventory."""
EVERY_STEP = 2500
SAMPLED_STEPS = 500
"""A log up to the first length has a stop at each step, and a longer one at most the second number of stops."""
REPLAYED_CELLS = 10_000
"""A state up to this size is replayed whole. Of a larger one, the followed cells are read from the history."""
_LOOKED_UP_NAMES = 300

# Work is counted, not timed, so that the same log gives the same page. Its unit is one cell of a replayed state.
WORK = 6_000_000
_LOOKUP_WORK = 4
_BLURRED_STEP_WORK = 4

BUILT_IN = (LOCATION, HELD_BY, ALIVE)

Cells: TypeAlias = dict[Cell, Any]
"""Values as `State` has them. An inventory is its size, followed by its first items."""


class States:
    def __init__(self, views: Views, census: Census, conflicts: int) -> None:
        self._world, self._last, self._census = views.world.view, views.log.last, census
        self._blurred = self._world.blurred()
        moment = self._world.as_of(Moment(self._last))
        # The history also has the names that a retraction or an alias has since taken out of the state.
        owners = {attribute: set(moment.history.names(attribute)) for attribute in moment.attributes()}
        self.every_name: set[str] = set().union(*owners.values())
        self._size = sum(map(len, owners.values())) + conflicts
        self._replays = self._size <= REPLAYED_CELLS
        self.names = nlargest(NAMES if self._replays else _LOOKED_UP_NAMES, self.every_name, key=self._prominence)
        usage = Counter({key: len(owners[key].intersection(self.names)) for key in owners if key not in BUILT_IN})
        self.attributes = sorted(key for key, _ in usage.most_common(ATTRIBUTES))
        self.attributes_left_out = set(usage).difference(self.attributes)
        self._cells = [(name, key) for key in (*BUILT_IN, *self.attributes) for name in self.names if key in owners]
        self._held = min(len(owners.get(HELD_BY, ())), sum(census.mentions[name] for name in self.names))

    def stops(self) -> list[int]:
        """Every step at which the state may change, or else evenly spaced ones. The first is 0, the last the end."""
        steps: Sequence[int] = range(1, self._last + 1) if self._last <= EVERY_STEP else self._census.changing_steps
        choices = (
            sorted({0, *(self._sharp(step, stride) for step in steps[stride - 1 :: stride]), self._last})
            for stride in _round_numbers()
            if len(steps) // stride <= (EVERY_STEP if stride == 1 else SAMPLED_STEPS)
        )
        return next(stops for stops in choices if len(stops) <= 4 or sum(map(self._work, stops)) <= WORK)

    def at(self, step: int) -> tuple[Cells, Tables | None]:
        """The followed cells, and the whole state if it is small enough to have been replayed."""
        tables = self._world.state(Moment(step)).tables if self._replays else self._look_up(step)
        cells: Cells = {
            (name, key): value
            for key, column in tables.values.items()
            if key not in self.attributes_left_out
            for name, value in self._followed(column)
        }
        for name, held in self._followed(tables.inventories):
            if held:
                cells[name, INVENTORY] = len(held), *islice(held, ITEMS)
        return cells, tables if self._replays else None

    def final_values(self, attribute: str) -> Iterator[Any]:
        """Of every name, followed or not."""
        moment = self._world.as_of(Moment(self._last))
        changes = (moment.standing(name, attribute) for name in moment.history.names(attribute))
        return (change.value for change in changes if change)

    def _followed(self, column: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        if len(self.every_name) == len(self.names):
            return iter(column.items())
        return ((name, column[name]) for name in self.names if name in column)

    def _look_up(self, step: int) -> Tables:
        moment, tables = self._world.as_of(Moment(step)), Tables()
        for name, key in self._cells:
            if change := moment.standing(name, key):
                tables.write(name, key, change.value)
        holders = (name for name in self.names if moment.latest(name, INVENTORY))
        tables.inventories = {name: dict.fromkeys(moment.held(name)) for name in holders}
        return tables

    def _prominence(self, name: str) -> tuple[int, int, str]:
        """Among names that are as busy, a hash picks some from all over the log."""
        return self._census.mentions[name], crc32(name.encode()), name

    def _stretch(self, step: int) -> tuple[int, int] | None:
        """The stretch around the step that was taken in as one revision. A state inside it is dear."""
        index = bisect_right(self._blurred, (step, self._last))
        return self._blurred[index - 1] if index and step <= self._blurred[index - 1][1] else None

    def _sharp(self, step: int, stride: int) -> int:
        """The step, or the end of its stretch if that comes before the next stop."""
        stretch = self._stretch(step)
        return stretch[1] + 1 if stretch and stretch[1] + 1 - step < stride else step

    def _work(self, step: int) -> int:
        replay = self._size + SPACING
        work = replay if self._replays else _LOOKUP_WORK * len(self._cells) + self._held
        if stretch := self._stretch(step):
            work += replay * (stretch[0] > 1) + _BLURRED_STEP_WORK * (step - stretch[0])
        return work


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))
