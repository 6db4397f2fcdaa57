"""The log's live tokens and events, as the stream in which windows are found. It is built on first use."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain.core.ledger import Ledger
from pybrain.errors import InputError
from pybrain.memory import (
    Localization,
    Match,
    MemorySettings,
    Prediction,
    SequenceMemory,
    SlowMapManager,
    Summary,
    Surprise,
)
from pybrain.model.batch import PAGE, Batch, page_of, steps_of
from pybrain.model.names import exact, keyword
from pybrain.model.values import checked_name, checked_step, checked_value
from pybrain.records import Event, Token
from pybrain.world.timeline import COLUMNS, rows_of
from pybrain.world.validator import PRONOUN

Window: TypeAlias = Iterable[Token | Event | None] | NDArray[np.integer[Any]]
"""Tokens and events in order. None, like any unknown token, matches nothing."""

_KINDS = ("token", "event")
_COLUMNS = COLUMNS | {"token"}
_JOINED_PAGES = 256


class Course(NamedTuple):
    """For every live token and event: its step, its surprise in bits, and the first column's cell there."""

    steps: NDArray[np.int64]
    bits: NDArray[np.float64]
    loc_keys: NDArray[np.uint32]
    settings: MemorySettings


class Recall:
    _step: int
    _erasures: int
    _slow: tuple[int, int, SlowMapManager] | None
    """A window size, the last step that has been summarised, and the summaries."""

    def __init__(self, ledger: Ledger, settings: MemorySettings | None) -> None:
        self._ledger = ledger
        self._log = ledger.log
        self._settings = settings
        self._restart()

    def catch_up(self) -> None:
        if (log := self._log).last == self._step and log.erasures == self._erasures:
            return
        if log.erasures != self._erasures or self._ledger.corrections.between(self._step, log.last):
            self._restart()
        after, self._erasures = self._step, -1  # If this is interrupted, the next call starts again.
        for steps, symbols in _joined(self._stream(after, log.last)):
            self._memory.extend(steps, symbols)
        self._step, self._erasures = log.last, log.erasures

    def localize(self, window: Window, limit: int) -> list[Match]:
        return self._memory.localize(self._symbols(window), limit)

    def locate(self, window: Window, limit: int) -> Localization:
        return self._memory.locate(self._symbols(window), limit)

    def localize_many(self, windows: Iterable[Window], limit: int, threads: int | None) -> list[list[Match]]:
        return self._memory.localize_many(self._each(windows), limit, threads)

    def consensus(self, views: Iterable[Window], limit: int) -> list[Match]:
        return self._memory.consensus(self._each(views), limit)

    def occurrences(self, window: Window) -> NDArray[np.int64]:
        return self._memory.occurrences(self._symbols(window))

    def predict(self, window: Window | None, limit: int | None) -> list[Prediction[Any]]:
        guesses = self._memory.predict(None if window is None else self._symbols(window), limit)
        return [
            Prediction(self._record(guess.symbol), guess.probability, guess.steps, guess.context) for guess in guesses
        ]

    def surprises(self, limit: int) -> list[Surprise]:
        return [found._replace(symbol=self._record(found.symbol)) for found in self._memory.most_unusual(limit)]

    def course(self) -> Course:
        memory = self._memory
        return Course(*memory.surprise(), memory.locations(), memory.settings)

    def summaries(self, first: int, last: int | None, window_size: int) -> list[Summary]:
        if self._slow is None or self._slow[0] != window_size:
            self._slow = window_size, 0, SlowMapManager(window_size)
        _, after, slow_maps = self._slow
        self._slow = None  # Until it is whole again.
        for steps, symbols in self._stream(after, self._log.last):
            for step, symbol in zip(steps, symbols, strict=True):
                if isinstance(event := self._record(symbol), Event):
                    slow_maps.add_event(step, event.action, (event.subject, event.object, event.recipient))
                else:
                    slow_maps.add_token(step, event)
        self._slow = window_size, self._log.last, slow_maps
        return slow_maps.summaries(first, last)

    def stats(self) -> dict[str, Any]:
        return self._memory.stats()._asdict()

    def steps_in(self, first: int, last: int) -> list[int]:
        """Those that hold a live token or event."""
        return [step for steps, _ in self._stream(checked_step(first - 1), last) for step in steps]

    def like_steps(self, first: int, last: int) -> list[Match]:
        """Localize the window that the log itself has at these steps."""
        window = [symbol for _, symbols in self._stream(max(first - 1, 0), last) for symbol in symbols]
        return self._memory.localize(window) if window else []

    def _restart(self) -> None:
        self._memory = SequenceMemory(self._settings)
        self._step, self._erasures = 0, self._log.erasures
        self._slow = None
        self._spellings: dict[str, str] = {}

    def _stream(self, after: int, last: int) -> Iterator[tuple[Sequence[int], Sequence[Any]]]:
        """The live symbols in `(after, last]` and their steps, a page at a time."""
        log, in_force = self._log, self._ledger.corrections.at(self._log.last)
        pages = [page_of(last)] if page_of(after + 1) == page_of(last) else log.pages_with(_KINDS, after + 1, last)
        for number in pages:
            part = slice(max(after - number * PAGE, 0), last - number * PAGE)
            steps: Sequence[int] = steps_of(number)[part]
            if not steps:
                continue
            batch = log.scan(number, _COLUMNS).slice(part.start, part.stop)
            kinds = batch.kinds()
            if in_force.retracts(steps[0], steps[-1]) or not kinds.issubset(_KINDS):
                live = [
                    kind in _KINDS and not in_force.retracts(step, step)
                    for step, kind in zip(steps, batch.columns["kind"], strict=True)
                ]
                steps, batch = list(compress(steps, live)), batch.select(list(compress(range(batch.size), live)))
                kinds = batch.kinds()
            if steps:
                yield steps, self._symbols_of(batch, kinds)

    def _symbols_of(self, batch: Batch, kinds: set[str]) -> Sequence[Any]:
        if "event" not in kinds:
            return batch.columns["token"]
        if len(kinds) == 1:
            return self._identities(batch)
        events = iter(self._identities(batch.select([row for row, cell in enumerate(batch.column("action")) if cell])))
        return [next(events) if token is None else token for token in batch.columns["token"]]

    def _identities(self, events: Batch) -> list[Hashable]:
        """What makes two events the same: not their times, their spelling of the action, or which alias they use."""
        aliases = self._ledger.corrections.at(self._log.last).aliases
        rows = rows_of(range(events.size), events, 0, self._ledger.chronicle.semantics, aliases)
        keys = {action: keyword(action.name) for action in {row[3] for row in rows}}
        for action, key in sorted(keys.items(), key=lambda pair: pair[0].name):
            self._spellings.setdefault(key, action.name)
        return [
            (subject, keys[action], target, recipient, value, isinstance(value, bool))
            for _, _, subject, action, target, recipient, value in rows
        ]

    def _record(self, symbol: Any) -> Any:
        if not isinstance(symbol, tuple):
            return symbol
        subject, action, target, recipient, value, _ = symbol
        return Event(subject, self._spellings[action], target, recipient=recipient, value=value)

    def _each(self, windows: Any) -> Any:
        return (
            list(map(self._symbols, windows))
            if isinstance(windows, Iterable) and not isinstance(windows, str)
            else windows
        )

    def _symbols(self, window: Any) -> Any:
        """The window in the memory's terms. What is no window at all is left for the memory to refuse."""
        if type(window) is np.ndarray and window.dtype.kind in "iu":
            return window
        if isinstance(window, str | bytes | set | frozenset | dict) or not isinstance(window, Iterable):
            return window
        symbols: list[Any] = [exact(symbol) if isinstance(symbol, str) else symbol for symbol in window]
        if rows := [row for row, symbol in enumerate(symbols) if isinstance(symbol, Event)]:
            events = Batch.of_events(list(_as_stored([symbols[row] for row in rows])))
            for row, identity in zip(rows, self._identities(events), strict=True):
                symbols[row] = identity
        return symbols


