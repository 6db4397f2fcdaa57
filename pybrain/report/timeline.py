"""The data behind the slider: for each stop, its record and the cells that differ from the stop before."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

from pybrain.brain import Brain
from pybrain.records import Unread
from pybrain.report.cases import CaseLog
from pybrain.report.contents import Contents, values_of
from pybrain.report.lanes import LANES, lanes_of, telling_attribute
from pybrain.report.text import NAME, Labels, Texts, legible, script_data, spelled
from pybrain.world import Conflict, State

ATTRIBUTES = 16
ITEMS = 24
"""How many attributes of the user's own are followed, and how much of an inventory."""
EVERY_STEP = 2500
SAMPLED_STEPS = 200
"""A log up to the first length has a stop at each step, and a longer one at most the second number, and its lanes'."""
REPLAYED_CELLS = 40_000
"""A state up to this size is replayed whole. Of a larger one, only the busiest names are."""
NAMES_OF_A_LARGE_STATE = 300

# Work is counted, not timed, so that the same log gives the same page. Its unit is one cell of a replayed state.
WORK = 6_000_000
_REPLAY_WORK = 384
_LOOKUP_WORK = 4
_BLURRED_STEP_WORK = 4
_SORTED_ROWS_A_UNIT = 16
"""Assignments have no checkpoints: a whole state passes over all of them, and one name over its own later ones."""

_BUILT_IN = ("location", "held_by", "alive", "inventory")
_FEWEST_STOPS = 50
_NAME_BYTES, _CHANGE_BYTES = 20, 10
"""About the least that they take. Names that cannot fit are not followed in vain."""
_TALLIES = 8
_TALLIED_VALUES = 100
_GONE = object()

_Cells: TypeAlias = dict[tuple[str, str], Any]
"""By name and attribute. An inventory is its size, followed by its first items."""


class _Stop(NamedTuple):
    step: int
    caption: dict[str, Any]
    changes: _Cells


