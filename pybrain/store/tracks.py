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


Run: TypeAlias = list[Any]
"""Changes in order, as one flat list of their fields. A field is then a slice, and a million changes are not a
million objects to make, store and free."""

Journal: TypeAlias = defaultdict[str, defaultdict[str, Run]]
"""Changes that are yet to join their tracks, by attribute and name."""

WIDTH = len(Change.__struct_fields__)
_VALUE, _TICK, _GROUNDS, _SINCE, _UNTIL = map(
    Change.__struct_fields__.index, ("value", "tick", "grounds", "since", "until")
)
_BLANK = list(astuple(Change(0, None)))
_UNREMARKABLE = _BLANK[_GROUNDS:]
_decode_fields = msgpack.Decoder(list[list[Field] | None]).decode


class Chunk(Struct, array_like=True, gc=False):
    """A run that is stored apart: its first position, and the first step that believed any of it."""

    number: int
    tick: int
    step: int
    since: int


class Chunks(Protocol):
    def load(self, chunk: Chunk) -> Run: ...
    def edit(self, chunk: Chunk) -> Run: ...


position_of: Callable[[Change | Chunk], Position] = attrgetter("tick", "step")


def new_journal() -> Journal:
    return defaultdict(lambda: defaultdict(list))


def position_at(run: Run, index: int) -> Position:
    return run[index * WIDTH + _TICK], run[index * WIDTH]


def fields_of(run: Run) -> list[list[Any]]:
    return [run[field::WIDTH] for field in range(WIDTH)]


def values_of(run: Run) -> list[Any]:
    return run[_VALUE::WIDTH]


def changes_in(run: Run) -> Iterator[Change]:
    return map(Change, *fields_of(run))


def believed_from(run: Run) -> list[int]:
    steps, sinces = run[::WIDTH], run[_SINCE::WIDTH]
    return list(map(max, steps, sinces)) if any(sinces) else steps


def as_of(run: Run, step: int) -> Run:
    """The run as it was at `step`."""
    kept: Run = []
    for index, first in enumerate(believed_from(run)):
        if first <= step:
            kept += run[index * WIDTH : (index + 1) * WIDTH]
            if kept[_UNTIL - WIDTH] > step:
                kept[_UNTIL - WIDTH] = 0
    return kept


def pack(run: Run) -> bytes:
    """A list for each field, or None where every change has the default. The last tick stands for all after it."""
    steps, values, ticks, *rest = fields_of(run)
    ticks = ticks[: ticks.index(ticks[-1]) + 1]
    return msgpack.encode([steps, values, ticks, *[cells if any(cells) else None for cells in rest]])


def unpack(data: bytes) -> Run:
    fields: list[Any] = _decode_fields(data)
    count, ticks = len(fields[0]), fields[_TICK]
    ticks += ticks[-1:] * (count - len(ticks))
    run = _BLANK * count
    for field, cells in enumerate(fields):
        if cells:
            run[field::WIDTH] = cells
    return run


def _count_before(run: Run, position: Position) -> int:
    return bisect_left(range(0, len(run), WIDTH), position, key=lambda at: (run[at + _TICK], run[at]))


def _floors(steps: list[int]) -> array[int]:
    """For each index, the least step from there on: sorted, whatever the order of the steps."""
    return array("q", steps if steps == sorted(steps) else list(accumulate(reversed(steps), min))[::-1])


