"""A shortcut for the commonest question: `IS_A`, where that is nothing but stored facts that nothing can deny.

It only ever says yes. What it does not find, or finds with anything unusual about it, is left to the solver.
"""

from __future__ import annotations

from functools import lru_cache

from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.reason.facts import Snapshot
from pybrain.reason.proof import Inference, Proof
from pybrain.reason.terms import DISJOINT_WITH, IS_A
from pybrain.records import Fact

_SUPPORTED, _CERTAIN = Verdict.SUPPORTED, Truth.TRUE_CERTAIN  # Finding an enum's member is slow.
_KEPT_LINKS = 1 << 16
_BROAD = 64
"""Past this many kinds of one name, the solver's index of objects is the quicker way."""


def is_a(snapshot: Snapshot, subject: str, kind: str, limit: int) -> Answer | None:
    """By the shortest chain of facts, if one is found among `limit` of them."""
    if snapshot.is_taxonomy is None:
        snapshot.is_taxonomy = _is_plain(snapshot)
    if not snapshot.is_taxonomy or not (rows := _chain(snapshot, subject, kind, limit)):
        return None
    store, links = snapshot.store, snapshot.links
    if len(links) > _KEPT_LINKS:
        links.clear()
    inferences = []
    for row in rows:
        if (link := links.get(row)) is None:
            if (text := store.texts[row]) and f"the {store.subjects[row]}".casefold() in text.casefold():
                return None  # "The cat" is not every cat.
            link = links[row] = Inference(
                Fact(store.subjects[row], "IS_A", store.objects[row]), "direct", (store.cite(row),)
            )
        inferences.append(link)
    if (count := len(rows)) == 1:
        method, proof, evidence = "direct", Proof((inferences[0],), (0,)), inferences[0].evidence
    else:
        premises, last = _positions(count)
        conclusion = Inference(Fact(subject, "IS_A", kind), "transitive", (), premises)
        method, proof = "inferred", Proof((*inferences, conclusion), last)
        rows.sort()
        evidence = tuple([links[row].evidence[0] for row in rows])
    provenance = {"target_step": snapshot.step, "method": method, "proof": proof}
    return Answer(_SUPPORTED, _CERTAIN, True, "yes", evidence, provenance)


@lru_cache(64)
def _positions(count: int) -> tuple[tuple[int, ...], tuple[int]]:
    """The positions of a chain's links and of its conclusion. Sharing these tuples saves garbage collection."""
    return tuple(range(count)), (count,)


def _is_plain(snapshot: Snapshot) -> bool:
    store, indexes = snapshot.store, snapshot.store.indexes
    if (IS_A, False) not in indexes or (IS_A, True) in indexes or (DISJOINT_WITH, False) in indexes:
        return False
    if IS_A in store.governed or DISJOINT_WITH in store.governed:
        return False
    for source in snapshot.others:
        if source.provides(IS_A) or source.provides(DISJOINT_WITH):
            return False
    return snapshot.moment.time is None and not snapshot.names.has_aliases


def _chain(snapshot: Snapshot, subject: str, kind: str, limit: int) -> list[int]:
    """The rows, found breadth first."""
    store = snapshot.store
    rows_of, objects, details = store.indexes[IS_A, False].by_subject.terms().get, store.objects, store.details
    all_count = snapshot.step == store.last and not store.corrections.steps
    reached: dict[str, int] = {}
    frontier = [subject]
    for name in frontier:
        found = rows_of(name, ())
        rows = (found,) if isinstance(found, int) else found
        if (limit := limit - len(rows)) < 0 or len(rows) > _BROAD:
            break
        for row in rows:
            if (target := objects[row]) in reached or not (all_count or snapshot.counts(store.steps[row])):
                continue
            if row in details or type(target) is not str:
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
