"""Turns a question into a query and the moment that it is about."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.moments import split_moment
from pybrain.language.patterns import length_at
from pybrain.language.phrases import Wording
from pybrain.language.qualifiers import QUALIFIER_WORDS
from pybrain.language.relations import relation_name
from pybrain.language.state_query import PREFIX, parse_state_query
from pybrain.language.state_questions import read_state_question
from pybrain.language.words import MAX_SENTENCE, Word, split_words
from pybrain.queries import (
    Claim,
    CountHeld,
    IsIn,
    LastEvent,
    Lookup,
    Not,
    Query,
    Question,
    Select,
    WhereBefore,
    WhoIsIn,
)
from pybrain.records import Fact

_COURTESIES = "(please|is it true that|can you tell me|could you tell me|do you know|tell me|and|so|,)"
_PRESENT = "(right now|at the moment|at present|now|currently|still)"
_ANSWER = "?answer"
_HAVING = {"has", "have", "had", "got"}


def parse_question(text: str, grammar: Grammar | None = None) -> Question | None:
    """What `text` asks, or None unless every word of it is understood.

    Raises `InputError` for a malformed `STATE?` query, and for a time that names no single instant.
    """
    grammar = grammar or ENGLISH
    text = text.strip()
    if text[: len(PREFIX)].upper() == PREFIX:
        return parse_state_query(text)
    if len(text) > MAX_SENTENCE:
        return None
    text, moment = split_moment(text.rstrip("?.!？。 "))
    words = _without_padding(split_words(text.rstrip("? "), grammar.abbreviations))
    query = _read_query(words, grammar)
    at = moment.at if moment else None
    if query is None:
        windowed = None if moment else _read_with_window(words, grammar)
        if windowed or not (readings := _about_facts(words, grammar, past=moment is not None)):
            return windowed
        return Question(readings[0], at, *readings[1:2])
    if moment and moment.span and isinstance(_affirmed(query), LastEvent):
        return None
    return Question(query, at, _counterpart(query, words, grammar, past=moment is not None))


def _counterpart(query: Query, words: list[Word], grammar: Grammar, *, past: bool) -> Claim | Select | None:
    """The same words as a question about facts. The usual questions about the world need no grammar for that."""
    keys = {word.key for word in words}
    match query:
        case Lookup(name, "location"):
            return Select((Fact(name, "IS_IN", _ANSWER),), (_ANSWER,))
        case Lookup(name, "inventory"):
            return Select((Fact(name, "HAS" if keys & _HAVING else "HOLDS", _ANSWER),), (_ANSWER,))
        case Lookup(name, "held_by") if "the" in keys:
            return Select((Fact(_ANSWER, "HAS" if keys & _HAVING else "HOLDS", name),), (_ANSWER,))
        case Lookup() if "who" not in keys and keys & {"of", "for", "'s"}:
            return _attribute(query)
        case IsIn(name, place) if keys.isdisjoint(QUALIFIER_WORDS | {"located"}) and " " not in name:
            return Claim(Fact(name, "IS_IN", place))
        case WhoIsIn(place, items=False):
            return Select((Fact(_ANSWER, "IS_IN", place),), (_ANSWER,))
        case CountHeld() | WhereBefore() | WhoIsIn():
            return None
        case LastEvent() if not any(key == "does" or (key[-1:] == "s" and key in grammar.forms) for key in keys):
            return None
    if readings := _about_facts(words, grammar, past=past):
        return readings[0]
    return _attribute(query) if isinstance(query, Lookup) and query.attribute != "held_by" else None


def _attribute(lookup: Lookup) -> Select:
    return Select((Fact(lookup.name, relation_name(lookup.attribute), _ANSWER),), (_ANSWER,))


def _about_facts(words: list[Word], grammar: Grammar, *, past: bool) -> list[Claim | Select]:
    from pybrain.language.facts.questions import read_fact_question

    kept = "".join(" " * (word.start > before.end) + word.text for before, word in pairwise([*words[:1], *words]))
    return read_fact_question(kept, grammar, past=past)


def _without_padding(words: list[Word]) -> list[Word]:
    """Drops courtesies, and the words for "now", which is what a question is about anyway."""
    keys = tuple(word.key for word in words)
    kept: list[Word] = []
    position = 0
    while position < len(words):
        size = length_at(_PRESENT, keys, position) or (0 if kept else length_at(_COURTESIES, keys, position))
        if size == 0 or (kept and (words[position].text.istitle() or kept[-1].key == "the")):
            kept.append(words[position])
            size = 1
        position += size
    while kept and kept[-1].key in ("please", ","):
        kept.pop()
    return kept


# What follows imports the grammar of verbs only when it is needed: most questions are about states.


def _read_query(words: Sequence[Word], grammar: Grammar) -> Query | None:
    wording = Wording(words, grammar, lenient=True)
    if query := read_state_question(wording):
        return query
    from pybrain.language.event_questions import read_event_question

    return read_event_question(wording)


def _read_with_window(words: list[Word], grammar: Grammar) -> Question | None:
    from pybrain.language.windows import read_where_event, read_window, window_splits

    for asked, told in window_splits(words):
        query = _read_query(asked, grammar)
        if query and (events := read_window(told, _affirmed(query), grammar)):
            return Question(query, events)
    return read_where_event(words, grammar)


def _affirmed(query: Query) -> Query:
    return query.query if isinstance(query, Not) else query
