"""The world at one moment, read from the history."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import Any

from pybrain.core.moment import Moment
from pybrain.model.times import Position
from pybrain.store.history import History
from pybrain.store.log import EpisodicStore
from pybrain.store.tracks import Change, position_of
from pybrain.world import holdings
from pybrain.world.cells import CONFLICTS, INVENTORY
from pybrain.world.state import Tables


class WorldAsOf:
    __slots__ = ("_log", "history", "known", "moment")

    def __init__(self, history: History, log: EpisodicStore, moment: Moment) -> None:
        self.history = history
        self.moment = moment
        self.known = moment.known
        self._log = log

    def at(self, position: Position) -> WorldAsOf:
        """Just before a position, with the same knowledge."""
        return WorldAsOf(self.history, self._log, Moment(self.known, position))

    def just_before(self, change: Change) -> WorldAsOf:
        return self.at(position_of(change))

    def has_happened(self, position: Position) -> bool:
        if self.moment.includes(position, is_local=False):
            return True
        if not self.moment.includes(position, is_local=True):
            return False
        page, row = self._log.locate(position[1])
        return page.is_local(row)

    def latest(self, name: str, attribute: str) -> Change | None:
        """The last change to the cell, made or only tried."""
        if self.moment.is_now:
            return next(self.changes(name, attribute), None)
        return self.history.latest(name, attribute, self.known, self.moment.before)

    def changes(self, name: str, attribute: str) -> Iterator[Change]:
        """The changes to the cell, made or only tried, the latest first."""
        changes = self.history.track(name, attribute).back(self.known, self.moment.reach)
        return (one for one in changes if self.has_happened(position_of(one))) if self.moment.is_now else changes

    def standing(self, name: str, attribute: str) -> Change | None:
        """The change that gave the cell its value."""
        if (change := self.latest(name, attribute)) is None or not change.tried:
            return change
        return next((change for change in self.changes(name, attribute) if not change.tried), None)

    def held(self, holder: str) -> dict[str, int]:
        items = holdings.held(self.history, holder, self.known, before := self.moment.before)
        if before and self.moment.is_now:
            ahead = list(takewhile(lambda one: position_of(one) >= before, self.changes(holder, INVENTORY)))
            holdings.apply(items, ((one.step, one.value) for one in reversed(ahead)))
        return items

    def attributes(self) -> list[str]:
        """Those that anything has ever had, less the inventory and the history's own."""
        return [name for name in self.history.attributes() if name != INVENTORY and not name.startswith(" ")]

    def grounds(self, change: Change) -> Iterator[tuple[str, int, int]]:
        """All that the change's value was read from: a name, the step that wrote to it, and the step that read it."""
        waiting, seen = [change], set()
        while waiting:
            change = waiting.pop()
            if not change.grounds or (change.step, change.grounds) in seen:
                continue
            seen.add((change.step, change.grounds))
            then = self.just_before(change)
            for name, attribute in zip(change.grounds[::2], change.grounds[1::2], strict=True):
                if attribute == INVENTORY:
                    yield from ((name, step, change.step) for step in then.held(name).values())
                elif ground := then.standing(name, attribute):
                    yield name, ground.step, change.step
                    waiting.append(ground)

    def tables(self, names: Collection[str] | None = None) -> Tables:
        """With `names`, only their cells, and no conflicts."""
        tables = Tables()
        for attribute in self.attributes():
            for name in self.history.names(attribute) if names is None else names:
                if change := self.standing(name, attribute):
                    tables.write(name, attribute, change.value)
        holders = self.history.names(INVENTORY) if names is None else names
        tables.inventories = {name: dict.fromkeys(self.held(name)) for name in holders if self.latest(name, INVENTORY)}
        for change in self.changes("", CONFLICTS) if names is None else ():
            violations: Any = change.value
            tables.violations[change.step] = change.tick, violations
        return tables
