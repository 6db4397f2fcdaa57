"""How names are stored, and how they are compared when a spelling is loose."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts that are written without spaces, for a character class. Each of their characters counts as a word."""

PRONOUN = "P"
"""As the subject of an event, it stands for the subject of the event before."""

_LONG = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")
_ACCENTED_RUN = rf"(?s).?[^\x00-\x7f]{{1,{_LONG}}}"
_NAME_GAPS = re.compile(r"[\s_]+")
_KEYWORD_GAPS = re.compile(r"[\s_-]+")


def exact(name: str) -> str:
    """The form in which a name is stored: Unicode NFC, trimmed."""
    if len(name) > _LONG:  # Normalizing is quadratic in a run of accents, so it goes piece by piece.
        return re.sub(_ACCENTED_RUN, lambda run: unicodedata.normalize("NFC", run[0]), name).strip()
    return unicodedata.normalize("NFC", name).strip()


def without_surrogates(text: str) -> str:
    """JSON can hold half of a character, and a record cannot. Each becomes U+FFFD."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def loose(name: str) -> str:
    """Equal for names that differ only in case, spaces, underscores and the shape of an apostrophe."""
    return _without_gaps(_NAME_GAPS, exact(name).casefold().replace("’", "'"))


def loose_forms(names: Sequence[str]) -> list[str]:
    """`loose` of each stored name. Most identifiers have no gap, and are only lowered."""
    joined = "".join(names)
    return list(map(str.lower if joined.isascii() and not _NAME_GAPS.search(joined) else loose, names))


def keyword(word: str) -> str:
    """Equal for actions, or column headers, that differ only in case, spaces, hyphens and underscores."""
    return _without_gaps(_KEYWORD_GAPS, exact(word).casefold())


def has_digits(name: str) -> bool:
    """Such a name may be an identifier, in which case and spaces count."""
    return any(map(str.isdigit, name))


def _without_gaps(gaps: re.Pattern[str], text: str) -> str:
    """A gap between digits stays, since user_1_23 is not user_12_3."""
    if len(parts := gaps.split(text)) == 1:
        return text
    return "".join(
        "_" * (before[-1:].isdigit() and part[:1].isdigit()) + part for before, part in pairwise(["", *parts])
    )
