"""Sentences that state facts and rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from pybrain.language.facts.choice import likeliest
from pybrain.language.facts.clauses import Parser
from pybrain.language.facts.effects import is_true_of_kind, is_world_state, may_change_world, unsettled_by
from pybrain.language.facts.meaning import Choices, Meaning, Premises, Saying, all_of, interpreted
from pybrain.language.facts.notation import check_bound, variables_of
from pybrain.language.facts.predicates import COMPARISONS
from pybrain.language.facts.referents import Referents, Resolver
from pybrain.language.facts.syntax import (
    Attribute,
    Clause,
    Members,
    NotUnderstoodError,
    Pronoun,
    Qualifiers,
    Series,
    Term,
    doubt_of,
    leaves,
)
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import CONDITIONALS, SIDES
from pybrain.language.patterns import compile_pattern, could_match, length_at, match
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.words import Word
from pybrain.records import Declaration, Fact, Rule, Value

Statement: TypeAlias = Fact | Rule | Declaration

_OPENERS = "(in addition|additionally|furthermore|moreover|however|also|and|but|it is true that|note that) [,]"
_IF = "(if|when|whenever|provided that|provided|as long as|so long as)"
_RULES = (
    f"{_IF} {{premises}} [,] [then] {{conclusions}}",
    f"{{conclusions}} [,] {_IF} {{premises}}",
    "unless {exception} [,] {conclusions}",
    "{conclusions} [,] unless {exception}",
)
_CONDITIONS = CONDITIONALS | {"when"}


class Said(NamedTuple):
    """A record, the words that hold it, and the names that it `unsettles` or has `borrowed` from earlier sentences."""

    record: Statement
    span: tuple[int, int]
    unsettles: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()
    sweeping: bool = False
    """Whether it may unsettle some whom it does not name, as "All the guests are outside" does."""


def read_statement(words: Sequence[Word], grammar: Grammar, resolver: Resolver | None = None) -> list[Said]:
    """What the sentence says; nothing, unless all of it is understood, and in one way."""
    return likeliest(_Sentence(_subject_first(words), grammar, resolver).parses()) or []


class _Sentence:
    def __init__(self, words: Sequence[Word], grammar: Grammar, resolver: Resolver | None) -> None:
        self._words = words
        self._grammar = grammar
        self._resolver = resolver
        keys = {word.key for word in words}
        self._parser = parser = Parser(words, grammar, letters=bool(_CONDITIONS & keys))
        qualifiers, start = qualifiers_at(words, parser.skip(_OPENERS, 0))
        self._qualifiers: dict[str, Value] = dict(qualifiers)
        self._start = parser.skip(",", start)

    def parses(self) -> Iterator[tuple[int, Callable[[], list[Said]]]]:
        parser, size = self._parser, len(self._words)
        only = parser.key(self._start) == "only"
        for clauses, end in parser.clauses(self._start + only):
            if end == size and not clauses.either:
                yield doubt_of(clauses), partial(self._only if only else self._plain, clauses)
        for pattern in map(compile_pattern, _RULES):
            if could_match(pattern, parser.keys):
                for slots, end in match(pattern, parser.keys, self._start, lambda _, at: parser.clauses(at)):
                    if end == size:
                        yield sum(map(doubt_of, slots.values())), partial(self._conditional, **slots)

    def _meaning(self, read: Callable[[Meaning], object], resolver: Resolver | None = None) -> Meaning:
        return interpreted(read, Referents(self._grammar, resolver))

    def _plain(self, clauses: Series[Clause]) -> list[Said]:
        meaning = self._meaning(lambda first: [first.conclusions(one) for one in clauses.parts], self._resolver)
        said: list[Said] = []
        for clause in clauses.parts:
            _check_qualifiers([leaf.qualifiers for one in clauses.parts for leaf in leaves(one.predicates)])
            for subject in clause.subjects.parts:
                _check_general(subject, clause)
            sayings = [_of_people(saying, clause) for saying in meaning.conclusions(clause)]
            limited = any(isinstance(one, Members) and one.condition for one in clause.subjects.parts)
            if not limited and any(self._is_passing(saying) for saying in sayings):
                raise NotUnderstoodError
            words = self._words[0 if self._qualifiers else clause.start : clause.end]
            said += self._said(sayings, [()], meaning, _span(words))
        return said

    def _is_passing(self, saying: Saying) -> bool:
        """Of a kind, "has a bell" is for good. Of one cat it is not."""
        return is_world_state(saying.fact, self._grammar) and not (
            saying.support and saying.fact.relation.startswith(("HAS", "CARRIES"))
        )

    def _only(self, clauses: Series[Clause]) -> list[Said]:
        """ "Only admins can delete files": whoever can is one, and whoever is not one cannot."""
        (clause, *others), (subject, *more) = clauses.parts, clauses.parts[0].subjects.parts
        if others or more or not isinstance(subject, Members) or subject.quantifier not in ("", "a"):
            raise NotUnderstoodError
        meaning = self._meaning(lambda first: first.conclusions(clause))
        (support, fact), *rest = meaning.conclusions(clause)
        if rest or len(support) != 1 or len(variables_of([fact])) != 1:
            raise NotUnderstoodError
        sayings = [Saying((fact,), support[0]), Saying((_opposite(support[0]),), _opposite(fact))]
        return self._said(sayings, [()], meaning, _span(self._words))

    def _conditional(
        self,
        conclusions: Series[Clause],
        premises: Series[Clause] | None = None,
        exception: Series[Clause] | None = None,
    ) -> list[Said]:
        condition = premises or exception
        if condition is None or conclusions.either:
            raise NotUnderstoodError
        first = conclusions.parts[0]
        # In "A cat is happy if it is fed", the conclusion brings up what the premise is about.
        leads = first.start < condition.parts[0].start and not isinstance(first.subjects.parts[0], Pronoun)

        def read(meaning: Meaning) -> tuple[Choices, list[Saying]]:
            for word in self._words:
                if word.key.startswith("?") or word.text in ("X", "Y", "Z"):
                    meaning.referents.reserve(word.text if word.key.startswith("?") else f"?{word.key}")
            choices = [] if leads else meaning.premises(condition)
            sayings = [saying for clause in conclusions.parts for saying in meaning.conclusions(clause)]
            return meaning.premises(condition) if leads else choices, sayings

        meaning = self._meaning(read)
        choices, sayings = read(meaning)
        self._check_subjects(meaning, condition, conclusions)
        if exception:
            choices = all_of([[(_opposite(_sole(way)),)] for way in choices])
        said = self._said(sayings, choices, meaning, _span(self._words))
        if "when" not in self._parser.keys:
            return said
        # "When Ann opens the door, Bob runs" may be telling a story too.
        deeds = (fact for fact in choices[0] if may_change_world(fact, (), self._grammar, ruled=True))
        names = [name for fact in deeds if not variables_of([fact]) for name in unsettled_by(fact)]
        return [said[0]._replace(unsettles=tuple(dict.fromkeys((*names, *said[0].unsettles)))), *said[1:]]

    def _check_subjects(self, meaning: Meaning, condition: Series[Clause], conclusions: Series[Clause]) -> None:
        for clause in (*condition.parts, *conclusions.parts):
            for subject in clause.subjects.parts:
                if not isinstance(subject, Members) or meaning.is_mentioned_again(subject):
                    continue
                if clause in conclusions.parts:
                    _check_general(subject, clause)
                elif subject.quantifier == "":
                    raise NotUnderstoodError  # "If cats are red": some, or all?

    def _said(self, sayings: list[Saying], choices: Choices, meaning: Meaning, span: tuple[int, int]) -> list[Said]:
        said: list[Said] = []
        borrowed = tuple(sorted(meaning.referents.borrowed))
        for support, fact in sayings:
            changes = may_change_world(fact, meaning.declarations, self._grammar, ruled=choices != [()])
            names = unsettled_by(fact) if changes else ()
            sweeping = changes and bool(support) and choices == [()]
            for way in choices:
                premises = _distinct([*support, *way])
                one = Said(self._record(premises, fact), span, names, borrowed, sweeping)
                said += [one] * (one not in said)
        said += [Said(declaration, span) for declaration in meaning.declarations]
        meaning.declarations.clear()
        return said

    def _record(self, premises: Premises, fact: Fact) -> Fact | Rule:
        qualifiers = dict(self._qualifiers)
        for part in (*premises, fact):
            for name, value in (part.qualifiers or {}).items():
                if qualifiers.setdefault(name, value) != value:
                    raise NotUnderstoodError
        fact = replace(fact, qualifiers=qualifiers or None)
        bound = variables_of([one for one in premises if one.relation not in COMPARISONS])
        if not variables_of([fact, *premises]) <= bound:
            if any(word.key.startswith("?") for word in self._words):
                check_bound(Rule(premises, fact))
            raise NotUnderstoodError
        if not premises:
            return fact
        kind, *more = premises
        of_kinds = fact.relation == "IS_A" and not more and kind == Fact(fact.subject, "IS_A", kind.object)
        if of_kinds and variables_of([fact, kind]) == {fact.subject}:
            relation = "DISJOINT_WITH" if fact.negated else "IS_A"
            return Fact(str(kind.object), relation, fact.object, qualifiers=fact.qualifiers)
        return Rule(premises, fact)


def _check_general(subject: Term, clause: Clause) -> None:
    """Refuses a subject that may be about some members of a kind, and not about all."""
    while isinstance(subject, Attribute) and subject.name is None:
        subject = subject.owner
    if not isinstance(subject, Members) or subject.quantifier in ("every", "any", "no", "that"):
        return
    # A relative clause is how a general statement is made: "someone who is big eats the dog".
    general = replace(subject, plural=True) if subject.relative else subject
    someone = subject.quantifier == "some" and not subject.relative
    if someone or not all(is_true_of_kind(general, one) for one in leaves(clause.predicates)):
        raise NotUnderstoodError


def _check_qualifiers(qualifiers: Sequence[Qualifiers]) -> None:
    """In "red and big in version 2", the qualifier may or may not reach back."""
    if qualifiers[-1] and not all(qualifiers):
        raise NotUnderstoodError


def _of_people(saying: Saying, clause: Clause) -> Saying:
    """With nothing else to go by, "everyone" is every person."""
    everyone = any(isinstance(one, Members) and one.noun == "person" for one in clause.subjects.parts)
    subject = saying.fact.subject
    if everyone and subject.startswith("?") and subject not in variables_of(saying.support):
        return Saying((Fact(subject, "IS_A", "person"), *saying.support), saying.fact)
    return saying


def _span(words: Sequence[Word]) -> tuple[int, int]:
    return min(word.start for word in words), max(word.end for word in words)


def _subject_first(words: Sequence[Word]) -> Sequence[Word]:
    """Puts "North of the hall is the kitchen" in the usual order."""
    keys = tuple(word.key for word in words)
    if "is" not in keys or not length_at(f"[to the] {'|'.join(SIDES)} of", keys, 0):
        return words
    cut = keys.index("is")
    return [*words[cut + 1 :], words[cut], *words[:cut]]


def _opposite(fact: Fact) -> Fact:
    return replace(fact, negated=not fact.negated)


def _sole(premises: Premises) -> Fact:
    if len(premises) != 1:
        raise NotUnderstoodError
    return premises[0]


def _distinct(facts: Sequence[Fact]) -> Premises:
    return tuple(fact for index, fact in enumerate(facts) if fact not in facts[:index])
