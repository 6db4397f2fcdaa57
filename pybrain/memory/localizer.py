"""A log of integer tokens that finds any past window of itself."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain import _core
from pybrain.errors import InputTypeError
from pybrain.memory.grid import GridMap, Tokens
from pybrain.memory.prediction import Prediction
from pybrain.memory.saving import Saveable
from pybrain.memory.settings import MemorySettings
from pybrain.model.cores import usable_cores

_SURPRISE_ORDER = 4
_BATCH = 128  # Windows in one native call: few enough to share out evenly, and to answer Ctrl-C.
_BATCH_TOKENS = 1 << 14
_BATCH_MATCHES = 1 << 16
_PRUNING_SAMPLES = 200


class Match(NamedTuple):
    """A place in the log where a window happened."""

    start: int
    end: int
    """Its first and last steps, inclusive."""
    score: float
    """1 if exact. Otherwise about the share of the window that is intact, with rare tokens weighing more."""
    loc_key: int
    """The first column's cell at `end`."""
    agreement: float
    """Of the columns whose context fits in the window, the share that find one intact here."""


class Localization(NamedTuple):
    """Matches as grid locations: the best one's key, the keys of all, and the best one's score."""

    top1: int | None
    top_k: list[int]
    confidence: float


class MemoryStats(NamedTuple):
    """Diagnostics. The grid's figures are those of the first column."""

    steps: int
    distinct_symbols: int
    used_cells: int
    utilisation: float
    """The share of the grid's cells that are used."""
    saturation: float
    """The share of the used cells that are full."""
    pruning: dict[int, float]
    """For each column's context length, the share of sampled steps whose context is too common to follow in full."""
    bytes: int
    """What the log, the indexes and any grids have reserved."""
    simd: str


class Localizer(Saveable[_core.LocalizerHandle]):
    """Finds windows of a stream of integer tokens, exact or damaged. Steps count from 1.

    Any number of threads may use it at once. `SequenceMemory` does the same for strings and other symbols.
    """

    _native_type = _core.LocalizerHandle

    def __init__(self, settings: MemorySettings | None = None) -> None:
        if settings is not None and type(settings) is not MemorySettings:
            raise InputTypeError(f"settings must be a MemorySettings, not {type(settings).__name__}")
        self._native = _core.LocalizerHandle(settings or MemorySettings())

    def __len__(self) -> int:
        return self._native.length

    @property
    def settings(self) -> MemorySettings:
        """The settings that it was made with."""
        return MemorySettings(**self._native.settings())

    def extend(self, tokens: Tokens) -> None:
        """Appends and indexes the tokens. After an error none is appended; after Ctrl-C, the first few may be."""
        self._native.extend(tokens)

    def token_at(self, step: int) -> int:
        """The token that was appended at a step."""
        step = _core.checked_integer(step, "step", 1, len(self))
        return int(self._native.tokens(step - 1, step)[0])

    def locations(self) -> NDArray[np.uint32]:
        """The first column's path: the key of its cell at each step."""
        return self._native.locations(0, len(self))

    def occurrences(self, window: Tokens) -> NDArray[np.int64]:
        """The end step of every exact occurrence, ascending."""
        return self._native.occurrences(window, None)

    def localize(self, window: Tokens, limit: int = 5) -> list[Match]:
        """Exact occurrences, newest first; then damaged ones that beat chance, best first and then newest."""
        return self._native.localize(window, limit, Match)

    def localize_many(self, windows: Iterable[Tokens], limit: int = 5, threads: int | None = None) -> list[list[Match]]:
        """`localize` for each window, on `threads` threads: by default one for each core that the process may use."""
        workers = usable_cores() if threads is None else _core.checked_integer(threads, "threads", 1, 1024)
        limit = _core.as_limit(limit, len(self))
        items = [_core.uint32_array(each, "a window", "a token") for each in _core.sequence_items(windows, "windows")]
        longest = max(map(len, items), default=0)
        most = min(_BATCH, _BATCH_TOKENS // max(longest, 1), _BATCH_MATCHES // max(limit, 1))
        size = max(1, min(most, -(-len(items) // workers)))
        batches = [items[first : first + size] for first in range(0, len(items), size)]

        def localize(batch: Iterable[Tokens]) -> list[list[Match]]:
            return self._native.localize_many(batch, limit, Match)

        if workers == 1 or len(batches) < 2:
            return list(chain.from_iterable(map(localize, batches)))
        from concurrent.futures import ThreadPoolExecutor  # Its import takes longer than most queries.

        pool = ThreadPoolExecutor(workers)
        try:
            return list(chain.from_iterable(pool.map(localize, batches)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the batches under way.

    def consensus(self, views: Iterable[Tokens], limit: int = 5) -> list[Match]:
        """Localizes several damaged views of one window, which end at the same step. A score is the mean of theirs."""
        return self._native.consensus(views, limit, Match)

    def locate(self, window: Tokens, limit: int = 5) -> Localization:
        """`localize`, answered in grid locations."""
        matches = self.localize(window, limit)
        keys = [match.loc_key for match in matches]
        return Localization(keys[0], keys, matches[0].score) if matches else Localization(None, [], 0.0)

    def predict(self, window: Tokens | None = None, limit: int | None = None) -> list[Prediction[int]]:
        """What may follow the window, by default the latest steps. Empty if nothing has followed its last token."""
        steps = len(self)
        context = self._native.tokens(max(steps - _core.PREDICTION_CONTEXT, 0), steps) if window is None else window
        rows = [] if window is None and not steps else self._native.predict(context)
        return list(starmap(Prediction, rows[: _core.as_limit(limit, len(rows))]))

    def surprise(self) -> NDArray[np.float64]:
        """For each step, in bits, how unlikely its token was given only the steps before it."""
        return 0.0 - np.log2(_core.foresee(self._native.tokens(0, len(self)), _SURPRISE_ORDER))

    def stats(self) -> MemoryStats:
        """Diagnostics. It lays out the first column's grid to measure it, which takes a pass over the log."""
        settings, steps = self.settings, len(self)
        grid = GridMap(settings.width, settings.height, settings.k)
        for first in range(0, steps, page := 1 << 16):
            last = min(first + page, steps)
            grid.update_many(self._native.locations(first, last), self._native.tokens(first, last))
        cells = grid.stats()
        distinct, size = self._native.measure()
        pruning = {length: self._pruned_share(length, settings.max_candidates) for length in settings.columns}
        return MemoryStats(
            steps, distinct, cells.used_cells, cells.utilisation, cells.saturation, pruning, size, _core.simd_level()
        )

    def _pruned_share(self, length: int, most: int) -> float:
        ends = range(length, len(self) + 1, len(self) // _PRUNING_SAMPLES + 1)
        contexts = (self._native.tokens(end - length, end) for end in ends)
        return sum(len(self._native.occurrences(context, most + 1)) > most for context in contexts) / max(len(ends), 1)
