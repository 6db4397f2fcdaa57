"""What a search asks for: its words, whose lines, and of which days."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pybrain.core.names import Names
from pybrain.errors import InputError
from pybrain.model.time_words import MONTHS
from pybrain.search.words import SearchWord, Terms, askers, asks, runs_of_words, search_words, spoken_by

MAX_WORDS = 1000

_Name = list[SearchWord]
_ASKS_TIME = re.compile(r"^\W*+(when|how long)\b|\b(what|which) (day|date|week|month|year)\b", re.IGNORECASE)
_ASKS_NAME = re.compile(r"^\W*+(where|who|which)\b|\b(name|names|named|called)\b", re.IGNORECASE)
_JOINT = re.compile(r"(?<=[^\W\d]{2})[-/](?=[^\W\d]{2})")
"""In "cats/dogs" and "jazz-inspired". A question's words are the asker's, so either part may be all that was said."""
_CALENDAR = re.compile(rf"\b(?:\d\S*|(?:{'|'.join(MONTHS)})\b)", re.IGNORECASE)
"""Of a date's words, those that a line of that day would not say."""


class Search(NamedTuple):
    words: list[Terms]
    """The terms of each. Common words are among them only if there are no others."""
    asides: set[Terms]
    """Those of the words that only name the speaker or a date. They count for a line, and not for its neighbours."""
    is_question: bool = False
    speaker: Sequence[Terms] = ()
    """The terms of the first speaker whom a question names, for each of their names."""
    names_others: bool = False
    """Whether it names another speaker too, or only says "I", so that others' lines may as well have the answer."""
    asks_time: bool = False
    asks_name: bool = False

    def topic(self, text: str) -> str:
        """The text without its asides, if that leaves any of its words."""
        if self.asides.issuperset(self.words):
            return text
        return " ".join(
            word for word in text.split() if self.asides.isdisjoint(one.terms for one in search_words(word))
        )


def read_search(text: str, names: Names, dates: Iterable[str], is_indexed: Callable[[Terms], bool]) -> Search:
    """`dates` are the phrases of the text that name a period."""
    is_question = asks(text)
    given = search_words(_JOINT.sub(" ", text) if is_question else text)
    if len(given) > MAX_WORDS:
        raise InputError(f"a search may have {MAX_WORDS:,} different words, and this one has {len(given):,}")
    proper = _words_in(re.findall(r"(?<=\w )[A-Z]\w+", text))
    telling = [word for word in given if not word.is_common or word in proper] or given
    aliases = dict(_aliases(text, names))
    words = [word.terms for word in telling]
    words += (tuple(term for word in alias for term in word.terms) for group in aliases.values() for alias in group)
    speaker, name = _first_speaker(given, set(telling), aliases, is_indexed)
    words = list(dict.fromkeys(words))[: 2 * MAX_WORDS]
    if not is_question:  # Among keywords, who spoke is one more word of a line.
        return Search(words + speaker, set(speaker))
    # In lower case a name may be a plain word too, like "user".
    capitalised = _words_in(word for word in text.split() if not word.islower()).intersection(telling)
    asides = capitalised.intersection(name) | _words_in(_CALENDAR.findall(" ".join(dates)))
    asker = [] if speaker else list(filter(is_indexed, (spoken_by(search_words(one)) for one in askers(text))))
    return Search(
        words,
        {word.terms for word in asides},
        is_question=True,
        speaker=speaker or asker,
        names_others=bool(asker) or any(is_indexed(spoken_by([word])) for word in capitalised.difference(name)),
        asks_time=_ASKS_TIME.search(text) is not None,
        asks_name=_ASKS_NAME.search(text) is not None,
    )


def _first_speaker(
    given: _Name, telling: set[SearchWord], aliases: dict[SearchWord, list[_Name]], is_indexed: Callable[[Terms], bool]
) -> tuple[list[Terms], _Name]:
    """The terms of their lines, and the words that name them: any one of their name's, or more in a row."""
    for start, word in enumerate(given):
        if word in telling:
            end = start + 1
            while end < len(given) and is_indexed(spoken_by(given[start : end + 1])):
                end += 1
            if speaker := list(filter(is_indexed, map(spoken_by, [given[start:end], *aliases.get(word, ())]))):
                return speaker, given[start:end]
    return [], []


def _aliases(text: str, names: Names) -> Iterator[tuple[SearchWord, list[_Name]]]:
    """The first word of each name in the text that has aliases, and all of those."""
    for run in runs_of_words(text) if names.has_aliases else ():
        for name in names.aliased(run):
            if words := search_words(run):
                yield words[0], list(filter(None, map(search_words, names.group(names.canonical(name)))))


def _words_in(texts: Iterable[str]) -> set[SearchWord]:
    return set(search_words(" ".join(texts)))
