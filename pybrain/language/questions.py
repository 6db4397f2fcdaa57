"""Turns a question into a query and the moment that it is about."""

from __future__ import annotations

from collections.abc import Sequence

from pybrain.language.counterparts import about_facts, counterpart
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.moments import split_moment
from pybrain.language.patterns import length_at
from pybrain.language.phrases import Wording
from pybrain.language.state_query import PREFIX, parse_state_query
from pybrain.language.state_questions import read_state_question
from pybrain.language.words import MAX_SENTENCE, Word, split_words
from pybrain.model.queries import HasValue, Holds, IsIn, LastEvent, Not, Query, Question, WhoIsIn

_COURTESIES = "(please|is it true that|can you tell me|could you tell me|do you know|tell me|and|so|,)"
_PAST = ("was", "were", "did", "had", "held", "carried")
_PASSING = (IsIn, Holds, HasValue, WhoIsIn)
_PRESENT = "(right now|at the moment|at present|now|currently|still)"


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
        if windowed or not (readings := about_facts(words, grammar, past=moment is not None)):
            return windowed
        return Question(readings[0], at, next(iter(readings[1:]), None))
    if moment and moment.span and isinstance(_affirmed(query), LastEvent):
        return None
    if isinstance(asked := _affirmed(query), IsIn) and _is_idiom(asked.place, words, grammar):
        return None
    ever = at is None and isinstance(asked, _PASSING) and any(word.key in _PAST for word in words)
    return Question(query, at, counterpart(query, words, grammar, past=moment is not None), ever)


def _is_idiom(place: str, words: list[Word], grammar: Grammar) -> bool:
    """Being elsewhere says nothing of being "in trouble" or "in love"."""
    return [word.key for word in words[-2:]] == ["in", place] and grammar.kind(place) == "abstract"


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