class Slider:
    """With `cases` that follow an attribute, so do the lanes."""

    def __init__(
        self, brain: Brain, contents: Contents, cases: CaseLog | None, conflicts: int, label: Labels, room: int
    ) -> None:
        self._brain, self._label = brain, label
        owners, followed = contents.owners, cases and cases.attribute
        every_name, size = set[str]().union(*owners.values()), sum(map(len, owners.values())) + conflicts
        self._is_whole = size <= REPLAYED_CELLS
        mentions = Counter[str]()
        for role in ("subject", "resolved_subject", "object", "recipient") if every_name else ():
            mentions.update(contents.of_events(role))
        busy = cases.lengths if cases and followed else mentions
        # Among names that are as busy, a hash picks some from all over the log.
        ranked = sorted(every_name, key=lambda name: (-busy[name], crc32(name.encode()), name))
        sizes = accumulate(_NAME_BYTES + _CHANGE_BYTES * min(mentions[name], _FEWEST_STOPS) for name in ranked)
        fitting = sum(size <= room for size in sizes) if self._is_whole else 0
        names = ranked[: max(fitting, NAMES_OF_A_LARGE_STATE)]
        usage = Counter({key: len(set(names).intersection(owners[key])) for key in owners if key not in _BUILT_IN})
        self._telling = followed or telling_attribute(contents)
        self._activities = cases.values[:_TALLIED_VALUES] if cases and followed else []
        """They take the colours that they have among the cases."""
        own = sorted(sorted(usage, key=lambda key: (key != self._telling, -usage[key]))[:ATTRIBUTES])
        self._attributes, self._left_out = [*_BUILT_IN, *own], usage.keys() - own
        self.all_names, self.attributes_left_out = len(every_name), len(self._left_out)
        self._lanes = lanes_of(brain, contents, self._telling, names, mentions)

        rows = sum(mentions[name] for name in names)
        if self._is_whole:
            work = size + _REPLAY_WORK + len(brain) // _SORTED_ROWS_A_UNIT * bool(contents.assigned)
        else:
            work = _LOOKUP_WORK * len(names) * len(owners) + min(len(owners.get("held_by", ())), rows) + rows // 2
        changing = contents.steps("event", "retraction", "alias")
        is_crowded = _CHANGE_BYTES * sum(min(mentions[name], SAMPLED_STEPS) for name in names) > room
        sampled = _FEWEST_STOPS if is_crowded else SAMPLED_STEPS
        stops = self._walk(names, self._steps(changing, work + self._blur_work(size), sampled)) if names else []
        self.json, self.steps, self.names = self._fitted(stops, names, room)
        self.is_sampled = not set(self.steps).issuperset(changing)
        counted = [key for key in ["location"] * (self.all_names > LANES) + own if key != followed]
        self.tallies = _tallies(brain.replay(len(brain), doubts=False), counted, self._telling) if counted else []

    def _fitted(self, stops: list[_Stop], names: list[str], room: int) -> tuple[str, list[int], int]:
        """The data, its steps and its number of names, with fewer stops and then fewer names until it fits."""
        kept = len(names)
        while len((data := self._encode(stops, set(names[kept:]), kept)).encode()) > room:
            if len(stops) > _FEWEST_STOPS:
                stops = _every_other(stops)
            else:
                kept //= 2
        return data, [stop.step for stop in stops], kept

    def _blur_work(self, size: int) -> int:
        """What a state costs more, on average, because a step inside a stretch that was out of order is dear."""
        replay = self._brain.stats()["replay"]
        work: int = replay["blurred_steps"] * (size + _BLURRED_STEP_WORK * replay["longest_blur"] // 2)
        return work // len(self._brain)

    def _steps(self, changing: list[int], work: int, sampled: int) -> list[int]:
        """Every step at which the state may change, or else evenly spaced ones and the lanes' own, from 0."""
        last, affordable = len(self._brain), max(WORK // work, 2)
        sampled = min(sampled, max(affordable // 2, 2))  # The other half is for the lanes.
        steps: Sequence[int] = range(1, last + 1) if last <= EVERY_STEP else changing
        for stride in (digit * 10**power for power in count() for digit in (1, 2, 5)):
            if len(steps) // stride <= (min(EVERY_STEP, affordable) if stride == 1 else sampled):
                break
        turns = {step for lane in self._lanes for step in lane.steps}
        return sorted({0, *steps[stride - 1 :: stride], last, *(turns if len(turns) <= sampled else ())})

    def _walk(self, names: list[str], steps: list[int]) -> list[_Stop]:
        stops, earlier, earlier_items, followed = [], State(), set[str](), set(names)
        for step in steps:
            state = self._brain.replay(step, names=None if self._is_whole else names, doubts=False)
            items = set(state.items)  # An item may come or go without a value, which is no difference.
            touched = {difference.name for difference in earlier.changes_to(state)} | (items ^ earlier_items)
            chosen = sorted(touched & followed)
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

    def _encode(self, stops: list[_Stop], left_out: set[str], followed: int) -> str:
        """Names and values are positions in `texts`. A change is `[name, attribute, value]`, or lacks the value."""
        texts = Texts()
        number = texts.number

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
        lanes = [
            {"name": number(name), "late": [(version.step, number(version.value)) for version in late]}
            for name, _, late in self._lanes
            if name not in left_out
        ]
        data = {
            "telling": columns.get(self._telling, 0),
            "activities": list(map(number, self._activities)),
            "lanes": lanes,
            "namesLeftOut": self.all_names - followed,
            "attributes": [legible(attribute, NAME) for attribute in columns],
            "texts": texts.listed(),
            "stops": rows,
        }
        return script_data(data)


def _same(one: object, other: object) -> bool:
    """Equal, and not merely as 1 equals True."""
    return one == other and type(one) is type(other)


def _every_other(stops: list[_Stop]) -> list[_Stop]:
    """Keeps the first and the last."""
    kept, changes = [], _Cells()
    for index, stop in enumerate(stops):
        changes |= stop.changes
        if index % 2 == 0 or index == len(stops) - 1:
            kept.append(stop._replace(changes=changes))
            changes = {}
    return kept


def _tallies(state: State, attributes: list[str], telling: str) -> list[tuple[str, list[tuple[str, int]], int]]:
    """An attribute, its values and a count of the rest: for such as a status, and not such as a total."""
    tallies, every = [], values_of(state)
    for attribute in attributes:
        values = every[attribute].values()
        counts = Counter(map(spelled, values))
        commonest = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:_TALLIED_VALUES]
        covered = sum(count for _, count in commonest)
        is_status = attribute == telling and 1 < len(values) <= _TALLIED_VALUES and str in map(type, values)
        if commonest and (is_status or (2 * covered >= 3 * len(commonest) and 2 * covered >= counts.total())):
            tallies.append((attribute, commonest, counts.total() - covered))
    return tallies[:_TALLIES]
