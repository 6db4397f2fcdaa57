"""The rules and declarations in force, compiled to clauses and indexed by what they conclude."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from pybrain.core.doubt import PLAUSIBLE_RECORD
from pybrain.core.names import NameSet
from pybrain.model.answer import Evidence
from pybrain.model.names import keyword
from pybrain.model.numerals import split_quantity
from pybrain.model.validation import RESULT, is_variable
from pybrain.model.wording import describe_record
from pybrain.reason.clauses import HornClause, Level, Predicate, Premise
from pybrain.reason.facts import Snapshot
from pybrain.reason.planning import Planner
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.properties import Properties, X, Y, computation, disjointness
from pybrain.reason.terms import HAS_VALUE, IS_A, Term, case_of, relation_key, term_of
from pybrain.reason.versions import with_number_senses
from pybrain.records import Declaration, Entry, Fact, Rule

_NAMES = {relation_key(name): name for name in ("IS_A", "DISJOINT_WITH", "HAS_VALUE")}
_KEPT_PROGRAMS = 8


def premise_of(pattern: Fact, read: Callable[[Term], Term], *, computed: bool = False) -> Premise:
    """`read` gives the term that a constant stands for. Only what is `computed` has a result that is a constant."""
    qualifiers = {keyword(name): value for name, value in (pattern.qualifiers or {}).items()}
    subject, target = (
        one if is_variable(one) else read(one) for one in map(term_of, (pattern.subject, pattern.object))
    )
    has_result = RESULT in qualifiers and (computed or is_variable(qualifiers[RESULT]))
    result = term_of(qualifiers.pop(RESULT)) if has_result else None
    predicate = Predicate(relation_key(pattern.relation), pattern.negated)
    return Premise(predicate, subject, target, case_of(qualifiers), result)


class Program:
    def __init__(self, snapshot: Snapshot, background: Iterable[Entry], plugins: PluginRegistry) -> None:
        self.plugins = plugins
        self.properties = Properties()
        self.relations: dict[str, str] = {}
        """Those that a rule or a declaration mentions, each with its first spelling."""
        self.constants: set[Term] = set()
        self.names = NameSet(self.constants)
        self.kinds: set[Term] = set()
        """The objects of the rules' `IS_A` premises; a variable among them is "?"."""
        self._rules: dict[tuple[str, bool], list[HornClause]] = {}
        self._by_terms: dict[tuple[str, bool], dict[tuple[Term | None, Term | None], list[HornClause]]] = {}
        self._built_in: dict[tuple[Predicate, bool, bool], list[HornClause]] = {}
        for entry in chain(filter(snapshot.holds, snapshot.store.rules), background):
            record = entry.record
            text = entry.text or describe_record(record)
            evidence: tuple[Evidence, ...] = (
                Evidence(entry.step, entry.source or "", entry.line, text, None, entry.time),
            )
            if isinstance(record, Declaration):
                other = record.other and self._note(record.other)
                grounds = evidence, PLAUSIBLE_RECORD if entry.plausible else None
                self.properties.declare(self._note(record.relation), record.property, other, grounds)
            elif isinstance(record, Rule):
                facts = (*record.premises, record.conclusion)
                evidence += snapshot.cite_aliases(*(term for fact in facts for term in (fact.subject, fact.object)))
                self._add(record, evidence, entry.plausible, snapshot.names.canonical)
        self.planner = Planner(plugins, self._rules, self.properties)

    def name_of(self, relation: str) -> str | None:
        return _NAMES.get(relation) or self.relations.get(relation)

    def concludes(self, relation: str) -> bool:
        """Whether a rule or an inverse can give the relation, or its denial."""
        ruled = (relation, False) in self._rules or (relation, True) in self._rules
        return ruled or len(self.properties.family(relation)) > 1

    def rules(self, predicate: Predicate, subject: Term | None, object: Term | None) -> Sequence[HornClause]:
        """The users' rules that may conclude a goal, and some that do not."""
        every = self._rules.get(predicate[:2], ())
        if len(every) < 4 or (object is not None and split_quantity(object)) or (subject is None and object is None):
            return every
        by_terms = self._by_terms[predicate[:2]]
        keys = [(one, other) for one in _fitting(subject) for other in _fitting(object)]
        return [clause for key in keys for clause in by_terms.get(key, ())]

    def built_in(self, predicate: Predicate, *, share_object: bool, disjoint: bool) -> list[HornClause]:
        """The clauses that no user wrote. `share_object` is for paths; `disjoint` says whether any kinds may be."""
        key = predicate, share_object, disjoint
        if (clauses := self._built_in.get(key)) is None:
            clauses = self._built_in[key] = list(self._derive(*key))
        return clauses

    def _derive(self, predicate: Predicate, share_object: bool, disjoint: bool) -> Iterable[HornClause]:
        properties, (relation, negated, level) = self.properties, predicate
        if level is Level.PATH:
            yield from properties.of_path(predicate, share_object=share_object)
        elif level is Level.EXCLUDES:
            yield from properties.of_exclusion()
        elif level is Level.OPERAND:
            yield HornClause(X, Y, (Premise(Predicate(HAS_VALUE), X, Y),))
        elif predicate != properties.base(relation, negated):
            yield from properties.of_closure(relation)
        else:
            if self.plugins.is_computable(relation):
                yield from computation(predicate, function=self.plugins.is_function(relation))
            yield from properties.of_base(predicate)
            if disjoint and negated and relation == IS_A:
                yield from disjointness()

    def _add(
        self, rule: Rule, evidence: tuple[Evidence, ...], plausible: bool, canonical: Callable[[Term], Term]
    ) -> None:
        def read(term: Term) -> Term:
            self.constants.add(term := canonical(term))
            return term

        for fact in (*rule.premises, rule.conclusion):
            self._note(fact.relation)
        premises = tuple(
            premise_of(fact, read, computed=bool(fact.qualifiers) and self.plugins.is_computable(fact.relation))
            for fact in rule.premises
        )
        head, doubt = premise_of(rule.conclusion, read), PLAUSIBLE_RECORD if plausible else None
        if _states_transitivity(premises, head):  # Run as it is written, it would take cubic time on a chain.
            self.properties.declare(head.predicate.relation, "transitive", None, (evidence, doubt))
            return
        kinds = (premise.object for premise in premises if premise.predicate == Predicate(IS_A))
        self.kinds.update("?" if is_variable(kind) else kind for kind in kinds)
        premises = with_number_senses(premises, self.relations.__getitem__)
        clause = HornClause(head.subject, head.object, premises, "rule", evidence, head.case, doubt)
        self._rules.setdefault(head.predicate[:2], []).append(clause)
        by_terms = self._by_terms.setdefault(head.predicate[:2], {})
        subject, target = ("?" if is_variable(term) else term for term in (head.subject, head.object))
        for key in ((subject, target), (subject, None), (None, target)):
            by_terms.setdefault(key, []).append(clause)

    def _note(self, relation: str) -> str:
        self.relations.setdefault(key := relation_key(relation), relation)
        return key


