"""The values and facts that hold of a name at a moment."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.model.answer import Answer, Verdict
from pybrain.model.queries import Claim, Lookup
from pybrain.model.wording import describe_record
from pybrain.records import Fact
from pybrain.world.cells import ALIVE, INVENTORY

_LATEST = 100
"""How many of a name's facts of one relation are taken."""


class Topic(NamedTuple):
    """Something that is recorded of a name. Whether it still holds, and how surely, takes a question."""

    words: str
    step: int
    query: Lookup | Claim

    def settled(self, router: QueryRouter, context: Context) -> tuple[str, Answer] | None:
        """It in words, and the answer behind them, unless that is unsupported, a denial or out of date."""
        answer = router.settle(self.query, context)
        if answer.verdict is Verdict.CONFLICTING:
            return self.words, answer
        if answer.verdict is Verdict.UNSUPPORTED or answer.reason == "outdated":
            return None
        if isinstance(self.query, Lookup):
            return f"{self.words} = {answer.text}", answer
        return (self.words, answer) if answer.value is True else None


def topics(router: QueryRouter, name: str, context: Context) -> Iterator[Topic]:
    """`name` is a stored one, and no alias."""
    views = router.views
    world = views.world.view.as_of(context.moment)
    for attribute in (*sorted(world.attributes()), INVENTORY):
        if (change := world.latest(name, attribute)) and not (attribute == ALIVE and change.value is True):
            yield Topic(f"{name} {attribute}", change.step, Lookup(name, attribute))
    if not views.ledger.current(views.relations).stated:
        return
    snapshot = router.knowledge.snapshot(context)
    indexes = (index for stated in snapshot.store.indexes.values() for index in (stated.by_subject, stated.by_object))
    rows = {row for index in indexes for one in context.names.group(name) for row in index.rows(one)[-_LATEST:]}
    for row in filter(snapshot.has_fact, sorted(rows)):
        if isinstance(fact := views.log.entry(step := snapshot.store.steps[row]).record, Fact):
            yield Topic(describe_record(fact), step, Claim(fact))
