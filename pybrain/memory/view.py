"""The log's live tokens and events, as the stream in which windows are found. It is built on first use."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress, count, starmap
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from pybrain.core.corrections import CORRECTING
from pybrain.core.ledger import Ledger
from pybrain.core.names import NAMING, Names
from pybrain.core.view import View
from pybrain.errors import InputError
from pybrain.memory.caveats import StreamCaveats
from pybrain.memory.disorder import Disorder
from pybrain.memory.localizer import Localization, Match
from pybrain.memory.prediction import Prediction
from pybrain.memory.sequence import SequenceMemory, Surprise
from pybrain.memory.settings import MemorySettings
from pybrain.memory.slow_maps import SlowMapManager, Summary
from pybrain.model.batch import PAGE, Batch, steps_of
from pybrain.model.names import PRONOUN, exact, keyword
from pybrain.model.values import checked_name, checked_step, checked_value
from pybrain.records import Event, Retraction, Token

T = TypeVar("T")

Window: TypeAlias = Iterable[Token | Event | None] | NDArray[np.integer[Any]]
"""Tokens and events in order. None, like any unknown token, matches nothing."""

_KINDS = ("token", "event")
_COLUMNS = frozenset({"kind", "token", "action", "time", *NAMING})
_JOINED_TOKENS = 1 << 20


class Course(NamedTuple):
    """For every live token and event: its step, its surprise in bits, and the first column's cell there."""

    steps: NDArray[np.int64]
    bits: NDArray[np.float64]
    loc_keys: NDArray[np.uint32]
    settings: MemorySettings


