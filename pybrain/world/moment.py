"""The world at one step or time, read from the history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pybrain.core.corrections import InForce
from pybrain.world import holdings
from pybrain.world.cells import CONFLICTS, INVENTORY, Position
from pybrain.world.history import History
from pybrain.world.state import Tables
from pybrain.world.tracks import Change, position_of


class Moment:
    """What was believed at the step `known` about the events before a position, or about all of them."""

    __slots__ = ("before", "history", "in_force", "known")

    def __init__(self, history: History, in_force: InForce, known: int, before: Position | None = None) -> None:
        self.history = history
        self.in_force = in_force
        self.known = known
        self.before = before

    def at(self, position: Position) -> Moment:
        """Just before a position, with the same knowledge."""
        return Moment(self.history, self.in_force, self.known, position)

    def just_before(self, change: Change) -> Moment:
        return self.at(position_of(change))

    def latest(self, name: str, attribute: str) -> Change | None:
        """The last change to the cell, made or only tried."""
        return self.history.latest(name, attribute, self.known, self.before)

    def changes(self, name: str, attribute: str) -> Iterator[Change]:
        """The changes to the cell, made or only tried, the latest first."""
        return self.history.track(name, attribute).back(self.known, self.before)

    def standing(self, name: str, attribute: str) -> Change | None:
        """The change that gave the cell its value."""
        if (change := self.latest(name, attribute)) is None or not change.tried:
            return change
        return next((change for change in self.changes(name, attribute) if not change.tried), None)

    def held(self, holder: str) -> dict[str, int]:
        return holdings.held(self.history, holder, self.known, self.before)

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

    def tables(self) -> Tables:
        tables = Tables()
        for attribute in self.attributes():
            for name in self.history.names(attribute):
                if change := self.standing(name, attribute):
                    tables.write(name, attribute, change.value)
        tables.inventories = {name: dict.fromkeys(self.held(name)) for name in self.history.names(INVENTORY)}
        for change in self.changes("", CONFLICTS):
            violations: Any = change.value
            tables.violations[change.step] = change.tick, violations
        return tables
