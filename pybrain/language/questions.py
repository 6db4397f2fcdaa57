"""Turns a question into a query and the moment that it is about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pybrain.language.clauses import without_manners
from pybrain.language.discourse import Discourse, Memory
from pybrain.language.event_questions import read_event_question
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.grounding import read_events
from pybrain.language.moments import split_moment
from pybrain.language.patterns import length_at
from pybrain.language.phrases import Wording
from pybrain.language.state_query import PREFIX, parse_state_query
from pybrain.language.state_questions import read_state_question
from pybrain.language.words import MAX_SENTENCE, Word, split_words
from pybrain.queries import LastEvent, Lookup, Not, Query, Question
from pybrain.records import Entry, Event

_COURTESIES = "(please|is it true that|can you tell me|could you tell me|do you know|tell me|and|so|,)"
_PRESENT = "(right now|at the moment|at present|now|currently|still)"
_DONE_ON_THE_SPOT = ("picks_up", "drops", "gives", "dies", "revives")
_WINDOW_OPENING = "(the last time that|the last time|last time|when)"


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
    text, moment = split_moment(text.rstrip("?.!\uff1f\u3002 "))
    words = _without_padding(split_words(text.rstrip("? "), grammar.abbreviations))
    query = _read_query(words, grammar)
    if moment is None:
        return Question(query) if query else _read_with_window(words, grammar) or _read_where_event(words, grammar)
    if query is None or (moment.span and isinstance(_affirmed(query), LastEvent)):
        return None
    return Question(query, moment.at)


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


def _read_query(words: Sequence[Word], grammar: Grammar) -> Query | None:
    wording = Wording(words, grammar, lenient=True)
    return read_state_question(wording) or read_event_question(wording)


def _affirmed(query: Query) -> Query:
    return query.query if isinstance(query, Not) else query


def _read_with_window(words: list[Word], grammar: Grammar) -> Question | None:
    for asked, told in _window_splits(words):
        query = _read_query(asked, grammar)
        if query and (events := _read_window(told, _affirmed(query), grammar)):
            return Question(query, events)
    return None


def _read_where_event(words: list[Word], grammar: Grammar) -> Question | None:
    """Reads "Where did Ann drop the key?" as asking where Ann was when she last dropped it."""
    query = read_event_question(Wording(words[1:], grammar, lenient=True)) if _asks_where(words) else None
    if not isinstance(query, LastEvent) or not query.subject or query.actions[0] not in _DONE_ON_THE_SPOT:
        return None
    if len(query.actions) > 1:
        return None
    event = Event(query.subject, query.actions[0], query.object, recipient=query.recipient)
    complete = event.action != "gives" or event.recipient is not None
    return Question(Lookup(query.subject, "location"), (event,)) if complete else None


def _asks_where(words: list[Word]) -> bool:
    return [word.key for word in words[:2]] == ["where", "did"]


def _window_splits(words: list[Word]) -> Iterator[tuple[list[Word], list[Word]]]:
    """The ways to cut a question into what it asks, and the events that say when."""
    keys = tuple(word.key for word in words)
    for start in range(len(words)):
        size = length_at(_WINDOW_OPENING, keys, start)
        if size and start:
            yield words[: start - (keys[start - 1] == ",")], words[start + size :]
            return
        if size:
            commas = (cut for cut in range(len(words) - 1, size, -1) if keys[cut] == ",")
            yield from ((words[cut + 1 :], words[size:cut]) for cut in commas)


def _read_window(words: list[Word], query: Query, grammar: Grammar) -> tuple[Event, ...]:
    """A pronoun can stand for what the question is about: "Where was Ann when she took the key?"."""
    discourse = Discourse(grammar)
    name = query.subject if isinstance(query, LastEvent) else getattr(query, "name", None)
    if name:
        discourse.remember(Memory(Entry(record=Event(name, "is_in"))))
    words = [word for word in without_manners(words, grammar) if word.key != "last"]
    records = (memory.entry.record for memory in read_events(Wording(words, grammar, lenient=True), discourse))
    return tuple(replace(one, subject=one.actor, resolved_subject=None) for one in records if isinstance(one, Event))
