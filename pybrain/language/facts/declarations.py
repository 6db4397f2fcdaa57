"""Sentences about relations: `PARENT_OF is the inverse of CHILD_OF`, `"north of" is asymmetric`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from pybrain.language.facts.clauses import ClauseParser
from pybrain.language.facts.ranking import cost_of, likeliest
from pybrain.language.facts.relations import SYNONYMS
from pybrain.language.facts.syntax import Predication, Variable, leaves
from pybrain.language.facts.words import fact_words
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import VERBS
from pybrain.language.patterns import whole_matches
from pybrain.language.words import Word
from pybrain.records import Declaration, Property

PROPERTY_WORDS: dict[str, Property] = {
    "transitive": "transitive",
    "symmetric": "symmetric",
    "symmetrical": "symmetric",
    "asymmetric": "asymmetric",
    "asymmetrical": "asymmetric",
    "inherited": "inherited",
    "single-valued": "single_valued",
    "single_valued": "single_valued",
    "functional": "single_valued",
    "inverse": "inverse",
    "inverses": "inverse",
    "opposite": "inverse",
    "opposites": "inverse",
    "converse": "inverse",
}

_RELATION = "[the relation|relation]"
_FORMS = (
    f"{_RELATION} {{relation}} is [a|an] {{properties}} [relation]",
    f"{_RELATION} {{relation}} is the inverse|opposite|converse of {_RELATION} {{relation2}}",
    "[the relations] {relation} and {relation2} are inverses|opposites [of each other]",
)
_NAME = re.compile(r"[A-Z][A-Z0-9_]++")


def read_declarations(words: Sequence[Word], grammar: Grammar) -> list[Declaration]:
    keys = tuple(word.key for word in words)
    if PROPERTY_WORDS.keys().isdisjoint(keys):
        return []

    def fill(kind: str, start: int) -> Iterator[tuple[list[str], int]]:
        if kind == "properties":
            yield from _properties(keys, start)
        elif start < len(words) and (relation := _relation(words[start], grammar)):
            yield [relation], start + 1

    for form in _FORMS:
        for slots in whole_matches(form, keys, 0, fill):
            (relation,), others = slots["relation"], slots.get("relation2", ())
            inverses = [Declaration(relation, "inverse", other) for other in others]
            return inverses or [Declaration(relation, PROPERTY_WORDS[word]) for word in slots["properties"]]
    return []


def _properties(keys: tuple[str, ...], start: int) -> Iterator[tuple[list[str], int]]:
    listed: list[str] = []
    for position in range(start, len(keys)):
        if PROPERTY_WORDS.get(keys[position], "inverse") != "inverse":
            listed.append(keys[position])
            yield list(listed), position + 1
        elif not listed or keys[position] not in (",", "and"):
            return


def _relation(word: Word, grammar: Grammar) -> str | None:
    """The relation that a word names, or that the words of a quotation do in a sentence."""
    text = word.text if word.key else word.text[1:-1].strip()
    if _NAME.fullmatch(text):
        return text
    if word.key or not text:
        return None
    return _relation_of(text[0].lower() + text[1:], grammar)


@lru_cache(maxsize=256)
def _relation_of(text: str, grammar: Grammar) -> str | None:
    plural = text.split()[0] in VERBS
    for frame in ("{}",) if plural else ("is {}", "{}"):
        parser = ClauseParser(fact_words(f"?x {frame.format(text)} ?y", grammar), grammar)
        said = (
            one for one, *more in map(leaves, parser.whole(parser.predicates(1, plural))) if not more and _is_bare(one)
        )
        if relation := likeliest((cost_of(one), partial(str, one.relation)) for one in said):
            return SYNONYMS.get(relation, relation)
    return None


def _is_bare(predicate: Predication) -> bool:
    return predicate.object == Variable("?y") and not predicate.negated and not predicate.inverted
