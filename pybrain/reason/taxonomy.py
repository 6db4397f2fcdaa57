"""A shortcut for the commonest question: `IS_A`, where that is nothing but stored facts that nothing can deny.

It only ever says yes. What it does not find, or finds with anything unusual about it, is left to the solver.
"""

from __future__ import annotations

from functools import lru_cache
from operator import attrgetter

from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.reason.facts import Snapshot
from pybrain.reason.proof import Inference, Proof
from pybrain.reason.terms import DISJOINT_WITH, IS_A
from pybrain.records import Fact

_SUPPORTED, _CERTAIN = Verdict.SUPPORTED, Truth.TRUE_CERTAIN  # Finding an enum's member is slow.
_STEP = attrgetter("step")
_KEPT_LINKS = 1 << 16
_DEEP = 64
"""Past this many links, a chain may be a cycle."""
_BROAD = 64
"""Past this many kinds of one name, the solver's index of objects is the quicker way."""


def taxonomy_of(snapshot: Snapshot) -> Taxonomy | None:
    return snapshot.store.cached(Taxonomy, snapshot, lambda: Taxonomy(snapshot) if _is_plain(snapshot) else None)


class Taxonomy:
    """The `IS_A` facts of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._store = store = snapshot.store
        self._step = snapshot.step
        self._rows_of = store.indexes[IS_A, False].by_subject.terms().get
        self._is_whole = snapshot.step == store.last and not store.corrections.steps
        self._counts = snapshot.counts
        self._links: dict[int, Inference] = {}
        """By row, the facts that proofs have used. Most proofs share those at the top."""
        self._sole_links: dict[str, Inference] = {}
        """The same by name, for the names of one kind."""

    def prove(self, subject: str, kind: str, limit: int) -> Answer | None:
        """By the shortest chain of facts, if one is found among `limit` of them."""
        links: list[Inference] = []
        name, known = subject, self._sole_links.get
        # Most names are of one kind, so there is nothing to search until the chain forks.
        while link := known(name) or self._sole_link(name):
            links.append(link)
            if (name := link.fact.object) == kind or len(links) == _DEEP:  # type: ignore[assignment]
                break
        if len(links) > limit:
            return None
        if name != kind or not links:
            rest = list(map(self._link, self._search(name, kind, links, limit)))
            if not rest or not all(rest):
                return None
            links += filter(None, rest)
        if (count := len(links)) == 1:
            method, proof, evidence = "direct", Proof((links[0],), (0,)), links[0].evidence
        else:
            premises, last = _positions(count)
            conclusion = Inference(Fact(subject, "IS_A", kind), "transitive", (), premises)
            method, proof = "inferred", Proof((*links, conclusion), last)
            evidence = tuple(sorted([link.evidence[0] for link in links], key=_STEP))
        provenance = {"target_step": self._step, "method": method, "proof": proof}
        return Answer(_SUPPORTED, _CERTAIN, True, "yes", evidence, provenance)

    def _sole_link(self, name: str) -> Inference | None:
        row = self._rows_of(name)
        if type(row) is not int or not (self._is_whole or self._counts(self._store.steps[row])):
            return None
        if link := self._link(row):
            self._sole_links[name] = link
        return link

    def _link(self, row: int) -> Inference | None:
        if link := self._links.get(row):
            return link
        if len(self._links) == _KEPT_LINKS:
            self._links.clear()
            self._sole_links.clear()
        store = self._store
        subject, kind, text = store.subjects[row], store.objects[row], store.texts[row]
        if row in store.details or type(kind) is not str:
            return None
        if text and f"the {subject}".casefold() in text.casefold():  # "The cat" is not every cat.
            return None
        link = self._links[row] = Inference(Fact(subject, "IS_A", kind), "direct", (store.cite(row),))
        return link

    def _search(self, subject: str, kind: str, before: list[Inference], limit: int) -> list[int]:
        """The rows that continue the links `before`, which end at the `subject`. They are found breadth first."""
        store, limit = self._store, limit - len(before)
        reached = {link.fact.object: -1 for link in before}
        frontier = [subject]
        for name in frontier:
            found = self._rows_of(name, ())
            rows = (found,) if isinstance(found, int) else found
            if (limit := limit - len(rows)) < 0 or len(rows) > _BROAD:
                break
            for row in rows:
                if (target := store.objects[row]) in reached or not (self._is_whole or self._counts(store.steps[row])):
                    continue
                if row in store.details or type(target) is not str:
                    return []
                if target == kind:
                    chain = [row]
                    while name != subject:
                        chain.append(row := reached[name])
                        name = store.subjects[row]
                    return chain[::-1]
                reached[target] = row
                frontier.append(target)
        return []


@lru_cache(64)
def _positions(count: int) -> tuple[tuple[int, ...], tuple[int]]:
    """The positions of a chain's links and of its conclusion. Sharing these tuples saves garbage collection."""
    return tuple(range(count)), (count,)


def _is_plain(snapshot: Snapshot) -> bool:
    store, indexes = snapshot.store, snapshot.store.indexes
    if (IS_A, False) not in indexes or (IS_A, True) in indexes or (DISJOINT_WITH, False) in indexes:
        return False
    if IS_A in store.ruled_relations or DISJOINT_WITH in store.ruled_relations:
        return False
    if any(source.provides(IS_A) or source.provides(DISJOINT_WITH) for source in snapshot.others):
        return False
    return snapshot.moment.time is None and not snapshot.names.has_aliases
