"""Checks that a span of text really holds a record, whoever proposes it.

It does not parse. It asks what must be so of any honest reading: that the names, the amounts and the relation are in
the span, in an order that fits; that a denial or a qualifier is neither dropped nor added; and that the sentence
commits itself. So it can refuse a true paraphrase, and a record that passes is not thereby proved.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pybrain.language import lexicon
from pybrain.language.facts.amounts import amounts_at
from pybrain.language.facts.declarations import PROPERTY_WORDS
from pybrain.language.facts.relations import COMPARATIVES, COMPARISONS, DIMENSIONS
from pybrain.language.facts.words import fact_words
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import PARTICIPLES, PASTS, PRESENTS
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.words import MAX_SENTENCE, Word
from pybrain.model import names
from pybrain.model.nouns import kind_of, singular
from pybrain.model.validation import is_variable
from pybrain.model.word_lists import word_set
from pybrain.records import Declaration, Fact, Record, Rule, Value

_PIECE = re.compile(r"[^\W_]+|[,;]")
_DENIALS = lexicon.DENIALS | word_set("none without unable")
_HEDGES = (
    lexicon.HEDGES
    | lexicon.HEDGING_ADVERBS
    | lexicon.FREQUENCIES
    | word_set("""
    may might could would should will typically generally some most many few several almost nearly hardly formerly
    previously according whether said told thought heard dreamt
""")
)
_CONDITIONS = lexicon.CONDITIONALS | word_set("when until assuming")
_ANYTHING = word_set("something someone somebody anything anyone anybody thing person x y z")
_PEOPLE = word_set("everyone everybody anyone anybody nobody one those")
_COPULAS = word_set("is are be s ,")
_UNSAID = word_set("is a has value does count disjoint with of to than be")
"""Parts of a relation's name that its sentence may do without."""
_SAID_AS = {
    "can": "able unable",
    "must": "have need require",
    "allowed": "permit",
    "not": "never",
    "holds": "have carry with without",
    "in": "inside into within at",
    "above": "over",
    "below": "under beneath underneath",
    "next": "beside",
    "more": "less",
    "age": "over under above below least most than more",
    "weight": "weigh",
    "price": "cost",
}
_MEASURE_OF = DIMENSIONS | {word: measure.lower() for word, (measure, _) in COMPARATIVES.items()}
_JOINTS = ("and", "but", ";")
_SKIPPED = ("the", ",", "and")


class _StemmedWord(NamedTuple):
    """A run of letters, the words that it may be a form of, and the index of the word that it is in."""

    key: str
    stems: frozenset[str]
    word: int


def span_fault(
    record: Record, text: str, span: tuple[int, int], grammar: Grammar, referents: Collection[str] = ()
) -> str | None:
    """Why `span` of the sentence `text` does not hold `record`, or None. Its pronouns may stand for `referents`."""
    if len(text) > MAX_SENTENCE + 1:
        return f"the text has more than {MAX_SENTENCE:,} characters"
    words = fact_words(text, grammar)
    if any(
        word.start < cut < word.end and word.key and word.text[cut - word.start] != "."
        for word in words
        for cut in span
    ):
        return "the span cuts a word in two"
    if text.rstrip(" \"'”’)").endswith(("?", "？")):
        return "the sentence is a question"
    return next(_SpanChecker(words, span, grammar, referents).faults(record), None)


