"""A log with all its views. This is the one list of them."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from pybrain.causal.view import LinkView
from pybrain.core.context import Context
from pybrain.core.ledger import Ledger
from pybrain.core.names import NameSource
from pybrain.reason.relations import RelationView
from pybrain.search.finder import Finder
from pybrain.store.log import Clock, EpisodicStore
from pybrain.world.domain import Domain
from pybrain.world.view import WorldView
from pybrain.world.world import World

if TYPE_CHECKING:
    from pybrain.cases.view import CaseView
    from pybrain.memory import MemorySettings
    from pybrain.memory.view import MemoryView
    from pybrain.reason.view import FactView
    from pybrain.search.embedder import Model


class Views:
    """The views that live in memory are costly to import, so they are made on first use. Each use updates them."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None,
        domain: Domain | None,
        *,
        read_only: bool = False,
        clock: Clock | None = None,
        memory: MemorySettings | None = None,
        embedder: Model | None = None,
    ) -> None:
        self.domain = domain
        self._memory_settings = memory
        self.log = log = EpisodicStore(path, read_only=read_only, clock=clock)
        try:
            self.ledger = ledger = Ledger(log, self._fact_names)
            self.world = World(ledger.attach(WorldView(ledger, domain)), log)
            self.search = Finder(ledger, embedder)
            self.links = ledger.attach(LinkView(ledger))
            self.relations = ledger.attach(RelationView())
            ledger.open()
        except BaseException:
            log.close()
            raise

    def facts(self) -> FactView:
        return self.ledger.current(self._facts)

    def memory(self) -> MemoryView:
        return self.ledger.current(self._memory)

    def cases(self) -> CaseView:
        return self.ledger.current(self._cases)

    @cached_property
    def _facts(self) -> FactView:
        from pybrain.reason.view import FactView

        return self.ledger.attach(FactView(self.ledger))

    @cached_property
    def _memory(self) -> MemoryView:
        from pybrain.memory.view import MemoryView

        return self.ledger.attach(MemoryView(self.ledger, self._memory_settings))

    @cached_property
    def _cases(self) -> CaseView:
        from pybrain.cases.view import CaseView

        return self.ledger.attach(CaseView())

    def _fact_names(self, context: Context) -> list[NameSource]:
        return [self.facts().names(context)] if self.ledger.current(self.relations).stated else []
