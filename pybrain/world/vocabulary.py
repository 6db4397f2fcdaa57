"""The words of the log: how names are spelled, and which unread sentences mention them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, islice, takewhile

from pybrain.batch import Batch
from pybrain.names import exact, loose
from pybrain.records import Unread
from pybrain.world.cells import MENTIONS, SPELLINGS
from pybrain.world.fold import new_journal
from pybrain.world.history import History
from pybrain.world.ports import Log
from pybrain.world.timeline import actors_of
from pybrain.world.tracks import Change

# In scripts that are written without spaces, each character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+|[^\\w\\s\x00-\x7f\u2000-\u206f]"
_NEIGHBOURS = 2000


def _words(text: str) -> list[str]:
    return re.findall(_WORD, exact(text).casefold())


class Lexicographer:
    """Gathers the words of the records of one write."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._seen: set[str | None] = {None}
        self._journal = new_journal()

    def note_events(self, steps: Sequence[int], events: Batch) -> None:
        columns = actors_of(events), events.column("object"), events.column("recipient")
        if new := set(chain(*columns)) - self._seen:
            self._seen |= new
            firsts = dict(zip(reversed(list(chain(*zip(*columns, strict=True)))), _each_thrice(steps), strict=True))
            for name in sorted(new, key=lambda name: (firsts[name], name)):
                self._note_name(name, firsts[name])

    def note_unread(self, step: int, unread: Unread) -> None:
        for word in {"", *(word for text in (unread.text, *unread.mentions) for word in _words(text))}:
            self._journal[MENTIONS][word].append(Change(step, None))

    def finish(self) -> None:
        self._history.absorb(self._journal)

    def _note_name(self, name: str, step: int) -> None:
        key = loose(name)
        if not any(change.value == name for change in self._history.tail(key, SPELLINGS)):
            self._journal[SPELLINGS][key].append(Change(step, name))


def _each_thrice(steps: Sequence[int]) -> chain[int]:
    return chain.from_iterable(zip(reversed(steps), reversed(steps), reversed(steps), strict=True))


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

    def mentions(self, name: str, after: int) -> list[int]:
        """The steps after `after` of the unread sentences that mention `name`, the latest first."""
        if not (words := _words(name)):
            return []
        track = self._history.track(max(words, key=len), MENTIONS)
        steps = takewhile(after.__lt__, (change.step for change in track.back(self._known)))
        return [step for step in steps if self._has(step, words)]

    def _has(self, step: int, words: list[str]) -> bool:
        unread = self._log.entry(step).record
        assert isinstance(unread, Unread)
        phrase = f" {' '.join(words)} "
        return any(phrase in f" {' '.join(_words(text))} " for text in (unread.text, *unread.mentions))

    def _spellings(self, key: str) -> list[str]:
        return sorted({str(change.value) for change in self._history.track(key, SPELLINGS).back(self._known)})