class _SpanChecker:
    def __init__(
        self, words: Sequence[Word], span: tuple[int, int], grammar: Grammar, referents: Collection[str]
    ) -> None:
        self._words = words
        self._sentence = _tokens(words)
        self._span = [one for one in self._sentence if span[0] <= words[one.word].start < span[1]]
        before = (one.key for one in reversed(self._sentence) if words[one.word].start < span[0])
        self._lead = list(takewhile(lambda key: key not in (*_JOINTS, ","), before))
        """The words of its clause that come before the span, as "It is not true that" may."""
        self._grammar = grammar
        self._referents = referents

    def faults(self, record: Record) -> Iterator[str]:
        if _DENIALS.intersection(self._lead):
            yield "a denial comes just before the span"
        match record:
            case Fact():
                yield from self._missing(record)
                yield from self._hedges([record])
                yield from self._fact_faults(record)
            case Rule():
                parts = (*record.premises, record.conclusion)
                for part in parts:
                    yield from self._missing(part)
                yield from self._hedges(parts)
                yield from self._rule_faults(parts)
            case Declaration():
                yield from self._declaration_faults(record)
            case _:
                yield f"only events, facts, rules and declarations can be checked, not {type(record).__name__}"

    def _missing(self, fact: Fact) -> Iterator[str]:
        for term in (fact.subject, fact.object):
            if not is_variable(term) and term not in self._referents and not self._places(term):
                yield f"{term!r} is not in the span"
        if fact.relation not in COMPARISONS and not self._names_relation(fact.relation):
            yield f"nothing in the span says {fact.relation}"
        said = {pair for at in range(len(self._words)) for pair in qualifiers_at(self._words, at)[0]}
        for name, value in (fact.qualifiers or {}).items():
            if (name, value) not in said and not _find(self._pieces(f"{value}"), self._sentence):
                yield f"the sentence does not give the {name} {value}"

    def _hedges(self, facts: Sequence[Fact]) -> Iterator[str]:
        own = {one for fact in facts for one in self._pieces(f"{fact.subject} {fact.relation} {fact.object}")}
        for before, token in zip([None, *self._sentence], self._sentence, strict=False):
            word = self._words[token.word]
            if token.stems & own or word.key != token.key or (before and before.key == "at"):
                continue
            reports = token.key not in lexicon.NOUN_OR_VERB and token.stems & lexicon.REPORTING_VERBS
            if token.key in _HEDGES or reports:
                yield f"the sentence does not commit itself: it has {word.text!r}"

    def _fact_faults(self, fact: Fact) -> Iterator[str]:
        keys = {token.key for token in self._sentence}
        general = fact.relation in ("IS_A", "DISJOINT_WITH") and keys & _ANYTHING
        if keys & _CONDITIONS and not general:
            yield "the sentence has a condition, which the fact leaves out"
        subjects = self._places(fact.subject) or [range(0)]
        objects = self._places(fact.object) or [range(len(self._span) - 1, len(self._span))]
        faults = [
            next(self._placement_faults(fact, one, other, ordered=not general), None)
            for one in subjects
            for other in objects
            if one != other or len(objects) == 1
        ]
        if all(faults):
            yield from filter(None, faults)

    def _placement_faults(self, fact: Fact, subject: range, target: range, *, ordered: bool) -> Iterator[str]:
        keys = [token.key for token in self._span]
        first, last = sorted((subject, target), key=lambda place: place.start)
        between = keys[first.stop : last.start]
        turned = bool({"by", "less"}.intersection(between)) and not {"BY", "THAN"} & set(fact.relation.split("_")[-1:])
        turned = turned or ("less" in between and fact.relation.startswith("MORE_"))
        free = fact.relation == "HAS_VALUE" or keys[0] in ("to", *lexicon.SIDES) or not ordered
        if not free and turned != (target.start < subject.start) and "_BY" not in fact.relation:
            yield f"the span does not have {fact.subject!r} as the subject and {fact.object!r} as the object"
        if fact.relation in ("IS", "IS_A", "DISJOINT_WITH") and ordered and not _equates(between):
            yield f"the span does not say what {fact.subject!r} is"
        joint = max((at for at in range(last.start) if keys[at] in _JOINTS), default=0)
        outside = (at for at in range(joint, last.stop) if at not in subject and at not in target)
        denied = any(keys[at] in _DENIALS for at in outside) or (keys[0] == "no" and 0 not in subject)
        denying = fact.negated or fact.relation == "DISJOINT_WITH" or _DENIALS & set(self._pieces(fact.relation))
        if denied != bool(denying) and fact.relation not in COMPARISONS:
            yield "the span has a denial that the fact leaves out" if denied else "the span denies nothing"
        following = qualifiers_at(self._words, self._span[last.stop - 1].word + 1)[0]
        for name, value in (*qualifiers_at(self._words, 0)[0], *following):
            if (fact.qualifiers or {}).get(name) != value:
                yield f"the fact leaves out the {name} {value}"

    def _rule_faults(self, parts: Sequence[Fact]) -> Iterator[str]:
        keys = {token.key for token in self._span}
        own = {piece for fact in parts for piece in self._pieces(f"{fact.subject} {fact.relation} {fact.object}")}
        denies = any(fact.negated and fact.relation not in COMPARISONS for fact in parts)
        if denies and keys.isdisjoint({*_DENIALS, "only", "unless"}):
            yield "the span denies nothing"
        alternative = keys & {"or", "unless", "but", "and", ",", "than"}
        if keys & _DENIALS - own and not alternative and not any(fact.negated for fact in parts):
            yield "the span has a denial that the rule leaves out"

    def _declaration_faults(self, declaration: Declaration) -> Iterator[str]:
        for relation in filter(None, (declaration.relation, declaration.other)):
            if not self._names_relation(relation):
                yield f"nothing in the span says {relation}"
        said = {PROPERTY_WORDS.get(self._words[token.word].key) for token in self._span}
        # "The capital of" takes for granted both that there is one, and that it can be said the other way round.
        implied = declaration.property == "single_valued" or declaration.relation == f"{declaration.other}_OF"
        if declaration.property not in said and not implied:
            yield f"the span does not call {declaration.relation} {declaration.property}"

    def _names_relation(self, relation: str) -> bool:
        stems = {stem for token in self._span for stem in token.stems}
        measures = {_MEASURE_OF.get(stem) for stem in stems}
        needed = (piece for piece in self._pieces(relation) if piece not in _UNSAID and piece not in measures)
        if relation.upper() == "HAS" and not stems & {"have", "with", "without"}:
            return False
        return all(
            stems & {*_stems(piece), *_SAID_AS.get(piece, "").split()} or _is_side(piece, stems) for piece in needed
        )

    def _places(self, term: Value) -> list[range]:
        """Where in the span a name or an amount is."""
        places = _find(self._pieces(str(term)), self._span)
        for first, token in enumerate(self._span):
            for amount, end in amounts_at(self._words, token.word):
                if term in (amount.value, amount.number, f"{amount.number} years") and term is not True:
                    places.append(range(first, sum(one.word < end for one in self._span)))
        return places

    def _pieces(self, text: str) -> list[str]:
        return [token.key for token in _tokens(fact_words(text, self._grammar)) if token.key not in _SKIPPED]


