"""The retractions and aliases of a log, and what they amount to as of any step."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from pybrain.model.names import loose
from pybrain.records import Alias, Entry, Retraction

T = TypeVar("T")

KINDS = ("retraction", "alias")
_KEPT_VIEWS = 64


def to_ranges(steps: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Ascending steps as inclusive ranges."""
    ranges: list[list[int]] = []
    for step in steps:
        if ranges and ranges[-1][1] == step - 1:
            ranges[-1][1] = step
        else:
            ranges.append([step, step])
    return tuple((first, last) for first, last in ranges)


class _Withdrawn:
    """Retracted steps as disjoint ranges, each with the first step that retracted it."""

    def __init__(self) -> None:
        self._lasts: list[int] = []
        self._ranges: list[tuple[int, int]] = []
        """For each of `_lasts`, the range's first step and its retraction's."""

    def add(self, first: int, last: int, step: int) -> None:
        index = bisect_left(self._lasts, first)
        while first <= last:
            taken = self._ranges[index][0] if index < len(self._lasts) else last + 1
            if first < taken:
                self._lasts.insert(index, min(last, taken - 1))
                self._ranges.insert(index, (first, step))
            first, index = self._lasts[index] + 1, index + 1

    def by(self, first: int, last: int, known: int) -> int | None:
        """A retraction, up to the step `known`, of any step from `first` to `last`."""
        for index in range(bisect_left(self._lasts, first), len(self._lasts)):
            start, step = self._ranges[index]
            if start > last:
                break
            if step <= known:
                return step
        return None


class _Naming:
    def __init__(self, links: dict[str, tuple[str, int]]) -> None:
        self.links = links
        self.aliases = {name: self.chain(name)[-1] for name in links}

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in {*self.aliases, *self.aliases.values()}:
            spellings.setdefault(loose(name), []).append(name)
        return spellings

    def chain(self, name: str) -> list[str]:
        names = {name: None}
        while name in self.links and (name := self.links[name][0]) not in names:
            names[name] = None
        return list(names)


class InForce:
    """The corrections up to `step`, which is the last of them, or 0."""

    __slots__ = ("_naming", "_withdrawn", "aliases", "links", "step")

    def __init__(self, step: int, withdrawn: _Withdrawn, naming: _Naming) -> None:
        self.step = step
        self.links = naming.links
        """For each aliased name, the name that it was declared to be, and the step that says so."""
        self.aliases = naming.aliases
        """For each aliased name, the end of its chain."""
        self._withdrawn = withdrawn
        self._naming = naming

    @property
    def spellings(self) -> dict[str, list[str]]:
        """The names on either side of an alias, by their loose form."""
        return self._naming.spellings

    def retracts(self, first: int, last: int) -> bool:
        """Whether any step from `first` to `last` is retracted."""
        return bool(self.step) and self._withdrawn.by(first, last, self.step) is not None

    def chain(self, name: str) -> list[str]:
        """The name, then each name that it is an alias of, in turn."""
        return self._naming.chain(name)


class Corrections:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.steps: list[int] = []
        self.records: list[Retraction | Alias] = []
        self._withdrawn = _Withdrawn()
        self._alias_steps: list[int] = []
        self._renamings: list[int] = []
        """The steps that make or retract an alias."""
        self._namings: dict[int, _Naming] = {}
        self._views: dict[int, InForce] = {}

    def add(self, entry: Entry) -> None:
        """Take note of the log's next correction."""
        record, step, aliases = entry.record, entry.step, self._alias_steps
        assert isinstance(record, Retraction | Alias)
        self.steps.append(step)
        self.records.append(record)
        if isinstance(record, Alias):
            aliases.append(step)
            self._renamings.append(step)
            return
        for first, last in record.ranges:
            self._withdrawn.add(first, last, step)
        if any(bisect_left(aliases, first) < bisect_right(aliases, last) for first, last in record.ranges):
            self._renamings.append(step)

    def at(self, step: int) -> InForce:
        count = bisect_right(self.steps, step)
        if (view := self._views.get(count)) is None:
            step = self.steps[count - 1] if count else 0
            view = _keep(self._views, count, InForce(step, self._withdrawn, self._naming(step)))
        return view

    @property
    def has_aliases(self) -> bool:
        """Or has ever had."""
        return bool(self._alias_steps)

    def record(self, step: int) -> Retraction | Alias:
        return self.records[bisect_left(self.steps, step)]

    def between(self, after: int, last: int) -> list[int]:
        return self.steps[bisect_right(self.steps, after) : bisect_right(self.steps, last)]

    def retraction_of(self, step: int) -> int | None:
        """The step of the first retraction that covers `step`."""
        return self._withdrawn.by(step, step, self.steps[-1]) if self.steps else None

    def _naming(self, known: int) -> _Naming:
        count = bisect_right(self._renamings, known)
        if (naming := self._namings.get(count)) is None:
            live = (step for step in self._alias_steps if step <= known and not self._withdrawn.by(step, step, known))
            records = ((self.record(step), step) for step in live)
            links = {alias.name: (alias.canonical, step) for alias, step in records if isinstance(alias, Alias)}
            naming = _keep(self._namings, count, _Naming(links))
        return naming


def _keep(cache: dict[int, T], key: int, value: T) -> T:
    if len(cache) >= _KEPT_VIEWS:
        del cache[next(iter(cache))]
    cache[key] = value
    return value
