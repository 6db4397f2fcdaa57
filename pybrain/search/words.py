"""From text to the terms under which it is indexed, and by which it is looked for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from snowballstemmer.porter_stemmer import PorterStemmer  # Unlike the English one, it is the same in every release.

from pybrain.language.inflection import IRREGULAR_VERBS
from pybrain.model.names import UNSPACED, exact
from pybrain.model.nouns import IRREGULAR_PLURALS
from pybrain.model.word_lists import word_set

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

T = TypeVar("T")

_COMMON = word_set(
    """a about after an and any are as at be been before but by can could d did do does for from had has have he her him
    his how i if in is it its ll m many me my now of on or re s she so t than that the their them then there they this
    to ve was we were what when where which who whom whose why will with would you your"""
)
_NAME_WORDS = 4
_BASES = {form: verb for verb, forms in IRREGULAR_VERBS.items() for form in "|".join(forms).split("|")}
_BASES |= {
    plural: one for plural, one in IRREGULAR_PLURALS.items() if not plural.endswith("ves")
}  # She lives, he leaves.
_LONGEST = 64
"""A part of a word counts up to this many characters, and a word in a search up to this many parts."""

_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f]")
"""With the vowel points of Hebrew and Arabic, and variation selectors. In other scripts a mark makes another word."""
_JOINERS = {"’": "'", "‐": "-", "‑": "-"}
_UNSPACED = re.compile(f"([{UNSPACED}]+)")
_BETWEEN_WORDS = re.compile(r"'s\b|:(?![0-9])|\.\.+|--+|[\x00-\x1f,;!?()\[\]{}<>\"*|]+")
_QUESTION_MARK = re.compile(r"[?？؟](?![0-9A-Za-z])")
_QUESTION_OPENING = re.compile(
    r"(?i)\W*+((what|when|where|who|how)s?|which|whom|whose|why|did|does|is|are|was|were|has|(do|can|have) you)\b"
)
_WIDE_ASCII = range(0xFF01, 0xFF5F)
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_PART = re.compile(r"[0-9a-z\x80-\U0010ffff]+|(?<=[a-z])(?:\+\+|#)(?![a-z])|\$")
_PLAIN = re.compile(r"[\W_]*[^\W\d_]+(?:['_-][^\W\d_]+)*[^\w+#]*")
"""Such as self-care, which is also written with a space."""


Terms = tuple[str, ...]


class SearchWord(NamedTuple):
    """A record has the word if it has all of its `terms`."""

    terms: Terms
    spelling: Terms
    """Its parts as they are, by which Daniel is not Danielle."""
    is_common: bool = False


class _Folding(dict[int, str]):
    """For `str.translate`. It leaves no case, accent, ligature or width, and makes each symbol a word."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()))
        if _FLAG.match(character * 2):  # Its two letters stay together.
            plain = character
        elif category in ("So", "Sc", "Sm") and not (character.isascii() or code in _WIDE_ASCII):
            plain = f" {character} "
        elif category == "Cf":
            plain = " " * (character == "\u200b")
        elif category[0] not in "LMN" and not plain.isascii():
            plain = _JOINERS.get(character, " ")
        self[code] = plain
        return plain


_FOLDING = _Folding()


def folded(text: str) -> str:
    return text.lower() if text.isascii() else exact(_FLAG.sub(r" \g<0> ", text).translate(_FOLDING))


def asks(text: str) -> bool:
    """People often leave the mark out, but "What a day!" is no question."""
    is_open = not text.rstrip().endswith((".", "!")) and _QUESTION_OPENING.match(text) is not None
    return is_open or _QUESTION_MARK.search(text) is not None


def askers(question: str) -> list[str]:
    """Whom its "I" stands for, if it has one: assistants' logs call that speaker "user"."""
    return ["user"] if re.search(r"\bI\b|\b(?i:my|mine)\b", question) else []


def terms_in(text: str) -> list[str]:
    """Each as often as it is used."""
    return list(_by_chunk(_terms_of, text))


def search_words(text: str) -> list[SearchWord]:
    return list(dict.fromkeys(_by_chunk(_search_words_of, text)))


def spoken_by(name: Iterable[SearchWord]) -> Terms:
    """The terms that stand for a line's speaker. No text gives such a term."""
    return tuple(f"@{part}" for word in name for part in word.spelling)


def runs_of_words(text: str) -> Iterator[str]:
    """Each run of a few words, which may be a name. The longest come first."""
    words = [word.strip(".:'") for word in re.split(r"['’]s\b|[\s,;!?()\[\]\"“”«»—。、？]+", text) if word]
    sizes = range(min(_NAME_WORDS, len(words)), 0, -1)
    return (" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1))


def _by_chunk(cached: _lru_cache_wrapper[tuple[T, ...]], text: str) -> Iterator[T]:
    """For what lies between spaces. A text with a very long chunk stays out of the cache."""
    chunks = folded(text).split()
    is_ordinary = max(map(len, chunks), default=0) <= _LONGEST
    return chain.from_iterable(map(cached if is_ordinary else cached.__wrapped__, chunks))


@lru_cache(1 << 12)
def _search_words_of(chunk: str) -> tuple[SearchWord, ...]:
    found: list[SearchWord] = []
    for word in _words_of(chunk):
        if _UNSPACED.match(word):
            found += (SearchWord((pair,), (pair,)) for pair in _pairs(list(word)) or word)
        elif parts := _PART.findall(word)[:_LONGEST]:
            stems = list(map(_stem, parts))
            terms = stems if _PLAIN.fullmatch(word) else _pairs(stems) or stems
            found.append(SearchWord(tuple(dict.fromkeys(terms)), tuple(parts), _COMMON.issuperset(parts)))
    return tuple(found)


@lru_cache(1 << 16)
def _terms_of(chunk: str) -> Terms:
    """The parts of each word, and the pairs of them by which `A-17` is told from `17-A`."""
    terms: list[str] = []
    for word in _words_of(chunk):
        parts = list(word if _UNSPACED.match(word) else map(_stem, _PART.findall(word)))
        terms += parts + _pairs(parts)
    return tuple(terms)


def _words_of(chunk: str) -> Iterator[str]:
    """A run in a script without spaces is a word, whose parts are its characters."""
    return (word for piece in _BETWEEN_WORDS.split(chunk) for word in _UNSPACED.split(piece) if word)


def _pairs(parts: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(parts)))


def _stem(part: str) -> str:
    return _stemmed(part) if 2 < len(part) <= _LONGEST and part.isascii() and part.isalpha() else part[:_LONGEST]


@lru_cache(1 << 16)
def _stemmed(word: str) -> str:
    return str(PorterStemmer().stemWord(_BASES.get(word, word)))
