"""Which relations a log states anything of. It spares most questions the reasoner."""

from __future__ import annotations

from pybrain.core.view import View
from pybrain.model.batch import Batch
from pybrain.model.names import keyword

_COLUMNS = ("relation", "other", "conclusion")


class RelationView(View):
    name = "relations"
    kinds = ("fact", "rule", "declaration")
    columns = frozenset(_COLUMNS)

    def reset(self) -> None:
        self.stated: set[str] = set()
        """By their keywords, retracted or not."""

    def take(self, steps: range, batch: Batch) -> None:
        relations, others, conclusions = map(batch.column, _COLUMNS)
        names = {*relations, *others, *(fact["relation"] for fact in filter(None, conclusions))}
        self.stated.update(map(keyword, names - {None}))
