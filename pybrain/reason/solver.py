"""Goal-directed deduction with tabling.

Each distinct goal has one table of answers. A clause that needs a goal waits at its table, and is resumed with
each answer, so recursion and cycles end. The work is kept in a queue, and not on Python's stack.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeAlias

from msgspec import Struct

from pybrain.core.doubt import Doubt
from pybrain.model.answer import Truth, Unanswerable, unsupported
from pybrain.model.nouns import noun_forms
from pybrain.model.numerals import number, quantity
from pybrain.reason.clauses import CLAIMS, Derivation, HornClause, Level, Predicate, Premise
from pybrain.reason.plugins import Outcome
from pybrain.reason.plurals import OTHER_NUMBER
from pybrain.reason.properties import X, Y
from pybrain.reason.quantities import differ, same
from pybrain.reason.scope import Scope
from pybrain.reason.terms import Case, Term, joined, left_open, overridden, term_of, value_of, without
from pybrain.reason.versions import as_versions

Goal: TypeAlias = tuple[Predicate, Term | None, Term | None, Case]
"""None stands for any term. The case is the goal's context: the qualifiers that it is asked under."""


class OutOfIterations(Unanswerable):
    def __init__(self, limit: int) -> None:
        explanation = f"The search was stopped after {limit:,} iterations (max_reasoner_iterations)."
        super().__init__(unsupported("iteration_limit", explanation, truth=Truth.UNKNOWN_TIMEOUT))


class Budget:
    """The iterations of one question, which its solvers share."""

    __slots__ = ("limit", "spent")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    def spend(self) -> None:
        self.spent += 1
        if self.spent > self.limit:
            raise OutOfIterations(self.limit)


class _GoalTable(Struct, eq=False):
    goal: Goal
    answers: list[Derivation] = []
    seen: set[tuple[Term, Term, Term | None, Case]] = set()
    waiting: list[_Frame] = []
    settled: bool = False
    """No further answer can matter."""


class _Frame(Struct, eq=False):
    """A clause part of the way through: the premises before `plan[len(used)]` have been met."""

    table: _GoalTable
    clause: HornClause
    plan: tuple[int, ...]
    bindings: dict[str, Term]
    used: tuple[Derivation, ...]
    case: Case


