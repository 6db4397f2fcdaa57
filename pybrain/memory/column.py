"""A column: a path over a grid, steered by the tokens that it writes there."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from pybrain import _core
from pybrain.memory.grid import GridStats, Hitter, Tokens, unpack_location
from pybrain.memory.index import Candidate, IndexStats
from pybrain.memory.saving import Saveable


@dataclass(frozen=True, kw_only=True, slots=True)
class DisplacementEncoder:
    """Turns the latest `context_length` tokens into a move of at most `max_step` cells along each axis."""

    seed: int = 0
    context_length: int = 2
    max_step: int = 3

    def __post_init__(self) -> None:
        self.encode(())  # The core checks the settings.

    def encode(self, tokens: Tokens) -> tuple[int, int]:
        """The `(dx, dy)` that follows the tokens."""
        return _core.displacement(tokens, self.seed, self.context_length, self.max_step)


class Place(NamedTuple):
    """Where a window may have ended."""

    loc_key: int
    """The cell of the window's last token."""
    last_seen: int
    """The step of that token, as far as the index can tell."""
    score: float
    """The share of the window's path that the index or the grid confirms."""


class ColumnStats(NamedTuple):
    """The state of a column's grid and index."""

    steps: int
    grid: GridStats
    index: IndexStats  # type: ignore[assignment]  # It hides tuple.index, which has no use here.


class Column(Saveable[_core.ColumnHandle]):
    """Localizes with no log, in memory that is bounded by the grid's area and the vocabulary's size.

    It remembers about `max_locations_per_token` occurrences of each token, and a damaged token bends the path of
    the rest. `Localizer` has neither limit.
    """

    _native_type = _core.ColumnHandle

    def __init__(
        self,
        width: int = 512,
        height: int = 512,
        *,
        k: int = 4,
        max_locations_per_token: int = 500,
        seed: int = 0,
        context_length: int = 2,
        max_step: int = 3,
    ) -> None:
        self._native = _core.ColumnHandle(seed, context_length, max_step, width, height, k, max_locations_per_token)

    def __len__(self) -> int:
        return self.stats().steps

    @property
    def location(self) -> tuple[int, int]:
        """The `(x, y)` where the next token will be written."""
        return unpack_location(self._native.measure()[1])

    def step(self, token: int, extra_tokens: Tokens = ()) -> int:
        """Writes the token and any extras to the current cell, indexes the token, and moves. Returns the cell's key."""
        return self._native.step(token, extra_tokens)

    def extend(self, tokens: Tokens) -> None:
        """One step for each token. After Ctrl-C the steps so far stay."""
        self._native.extend(tokens)

    def localize(self, window: Tokens, limit: int = 5) -> list[Place]:
        """The places that confirm over half of the window's path, best first and then newest.

        The first `context_length - 1` tokens only steer: where they lie depends on tokens before the window.
        """
        return list(map(Place._make, self._native.localize(window, limit)))

    def top_k(self, x: int, y: int) -> list[Hitter]:
        """As `GridMap.top_k`, on the column's grid."""
        return list(map(Hitter._make, self._native.top(x, y)))

    def candidates(self, token: int, limit: int | None = None) -> list[Candidate]:
        """As `LocationIndex.candidates`, on the column's index."""
        return list(map(Candidate._make, self._native.sightings(token, limit)))

    def stats(self) -> ColumnStats:
        """How full the grid and the index are, and their memory."""
        steps, _, grid, index = self._native.measure()
        return ColumnStats(steps, GridStats(*grid), IndexStats(*index))