class Track:
    """A cell's runs, by number: the `chunks`, then the `tail`, which is empty only if all is."""

    __slots__ = ("_chunks", "_floors", "_starts", "_store", "tail")

    def __init__(self, store: Chunks, chunks: list[Chunk], tail: Run) -> None:
        self.tail = tail
        self._store = store
        self._chunks = chunks
        self._floors: array[int] | None = None
        """Of the steps from which the runs were believed."""
        self._starts: dict[int, tuple[Run, array[int]]] = {}
        """Runs that have been searched by step, each with the floors of its changes."""

    def latest(self, known: int, before: Position | None = None) -> Change | None:
        """The first change that `back` would give."""
        _, run, count = self._start(known, before)
        if count:
            change = Change(*run[(count - 1) * WIDTH : count * WIDTH])
            if change.step <= known and not (change.since or change.until):
                return change
        return next(self.back(known, before), None)

    def plain_text(self, known: int) -> tuple[int, str] | None:
        """The step and the value of `latest`, if that is text which an event simply wrote and nothing has revised."""
        _, run, count = self._start(known, None)
        at = (count - 1) * WIDTH
        if count and type(value := run[at + _VALUE]) is str and run[at + _GROUNDS : at + WIDTH] == _UNREMARKABLE:
            return run[at], value
        return None

    def back(self, known: int, before: Position | None = None) -> Iterator[Change]:
        """The changes before a position that were believed at step `known`, the latest first."""
        number, run, count = self._start(known, before)
        while True:
            for at in range((count - 1) * WIDTH, -1, -WIDTH):
                if (run[at + _SINCE] or run[at]) <= known and not 0 < run[at + _UNTIL] <= known:
                    yield Change(*run[at : at + WIDTH])
            number = next((one for one in range(number - 1, -1, -1) if self._chunks[one].since <= known), -1)
            if number < 0:
                return
            run = self._run(number)
            count = len(run) // WIDTH

    def onward(self, start: Position = (0, 0)) -> Iterator[Run]:
        """Every change from a position on, believed or not."""
        for number in range(self._run_before(start), len(self._chunks) + 1):
            yield (run := self._run(number))[_count_before(run, start) * WIDTH :]

    def insert(self, change: Change) -> None:
        after = change.tick, change.step + 1
        run = self._run(number := self._run_before(after), edit=True)
        at = _count_before(run, after) * WIDTH
        run[at:at] = astuple(change)
        if number < len(self._chunks):
            chunk = self._chunks[number]
            chunk.tick, chunk.step = position_at(run, 0)
            chunk.since = min(chunk.since, change.since or change.step)
        self._floors = None
        self._starts.clear()

    def undo(self, first: Position, last: Position | None, step: int) -> None:
        """From `step` on, disbelieve the changes from `first` to `last`, or to the end."""
        for number in range(self._run_before(first), len(self._chunks) + 1):
            run = self._run(number, edit=True)
            for index in range(_count_before(run, first), len(run) // WIDTH):
                if last is not None and position_at(run, index) > last:
                    return
                run[index * WIDTH + _UNTIL] = run[index * WIDTH + _UNTIL] or step

    def _run(self, number: int, *, edit: bool = False) -> Run:
        if number == len(self._chunks):
            return self.tail
        return (self._store.edit if edit else self._store.load)(self._chunks[number])

    def _run_before(self, position: Position) -> int:
        """The last run that starts before `position`, or else the first."""
        if not self._chunks or position_at(self.tail, 0) < position:
            return len(self._chunks)
        return max(bisect_left(self._chunks, position, key=position_of) - 1, 0)

    def _start(self, known: int, before: Position | None) -> tuple[int, Run, int]:
        """A run's number, the run, and how many of its changes can be an answer. None of a later run's can."""
        if before is not None:
            run = self._run(number := self._run_before(before))
            return number, run, _count_before(run, before)
        if not (tail := self.tail) or (tail[_SINCE - WIDTH] or tail[-WIDTH]) <= known:
            return len(self._chunks), tail, len(tail) // WIDTH
        if self._floors is None:
            self._floors = _floors([*(chunk.since for chunk in self._chunks), min(believed_from(tail))])
        if (number := bisect_right(self._floors, known) - 1) < 0:
            return 0, [], 0
        if (start := self._starts.get(number)) is None:
            start = self._starts[number] = (run := self._run(number)), _floors(believed_from(run))
        return number, start[0], bisect_right(start[1], known)