class MemoryView(View):
    name = "memory"
    kinds = (*_KINDS, *CORRECTING)
    columns = _COLUMNS
    joins_tokens = True

    def __init__(self, ledger: Ledger, settings: MemorySettings | None) -> None:
        self._ledger = ledger
        self._log, self._corrections = ledger.log, ledger.corrections
        self._settings = settings

    def reset(self) -> None:
        self._memory = SequenceMemory(self._settings)
        self._taken = 0
        """The log's last step when the view last caught up."""
        self._integers: list[tuple[range, array[int]]] = []
        """Successive pages of integer tokens that are not indexed yet. As one array they are indexed much faster."""
        self._slow: tuple[int, int, SlowMapManager] | None = None
        """A window size, the last step that has been summarised, and the summaries."""
        self._spellings: dict[str, set[str]] = {}
        """By keyword, every spelling of an action that has been met, even in a window or a retracted event."""
        self._first_spellings: dict[str, str] = {}
        self._caveats = StreamCaveats(self._memory, self._spellings)

    def take(self, steps: range, batch: Batch) -> None:
        if batch.size > PAGE and self._corrections.retracts(steps[0], steps[-1], self._log.last):
            for start in range(0, batch.size, PAGE):  # Only the pages that have lost something are gone through.
                self.take(steps[start : start + PAGE], batch.slice(start, start + PAGE))
            return
        live, batch = self._corrections.live(steps, batch, _KINDS, self._log.last)
        symbols = self._symbols_of(batch, batch.kinds()) if live else ()
        self._caveats.take(live, batch, symbols)
        if isinstance(symbols, array) and isinstance(live, range):
            if (held := self._integers) and (held[-1][0].stop < live[0] or live[0] - held[0][0][0] >= _JOINED_TOKENS):
                self._add_integers()
            held.append((live, symbols))
        elif live:
            self._add_integers()
            self._memory.extend(live, symbols)

    def finish(self) -> None:
        self._add_integers()
        if self._taken and (corrections := self._corrections.between(self._taken, self._log.last)):
            self._correct(corrections)
        self._taken = self._log.last

    # Each question adds to `caveats`, if that is given, why its answer may not be what the asker meant.

    def localize(self, window: Window, limit: int, caveats: list[str] | None = None) -> list[Match]:
        return self._with_caveat(self._memory.localize(symbols := self._symbols(window), limit), [symbols], caveats)

    def locate(self, window: Window, limit: int, caveats: list[str]) -> Localization:
        return self._with_caveat(self._memory.locate(symbols := self._symbols(window), limit), [symbols], caveats)

    def localize_many(
        self, windows: Iterable[Window], limit: int, threads: int | None, caveats: list[str]
    ) -> list[list[Match]]:
        return self._with_caveat(
            self._memory.localize_many(each := self._symbols_of_each(windows), limit, threads), each, caveats
        )

    def consensus(self, views: Iterable[Window], limit: int, caveats: list[str]) -> list[Match]:
        return self._with_caveat(self._memory.consensus(each := self._symbols_of_each(views), limit), each, caveats)

    def occurrences(self, window: Window, caveats: list[str] | None = None) -> NDArray[np.int64]:
        return self._with_caveat(self._memory.occurrences(symbols := self._symbols(window)), [symbols], caveats)

    def predict(self, window: Window | None, limit: int | None, caveats: list[str]) -> list[Prediction[Any]]:
        guesses = self._memory.predict(symbols := None if window is None else self._symbols(window), limit)
        symbols = self._memory._latest() if symbols is None else symbols
        if caveat := self._caveats.of_prediction(symbols, guesses):
            caveats.append(caveat)
        return [
            Prediction(self._record(guess.symbol), guess.probability, guess.steps, guess.context) for guess in guesses
        ]

    def surprises(self, limit: int, caveats: list[str]) -> list[Surprise]:
        caveats += filter(None, [self._caveats.of_order()])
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

    def _with_caveat(self, answer: T, windows: Iterable[Any], caveats: list[str] | None) -> T:
        if caveats is not None and (caveat := self._caveats.of_windows(windows)):
            caveats.append(caveat)
        return answer

    def _correct(self, corrections: list[int]) -> None:
        """Apply corrections to the steps up to `_taken`. Later steps were read with them already in force."""
        self._slow, self._first_spellings = None, {}
        records = map(self._corrections.record, corrections)
        if ranges := [ends for record in records if isinstance(record, Retraction) for ends in record.ranges]:
            self._memory.remove(np.concatenate([np.arange(first, last + 1) for first, last in ranges]))
            if any(map(self._corrections.retraction_of, self._caveats.disorder.deciding_steps)):
                self._caveats.disorder = disorder = Disorder()
                for page in self._log.batches(_KINDS, columns=("kind", "time")):
                    disorder.take(*self._corrections.live(*page, _KINDS, self._log.last))
        renamed = {name for step in corrections for name in self._corrections.renamed_by(step)}
        if names := set().union(*map(Names(self._corrections, self._log.last).group, renamed)):
            identities: dict[int, Hashable] = {}
            for steps, events in self._events(self._ledger.index.pages(self._taken, names)):
                named = (map(names.__contains__, events.columns.get(role, ())) for role in NAMING)
                if rows := sorted({row for flags in named for row in compress(count(), flags)}):
                    identities |= zip([steps[row] for row in rows], self._identities(events.select(rows)), strict=True)
            self._memory.replace(list(identities), list(identities.values()))

    def _events(self, pages: Iterable[int]) -> Iterator[tuple[Sequence[int], Batch]]:
        """The live events on these pages, and their steps."""
        for page in map(steps_of, sorted(pages)):
            for steps, batch in self._log.batches(("event",), page.start - 1, page[-1], _COLUMNS):
                yield self._corrections.live(steps, batch, ("event",), self._log.last)

    def _spelling(self, key: str) -> str:
        """An action as the first live event with this keyword spells it."""
        if len(spellings := self._spellings[key]) == 1:
            return min(spellings)
        if key not in self._first_spellings:
            pages = self._events(self._ledger.index.pages(self._log.last, actions=spellings))
            actions = (action for _, events in pages for action in events.column("action"))
            self._first_spellings[key] = next(filter(spellings.__contains__, actions))
        return self._first_spellings[key]

    def _add_integers(self) -> None:
        if held := self._integers:
            tokens = np.concatenate([symbols for _, symbols in held], dtype=np.uint32)
            self._memory.extend(range(held[0][0].start, held[-1][0].stop), tokens)
            held.clear()

    def _stream(self, after: int, last: int) -> Iterator[tuple[Sequence[int], Sequence[Any]]]:
        """The live symbols in `(after, last]` and their steps, a page at a time."""
        return starmap(self._live, self._log.batches(_KINDS, after, last, _COLUMNS))

    def _live(self, steps: Sequence[int], batch: Batch) -> tuple[Sequence[int], Sequence[Any]]:
        steps, batch = self._corrections.live(steps, batch, _KINDS, self._log.last)
        return steps, self._symbols_of(batch, batch.kinds()) if steps else ()

    def _symbols_of(self, batch: Batch, kinds: set[str]) -> Sequence[Any]:
        if "event" not in kinds:
            return batch.columns["token"]
        if len(kinds) == 1:
            return self._identities(batch)
        events = iter(self._identities(batch.select([row for row, cell in enumerate(batch.column("action")) if cell])))
        return [next(events) if token is None else token for token in batch.columns["token"]]

    def _identities(self, events: Batch) -> list[Hashable]:
        """What makes two events the same: not their times, their spelling of the action, or which alias they use."""
        events = Names(self._corrections, self._log.last).renamed(events)
        keys = {action: keyword(action) for action in set(events.columns["action"])}
        for action, key in keys.items():
            self._spellings.setdefault(key, set()).add(action)
        parts = map(events.column, ("action", "object", "recipient", "value"))
        return [
            (subject, keys[action], target, recipient, value, isinstance(value, bool))
            for subject, action, target, recipient, value in zip(events.actors(), *parts, strict=True)
        ]

    def _record(self, symbol: Any) -> Any:
        if not isinstance(symbol, tuple):
            return symbol
        subject, action, target, recipient, value, _ = symbol
        return Event(subject, self._spelling(action), target, recipient=recipient, value=value)

    def _symbols_of_each(self, windows: Any) -> Any:
        return (
            list(map(self._symbols, windows))
            if isinstance(windows, Iterable) and not isinstance(windows, str)
            else windows
        )

    def _symbols(self, window: Any) -> Any:
        """The window in the memory's terms. What is no window at all is left for the memory to refuse."""
        if type(window) is np.ndarray and window.dtype.kind in "iu":
            return window
        if isinstance(window, str) and (lines := self._as_templates([window])) != [window]:
            return lines
        if isinstance(window, str | bytes | set | frozenset | dict) or not isinstance(window, Iterable):
            return window
        symbols: list[Any] = [exact(symbol) if isinstance(symbol, str) else symbol for symbol in window]
        if rows := [row for row, symbol in enumerate(symbols) if isinstance(symbol, Event)]:
            events = Batch.of_events(list(_as_stored([symbols[row] for row in rows])))
            for row, identity in zip(rows, self._identities(events), strict=True):
                symbols[row] = identity
        return self._as_templates(symbols)

    def _as_templates(self, symbols: list[Any]) -> list[Any]:
        """Lines that are pasted from a program's log stand for their templates."""
        is_known = self._memory._has_learned
        if set(map(type, symbols)) != {str} or all(text.isalnum() or is_known(text) for text in symbols):
            return symbols
        from pybrain.readers.raw_logs.records import as_templates

        return as_templates(symbols, is_known)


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
