"""A fact holds until it is retracted. But a later sentence may show that it should have been, and casts doubt."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile
from operator import attrgetter

from msgspec.structs import replace

from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.reason.facts import Snapshot
from pybrain.reason.terms import IS_A, relation_key
from pybrain.records import Entry, Event, Fact, Rule, Unread
from pybrain.store.log import EpisodicStore
from pybrain.world.cells import LOCATION
from pybrain.world.history import History
from pybrain.world.vocabulary import CITED_DOUBTS, Vocabulary

_LATEST = 256
"""How many of a subject's latest moves, and facts of one relation, are looked through."""
_EXPLANATIONS = {
    "unread_sentence": "The sentence at step {} was not understood, and may change this.",
    "outdated": "The sentence at step {} suggests that a fact which this rests on holds no more.",
}


class Doubts:
    """Those as of one snapshot."""

    def __init__(self, log: EpisodicStore, snapshot: Snapshot, history: History, vocabulary: Vocabulary) -> None:
        self._log = log
        self._snapshot = snapshot
        self._history = history
        self._vocabulary = vocabulary

    def weighed(self, answer: Answer) -> Answer:
        """Only plausible, and citing the later sentences, if any puts a stated fact or rule of its proof in doubt."""
        if answer.verdict is not Verdict.SUPPORTED or "proof" not in answer.provenance:
            return answer
        stated = {
            step: inference.fact if inference.method == "direct" else self._log.entry(step).record
            for inference in answer.provenance["proof"].inferences
            if inference.method in ("direct", "rule") and (step := inference.evidence[0].step)
        }
        unread = set(self._unread(stated))
        outdating = {later for step, record in stated.items() for later in self._outdating(record, step)}
        if not (steps := unread or outdating):
            return answer
        reason = "unread_sentence" if unread else "outdated"
        evidence = tuple(map(self._log.cite, sorted({*unread, *outdating, *(one.step for one in answer.evidence)})))
        explanation = _EXPLANATIONS[reason].format(max(steps))
        return replace(answer, truth=Truth.PLAUSIBLE, evidence=evidence, reason=reason, explanation=explanation)

    def _unread(self, stated: dict[int, object]) -> Iterator[int]:
        """The sentences that were not understood, and mention what a record is about after it."""
        if not self._vocabulary.has_unread:
            return
        since = {name: step for step in sorted(stated, reverse=True) for name in _about(stated[step])}
        since.update({alias: since[name] for alias, name in self._snapshot.in_force.aliases.items() if name in since})
        for name, after in since.items():
            live = filter(self._snapshot.counts, self._vocabulary.mentions(name, after, self._snapshot.step))
            yield from islice((step for step in live if isinstance(self._log.entry(step).record, Unread)), CITED_DOUBTS)

    def _outdating(self, fact: object, step: int) -> Iterator[int]:
        """Only what was told in words goes out of date like this: a table's facts may well have several values."""
        if not isinstance(fact, Fact) or fact.negated or fact.qualifiers or fact.relation == "IS_A":
            return
        from pybrain.language.facts import opposites

        if not (relations := opposites.rival_relations(fact.relation)):
            return
        rivals = list(self._later(fact.subject, (fact.relation, *relations), step))
        # If it has been said again, only what comes after that counts.
        told = [self._log.entry(step), *(one for one in rivals if _says(one.record, fact))]
        if not (latest := max(told, key=attrgetter("step"))).text:
            return
        for entry in rivals:
            is_apart = entry.step > latest.step and entry.text not in (None, latest.text)
            if is_apart and isinstance(entry.record, Fact) and opposites.outdates(entry.record, fact):
                yield entry.step
        if opposites.may_end_by_moving(fact):
            moves = (change.step for change in self._history.track(fact.subject, LOCATION).back(self._snapshot.step))
            for entry in map(self._log.entry, takewhile(latest.step.__lt__, islice(moves, _LATEST))):
                if isinstance(entry.record, Event) and opposites.ends(entry.record, entry.text or "", fact):
                    yield entry.step

    def _later(self, subject: str, relations: tuple[str, ...], after: int) -> Iterator[Entry]:
        snapshot, store = self._snapshot, self._snapshot.store
        for stated in filter(None, (store.indexes.get((relation_key(one), False)) for one in dict.fromkeys(relations))):
            for name in snapshot.aliases_of.get(subject, [subject]):
                steps = (store.steps[row] for row in stated.by_subject.rows(name)[-_LATEST:])
                yield from (self._log.entry(step) for step in steps if step > after and snapshot.counts(step))


def _says(record: object, fact: Fact) -> bool:
    return isinstance(record, Fact) and (record.relation, record.object) == (fact.relation, fact.object)


def _about(record: object) -> list[str]:
    """A fact's subject, or the kinds that a rule is about; a sentence may have either in the plural."""
    names = [record.subject] if isinstance(record, Fact) else []
    if isinstance(record, Rule):
        names = [str(premise.object) for premise in record.premises if relation_key(premise.relation) == IS_A]
    return [form for name in names for form in (name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies")]
