"""Sentences that state facts and rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.language.facts.clauses import ClauseParser, has_significant_adverb
from pybrain.language.facts.declarations import read_declarations
from pybrain.language.facts.generics import check_generic
from pybrain.language.facts.interpreter import Alternatives, ClauseInterpreter, Premises, SupportedFact, interpreter_for
from pybrain.language.facts.notation import check_bound, read_patterns, read_rules, variables_of
from pybrain.language.facts.ranking import cost_of, likeliest
from pybrain.language.facts.referents import Resolver
from pybrain.language.facts.relations import COMPARISONS
from pybrain.language.facts.syntax import (
    FactClause,
    Members,
    NotUnderstoodError,
    Pronoun,
    Series,
    leaves,
)
from pybrain.language.facts.validation import span_fault
from pybrain.language.facts.words import fact_words
from pybrain.language.facts.world_effects import is_world_state, may_change_world, unsettled_by
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import CONDITIONALS, SIDES
from pybrain.language.patterns import length_at, whole_matches
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.sentences import NumberedSentence
from pybrain.language.words import MAX_SENTENCE, Word, without_stop
from pybrain.model.validation import is_variable
from pybrain.records import Declaration, Entry, Fact, Rule, Value

Statement: TypeAlias = Fact | Rule | Declaration

_MAX_WORDS = 100
_OPENERS = "(in addition|additionally|furthermore|moreover|however|also|and|but|it is true that|note that) [,]"
_IF = "(if|when|whenever|provided that|provided|as long as|so long as)"
_RULES = (
    f"{_IF} {{premises}} [,] [then] {{conclusions}}",
    f"{{conclusions}} [,] {_IF} {{premises}}",
    "unless {exception} [,] {conclusions}",
    "{conclusions} [,] unless {exception}",
)
_CONDITIONS = CONDITIONALS | {"when"}


class StatedRecord(NamedTuple):
    """A record and the span of its words.

    It casts doubt on the world's state of the names in `unsettles`. Pronouns took the `borrowed` names from earlier
    sentences.
    """

    record: Statement
    span: tuple[int, int]
    unsettles: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()
    sweeping: bool = False
    """Whether it may unsettle some whom it does not name, as "All the guests are outside" does."""

    def entry(self, sentence: NumberedSentence) -> Entry:
        return Entry(
            record=self.record, line=sentence.line, text=sentence.text, span=self.span, unsettles=self.unsettles
        )


def read_facts(sentence: NumberedSentence, grammar: Grammar, resolver: Resolver | None = None) -> list[StatedRecord]:
    """What one sentence says; nothing, unless all of it is understood, and in one way."""
    text = without_stop(sentence.text)
    if len(text) > MAX_SENTENCE or text.endswith(("?", "？")) or sentence.text.endswith(".."):
        return []
    words = fact_words(text, grammar)
    if not 1 < len(words) <= _MAX_WORDS or has_significant_adverb(words, asking=False):
        return []
    try:
        if outright := read_declarations(words, grammar) or _read_notation(text):
            return [StatedRecord(record, (0, len(text)), _unsettled_names(record, grammar)) for record in outright]
        said = likeliest(_StatementParser(_subject_first(words), grammar, resolver).parses()) or []
    except InputError as error:
        raise InputError(error.cause, line=sentence.line) from None
    return [] if any(span_fault(one.record, text, one.span, grammar, one.borrowed) for one in said) else said


def _read_notation(text: str) -> Sequence[Statement]:
    if text.isupper() and "_" not in text:
        return []  # Somebody is shouting.
    facts = read_patterns(text, asking=False) or []
    return read_rules(text) or ([] if variables_of(facts) else facts)


def _unsettled_names(record: Statement, grammar: Grammar) -> tuple[str, ...]:
    return unsettled_by(record) if isinstance(record, Fact) and may_change_world(record, (), grammar) else ()


class _StatementParser:
    def __init__(self, words: Sequence[Word], grammar: Grammar, resolver: Resolver | None) -> None:
        self._words = words
        self._grammar = grammar
        self._resolver = resolver
        keys = {word.key for word in words}
        self._parser = parser = ClauseParser(words, grammar, letters=bool(_CONDITIONS & keys))
        qualifiers, start = qualifiers_at(words, parser.skip(_OPENERS, 0))
        self._qualifiers: dict[str, Value] = dict(qualifiers)
        self._start = parser.skip(",", start)

    def parses(self) -> Iterator[tuple[int, Callable[[], list[StatedRecord]]]]:
        parser = self._parser
        only = parser.key(self._start) == "only"
        for clauses in parser.whole(parser.clauses(self._start + only)):
            if not clauses.either:
                yield cost_of(clauses), partial(self._only if only else self._unconditional, clauses)
        for rule in _RULES:
            for slots in whole_matches(rule, parser.keys, self._start, lambda _, at: parser.clauses(at)):
                yield sum(map(cost_of, slots.values())), partial(self._conditional, **slots)

    def _unconditional(self, clauses: Series[FactClause]) -> list[StatedRecord]:
        interpreter = interpreter_for(
            lambda first: list(map(first.conclusions, clauses.parts)), self._grammar, self._resolver
        )
        qualifiers = [leaf.qualifiers for one in clauses.parts for leaf in leaves(one.predicates)]
        if qualifiers[-1] and not all(qualifiers):
            raise NotUnderstoodError  # In "red and big in version 2", the qualifier may or may not reach back.
        said: list[StatedRecord] = []
        for clause in clauses.parts:
            for subject in clause.subjects.parts:
                check_generic(subject, clause)
            supported = [_limited_to_people(stated, clause) for stated in interpreter.conclusions(clause)]
            limited = any(isinstance(one, Members) and one.condition for one in clause.subjects.parts)
            if not limited and any(self._is_changeable(stated) for stated in supported):
                raise NotUnderstoodError
            words = self._words[0 if self._qualifiers else clause.start : clause.end]
            said += self._stated_records(supported, [()], interpreter, _span(words))
        return said

    def _is_changeable(self, stated: SupportedFact) -> bool:
        """Whether it is a state that events change. "Has a bell" is one for a single cat, but not for all cats."""
        return is_world_state(stated.fact, self._grammar) and not (
            stated.support and stated.fact.relation.startswith(("HAS", "CARRIES"))
        )

    def _only(self, clauses: Series[FactClause]) -> list[StatedRecord]:
        """Reads "Only admins can delete files" as two rules: whoever can is an admin, and whoever is not cannot."""
        (clause, *others), (subject, *more) = clauses.parts, clauses.parts[0].subjects.parts
        if others or more or not isinstance(subject, Members) or subject.quantifier not in ("", "a"):
            raise NotUnderstoodError
        interpreter = interpreter_for(lambda first: first.conclusions(clause), self._grammar)
        (support, fact), *rest = interpreter.conclusions(clause)
        if rest or len(support) != 1 or len(variables_of([fact])) != 1:
            raise NotUnderstoodError
        supported = [SupportedFact((fact,), support[0]), SupportedFact((_opposite(support[0]),), _opposite(fact))]
        return self._stated_records(supported, [()], interpreter, _span(self._words))

    def _conditional(
        self,
        conclusions: Series[FactClause],
        premises: Series[FactClause] | None = None,
        exception: Series[FactClause] | None = None,
    ) -> list[StatedRecord]:
        condition = premises or exception
        if condition is None or conclusions.either:
            raise NotUnderstoodError
        first = conclusions.parts[0]
        # In "A cat is happy if it is fed", the conclusion brings up what the premise is about.
        leads = first.start < condition.parts[0].start and not isinstance(first.subjects.parts[0], Pronoun)

        def read(interpreter: ClauseInterpreter) -> tuple[Alternatives, list[SupportedFact]]:
            for word in self._words:
                if word.key.startswith("?") or word.text in ("X", "Y", "Z"):
                    interpreter.referents.variables.add(word.text if word.key.startswith("?") else f"?{word.key}")
            choices = [] if leads else interpreter.premises(condition)
            supported = [stated for clause in conclusions.parts for stated in interpreter.conclusions(clause)]
            return interpreter.premises(condition) if leads else choices, supported

        interpreter = interpreter_for(read, self._grammar)
        choices, supported = read(interpreter)
        self._check_subjects(interpreter, condition, conclusions)
        if exception:
            if any(len(way) != 1 for way in choices):
                raise NotUnderstoodError
            choices = [tuple(_opposite(way[0]) for way in choices)]
        said = self._stated_records(supported, choices, interpreter, _span(self._words))
        if "when" not in self._parser.keys:
            return said
        # "When Ann opens the door, Bob runs" may be telling a story too.
        deeds = (fact for fact in choices[0] if may_change_world(fact, (), self._grammar, ruled=True))
        names = [name for fact in deeds if not variables_of([fact]) for name in unsettled_by(fact)]
        return [said[0]._replace(unsettles=tuple(dict.fromkeys((*names, *said[0].unsettles)))), *said[1:]]

    def _check_subjects(
        self, interpreter: ClauseInterpreter, condition: Series[FactClause], conclusions: Series[FactClause]
    ) -> None:
        for clause in (*condition.parts, *conclusions.parts):
            for subject in clause.subjects.parts:
                if not isinstance(subject, Members) or interpreter.is_mentioned_again(subject):
                    continue
                if clause in conclusions.parts:
                    check_generic(subject, clause)
                elif subject.quantifier == "":
                    raise NotUnderstoodError  # "If cats are red": some, or all?

    def _stated_records(
        self,
        supported: list[SupportedFact],
        choices: Alternatives,
        interpreter: ClauseInterpreter,
        span: tuple[int, int],
    ) -> list[StatedRecord]:
        said: list[StatedRecord] = []
        borrowed = tuple(sorted(interpreter.referents.borrowed))
        for support, fact in supported:
            changes = may_change_world(fact, interpreter.declarations, self._grammar, ruled=choices != [()])
            names = unsettled_by(fact) if changes else ()
            sweeping = changes and bool(support) and choices == [()]
            for way in choices:
                premises = _distinct([*support, *way])
                one = StatedRecord(self._record(premises, fact), span, names, borrowed, sweeping)
                if one not in said:
                    said.append(one)
        said += [StatedRecord(declaration, span) for declaration in interpreter.declarations]
        interpreter.declarations.clear()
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


def _limited_to_people(stated: SupportedFact, clause: FactClause) -> SupportedFact:
    """With nothing else to go by, "everyone" is every person."""
    everyone = any(isinstance(one, Members) and one.noun == "person" for one in clause.subjects.parts)
    subject = stated.fact.subject
    if everyone and is_variable(subject) and subject not in variables_of(stated.support):
        return SupportedFact((Fact(subject, "IS_A", "person"), *stated.support), stated.fact)
    return stated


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


def _distinct(facts: Sequence[Fact]) -> Premises:
    return tuple(fact for index, fact in enumerate(facts) if fact not in facts[:index])
