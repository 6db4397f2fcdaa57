"""Cells that keep their heaviest tokens, and the grid that is made of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex, TypeAlias

from pybrain import _core
from pybrain._core import pack_location as pack_location
from pybrain.memory.saving import Saveable

Tokens: TypeAlias = Iterable[SupportsIndex]
"""Integers in 0..2**32-1. A uint32 array is read in place."""


def unpack_location(loc_key: int) -> tuple[int, int]:
    """The `(x, y)` of a location key."""
    return divmod(_core.checked_integer(loc_key, "loc_key", 0, 2**32 - 1), 1 << 16)


class Hitter(NamedTuple):
    """A kept token. `count` is never below its true weight, and above it by at most the total weight over k."""

    token: int
    count: float  # type: ignore[assignment]  # It hides tuple.count, which has no use here.


class GridStats(NamedTuple):
    """How full a grid is. `full_cells` hold k tokens, so a new token there evicts one."""

    cells: int
    used_cells: int
    full_cells: int
    sparse: bool
    bytes: int

    @property
    def utilisation(self) -> float:
        """The share of all cells that are used."""
        return self.used_cells / self.cells

    @property
    def saturation(self) -> float:
        """The share of the used cells that are full."""
        return self.full_cells / max(self.used_cells, 1)


class HeavyHitters(Saveable[_core.HittersHandle]):
    """The k heaviest tokens of a stream, by the Space-Saving algorithm."""

    _native_type = _core.HittersHandle

    def __init__(self, k: int = 4) -> None:
        self._native = _core.HittersHandle(k)

    def update(self, token: int, weight: float = 1) -> None:
        """Adds weight to a token. When k are held, a new one replaces the last in rank and inherits its count."""
        self._native.update(token, weight)

    def top_k(self) -> list[Hitter]:
        """Heaviest first, then lowest token first."""
        return list(map(Hitter._make, self._native.top()))


class GridMap(Saveable[_core.GridHandle]):
    """A grid of `HeavyHitters` that wraps at its edges.

    It is sparse when a side exceeds 128, unless `sparse` says otherwise. Both kinds behave alike.
    """

    _native_type = _core.GridHandle

    def __init__(self, width: int, height: int, k: int = 4, sparse: bool | None = None) -> None:
        self._native = _core.GridHandle(width, height, k, sparse)

    def update(self, x: int, y: int, token: int, weight: float = 1) -> None:
        """Adds weight to a token in one cell."""
        self._native.update(x, y, token, weight)

    def update_many(self, loc_keys: Tokens, tokens: Tokens) -> None:
        """Writes each token to the cell with the matching location key, with a weight of 1."""
        self._native.update_many(loc_keys, tokens)

    def top_k(self, x: int, y: int) -> list[Hitter]:
        """The cell's tokens: heaviest first, then lowest token first."""
        return list(map(Hitter._make, self._native.top(x, y)))

    def stats(self) -> GridStats:
        """How full the grid is, and its memory."""
        return GridStats(*self._native.measure())
