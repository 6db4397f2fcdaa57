"""A fact holds until it is retracted, but an answer that rests on it is doubted if a later record may supersede it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, takewhile
from operator import attrgetter
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from pybrain.core.context import Context
from pybrain.core.doubt import Doubt, Watch
from pybrain.language.facts import supersession
from pybrain.language.lexicon import ADJECTIVES
from pybrain.model.answer import Answer, Verdict
from pybrain.model.nouns import noun_forms, occurs_after
from pybrain.model.validation import is_variable
from pybrain.reason.facts import Snapshot
from pybrain.reason.terms import IS_A, relation_key
from pybrain.records import Entry, Event, Fact, Rule
from pybrain.world.cells import ALIVE, HELD_BY, LOCATION
from pybrain.world.nesting import may_overlap
from pybrain.world.world import World

K = TypeVar("K")
V = TypeVar("V")

_MOST_RECENT = 256
"""How many of a name's latest moves, and of the latest facts of one relation, are looked through."""


class _Statement(NamedTuple):
    """A fact, or a rule as a fact about whatever fits its premises."""

    position: tuple[int, int]
    fact: Fact
    sentence: str
    """Empty unless it was told in English."""
    write: tuple[object, object]
    """Equal for the records of one call or one reading of a file."""

    @property
    def step(self) -> int:
        return self.position[1]


def doubt_if_outdated(answer: Answer, context: Context, snapshot: Snapshot, world: World) -> Answer:
    """The answer as only plausible, citing the later records, if any may supersede a fact or a rule of its proof."""
    if answer.verdict is not Verdict.SUPPORTED or "proof" not in answer.provenance:
        return answer
    records, is_list = _LaterRecords(context, snapshot, world), "solutions" in answer.provenance
    told: dict[int, _Statement] = {}
    later: list[int] = []
    doubt = None
    for one in answer.provenance["proof"].inferences:
        if one.method in ("direct", "rule") and (step := one.evidence[0].step):
            if step not in told:
                told[step] = records.last_restatement(step)
                later += records.outdating(told[step])
            if isinstance(rule := context.log.entry(step).record, Rule) and (sentence := told[step].sentence):
                if one.fact.relation not in ("IS", "IS_A"):  # One member may have been told to be an exception.
                    later += records.replacing(told[step]._replace(fact=supersession.canonical(one.fact)), "subject")
                if supersession.may_not_be_a_person(rule, sentence, one.fact.subject):
                    doubt = Doubt("kind_or_individual", f"It takes a rule about people to hold of {one.fact.subject}.")
    asked = {value for solution in answer.provenance.get("solutions", ()) for value in solution.values()}
    for statement in told.values():
        if statement.fact.subject in asked and (other := records.overlapping_place(statement)):
            doubt = Doubt("alternatives", f"{other} may lie in {statement.fact.object}, and add to this.")
        elif other := records.other_name(statement):
            doubt = Doubt("short_name", f"{statement.fact.subject} is also called {other}; an alias would join them.")
    if later:
        doubt = Doubt("outdated", f"Step {max(later)} suggests that a fact which this rests on holds no more.")
    every = sorted((watch for one in told.values() for watch in records.watches(one, is_list)), reverse=True)
    watches = {watch.name: watch for watch in every}.values()  # The earliest for each name covers the others.
    return context.doubts.cast(answer, context.doubts.unread(watches, of_state=False) or doubt, later)


def superseding(step: int, context: Context, snapshot: Snapshot, world: World) -> int | None:
    """The latest record that suggests that a fact holds no more."""
    records = _LaterRecords(context, snapshot, world)
    return max(records.outdating(records.last_restatement(step)), default=None)


