"""The data behind the slider: for each stop, its record and the cells that differ from the stop before."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import count
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

from msgspec import json

from pybrain.brain import Brain
from pybrain.records import Unread
from pybrain.report.contents import Contents
from pybrain.report.text import NAME, Labels, legible
from pybrain.world import Conflict, Entity, Item, State

NAMES = 1000
ATTRIBUTES = 16
ITEMS = 24
"""How many names are followed, how many attributes of the user's own, and how much of an inventory."""
EVERY_STEP = 2500
SAMPLED_STEPS = 500
"""A log up to the first length has a stop at each step, and a longer one at most the second number of stops."""
REPLAYED_CELLS = 10_000
"""A state up to this size is replayed whole. Of a larger one, only the followed names are."""
_NAMES_OF_A_LARGE_STATE = 300

# Work is counted, not timed, so that the same log gives the same page. Its unit is one cell of a replayed state.
WORK = 6_000_000
_REPLAY_WORK = 384
_LOOKUP_WORK = 4
_BLURRED_STEP_WORK = 4

_BUILT_IN = ("location", "held_by", "alive", "inventory")
_FEWEST_STOPS = 50
_TALLIES = 6
_TALLIED_VALUES = 6
_GONE = object()

_Cells: TypeAlias = dict[tuple[str, str], Any]
"""By name and attribute. An inventory is its size, followed by its first items."""


class _Stop(NamedTuple):
    step: int
    caption: dict[str, Any]
    changes: _Cells


