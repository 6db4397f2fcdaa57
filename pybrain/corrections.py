"""The retractions and aliases of a log, and what they amount to as of any step."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from pybrain.names import loose
from pybrain.records import Alias, Entry, Retraction

KINDS = ("retraction", "alias")
_KEPT_VIEWS = 8


def to_ranges(steps: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Ascending steps as inclusive ranges."""
    ranges: list[list[int]] = []
    for step in steps:
        if ranges and ranges[-1][1] == step - 1:
            ranges[-1][1] = step
        else:
            ranges.append([step, step])
    return tuple((first, last) for first, last in ranges)


class InForce:
    """The corrections that apply at one step. `aliases` maps a name to the end of its chain of aliases."""

    def __init__(self, corrections: Iterable[tuple[int, Retraction | Alias]]) -> None:
        self._firsts: list[int] = []
        self._lasts: list[int] = []
        aliases = []
        ranges: list[tuple[int, int]] = []
        for step, correction in corrections:
            if isinstance(correction, Alias):
                aliases.append((step, correction))
            else:
                ranges += correction.ranges
        for first, last in sorted(ranges):
            if self._lasts and first <= self._lasts[-1]:
                self._lasts[-1] = max(last, self._lasts[-1])
            else:
                self._firsts.append(first)
                self._lasts.append(last)
        self.links = {alias.name: (alias.canonical, step) for step, alias in aliases if not self.retracts(step, step)}
        """For each aliased name, the name that it was declared to be, and the step that says so."""
        self.aliases = {name: self.chain(name)[-1] for name in self.links}
        self.spellings: dict[str, list[str]] = {}
        """The names on either side of an alias, by their loose form."""
        for name in {*self.aliases, *self.aliases.values()}:
            self.spellings.setdefault(loose(name), []).append(name)

    def retracts(self, first: int, last: int) -> bool:
        """Whether any step from `first` to `last` is retracted."""
        index = bisect_left(self._lasts, first)
        return index < len(self._firsts) and self._firsts[index] <= last

    def chain(self, name: str) -> list[str]:
        """The name, then each name that it is an alias of, in turn."""
        names = {name: None}
        while name in self.links and (name := self.links[name][0]) not in names:
            names[name] = None
        return list(names)


class Corrections:
    def __init__(self) -> None:
        self.steps: list[int] = []
        self.records: list[Retraction | Alias] = []
        self._views: dict[int, InForce] = {}

    def add(self, entry: Entry) -> None:
        """Take note of the log's next correction."""
        assert isinstance(entry.record, Retraction | Alias)
        self.steps.append(entry.step)
        self.records.append(entry.record)

    def clear(self) -> None:
        self.steps.clear()
        self.records.clear()
        self._views.clear()

    def at(self, step: int) -> InForce:
        """The same object for as long as no correction lies between the steps asked for."""
        count = bisect_right(self.steps, step)
        if (view := self._views.get(count)) is None:
            if len(self._views) >= _KEPT_VIEWS:
                del self._views[next(iter(self._views))]
            view = self._views[count] = InForce(zip(self.steps[:count], self.records, strict=False))
        return view

    def record(self, step: int) -> Retraction | Alias:
        return self.records[bisect_left(self.steps, step)]

    def between(self, after: int, last: int) -> list[int]:
        return self.steps[bisect_right(self.steps, after) : bisect_right(self.steps, last)]

    def retraction_of(self, step: int) -> int | None:
        """The step of the first retraction that covers `step`."""
        for own, record in zip(self.steps, self.records, strict=True):
            if isinstance(record, Retraction) and any(first <= step <= last for first, last in record.ranges):
                return own
        return None
