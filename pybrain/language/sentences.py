"""Cuts lines of text into sentences, holding no more than one sentence and one line at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import ARTICLES, FUNCTION_WORDS, LINKING_WORDS, PRONOUNS
from pybrain.language.words import MAX_SENTENCE, key_of
from pybrain.model.word_lists import word_set

_MAX_PENDING = 4 * MAX_SENTENCE
"""Past this length a quotation is taken to have been left open, and a line's end ends the sentence."""

_FULL_LINE = 60
"""A line of this length may have been wrapped, whatever word it ends in."""

_SCENE_BREAK = r"(?:[*_=~#—-] ?){3,}+"
_BULLET = r"[-*+•‣◦–]\s+"
_NUMBER = r"(?:\(?(\d{1,9})[.):]\s+|(\d{1,9})\s+(?=[^\W\d_a-z]))"
_STOPS = (".", "!", "?", "…", "。")
_OPENING = "\"'“‘"
_CLOSING = "\"'”’"
_QUOTES = dict(zip(_OPENING, _CLOSING, strict=True))
_WRAPPERS = _OPENING + _CLOSING + "()[]*_"
_INTRANSITIVE = word_set("leave exit depart die perish drown revive respawn")
_NOT_AFTER_A_SUBJECT = ARTICLES | word_set("to into in at on for with there yesterday today")
_BEFORE_A_NAME = word_set("and then but later next afterwards meanwhile")


class NumberedSentence(Struct, frozen=True):
    text: str
    line: int


def is_scene_break(text: str) -> bool:
    return text[0] in "*_=~#—-" and re.fullmatch(_SCENE_BREAK, text) is not None


def split_sentences(lines: Iterable[str], grammar: Grammar) -> Iterator[NumberedSentence]:
    """The sentences of `lines`, with their white space made single blanks. A scene break is one too."""
    splitter = _Splitter(grammar)
    for number, line in enumerate(lines, 1):
        yield from splitter.feed(line.strip().lstrip("\ufeff"), number)
    yield from splitter.flush()


