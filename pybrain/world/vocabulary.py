"""The words of the log: how names are spelled, and which unread sentences mention them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, takewhile

from msgspec.structs import astuple

from pybrain.model.batch import Batch
from pybrain.model.names import UNSPACED, exact, loose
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


def short_forms(name: str) -> list[str]:
    """What a story may call `name` for short: "Edith" or "Marsh" for "Dr. Edith Marsh", "key" for "brass key"."""
    words = [word for word in name.split() if word.isalpha()]
    if " " not in name or not words or "of" in words:
        return []
    return words[-1:] if words[-1].islower() or not name.endswith(words[-1]) else [words[0], words[-1]]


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
        self._doubtful: set[int] = set()
        """The steps that cast doubt, or give a name whose short form may. Lookups take no shortcut past them."""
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
                        if "text" in events.columns and short_forms(name):
                            self._doubtful.add(step)

    def note_doubts(self, steps: Sequence[int], batch: Batch) -> None:
        if "unread" not in batch.kinds() and "unsettles" not in batch.columns:
            return
        for row, (kind, unsettles) in enumerate(zip(batch.columns["kind"], batch.column("unsettles"), strict=True)):
            if kind == "unread" or unsettles:
                self._doubtful.add(steps[row])
                for word in {word for text in _doubtful(batch.entry(row)) for word in _words(text)}:
                    self._note_doubt(word, steps[row])

    def finish(self) -> None:
        for step in sorted(self._doubtful):
            self._note_doubt("", step)
        self._history.absorb(self._journal)

    def _note_doubt(self, word: str, step: int) -> None:
        self._journal[MENTIONS][word] += astuple(Change(step, None))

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
        """False only if nothing in the log casts doubt."""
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

    def hints(self, name: str, after: int, last: int) -> Iterator[Iterator[int]]:
        """`mentions`, for each vaguer way to speak of `name`: "Marsh", "the key", "the keys", "#12"."""
        patterns: dict[str, str] = {}
        for short in short_forms(name):
            if short.islower() or not name[-1].isalpha():
                patterns |= {words: rf"(?i)\b{words}\b(?! #?\d)" for words in (f"the {short}", f"{short}s")}
            else:
                patterns[short] = rf"(?:^|[^\w\s] ?|\b[a-z]\w* |\b(?:Then|Later|And|But) ){short}\b(?! [A-Z])"
        if " " in name and (label := name.split()[-1]).isdigit():
            patterns[label] = rf"(?:#|s |, |and ){label}\b"
        elif name.islower() and name.isalpha():
            other = name[:-1] if name.endswith("s") else f"{name}s"
            patterns[other] = rf"\b{other}\b"
        for words, pattern in patterns.items():
            yield filter(partial(self._matches, pattern), self.mentions(words, after, last))

    def first_named(self, name: str) -> int:
        return min((change.step for change in self._history.track(loose(name), SPELLINGS).back(self._known)), default=0)

    def _matches(self, pattern: str, step: int) -> bool:
        return any(re.search(pattern, text) for text in _doubtful(self._log.entry(step)))

    def _has(self, step: int, words: list[str]) -> bool:
        phrase = f" {' '.join(words)} "
        return any(phrase in f" {' '.join(_words(text))} " for text in _doubtful(self._log.entry(step)))

    def _spellings(self, key: str) -> list[str]:
        return sorted({str(change.value) for change in self._history.track(key, SPELLINGS).back(self._known)})
