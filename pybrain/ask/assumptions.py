"""A question under assumptions, which leave the brain as it was.

Facts become a layer. Events, rules and declarations are written to a copy of the log, which is then thrown away.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.corrections import to_ranges
from pybrain.core.moment import Moment
from pybrain.core.names import AmbiguousName
from pybrain.errors import InputError, InputTypeError
from pybrain.language import StoryReader
from pybrain.model.answer import Answer, Evidence
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings
from pybrain.model.names import exact
from pybrain.model.queries import Question
from pybrain.model.times import TICK_OFFSET, from_micros
from pybrain.model.values import checked_text
from pybrain.model.wording import listed
from pybrain.reason import Proof, Reasoner, TheoryLayer, TheoryStack
from pybrain.reason.scope import Scope
from pybrain.reason.terms import relation_key
from pybrain.records import KINDS, Declaration, Entry, Event, Fact, Retraction, Rule, Unread
from pybrain.views import Views
from pybrain.write.writer import Writer

if TYPE_CHECKING:
    from pybrain.language import Grammar

_SOURCE = "assumed"
_STEP = re.compile(r"\b[Ss]tep ([0-9]+)(?= [a-z])")


def ask_assuming(
    router: QueryRouter, question: Question, context: Context, assume: object, grammar: Grammar | None
) -> Answer:
    snapshot = router.knowledge.snapshot(context)
    stored, general = snapshot.catalogue, list(filter(snapshot.holds, snapshot.store.rules))
    scope = Scope(snapshot, router.reasoner.plugins, (), TheoryStack(), router.reasoner.config)
    reader, layers, entries, assumed = StoryReader(grammar), [], [], []
    for one in _checked_assumptions(assume):
        if isinstance(one, str) and exact(one) not in stored.layers:
            said = [_with_stored_names(entry, scope) for entry in reader.read(one.splitlines())]
            if unread := [entry.record.text for entry in said if isinstance(entry.record, Unread)]:
                known = f", and the stored layers are: {listed(stored.layers)}" if stored.layers else ""
                raise InputError(f"the assumption {unread[0]!r} was not understood{known}")
            layers += _layers(said, snapshot.store.relation_names)
            entries += said
            assumed.append(exact(one))
        else:
            layers.append(stored.layer(one) if isinstance(one, str) else one)
            assumed.append(f"the layer {layers[-1].name}")
    if written := _entries_to_write(entries, general):
        if displaced := _overridden_rules(entries, general):
            written.insert(0, Entry(record=Retraction(to_ranges(displaced))))
        answer = _ask_in_copy(router, written, layers, question, context.moment)
    else:
        answer = router.under(layers).ask(question, context)
    answer.provenance["assumed"] = assumed
    return answer


def _checked_assumptions(assume: object) -> list[str | TheoryLayer]:
    given: list[Any] = (
        list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str | bytes) else [assume]
    )
    for one in given:
        if not isinstance(one, str | TheoryLayer):
            raise InputTypeError(f"an assumption must be text or a TheoryLayer, not {type(one).__name__}")
        if isinstance(one, str) and not any(map(str.isalnum, checked_text(one, "an assumption"))):
            raise InputError("an assumption is empty")
    return given


def _with_stored_names(entry: Entry, scope: Scope) -> Entry:
    """Spells an event's names as they are stored, or an assumption about "mary" would leave Mary as she was."""
    if not isinstance(event := entry.record, Event):
        return entry
    roles = ["subject", "resolved_subject", "recipient"]
    if event.action != "sets":
        roles.append("object")
    try:
        names = {role: scope.read(name) for role in roles if (name := getattr(event, role))}
    except AmbiguousName as ambiguous:
        raise InputError(f"in the assumption, {ambiguous.cause}") from None
    return replace(entry, record=replace(event, **names))


def _layers(said: Sequence[Entry], stated: Container[str]) -> list[TheoryLayer]:
    """A layer for each sentence with facts, so that a later sentence prevails.

    An event that sets an attribute gets one too if facts have `stated` that relation, since it has to hide those.
    """
    single = _single_valued(said)
    facts: dict[str, list[Fact]] = {}
    for entry in said:
        record = entry.record
        if isinstance(record, Event) and record.action == "sets" and relation_key(str(record.object)) in stated:
            record = Fact(record.actor, str(record.object), record.value)
        if isinstance(record, Fact) and not entry.plausible:
            facts.setdefault(entry.text or _SOURCE, []).append(record)
    layers = []
    for sentence, own in facts.items():
        values = [one for one in own if not one.negated and relation_key(one.relation) in single]
        layers.append(TheoryLayer(sentence, tuple(own), tuple(replace(one, object="?any") for one in values)))
    return layers


