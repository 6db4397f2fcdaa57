"""Where each token was seen."""

from __future__ import annotations

from typing import NamedTuple

from pybrain import _core
from pybrain.memory.saving import Saveable


class Candidate(NamedTuple):
    """A cell where a token was seen, how often, and at which step it was last."""

    loc_key: int
    count: int  # type: ignore[assignment]  # It hides tuple.count, which has no use here.
    last_seen: int


class IndexStats(NamedTuple):
    """What an index holds. `pruned` counts the locations that it has dropped."""

    tokens: int
    locations: int
    pruned: int
    bytes: int


class LocationIndex(Saveable[_core.IndexHandle]):
    """The best few locations of each token: by higher count, then later step, then lower location key."""

    _native_type = _core.IndexHandle

    def __init__(self, max_locations_per_token: int = 500) -> None:
        self._native = _core.IndexHandle(max_locations_per_token)

    def update(self, token: int, x: int, y: int, step: int) -> None:
        """Counts a sighting. If the token then has too many locations, the last in rank is dropped."""
        self._native.update(token, x, y, step)

    def candidates(self, token: int, limit: int | None = None) -> list[Candidate]:
        """The token's locations, best first."""
        return list(map(Candidate._make, self._native.sightings(token, limit)))

    def stats(self) -> IndexStats:
        """What the index holds and has dropped, and its memory."""
        return IndexStats(*self._native.measure())
