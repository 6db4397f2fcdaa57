"""The values and facts that hold of a name at a moment, those that held before, and those that are planned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.names import NAMING
from pybrain.model.answer import Detail, Truth, Verdict, own_words
from pybrain.model.queries import Claim, Lookup
from pybrain.model.times import TICK_OFFSET, from_micros
from pybrain.model.wording import describe_record
from pybrain.records import Event, Fact
from pybrain.store.tracks import Change, position_of
from pybrain.world.cells import ALIVE, INVENTORY

_LATEST = 100
"""How many of a name's facts of one relation, or earlier values of one attribute, are taken."""
_SOONEST = 10_000
"""How many plans are taken."""


class Topic(NamedTuple):
    """An attribute or a fact that is recorded of a name, with the query that tells whether it still holds."""

    words: str
    step: int
    query: Lookup | Claim

    def detail(self, router: QueryRouter, context: Context) -> Detail | None:
        """None if the answer is unsupported, a denial or out of date."""
        answer, query, words = router.answer(self.query, context), self.query, self.words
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
        change = next(_first_settings(world.changes(name, attribute)), None) or world.latest(name, attribute)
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


def earlier_values(router: QueryRouter, name: str, context: Context) -> list[Detail]:
    """The name's superseded values, the latest first."""
    world = router.views.world.view.as_of(context.moment)
    ended = [
        (following, _value_detail(name, attribute, change.value, change.step, context))
        for attribute in world.attributes()
        for following, change in islice(pairwise(_first_settings(world.changes(name, attribute))), _LATEST)
        if attribute != ALIVE and not isinstance(change.value, tuple | None)
    ]
    ended.sort(key=lambda pair: position_of(pair[0]), reverse=True)
    return [replace(detail, until=_since(following.step, context)) for following, detail in ended]


def plans(context: Context) -> Iterator[tuple[set[object], Detail]]:
    """The events and facts that are dated ahead of the clock, the soonest first, each with the names in it.

    Only the present has plans.
    """
    log, moment = context.log, context.moment
    if not (moment.is_now and moment.before):
        return
    now = moment.before[0] - TICK_OFFSET
    ahead = sorted(
        (time, step)
        for steps, batch in log.batches(("event", "fact"), 0, moment.known, ("time",))
        for step, time in zip(steps, batch.columns.get("time", ()), strict=False)
        if time is not None and time >= now
    )
    for _, step in ahead[:_SOONEST]:
        if context.counts(step) or context.corrections.is_retracted(step, moment.known):
            continue
        names = {context.names.canonical(log.cell(step, role)) for role in NAMING}
        match record := log.entry(step).record:
            case Event(action="sets", object=str(attribute)):
                yield names, _value_detail(record.actor, attribute, record.value, step, context)
            case Event():
                yield names, _record_detail(own_words(log.cite(step)), record.action, record, step, context)
            case Fact():
                yield names, _record_detail(describe_record(record), record.relation, record, step, context)


def _first_settings(changes: Iterable[Change]) -> Iterator[Change]:
    """The earliest of each run of changes to one value, since repeating a value does not make it newer."""
    made = (change for change in changes if not change.tried)
    return (min(run, key=position_of) for _, run in groupby(made, lambda one: (type(one.value), one.value)))


def _value_detail(name: str, attribute: str, value: object, step: int, context: Context) -> Detail:
    return _record_detail(f"{name} {attribute} = {'none' if value is None else value}", attribute, value, step, context)


def _record_detail(words: str, attribute: str, value: object, step: int, context: Context) -> Detail:
    evidence, doubt = (context.log.cite(step),), context.doubts.records([step])
    return Detail(words, attribute, value, evidence, step, _since(step, context), doubt=doubt and doubt.reason)


def _since(step: int, context: Context) -> datetime | None:
    written = context.log.cell(step, "written")
    return context.log.cite(step).time or (None if written is None else from_micros(written))
