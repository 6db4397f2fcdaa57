"""Whether what a model quotes is in a passage's own words, and says enough to rest an answer on."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from pybrain.language.lexicon import DETERMINERS, FIRST_PERSON, LINKING_WORDS, PRONOUNS, SUBJECT_PRONOUNS
from pybrain.model.answer import Evidence, own_words
from pybrain.model.names import UNSPACED

_ONE_MARK = str.maketrans(dict.fromkeys('"‘’‚‛“”„‟«»‹›', "'"))
_EMPTY_WORDS = LINKING_WORDS.union(DETERMINERS, FIRST_PERSON, PRONOUNS, SUBJECT_PRONOUNS)
_WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+"
_CLITIC = r"(?<=\w)(?:n't|'(?:s|m|d|re|ve|ll))\b"
_JOINED = rf"[^\W{UNSPACED}]['-]?[^\W{UNSPACED}]|\d[.,:/]\d|(?<!\w)[-−.]\d"
"""Characters that a quote cannot begin or end between: "can" is not in "can't", nor "5" in "3.5" or "-5"."""


class QuoteFinder:
    def __init__(self, passages: Sequence[Evidence]) -> None:
        self._passages = [(one, _plain(own_words(one))) for one in passages]
        self._speakers = {word for one in passages for word in _words(one.speaker or "")}

    def holders(self, quote: str) -> list[Evidence]:
        """The passages that have it. Only white space and the shape of quotation marks may differ."""
        return [passage for passage, words in self._passages if _has(words, _unwrapped(quote))]

    def is_trivial(self, quote: str, answer: str) -> bool:
        """One word says enough only if it is in the answer, or is all that a passage says."""
        words = _words(quote)
        if not set(words) - _EMPTY_WORDS - self._speakers:
            return True
        if words[1:]:
            return False
        return words[0] not in _words(answer) and all(words != _words(own) for _, own in self._passages)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_ONE_MARK).split())


def _unwrapped(quote: str) -> str:
    quote = _plain(quote)
    return quote[1:-1].strip() if quote.startswith("'") and quote.endswith("'") else quote


def _words(text: str) -> list[str]:
    return re.findall(_WORD, re.sub(_CLITIC, "", _plain(text).casefold()))


def _has(text: str, quote: str) -> bool:
    at = text.find(quote) if quote else -1
    while at >= 0 and (_is_inside_word(text, at) or _is_inside_word(text, at + len(quote))):
        at = text.find(quote, at + 1)
    return at >= 0


def _is_inside_word(text: str, at: int) -> bool:
    before, after = text[max(at - 3, 0) : at], text[at : at + 2]
    near = "".join("a" if _is_vowel_sign(one) else one for one in before + after)
    return any(found.start(1) < len(before) < found.end(1) for found in re.finditer(f"(?=({_JOINED}))", near))


def _is_vowel_sign(character: str) -> bool:
    """Or another mark that is part of a word, though it is no letter to a pattern. An emoji's selector is not."""
    return unicodedata.category(character) in ("Mn", "Mc") and not re.match(f"[{UNSPACED}\ufe00-\ufe0f]", character)
