"""A localizer that speaks in a log's own symbols and steps."""

from __future__ import annotations

import copy
import threading
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain import _core
from pybrain.errors import InputError
from pybrain.memory.highest import highest
from pybrain.memory.localizer import Localization, Localizer, Match, MemoryStats
from pybrain.memory.prediction import Prediction
from pybrain.memory.settings import MemorySettings
from pybrain.memory.steps import StepMap, Steps

Symbols: TypeAlias = Iterable[Hashable]
"""A sequence of symbols, or an array of integers."""

_FIRST_NUMBERED = 1 << 31  # Symbols are numbered from here. A lower token is an integer that stands for itself.
_MOVES_PER_INDEXING = 30  # To index a token again costs about as much as to move this many.


class Surprise(NamedTuple):
    """A step, what happened there, and how unlikely that was given the steps before it."""

    step: int
    symbol: Hashable
    bits: float


class SequenceMemory:
    """Finds and predicts in a stream of symbols, each of which has a step. Steps ascend, and may have gaps.

    A symbol is an integer in 0..2**32-1, a string, or any other hashable but a float or a bool. Symbols match only
    if they are equal, so `5` and `"5"` never do. In a window, an unknown symbol is a mismatch: `None` can stand for
    one that was not observed. Any number of threads may use it at once.

    `remove` and `replace` leave it as if it had been given the resulting stream. No other thread may ask it anything
    meanwhile, and Ctrl-C in them may leave only the symbols before the first change.
    """

    def __init__(self, settings: MemorySettings | None = None) -> None:
        self._localizer = Localizer(settings)
        self._vocabulary = _core.SymbolTable()
        self._steps = StepMap()
        self._writing = threading.Lock()

    def __len__(self) -> int:
        return len(self._localizer)

    def __getstate__(self) -> tuple[bytes, list[Hashable], StepMap]:
        with self._writing:
            return self._localizer.to_bytes(), self._vocabulary.symbols.copy(), copy.deepcopy(self._steps)

    def __setstate__(self, state: tuple[bytes, list[Hashable], StepMap]) -> None:
        saved, symbols, self._steps = state
        self._localizer = Localizer.from_bytes(saved)
        self._vocabulary = _core.SymbolTable()
        self._writing = threading.Lock()
        self._vocabulary.learn(symbols)
        if len(self._vocabulary) != len(symbols):
            raise InputError("symbols that were distinct have become equal by being pickled")

    @property
    def settings(self) -> MemorySettings:
        """The settings that it was made with."""
        return self._localizer.settings

    def extend(self, steps: Steps, symbols: Symbols) -> None:
        """Appends each symbol at its step. After an error none is appended; after Ctrl-C, the first few may be."""
        with self._writing:
            known, count = len(self._vocabulary), self._steps.count
            try:
                # The tokens go in last, so that a reader never finds one without its symbol and its step.
                tokens = self._vocabulary.learn(symbols)
                self._steps.extend(steps, len(tokens))
                self._localizer.extend(tokens)
            except BaseException:
                kept = len(self._localizer) - count
                self._vocabulary.truncate(known, int(tokens[:kept].max()) if kept else 0)
                self._steps.truncate(count + kept)
                raise

    def remove(self, steps: Steps) -> None:
        """Removes the symbols at any of these steps. The stream closes up, so a window may match across the gap."""
        with self._writing:
            own = np.unique(self._steps.find(steps))
            if not len(own := own[own > 0]):
                return
            log, start, count = self._localizer._native, int(own[0]) - 1, len(self)
            # With the grid check, each removal writes every grid again.
            few = 1 if self.settings.grid_check else _MOVES_PER_INDEXING * (count - start) // count
            with self._changing_after(start) as last_used:
                self._steps.remove(own)
                # Symbols are numbered as they first appear, so to remove a first appearance may change later tokens.
                if len(own) <= few and all(self._localizer.token_at(step) <= last_used for step in own):
                    for step in own[::-1]:
                        log.remove(step)
                else:
                    self._rewrite(start, np.delete(log.tokens(start, count), own - 1 - start), last_used)

    def replace(self, steps: Steps, symbols: Symbols) -> None:
        """Puts each symbol at its step, which must hold one already."""
        with self._writing:
            own, given = self._steps.find(steps), _core.sequence_items(symbols, "symbols")
            if len(own) != len(self._vocabulary.encode(given)):  # It refuses what is no symbol, before any change.
                raise InputError(f"there are {len(own)} steps for {len(given)} symbols")
            if not own.all():
                raise InputError(f"there is no symbol for {given[own.argmin()]!r} to replace at its step")
            with self._changing_after(start := int(own.min(initial=len(self) + 1)) - 1) as last_used:
                tail = self._localizer._native.tokens(start, len(self))
                tail[own - 1 - start] = self._vocabulary.learn(given)
                self._rewrite(start, tail, last_used)

    def _latest(self) -> list[Hashable]:
        """The last symbol, if there is one."""
        return [self._vocabulary.decode(self._localizer.token_at(len(self)))] if len(self) else []

    def locations(self) -> NDArray[np.uint32]:
        """The first column's path: the key of its cell at each symbol."""
        return self._localizer.locations()

    def occurrences(self, window: Symbols) -> NDArray[np.int64]:
        """The end step of every exact occurrence, ascending."""
        return self._steps.many(self._localizer.occurrences(self._vocabulary.encode(window)))

    def localize(self, window: Symbols, limit: int = 5) -> list[Match]:
        """Exact occurrences, newest first; then damaged ones that beat chance, best first and then newest."""
        matches = self._localizer._native.localize(self._vocabulary.encode(window), limit, Match)
        return self._in_log_steps(matches) if self._steps.has_gaps else matches

    def localize_many(
        self, windows: Iterable[Symbols], limit: int = 5, threads: int | None = None
    ) -> list[list[Match]]:
        """`localize` for each window, on `threads` threads: by default one for each core that the process may use."""
        encoded = map(self._vocabulary.encode, _core.sequence_items(windows, "windows"))
        return list(map(self._in_log_steps, self._localizer.localize_many(encoded, limit, threads)))

    def consensus(self, views: Iterable[Symbols], limit: int = 5) -> list[Match]:
        """Localizes several damaged views of one window, which end at the same step. A score is the mean of theirs."""
        encoded = map(self._vocabulary.encode, _core.sequence_items(views, "views"))
        return self._in_log_steps(self._localizer.consensus(encoded, limit))

    def locate(self, window: Symbols, limit: int = 5) -> Localization:
        """`localize`, answered in grid locations."""
        return self._localizer.locate(self._vocabulary.encode(window), limit)

    def predict(self, window: Symbols | None = None, limit: int | None = None) -> list[Prediction[Hashable]]:
        """What may follow the window, by default the latest steps. Empty if nothing has followed its last symbol."""
        predictions = self._localizer.predict(None if window is None else self._vocabulary.encode(window), limit)
        steps = self._steps
        return [
            Prediction(
                self._vocabulary.decode(guess.symbol),
                guess.probability,
                map(steps.__getitem__, guess.steps) if steps.has_gaps else guess.steps,
                guess.context,
            )
            for guess in predictions
        ]

    def surprise(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Every step, and in bits how unlikely its symbol was given only the steps before it."""
        bits = self._localizer.surprise()
        return self._steps.many(np.arange(1, len(bits) + 1, dtype=np.int64)), bits

    def most_unusual(self, limit: int = 10) -> list[Surprise]:
        """The most surprising steps: the greatest surprise first, then the earliest."""
        if not (count := _core.as_limit(limit, len(self))):
            return []
        bits = self._localizer.surprise()
        return [
            Surprise(self._steps[own], self._vocabulary.decode(self._localizer.token_at(own)), float(bits[own - 1]))
            for own in (index + 1 for index in highest(bits, count))
        ]

    def stats(self) -> MemoryStats:
        """Diagnostics. It lays out the first column's grid to measure it, which takes a pass over the log."""
        return self._localizer.stats()

    @contextmanager
    def _changing_after(self, start: int) -> Iterator[int]:
        """Yields the highest token of the first `start` symbols. If the change is cut short, only those stay."""
        log = self._localizer._native
        last_used = int(log.tokens(0, start if self._vocabulary else 0).max(initial=_FIRST_NUMBERED - 1))
        try:
            yield last_used
        except BaseException:
            log.truncate(start)
            self._steps.truncate(start)
            self._vocabulary.truncate(0, last_used)
            raise

    def _rewrite(self, start: int, tail: NDArray[np.uint32], last_used: int) -> None:
        """Makes `tail` all that follows the first `start` tokens. It indexes from the first one that differs."""
        log = self._localizer._native
        self._vocabulary.renumber(tail, last_used)
        same = int(np.append(log.tokens(start, start + len(tail)) != tail, True).argmax())
        log.truncate(start + same)
        self._localizer.extend(tail[same:])

    def _has_learned(self, text: str) -> bool:
        return text in self._vocabulary

    def _in_log_steps(self, matches: list[Match]) -> list[Match]:
        steps = self._steps
        if not steps.has_gaps:
            return matches
        return [Match(steps[start], steps[end], score, key, agreed) for start, end, score, key, agreed in matches]
