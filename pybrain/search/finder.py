"""Finding records by what they say: keeps the indexes up to date, and ranks what they hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pybrain.core.ledger import Ledger
from pybrain.search.meanings import MeaningView
from pybrain.search.view import TextView

if TYPE_CHECKING:
    from pybrain.search.embedder import Model
    from pybrain.search.searcher import Searcher

T = TypeVar("T")


class Finder:
    def __init__(self, ledger: Ledger, model: Model | None) -> None:
        embedder = None
        if model is not None:
            from pybrain.search.embedder import Embedder

            embedder = Embedder(model)
        self._ledger = ledger
        self._indexes = [ledger.attach(TextView(ledger.log, prose=prose)) for prose in (True, False)]
        self._temporary: dict[TextView, TextView] = {}
        self._meanings = ledger.attach(MeaningView(ledger, embedder))
        self._has_embedder = embedder is not None

    def run(self, text: str, work: Callable[[Searcher], T], *, only_prose: bool = False) -> T:
        """The result of `work`, in a transaction in which all that is written can be searched for this text."""
        from pybrain.search.searcher import Searcher

        ledger, indexes = self._ledger, self._indexes[:1] if only_prose else self._indexes
        meanings = self._meanings if self._has_embedder and text.strip() else None
        if meanings:
            meanings.update()

        def searching() -> T:
            return work(Searcher(text, [shard for one in indexes for shard in self._current(one).shards()], meanings))

        return ledger.read_updated(
            lambda: all(map(self._is_current, indexes)), lambda: ledger.catch_up(*indexes), searching
        )

    def _is_current(self, index: TextView) -> bool:
        log = self._ledger.log
        return index.step == log.last or (index.step >= 0 and not log.pages_with(index.kinds, index.step + 1))

    def _current(self, index: TextView) -> TextView:
        """Where the file cannot be written, an index of this connection's own stands in."""
        if self._is_current(index):
            return index
        if index not in self._temporary:
            self._temporary[index] = self._ledger.attach(
                TextView(self._ledger.log, prose=index.is_prose, temporary=True)
            )
        return self._ledger.current(self._temporary[index])
