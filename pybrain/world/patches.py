"""The net effects of late events and corrections, which let a replay pass them without going back."""

from __future__ import annotations

from msgspec import Struct, msgpack

from pybrain.records import Value
from pybrain.store.world_cache import WorldCache
from pybrain.world.cells import MISSING
from pybrain.world.state import Tables

_LARGEST = 1 << 14


class Patch(Struct, array_like=True):
    """What the steps in `(after, step]`, which changed the past, did to the present. None stands for "removed"."""

    after: int
    step: int
    now: int = 0
    cells: list[tuple[str, str, tuple[Value | tuple[str, ...]] | None]] = []
    inventories: dict[str, dict[str, None]] = {}
    violations: dict[int, tuple[int, tuple[str, ...]] | None] = {}

    def apply(self, tables: Tables) -> None:
        for name, attribute, value in self.cells:
            tables.write(name, attribute, MISSING if value is None else value[0])
        tables.inventories.update(self.inventories)
        for step, violation in self.violations.items():
            if violation is None:
                del tables.violations[step]
            else:
                tables.violations[step] = violation


_decode = msgpack.Decoder(Patch).decode


def save(cache: WorldCache, patch: Patch) -> None:
    """A large one is left out, so that their total stays linear in the log. A replay then reads the history."""
    if len(data := msgpack.encode(patch)) <= _LARGEST:
        cache.save_patch(patch.step, data)


def load(cache: WorldCache, after: int, last: int) -> list[Patch]:
    return list(map(_decode, cache.patches(after, last)))