class Solver:
    """The tables of one question. With `admits`, only the derivations that pass it are answers or premises."""

    def __init__(self, scope: Scope, budget: Budget, admits: Callable[[Derivation], bool] | None = None) -> None:
        self.obstacles: list[Outcome] = []
        """The computations that were impossible, or that only plausibly failed."""
        self._scope = scope
        self._program = scope.program
        self._spend = budget.spend
        self._admits = admits
        self._tables: dict[Goal, _GoalTable] = {}
        self._agenda: deque[tuple[_Frame, Derivation | None]] = deque()
        self._last_resort: deque[tuple[_Frame, Derivation | None]] = deque()
        self._ranks: dict[tuple[str, Case], dict[Term, float]] = {}

    def solve(self, goal: Goal) -> list[Derivation]:
        """One derivation for each answer. A goal without variables stops at the first that holds in every case."""
        table, agenda, last_resort = self._table(goal), self._agenda, self._last_resort
        while not table.settled and (agenda or last_resort):
            frame, answer = (agenda or last_resort).popleft()
            if frame.table.settled:
                continue
            if answer is None:
                self._proceed(frame)
            else:
                self._resume(frame, answer)
        return table.answers

    def rank(self, relation: str, names: Iterable[Term], context: Case) -> None:
        """Sort topologically what these names lead to, so that a path against that order is refused at once."""
        from graphlib import CycleError, TopologicalSorter

        link, graph = self._program.properties.base(relation), TopologicalSorter[Term]()
        ranks = dict.fromkeys(names, math.inf)
        for name in (waiting := list(ranks)):
            graph.add(name)
            for answer in self.solve((link, name, None, context)):
                graph.add(answer.object, name)
                if answer.object not in ranks:
                    ranks[answer.object] = math.inf
                    waiting.append(answer.object)
        with suppress(CycleError):  # What lies on or beyond a cycle is never ready, and keeps its infinite rank.
            graph.prepare()
        level = 0
        while ready := graph.get_ready():
            ranks.update(dict.fromkeys(ready, level := level + 1))
            graph.done(*ready)
        self._ranks[relation, context] = ranks

    def _table(self, goal: Goal) -> _GoalTable:
        if (table := self._tables.get(goal)) is None:
            table = self._tables[goal] = _GoalTable(goal)
            self._open(table)
        return table

    def _open(self, table: _GoalTable) -> None:
        """Facts first, then computations, then inference."""
        predicate, subject, target, context = table.goal
        relation, negated, level = predicate
        program, scope = self._program, self._scope
        if level not in CLAIMS and self._decide(table):
            table.settled = True
            return
        share_object = level is Level.PATH and target is not None and (subject is None or not scope.fans_out(relation))
        clauses = program.built_in(predicate, share_object=share_object, disjoint=scope.has_disjoint_kinds)
        computed = False
        if level in CLAIMS and predicate == program.properties.base(relation, negated):
            for found in scope.find(relation, negated, subject, target):
                self._spend()
                if (case := left_open(found.case, context)) is not None:
                    origin = found.method, (), found.evidence, case, context, found.doubt, found.note
                    self._add(table, Derivation(predicate, found.subject, found.object, *origin))
                    if table.settled:
                        return
            computed = bool(clauses) and clauses[0].method == "computed"
            clauses = [*program.rules(predicate, subject, target), *clauses, *self._in_other_number(table.goal)]
        table.settled = not clauses
        for clause in clauses:
            self._start(table, clause, clause.costly or (computed and clause.method != "computed"))

    def _in_other_number(self, goal: Goal) -> Iterator[HornClause]:
        """What holds of "peanut" holds of "peanuts", whichever fact, rule or event says so."""
        (predicate, subject, target, _), others = goal, self._scope.plurals.other_forms
        for form, doubt in others(subject).items():
            yield HornClause(X, Y, (Premise(predicate, form, Y),), OTHER_NUMBER, doubt=doubt, costly=True)
        for form, doubt in others(target).items():
            yield HornClause(X, Y, (Premise(predicate, X, form),), OTHER_NUMBER, doubt=doubt, costly=True)

    def _decide(self, table: _GoalTable) -> bool:
        """Answer a goal that is not a claim, as far as that takes no clause. True if that is all there is to it."""
        predicate, subject, target, context = table.goal
        if predicate.level is Level.PATH and self._ranks and subject is not None and target is not None:
            ranks = self._ranks.get((predicate.relation, context), {})
            return subject in ranks and math.inf > ranks.get(target, math.inf) <= ranks[subject]
        if predicate.level is Level.DIFFERENT:
            name = self._scope.name_of(predicate.relation)
            if subject and target and target not in noun_forms(subject) and differ(subject, target, name):
                self._add(table, Derivation(predicate, subject, target, "different"))
            return True
        if predicate.level is Level.OPERAND and subject is not None:
            self._add(table, Derivation(predicate, subject, subject, "itself"))
            return number(value_of(subject)) is not None or quantity(subject) is not None
        if predicate.level is Level.EVALUATION:
            if subject is not None:
                self._evaluate(table, subject, target)
            return True
        return False

    def _evaluate(self, table: _GoalTable, subject: Term, target: Term | None) -> None:
        predicate, _, _, context = table.goal
        operands = value_of(subject), None if target is None else value_of(target)
        outcome = self._program.plugins.evaluate(predicate.relation, *operands)
        if (outcome := as_versions(outcome, predicate.relation, *operands, context)) is None:
            return
        if outcome.holds is None or (outcome.reason and outcome.holds == predicate.negated):
            self.obstacles.append(outcome)
            return
        result = None if outcome.value is None else term_of(outcome.value)
        if target is None:
            target, result = result, None
        if target is not None and outcome.holds != predicate.negated:
            derivation = Derivation(predicate, subject, target, "evaluation", result=result, plugin=outcome.plugin)
            if outcome.confidence < 1:
                derivation.confidence = outcome.confidence
                explanation = outcome.explanation or f"The plugin {outcome.plugin} is not sure of its result."
                derivation.doubt = Doubt(outcome.reason or "plausible_evidence", explanation)
            self._add(table, derivation)

    def _start(self, table: _GoalTable, clause: HornClause, last_resort: bool) -> None:
        self._spend()
        _, subject, target, context = table.goal
        bindings: dict[str, Term] = {}
        for term, given in ((clause.subject, subject), (clause.object, target)):
            if given is not None and not _binds(bindings, term, given):
                return
        if (case := left_open(clause.case, context)) is not None:
            plan = self._program.planner.plan(clause, subject is not None, target is not None)
            frame = _Frame(table, clause, plan, bindings, (), case)
            (self._last_resort if last_resort else self._agenda).append((frame, None))

    def _proceed(self, frame: _Frame) -> None:
        """Wait at the table of the next premise."""
        premise, bindings = frame.clause.premises[frame.plan[len(frame.used)]], frame.bindings
        subject = bindings.get(premise.subject) if premise.subject[:1] == "?" else premise.subject
        target = bindings.get(premise.object) if premise.object[:1] == "?" else premise.object
        if subject is not None and premise.predicate.level is Level.EXCLUDES:
            target = None  # A name excludes few kinds, and one table of them serves whichever kind is asked about.
        table = self._table((premise.predicate, subject, target, overridden(frame.table.goal[3], premise.case)))
        if not table.settled:
            table.waiting.append(frame)
        for answer in table.answers:
            self._spend()
            self._agenda.append((frame, answer))

    def _resume(self, frame: _Frame, answer: Derivation) -> None:
        clause = frame.clause
        premise = clause.premises[frame.plan[len(frame.used)]]
        if (case := joined(frame.case, without(answer.case, premise.case) if premise.case else answer.case)) is None:
            return
        bindings = dict(frame.bindings)
        for term, found in ((premise.subject, answer.subject), (premise.object, answer.object)):
            if term[:1] == "?" and not _binds(bindings, term, found):
                return
        if premise.result and (answer.result is None or not _binds(bindings, premise.result, answer.result)):
            return
        used = (*frame.used, answer)
        if len(used) < len(frame.plan):
            self._proceed(_Frame(frame.table, clause, frame.plan, bindings, used, case))
        elif clause.method is None:
            self._add(frame.table, answer)
        else:
            predicate, _, _, context = frame.table.goal
            subject, target = bindings.get(clause.subject, clause.subject), bindings.get(clause.object, clause.object)
            premises = used if len(used) == 1 else tuple(one for _, one in sorted(zip(frame.plan, used, strict=True)))
            origin = clause.method, premises, clause.evidence, case, context, clause.doubt
            derivation = Derivation(predicate, subject, target, *origin)
            if clause.method == "computed":
                derivation.result = premises[-1].result
            self._add(frame.table, derivation)

    def _add(self, table: _GoalTable, answer: Derivation) -> None:
        pair = answer.subject, answer.object, answer.result
        if (key := (*pair, answer.case)) in table.seen or (answer.case and (*pair, ()) in table.seen):
            return
        if self._admits and not self._admits(answer):
            return
        table.seen.add(key)
        table.answers.append(answer)
        for frame in table.waiting:
            self._spend()
            self._agenda.append((frame, answer))
        _, subject, target, _ = table.goal
        if subject is not None and target is not None and not answer.case and answer.result is None:
            table.settled = True


def _binds(bindings: dict[str, Term], term: Term, value: Term) -> bool:
    """Whether a constant or a variable can have the value. A variable that had none now has it."""
    known = bindings.setdefault(term, value) if term[:1] == "?" else term
    return known == value or same(known, value)
