"""The records that a page lists one by one: facts and rules, and the sentences that were not understood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pybrain.brain import Brain
from pybrain.core.ledger import Ledger
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.batch import Batch, steps_of
from pybrain.records import Entry, Fact

LISTED = 1000
CHECKED_FACTS = 500
"""Up to so many facts, each is put to the reasoner to see whether it is contradicted. That may be quadratic."""


class Listing:
    """The first of the records of some kinds that are not retracted, and a count of all."""

    def __init__(self, ledger: Ledger, *kinds: str) -> None:
        self.entries: list[Entry] = []
        self.total = 0
        self.relations: Counter[str] = Counter()
        for page, steps, rows in _live_rows(ledger, kinds):
            self.total += len(rows)
            self.relations.update(filter(None, map(page.column("relation").__getitem__, rows)))
            self.entries += (page.entry(row, steps[row]) for row in islice(rows, LISTED - len(self.entries)))


def contradictions(brain: Brain, facts: Listing) -> list[Answer] | None:
    """The conflicting answers about stored facts, one for each body of evidence. None if that is too much work."""
    if facts.total > CHECKED_FACTS:
        return None
    found: dict[frozenset[int], Answer] = {}
    for entry in facts.entries:
        fact = entry.record
        assert isinstance(fact, Fact)
        answer = brain.reasoner.fact_exists(fact.subject, fact.relation, fact.object, qualifiers=fact.qualifiers)
        if answer.truth is Truth.UNKNOWN_TIMEOUT:
            return None
        if answer.verdict is Verdict.CONFLICTING:
            found.setdefault(frozenset(evidence.step for evidence in answer.evidence), answer)
    return list(found.values())


def _live_rows(ledger: Ledger, kinds: tuple[str, ...]) -> Iterator[tuple[Batch, range, list[int]]]:
    log, retracts = ledger.log, ledger.corrections.retracts
    for number in log.pages_with(kinds):
        page, steps = log.scan(number), steps_of(number)
        rows = [row for row, kind in enumerate(page.columns["kind"]) if kind in kinds]
        if retracts(steps[0], steps[-1], log.last):
            rows = [row for row in rows if not retracts(steps[row], steps[row], log.last)]
        yield page, steps, rows
