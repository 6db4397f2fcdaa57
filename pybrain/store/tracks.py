"""The changes of one cell, in the order of the timeline, each with the steps during which it was believed."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate
from operator import attrgetter
from typing import Any, Protocol, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from pybrain.model.times import Position

Field: TypeAlias = str | int | float | bool | tuple[Any, ...] | None


class Change(Struct, frozen=True, gc=False):
    """What the event at `step` wrote to a cell.

    A change is believed from its own step on, unless a late event or a correction says otherwise: that one's
    step is then in `since` if it brought the change about, and in `until` if it undid it. Nothing is deleted,
    so every earlier step keeps its answers.
    """

    step: int
    value: Field
    tick: int = 0
    grounds: tuple[str, ...] = ()
    """The cells that the value was read from, as name, attribute, name, attribute, ..."""
    tried: bool = False
    """The event broke a rule: the cell kept its value, and `grounds` are the rule's."""
    since: int = 0
    until: int = 0


FlatChanges: TypeAlias = list[Any]
"""Changes in order, as one flat list of their fields. A field is then a slice, and a million changes are not a
million objects to make, store and free."""

Journal: TypeAlias = defaultdict[str, defaultdict[str, FlatChanges]]
"""Changes that are yet to join their tracks, by attribute and name."""

WIDTH = len(Change.__struct_fields__)
_VALUE, _TICK, _GROUNDS, _SINCE, _UNTIL = map(
    Change.__struct_fields__.index, ("value", "tick", "grounds", "since", "until")
)
_BLANK = list(astuple(Change(0, None)))
_PLAIN_FIELDS = _BLANK[_GROUNDS:]
_decode_fields = msgpack.Decoder(list[list[Field] | None]).decode


class Chunk(Struct, array_like=True, gc=False):
    """A part of a track that is stored apart: its first position, and the first step that believed any of it."""

    number: int
    tick: int
    step: int
    since: int


class Chunks(Protocol):
    def load(self, chunk: Chunk) -> FlatChanges: ...
    def edit(self, chunk: Chunk) -> FlatChanges: ...


position_of: Callable[[Change | Chunk], Position] = attrgetter("tick", "step")


def new_journal() -> Journal:
    return defaultdict(lambda: defaultdict(list))


def position_at(flat: FlatChanges, index: int) -> Position:
    return flat[index * WIDTH + _TICK], flat[index * WIDTH]


def fields_of(flat: FlatChanges) -> list[list[Any]]:
    return [flat[field::WIDTH] for field in range(WIDTH)]


def values_of(flat: FlatChanges) -> list[Any]:
    return flat[_VALUE::WIDTH]


def changes_in(flat: FlatChanges) -> Iterator[Change]:
    return map(Change, *fields_of(flat))


def believed_from(flat: FlatChanges) -> list[int]:
    steps, sinces = flat[::WIDTH], flat[_SINCE::WIDTH]
    return list(map(max, steps, sinces)) if any(sinces) else steps


def as_of(flat: FlatChanges, step: int) -> FlatChanges:
    """The changes as they were at `step`."""
    kept: FlatChanges = []
    for index, first in enumerate(believed_from(flat)):
        if first <= step:
            kept += flat[index * WIDTH : (index + 1) * WIDTH]
            if kept[_UNTIL - WIDTH] > step:
                kept[_UNTIL - WIDTH] = 0
    return kept


def pack(flat: FlatChanges) -> bytes:
    """A list for each field, or None where every change has the default. The last tick stands for all after it."""
    steps, values, ticks, *rest = fields_of(flat)
    ticks = ticks[: ticks.index(ticks[-1]) + 1]
    return msgpack.encode([steps, values, ticks, *[cells if any(cells) else None for cells in rest]])


def unpack(data: bytes) -> FlatChanges:
    fields: list[Any] = _decode_fields(data)
    count, ticks = len(fields[0]), fields[_TICK]
    ticks += ticks[-1:] * (count - len(ticks))
    flat = _BLANK * count
    for field, cells in enumerate(fields):
        if cells:
            flat[field::WIDTH] = cells
    return flat


def _count_before(flat: FlatChanges, position: Position) -> int:
    return bisect_left(range(0, len(flat), WIDTH), position, key=lambda at: (flat[at + _TICK], flat[at]))


def _floors(steps: list[int]) -> array[int]:
    """For each index, the least step from there on: sorted, whatever the order of the steps."""
    return array("q", steps if steps == sorted(steps) else list(accumulate(reversed(steps), min))[::-1])


