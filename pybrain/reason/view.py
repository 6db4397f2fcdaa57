"""A log's facts, rules and learned concepts, in memory."""

from __future__ import annotations

from pybrain.core.context import Context
from pybrain.core.ledger import Ledger
from pybrain.core.names import NameSource
from pybrain.core.view import View
from pybrain.model.batch import Batch
from pybrain.reason.fact_store import FactStore
from pybrain.reason.facts import KINDS, Snapshot


class FactView(View):
    name = "facts"
    kinds = KINDS

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def reset(self) -> None:
        self.store = FactStore(corrections=self._ledger.corrections)

    def take(self, steps: range, batch: Batch) -> None:
        self.store.take(steps, batch)

    def finish(self) -> None:
        self.store.last = self._ledger.log.last

    def names(self, context: Context) -> NameSource:
        from pybrain.reason.stored import StoredFacts

        return StoredFacts(Snapshot(self.store, context.moment))
