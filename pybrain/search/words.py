"""Text as it is indexed, and the words of a search."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from pybrain.model.names import UNSPACED

_NAME_WORDS = 4
_BETWEEN_WORDS = r"['’]s\b|:(?![0-9])|\.\.+|--+|[\s\x00-\x1f,;!?()\[\]{}<>\"“”«»„*|—–。、「」،؟]+"
_ACCENTS = r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f]+"
"""With the vowel points of Hebrew and Arabic, and variation selectors. In other scripts a mark makes another word."""
_PIECE = 4096
_FIRST_PARTS = r"(?:[^\x00-/:-@\[-`{-\x7f]++|[\x00-/:-@\[-`{-\x7f]){1,64}"
"""Of a word such as a URL, whose parts must all be found in a row. The work grows with their number."""
COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about after an and any are as at be been before but by can could did do does for from had has have he her
        him his how i if in is it its many me my now of on or she so than that the their them then there they this to
        was we were what when where which who whom whose why will with would you your""",
    )
)


def indexed(text: str) -> str:
    """In a script without spaces each character is indexed as a word, and `search_words` gives pairs of them."""
    return text if text.isascii() else re.sub(f"[{UNSPACED}]", r" \g<0> ", _folded(text))


def phrases_in(text: str) -> Iterator[str]:
    """Each run of a few words, which may be a name."""
    words = [word.strip(".:'") for word in re.split(_BETWEEN_WORDS, text) if word]
    return (" ".join(words[start : start + size]) for size in range(1, _NAME_WORDS + 1) for start in range(len(words)))


def _folded(text: str) -> str:
    """Without case, accents, ligatures and widths. In pieces, since a long run of marks takes quadratic time."""
    pieces = (unicodedata.normalize("NFKD", text[at : at + _PIECE]).casefold() for at in range(0, len(text), _PIECE))
    return "".join(unicodedata.normalize("NFC", re.sub(_ACCENTS, "", piece)) for piece in pieces)


def search_words(text: str) -> list[str]:
    words: list[str] = []
    for word in re.split(_BETWEEN_WORDS, _folded(text)):
        for unspaced, other in re.findall(f"([{UNSPACED}]+)|([^{UNSPACED}]+)", word):
            words += map(" ".join, pairwise(unspaced)) if len(unspaced) > 1 else [unspaced or other.strip(".:'")]
    return list(dict.fromkeys(found[0] for word in words if (found := re.match(_FIRST_PARTS, word))))
