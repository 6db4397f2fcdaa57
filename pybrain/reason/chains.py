"""A shortcut for the commonest question: a relation that is nothing but its stored facts, such as a taxonomy.

It only ever says yes. Whatever it does not find, or finds with anything unusual about it, is left to the solver.
"""

from __future__ import annotations

from operator import attrgetter

from pybrain.answer import Answer, Truth, Verdict
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.program import Program
from pybrain.reason.proof import Inference, Proof
from pybrain.reason.snapshot import Snapshot
from pybrain.reason.terms import DISJOINT_WITH, IS_A, relation_key
from pybrain.records import Fact

_BROAD = 64
"""Past this many facts about one name, the solver's index of objects is the quicker way."""

_step = attrgetter("step")


def plain_chain(
    snapshot: Snapshot, plugins: PluginRegistry, subject: str, relation: str, object: str, limit: int
) -> Answer | None:
    """The shortest chain of facts from `subject` to `object`, if one is found among `limit` of them."""
    key = relation_key(relation)
    try:
        program = snapshot.plain[key, plugins, plugins.revision]
    except KeyError:
        program = snapshot.plain[key, plugins, plugins.revision] = _plain_program(snapshot, plugins, key)
    if program is None:
        return None
    transitive = program.properties.has(key, "transitive")
    if not (rows := _search(snapshot, key, subject, object, transitive, limit)):
        return None
    store = snapshot.store
    subjects, objects = store.subjects, store.objects
    evidence = [store.cite(row, False) for row in rows]
    inferences = [
        Inference(Fact(subjects[row], relation, objects[row]), "direct", (cited,))
        for row, cited in zip(rows, evidence, strict=True)
    ]
    if len(rows) > 1:
        declared, _ = program.properties.grounds(key, "transitive")
        inferences.append(Inference(Fact(subject, relation, object), "transitive", declared, tuple(range(len(rows)))))
        evidence += [cited for cited in declared if cited.step]
        evidence.sort(key=_step)
    proof = Proof(tuple(inferences), (len(inferences) - 1,))
    provenance = {"target_step": snapshot.step, "method": "inferred" if rows[1:] else "direct", "proof": proof}
    return Answer(Verdict.SUPPORTED, Truth.TRUE_CERTAIN, True, "yes", tuple(evidence), provenance)


def _plain_program(snapshot: Snapshot, plugins: PluginRegistry, relation: str) -> Program | None:
    """The program, if nothing in it or in the snapshot can deny a fact of the relation."""
    shelves = snapshot.store.shelves
    if (relation, False) not in shelves or (relation, True) in shelves or snapshot.in_force.aliases or snapshot.time:
        return None
    if snapshot.step > snapshot.store.last:
        return None
    program = snapshot.program((relation,), plugins)
    properties = program.properties
    for one in (relation, DISJOINT_WITH) if relation == IS_A else (relation,):
        if program.concludes(one) or any(source.provides(one) for source in snapshot.others):
            return None
    if plugins.is_computable(relation) or (relation == IS_A and snapshot.provides(DISJOINT_WITH)):
        return None
    if properties.has(relation, "asymmetric") or properties.has(relation, "single_valued"):
        return None
    return None if properties.has(relation, "transitive") and properties.grounds(relation, "transitive")[1] else program


def _search(snapshot: Snapshot, relation: str, subject: str, object: str, transitive: bool, limit: int) -> list[int]:
    """The rows of the chain, found breadth first."""
    store, last = snapshot.store, snapshot.step
    rows_of = store.shelves[relation, False].by_subject.terms().get
    subjects, objects, steps, details = store.subjects, store.objects, store.steps, store.details
    retracts = snapshot.in_force.retracts if store.corrections.steps else None
    reached: dict[str, int] = {}
    frontier = [subject]
    for name in frontier:
        found = rows_of(name, ())
        rows = (found,) if isinstance(found, int) else found
        if (limit := limit - len(rows)) < 0 or len(rows) > _BROAD:
            break
        for row in rows:
            step, target = steps[row], objects[row]
            if step > last or target in reached or (retracts and retracts(step, step)):
                continue
            if row in details or type(target) is not str:
                return []
            if target == object:
                chain = [row]
                while name != subject:
                    chain.append(row := reached[name])
                    name = subjects[row]
                return chain[::-1]
            if transitive:
                reached[target] = row
                frontier.append(target)
    return []
