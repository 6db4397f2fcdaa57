"""Questions about the world as questions about facts. The usual ones need no grammar for that, and load none."""

from __future__ import annotations

from collections.abc import Sequence

from pybrain.language.grammar import Grammar
from pybrain.language.qualifiers import QUALIFIER_WORDS
from pybrain.language.words import ANSWER, Word, joined, relation_name
from pybrain.model.queries import (
    Claim,
    CountHeld,
    HasValue,
    Holds,
    IsIn,
    LastEvent,
    Lookup,
    Query,
    Select,
    WhereBefore,
    WhoIsIn,
)
from pybrain.records import Fact

_HAVING = frozenset({"has", "have", "had", "got"})


def as_fact_question(query: Query, words: Sequence[Word], grammar: Grammar, *, past: bool) -> Claim | Select | None:
    """The `words` of `query` as a question about facts, if they can be one."""
    keys = {word.key for word in words}
    if isinstance(query, CountHeld | WhereBefore) or (isinstance(query, WhoIsIn) and query.items):
        return None
    if isinstance(query, LastEvent) and not any(
        key == "does" or (key[-1:] == "s" and key in grammar.forms) for key in keys
    ):
        return None  # Facts are in the present tense.
    fact = _plain_fact(query, keys, grammar)
    if fact is None and (readings := fact_readings(words, grammar, past=past)):
        return readings[0]
    if fact is None and isinstance(query, Lookup) and query.attribute not in ("held_by", "location"):
        fact = Fact(query.name, relation_name(query.attribute), ANSWER)
    if fact is None:
        return None
    return Select((fact,), (ANSWER,)) if ANSWER in (fact.subject, fact.object) else Claim(fact)


def _plain_fact(query: Query, keys: set[str], grammar: Grammar) -> Fact | None:
    """The query as a pattern, unless its words may hide a kind, a role or a qualifier."""
    holding = "HAS" if keys & _HAVING else "HOLDS"
    match query:
        case Lookup(name, "location") if "where" in keys or "of" not in keys:
            return Fact(name, "IS_IN", ANSWER)
        case Lookup(name, "inventory"):
            return Fact(name, holding, ANSWER)
        case Lookup(name, "held_by"):
            return Fact(ANSWER, holding, name) if "the" in keys else None
        case Lookup(name, attribute) if "who" not in keys and keys & {"of", "for", "'s"} and attribute != "location":
            return Fact(name, relation_name(attribute), ANSWER)
        case _ if keys & QUALIFIER_WORDS or "located" in keys:
            return None
        case WhoIsIn(place):
            return Fact(ANSWER, "IS_IN", place)
        case IsIn(name, place) if " " not in name or name.istitle() or grammar.kind(name):
            return Fact(name, "IS_IN", place)
        case Holds(name, item) if "the" in keys and keys.isdisjoint(("a", "an")) and not item.endswith("s"):
            return Fact(name, holding, item)
        case HasValue(name, "alive", alive):
            return Fact(name, "IS", "alive" if alive else "dead")
        case HasValue(name, attribute, value) if attribute in grammar.properties and not name[-1].isdigit():
            return Fact(name, relation_name(attribute), value)
    return None


def fact_readings(words: Sequence[Word], grammar: Grammar, *, past: bool) -> list[Claim | Select]:
    """The ways to read `words` as a question about facts, the most literal first."""
    from pybrain.language.facts.questions import read_fact_question

    return read_fact_question(joined(words), grammar, past=past)
