"""Reads what a player declares, such as "I'll take the key", as the story grammar would read "Mira takes the key"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from pybrain.language.clauses import without_manners
from pybrain.language.discourse import Discourse, RecentEntry
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.grounding import read_events
from pybrain.language.inflection import third_person
from pybrain.language.lexicon import ABSTRACT_ENDINGS, ARTICLES
from pybrain.language.patterns import length_at
from pybrain.language.sentences import split_sentences
from pybrain.language.words import MAX_SENTENCE, Word, WordRow, split_words
from pybrain.model.word_lists import word_set
from pybrain.model.wording import attributed
from pybrain.records import Entry, Event

_FILLERS = "(okay|ok|all right|alright|right|so|well|yeah|yes|sure|fine|cool|um|uh|oh|and|then|now|first|,)"
_INTENTIONS = "(will|shall|am going to|are going to|am gonna|are gonna|go ahead and|just|then|also|now)"
_WISHES = "(want to|wanna|would like to)"
_SECOND_THOUGHTS = (
    r"(?i)\b(?:if|unless|wait|actually|never ?mind|kidding|scratch that|take (?:that|it) back|second thoughts?"
    r"|changed? my mind|instead|tomorrow|(?<=[.!] )(?:no|i mean))\b"
)
_MOVEMENT = (
    r"(?i)\b(?:(?:go|going)(?! ahead| to (?!the |an? |my |our ))|(?:mov|com|leav|rid)(?:e|ing)|run(?:ning)?|swim|flee"
    r"|(?:head|walk|climb|follow|return|travel|sneak|fly|rush|dash|wander|enter|exit|teleport|hurry|crawl)(?:ing)?"
    r"|ma(?:ke|king) (?:my|our) way|(?:get|step|jump) (?:out|back|in|into|outside|inside))\b"
)
_TOGETHER = r"(?i)\b(?:we|let['’]s)\b"
_NO_THINGS = word_set("""
    form shape disguise invisibility illusion spell cantrip rage guard stance watch shift turn lead point rear flank
    damage hit dice die roll inspiration word stairs road path route rest
""")
"""What players take, drop and give, and nobody can hold."""
_HANDLING = ("picks_up", "holds", "drops", "gives")
_JOINTS = ("and", "then", ",")
MOVES = ("moves_to", "enters", "exits")
_NOT_UP_TO_A_PLAYER = ("dies", "revives", "sets")
_NEW_LINE = Entry(record=Event("scene", "SCENE_RESET"))


def has_second_thoughts(text: str) -> bool:
    """Whether a player hedges, puts off or takes back what they say."""
    return re.search(_SECOND_THOUGHTS, text) is not None


def who_moves(text: str) -> Literal["i", "we"] | None:
    """Whether a player's words may take them, or the party, somewhere. In doubt, they do."""
    if not re.search(_MOVEMENT, text):
        return None
    return "we" if re.search(_TOGETHER, text) else "i"


