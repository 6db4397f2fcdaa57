"""A shortcut for the commonest question: `IS_A`, where that is nothing but stored facts that nothing can deny.

It only ever says yes. What it does not find, or finds with anything unusual about it, is left to the solver.
"""

from __future__ import annotations

from functools import lru_cache
from operator import attrgetter

from pybrain.answer import Answer, Evidence, Truth, Verdict
from pybrain.reason.facts import Snapshot
from pybrain.reason.proof import Inference, Proof
from pybrain.reason.terms import DISJOINT_WITH, IS_A, Term
from pybrain.records import Fact

_SUPPORTED, _CERTAIN = Verdict.SUPPORTED, Truth.TRUE_CERTAIN  # Finding an enum's member is slow.
_STEP = attrgetter("step")
_NO_LINEAGE = (), (), ()
_KEPT_LINEAGES = 1 << 16
_DEEP = 24
"""How far a lineage goes. A longer chain is searched for."""
_BROAD = 64
"""Past this many kinds of one name, the solver's index of objects is the quicker way."""

Lineage = tuple[tuple[Term, ...], tuple[Inference, ...], tuple[Evidence, ...]]
"""A name's kinds in turn, as far as each has only one, and the facts that say so, as inferences and as evidence."""


def is_a(snapshot: Snapshot, subject: str, kind: str, limit: int) -> Answer | None:
    """By the shortest chain of facts, if one is found among `limit` of them."""
    if not _is_plain(snapshot):
        return None
    kinds, links, evidence = snapshot.lineages.get(subject) or _lineage(snapshot, subject)
    if kind in kinds and (count := kinds.index(kind) + 1) <= limit:
        links, evidence = links[:count], evidence[:count]
    elif rows := _chain(snapshot, subject, kind, limit):
        links = tuple([_link(snapshot, row) for row in rows])
        count, evidence = len(rows), tuple([link.evidence[0] for link in links])
    else:
        return None
    if count == 1:
        method, proof = "direct", Proof(links, (0,))
    else:
        premises, last = _positions(count)
        conclusion = Inference(Fact(subject, "IS_A", kind), "transitive", (), premises)
        method, proof, evidence = "inferred", Proof((*links, conclusion), last), tuple(sorted(evidence, key=_STEP))
    provenance = {"target_step": snapshot.step, "method": method, "proof": proof}
    return Answer(_SUPPORTED, _CERTAIN, True, "yes", evidence, provenance)


def _lineage(snapshot: Snapshot, name: Term) -> Lineage:
    """It is built on that of the name's kind, which is kept: most proofs share the top of a taxonomy."""
    store, known = snapshot.store, snapshot.lineages
    if len(known) > _KEPT_LINEAGES:
        known.clear()
    row_of, objects, rows = store.shelves[IS_A, False].by_subject.terms().get, store.objects, list[int]()
    all_count = snapshot.step == store.last and not store.corrections.steps
    while name not in known and len(rows) < _DEEP and type(row := row_of(name)) is int:
        if (
            row in store.details
            or type(objects[row]) is not str
            or not (all_count or snapshot.counts(store.steps[row]))
        ):
            break
        rows.append(row)
        name = objects[row]
    kinds, links, evidence = lineage = known.get(name, _NO_LINEAGE)
    for row in reversed(rows):
        if len(kinds) == _DEEP:
            kinds, links, evidence = kinds[:-1], links[:-1], evidence[:-1]
        link = _link(snapshot, row)
        kinds, links, evidence = lineage = (objects[row], *kinds), (link, *links), link.evidence + evidence
        known[store.subjects[row]] = lineage
    return lineage


def _link(snapshot: Snapshot, row: int) -> Inference:
    store = snapshot.store
    return Inference(Fact(store.subjects[row], "IS_A", store.objects[row]), "direct", (store.cite(row),))


@lru_cache(64)
def _positions(count: int) -> tuple[tuple[int, ...], tuple[int]]:
    """Of a chain's links in its proof, and of the conclusion. Proofs share them, which spares the collector."""
    return tuple(range(count)), (count,)


def _is_plain(snapshot: Snapshot) -> bool:
    store, shelves = snapshot.store, snapshot.store.shelves
    if (IS_A, False) not in shelves or (IS_A, True) in shelves or (DISJOINT_WITH, False) in shelves:
        return False
    if IS_A in store.governed or DISJOINT_WITH in store.governed:
        return False
    for source in snapshot.others:
        if source.provides(IS_A) or source.provides(DISJOINT_WITH):
            return False
    return snapshot.step <= store.last and snapshot.time is None and not snapshot.in_force.aliases


def _chain(snapshot: Snapshot, subject: str, kind: str, limit: int) -> list[int]:
    """The rows, found breadth first."""
    store = snapshot.store
    rows_of, objects, details = store.shelves[IS_A, False].by_subject.terms().get, store.objects, store.details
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