def _as_stored(events: list[Event]) -> Iterator[Event]:
    subject = None
    for event in events:
        if (name := checked_name(event.actor, "the subject")) != PRONOUN or event.resolved_subject:
            subject = name
        if subject is None:
            raise InputError(f"the pronoun {PRONOUN} has no subject before it in the window")
        target, recipient = (name and checked_name(name, "a name") for name in (event.object, event.recipient))
        action, value = checked_name(event.action, "the action"), checked_value(event.value, "the value")
        yield Event(subject, action, target, recipient=recipient, value=value)


def _joined(pages: Iterable[tuple[Sequence[int], Sequence[Any]]]) -> Iterator[tuple[Any, Any]]:
    """Runs of pages that hold nothing but integers as one array each, which is indexed much faster."""
    run: list[array[int]] = []
    steps = range(0)
    for page_steps, symbols in pages:
        joins = isinstance(symbols, array) and isinstance(page_steps, range)
        if run and not (joins and page_steps[0] == steps.stop and len(run) < _JOINED_PAGES):
            yield steps, np.concatenate(run, dtype=np.uint32)
            run = []
        if joins:
            steps = range(steps.start if run else page_steps[0], page_steps[-1] + 1)
            run.append(symbols)  # type: ignore[arg-type]
        else:
            yield page_steps, symbols
    if run:
        yield steps, np.concatenate(run, dtype=np.uint32)