def _single_valued(said: Sequence[Entry]) -> set[str]:
    records = (entry.record for entry in said)
    return {
        relation_key(one.relation)
        for one in records
        if isinstance(one, Declaration) and one.property == "single_valued"
    }


def _entries_to_write(said: Sequence[Entry], general: Sequence[Entry]) -> list[Entry]:
    """The entries that need a copy of the log: all but plain facts, and declarations that the log has already.

    A fact is not plain if it is only plausible, or casts doubt on the world's state.
    """
    declared = {entry.record for entry in general if isinstance(entry.record, Declaration)}
    return [
        entry
        for entry in said
        if entry.plausible
        or entry.unsettles
        or not (isinstance(entry.record, Fact) or (isinstance(entry.record, Declaration) and entry.record in declared))
    ]


def _overridden_rules(said: Sequence[Entry], general: Sequence[Entry]) -> list[int]:
    """The steps of the rules that give the same things another value of a single-valued relation, or the opposite."""
    single = _single_valued([*said, *general])

    def displaces(new: Rule, old: Rule) -> bool:
        claim, stored = new.conclusion, old.conclusion
        if not (claim.negated or stored.negated) and relation_key(claim.relation) in single:
            stored = replace(stored, object=claim.object)
        return new.premises == old.premises and claim == replace(stored, negated=claim.negated)

    rules = [entry.record for entry in said if isinstance(entry.record, Rule)]
    return [
        old.step for old in general if isinstance(old.record, Rule) and any(displaces(new, old.record) for new in rules)
    ]


def _ask_in_copy(
    router: QueryRouter, entries: list[Entry], layers: list[TheoryLayer], question: Question, moment: Moment
) -> Answer:
    if moment.before and moment.time is None and not moment.is_now:
        raise InputError("events and rules can be assumed now, at a step or at a time, but not at a window of events")
    log, reasoner = router.views.log, router.reasoner
    now = from_micros(moment.before[0] - TICK_OFFSET - 1 if moment.before and moment.is_now else log.now())
    time = None if moment.time is None else from_micros(moment.time)
    copy = Views(None, router.views.domain, clock=lambda: now)

    def fill() -> None:
        for _, page in log.batches(KINDS, last=moment.known):
            # The copy adds to its last page in place.
            copy.ledger.add(
                Batch(page.size, {name: column[:] for name, column in page.columns.items()}), None, is_copy=True
            )
        writer = Writer(copy, _SOURCE, Findings(_SOURCE), pronouns=False)
        writer.add(writer.admit(Batch.of_entries(_timed(entry, time) for entry in entries)))

    with copy.log:
        copy.ledger.write(fill)
        supposing = QueryRouter(copy, reasoner.config)
        supposing.reasoner = Reasoner(supposing.knowledge, plugins=reasoner.plugins, config=reasoner.config)
        context = copy.ledger.context(replace(moment, known=copy.log.last))
        return _without_steps_after(moment.known, copy.ledger.read(supposing.under(layers).ask, question, context))


def _timed(entry: Entry, time: datetime | None) -> Entry:
    """An event that is assumed at a time happens at that time."""
    if isinstance(event := entry.record, Event) and event.time is None:
        return replace(entry, record=replace(event, time=time))
    return entry


def _without_steps_after(last: int, answer: Answer) -> Answer:
    """What was assumed is in no log: it is no evidence, and has step 0 in the proof."""

    def unnumbered(cited: Evidence) -> Evidence:
        return replace(cited, step=0, line=None) if cited.step > last else cited

    def marked(step: re.Match[str]) -> str:
        return f"{step[0]}, which is assumed," if int(step[1]) > last else step[0]

    provenance = answer.provenance
    if isinstance(proof := provenance.get("proof"), Proof):
        inferences = (replace(one, evidence=tuple(map(unnumbered, one.evidence))) for one in proof.inferences)
        provenance["proof"] = replace(proof, inferences=tuple(inferences))
    if "target_step" in provenance:
        provenance["target_step"] = min(provenance["target_step"], last)
    explanation = answer.explanation and _STEP.sub(marked, answer.explanation)
    return replace(answer, evidence=tuple(one for one in answer.evidence if one.step <= last), explanation=explanation)
