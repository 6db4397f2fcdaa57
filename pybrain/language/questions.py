"""The one way in for questions: turns one into a query and the moment that it is about."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from pybrain.language.fact_readings import as_fact_question, fact_readings
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.lexicon import COURTESIES
from pybrain.language.moments import NamedMoment, UnclearMomentError, check_dates, split_moment
from pybrain.language.patterns import length_at
from pybrain.language.phrases import PhraseFinder
from pybrain.language.state_query import is_state_query, parse_state_query
from pybrain.language.state_questions import read_state_question
from pybrain.language.words import MAX_SENTENCE, Word, split_words
from pybrain.model.queries import (
    HasValue,
    Holds,
    IsIn,
    LastEvent,
    LinkQuery,
    Not,
    Query,
    Question,
    WhereBefore,
    WhoIsIn,
)
from pybrain.model.times import find_zone

_ASKS_OUTCOME = "what (happened|happens|came of it) (when|after|once)"
_ASKS_CAUSE = "(why|how come|what caused|what made|what led to)"
_PAST = ("was", "were", "did", "had", "held", "carried")
_CHANGEABLE = (IsIn, Holds, HasValue, WhoIsIn)
_PRESENT = "(right now|at the moment|at present|now|currently|still)"


def parse_question(text: str, grammar: Grammar | None = None, zone: str | None = None) -> Question:
    """What `text` asks, and about when. It has a `query` only if every word is understood.

    A time that is written without a zone is in `zone`, or else in UTC. Raises `InputError` for an unknown zone and for
    a malformed `STATE?` query.
    """
    text, local = text.strip(), find_zone(zone or "UTC")
    if len(text) > MAX_SENTENCE and not is_state_query(text):
        return _not_understood(text)
    try:
        if is_state_query(text):
            return parse_state_query(text, local)
        asked, moment = split_moment(text.rstrip("?.!？。 "), local)
    except UnclearMomentError as error:
        return _unclear(error)
    question = _read_question(asked, moment, grammar or ENGLISH) or _not_understood(text, moment)
    # Elsewhere a date is a value: "Who was born in 1990?". In "Where was Ann before Aug 15?" it is no place.
    if question.query is None or isinstance(question.query, WhereBefore):
        try:
            check_dates(asked)
        except UnclearMomentError as error:
            question = replace(_unclear(error), at=question.at)
    return replace(question, link=_read_link(asked))


def _unclear(error: UnclearMomentError) -> Question:
    return Question(None, reason="unclear_moment", explanation=f"The question's moment is unclear: {error}.")


def _not_understood(text: str, moment: NamedMoment | None = None) -> Question:
    from pybrain.language.suggestions import suggest_questions

    forms = " ".join(f'"{form}"' for form in suggest_questions(text))
    explanation = f"The question was not understood. These forms are: {forms}"
    return Question(None, moment.at if moment else None, reason="question_not_understood", explanation=explanation)


def _read_link(text: str) -> LinkQuery | None:
    words = text.split()
    keys = tuple(map(str.lower, words))
    for why, opening in ((False, _ASKS_OUTCOME), (True, _ASKS_CAUSE)):
        if 0 < (size := length_at(opening, keys, 0)) < len(words):
            return LinkQuery(why, " ".join(words[size:]))
    return None


def _read_question(text: str, moment: NamedMoment | None, grammar: Grammar) -> Question | None:
    words = _without_padding(split_words(text.rstrip("? "), grammar.abbreviations))
    query = _read_query(words, grammar)
    at = moment.at if moment else None
    if query is None:
        windowed = None if moment else _read_with_window(words, grammar)
        if windowed or not (readings := fact_readings(words, grammar, past=moment is not None)):
            return windowed
        return Question(readings[0], at, next(iter(readings[1:]), None))
    if moment and moment.span and isinstance(_without_not(query), LastEvent):
        return None
    if isinstance(asked := _without_not(query), IsIn) and _is_idiom(asked.place, words, grammar):
        return None
    ever = at is None and isinstance(asked, _CHANGEABLE) and any(word.key in _PAST for word in words)
    return Question(query, at, as_fact_question(query, words, grammar, past=moment is not None), ever)


def _is_idiom(place: str, words: list[Word], grammar: Grammar) -> bool:
    """Being elsewhere says nothing of being "in trouble" or "in love"."""
    return [word.key for word in words[-2:]] == ["in", place] and grammar.kind(place) == "abstract"


def _without_padding(words: list[Word]) -> list[Word]:
    """Drops courtesies, and the words for "now", which is what a question is about anyway."""
    keys = tuple(word.key for word in words)
    kept: list[Word] = []
    position = 0
    while position < len(words):
        size = length_at(_PRESENT, keys, position) or (0 if kept else length_at(f"({COURTESIES})", keys, position))
        if size == 0 or (kept and (words[position].text.istitle() or kept[-1].key == "the")):
            kept.append(words[position])
            size = 1
        position += size
    while kept and kept[-1].key in ("please", ","):
        kept.pop()
    return kept


def _read_query(words: Sequence[Word], grammar: Grammar) -> Query | None:
    finder = PhraseFinder(words, grammar, lenient=True)
    if query := read_state_question(finder):
        return query
    # Imported late, since most questions are about states and need no grammar of verbs.
    from pybrain.language.event_questions import read_event_question

    return read_event_question(finder)


def _read_with_window(words: list[Word], grammar: Grammar) -> Question | None:
    from pybrain.language.window_questions import read_where_event, read_window, window_splits

    for asked, told in window_splits(words):
        query = _read_query(asked, grammar)
        if query and (events := read_window(told, _without_not(query), grammar)):
            return Question(query, events)
    return read_where_event(words, grammar)


def _without_not(query: Query) -> Query:
    return query.query if isinstance(query, Not) else query
