"""A sentence as a row of words and punctuation marks."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence

from msgspec import Struct

from pybrain.language.patterns import length_at
from pybrain.model.names import exact

MAX_SENTENCE = 1000
"""The longest sentence or question that is parsed, in characters. It bounds the work of backtracking."""

MAX_NAME = 8
"""The most words in a name."""

ANSWER = "?answer"
"""The variable for what "who" or "what" asks."""

_PLAIN_MARKS = str.maketrans("‘’“”…–—", "''\"\"***")
# Letters are defined by what they are not, because \w leaves out the vowel signs of many scripts.
_LETTERS = r"""[^\s,;:!?.'"`()\[\]{}<>*]++"""
_WORD = rf"{_LETTERS}(?:[.:']{_LETTERS})*+|\S"
_QUOTATION = r"""(?<!\S)(?P<quotation>"[^"]+"|`[^`]+`|'[^']+'(?!\w))"""
_CLITICS = {"n't": "not", "'s": "'s", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}


class Word(Struct, frozen=True):
    """`key` is the spelling that the tables use. That of a quotation is empty, so that no table holds it."""

    text: str
    key: str
    start: int
    end: int

    @property
    def unquoted(self) -> str:
        """The name between the marks of a quotation."""
        return exact(self.text[1:-1])

    @property
    def capital(self) -> bool:
        """Whether it is written as names are. So are "al-Rashid", and the words of a script that has no case."""
        first = self.text[0]
        return self.text[2:3] == "-" and self.text[3:4].isupper() if first.islower() else first.isalpha()


class WordRow:
    """The words of one sentence, and their keys. It is the base of every parser."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.keys = tuple(word.key for word in words)

    def key(self, position: int) -> str | None:
        return self.keys[position] if 0 <= position < len(self.keys) else None

    def skip(self, pattern: str, start: int) -> int:
        """The position after `pattern` if that stands at `start`, and otherwise `start`."""
        return start + length_at(pattern, self.keys, start)

    def skip_all(self, pattern: str, start: int) -> int:
        while (after := self.skip(pattern, start)) > start:
            start = after
        return start


def supplied(text: str) -> Word:
    """A word that the sentence leaves unsaid, and that so has no place in it."""
    return Word(text, text, -1, -1)


def joined(words: Sequence[Word]) -> str:
    """The words as they were written, with one blank wherever there was any."""
    return "".join(" " * (at > 0 and word.start != words[at - 1].end) + word.text for at, word in enumerate(words))


def key_of(text: str) -> str:
    return text.lower().replace("’", "'")


def relation_name(words: str) -> str:
    """The relation `IDLE_TIME` for "idle time"."""
    return re.sub(r"[\s_-]+", "_", words.strip()).upper()


def first_word(relation: str) -> str:
    """The word "works" for the relation `WORKS_AT`."""
    return relation.partition("_")[0].lower()


def without_stop(sentence: str) -> str:
    return sentence.rstrip(".!。 ")


def is_label(text: str) -> bool:
    """Whether a word is a code, as in "room B", "order 17" and "room_A", and not a word of English."""
    if text.isalpha():
        return len(text) == 1 and text.isupper()
    return any(character.isdigit() or character == "_" for character in text)


def split_words(text: str, abbreviations: Container[str], *, quotations: bool = True) -> list[Word]:
    """The words of `text`. Clitics are words of their own; initials and `abbreviations` keep their dot."""
    words: list[Word] = []
    plain = text.translate(_PLAIN_MARKS)
    quoted = quotations and any(mark in plain for mark in "\"'`")
    for found in re.finditer(f"{_QUOTATION}|{_WORD}" if quoted else _WORD, plain):
        start, end = found.span()
        word = Word(text[start:end], found[0].lower(), start, end)
        last = words[-1] if words and words[-1].end == start else None
        if found.lastgroup:
            words.append(Word(word.text, "", word.start, word.end))
        elif last and word.key == "." and _takes_dot(last, abbreviations):
            words[-1] = Word(last.text + ".", last.key, last.start, word.end)
        elif last and word.key == "'" and last.key.endswith("s"):
            words.append(Word(word.text, "'s", word.start, word.end))
        elif "'" in word.key:
            words += _split_clitic(word)
        else:
            words.append(word)
    return words


def _takes_dot(word: Word, abbreviations: Container[str]) -> bool:
    return (len(word.text) == 1 and word.capital) or (word.key in abbreviations and not word.text.endswith("."))


def _split_clitic(word: Word) -> list[Word]:
    for clitic, key in _CLITICS.items():
        size = len(clitic)
        if word.key.endswith(clitic) and len(word.key) > size:
            cut = word.end - size
            return [
                Word(word.text[:-size], word.key[:-size], word.start, cut),
                Word(word.text[-size:], key, cut, word.end),
            ]
    return [word]
