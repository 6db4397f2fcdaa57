"""The data behind the list of cases: each one's events, for as many cases and attributes as there is room."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count
from math import floor
from typing import Any
from zlib import crc32

from pybrain.brain import Brain
from pybrain.report.cases import CaseLog
from pybrain.report.contents import Contents
from pybrain.report.text import NAME, Labels, Texts, legible, script_data

ROUTES = 50
"""So many of the commonest variants are listed, and have the same numbers here."""
_DETAILS = 12
"""How many other attributes a history may have."""
_ROLES = ("object", "recipient", "value")
_LEAST_BYTES = 5
"""That an event takes."""


class Histories:
    """A case is `[name, run, standing, score, events]`, and `events` is its steps, lines, seconds and sources.

    Each of these is a list of differences, or null if it would hold only nulls. A list that is cut short goes on with
    zeros. The `details` are the other attributes: for each case its values and their events, or null.
    """

    def __init__(
        self, brain: Brain, contents: Contents, log: CaseLog, first: Iterable[str], label: Labels, room: int
    ) -> None:
        """The cases that come `first` are the last to be left out."""
        self._brain, self._log, self._label = brain, log, label
        self._sources, self._lines = [None, *brain.log.column("source")], [None, *brain.log.column("line")]
        self._seconds = [None if time is None else floor(time) for time in contents.seconds]
        self._scores = log.scores()
        self._cited: dict[str, int] = {}
        """The number of each source that the data names."""

        names = list(dict.fromkeys([*first, *sorted(log.lengths, key=lambda name: crc32(name.encode()))]))
        names = [name for name in names if _LEAST_BYTES * log.lengths[name] < room / 2]
        sizes = accumulate(_LEAST_BYTES * log.lengths[name] for name in names)
        names = names[: sum(size <= room for size in sizes)]
        while (size := _size(data := self._cases(set(names)))) > room and names:
            names = names[: int(0.97 * len(names) * room / size)]
        self.names = set(names)

        self.lacks_details = False
        for detail in self._details([key for key in contents.assigned if key != log.attribute], contents):
            more = data | {"details": [*data["details"], detail], "sources": list(map(label, self._cited))}
            if len(data["details"]) == _DETAILS or _size(more) > room:
                self.lacks_details = True
                break
            data = more
        self.json = script_data(data)

    def _cases(self, chosen: set[str]) -> dict[str, Any]:
        log = self._log
        runs = [route for at, route in enumerate(log.routes) if at < ROUTES or not chosen.isdisjoint(route.names)]
        run_of = {name: number for number, route in enumerate(runs) for name in route.names}
        runs = [route._replace(run=()) if chosen.isdisjoint(route.names) else route for route in runs]
        self._cited = defaultdict[str, int](count().__next__)
        cases = [
            (
                legible(name, NAME),
                run_of[name],
                log.standing[name],
                round(self._scores.get(name, 0), 1),
                self._events(steps),
            )
            for name, steps in log.steps.items()
            if name in chosen
        ]
        used = {activity for route in runs for activity in route.run} | {log.standing[name] for name in chosen}
        return {
            "activities": [legible(text, NAME) * (number in used) for number, text in enumerate(log.activities)],
            "sources": list(map(self._label, self._cited)),
            "runs": [route.run for route in runs],
            "cases": cases,
            "total": len(log.lengths),
            "details": [],
        }

    def _details(self, attributes: list[str], contents: Contents) -> Iterator[dict[str, Any]]:
        """The roles that the actions of a run fill, and then the other attributes."""
        for role in _ROLES if self._log.attribute is None else ():
            values = contents.column(role)
            filled = {
                name: [step for step in self._log.steps[name] if values[step - 1] is not None] for name in self.names
            }
            if any(filled.values()):
                yield self._detail(role, filled, values)
        for attribute in attributes:
            yield self._detail(attribute, self._brain.cases(attribute).steps(), contents.column("value"))

    def _detail(self, attribute: str, steps: dict[str, list[int]], values: list[Any]) -> dict[str, Any]:
        texts, every = Texts(), (steps.get(name) for name in self._log.steps if name in self.names)
        tracks = [
            ([texts.number(values[step - 1]) for step in own], self._events(own)) if own else None for own in every
        ]
        return {"attribute": legible(attribute, NAME), "tracks": tracks, "texts": texts.listed()}

    def _events(self, steps: list[int]) -> list[list[int | None] | None]:
        lines, seconds = ([column[step] for step in steps] for column in (self._lines, self._seconds))
        sources = [self._cited[self._sources[step] or ""] for step in steps]
        return [_differences(steps), _differences(lines), _differences(seconds), _differences(sources)]


def _differences(numbers: Sequence[int | None]) -> list[int | None] | None:
    if numbers.count(None) == len(numbers):
        return None
    found: list[int | None] = []
    last = 0
    for number in numbers:
        found.append(None if number is None else number - last)
        last = last if number is None else number
    while found and found[-1] == 0:
        found.pop()
    return found


def _size(data: object) -> int:
    return len(script_data(data).encode())
