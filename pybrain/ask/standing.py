"""The values and facts that hold of a name at a moment, those that held before, and those that are planned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby, islice, pairwise, takewhile
from operator import itemgetter
from typing import NamedTuple

from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.moment import Moment
from pybrain.model.answer import Detail, Truth, Verdict
from pybrain.model.queries import Claim, Lookup
from pybrain.model.times import from_micros
from pybrain.model.wording import describe_record
from pybrain.records import Fact
from pybrain.store.tracks import Change, position_of
from pybrain.world.cells import ALIVE, INVENTORY

_LATEST = 100
"""How many of a name's facts of one relation, or earlier values of one attribute, are taken."""


class Topic(NamedTuple):
    """Something that is recorded of a name. Whether it still holds, and how surely, takes a question."""

    words: str
    step: int
    query: Lookup | Claim

    def settled(self, router: QueryRouter, context: Context) -> Detail | None:
        """None if the answer is unsupported, a denial or out of date."""
        answer, query, words = router.settle(self.query, context), self.query, self.words
        is_conflicting = answer.verdict is Verdict.CONFLICTING
        if not is_conflicting and (answer.verdict is Verdict.UNSUPPORTED or answer.reason == "outdated"):
            return None
        if isinstance(query, Lookup):
            attribute, value = query.attribute, answer.value
            words = words if is_conflicting else f"{words} = {answer.text}"
        elif is_conflicting or answer.value is True:
            attribute, value = query.fact.relation, query.fact
        else:
            return None
        doubt = "conflicting" if is_conflicting else answer.reason if answer.truth is Truth.PLAUSIBLE else None
        return Detail(words, attribute, value, answer.evidence, self.step, _since(self.step, context), doubt=doubt)


def topics(router: QueryRouter, name: str, context: Context) -> Iterator[Topic]:
    """`name` is a stored one, and no alias."""
    views = router.views
    world = views.world.view.as_of(context.moment)
    for attribute in (*sorted(world.attributes()), INVENTORY):
        change = next(_beginnings(world.changes(name, attribute)), None) or world.latest(name, attribute)
        if change and not (attribute == ALIVE and change.value is True):
            yield Topic(f"{name} {attribute}", change.step, Lookup(name, attribute))
    if not views.ledger.current(views.relations).stated:
        return
    snapshot = router.knowledge.snapshot(context)
    indexes = (index for stated in snapshot.store.indexes.values() for index in (stated.by_subject, stated.by_object))
    rows = {row for index in indexes for one in context.names.group(name) for row in index.rows(one)[-_LATEST:]}
    for row in filter(snapshot.has_fact, sorted(rows)):
        if isinstance(fact := views.log.entry(step := snapshot.store.steps[row]).record, Fact):
            yield Topic(describe_record(fact), step, Claim(fact))


def earlier(router: QueryRouter, name: str, context: Context) -> list[Detail]:
    """The values that others have taken the place of, the latest first."""
    world = router.views.world.view.as_of(context.moment)
    ended = [
        (position_of(following), _given(name, attribute, change, context, _since(following.step, context)))
        for attribute in world.attributes()
        for following, change in islice(pairwise(_beginnings(world.changes(name, attribute))), _LATEST)
        if attribute != ALIVE and not isinstance(change.value, tuple | None)
    ]
    return [detail for _, detail in sorted(ended, key=itemgetter(0), reverse=True)]


def plans(router: QueryRouter, name: str, context: Context) -> list[Detail]:
    """The values that are dated ahead of the clock, the soonest first. Seen from another time, there are none."""
    if not context.moment.is_now:
        return []
    now, ever = map(router.views.world.view.as_of, (context.moment, Moment(context.moment.known)))
    ahead = [
        (position_of(change), _given(name, attribute, change, context))
        for attribute in ever.attributes()
        for change in takewhile(lambda one: not now.has_happened(position_of(one)), ever.changes(name, attribute))
        if not (change.tried or isinstance(change.value, tuple) or (attribute == ALIVE and change.value is True))
    ]
    return [detail for _, detail in sorted(ahead, key=itemgetter(0))]


def _beginnings(changes: Iterable[Change]) -> Iterator[Change]:
    """Of changes that run backwards, those that gave another value: to say it again does not make it newer."""
    made = (change for change in changes if not change.tried)
    return (min(run, key=position_of) for _, run in groupby(made, lambda one: (type(one.value), one.value)))


def _given(name: str, attribute: str, change: Change, context: Context, until: datetime | None = None) -> Detail:
    step, value, doubt = change.step, change.value, context.doubts.records([change.step])
    words, evidence = f"{name} {attribute} = {'none' if value is None else value}", (context.log.cite(step),)
    return Detail(words, attribute, value, evidence, step, _since(step, context), until, doubt and doubt.reason)


def _since(step: int, context: Context) -> datetime | None:
    given = (context.log.cell(step, column) for column in ("time", "written"))
    return next((from_micros(time) for time in given if time is not None), None)
