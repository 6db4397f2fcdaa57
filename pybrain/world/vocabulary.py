"""The words of the log: how names are spelled, and which unread sentences mention them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from msgspec.structs import astuple

from pybrain.batch import Batch
from pybrain.names import UNSPACED, exact, loose
from pybrain.records import Entry, Unread
from pybrain.world.cells import LOCATION, MENTIONS, SPELLINGS
from pybrain.world.fold import new_journal
from pybrain.world.history import History
from pybrain.world.ports import Log
from pybrain.world.timeline import actors_of
from pybrain.world.tracks import Change, values_of

_WORD = f"[{UNSPACED}]|[^\\W_{UNSPACED}]+|[^\\w\\s\x00-\x7f\u2000-\u206f]"
_NEIGHBOURS = 2000

CITED_DOUBTS = 5
"""How many of the unread sentences about one name an answer cites."""


def _words(text: str) -> list[str]:
    return re.findall(_WORD, exact(text).casefold())


def _doubtful(entry: Entry) -> tuple[str, ...]:
    """The words that the entry casts doubt on."""
    return (entry.record.text, *entry.record.mentions) if isinstance(entry.record, Unread) else entry.unsettles


class Lexicographer:
    """Gathers the words of the records of one write."""

    def __init__(self, history: History) -> None:
        self.twins: list[tuple[str, str]] = []
        """Each new name that loosely matches an older one, with that."""
        self._history = history
        self._seen: set[str | None] = {None}
        self._journal = new_journal()

    def note_events(self, steps: Sequence[int], events: Batch) -> None:
        columns = [
            actors_of(events),
            *filter(None, (*map(events.columns.get, ("object", "recipient")), _places(events))),
        ]
        if new := set().union(*columns) - self._seen:
            self._seen |= new
            for step, *names in zip(steps, *columns, strict=True):
                for name in names:
                    if name in new:
                        new.remove(name)
                        self._note_name(name, step)

    def note_doubts(self, steps: Sequence[int], batch: Batch) -> None:
        if "unread" not in batch.kinds() and "unsettles" not in batch.columns:
            return
        for row, (kind, unsettles) in enumerate(zip(batch.columns["kind"], batch.column("unsettles"), strict=True)):
            if kind == "unread" or unsettles:
                for word in {"", *(word for text in _doubtful(batch.entry(row)) for word in _words(text))}:
                    self._journal[MENTIONS][word] += astuple(Change(steps[row], None))

    def finish(self) -> None:
        self._history.absorb(self._journal)

    def _note_name(self, name: str, step: int) -> None:
        key = loose(name)
        noted = self._journal[SPELLINGS]
        known = values_of(self._history.tail(key, SPELLINGS) + noted.get(key, []))
        if name not in known:
            noted[key] += astuple(Change(step, name))
            self.twins += [(name, str(twin)) for twin in known[:1]]


def _places(events: Batch) -> list[str | None] | None:
    """The values that name a place."""
    if "value" not in events.columns:
        return None
    cells = zip(*map(events.column, ("action", "object", "value")), strict=True)
    return [str(value) if target == LOCATION or action == "is_either_in" else None for action, target, value in cells]


class Vocabulary:
    """The words of the log up to the step `known`."""

    def __init__(self, history: History, log: Log, known: int) -> None:
        self._history = history
        self._log = log
        self._known = known

    @property
    def has_unread(self) -> bool:
        return self._history.track("", MENTIONS).latest(self._known) is not None

    def spellings(self, name: str) -> list[str]:
        """The stored names that differ from `name` at most in case, spaces and underscores."""
        return self._spellings(loose(name))

    def near(self, name: str) -> list[str]:
        """Stored names that look like `name`, the closest first. In a large world, only those that start like it."""
        from difflib import get_close_matches

        key = loose(name)
        keys = list(islice(self._history.names(SPELLINGS), _NEIGHBOURS))
        if len(keys) == _NEIGHBOURS and bisect_left(keys, key) > _NEIGHBOURS // 2:
            keys = list(islice(self._history.names(SPELLINGS, key[:-1]), _NEIGHBOURS))
        return [spelling for close in get_close_matches(key, keys, 6) for spelling in self._spellings(close)]

    def mentions(self, name: str, after: int, last: int) -> Iterator[int]:
        """The unread sentences in `(after, last]` that mention `name`, the latest first."""
        if not (words := _words(name)):
            return iter(())
        track = self._history.track(max(words, key=len), MENTIONS)
        steps = takewhile(after.__lt__, (change.step for change in track.back(last)))
        return (step for step in steps if self._has(step, words))

    def _has(self, step: int, words: list[str]) -> bool:
        phrase = f" {' '.join(words)} "
        return any(phrase in f" {' '.join(_words(text))} " for text in _doubtful(self._log.entry(step)))

    def _spellings(self, key: str) -> list[str]:
        return sorted({str(change.value) for change in self._history.track(key, SPELLINGS).back(self._known)})
