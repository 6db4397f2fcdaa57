"""Carrying a change in the past forward: what a late event, a retraction or an alias does to the history.

Each event that the change may touch is run twice, in the world as it was believed and as it now is, and the
history is mended where the two differ. The work ends as soon as the two worlds agree again.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

from pybrain.model.times import Position
from pybrain.store.history import History
from pybrain.store.tracks import Change
from pybrain.world import holdings
from pybrain.world.cells import CONFLICTS, INVENTORY, MISSING, SUMMARY, Cell, Effect, same
from pybrain.world.domain import Row, Semantics
from pybrain.world.occupants import Occupants
from pybrain.world.patches import Patch

Pair: TypeAlias = tuple[int, int, Row | None, Row | None]
"""A position, with the event that was there and the one that is. They are one object if nothing has changed."""

_OLD, _NEW = 0, 1


def with_new(rows: Iterable[Row], after: int) -> Iterator[Pair]:
    """The rows as pairs, where those past the step `after` were not there before."""
    return ((row[0], row[1], row if row[1] <= after else None, row) for row in rows)


class Revision:
    """Takes the history from what was known at step `old` to what is at step `new`."""

    def __init__(self, history: History, occupants: Occupants, semantics: Semantics, old: int, new: int) -> None:
        self._history = history
        self._occupants = occupants
        self._patch = Patch(old, new)
        self.spread: list[str] = []
        """The names whose cells have begun to differ. The supplier of the pairs pops them, and adds their events."""
        self._semantics = semantics
        self._known = old, new
        self._position: Position = (0, 0)
        self._differing: dict[str, dict[str, tuple[Any, Any]]] = {}
        """By name and attribute, the old and the new value wherever they differ at the current position."""
        self._holders: dict[str, None] = {}
        self._readers = partial(self._read, _OLD), partial(self._read, _NEW)

    def run(self, pairs: Iterable[Pair], last: Position) -> Patch:
        """Go through the timeline from the first pair that differs; none after `last` does. Returns the net effect."""
        differing = self._differing
        for tick, step, old, new in pairs:
            if old is new and new is not None:
                # Only users' own actions and rules read inventories.
                if not differing and not (self._holders and self._semantics.versions):
                    if (tick, step) > last:
                        break
                    continue
                if new[3].local and not (new[2] in differing or new[4] in differing or new[5] in differing):
                    continue
            self._position = tick, step
            self._compare(self._effects(_OLD, old), self._effects(_NEW, new))
        patch = self._patch
        for name, attributes in differing.items():
            patch.cells += [
                (name, key, None if value is MISSING else (value,)) for key, (_, value) in attributes.items()
            ]
        for holder in self._holders:
            holdings.summarise(self._history, holder)
            patch.inventories[holder] = dict.fromkeys(holdings.held(self._history, holder, patch.step))
        return patch

    def _effects(self, side: int, row: Row | None) -> dict[Cell, list[Effect]]:
        effects: dict[Cell, list[Effect]] = {}
        for effect in self._semantics.effects(self._readers[side], row) if row else ():
            effects.setdefault(effect[:2], []).append(effect)
        return effects

    def _compare(self, old: dict[Cell, list[Effect]], new: dict[Cell, list[Effect]]) -> None:
        for cell in {**old, **new}:
            was, now = old.get(cell, []), new.get(cell, [])
            if cell[1] != INVENTORY and cell[1] != CONFLICTS:
                self._track(cell, self._after(_OLD, cell, was), self._after(_NEW, cell, now))
            if was != now or not same(was[0][2], now[0][2]):
                self._mend(cell, was, now)

    def _after(self, side: int, cell: Cell, effects: list[Effect]) -> Any:
        return effects[0][2] if effects and not effects[0][4] else self._read(side, *cell)

    def _track(self, cell: Cell, old: Any, new: Any) -> None:
        name, attribute = cell
        if not same(old, new):
            self.spread += [name] * (name not in self._differing)
            self._differing.setdefault(name, {})[attribute] = old, new
        elif name in self._differing:
            self._differing[name].pop(attribute, None)
            if not self._differing[name]:
                del self._differing[name]

    def _mend(self, cell: Cell, was: list[Effect], now: list[Effect]) -> None:
        (name, attribute), (tick, step), known = cell, self._position, self._known[_NEW]
        if was:
            self._history.undo(name, attribute, self._position, self._position, known)
        for _, _, value, grounds, tried in now:
            self._history.insert(name, attribute, Change(step, value, tick, grounds, tried, known * (known != step)))
            self._occupants.note(name, attribute, value)
        if attribute == INVENTORY and name not in self._holders:
            self._holders[name] = None
            self._history.undo(name, SUMMARY, self._position, None, known)
        elif attribute == CONFLICTS and now:
            self._patch.violations[step] = tick, now[0][2]
        elif attribute == CONFLICTS:
            self._patch.violations.setdefault(step, None)  # The event may have moved, and be noted already.

    def _read(self, side: int, name: str, attribute: str) -> Any:
        if attribute == INVENTORY:
            return list(holdings.held(self._history, name, self._known[side], self._position))
        if name in self._differing and attribute in self._differing[name]:
            return self._differing[name][attribute][side]
        change = self._history.track(name, attribute).standing(self._known[_NEW], self._position)
        return MISSING if change is None else change.value
