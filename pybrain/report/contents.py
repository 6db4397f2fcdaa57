"""What a log holds: its counts, and the records that a page lists one by one."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache, cached_property
from itertools import compress, count
from typing import Any

from pybrain.brain import Brain
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.records import Entry, Fact, Value
from pybrain.world import Entity, Item, State

LISTED = 1000
CHECKED_FACTS = 500
"""Up to so many facts, each is put to the reasoner to see whether it is contradicted. That may be quadratic."""


class Contents:
    """Retracted records count too: they are part of the past that the timeline shows."""

    def __init__(self, brain: Brain) -> None:
        self._brain, self.column = brain, cache(brain.log.column)
        self.kinds = Counter(self.column("kind"))
        self._is_event = [kind == "event" for kind in self.column("kind")]
        self.plausible_events = sum(map(bool, self.of_events("plausible")))
        self.unsure_events = sum(timing not in (None, "local") for timing in self.of_events("timing"))
        """Those whose time does not settle their place in the order."""
        times = list(filter(None, self.column("time")))
        self.period = (min(times), max(times)) if times else None
        self.owners = brain.attributes()
        """The names that have had each attribute."""
        is_set = (action == "sets" for action in self.of_events("action"))
        self.assigned = [key for key, _ in Counter(compress(self.of_events("object"), is_set)).most_common()]
        """The attributes that events set, the commonest first."""

    @cached_property
    def seconds(self) -> list[float | None]:
        """By step, since 1970."""
        return [None, *(time and time.timestamp() for time in self.column("time"))]

    def of_events(self, field: str) -> list[Any]:
        return list(compress(self.column(field), self._is_event)) if self.kinds["event"] else []

    def steps(self, *kinds: str) -> list[int]:
        if self.kinds.keys().isdisjoint(kinds):
            return []
        return list(compress(count(1), map(kinds.__contains__, self.column("kind"))))

    def listing(self, *kinds: str) -> tuple[list[int], list[Entry]]:
        """The steps of these kinds that are not retracted, and the first of their records."""
        steps = self.steps(*kinds)
        if self.kinds["retraction"]:
            steps = [step for step in steps if not self._brain.retracted_by(step)]
        return steps, self._brain.log.get_many(steps[:LISTED])


def values_of(state: State) -> dict[str, dict[str, Value]]:
    """For the location and each attribute of the user's own, the names that have a value of it."""
    values = defaultdict[str, dict[str, Value]](dict)
    named: list[tuple[str, Entity | Item]] = [*state.items.items(), *state.entities.items()]
    for name, one in named:
        for attribute, value in (("location", one.location), *one.attributes.items()):
            if value is not None:
                values[attribute][name] = value
    return values


def contradictions(brain: Brain, facts: list[Entry]) -> list[Answer] | None:
    """The conflicting answers about stored facts, one for each body of evidence. None if that is too much work."""
    if len(facts) > CHECKED_FACTS:
        return None
    found: dict[frozenset[int], Answer] = {}
    for entry in facts:
        fact = entry.record
        assert isinstance(fact, Fact)
        answer = brain.reasoner.fact_exists(fact.subject, fact.relation, fact.object, qualifiers=fact.qualifiers)
        if answer.truth is Truth.UNKNOWN_TIMEOUT:
            return None
        if answer.verdict is Verdict.CONFLICTING:
            found.setdefault(frozenset(evidence.step for evidence in answer.evidence), answer)
    return list(found.values())