def _tokens(words: Sequence[Word]) -> list[_StemmedWord]:
    pieces = ((index, _PIECE.findall(names.exact(word.key or word.text.lower()))) for index, word in enumerate(words))
    return [_StemmedWord(piece, _stems(piece), index) for index, found in pieces for piece in found]


def _stems(key: str) -> frozenset[str]:
    verbs = (table.get(key, key) for table in (PRESENTS, PASTS, PARTICIPLES))
    cut = (key.removesuffix(ending) for ending in ("s", "es", "ed", "d", "ing") if len(key) > len(ending) + 2)
    if key in _PEOPLE:
        return frozenset((key, "person"))
    return frozenset((key, singular(key), kind_of(key), *verbs, *cut))


def _find(pieces: Sequence[str], tokens: Sequence[_StemmedWord]) -> list[range]:
    kept = [(index, token) for index, token in enumerate(tokens) if token.key not in _SKIPPED]
    runs = (kept[start : start + len(pieces)] for start in range(len(kept) - len(pieces) + 1) if pieces)
    fitting = (run for run in runs if all(piece in token.stems for piece, (_, token) in zip(pieces, run, strict=True)))
    return [range(run[0][0], run[-1][0] + 1) for run in fitting]


def _is_side(piece: str, stems: Collection[str]) -> bool:
    """NORTHEAST_OF may be written "north-east of"."""
    return piece in lexicon.SIDES and piece[:5] in stems and piece[5:] in stems


def _equates(between: Sequence[str]) -> bool:
    """Whether these words can separate a subject from what it is: "is a", but not "met a" or "is angry with a"."""
    joints = [at for at, key in enumerate(between) if key in _COPULAS or key in ("and", "but")]
    if not _COPULAS.intersection(between):
        return False
    last = between[joints[-1] + 1 :] if joints else between
    return lexicon.PREPOSITIONS.isdisjoint(last) or bool(lexicon.KINDS_OF.intersection(last))
