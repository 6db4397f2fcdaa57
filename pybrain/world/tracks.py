"""The changes of one cell, in the order of the timeline, each with the steps during which it was believed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterator
from itertools import accumulate, repeat
from operator import attrgetter
from typing import Any, Protocol, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from pybrain.world.cells import Position

position_of: Callable[[Change | Chunk], Position] = attrgetter("tick", "step")


_Value: TypeAlias = str | int | float | bool | tuple[Any, ...] | None
_Steps: TypeAlias = list[int] | None
_decode_columns: Callable[[bytes], tuple[Any, ...]] = msgpack.Decoder(
    tuple[list[int], list[_Value], _Steps, list[tuple[str, ...]] | None, list[bool] | None, _Steps, _Steps]
).decode


class Change(Struct, array_like=True, gc=False):
    """What the event at `step` wrote to a cell.

    A change is believed from its own step on, unless a late event or a correction says otherwise: that one's
    step is then in `since` if it brought the change about, and in `until` if it undid it. Nothing is deleted,
    so every earlier step keeps its answers.
    """

    step: int
    value: _Value
    tick: int = 0
    grounds: tuple[str, ...] = ()
    """The cells that the value was read from, as name, attribute, name, attribute, ..."""
    tried: bool = False
    """The event broke a rule: the cell kept its value, and `grounds` are the rule's."""
    since: int = 0
    until: int = 0


class Chunk(Struct, array_like=True, gc=False):
    """A run of changes that is stored apart: its first position, and the first step that believed any of it."""

    number: int
    tick: int
    step: int
    since: int


class Chunks(Protocol):
    def load(self, chunk: Chunk) -> list[Change]: ...
    def edit(self, chunk: Chunk) -> list[Change]: ...


def pack(changes: list[Change]) -> bytes:
    """Changes as a list for each field, or None where none of them has a value there but the default."""
    steps, values, *rest = zip(*map(astuple, changes), strict=True)
    return msgpack.encode((steps, values, *[column if any(column) else None for column in rest]))


def unpack(data: bytes) -> list[Change]:
    steps, values, *rest = _decode_columns(data)
    defaults = Change.__struct_defaults__
    return list(
        map(Change, steps, values, *[column or repeat(blank) for column, blank in zip(rest, defaults, strict=True)])
    )


def believed_from(changes: list[Change]) -> list[int]:
    return [change.since or change.step for change in changes]


def _floors(steps: list[int]) -> list[int]:
    """For each index, the least step from there on: sorted, whatever the order of the steps."""
    return steps if steps == sorted(steps) else list(accumulate(reversed(steps), min))[::-1]


class Track:
    """A cell's runs of changes: the `chunks`, then the `tail`, which is empty only if all is."""

    __slots__ = ("_chunks", "_floors", "_store", "_tail")

    def __init__(self, store: Chunks, chunks: list[Chunk], tail: list[Change]) -> None:
        self._store = store
        self._chunks = chunks
        self._tail = tail
        self._floors: dict[int | None, list[int]] = {}

    def latest(self, known: int, before: Position | None = None) -> Change | None:
        """The first change that `back` would give."""
        if not self._tail:
            return None
        _, changes, end = self._start(known, before)
        if end and (change := changes[end - 1]).step <= known and not (change.since or change.until):
            return change
        return next(self.back(known, before), None)

    def back(self, known: int, before: Position | None = None) -> Iterator[Change]:
        """The changes before a position that were believed at step `known`, the latest first."""
        if not self._tail:
            return
        run, changes, end = self._start(known, before)
        while True:
            for index in range(end - 1, -1, -1):
                change = changes[index]
                if (change.since or change.step) <= known and not 0 < change.until <= known:
                    yield change
            run = next((earlier for earlier in range(run - 1, -1, -1) if self._chunks[earlier].since <= known), -1)
            if run < 0:
                return
            changes = self._run(run)
            end = len(changes)

    def onward(self, start: Position = (0, 0), *, edit: bool = False) -> Iterator[Change]:
        """Every change from a position on, believed or not. With `edit`, the caller may set their `until`."""
        for run in range(self._run_before(start), len(self._chunks) + 1):
            changes = self._run(run, edit=edit)
            yield from changes[bisect_left(changes, start, key=position_of) :]

    def insert(self, change: Change) -> None:
        position = position_of(change)
        run = self._run_before((change.tick, change.step + 1))
        insort(self._run(run, edit=True), change, key=position_of)
        if run < len(self._chunks):
            chunk = self._chunks[run]
            chunk.tick, chunk.step = min(position_of(chunk), position)
            chunk.since = min(chunk.since, change.since or change.step)
        self._floors.clear()

    def _run(self, run: int, *, edit: bool = False) -> list[Change]:
        if run == len(self._chunks):
            return self._tail
        return (self._store.edit if edit else self._store.load)(self._chunks[run])

    def _run_before(self, position: Position) -> int:
        """The last run that starts before `position`, or else the first."""
        if not self._chunks or position_of(self._tail[0]) < position:
            return len(self._chunks)
        return max(bisect_left(self._chunks, position, key=position_of) - 1, 0)

    def _start(self, known: int, before: Position | None) -> tuple[int, list[Change], int]:
        """A run and an index in it, from which on no change can be an answer."""
        if before is not None:
            changes = self._run(run := self._run_before(before))
            return run, changes, bisect_left(changes, before, key=position_of)
        if ((last := self._tail[-1]).since or last.step) <= known:
            return len(self._chunks), self._tail, len(self._tail)
        if (floors := self._floors.get(None)) is None:
            firsts = [*(chunk.since for chunk in self._chunks), min(believed_from(self._tail))]
            floors = self._floors[None] = _floors(firsts)
        if (run := bisect_right(floors, known) - 1) < 0:
            return 0, [], 0
        changes = self._run(run)
        if (floors := self._floors.get(run)) is None:
            floors = self._floors[run] = _floors(believed_from(changes))
        return run, changes, bisect_right(floors, known)
