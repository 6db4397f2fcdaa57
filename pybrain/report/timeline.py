"""The data behind the slider: for each stop, its record and the cells that differ from the stop before."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from msgspec import json

from pybrain.records import Unread
from pybrain.report.census import Census
from pybrain.report.states import BUILT_IN, Cells, States
from pybrain.report.text import NAME, Labels, clipped
from pybrain.views import Views
from pybrain.world.cells import ALIVE, INVENTORY, LOCATION, MISSING, same
from pybrain.world.state import Tables

_FEWEST_STOPS = 50
_TALLIES = 6
_TALLIED_VALUES = 6


class Tally(NamedTuple):
    """An attribute's commonest values in the whole final state."""

    attribute: str
    commonest: list[tuple[str, int]]
    others: int


class _Stop(NamedTuple):
    step: int
    caption: dict[str, Any]
    changes: Cells


class Timeline:
    def __init__(self, views: Views, census: Census, conflicts: int, label: Labels, room: int) -> None:
        self._ledger, self._label = views.ledger, label
        states = States(views, census, conflicts)
        self.all_names, self.attributes_left_out = len(states.every_name), len(states.attributes_left_out)
        self._attributes = [*BUILT_IN, INVENTORY, *states.attributes]
        stops = self._walk(states) if self.all_names else []
        names, left_out = states.names, set[str]()
        while len((data := self._encode(stops, left_out)).encode()) > room:
            if len(stops) > _FEWEST_STOPS:
                stops = _every_other(stops)
            else:
                left_out.update(names[len(names) // 2 :])
                names = names[: len(names) // 2]
        self.json = data
        """Safe inside a script element."""
        self.names = len(names)
        self.steps = [stop.step for stop in stops]
        self.is_sampled = not set(self.steps).issuperset(census.changing_steps)
        self.tallies = _tallies(states) if self.names < self.all_names else []

    def _walk(self, states: States) -> list[_Stop]:
        stops, before = [], Cells()
        for step in states.stops():
            cells, tables = states.at(step)
            changes = {cell: value for cell, value in cells.items() if not same(before.get(cell, MISSING), value)}
            changes |= dict.fromkeys(sorted(before.keys() - cells.keys()), MISSING)
            stops.append(_Stop(step, self._caption(step, tables) if step else {}, changes))
            before = cells
        return stops

    def _caption(self, step: int, tables: Tables | None) -> dict[str, Any]:
        log = self._ledger.log
        evidence, violations = log.cite(step), tables.violations if tables else {}
        caption = {
            "text": clipped(evidence.text),
            "origin": self._label(evidence.source, evidence.line),
            "plausible": log.cell(step, "plausible"),
            "unread": isinstance(log.entry(step).record, Unread),
            "retractedAt": self._ledger.corrections.retraction_of(step),
            "broke": step in violations and clipped("; ".join(violations[step][1][1::2])),
            "conflicts": len(violations),
        }
        return {key: value for key, value in caption.items() if value}

    def _encode(self, stops: list[_Stop], left_out: set[str]) -> str:
        """Names and values are positions in `texts`, so two that look alike once clipped stay apart.

        A change is `[name, attribute, value]`, without the value if the cell is gone.
        """
        texts: dict[tuple[str, bool], int] = {}

        def number(value: object) -> int:
            return texts.setdefault((_spelled(value), isinstance(value, str)), len(texts))

        def encoded(attribute: str, value: Any) -> object:
            if attribute == INVENTORY:
                return {"size": value[0], "items": list(map(number, value[1:]))}
            if attribute == ALIVE:
                return value
            return None if attribute in BUILT_IN and not isinstance(value, str) else number(value)

        columns = {attribute: column for column, attribute in enumerate(self._attributes)}
        rows = []
        for step, caption, changes in stops:
            cells = [
                (
                    number(name),
                    columns.setdefault(key, len(columns)),
                    *([] if value is MISSING else [encoded(key, value)]),
                )
                for (name, key), value in changes.items()
                if name not in left_out
            ]
            rows.append({"step": step, **caption, "changes": cells})
        data = {
            "attributes": [clipped(attribute, NAME) for attribute in columns],
            "texts": [clipped(text, NAME) for text, _ in texts],
            "stops": rows,
        }
        return json.encode(data).decode().replace("<", "\\u003c")


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.encode(value).decode()


def _every_other(stops: list[_Stop]) -> list[_Stop]:
    """Keeps the first and the last."""
    kept, changes = [], Cells()
    for index, stop in enumerate(stops):
        changes |= stop.changes
        if index % 2 == 0 or index == len(stops) - 1:
            kept.append(stop._replace(changes=changes))
            changes = {}
    return kept


def _tallies(states: States) -> list[Tally]:
    """Of the attributes whose values recur, such as a status, and not of such as a total."""
    tallies = []
    for attribute in (LOCATION, *states.attributes):
        values = states.final_values(attribute)
        counts = Counter(_spelled(value) for value in values if attribute != LOCATION or isinstance(value, str))
        commonest = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:_TALLIED_VALUES]
        covered = sum(count for _, count in commonest)
        if covered > len(commonest) and 10 * covered >= counts.total():
            tallies.append(Tally(attribute, commonest, counts.total() - covered))
    return tallies[:_TALLIES]
