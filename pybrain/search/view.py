"""A full-text index of some kinds of record."""

from __future__ import annotations

from pybrain.core.view import View
from pybrain.model.batch import Batch
from pybrain.model.wording import describe
from pybrain.records import KINDS
from pybrain.search.words import indexed
from pybrain.store.log import EpisodicStore
from pybrain.store.text_index import TextIndex

_SEARCHABLE = tuple(name for name, kind in KINDS.items() if kind.searchable)


class TextView(View):
    """Of all records, or with `prose` of those with a text of their own. A `temporary` one is not in the file."""

    def __init__(self, log: EpisodicStore, *, prose: bool, temporary: bool = False) -> None:
        self.name = "text_prose" if prose else "text_all"
        self.title = "the index of prose" if prose else "the text index"
        self.kinds = ("text",) if prose else _SEARCHABLE
        self.version = None if temporary else 1
        self.is_eager = prose and not temporary
        self.index = TextIndex(log.database, self.name, "temp" if temporary else "main")
        self._log = log
        self._is_prose = prose

    def reset(self) -> None:
        self.index.create()

    def take(self, steps: range, batch: Batch) -> None:
        self._add(self.index, steps, batch)

    def is_sound(self) -> bool:
        fresh = TextIndex(self._log.database, "text_fresh", "temp")
        fresh.create()
        for steps, batch in self._log.batches(self.kinds, last=self.step):
            self._add(fresh, steps, batch)
        return self.index.equals(fresh)

    def _add(self, index: TextIndex, steps: range, batch: Batch) -> None:
        cells = enumerate(zip(*map(batch.column, ("kind", "token", "text", "model")), strict=True))
        index.add(
            (steps[row], indexed(text if model and text else describe(batch, row)))  # The model's name was not said.
            for row, (kind, token, text, model) in cells
            if text or not (self._is_prose or kind not in _SEARCHABLE or isinstance(token, int))
        )