class Track:
    """A cell's changes, in numbered parts: the `chunks`, then the `tail`, which is empty only if the track is."""

    __slots__ = ("_chunks", "_floors", "_starts", "_store", "tail")

    def __init__(self, store: Chunks, chunks: list[Chunk], tail: FlatChanges) -> None:
        self.tail = tail
        self._store = store
        self._chunks = chunks
        self._floors: array[int] | None = None
        """The `_floors` of the first step at which each part was believed."""
        self._starts: dict[int, tuple[FlatChanges, array[int]]] = {}
        """The parts that have been searched by step, each with the `_floors` of its changes."""

    def latest(self, known: int, before: Position | None = None) -> Change | None:
        """The first change that `back` would give."""
        _, flat, count = self._start(known, before)
        if count:
            change = Change(*flat[(count - 1) * WIDTH : count * WIDTH])
            if change.step <= known and not (change.since or change.until):
                return change
        return next(self.back(known, before), None)

    def standing(self, known: int, before: Position | None = None) -> Change | None:
        """The change that gave the cell its value: the latest that was made, and not only tried."""
        change = self.latest(known, before)
        if change is None or not change.tried:
            return change
        return next((made for made in self.back(known, before) if not made.tried), None)

    def plain_text(self, known: int) -> tuple[int, str] | None:
        """The step and the value of `latest`, if that is text which an event simply wrote and nothing has revised."""
        _, flat, count = self._start(known, None)
        at = (count - 1) * WIDTH
        if count and type(value := flat[at + _VALUE]) is str and flat[at + _GROUNDS : at + WIDTH] == _PLAIN_FIELDS:
            return flat[at], value
        return None

    def back(self, known: int, before: Position | None = None) -> Iterator[Change]:
        """The changes before a position that were believed at step `known`, the latest first."""
        number, flat, count = self._start(known, before)
        while True:
            for at in range((count - 1) * WIDTH, -1, -WIDTH):
                if (flat[at + _SINCE] or flat[at]) <= known and not 0 < flat[at + _UNTIL] <= known:
                    yield Change(*flat[at : at + WIDTH])
            number = next((one for one in range(number - 1, -1, -1) if self._chunks[one].since <= known), -1)
            if number < 0:
                return
            flat = self._part(number)
            count = len(flat) // WIDTH

    def onward(self, start: Position = (0, 0)) -> Iterator[FlatChanges]:
        """Every change from a position on, believed or not."""
        for number in range(self._part_before(start), len(self._chunks) + 1):
            yield (flat := self._part(number))[_count_before(flat, start) * WIDTH :]

    def insert(self, change: Change) -> None:
        after = change.tick, change.step + 1
        flat = self._part(number := self._part_before(after), edit=True)
        at = _count_before(flat, after) * WIDTH
        flat[at:at] = astuple(change)
        if number < len(self._chunks):
            chunk = self._chunks[number]
            chunk.tick, chunk.step = position_at(flat, 0)
            chunk.since = min(chunk.since, change.since or change.step)
        self._floors = None
        self._starts.clear()

    def undo(self, first: Position, last: Position | None, step: int) -> None:
        """From `step` on, disbelieve the changes from `first` to `last`, or to the end."""
        for number in range(self._part_before(first), len(self._chunks) + 1):
            flat = self._part(number, edit=True)
            for index in range(_count_before(flat, first), len(flat) // WIDTH):
                if last is not None and position_at(flat, index) > last:
                    return
                flat[index * WIDTH + _UNTIL] = flat[index * WIDTH + _UNTIL] or step

    def _part(self, number: int, *, edit: bool = False) -> FlatChanges:
        if number == len(self._chunks):
            return self.tail
        return (self._store.edit if edit else self._store.load)(self._chunks[number])

    def _part_before(self, position: Position) -> int:
        """The last part that starts before `position`, or else the first."""
        if not self._chunks or position_at(self.tail, 0) < position:
            return len(self._chunks)
        return max(bisect_left(self._chunks, position, key=position_of) - 1, 0)

    def _start(self, known: int, before: Position | None) -> tuple[int, FlatChanges, int]:
        """Where a search backwards starts: a part's number, the part, and how many of its changes to look at."""
        if before is not None:
            flat = self._part(number := self._part_before(before))
            return number, flat, _count_before(flat, before)
        if not (tail := self.tail) or (tail[_SINCE - WIDTH] or tail[-WIDTH]) <= known:
            return len(self._chunks), tail, len(tail) // WIDTH
        if self._floors is None:
            self._floors = _floors([*(chunk.since for chunk in self._chunks), min(believed_from(tail))])
        if (number := bisect_right(self._floors, known) - 1) < 0:
            return 0, [], 0
        if (start := self._starts.get(number)) is None:
            start = self._starts[number] = (flat := self._part(number)), _floors(believed_from(flat))
        return number, start[0], bisect_right(start[1], known)
