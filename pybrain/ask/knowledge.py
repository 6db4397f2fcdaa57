"""The log as the reasoner sees it: its facts and rules, the world's state, and the everyday theory."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, TypeVar

from msgspec import Struct

from pybrain.ask.moments import answer_at, as_errors, context_at
from pybrain.core.context import Context
from pybrain.core.doubt import Doubt
from pybrain.core.moment import moment_of
from pybrain.model.answer import Answer, Verdict
from pybrain.model.times import EARLIEST
from pybrain.model.values import checked_at
from pybrain.reason.facts import Snapshot
from pybrain.reason.terms import DISJOINT_WITH, IS_A, relation_key
from pybrain.records import Entry
from pybrain.views import Views

T = TypeVar("T")

_UNDATED = Doubt("undated_fact", "It rests on a fact without a time, which is not known to have held by then.")
_AHEAD = Doubt("local_time", "It rests on a fact whose time has no zone and is ahead of the clock.")


class _Prepared(Struct):
    """What the questions about one moment share."""

    version: object
    context: Context
    snapshot: Snapshot
    may_be_outdated: bool


class LogKnowledge:
    """Gives the reasoner snapshots of the log. `consult` also takes a running question's `Context` as `at`."""

    def __init__(self, views: Views) -> None:
        self._views = views
        self._read = views.ledger.read
        self._latest: _Prepared | None = None

    def consult(self, work: Callable[[Snapshot], Answer], at: Any) -> Answer:
        if at is None or isinstance(at, Context):
            return self._read(self._consult, work, at)
        return self._read(answer_at, self._views, partial(self._consult, work), checked_at(at))

    def view(self, work: Callable[[Snapshot], T], at: Any) -> T:
        at = checked_at(at)
        return self._read(as_errors, lambda: work(self.snapshot(context_at(self._views, at))))

    def snapshot(self, context: Context) -> Snapshot:
        """A snapshot that includes the facts whose time is in doubt. Call it inside a transaction."""
        return self._prepare(context).snapshot.lenient

    def _consult(self, work: Callable[[Snapshot], Answer], given: Context | None) -> Answer:
        """Facts whose time leaves open whether they held are used only where there is no answer without them."""
        prepared = self._prepare(given)
        context, snapshot = prepared.context, prepared.snapshot
        answer = work(snapshot)
        if snapshot.lenient is not snapshot and answer.verdict is Verdict.UNSUPPORTED:
            snapshot = snapshot.lenient
            answer = context.doubts.cast(work(snapshot), _AHEAD if context.moment.is_now else _UNDATED)
        if prepared.may_be_outdated:
            from pybrain.ask.outdated import doubt_if_outdated

            return doubt_if_outdated(answer, context, snapshot, self._views.world)
        return answer

    def _prepare(self, context: Context | None) -> _Prepared:
        views, log = self._views, self._views.log
        moment, store = context.moment if context else moment_of(log, None), views.facts().store
        if (latest := self._latest) is None or latest.version != (moment, log.last, store):
            context, others = context or views.ledger.context(moment), []
            if views.world.has_events():
                from pybrain.ask.world_facts import WorldFacts

                others.append(WorldFacts(views.world, context))
            written = range(0)
            if moment.time is not None:
                written = range(log.last_written_by(EARLIEST) + 1, log.last_written_by(moment.time) + 1)
            snapshot = Snapshot(store, moment, written=written, others=others, background=_everyday, cite=log.cite)
            may_be_outdated = store.has_sentences or context.doubts.are_possible()
            latest = self._latest = _Prepared((moment, log.last, store), context, snapshot, may_be_outdated)
        return latest


def _everyday(relations: Iterable[str]) -> tuple[Entry, ...]:
    """The everyday theory, if it has one of the relations. Those of kinds are ruled out before anything is imported."""
    if any(relation not in (IS_A, DISJOINT_WITH) and relation in _everyday_relations() for relation in relations):
        from pybrain.language import everyday_theory

        return everyday_theory()
    return ()


@cache
def _everyday_relations() -> frozenset[str]:
    from pybrain.language.everyday import EVERYDAY_RELATIONS

    return frozenset(map(relation_key, EVERYDAY_RELATIONS))
