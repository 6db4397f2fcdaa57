"""Lines as lists of words and marks, and phrases to look for in them. Nothing here backtracks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

MARKS = frozenset(".,?")
"""What is left of punctuation: the end of a sentence, of a clause, and of a question."""

_PUNCTUATION = {**dict.fromkeys(".!;:\n…。", "."), **dict.fromkeys(',()[]{}"*—–“”、', ","), **dict.fromkeys("?؟", "?")}
_ADDRESS = re.compile(r"://\S*[\w/]")


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in "'’":
        return "'"
    if unicodedata.category(character)[0] in "LMN":
        return character.lower()
    return _PUNCTUATION.get(character, " ")


_ASCII = "".join(map(_plain, map(chr, range(128)))).encode().ljust(256)


def split_words(text: str) -> list[str]:
    """The words of `text` in lower case, with `MARKS` between them. An apostrophe counts only inside a word."""
    if "://" in text:
        text = _ADDRESS.sub("", text)
    if "--" in text:
        text = text.replace("--", ",")
    if text.isascii():
        text = text.encode().translate(_ASCII).decode()
    else:
        text = "".join(map(_plain, unicodedata.normalize("NFKC", text)))
    text = text.replace(".", " . ").replace(",", " , ").replace("?", " ? ")
    if "'" in text:
        text = f" {text} ".replace("''", " ").replace(" n't", "n't").replace(" '", " ").replace("' ", " ")
    return text.split()


def positions(words: list[str], wanted: frozenset[str]) -> list[int]:
    """Where the `wanted` words are. Most lines have none, which a set finds out faster than a loop."""
    return [] if wanted.isdisjoint(words) else [at for at, word in enumerate(words) if word in wanted]


class Phrases:
    """A list of cues. Case and punctuation in a cue are ignored, and it matches whole words within a clause."""

    def __init__(self, cues: Iterable[str]) -> None:
        self._phrases = frozenset(tuple(word for word in split_words(cue) if word not in MARKS) for cue in cues) - {()}
        self._lengths: dict[str, list[int]] = {}
        for first, length in sorted({(phrase[0], len(phrase)) for phrase in self._phrases}, reverse=True):
            self._lengths.setdefault(first, []).append(length)
        self._places: dict[str, list[tuple[int, int]]] = {}
        for key, before, length in sorted({_key(phrase) for phrase in self._phrases}):
            self._places.setdefault(key, []).append((before, length))
        self._all_lengths = sorted(set(map(len, self._phrases)))
        self.first_words = frozenset(self._lengths)
        self.keys = frozenset(self._places)
        """The longest word of each phrase, as a guess at its rarest. A line with none of these has no phrase."""

    def __contains__(self, words: list[str]) -> bool:
        return tuple(words) in self._phrases

    def starts(self, words: list[str], at: int) -> int:
        """The length of the longest phrase that starts at `words[at]`, or 0."""
        room = len(words) - at
        if room > 0 and words[at] in self._lengths:
            for length in self._lengths[words[at]]:
                if length <= room and tuple(words[at : at + length]) in self._phrases:
                    return length
        return 0

    def ends(self, words: list[str], at: int) -> bool:
        """Whether a phrase ends just before `words[at]`."""
        return any(tuple(words[at - length : at]) in self._phrases for length in self._all_lengths if length <= at)

    def skip(self, words: list[str], at: int = 0) -> int:
        """The position after any phrases and commas that start at `words[at]`."""
        while at < len(words) and (length := words[at] == "," or self.starts(words, at)):
            at += length
        return at

    def find(self, words: list[str]) -> Iterator[int]:
        """Where phrases start, in no particular order."""
        for key in self.keys.intersection(words):
            at = -1
            for _ in range(words.count(key)):
                at = words.index(key, at + 1)
                for before, length in self._places[key]:
                    if before <= at and tuple(words[at - before : at - before + length]) in self._phrases:
                        yield at - before

    def occur(self, words: list[str]) -> bool:
        return not self.keys.isdisjoint(words) and next(self.find(words), None) is not None


def _key(phrase: tuple[str, ...]) -> tuple[str, int, int]:
    key = max(reversed(phrase), key=len)
    return key, phrase.index(key), len(phrase)


def opens_clause(words: list[str], at: int, fillers: Phrases) -> bool:
    """Whether `words[at]` comes first, or after a mark or a word such as "and" or "okay"."""
    return at == 0 or words[at - 1] in MARKS or fillers.ends(words, at)


def is_negation(word: str) -> bool:
    return word in ("no", "not", "never") or word.endswith("n't")
