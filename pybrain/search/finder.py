"""Finding records by their words.

There are two indexes. That of prose is kept up by each write, so that any question can offer passages. That of all
records would slow a stream of events down, so a search brings it up to date.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from pybrain.core.context import Context
from pybrain.core.ledger import Ledger
from pybrain.errors import InputError
from pybrain.model.answer import Evidence
from pybrain.search.view import TextView
from pybrain.search.words import COMMON, phrases_in, search_words

MAX_WORDS = 1000

_PASSAGES = 3


class Finder:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._log = ledger.log
        self._prose = ledger.attach(TextView(ledger.log, prose=True))
        self._all = ledger.attach(TextView(ledger.log, prose=False))

    def find(self, text: str, limit: int, context: Callable[[], Context]) -> list[Evidence]:
        """The best matches among the records that count. Common words count only if there are no others."""
        if isinstance(limit, bool) or not hasattr(limit, "__index__") or limit < 0:
            raise InputError(f"the limit must be a whole number from 0 up, not {limit!r}")
        words = search_words(text)
        if len(words) > MAX_WORDS:
            raise InputError(f"a search may have {MAX_WORDS:,} different words, and this one has {len(words):,}")
        ledger, telling = self._ledger, [word for word in words if word not in COMMON] or words

        def is_current() -> bool:
            return self._all.step == self._log.last

        def best() -> list[Evidence]:
            return self._best(
                self._all if is_current() else ledger.current(self._temporary), text, telling, limit, context()
            )

        return ledger.read_updated(is_current, lambda: ledger.catch_up(self._all), best)

    def nearest(self, question: str, context: Context) -> tuple[Evidence, ...]:
        """For work in a transaction."""
        words = [word for word in search_words(question) if word not in COMMON]
        return tuple(self._best(self._prose, question, words[:MAX_WORDS], _PASSAGES, context))

    @cached_property
    def _temporary(self) -> TextView:
        return self._ledger.attach(TextView(self._log, prose=False, temporary=True))

    def _best(self, view: TextView, text: str, words: list[str], limit: int, context: Context) -> list[Evidence]:
        passages: dict[object, Evidence] = {}
        phrases = list(dict.fromkeys([*words, *_other_names(text, context)]))[: 2 * MAX_WORDS]
        for step in view.index.ranked(phrases, context.moment.known) if words else ():
            if len(passages) == limit:
                break
            if context.counts(step):
                found = self._log.cite(self._origin(step))
                # A sentence is one passage, however many records it gave.
                passages.setdefault((found.source, found.line, found.text) if found.line else found.step, found)
        return list(passages.values())

    def _origin(self, step: int) -> int:
        """The record in whose words this one was found, or else itself."""
        entry = self._log.entry(step)
        return entry.parent if entry.parent and entry.span else step


def _other_names(text: str, context: Context) -> Iterator[str]:
    """For each name in the text that has aliases, all of those."""
    names = context.names
    for phrase in phrases_in(text) if names.has_aliases else ():
        for name in names.aliased(phrase):
            yield from (" ".join(search_words(one)) for one in names.group(names.canonical(name)))