class Slider:
    def __init__(self, brain: Brain, contents: Contents, conflicts: int, label: Labels, room: int) -> None:
        self._brain, self._label = brain, label
        owners = brain.attributes()
        every_name, size = set[str]().union(*owners.values()), sum(map(len, owners.values())) + conflicts
        self._is_whole = size <= REPLAYED_CELLS
        mentions = Counter[object]()
        for role in ("subject", "resolved_subject", "object", "recipient") if every_name else ():
            mentions.update(filter(None, brain.log.column(role)))
        most = NAMES if self._is_whole else _NAMES_OF_A_LARGE_STATE
        # Among names that are as busy, a hash picks some from all over the log.
        names = nlargest(most, every_name, key=lambda name: (mentions[name], crc32(name.encode()), name))
        usage = Counter({key: len(set(names).intersection(owners[key])) for key in owners if key not in _BUILT_IN})
        own = sorted(key for key, _ in usage.most_common(ATTRIBUTES))
        self._attributes, self._left_out = [*_BUILT_IN, *own], usage.keys() - own
        self.all_names, self.attributes_left_out = len(every_name), len(self._left_out)

        held = min(len(owners.get("held_by", ())), sum(mentions[name] for name in names))
        work = size + _REPLAY_WORK if self._is_whole else _LOOKUP_WORK * len(names) * len(owners) + held
        changing = contents.steps("event", "retraction", "alias")
        stops = self._walk(names, self._steps(changing, work + self._blur_work(size))) if names else []
        dropped = set[str]()
        while len((data := self._encode(stops, dropped)).encode()) > room:
            if len(stops) > _FEWEST_STOPS:
                stops = _every_other(stops)
            else:
                dropped.update(names[len(names) // 2 :])
                names = names[: len(names) // 2]
        self.json = data
        """Safe inside a script element."""
        self.names = len(names)
        self.steps = [stop.step for stop in stops]
        self.is_sampled = not set(self.steps).issuperset(changing)
        self.tallies = _tallies(brain.replay(len(brain), doubts=False), own) if self.names < self.all_names else []

    def _blur_work(self, size: int) -> int:
        """What a state costs more, on average, because a step inside a stretch that was out of order is dear."""
        replay = self._brain.stats()["replay"]
        work: int = replay["blurred_steps"] * (size + _BLURRED_STEP_WORK * replay["longest_blur"] // 2)
        return work // len(self._brain)

    def _steps(self, changing: list[int], work: int) -> list[int]:
        """Every step at which the state may change, or else evenly spaced ones. The first is 0, the last the end."""
        last = len(self._brain)
        steps: Sequence[int] = range(1, last + 1) if last <= EVERY_STEP else changing
        for stride in (digit * 10**power for power in count() for digit in (1, 2, 5)):
            if len(steps) // stride <= min(EVERY_STEP if stride == 1 else SAMPLED_STEPS, max(WORK // work, 2)):
                break
        return sorted({0, *steps[stride - 1 :: stride], last})

    def _walk(self, names: list[str], steps: list[int]) -> list[_Stop]:
        stops, earlier, earlier_items = [], State(), set[str]()
        for step in steps:
            state = self._brain.replay(step, names=None if self._is_whole else names, doubts=False)
            items = set(state.items)  # An item may come or go without a value, which is no difference.
            touched = {difference.name for difference in earlier.changes_to(state)} | (items ^ earlier_items)
            chosen = [name for name in names if name in touched]
            before, cells = dict(self._cells(earlier, chosen)), dict(self._cells(state, chosen))
            changes = {cell: new for cell, new in cells.items() if not _same(before.get(cell, _GONE), new)}
            changes |= dict.fromkeys(sorted(before.keys() - cells.keys()), _GONE)
            stops.append(_Stop(step, self._caption(step, state.conflicts) if step else {}, changes))
            earlier, earlier_items = state, items
        return stops

    def _cells(self, state: State, names: list[str]) -> Iterator[tuple[tuple[str, str], Any]]:
        """The page knows an entity by its cell `alive`, and an item by `held_by`."""
        entities, items = state.entities, state.items
        for name in names:
            if entity := entities.get(name):
                yield (name, "alive"), entity.alive
                if entity.inventory:
                    yield (name, "inventory"), (len(entity.inventory), *entity.inventory[:ITEMS])
            if item := items.get(name):
                yield (name, "held_by"), item.held_by
            if one := entity or item:
                yield (name, "location"), one.location
                yield from (((name, key), value) for key, value in one.attributes.items() if key not in self._left_out)

    def _caption(self, step: int, conflicts: list[Conflict]) -> dict[str, Any]:
        evidence, entry = self._brain.evidence(step), self._brain.log.get(step)
        caption = {
            "text": legible(evidence.text),
            "origin": self._label(evidence.source, evidence.line),
            "plausible": entry.plausible,
            "unread": isinstance(entry.record, Unread),
            "retractedAt": self._brain.retracted_by(step),
            "broke": legible("; ".join(message for _, message in dict(conflicts).get(step, ()))),
            "conflicts": len(conflicts),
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
            if attribute == "inventory":
                return {"size": value[0], "items": list(map(number, value[1:]))}
            is_plain = attribute in _BUILT_IN and not isinstance(value, str)
            return value if is_plain else number(value)

        columns = {attribute: column for column, attribute in enumerate(self._attributes)}
        rows = []
        for step, caption, changes in stops:
            cells = [
                (
                    number(name),
                    columns.setdefault(key, len(columns)),
                    *([] if value is _GONE else [encoded(key, value)]),
                )
                for (name, key), value in changes.items()
                if name not in left_out
            ]
            rows.append({"step": step, **caption, "changes": cells})
        data = {
            "attributes": [legible(attribute, NAME) for attribute in columns],
            "texts": [legible(text, NAME) for text, _ in texts],
            "stops": rows,
        }
        return json.encode(data).decode().replace("<", "\\u003c")


def _same(one: object, other: object) -> bool:
    """Equal, and not merely as 1 equals True."""
    return one == other and type(one) is type(other)


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.encode(value).decode()


def _every_other(stops: list[_Stop]) -> list[_Stop]:
    """Keeps the first and the last."""
    kept, changes = [], _Cells()
    for index, stop in enumerate(stops):
        changes |= stop.changes
        if index % 2 == 0 or index == len(stops) - 1:
            kept.append(stop._replace(changes=changes))
            changes = {}
    return kept


def _tallies(state: State, attributes: list[str]) -> list[tuple[str, list[tuple[str, int]], int]]:
    """An attribute, its commonest values and a count of the rest: for such as a status, and not such as a total."""
    named: dict[str, Entity | Item] = {**state.items, **state.entities}
    everyone = named.values()
    columns: dict[str, Iterable[object]] = {"location": filter(None, (one.location for one in everyone))}
    columns |= {key: [one.attributes[key] for one in everyone if key in one.attributes] for key in attributes}
    tallies = []
    for attribute, values in columns.items():
        counts = Counter(map(_spelled, values))
        commonest = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:_TALLIED_VALUES]
        covered = sum(count for _, count in commonest)
        if covered > len(commonest) and 10 * covered >= counts.total():
            tallies.append((attribute, commonest, counts.total() - covered))
    return tallies[:_TALLIES]