class _LaterRecords:
    """What came after the statements of one proof."""

    def __init__(self, context: Context, snapshot: Snapshot, world: World) -> None:
        self._context = context
        self._log = context.log
        self._snapshot = snapshot
        self._world = world
        self._statements: dict[int, _Statement] = {}
        self._found: dict[tuple[object, ...], list[_Statement]] = {}

    def last_restatement(self, step: int) -> _Statement:
        """The latest statement of the same fact, since only what comes after that can outdate it."""
        told = self._statement(step)
        later = self._later_statements(
            told, told.fact.relation, "subject", told.fact.subject, negated=told.fact.negated
        )
        return next((one for one in later if one.fact == told.fact and (one.sentence or not told.sentence)), told)

    def watches(self, told: _Statement, is_list: bool) -> Iterator[Watch]:
        """The words to look for in unread sentences: a fact's names or a rule's kinds, singular and plural.

        An adjective or a kind that is a fact's object is left out, since many things share it.
        """
        fact, record = told.fact, self._log.entry(told.step).record
        premises = record.premises if isinstance(record, Rule) else ()
        names = [str(one.object) for one in premises if relation_key(one.relation) == IS_A]
        if not premises:
            names.append(fact.subject)
        is_name = fact.relation != "IS_A" and fact.object not in ADJECTIVES and not is_variable(fact.object)
        if isinstance(fact.object, str) and fact.object and is_name:
            names.append(fact.object)
        forms = (form for name in names for form in noun_forms(name.lower()))
        for name in (*names, *forms, *(supersession.change_phrases(fact) if told.sentence else ())):
            yield Watch(name, told.step)
        if is_list and supersession.is_many_valued(fact):  # An earlier sentence may have had another for the list.
            words = fact.relation.replace("_", " ")
            yield from (Watch(f"{fact.subject} {words}"), Watch(f"{words} {fact.object}"))

    def outdating(self, told: _Statement) -> Iterator[int]:
        """The steps of the later records that may supersede the statement."""
        fact = told.fact
        if fact.negated:
            return
        yield from self.replacing(told, "subject")
        if supersession.may_change_hands(fact, apart=True):
            yield from self.replacing(told, "object")
        if fact.relation in supersession.MUTUAL:
            for role in ("subject", "object"):
                yield from self.replacing(told._replace(fact=supersession.inverted(fact)), role)
        for name in () if supersession.is_permanent(fact) else (fact.subject, str(fact.object)):
            for one in self._later_statements(told, "IS", "subject", name):
                if one.sentence not in ("", told.sentence) and supersession.is_an_ending(one.fact):
                    yield one.step
        for one in self._statements_about(fact.subject) if told.sentence else ():
            is_later = one.position > told.position and one.write != told.write
            if is_later and supersession.supersedes_in_other_words(one.fact, fact):
                yield one.step
        if told.sentence and self._world.has_events():
            yield from self._outdating_events(told)

    def replacing(self, told: _Statement, role: str) -> Iterator[int]:
        """The latest statement that has the same name in `role` and supersedes it. Two without a sentence both hold."""
        name = getattr(told.fact, role)
        for later in self._later_statements(told, told.fact.relation, role, str(name)):
            sentences, apart = (later.sentence, told.sentence), later.write != told.write
            rival = replace(later.fact, **{role: name})
            if sentences[0] != sentences[1] and supersession.supersedes(rival, told.fact, sentences, apart=apart):
                yield later.step
                return

    def overlapping_place(self, told: _Statement) -> str | None:
        """Another place of the same relation that may lie in this one, as Kreuzberg does in Berlin."""
        fact, store = told.fact, self._snapshot.store
        stated = store.indexes.get((relation_key(fact.relation), False))
        if not (stated and told.sentence and fact.relation.endswith("_IN") and str(fact.object)[0].isupper()):
            return None
        places = (store.objects[row] for row in stated.rows[-_MOST_RECENT:] if self._snapshot.has_fact(row))
        return next((one for one in places if one != fact.object and may_overlap(one, str(fact.object))), None)

    def other_name(self, told: _Statement) -> str | None:
        """A name that its subject is said to have too, and under which more is known."""
        for one in self._statements_about(told.fact.subject) if told.sentence else ():
            is_naming = one.fact != told.fact and supersession.gives_a_name(one.fact)
            if is_naming and (self._statements_about(name := str(one.fact.object)) or self._context.knows(name)):
                return name
        return None

    def _statements_about(self, name: str) -> list[_Statement]:
        """The latest told facts of each relation that have this subject."""
        if (key := (name,)) not in self._found:
            store, indexes = self._snapshot.store, self._snapshot.store.indexes.values()
            rows = (
                row for stated in indexes for row in stated.by_subject.rows(name)[-_MOST_RECENT:] if store.texts[row]
            )
            self._found[key] = [self._statement(store.steps[row]) for row in rows if self._snapshot.has_fact(row)]
        return self._found[key]

    def _outdating_events(self, told: _Statement) -> Iterator[int]:
        """The later events in which the subject leaves, the subject or the object dies, or the object changes hands."""
        fact, then = told.fact, self._world.view.as_of(self._context.moment)

        def after(name: object, attribute: str, count: int = 1) -> Iterator[tuple[Event, Entry]]:
            steps = (change.step for change in islice(then.changes(str(name), attribute), count))
            entries = map(self._log.entry, takewhile(told.step.__lt__, steps))
            return ((entry.record, entry) for entry in entries if isinstance(entry.record, Event))

        for event, entry in (*after(fact.subject, LOCATION, _MOST_RECENT), *after(fact.subject, HELD_BY)):
            if supersession.is_ended_by_move(event, entry.text or "", fact):
                yield entry.step
        for name in () if supersession.is_permanent(fact) else (fact.subject, str(fact.object)):
            if (life := then.standing(name, ALIVE)) and life.value is False and life.step > told.step:
                yield life.step
        for event, entry in (*after(fact.object, HELD_BY), *after(fact.object, "owner")):
            if supersession.is_ended_by_handover(event, fact):
                yield entry.step
        if supersession.may_change_hands(fact, apart=False):
            # Any gift may pass the role on: a pager may stand for being on call, or the object have a shorter name.
            context = self._context
            steps = context.index.steps_naming(context.names.group(fact.subject), context.moment.known, told.step)
            for entry in map(self._log.entry, filter(context.counts, islice(steps, _MOST_RECENT))):
                if not (isinstance(gift := entry.record, Event) and gift.action == "gives" and entry.text):
                    continue
                if context.names.canonical(gift.actor) == fact.subject:
                    yield entry.step

    def _later_statements(
        self, told: _Statement, relation: str, role: str, name: str, *, negated: bool = False
    ) -> Iterator[_Statement]:
        """The later statements in force that have the relation's verb, and the name in that role. The latest first."""
        if (key := (supersession.verb_of(relation), role, name, negated)) not in self._found:
            statements = map(self._statement, set(self._steps(*key)))
            self._found[key] = sorted(statements, key=attrgetter("position"), reverse=True)
        return takewhile(lambda one: one.position > told.position, self._found[key])

    def _steps(self, verb: str, role: str, name: str, negated: bool) -> Iterator[int]:
        snapshot, store = self._snapshot, self._snapshot.store
        relations = store.cached("verbs", len(store.relation_names), lambda: _by_verb(store.relation_names))
        rules = store.cached("rules", len(store.rules), lambda: _by_subject(store.rules))
        yield from (one.step for one in rules.get((verb, name), ())[-_MOST_RECENT:] if snapshot.holds(one))
        for stated in filter(None, (store.indexes.get((key, negated)) for key in relations.get(verb, ()))):
            is_object = (role == "object") != (store.relations[stated.rows[0]] in supersession.INVERTED_WORDINGS)
            index, column = (stated.by_object, store.objects) if is_object else (stated.by_subject, store.subjects)
            # "Dana" may be Dana Smith, and "Billing" the billing service.
            recent = (column[row] for row in stated.rows[-_MOST_RECENT:] if store.texts[row])
            by_word = store.cached(index, len(stated.rows), partial(_by_word, recent))
            near = {one for word in name.lower().split() for one in by_word.get(word, ())}
            alike = (one for one in near if occurs_after("", one, name) or occurs_after("", name, one))
            rows = (row for one in {*snapshot.names.group(name), *alike} for row in index.rows(one)[-_MOST_RECENT:])
            yield from (store.steps[row] for row in rows if snapshot.has_fact(row))

    def _statement(self, step: int) -> _Statement:
        if step not in self._statements:
            log, canonical = self._log, self._snapshot.names.canonical
            fact = _as_fact(entry := log.entry(step))
            sentence = entry.text if entry.text and f" {fact.relation} " not in entry.text else ""  # Not "a USES b".
            fact = supersession.canonical(replace(fact, subject=canonical(fact.subject), object=canonical(fact.object)))
            write = entry.source, log.cell(step, "written")
            self._statements[step] = _Statement((log.tick(step), step), fact, sentence, write)
        return self._statements[step]


def _as_fact(entry: Entry) -> Fact:
    """A rule becomes its conclusion, with a subject that is equal for rules with equal premises."""
    if isinstance(record := entry.record, Rule):
        return replace(record.conclusion, subject=repr((record.conclusion.subject, record.premises)).replace(" ", ""))
    assert isinstance(record, Fact)
    return record


def _by_verb(relations: dict[str, str]) -> dict[str, list[str]]:
    return _grouped((supersession.verb_of(name), key) for key, name in relations.items())


def _by_subject(general: list[Entry]) -> dict[tuple[str, str], list[Entry]]:
    rules = ((_as_fact(entry), entry) for entry in general if entry.text and isinstance(entry.record, Rule))
    return _grouped(((supersession.verb_of(fact.relation), fact.subject), entry) for fact, entry in rules)


def _by_word(names: Iterable[str]) -> dict[str, list[str]]:
    return _grouped((word, name) for name in set(names) for word in name.lower().split())


def _grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups: dict[K, list[V]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
