"""Turns a parsed question into the claims to prove, or the patterns to match."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from pybrain.language.facts.interpreter import (
    Alternatives,
    ClauseInterpreter,
    Premises,
    all_of,
    count_relation,
    interpreter_for,
    is_quantity,
)
from pybrain.language.facts.notation import variables_of
from pybrain.language.facts.nouns import ANYTHING
from pybrain.language.facts.syntax import (
    Amount,
    Attribute,
    Bound,
    FactClause,
    Members,
    Name,
    NotUnderstoodError,
    Predication,
    Series,
    Term,
    leaves,
)
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import SIDES
from pybrain.language.words import ANSWER, Word, relation_name
from pybrain.model.nouns import looks_plural, singular
from pybrain.model.queries import Claim, Select
from pybrain.records import Fact, Value

Readings: TypeAlias = list[Claim | Select]
"""Ways to ask one thing, the most literal first."""

_ANY = "any "
_ANYWHERE = ("room", "place", "location")


class QuestionInterpreter:
    """Each public method gives the readings of one form of question. The `qualifiers` hold for all of it."""

    def __init__(self, words: Sequence[Word], qualifiers: dict[str, Value], grammar: Grammar) -> None:
        self._variables = tuple(dict.fromkeys(word.text for word in words if word.key.startswith("?")))
        self._qualifiers = qualifiers
        self._grammar = grammar

    def place(self, clause: FactClause, is_said: bool) -> Readings:
        """Left unsaid, the preposition may be "in" as well as "at"."""
        first, *_ = readings = self.selections(clause, None)
        if is_said:
            return readings
        (said,) = leaves(clause.predicates)
        inside = replace(said, relation=said.relation.removesuffix("_AT") + "_IN")
        rival, *_ = self.selections(replace(clause, predicates=inside), None)
        assert isinstance(first, Select)
        assert isinstance(rival, Select)
        return [replace(first, rivals=(rival.patterns,))]

    def definition(self, term: Term, *, who: bool = False, valued: bool = False) -> Readings:
        if who and isinstance(term, Members):
            raise NotUnderstoodError  # "Who is a doctor?" asks for the doctors.
        if isinstance(term, Attribute):
            owner, relation = _named(term.owner), relation_name(term.noun)
            plural = looks_plural(term.noun.rpartition(" ")[2])
            role = relation_name(singular(term.noun)) if plural else relation
            ways = [Fact(owner, role, ANSWER), Fact(ANSWER, f"{role}_OF", owner)]
            ways = [Fact(owner, relation, ANSWER), ways[1]] if not who else ways[::-1]
        else:
            name = _named(term)
            ways = [Fact(name, "IS_A", ANSWER), Fact(name, "HAS_VALUE", ANSWER)]
            ways = ways[::-1] if valued or (isinstance(term, Name) and term.definite) else ways
        return [self._select((fact,), (ANSWER,)) for fact in ways]

    def objects(self, term: Term, relation: str) -> Readings:
        return [self._select((Fact(_named(term), relation, ANSWER),), (ANSWER,))]

    def measure(self, term: Term, dimension: str) -> Readings:
        if isinstance(term, Attribute):
            return self.definition(term)[:1] + self.objects(term, relation_name(dimension))
        return self.objects(term, "HAS_VALUE" if is_quantity(term) else relation_name(dimension))

    def conversion(self, term: Term, unit: str) -> Readings:
        return self._computation([term], lambda quantity: Fact(str(quantity), "CONVERTS_TO", unit))

    def arithmetic(self, relation: str, term: Term, term2: Term) -> Readings:
        return self._computation([term, term2], lambda left, right: Fact(str(left), relation, right))

    def comparison(self, relation: str, term: Term, term2: Term) -> Readings:
        return self.claims(FactClause(Series((term,)), Predication("HAS_VALUE", Bound(relation, term2))))

    def selections(self, clause: FactClause, wanted: Members | str | None) -> Readings:
        clause = _about_kinds(clause)
        sided = leaves(clause.predicates)[0].relation.removesuffix("_OF").lower() in SIDES
        if sided and isinstance(wanted, Members) and wanted.kind in _ANYWHERE:
            wanted = None  # Nobody states that the kitchen is a room.
        if isinstance(wanted, str):
            (said,) = leaves(clause.predicates)
            clause = replace(clause, predicates=replace(said, relation=count_relation(said.relation, wanted)))
        # Who is not in the hall, or not holding the key, is more than can be listed.
        unlisted = any(one.negated and one.relation in ("IS_IN", "HOLDS") for one in leaves(clause.predicates))
        if unlisted or any(isinstance(one, Members) for one in clause.subjects.parts):
            raise NotUnderstoodError

        def read(interpreter: ClauseInterpreter) -> Alternatives:
            kinds: Alternatives = interpreter.members(ANSWER, wanted) if isinstance(wanted, Members) else [()]
            return all_of([interpreter.premises(Series((clause,))), kinds])

        ways = read(interpreter_for(read, self._grammar))
        if clause.has_choice:
            raise NotUnderstoodError
        return [self._select(way, (ANSWER,)) for way in ways]

    def claims(self, clause: FactClause, told: Series[FactClause] | None = None) -> Readings:
        clause = _about_kinds(clause)
        # A place of several words that the grammar of states has refused may hide a qualifier: "in the hall singing".
        if clause.has_choice or (told and told.either) or any(map(_is_vague_place, leaves(clause.predicates))):
            raise NotUnderstoodError

        def read(interpreter: ClauseInterpreter) -> tuple[Alternatives, list[Fact]]:
            given = [] if told is None else self._given(interpreter, told)
            asked, supposed = self._for_any_member(interpreter, clause)
            return interpreter.premises(Series((asked,))), [*given, *supposed]

        ways, given = read(interpreter_for(read, self._grammar))
        if self._variables and not given:
            return [self._select(way, self._variables) for way in ways]
        single = [way for way in ways if len(way) == 1 and not variables_of(way)]
        if given and not single:
            raise NotUnderstoodError
        return [
            Claim(self._qualified(way)[0], tuple(given), _is_about_any(way[0], given))
            if way in single
            else self._select(way, ())
            for way in (single if given else ways)
        ]

    def _computation(self, terms: Sequence[Term], build: Callable[..., Fact]) -> Readings:
        operands: list[Value] = []
        lookups: list[Fact] = []
        for term in terms:
            if isinstance(term, Attribute):
                operands.append(f"?operand{len(operands) + 1}")
                lookups.append(Fact(_named(term.owner), relation_name(term.noun), operands[-1]))
            else:
                operands.append(term.value if isinstance(term, Amount) else _named(term))
        if not lookups:
            return [Claim(self._qualified((build(*operands),))[0])]
        result = replace(build(*operands), qualifiers={"result": ANSWER})
        return [Select((*self._qualified(tuple(lookups)), result), (ANSWER,))]

    def _given(self, interpreter: ClauseInterpreter, told: Series[FactClause]) -> list[Fact]:
        supported = [stated for clause in told.parts for stated in interpreter.conclusions(_about_kinds(clause))]
        if any(support or variables_of([fact]) for support, fact in supported):
            raise NotUnderstoodError
        return [fact for _, fact in supported]

    def _for_any_member(self, interpreter: ClauseInterpreter, clause: FactClause) -> tuple[FactClause, Premises]:
        """Reads "Is every cat red?" as asking about a cat of which nothing else is known."""
        subject, *others = clause.subjects.parts
        if not isinstance(subject, Members) or subject.quantifier not in ("every", "no", "", "a") or others:
            return clause, ()
        (said, *more), name = leaves(clause.predicates), _ANY + subject.kind
        if subject.quantifier == "no":
            if more or said.negated:
                raise NotUnderstoodError
            clause = replace(clause, predicates=replace(said, negated=True))
        supposed = tuple(replace(fact, subject=name) for fact in interpreter.members(ANSWER, subject)[-1])
        if variables_of(supposed):
            raise NotUnderstoodError
        return replace(clause, subjects=Series((Name(name),))), supposed or (Fact(name, "IS_A", subject.noun),)

    def _select(self, way: Premises, want: tuple[str, ...]) -> Select:
        return Select(self._qualified(way), want)

    def _qualified(self, way: Premises) -> Premises:
        if any(fact.qualifiers for fact in way):
            raise NotUnderstoodError  # Two versions in one question.
        return tuple(replace(fact, qualifiers=self._qualifiers or None) for fact in way)


def _is_about_any(fact: Fact, given: Sequence[Fact]) -> bool:
    return fact.subject.startswith(_ANY) and any(one.subject == fact.subject for one in given)


def _named(term: Term) -> str:
    if isinstance(term, Attribute) and term.name:
        return term.name.text
    if isinstance(term, Members) and _is_kind(term):
        return term.kind
    if not isinstance(term, Name):
        raise NotUnderstoodError
    return term.text


def _is_kind(members: Members) -> bool:
    limited = members.condition is not None or (members.noun in ANYTHING and bool(members.modifiers))
    return members.quantifier in ("", "a") and not limited


def _about_kinds(clause: FactClause) -> FactClause:
    """Names the kind itself as the subject of "Are cats furry?" and "Is every cat an animal?"."""
    kinds = all(one.relation == "IS_A" and not one.negated for one in leaves(clause.predicates))

    def named(term: Term) -> Term:
        if isinstance(term, Attribute):
            return replace(term, owner=named(term.owner))
        if not isinstance(term, Members):
            return term
        plain = replace(term, quantifier="") if kinds and term.quantifier == "every" else term
        return Name(term.kind) if _is_kind(plain) else term

    return replace(clause, subjects=Series(tuple(map(named, clause.subjects.parts)), clause.subjects.either))


def _is_vague_place(predicate: Predication) -> bool:
    return predicate.relation == "IS_IN" and isinstance(predicate.object, Name) and " " in predicate.object.text
