"""The log as the reasoner sees it: its facts and rules, the world's state, and what goes without saying."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from pybrain.ask.router import Asker, checked_at
from pybrain.core.ledger import Ledger
from pybrain.model.answer import Answer
from pybrain.model.batch import PAGE, page_of, steps_of
from pybrain.model.queries import Lookup
from pybrain.reason.facts import KINDS, FactStore, Snapshot
from pybrain.reason.terms import DISJOINT_WITH, IS_A, relation_key
from pybrain.records import Entry
from pybrain.world.cells import ALIVE, SPELLINGS
from pybrain.world.history import History
from pybrain.world.vocabulary import Vocabulary
from pybrain.world.world import At as Moment

if TYPE_CHECKING:
    from pybrain.ask.outdated import Doubts

T = TypeVar("T")


class LogKnowledge:
    """`asker` turns a window of events into a moment."""

    _latest: tuple[Moment, Snapshot, Doubts | None] | None
    """The moment last asked about, and what `_look` made of it."""

    def __init__(self, ledger: Ledger, asker: Asker) -> None:
        self._ledger = ledger
        self._log = ledger.log
        self._asker = asker
        self._restart()

    def consult(self, work: Callable[[Snapshot], Answer], at: Any) -> Answer:
        if at is None:
            return self._ledger.read(self._consult, work, None)
        return self._ledger.read(self._asker.at_moment, lambda moment: self._consult(work, moment), checked_at(at))

    def view(self, work: Callable[[Snapshot], T], at: Any) -> T:
        at = checked_at(at)
        return self._ledger.read(lambda: work(self.snapshot(self._asker.moment(at)).checked()))

    def snapshot(self, at: Moment) -> Snapshot:
        """For work that is already in a transaction."""
        return self._seen(at)[1]

    def _consult(self, work: Callable[[Snapshot], Answer], at: Moment) -> Answer:
        _, snapshot, doubts = self._seen(at)
        if isinstance(at, datetime) and not self._store.has_times:
            probe = self._ledger.world.answer(Lookup("", ALIVE), at)
            if probe.reason == "no_times":
                return probe
        answer = work(snapshot)
        return answer if doubts is None else doubts.weighed(answer)

    def _seen(self, at: Moment) -> tuple[Moment, Snapshot, Doubts | None]:
        log = self._log
        if log.last != self._store.last or log.erasures != self._erasures:
            self._catch_up()
        if (latest := self._latest) is None or latest[0] != at:
            latest = self._latest = at, *self._look(at)
        return latest

    def _restart(self) -> None:
        self._store = FactStore(corrections=self._ledger.corrections)
        self._erasures = self._log.erasures
        self._latest = None

    def _catch_up(self) -> None:
        log = self._log
        if log.erasures != self._erasures:
            self._restart()
        store, after = self._store, self._store.last
        self._latest, self._erasures = None, -1  # If this is interrupted, the next call starts again.
        one_page = after < log.last and page_of(after + 1) == page_of(log.last)
        for number in [page_of(log.last)] if one_page else log.pages_with(KINDS, after + 1):
            page, start = log.scan(number), max(after - number * PAGE, 0)
            if steps := steps_of(number)[start : page.size]:
                store.take(steps, page.slice(start, page.size))
        store.last, self._erasures = log.last, log.erasures

    def _look(self, at: Moment) -> tuple[Snapshot, Doubts | None]:
        """The moment's snapshot, and its doubts if the log has any sentence that could cast one."""
        ledger, history = self._ledger, History(self._ledger.cache)
        step, time = at if isinstance(at, int) else self._log.last, at if isinstance(at, datetime) else None
        vocabulary = Vocabulary(history, self._log, step)
        others = []
        if next(history.names(SPELLINGS), None) is not None:
            from pybrain.ask.world_facts import WorldFacts

            others.append(WorldFacts(ledger.world, history, vocabulary, ledger.corrections.at(step).aliases, step, at))
        snapshot = Snapshot(self._store, step, time, others=others, background=_everyday, cite=self._log.cite)
        if not (vocabulary.has_unread or self._store.has_sentences):
            return snapshot, None
        from pybrain.ask.outdated import Doubts

        return snapshot, Doubts(self._log, snapshot, history, vocabulary)


def _everyday(relations: Iterable[str]) -> tuple[Entry, ...]:
    """It says nothing of kinds, so a taxonomy does not load the grammar."""
    if any(relation not in (IS_A, DISJOINT_WITH) and relation in _everyday_relations() for relation in relations):
        from pybrain.language import everyday_theory

        return everyday_theory()
    return ()


@cache
def _everyday_relations() -> frozenset[str]:
    from pybrain.language.everyday import EVERYDAY_RELATIONS

    return frozenset(map(relation_key, EVERYDAY_RELATIONS))
