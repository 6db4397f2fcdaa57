"""Finds every way to parse a question about facts, or a statement to check. `question_meanings` interprets them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from pybrain.language.facts.amounts import unit_at
from pybrain.language.facts.clauses import ClauseParser, has_significant_adverb, is_plural
from pybrain.language.facts.notation import read_patterns, variables_of
from pybrain.language.facts.question_meanings import QuestionInterpreter, Readings
from pybrain.language.facts.ranking import cost_of, likeliest
from pybrain.language.facts.relations import DIMENSIONS
from pybrain.language.facts.syntax import (
    FactClause,
    Members,
    Name,
    Predication,
    Predications,
    Series,
    Variable,
    leaves,
)
from pybrain.language.facts.words import fact_words
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import PRESENTS
from pybrain.language.lexicon import COURTESIES, LASTING_VERBS, PREPOSITIONS
from pybrain.language.patterns import whole_matches
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.words import ANSWER, Word, first_word, supplied
from pybrain.model.nouns import looks_plural, singular
from pybrain.model.queries import Claim, Select
from pybrain.records import Fact, Value

_Parse: TypeAlias = tuple[int, Callable[[], Readings]]

_MAX_WORDS = 60
_GAP = supplied(ANSWER)
_IS = "is|are|'s"
_WHAT = "what is|what 's|how much is|calculate|compute"
_OPERATORS = {
    "(plus|+)": "PLUS",
    "(minus|-|−)": "MINUS",
    "(times|multiplied by|*|×|x)": "TIMES",
    "(divided by|/|÷)": "DIVIDED_BY",
}
_SIGNS = {">": "GREATER_THAN", "<": "LESS_THAN", "=|==": "EQUALS_VALUE"}
_UNSAID = {"how long": "for", "when": "after"}
"""The preposition that each opening may stand for, as in "How long has it been idle?"."""
_OF_PLACE = ("at", "in", "from", "to")
_PRESENT = {"was": "is", "were": "are", "did": "does", "could": "can", "had": "has"}
_MEASURES = {**DIMENSIONS, "heavy": "weight", "big": "size", "large": "size", "fast": "speed"}


def read_fact_question(text: str, grammar: Grammar, *, past: bool = False) -> Readings:
    """What `text` asks of the facts. Only a question about a moment in the `past` may be in that tense."""
    if (patterns := read_patterns(text, asking=True)) is not None:
        return _from_patterns(patterns)
    words = fact_words(text, grammar)
    if past:
        words = [replace(word, key=_PRESENT.get(word.key, word.key)) for word in words]
    if not 1 < len(words) <= _MAX_WORDS or has_significant_adverb(words, asking=True):
        return []
    return likeliest(_QuestionParser(words, grammar).parses()) or []


def _from_patterns(patterns: Sequence[Fact]) -> Readings:
    terms = dict.fromkeys(term for fact in patterns for term in (fact.subject, fact.object))
    want = tuple(str(term) for term in terms if term in variables_of(patterns))
    return [Claim(patterns[0]) if len(patterns) == 1 and not want else Select(tuple(patterns), want)]


class _QuestionParser:
    def __init__(self, words: Sequence[Word], grammar: Grammar) -> None:
        self._grammar = grammar
        self._qualifiers: dict[str, Value] = {}
        self._parser = ClauseParser(self._without_qualifiers(words), grammar)
        self._interpreter = QuestionInterpreter(self._parser.words, self._qualifiers, grammar)

    def _without_qualifiers(self, words: Sequence[Word]) -> list[Word]:
        """Takes the qualifiers out of the words. Wherever one stands, it holds for the whole question."""
        kept: list[Word] = []
        position = 0
        while position < len(words):
            qualifiers, end = qualifiers_at(words, position)
            if qualifiers and self._qualifiers.keys().isdisjoint(dict(qualifiers)):
                self._qualifiers.update(qualifiers)
                position = end
            else:
                kept.append(words[position])
                position += 1
        return kept[:-1] if kept and kept[-1].key == "," else kept

    def parses(self) -> Iterator[_Parse]:
        start = self._parser.skip_all(f"({COURTESIES}|is it the case that|true or false|:)", 0)
        words = self._parser.words[start:]
        yield from self._forms(words)
        yield from self._gaps(words)
        yield from self._places(words)
        yield from ((cost_of(one), partial(self._interpreter.claims, one)) for one in self._yes_or_no(words))
        for told, asked in self._suppositions(start):
            for clause in self._yes_or_no(asked):
                yield cost_of(told) + cost_of(clause), partial(self._interpreter.claims, clause, told)

    def _suppositions(self, start: int) -> Iterator[tuple[Series[FactClause], Sequence[Word]]]:
        """The parts of "If A, is B?", "A: is B?" and "Is B if A?"."""
        parser = self._parser
        if (after := parser.skip("(if|given that|supposing|suppose|assuming that|assuming)", start)) > start:
            for told, end in parser.clauses(after):
                rest = parser.skip("[,|:] [then]", end)
                if parser.key(rest) in ("is", "are", "does", "do", "can", "must"):
                    yield told, parser.words[rest:]
        elif ":" in parser.keys[start:-1]:
            cut = parser.keys.index(":", start)
            head, asked = parser.words[start:cut], parser.words[cut + 1 :]
            # A bare "idle for 20 minutes: is the session expired?" is about the question's subject.
            borrowed = (
                [*asked[1:end], asked[0], *head] for end in range(2, len(asked)) if asked[0].key in ("is", "are")
            )
            for words in (head, *borrowed):
                head_parser = ClauseParser(words, self._grammar)
                if whole := head_parser.whole(head_parser.clauses(0)):
                    yield from ((told, asked) for told in whole)
                    return
        elif "if" in parser.keys[start:]:
            cut = parser.keys.index("if", start)
            asked = parser.words[start : cut - (parser.keys[cut - 1] == ",")]
            yield from ((told, asked) for told in parser.whole(parser.clauses(cut + 1)))

    def _yes_or_no(self, words: Sequence[Word]) -> Iterator[FactClause]:
        parser = ClauseParser(words, self._grammar)
        yield from (one.parts[0] for one in parser.whole(parser.clauses(0)) if len(one.parts) == 1)
        yield from self._inverted(words)

    def _inverted(self, words: Sequence[Word]) -> Iterator[FactClause]:
        """Clauses whose verb comes before their subject: "does Ann like Bob"."""
        parser = ClauseParser(words, self._grammar)
        verb = parser.key(0) or ""
        for subjects, middle in parser.subjects(1):
            if verb in ("is", "does") and is_plural(subjects):
                continue
            if verb in ("does", "do", "did") and parser.key(middle) != "not":
                found = [
                    one for one in parser.whole(parser.actions(middle, "base")) if verb != "did" or _is_lasting(one)
                ]
                if parser.key(middle) in ("have", "need") and parser.key(middle + 1) == "to" and verb != "did":
                    found += parser.whole(parser.after_modal(middle + 2, "MUST", False))
            elif verb in ("is", "are", "'s", "was", "were", "does", "do", "can", "must", "has", "have"):
                auxiliary = replace(words[0], key="is" if verb == "'s" else verb)
                statement = ClauseParser([auxiliary, *words[middle:]], self._grammar)
                plural = None if verb in ("can", "must", "are") else verb in ("were", "do", "have")
                found = list(statement.whole(statement.predicates(0, plural)))
            else:
                return
            yield from (FactClause(subjects, one) for one in found)

    def _gaps(self, words: Sequence[Word]) -> Iterator[_Parse]:
        """Questions that ask for their subject or their object."""
        if words and words[0].key in PREPOSITIONS:
            fronted, words = [replace(words[0], text=words[0].key)], words[1:]
        else:
            fronted = []
        parser = ClauseParser(words, self._grammar)
        unsaid = next((one for opening, one in _UNSAID.items() if parser.skip(opening, 0) and not fronted), None)
        endings = [[*fronted, _GAP], *([[supplied(unsaid), _GAP]] if unsaid else [])]
        for wanted, start, plural in self._wanted(parser):
            counted = isinstance(wanted, str)
            for predicates in [] if fronted or counted or unsaid else parser.whole(parser.predicates(start, plural)):
                if not _defines(predicates, parser.keys[0]):
                    clause = FactClause(Series((Variable(ANSWER),)), predicates)
                    yield cost_of(clause) + cost_of(wanted), partial(self._interpreter.selections, clause, wanted)
            for clause in (one for ending in endings for one in self._inverted([*words[start:], *ending])):
                said = leaves(clause.predicates)
                if len(said) == 1 and said[0].object == Variable(ANSWER) and _may_answer(said[0], unsaid):
                    yield cost_of(clause) + cost_of(wanted) + 1, partial(self._interpreter.selections, clause, wanted)

    def _places(self, words: Sequence[Word]) -> Iterator[_Parse]:
        """Questions such as "Where does Ann come from?". "Where is Ann?" is for the world."""
        if len(words) > 3 and words[0].key == "where" and words[1].key in ("does", "do"):
            is_said = words[-1].key in _OF_PLACE
            for clause in self._inverted([*words[1:], *([] if is_said else [supplied("at")]), _GAP]):
                said = leaves(clause.predicates)
                if len(said) == 1 and said[0].object == Variable(ANSWER):
                    yield cost_of(clause), partial(self._interpreter.place, clause, is_said)

    def _wanted(self, parser: ClauseParser) -> Iterator[tuple[Members | str | None, int, bool | None]]:
        """What the opening asks for: anything, members of a kind, or how many of one. Then its end and its number."""
        if end := parser.skip("(who|whom|what|when|how long|how much)", 0):
            yield None, end, None
        if end := parser.skip("which|what", 0):
            for plural in (False, True):
                yield from ((one, stop, plural) for one, stop in parser.members(end, "some", plural=plural))
        end = parser.skip("how many", 0)
        if end and looks_plural(parser.key(end) or "") and not unit_at(parser.words, end):
            yield singular(parser.keys[end]), end + 1, True

    def _forms(self, words: Sequence[Word]) -> Iterator[_Parse]:
        parser = ClauseParser(words, self._grammar)
        forms: dict[str, Callable[..., Readings]] = {
            f"what {_IS} {{term}}": self._interpreter.definition,
            f"who {_IS} {{term}}": partial(self._interpreter.definition, who=True),
            "(how much is|what is the value of) {term}": partial(self._interpreter.definition, valued=True),
            f"what kind|type|sort of thing {_IS} {{term}}": partial(self._interpreter.objects, relation="IS_A"),
            f"what {_IS} {{term}} like": partial(self._interpreter.objects, relation="IS"),
            "what can {term} do": partial(self._interpreter.objects, relation="CAN"),
            "what must {term} do": partial(self._interpreter.objects, relation="MUST"),
            f"how {{dimension}} {_IS} {{term}}": self._interpreter.measure,
            "how much does|do {term} weigh": partial(self._interpreter.objects, relation="WEIGHT"),
            "how much does|do {term} cost": partial(self._interpreter.objects, relation="PRICE"),
            "where was|were {term} born": partial(self._interpreter.objects, relation="BORN_IN"),
            f"({_WHAT}) {{term}} in {{unit}}": self._interpreter.conversion,
            "[convert] {term} to|into|in {unit}": self._interpreter.conversion,
            "how many {unit} (are there in|are in|is|are|in|make) {term}": self._interpreter.conversion,
        }
        forms |= {
            f"[{_WHAT}] {{term}} {sign} {{term2}}": partial(self._interpreter.arithmetic, one)
            for sign, one in _OPERATORS.items()
        }
        forms |= {
            f"[is] {{term}} {sign} {{term2}}": partial(self._interpreter.comparison, one)
            for sign, one in _SIGNS.items()
        }
        for text, read in forms.items():
            for slots in whole_matches(text, parser.keys, 0, partial(_fill, parser)):
                plain = isinstance(slots["term"], Name) and not slots["term"].definite
                # "What is red?" is likelier to ask which things are.
                yield sum(map(cost_of, slots.values())) + (1 if plain else -1), partial(read, **slots)


def _fill(parser: ClauseParser, kind: str, start: int) -> Iterator[tuple[Any, int]]:
    if kind == "term":
        yield from parser.terms(start)
    elif kind == "unit" and (found := unit_at(parser.words, start)):
        yield found
    elif kind == "dimension" and (dimension := _MEASURES.get(parser.key(start) or "")):
        yield dimension, start + 1


def _defines(predicates: Predications, opening: str) -> bool:
    """Whether "what is ..." asks what something is, and not what else is that."""
    first: Predication = leaves(predicates)[0]
    if first.relation == "HAS_VALUE":
        return isinstance(first.object, Name)
    return opening == "what" and first.relation == "IS_A" and isinstance(first.object, Members) and not first.negated


def _may_answer(predicate: Predication, unsaid: str | None) -> bool:
    """Whether the predicate's object is what was asked. "How long" and "when" ask for a time, and no other object."""
    return predicate.relation.endswith(("_FOR", "_AFTER")) if unsaid else predicate.relation != "HAS_VALUE"


def _is_lasting(predicates: Predications) -> bool:
    verbs = (PRESENTS.get(first_word(one.relation)) for one in leaves(predicates))
    return all(verb in LASTING_VERBS for verb in verbs)
