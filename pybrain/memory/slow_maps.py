"""A coarse view of a stream: one summary for every few steps."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from pybrain import _core
from pybrain.errors import InputError, InputTypeError
from pybrain.hashing import hash_combine_u32, hash_string
from pybrain.memory.column import DisplacementEncoder
from pybrain.memory.grid import GridMap, pack_location, unpack_location
from pybrain.memory.index import LocationIndex

_SIDE = 64
_LAST_STEP = 2**63 - 1


class Summary(NamedTuple):
    """What a window of steps held. `names`, `actions` and `tokens` are distinct, in order of first appearance."""

    start: int
    end: int
    names: tuple[str, ...]
    actions: tuple[str, ...]
    tokens: tuple[int | str, ...]
    token: int
    """A hash of those three, in any order: windows about the same things share it."""
    loc_key: int
    """The cell of the coarse map that `token` was written to."""


class SlowMapManager:
    """Summarises every `window_size` steps, and writes each summary's token to a coarse map.

    `grid` is that map. With `index_summaries`, `index` also tells where and when each such token was written.
    One thread at a time may add to it.
    """

    def __init__(self, window_size: int = 20, *, index_summaries: bool = False) -> None:
        self._window_size = _core.checked_integer(window_size, "window_size", 1, _LAST_STEP)
        self.grid = GridMap(_SIDE, _SIDE)
        self.index = LocationIndex() if index_summaries else None
        self._encoder = DisplacementEncoder()
        self._summaries: list[Summary] = []
        self._last_step = 0
        self._open_window()

    def add_token(self, step: int, token: int | str) -> None:
        """Adds a step that holds a token. Steps ascend, and may have gaps."""
        if not isinstance(token, str):
            token = _core.checked_integer(token, "a numeric token", 0, 2**32 - 1)
        digest = hash_string(token) if isinstance(token, str) else token
        self._begin(step)
        self._tokens[token] = digest
        self._close_if_full()

    def add_event(self, step: int, action: str, names: Iterable[str | None]) -> None:
        """Adds a step that holds an event. Among its names, `None` is skipped."""
        given = [name for name in _core.sequence_items(names, "names") if name is not None]
        if not all(isinstance(text, str) for text in (action, *given)):
            raise InputTypeError(f"an action and its names must be strings, not {(action, *given)!r}")
        action_digest, name_digests = hash_string(action), {name: hash_string(name) for name in given}
        self._begin(step)
        self._actions[action] = action_digest
        self._names |= name_digests
        self._close_if_full()

    def summaries(self, start: int = 1, end: int | None = None) -> list[Summary]:
        """The finished windows that overlap the steps from `start` to `end` inclusive, oldest first."""
        start = _core.checked_integer(start, "start", 0, _LAST_STEP)
        end = _LAST_STEP if end is None else _core.checked_integer(end, "end", start, _LAST_STEP)
        first = bisect_left(self._summaries, start, key=attrgetter("end"))
        return self._summaries[first : bisect_right(self._summaries, end, key=attrgetter("start"))]

    def _open_window(self) -> None:
        self._start = self._count = 0
        self._names: dict[str, int] = {}
        self._actions: dict[str, int] = {}
        self._tokens: dict[int | str, int] = {}

    def _begin(self, step: int) -> None:
        step = _core.checked_integer(step, "step", 1, _LAST_STEP)
        if step <= self._last_step:
            raise InputError(f"steps must ascend, but {step} follows {self._last_step}")
        self._start = self._start or step
        self._last_step = step
        self._count += 1

    def _close_if_full(self) -> None:
        if self._count < self._window_size:
            return
        parts = self._names, self._actions, self._tokens
        token = hash_combine_u32([hash_combine_u32(sorted(part.values())) for part in parts])
        x, y = self._next_cell()
        self.grid.update(x, y, token)
        if self.index is not None:
            self.index.update(token, x, y, self._last_step)
        names, actions, tokens = tuple(self._names), tuple(self._actions), tuple(self._tokens)
        self._summaries.append(
            Summary(self._start, self._last_step, names, actions, tokens, token, pack_location(x, y))
        )
        self._open_window()

    def _next_cell(self) -> tuple[int, int]:
        if not self._summaries:
            return 0, 0
        recent = self._summaries[-self._encoder.context_length :]
        x, y = unpack_location(recent[-1].loc_key)
        dx, dy = self._encoder.encode([summary.token for summary in recent])
        return (x + dx) % _SIDE, (y + dy) % _SIDE
