"""Whole states, saved now and then so that a replay need not start from the first step."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct, msgpack

from pybrain.errors import InputError
from pybrain.world.state import State, Tables

SPACING = 384


class Checkpoint(Struct, array_like=True):
    """The state after `step`, the greatest tick so far, and the versions of the actions and rules that made it."""

    step: int = 0
    now: int = 0
    versions: dict[str, str] = {}
    tables: Tables | None = None

    @property
    def state(self) -> State:
        return State(self.tables)


_decode = msgpack.Decoder(Checkpoint).decode


class CheckpointStore(Protocol):
    def checkpoint(self, step: int) -> bytes | None:
        """The latest one saved at or before `step`."""

    def save_checkpoint(self, step: int, data: bytes) -> None: ...


class _InMemory:
    def __init__(self) -> None:
        self._saved: list[tuple[int, bytes]] = []

    def checkpoint(self, step: int) -> bytes | None:
        index = bisect_right(self._saved, step, key=lambda saved: saved[0])
        return self._saved[index - 1][1] if index else None

    def save_checkpoint(self, step: int, data: bytes) -> None:
        insort(self._saved, (step, data), key=lambda saved: saved[0])


class CheckpointManager:
    """Keeps checkpoints in `store`, or in memory, at least `spacing` events apart."""

    def __init__(self, store: CheckpointStore | None = None, *, spacing: int | None = None) -> None:
        if spacing is not None and spacing < 1:
            raise InputError(f"the spacing of checkpoints must be at least 1, not {spacing}")
        self._store = store or _InMemory()
        self._spacing = spacing

    def gap(self, cells: int) -> int:
        """The events between two checkpoints. By default more for a larger state, so that their total is linear."""
        return self._spacing or max(SPACING, 2 * cells)

    def save(self, checkpoint: Checkpoint) -> None:
        self._store.save_checkpoint(checkpoint.step, msgpack.encode(checkpoint))

    def load_before(self, step: int, versions: Mapping[str, str] | None = None) -> Checkpoint:
        """A copy of the latest checkpoint at or before `step`, or the empty world if other versions made it."""
        if (data := self._store.checkpoint(step)) is not None:
            checkpoint = _decode(data)
            if checkpoint.versions == (versions or {}):
                return checkpoint
        return Checkpoint()