class FirstPersonReader:
    """Reads the declarations of one transcript, in order. Short names carry from one to the next; pronouns do not."""

    def __init__(self, grammar: Grammar | None = None) -> None:
        self._grammar = grammar or ENGLISH
        self._discourse = Discourse(self._grammar)

    def read(self, speaker: str, text: str, *, granted: bool) -> list[Entry]:
        """The events of a line. "I want to" counts only where somebody has answered, and so `granted` it."""
        if has_second_thoughts(text):
            return []
        entries: list[Entry] = []
        for sentence in split_sentences([text], self._grammar):
            if len(sentence.text) <= MAX_SENTENCE:
                entries += self._read_sentence(speaker, sentence.text, granted)
        if entries:
            self._discourse.remember(RecentEntry(_NEW_LINE))
        return entries

    def _read_sentence(self, speaker: str, text: str, granted: bool) -> Iterator[Entry]:
        words = without_manners(split_words(text.rstrip(".! "), self._grammar.abbreviations), self._grammar)
        words = words[WordRow(words).skip_all(_FILLERS, 0) :]
        if not words or words[0].key not in ("i", "we") or not (told := self._retold(speaker, words, granted)):
            return
        memories = read_events(told, self._discourse)
        events = [memory.entry.record for memory in memories if isinstance(memory.entry.record, Event)]
        # Which of "us" took the key is not known, but where "we" go the speaker goes.
        is_speakers = words[0].key == "i" or all(one.action in MOVES for one in events)
        if is_speakers and _are_own_deeds(speaker, events) and self._are_about_things(speaker, events):
            shift = len(said := attributed(speaker, text)) - len(text)
            for memory in memories:
                self._discourse.remember(memory)
                start, end = memory.entry.span or (0, len(text))
                yield Entry(record=memory.entry.record, text=said, span=(start + shift, end + shift), plausible=True)

    def _are_about_things(self, speaker: str, events: list[Event]) -> bool:
        """Nobody holds a form or the lead. Nor does "I drop my pack" make a pack known, only to have it gone."""
        if [event.action for event in events] == ["drops"] and (events[0].object or "").startswith(f"{speaker}'s "):
            return False
        return all(self._is_thing(event.object or "") for event in events if event.action in _HANDLING)

    def _is_thing(self, name: str) -> bool:
        if name.lower().rpartition(" ")[2] in _NO_THINGS:
            return False
        kind = self._grammar.kind(name)
        return kind not in ("abstract", "place") and not (kind is None and name.endswith(ABSTRACT_ENDINGS))

    def _retold(self, speaker: str, words: list[Word], granted: bool) -> list[Word] | None:
        """The same words in the third person, with their places kept. None unless they are about the present."""
        told: list[Word] = []
        position = 0
        while position < len(words):
            word = words[position]
            position += 1
            if word.key == words[0].key and (not told or told[-1].key in _JOINTS):
                position = _verb_position(words, position, granted)
                if position == len(words) or (verb := self._conjugated(words[position])) is None:
                    return None
                told += replace(word, text=speaker, key="speaker"), verb
                position += 1
            elif word.key == "my":
                told.append(replace(word, key="her" if self._grammar.gender(speaker) == "female" else "his"))
            elif word.key in ("his", "her"):
                return None  # It is somebody else's, and would be taken for the speaker's.
            else:
                told.append((told[-1].key in _JOINTS and self._conjugated(word)) or word)
        return told

    def _conjugated(self, word: Word) -> Word | None:
        if special := {"am": "is", "are": "is", "going": "goes", "heading": "heads"}.get(word.key):
            return replace(word, key=special)
        # "I'll be in the hall" does not say where anybody is now.
        if word.key != "be" and (word.key, "base") in self._grammar.forms.get(word.key, ()):
            return replace(word, key=third_person(word.key))
        return None


def _are_own_deeds(speaker: str, events: list[Event]) -> bool:
    """Who dies, and what others do, is for the game master to say. Where a thing is put is not."""
    put_down = {event.object for event in events if event.action == "drops"}
    return all(
        event.action not in _NOT_UP_TO_A_PLAYER
        and (event.actor == speaker or event.actor in put_down)
        and not (event.object or "").isdigit()  # "I'll take the 18" is about a die.
        for event in events
    )


def _verb_position(words: list[Word], position: int, granted: bool) -> int:
    """Past "will", "want to" and the like. In "am going to the hall", it is "going" that is the verb."""
    while True:
        keys = tuple(word.key for word in words[position : position + 4])
        under_way = length_at("am|are going|heading", keys, 0)
        if under_way and (keys[1:3] != ("going", "to") or ARTICLES.intersection(keys[3:])):
            return position + 1
        size = length_at(_INTENTIONS, keys, 0) or (length_at(_WISHES, keys, 0) if granted else 0)
        if not size:
            return position
        position += size
