"""Finding records by their words.

There are two indexes. That of prose, the records with a text of their own, is kept up by each write, so that any
question can offer passages. That of all records would slow a stream of events down, so a search brings it up to date.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pybrain.core.moment import Horizon
from pybrain.errors import InputError
from pybrain.model.answer import Evidence
from pybrain.model.batch import Batch, steps_of
from pybrain.model.names import UNSPACED
from pybrain.model.wording import describe
from pybrain.store.log import EpisodicStore
from pybrain.store.text_index import TextIndex

MAX_WORDS = 1000

_PASSAGES = 3
_WORDED = ("token", "event", "fact", "rule", "declaration", "line", "unread", "alias")
_BETWEEN_WORDS = r"['’]s\b|:(?![0-9])|\.\.+|--+|[\s\x00-\x1f,;!?()\[\]{}<>\"“”«»„*|—–。、「」،؟]+"
_ACCENTS = r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f]+"
"""With the vowel points of Hebrew and Arabic, and variation selectors. In other scripts a mark makes another word."""
_PIECE = 4096
_FIRST_PARTS = r"(?:[^\x00-/:-@\[-`{-\x7f]++|[\x00-/:-@\[-`{-\x7f]){1,64}"
"""Of a word such as a URL, whose parts must all be found in a row. The work grows with their number."""
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about after an and any are as at be been before but by can could did do does for from had has have he her
        him his how i if in is it its many me my now of on or she so than that the their them then there they this to
        was we were what when where which who whom whose why will with would you your""",
    )
)


class Search:
    """Its methods are for work in a transaction."""

    def __init__(self, log: EpisodicStore) -> None:
        self._log = log
        self._prose = TextIndex(log.database, "prose")
        self._all = TextIndex(log.database, "all")

    def take(self, batch: Batch, steps: range) -> None:
        """Index the prose among records that are being written."""
        if "text" in batch.columns:
            self._prose.add(_prose(batch, steps))

    def rebuild(self) -> None:
        self._all.drop()
        self._index_prose(self._prose)

    def is_sound(self) -> bool:
        """Whether the indexes are those that the log gives."""
        fresh = TextIndex(self._log.database, "fresh", "temp")
        self._index_prose(fresh)
        if not self._prose.equals(fresh):
            return False
        if (progress := self._all.progress()) is None:
            return True
        fresh.drop()
        self._extend(fresh, progress[1])
        return fresh.progress() == progress and self._all.equals(fresh)

    def is_current(self) -> bool:
        return self._all.progress() == (self._log.erasures, self._log.last)

    def catch_up(self) -> None:
        self._extend(self._all, self._log.last)

    def find(self, text: str, limit: int, horizon: Horizon) -> list[Evidence]:
        """The best matches within the horizon. Common words count only if there are no others."""
        if isinstance(limit, bool) or not hasattr(limit, "__index__") or limit < 0:
            raise InputError(f"the limit must be a whole number from 0 up, not {limit!r}")
        words = _words(text)
        if len(words) > MAX_WORDS:
            raise InputError(f"a search may have {MAX_WORDS:,} different words, and this one has {len(words):,}")
        index = self._all
        if self._log.database.read_only and not self.is_current():
            self._extend(index := TextIndex(self._log.database, "all", "temp"), self._log.last)
        return self._best(index, [word for word in words if word not in _COMMON] or words, limit, horizon)

    def nearest(self, question: str, horizon: Horizon) -> tuple[Evidence, ...]:
        words = [word for word in _words(question) if word not in _COMMON]
        return tuple(self._best(self._prose, words[:MAX_WORDS], _PASSAGES, horizon))

    def _index_prose(self, index: TextIndex) -> None:
        index.create()
        for number in self._log.pages_with(("text",)):
            index.add(_prose(self._log.scan(number), steps_of(number)))

    def _extend(self, index: TextIndex, last: int) -> None:
        log = self._log
        erasures, done = index.progress() or (None, 0)
        if erasures != log.erasures:
            index.create()
            done = 0
        for number in log.pages_with(_WORDED, done + 1, last):
            page, steps = log.scan(number), steps_of(number)
            cells = zip(steps, page.columns["kind"], page.column("token"), page.column("text"), strict=False)
            rows = (
                row
                for row, (step, kind, token, text) in enumerate(cells)
                if done < step <= last and kind in _WORDED and (text or not isinstance(token, int))
            )
            index.add(_texts(page, steps, rows))
        index.save_progress(log.erasures, min(last, log.last))

    def _best(self, index: TextIndex, words: list[str], limit: int, horizon: Horizon) -> list[Evidence]:
        passages: dict[object, Evidence] = {}
        for step in index.ranked(words, horizon.last) if words else ():
            if len(passages) == limit:
                break
            if horizon.shows(step):
                found = self._log.cite(self._origin(step))
                # A sentence is one passage, however many records it gave.
                passages.setdefault((found.source, found.line, found.text) if found.line else found.step, found)
        return list(passages.values())

    def _origin(self, step: int) -> int:
        """The record in whose words this one was found, or else itself."""
        entry = self._log.entry(step)
        return entry.parent if entry.parent and entry.span else step


def _prose(batch: Batch, steps: range) -> Iterator[tuple[int, str]]:
    return _texts(batch, steps, (row for row, text in enumerate(batch.column("text")) if text))


def _texts(batch: Batch, steps: range, rows: Iterable[int]) -> Iterator[tuple[int, str]]:
    """In a script without spaces each character is indexed as a word, and `_words` looks for pairs of them."""
    texts, models = batch.column("text"), batch.column("model")
    for row in rows:
        text = texts[row] if models[row] and texts[row] else describe(batch, row)  # The model's name was not said.
        yield steps[row], text if text.isascii() else re.sub(f"[{UNSPACED}]", r" \g<0> ", _folded(text))


def _folded(text: str) -> str:
    """Without case, accents, ligatures and widths. In pieces, since a long run of marks takes quadratic time."""
    pieces = (unicodedata.normalize("NFKD", text[at : at + _PIECE]).casefold() for at in range(0, len(text), _PIECE))
    return "".join(unicodedata.normalize("NFC", re.sub(_ACCENTS, "", piece)) for piece in pieces)


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in re.split(_BETWEEN_WORDS, _folded(text)):
        for unspaced, other in re.findall(f"([{UNSPACED}]+)|([^{UNSPACED}]+)", word):
            words += map(" ".join, pairwise(unspaced)) if len(unspaced) > 1 else [unspaced or other.strip(".:'")]
    return list(dict.fromkeys(found[0] for word in words if (found := re.match(_FIRST_PARTS, word))))
