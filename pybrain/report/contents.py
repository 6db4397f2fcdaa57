"""What a log holds: its counts, and the records that a page lists one by one."""

from __future__ import annotations

from collections import Counter
from itertools import compress, count

from pybrain.brain import Brain
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.records import Entry, Fact

LISTED = 1000
CHECKED_FACTS = 500
"""Up to so many facts, each is put to the reasoner to see whether it is contradicted. That may be quadratic."""


class Contents:
    """Retracted records count too: they are part of the past that the timeline shows."""

    def __init__(self, brain: Brain) -> None:
        self._brain, self._column = brain, brain.log.column("kind")
        self.kinds = Counter(self._column)
        self.plausible_events = list(compress(self._column, brain.log.column("plausible"))).count("event")
        times = list(filter(None, brain.log.column("time")))
        self.period = (min(times), max(times)) if times else None

    def steps(self, *kinds: str) -> list[int]:
        if self.kinds.keys().isdisjoint(kinds):
            return []
        return list(compress(count(1), map(kinds.__contains__, self._column)))

    def listing(self, *kinds: str) -> tuple[list[int], list[Entry]]:
        """The steps of these kinds that are not retracted, and the first of their records."""
        steps = self.steps(*kinds)
        if self.kinds["retraction"]:
            steps = [step for step in steps if not self._brain.retracted_by(step)]
        return steps, self._brain.log.get_many(steps[:LISTED])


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
