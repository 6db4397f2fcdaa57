"""The plain form of a line, in which cues are looked for.

"Okay -- I'll go!" becomes " . okay , i'll go . ": lower case, a full stop first, and single spaces around all.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix

MARKS = frozenset(".,?")
"""What is left of punctuation: the end of a sentence, of a clause, and of a question."""
START = 3
"""Where the first word of a plain line is."""

_PUNCTUATION = {**dict.fromkeys(".!;:\n。", "."), **dict.fromkeys(',()[]{}"*—–“”、', ","), **dict.fromkeys("?؟", "?")}
_ADDRESS = re.compile(rb"://[^\s\xff]*[\w/]")
_DASH = re.compile(rb"--")
_QUOTATION_MARK = re.compile(rb"'(?:(?<![\w\x80-\xff]')|(?![\w\x80-\xff]))")  # It is not inside a word.
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_DIRECTION = re.compile(r"\([^()]*\)|\[[^][]*\]")
_PIECE = 4096
_BETWEEN_LINES = b"\xff"  # No UTF-8 has this byte.
_SPACING = {b".": b" . ", b",": b" , ", b"?": b" ? ", b"\n": b" \n . "}


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    if character in "'’":
        return "'"
    if unicodedata.category(character)[0] in "LMN":
        return character.lower()
    return _PUNCTUATION.get(character, " ")


_TABLE = "".join(map(_plain_character, map(chr, range(128)))).encode() + bytes(range(128, 255)) + b"\n"


def _encoded(text: str) -> bytes:
    # In pieces, because normalising a long run of accents takes quadratic time.
    normal = "".join([unicodedata.normalize("NFKC", text[at : at + _PIECE]) for at in range(0, len(text), _PIECE)])
    return "".join([character if character.isascii() else _plain_character(character) for character in normal]).encode()


def plain_lines(texts: Iterable[str]) -> list[str]:
    """Works on all the lines at once, as bytes, which is several times faster than on each."""
    parts = [text.encode() if text.isascii() else _encoded(text) for text in texts]
    data = _ADDRESS.sub(b"", _BETWEEN_LINES.join([b"", *parts, b""]))
    data = _QUOTATION_MARK.sub(b" ", _DASH.sub(b",", data).translate(_TABLE))
    for old, new in _SPACING.items():
        data = data.replace(old, new)
    while len(shorter := data.replace(b"  ", b" ")) < len(data):
        data = shorter
    return data.decode().split("\n")[1:-1]


def plain(text: str) -> str:
    return plain_lines([text])[0]


def narration(text: str) -> str:
    """What a game master says outside quotation marks. Inside them it is a character who speaks."""
    return _QUOTED.sub(",", text)


def without_directions(text: str) -> str:
    """Without what a transcriber adds in brackets, such as "(door creaks)"."""
    return _DIRECTION.sub(",", text)


def vocabulary(line: str) -> set[str]:
    """The different words of a plain line."""
    words = set(line.split())
    words -= MARKS
    return words


@lru_cache(maxsize=256)
def phrases(cues: tuple[str, ...]) -> frozenset[str]:
    """The cues as they would stand in a plain line, each with its final space. Their punctuation is ignored."""
    lines = ([word for word in line.split() if word not in MARKS] for line in plain_lines(cues))
    return frozenset(" ".join(words) + " " for words in lines if words)


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for the longest of them. It is a trie, so a long list costs little more than a short."""
    ordered = sorted(set(phrases))
    return _trie(ordered) if ordered else "(?!)"


def _trie(ordered: list[str]) -> str:
    shared = commonprefix(ordered)  # noqa: RUF071 (These are no paths.)
    rests = [phrase[len(shared) :] for phrase in ordered if phrase != shared]
    if not rests:
        return re.escape(shared)
    branches = [_trie(list(group)) for _, group in groupby(rests, itemgetter(0))]
    return f"{re.escape(shared)}(?:{'|'.join(branches)}{'|' if ordered[0] == shared else ''})"
