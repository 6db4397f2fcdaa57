"""Lines as lists of words and marks, and phrases to look for in them. Nothing here backtracks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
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


class Phrases:
    """A list of cues. Case and punctuation in a cue are ignored, and it matches whole words within a clause."""

    def __init__(self, cues: Iterable[str]) -> None:
        phrases = {tuple(word for word in split_words(cue) if word not in MARKS) for cue in cues} - {()}
        self._by_first: dict[str, list[list[str]]] = {}
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
            self._by_first.setdefault(phrase[0], []).append(list(phrase))
        self.first_words = frozenset(self._by_first)
        self.single_words = frozenset(phrase[0] for phrase in phrases if len(phrase) == 1)
        self._by_key: dict[str, list[str]] = {}
        for phrase in sorted(phrases):
            self._by_key.setdefault(max(phrase, key=len), []).append(f" {' '.join(phrase)} ")
        self.keys = frozenset(self._by_key)
        """The longest word of each phrase. A line that has none of these has no phrase."""

    def length_at(self, words: list[str], at: int) -> int:
        """The length of the longest phrase that starts at `words[at]`, or 0."""
        if at < len(words):
            for phrase in self._by_first.get(words[at], ()):
                if words[at : at + len(phrase)] == phrase:
                    return len(phrase)
        return 0

    def skip(self, words: list[str], at: int) -> int:
        """The position after any run of phrases that starts at `words[at]`."""
        while at < len(words) and words[at] in self.first_words and (length := self.length_at(words, at)):
            at += length
        return at

    def count(self, words: Sequence[str]) -> int:
        """How many different phrases occur."""
        keys = self.keys.intersection(words)
        if not keys:
            return 0
        text = f" {' '.join(words)} "
        return sum(phrase in text for key in keys for phrase in self._by_key[key])