class _Splitter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._words: list[str] = []
        self._size = 0
        self._line = 0
        self._closer: str | None = None
        """The mark that ends the open quotation. What somebody says is not cut into sentences."""
        self._in_list = False
        self._in_prose = False
        """Whether the pending sentence follows a full stop on its line, and so will end with one."""

    def feed(self, line: str, number: int) -> Iterator[NumberedSentence]:
        if not line or line.startswith(("# ", "##")) or is_scene_break(line):
            yield from self.flush()
            self._in_list = False
            if line:
                yield NumberedSentence(line, number)
            return
        marker = self._list_marker(line)
        words = line[marker:].split()
        if self._words and (marker or not self._continues(words)):
            yield from self.flush()
        if not self._words:
            self._in_list, self._in_prose = bool(marker), False
        for index, word in enumerate(words):
            self._add(word, number)
            if self._ends_sentence(words[index + 1 : index + 3]):
                yield from self.flush()
                self._in_prose = True

    def flush(self) -> Iterator[NumberedSentence]:
        if self._words:
            yield NumberedSentence(" ".join(self._words), self._line)
        self._words, self._size, self._closer = [], 0, None

    def _list_marker(self, line: str) -> int:
        """The length of the bullet or number that starts `line`. A wrapped "room / 12. Then" has none."""
        if line[0].isalpha():
            return 0
        if bullet := re.match(_BULLET, line):
            return bullet.end()
        number = re.match(_NUMBER, line)
        if number and (not self._words or self._in_list or (number[1] or number[2]) == "1"):
            return number.end()
        return 0

    def _add(self, word: str, number: int) -> None:
        if not self._words:
            self._line = number
        self._words.append(word)
        self._size += len(word) + 1
        body = word.lstrip("([")
        if self._closer is None and body[:1] in _QUOTES and (body[0] != "'" or body[1:2].isupper()):
            self._closer, body = _QUOTES[body[0]], body[1:]
        if self._closer and (body.rstrip(".,;:!?)]").endswith(self._closer) or self._size > _MAX_PENDING):
            self._closer = None

    def _ends_sentence(self, following: list[str]) -> bool:
        word = self._words[-1]
        bare = word.rstrip(_WRAPPERS)
        if self._closer or not bare.endswith(_STOPS):
            return False
        if bare != word or bare.endswith(("..", "…")):
            return not following or not following[0][0].islower()
        stem = bare[:-1].lstrip(_WRAPPERS)
        if not bare.endswith("."):
            return True
        if key_of(stem) in self._grammar.titles and key_of(stem) in self._grammar.abbreviations:
            return stem.islower() and not (following and following[0].islower())  # "Took 5 ms." has no title.
        if key_of(stem) in self._grammar.abbreviations:
            return self._starts_sentence(following)
        letters = all(len(part) == 1 and part.isalpha() for part in stem.split("."))
        return not (letters and self._is_initial(stem, following))

    def _starts_sentence(self, following: list[str]) -> bool:
        """After "St." or "Jr.", only a function word or a given name with a verb shows that a sentence starts."""
        if not following:
            return False
        first = key_of(following[0])
        acts = first in self._grammar.names and key_of(following[-1]) in self._grammar.forms
        return following[0][0].isupper() and (first in FUNCTION_WORDS or (acts and len(self._words) > 2))

    def _is_initial(self, letters: str, following: list[str]) -> bool:
        """Tells "J. Smith went" from "went to room J. Smith went"."""
        if following and following[0][0].islower():
            return "." in letters
        if not letters.isupper() or (following and key_of(following[0]) in FUNCTION_WORDS):
            return False
        earlier = self._words[-4:-1]
        before = key_of(earlier[-1]).rstrip(".") if earlier else ""
        if all(word[0].isupper() for word in earlier) or before in _BEFORE_A_NAME or before in self._grammar.titles:
            return True
        if not following or self._grammar.noun_kind(before):
            return False
        surname = len(following[0]) > 1 and key_of(following[0]).rstrip(",") not in self._grammar.names
        goes_on = surname and (following[0].endswith(",") or following[-1] == "and")
        return goes_on or earlier[-1].endswith(",") or self._ends_name(following)

    def _ends_name(self, words: list[str]) -> bool:
        """Whether `words` start with the rest of a name, and not with the subject of a new sentence."""
        if key_of(words[0]) in FUNCTION_WORDS or key_of(words[0]).rstrip(".") in self._grammar.titles:
            return False
        if words[0].endswith(_STOPS):
            return True
        return len(words) > 1 and key_of(words[1]).rstrip(".,") in _NOT_AFTER_A_SUBJECT

    def _continues(self, words: list[str]) -> bool:
        """Whether a line of `words` carries on the pending sentence, whose own line had no full stop."""
        if self._size > _MAX_PENDING or not words:
            return False
        last, first = key_of(self._words[-1]), key_of(words[0])
        if last.endswith("."):
            return not self._ends_sentence(words[:2])
        if self._closer or self._in_prose or last.endswith((",", ";")) or self._ends_name(words):
            return True
        if self._size > _FULL_LINE and any(word.endswith(_STOPS) for word in words):
            return True
        if last in LINKING_WORDS and not (self._words[-1][0].isupper() and len(self._words) > 1):  # Not "room A".
            return True
        if any(base not in _INTRANSITIVE for base, _ in self._grammar.forms.get(last, ())):
            return True
        if not words[0][0].islower():
            return not words[0][0].isalpha() and words[0][0] not in _WRAPPERS
        if first in self._grammar.forms or (first in FUNCTION_WORDS and first not in ARTICLES | PRONOUNS.keys()):
            return True
        # A story that is written without capitals starts a sentence on each line.
        return not self._words[0][0].islower() and first not in self._grammar.names and "_" not in first
