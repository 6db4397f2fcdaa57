"""A moment that is given by events: "... the last time that Ann went to the hall and took the key"."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pybrain.language.clauses import without_manners
from pybrain.language.discourse import Discourse, RecentEntry
from pybrain.language.event_questions import read_event_question
from pybrain.language.grammar import Grammar
from pybrain.language.grounding import read_events
from pybrain.language.patterns import length_at
from pybrain.language.phrases import PhraseFinder
from pybrain.language.words import Word
from pybrain.model.queries import LastEvent, Lookup, Query, Question
from pybrain.records import Entry, Event

_WINDOW_OPENING = "(the last time that|the last time|last time|when)"
_DONE_ON_THE_SPOT = ("picks_up", "drops", "gives", "dies", "revives")


def window_splits(words: list[Word]) -> Iterator[tuple[list[Word], list[Word]]]:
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


def read_window(words: list[Word], query: Query, grammar: Grammar) -> tuple[Event, ...]:
    """A pronoun can stand for what the question is about: "Where was Ann when she took the key?"."""
    discourse = Discourse(grammar)
    name = query.subject if isinstance(query, LastEvent) else getattr(query, "name", None)
    if name:
        discourse.remember(RecentEntry(Entry(record=Event(name, "is_in"))))
    words = [word for word in without_manners(words, grammar) if word.key != "last"]
    records = (memory.entry.record for memory in read_events(words, discourse, lenient=True))
    return tuple(replace(one, subject=one.actor, resolved_subject=None) for one in records if isinstance(one, Event))


def read_where_event(words: list[Word], grammar: Grammar) -> Question | None:
    """Reads "Where did Ann drop the key?" as asking where the key was once Ann had last dropped it."""
    if [word.key for word in words[:2]] != ["where", "did"]:
        return None
    query = read_event_question(PhraseFinder(words[1:], grammar, lenient=True))
    if not isinstance(query, LastEvent) or query.subject is None or query.actions[0] not in _DONE_ON_THE_SPOT:
        return None
    if "exits" in query.actions:
        return None
    if query.actions == ("gives",) and query.recipient is None:
        return None
    event = Event(query.subject, query.actions[0], query.object, recipient=query.recipient)
    left = query.object if query.actions == ("drops",) else None
    return Question(Lookup(left or query.subject, "location"), (event,))