def program_at(snapshot: Snapshot, relations: Iterable[str], plugins: PluginRegistry) -> Program:
    """The rules in force, for a question about these relations."""
    program = _compiled(snapshot, (), plugins)
    background = snapshot.background(chain(relations, program.relations)) if snapshot.background else ()
    return _compiled(snapshot, background, plugins) if background else program


def _compiled(snapshot: Snapshot, background: tuple[Entry, ...], plugins: PluginRegistry) -> Program:
    programs: dict[object, Program] = snapshot.store.cached(Program, None, dict)
    key = snapshot.version_of(snapshot.store.rules), bool(background), plugins, plugins.revision
    if (program := programs.get(key)) is None:
        if len(programs) >= _KEPT_PROGRAMS:
            del programs[next(iter(programs))]
        program = programs[key] = Program(snapshot, background, plugins)
    return program


def _fitting(term: Term | None) -> tuple[Term | None, ...]:
    return (None,) if term is None else (term, "?")


def _states_transitivity(premises: tuple[Premise, ...], head: Premise) -> bool:
    if len(premises) != 2 or head.predicate.negated:
        return False
    if any(one.predicate != head.predicate or one.case or one.result for one in (*premises, head)):
        return False
    first, second = premises if premises[0].subject == head.subject else reversed(premises)
    terms = first.subject, first.object, second.object
    chained = terms == (head.subject, second.subject, head.object)
    return chained and len(set(terms)) == 3 and all(map(is_variable, terms))
