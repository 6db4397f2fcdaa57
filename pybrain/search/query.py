"""What a search asks for: its words, whose lines, and of which days."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from pybrain.core.names import Names
from pybrain.errors import InputError
from pybrain.model.time_words import MONTHS
from pybrain.search.indexer import SPOKEN_BY
from pybrain.search.words import SearchWord, Terms, asks, phrases_in, search_words

MAX_WORDS = 1000

_OPENS_QUESTION = re.compile(
    r"\W*+(wh(at|en|ere|ich|om?|ose|y)|how|did|does|is|are|was|were|has|have)\b", re.IGNORECASE
)
_ASKS_TIME = re.compile(r"^\W*+(when|how long)\b|\b(what|which) (day|date|week|month|year)\b", re.IGNORECASE)
_ASKS_NAME = re.compile(r"^\W*+(where|who|which)\b|\b(name|names|named|called)\b", re.IGNORECASE)
_JOINT = re.compile(r"(?<=[^\W\d]{2})[-/](?=[^\W\d]{2})")
"""In "cats/dogs" and "jazz-inspired". A question's words are the asker's, so either part may be all that was said."""
_CALENDAR = re.compile(rf"\b(?:\d\S*|(?:{'|'.join(MONTHS)})\b)", re.IGNORECASE)
"""Of a date's words, those that a line of that day would not say."""


class Search(NamedTuple):
    words: list[Terms]
    """The terms of each. Common words are among them only if there are no others."""
    speaker: list[Terms]
    """The terms under which the lines of the first speaker whom it names are indexed, for each of their names."""
    names_others: bool
    """Whether it names another speaker too, whose lines may as well have the answer."""
    asides: set[Terms]
    """Those of the words that only name the speaker or a date, and say nothing of what a line is about."""
    is_question: bool
    asks_time: bool
    asks_name: bool

    def topic(self, text: str) -> str:
        """The text without its asides, if that leaves any of its words."""
        if self.asides.issuperset(self.words):
            return text
        return " ".join(
            word for word in text.split() if self.asides.isdisjoint(one.terms for one in search_words(word))
        )


def read_search(text: str, names: Names, dates: Iterable[str], is_indexed: Callable[[Terms], bool]) -> Search:
    """`dates` are the phrases of the text that name a period."""
    is_question = asks(text) or _OPENS_QUESTION.match(text) is not None
    given = search_words(_JOINT.sub(" ", text) if is_question else text)
    if len(given) > MAX_WORDS:
        raise InputError(f"a search may have {MAX_WORDS:,} different words, and this one has {len(given):,}")
    proper = _words_in(re.findall(r"(?<=\w )[A-Z]\w+", text))
    telling = [word for word in given if not word.is_common or word in proper] or given * (not asks(text))
    aliases = dict(_aliases(text, names))
    words = [*(word.terms for word in telling), *chain.from_iterable(aliases.values())]
    speaker, name = _first_speaker(given, set(telling), aliases, is_indexed)
    capitalised = _words_in(word for word in text.split() if not word.islower())
    # In lower case a name may be a plain word too, like "user".
    asides = capitalised.intersection(name) | _words_in(_CALENDAR.findall(" ".join(dates)) * is_question)
    return Search(
        list(dict.fromkeys(words))[: 2 * MAX_WORDS],
        speaker,
        any(is_indexed(_spoken(word.terms)) for word in capitalised.intersection(telling).difference(name)),
        {word.terms for word in asides},
        is_question,
        _ASKS_TIME.search(text) is not None,
        _ASKS_NAME.search(text) is not None,
    )


def _first_speaker(
    given: list[SearchWord],
    telling: set[SearchWord],
    aliases: dict[str, list[Terms]],
    is_indexed: Callable[[Terms], bool],
) -> tuple[list[Terms], list[SearchWord]]:
    """The terms of their lines, and the words that name them: any one of their name's, or more in a row."""
    for index, word in enumerate(given):
        if word in telling:
            name, terms = [word], word.terms
            for other in given[index + 1 :]:
                if not is_indexed(_spoken(terms + other.terms)):
                    break
                name, terms = [*name, other], terms + other.terms
            ways = terms, *aliases.get(word.terms[0], ())
            if speaker := list(filter(is_indexed, map(_spoken, ways))):
                return speaker, name
    return [], []


def _aliases(text: str, names: Names) -> Iterator[tuple[str, list[Terms]]]:
    """The first term of each name in the text that has aliases, and the terms of each of those."""
    for phrase in phrases_in(text) if names.has_aliases else ():
        for name in filter(_terms, names.aliased(phrase)):
            yield _terms(name)[0], list(filter(None, map(_terms, names.group(names.canonical(name)))))


def _words_in(texts: Iterable[str]) -> set[SearchWord]:
    return set(search_words(" ".join(texts)))


def _spoken(terms: Terms) -> Terms:
    return tuple(SPOKEN_BY + term for term in terms)


def _terms(name: str) -> Terms:
    return tuple(term for word in search_words(name) for term in word.terms)
