"""Turns parsed clauses into facts with variables: decides what each phrase stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product, takewhile
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from pybrain.language.facts.nouns import ANYTHING
from pybrain.language.facts.referents import Referents, Resolver
from pybrain.language.facts.relations import (
    COMPARATIVES,
    COMPARING_VERBS,
    MEASURING_VERBS,
    MODAL_WORDS,
    SYNONYMS,
    VALUE,
)
from pybrain.language.facts.syntax import (
    Amount,
    Attribute,
    Bound,
    FactClause,
    Members,
    Name,
    NotUnderstoodError,
    Predication,
    Predications,
    Pronoun,
    Series,
    Term,
    Variable,
    head_noun,
    leaves,
)
from pybrain.language.facts.words import is_adjective
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import ends_like_past
from pybrain.language.lexicon import ATTRIBUTES, NUMBERED, QUANTITIES, STATE_WORDS, THINGS, VERBS
from pybrain.language.words import first_word, relation_name
from pybrain.model.numerals import as_value_of
from pybrain.model.validation import is_variable
from pybrain.model.word_lists import word_set
from pybrain.records import Declaration, Fact, Value

Premises: TypeAlias = tuple[Fact, ...]
Alternatives: TypeAlias = list[Premises]
"""Ways in which something may hold, the most literal first."""

_MAX_CHOICES = 32
_ALSO_HOLDING = ("HAS", "CARRIES")
_SINGLE_ENDINGS = ("_FOR", "_AFTER", "_WITHIN", "_COUNT")

_RELATIVE_ADJECTIVES = word_set(
    "old new big huge great little heavy light good bad poor hard long high low common public due"
)
"""An old friend need not be old, nor a heavy smoker heavy."""

_SPEEDS = r"/|\bper\b|ph$|knot"


class SupportedFact(NamedTuple):
    """A fact, and the premises that give its variables their values."""

    support: Premises
    fact: Fact


class _SupportedTerm(NamedTuple):
    term: Value
    support: Premises = ()


def _options(term: str, supports: Alternatives) -> list[_SupportedTerm]:
    return [_SupportedTerm(term, support) for support in supports]


def all_of(parts: Iterable[Alternatives]) -> Alternatives:
    """One way for each choice of a way for every part."""
    ways = list(islice(product(*parts), _MAX_CHOICES + 1))
    if len(ways) > _MAX_CHOICES:
        raise NotUnderstoodError
    return [tuple(fact for premises in way for fact in premises) for way in ways]


def _combined(series: Series[object], parts: Sequence[Alternatives]) -> Alternatives:
    return [way for part in parts for way in part] if series.either else all_of(parts)


class ClauseInterpreter:
    """Reads the clauses of one sentence, in the order in which its pronouns need them."""

    def __init__(self, referents: Referents) -> None:
        self.referents = referents
        self.declarations: list[Declaration] = []
        """What the wording takes for granted, such as that "the timeout" of anything is one value."""
        self._grammar = referents.grammar
        self._subjects: list[tuple[Term, tuple[str, Alternatives]]] = []

    def premises(self, clauses: Series[FactClause]) -> Alternatives:
        return _combined(clauses, [self._premise(clause) for clause in clauses.parts])

    def conclusions(self, clause: FactClause) -> list[SupportedFact]:
        if clause.has_choice:
            raise NotUnderstoodError
        supported = []
        for subject in clause.subjects.parts:
            denied = isinstance(subject, Members) and subject.quantifier == "no"
            for predicate in leaves(clause.predicates):
                if isinstance(subject, Amount) or (denied and predicate.negated):
                    raise NotUnderstoodError
                supported += self._facts(
                    subject, replace(predicate, negated=predicate.negated or denied), asserted=True
                )
        return supported

    def members(self, variable: str, members: Members) -> Alternatives:
        """What makes `variable` one of `members`."""
        kinds = [tuple(facts) for facts in self._memberships(variable, members)]
        if members.condition is None:
            return kinds
        return all_of([kinds, self._conditions(Variable(variable), members.condition)])

    def is_mentioned_again(self, subject: Members) -> bool:
        return self.referents.is_mentioned_again(self._subject(subject)[0])

    def _premise(self, clause: FactClause) -> Alternatives:
        for subject in clause.subjects.parts:
            if isinstance(subject, Members) and subject.quantifier in ("every", "no"):
                raise NotUnderstoodError  # In an open world, nothing is ever known of all of a kind.
        return _combined(clause.subjects, [self._conditions(one, clause.predicates) for one in clause.subjects.parts])

    def _conditions(self, subject: Term, predicates: Predications) -> Alternatives:
        if isinstance(predicates, Series):
            return _combined(predicates, [self._conditions(subject, part) for part in predicates.parts])
        if predicates.relation == "IS_A" and isinstance(predicates.object, Members) and not predicates.negated:
            name, support = self._subject(subject)
            kinds = list(self._memberships(name, predicates.object, general=False))
            return all_of([support, [tuple(_qualified(fact, predicates) for fact in kind) for kind in kinds]])
        return [(*support, fact) for support, fact in self._facts(subject, predicates, asserted=False)]

    def _memberships(self, name: str, members: Members, *, general: bool = True) -> Iterator[list[Fact]]:
        """A "black cat" may be a kind of its own, or a cat that is black. A `general` person is anybody at all."""
        modifiers, noun = members.modifiers, members.noun
        if noun in ANYTHING and (general or modifiers):
            yield [Fact(name, "IS", modifier) for modifier in modifiers]
            return
        known = len(list(takewhile(is_adjective, modifiers)))
        nouns = any(self._grammar.noun_kind(one) or one in VERBS for one in modifiers[known:])
        for cut in sorted({0, known, known if nouns else len(modifiers)}):
            kind = " ".join((*modifiers[cut:], noun))
            yield [Fact(name, "IS_A", kind), *(Fact(name, "IS", modifier) for modifier in modifiers[:cut])]

    def _subject(self, term: Term) -> tuple[str, Alternatives]:
        """What a subject stands for, and the premises that this needs. It is the same for all its predicates."""
        found = next((found for known, found in self._subjects if known is term), None)
        if found is None:
            found = self._new_subject(term)
            self._subjects.append((term, found))
        return found

    def _new_subject(self, term: Term) -> tuple[str, Alternatives]:
        match term:
            case Members(quantifier="that") | Pronoun() | Name() | Variable():
                return self.referents.stands_for(term, subject=True), [()]
            case Members():
                variable = self.referents.introduce(term, subject=True)
                return variable, self.members(variable, term)
            case Attribute(name=Name() as name) if not self.referents.refers_to_variable(term.owner):
                return self.referents.stands_for(name, subject=True), [()]
            case Attribute():
                return self._lookup(term)
            case Amount():
                return str(term.value), [()]
        raise NotUnderstoodError

    def _lookup(self, attribute: Attribute) -> tuple[str, Alternatives]:
        if isinstance(attribute.owner, Members) and not attribute.owner.quantifier:
            raise NotUnderstoodError  # "The number of retries" is no attribute of each retry.
        owner, support = self._subject(attribute.owner)
        variable = self.referents.fresh(attribute.noun)
        return variable, all_of([support, [(Fact(owner, relation_name(attribute.noun), variable),)]])

    def _facts(self, subject: Term, predicate: Predication, *, asserted: bool) -> list[SupportedFact]:
        """The ways in which a premise may hold, or all that a conclusion comes to."""
        predicate = self._canonical(subject, predicate)
        target = predicate.object
        supported: Iterable[SupportedFact]
        if isinstance(target, Bound):
            supported = self._comparisons(subject, predicate, target, asserted)
        elif predicate.relation == VALUE:
            supported = self._values(subject, predicate, asserted)
        elif predicate.relation == "IS_A" and isinstance(target, Members):
            supported = self._kinds(subject, target, predicate.negated)
        else:
            supported = self._relations(subject, predicate, asserted)
        if isinstance(target, Amount):
            supported = (SupportedFact(support, _with_typed_object(fact)) for support, fact in supported)
        return [SupportedFact(support, _qualified(fact, predicate)) for support, fact in supported]

    def _canonical(self, subject: Term, predicate: Predication) -> Predication:
        """The predicate in the one form that stands for all its wordings."""
        relation, target = predicate.relation, predicate.object
        relation = SYNONYMS.get(relation, relation)
        if isinstance(target, Members) and target.quantifier == "no" and not predicate.negated:
            return replace(predicate, relation=relation, object=replace(target, quantifier=""), negated=True)
        comparative = COMPARATIVES.get(relation.removesuffix("_THAN").lower())
        if comparative and is_quantity(subject) and is_quantity(target):
            return replace(predicate, relation=VALUE, object=Bound(comparative[1], target))
        amount = target.limit if isinstance(target, Bound) else target
        if relation in COMPARING_VERBS and not isinstance(target, Bound):
            return replace(predicate, relation=VALUE, object=Bound(COMPARING_VERBS[relation], target))
        if relation == "IS" and isinstance(target, Name) and self._names_value(subject, target.text):
            return replace(predicate, relation=VALUE)
        if isinstance(amount, Amount) and relation in MEASURING_VERBS:
            relation = MEASURING_VERBS[relation]
        elif isinstance(amount, Amount) and amount.counted and relation not in (VALUE, "LENGTH"):
            relation, number = count_relation(relation, amount.counted_kind), replace(amount, counted="")
            target = replace(target, limit=number) if isinstance(target, Bound) else number
        return replace(predicate, relation=relation, object=target)

    def _names_value(self, subject: Term, word: str) -> bool:
        """Whether a plain word after "is" is the subject's value, as in "its status is open"."""
        noun = head_noun(subject)
        if noun in self._grammar.properties and isinstance(subject, Attribute):
            return True
        described = is_adjective(word) or word in STATE_WORDS or word.endswith("ing")
        return not described and (noun in ATTRIBUTES or noun in self._grammar.properties)

    def _kinds(self, subject: Term, members: Members, negated: bool) -> Iterator[SupportedFact]:
        name, supports = self._subject(subject)
        facts = [Fact(name, "IS_A", members.kind, negated=negated)]
        if members.noun in ANYTHING and members.modifiers:
            facts = [Fact(name, "IS", modifier, negated=negated) for modifier in members.modifiers]
            if negated and len(facts) > 1:
                raise NotUnderstoodError
            if members.noun == "person" and not negated:
                facts.append(Fact(name, "IS_A", "person"))
        elif (known := len(list(takewhile(is_adjective, members.modifiers)))) and not negated:
            adjectives = members.modifiers[:known]
            if not any(map(ends_like_past, adjectives)):  # A retired teacher is no teacher.
                facts.append(Fact(name, "IS_A", " ".join((*members.modifiers[known:], members.noun))))
            facts += [Fact(name, "IS", one) for one in adjectives if one not in _RELATIVE_ADJECTIVES]
        return (SupportedFact(support, fact) for support in supports for fact in facts)

    def _values(self, subject: Term, predicate: Predication, asserted: bool) -> Iterator[SupportedFact]:
        target, negated = predicate.object, predicate.negated
        value = target.value if isinstance(target, Amount) else self._name(target)
        if isinstance(target, Amount) and head_noun(subject) in NUMBERED and not (target.unit or target.counted):
            value = target.written
        if isinstance(subject, Attribute):
            (owner, supports), relation = self._subject(subject.owner), relation_name(subject.noun)
            if asserted:
                self._declare(Declaration(relation, "single_valued"))
            if isinstance(target, Name) and not target.quoted and (target.definite or not target.text.islower()):
                self._declare(_role_declaration(relation))
            return (SupportedFact(support, Fact(owner, relation, value, negated=negated)) for support in supports)
        name, supports = self._subject(subject)
        fact = Fact(name, "EQUALS_VALUE" if isinstance(subject, Amount) else VALUE, value, negated=negated)
        if isinstance(target, Name) and not target.quoted and not (isinstance(subject, Name) and _is_common(subject)):
            if not target.definite:
                raise NotUnderstoodError  # "Clark is Superman" calls for an alias.
            fact = replace(fact, subject=str(value), object=name)
        return (SupportedFact(support, fact) for support in supports)

    def _name(self, term: Term) -> str:
        if not isinstance(term, Name | Variable):
            raise NotUnderstoodError
        return self.referents.stands_for(term, subject=False)

    def _relations(self, subject: Term, predicate: Predication, asserted: bool) -> Iterator[SupportedFact]:
        name, supports = self._subject(subject)
        relation, target = predicate.relation, predicate.object
        if predicate.role:
            self._declare(_role_declaration(predicate.role))
        if asserted and isinstance(target, Amount) and self._is_measure(relation, target):
            self._declare(Declaration(relation, "single_valued"))
        holding = not asserted and relation in _ALSO_HOLDING and self._may_be_held(target)
        for (term, needs), support in product(self._objects(predicate, name, asserted), supports):
            for one in (relation, "HOLDS") if holding else (relation,):
                fact = Fact(str(term), one, name) if predicate.inverted else Fact(name, one, term)
                yield SupportedFact((*support, *needs), replace(fact, negated=predicate.negated))

    def _is_measure(self, relation: str, amount: Amount) -> bool:
        """Whether the relation is an attribute's, and not a verb's that may have many objects."""
        verb = first_word(relation)
        if relation.endswith(_SINGLE_ENDINGS):
            return bool(amount.unit) or relation.endswith("_COUNT")
        return not verb.endswith("s") and verb not in MODAL_WORDS and "_" not in relation.strip("_")

    def _may_be_held(self, target: Term) -> bool:
        if isinstance(target, Members):
            return target.noun == "thing" or self._grammar.kind(target.kind) in THINGS
        return not isinstance(target, Amount)

    def _objects(self, predicate: Predication, subject: str, asserted: bool) -> list[_SupportedTerm]:
        match term := predicate.object:
            case Amount():
                return [_SupportedTerm(term.value)]
            case Name() if predicate.relation == "IS":
                return [_SupportedTerm(term.text)]
            case Members(quantifier="that") | Pronoun() | Name() | Variable():
                return [_SupportedTerm(self.referents.stands_for(term, subject=False, besides=subject))]
            case Members():
                return self._members_as_object(term, predicate.negated, asserted)
            case Attribute(name=Name() as name) if not self.referents.refers_to_variable(term.owner):
                return [_SupportedTerm(self._name(name))]
            case Attribute() if not asserted:
                return _options(*self._lookup(term))
        raise NotUnderstoodError

    def _members_as_object(self, members: Members, negated: bool, asserted: bool) -> list[_SupportedTerm]:
        """In "owns a car" the relation is to the kind itself, unless the sentence refers back to that car."""
        quantifier = members.quantifier
        variable = self.referents.introduce(members, subject=False)
        options = _options(variable, self.members(variable, members))
        if quantifier == "no" or (quantifier == "every" and (negated or not asserted)):
            raise NotUnderstoodError
        if quantifier in ("every", "any") and asserted:
            return options
        if self.referents.is_mentioned_again(variable):
            if negated and not asserted:
                raise NotUnderstoodError
            return options
        is_kind = (members.noun not in ANYTHING or members.plural) and not members.condition
        as_kind = [_SupportedTerm(members.written or members.kind)] if is_kind else []
        if not (asserted and negated) and (asserted or negated or quantifier == ""):
            options = []  # The variable is kept for a denial: "owns no car" is about every car.
        if not as_kind and not options:
            raise NotUnderstoodError
        return as_kind + options

    def _comparisons(
        self, subject: Term, predicate: Predication, bound: Bound, asserted: bool
    ) -> Iterator[SupportedFact]:
        direct = predicate.relation == VALUE
        if asserted and not (direct and isinstance(subject, Name) and not bound.measure):
            raise NotUnderstoodError
        # A faster reply takes less time, where a faster car has more speed.
        if bound.measure == "SPEED" and isinstance(bound.limit, Amount) and not re.search(_SPEEDS, bound.limit.unit):
            raise NotUnderstoodError
        operands = self._operands(subject, predicate.relation, bound)
        limits = self._limits(bound.limit)
        negated = bound.negated != predicate.negated
        for (operand, support), (limit, needs) in product(operands, limits):
            # An age is a number of years, whether it says so or not.
            is_age = bool(support) and support[-1].relation == "AGE"
            for one in _ages(bound.limit) if is_age and isinstance(bound.limit, Amount) else [limit]:
                yield SupportedFact((*support, *needs), Fact(str(operand), bound.relation, one, negated=negated))

    def _operands(self, subject: Term, relation: str, bound: Bound) -> list[_SupportedTerm]:
        """What is compared: the subject's own value, or that of one of its attributes."""
        if relation == VALUE and isinstance(subject, Attribute):
            return _options(*self._lookup(subject))
        name, supports = self._subject(subject)
        own = _options(name, supports) if relation == VALUE else []
        if relation == VALUE:
            plain = isinstance(bound.limit, Amount) and bound.limit.unit in ("", "years")
            relation = bound.measure or ("AGE" if plain and self.referents.is_person(name) else "")
            if not relation or isinstance(subject, Amount):
                return own
            own = [] if is_variable(name) else own
        variable = self.referents.fresh(relation)
        measured = [_SupportedTerm(variable, (*support, Fact(name, relation, variable))) for support in supports]
        return own + measured if is_quantity(subject) else measured + own

    def _limits(self, limit: Term) -> list[_SupportedTerm]:
        if isinstance(limit, Attribute):
            return _options(*self._lookup(limit))
        return [_SupportedTerm(limit.value if isinstance(limit, Amount) else self._name(limit))]

    def _declare(self, declaration: Declaration) -> None:
        if declaration not in self.declarations:
            self.declarations.append(declaration)


