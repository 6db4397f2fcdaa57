"""A vector for each record of prose or dialogue, for finding it by its meaning."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pybrain.core.ledger import Ledger
from pybrain.core.view import STALE, View
from pybrain.model.batch import PAGE, Batch, steps_of
from pybrain.search.view import prose_rows
from pybrain.store.embeddings import EmbeddingTable
from pybrain.store.postings import shard_of

if TYPE_CHECKING:
    from pybrain.search.embedder import Embedder, Vectors
    from pybrain.search.shard import Integers

_COLUMNS = frozenset(("text", "parent", "span"))
_SAMPLE = 16
_UNSHOWN = 100
"""So many steps are embedded without a progress bar."""


class MeaningView(View):
    """Every brain has it, so that one without an embedder erases vectors too. Only `update` brings it forward.

    A vector takes milliseconds to make. So it is made between transactions, and outlasts a `reset` if its record does.
    It is of that record's words alone, so that an erased one leaves nothing in another's.
    """

    name = "text_vectors"
    title = "the table of vectors"
    kinds = ("text",)
    columns = _COLUMNS
    version = 1

    def __init__(self, ledger: Ledger, embedder: Embedder | None) -> None:
        self._ledger, self._log = ledger, ledger.log
        self._embedder = embedder
        self._table = EmbeddingTable(ledger.log.database)
        self._erasures = ledger.log.erasures
        self._ready: dict[str, bytes] = {}
        self._sampled: dict[str, bytes] = {}
        self._matrices: dict[int, Vectors] = {}

    @property
    def embedder(self) -> Embedder:
        assert self._embedder is not None
        return self._embedder

    def reset(self) -> None:
        self._table.create()
        if stored := set(self._table.steps()):
            self._table.remove(stored.difference(self._prose_steps(self._log.last)))
        self.reload(failed=True)

    def reload(self, *, failed: bool) -> None:
        if failed or self._erasures != self._log.erasures:
            self._matrices, self._sampled, self._erasures = {}, {}, self._log.erasures

    def take(self, steps: range, batch: Batch) -> None:
        texts = self._missing(steps, batch)
        ready = self._ready | self._embedded(text for text in texts.values() if text not in self._ready)
        self._table.add((step, ready[text]) for step, text in texts.items())

    def is_sound(self) -> bool:
        """Without the model, it can tell only that each record has a vector, and that none has changed."""
        for first in range(0, self._log.last + 1, PAGE):
            self._table.between(first, first + PAGE - 1)  # This checks the checksums.
        stored = set(self._table.steps())
        return stored.issuperset(self._prose_steps(self.step)) and stored.issubset(self._prose_steps(self._log.last))

    def update(self) -> None:
        """Store what is missing, a page at a time, so that an interruption loses little and no writer waits long."""
        ledger, database = self._ledger, self._log.database
        self.embedder.signature  # noqa: B018 (The model is loaded here, outside the brain's lock.)
        with database.lock:
            if database.read_only or database.is_reading:
                return
        if not ledger.read(self._has_own_vectors):
            ledger.write(self._advance, 0)
        stops = ledger.read(self._stops)
        for last in _with_progress(stops) if stops and stops[-1] - self.step > _UNSHOWN else stops:
            self._ready = self._embedded(ledger.read(self._texts_until, last))
            ledger.write(self._advance, last)
            self._ready = {}

    def matrix(self, steps: Integers) -> Vectors:
        """For all records of prose in one shard. Vectors that the file lacks are made here, and kept in memory."""
        import numpy as np

        embedder, number = self.embedder, shard_of(int(steps[0]))
        known = self._matrices.get(number, embedder.embed([]))
        if added := steps[len(known) :].tolist():
            vectors = self._table.between(added[0], added[-1]) if self._has_own_vectors() else {}
            texts = {step: self._log.cell(step, "text") for step in added if step not in vectors}
            made = self._embedded(texts.values())
            rows = b"".join(vectors.get(step) or made[texts[step]] for step in added)
            known = self._matrices[number] = np.vstack([known, np.frombuffer(rows, np.int8).reshape(len(added), -1)])
        return known

    def _has_own_vectors(self) -> bool:
        embedder, signature = self.embedder, self._table.signature()
        if not embedder.has_signature(signature):
            return False
        if any(signature):
            return True
        # A model that knows no word of the probe, such as one fitted to another language, is told by what it stored.
        sample = {self._log.cell(step, "text"): vector for step, vector in self._table.first(_SAMPLE).items()}
        self._sampled |= self._embedded(sample.keys() - self._sampled.keys())
        return sample.items() <= self._sampled.items()

    def _advance(self, last: int) -> None:
        if not self._has_own_vectors():
            self._table.start_anew(self.embedder.signature.tobytes())
            self.step = STALE
        self._ledger.catch_up(self, until=last)

    def _stops(self) -> list[int]:
        pages = self._log.pages_with(self.kinds, self.step + 1) if self.step < self._log.last else ()
        return [min(steps_of(number)[-1], self._log.last) for number in pages]

    def _texts_until(self, last: int) -> list[str]:
        batches = self._log.batches(self.kinds, self.step, last, _COLUMNS)
        return [text for steps, batch in batches for text in self._missing(steps, batch).values()]

    def _missing(self, steps: range, batch: Batch) -> dict[int, str]:
        stored = self._table.between(steps[0], steps[-1])
        return {steps[row]: batch.cell("text", row) for row in prose_rows(batch) if steps[row] not in stored}

    def _embedded(self, texts: Iterable[str]) -> dict[str, bytes]:
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, map(bytes, self.embedder.embed(distinct)), strict=True))

    def _prose_steps(self, last: int) -> Iterable[int]:
        batches = self._log.batches(self.kinds, 0, last, _COLUMNS)
        return (steps[row] for steps, batch in batches for row in prose_rows(batch))


def _with_progress(stops: list[int]) -> Iterable[int]:
    """A bar on standard error, if that is a terminal or a notebook."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    is_seen = console.is_terminal or console.is_jupyter
    return track(stops, "Embedding", console=console, transient=True, disable=not is_seen)
