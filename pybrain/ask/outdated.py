"""A fact holds until it is retracted. But a later sentence may show that it should have been, and casts doubt."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile
from operator import attrgetter

from pybrain.core.context import Context
from pybrain.core.doubt import Doubt, Watch
from pybrain.model.answer import Answer, Verdict
from pybrain.reason.facts import Snapshot
from pybrain.reason.terms import IS_A, relation_key
from pybrain.records import Event, Fact, Rule
from pybrain.world.cells import LOCATION
from pybrain.world.world import World

_LATEST = 256
"""How many of a subject's latest moves, and facts of one relation, are looked through."""


def weighed(answer: Answer, context: Context, snapshot: Snapshot, world: World) -> Answer:
    """Only plausible, and citing the later sentences, if any puts a stated fact or rule of its proof in doubt."""
    if answer.verdict is not Verdict.SUPPORTED or "proof" not in answer.provenance:
        return answer
    stated = {
        step: inference.fact if inference.method == "direct" else context.log.entry(step).record
        for inference in answer.provenance["proof"].inferences
        if inference.method in ("direct", "rule") and (step := inference.evidence[0].step)
    }
    watches = (Watch(name, step) for step, record in stated.items() for name in _about(record))
    doubt = context.doubts.unread(watches, of_state=False)
    later = [one for step, record in stated.items() for one in _outdating(record, step, context, snapshot, world)]
    if later and not doubt:
        doubt = Doubt(
            "outdated", f"The sentence at step {max(later)} suggests that a fact which this rests on holds no more."
        )
    return context.doubts.cast(answer, doubt, later)


def _outdating(fact: object, step: int, context: Context, snapshot: Snapshot, world: World) -> Iterator[int]:
    """Only what was told in words goes out of date like this: a table's facts may well have several values."""
    if not isinstance(fact, Fact) or fact.negated or fact.qualifiers or fact.relation == "IS_A":
        return
    from pybrain.language.facts import opposites

    if not (relations := opposites.rival_relations(fact.relation)):
        return
    log = context.log
    rivals = list(map(log.entry, _later(snapshot, fact.subject, (fact.relation, *relations), step)))
    # If it has been said again, only what comes after that counts.
    told = [log.entry(step), *(one for one in rivals if _says(one.record, fact))]
    if not (latest := max(told, key=attrgetter("step"))).text:
        return
    for entry in rivals:
        is_apart = entry.step > latest.step and entry.text not in (None, latest.text)
        if is_apart and isinstance(entry.record, Fact) and opposites.outdates(entry.record, fact):
            yield entry.step
    if opposites.may_end_by_moving(fact):
        moves = (change.step for change in world.view.as_of(context.moment).changes(fact.subject, LOCATION))
        for entry in map(log.entry, takewhile(latest.step.__lt__, islice(moves, _LATEST))):
            if isinstance(entry.record, Event) and opposites.ends(entry.record, entry.text or "", fact):
                yield entry.step


def _later(snapshot: Snapshot, subject: str, relations: tuple[str, ...], after: int) -> Iterator[int]:
    store = snapshot.store
    for stated in filter(None, (store.indexes.get((relation_key(one), False)) for one in dict.fromkeys(relations))):
        for name in snapshot.names.group(subject):
            rows = stated.by_subject.rows(name)[-_LATEST:]
            yield from (store.steps[row] for row in rows if store.steps[row] > after and snapshot.has_fact(row))


def _says(record: object, fact: Fact) -> bool:
    return isinstance(record, Fact) and (record.relation, record.object) == (fact.relation, fact.object)


def _about(record: object) -> list[str]:
    """A fact's subject, or the kinds that a rule is about; a sentence may have either in the plural."""
    names = [record.subject] if isinstance(record, Fact) else []
    if isinstance(record, Rule):
        names = [str(premise.object) for premise in record.premises if relation_key(premise.relation) == IS_A]
    return [form for name in names for form in (name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies")]