def count_relation(relation: str, kind: str) -> str:
    """HAS_LEG_COUNT, for "has 4 legs"."""
    return f"{relation}_{relation_name(kind)}_COUNT"


def interpreter_for(
    read: Callable[[ClauseInterpreter], object], grammar: Grammar, resolver: Resolver | None = None
) -> ClauseInterpreter:
    """A fresh interpreter that knows which phrases are referred back to. It runs `read` once to find them."""
    read(ClauseInterpreter(first := Referents(grammar, resolver)))
    return ClauseInterpreter(Referents(grammar, resolver, first.mentioned_again))


def _role_declaration(attribute: str) -> Declaration:
    """Joins "Paris is the capital of France" to "The capital of France is Paris"."""
    return Declaration(f"{attribute}_OF", "inverse", attribute)


def _qualified(fact: Fact, predicate: Predication) -> Fact:
    return replace(fact, qualifiers=dict(predicate.qualifiers)) if predicate.qualifiers else fact


def _with_typed_object(fact: Fact) -> Fact:
    return replace(fact, object=as_value_of(fact.object, fact.subject if fact.relation == VALUE else fact.relation))


def is_quantity(term: Term) -> bool:
    """Whether a name is likelier to have a value of its own, as "the timeout" has, than a length or an age."""
    return head_noun(term) in QUANTITIES


def _is_common(name: Name) -> bool:
    return name.definite or name.text.islower()


def _ages(limit: Amount) -> list[Value]:
    return [f"{limit.number} years", limit.number] if limit.unit in ("", "year", "years") else [limit.value]
