"""The phrases that say where a fact applies, such as "in version 2.0"."""

from __future__ import annotations

from collections.abc import Sequence

from pybrain.language.lexicon import FUNCTION_WORDS
from pybrain.language.words import Word, is_label
from pybrain.model.word_lists import word_set

_PREPOSITIONS = word_set("in on for under")
_BEFORE_LABEL = word_set("version release edition revision region tier phase")
_AFTER_NAME = word_set("version edition plan tier environment mode")
_ENVIRONMENTS = word_set("production staging")
QUALIFIER_WORDS = _BEFORE_LABEL | _AFTER_NAME | _ENVIRONMENTS


def qualifier_at(words: Sequence[Word], start: int) -> tuple[tuple[str, str], int] | None:
    """The name and the value of the qualifier that starts at `start`, and its end."""
    if start + 1 >= len(words) or words[start].key not in _PREPOSITIONS:
        return None
    position = start + 1 + (words[start + 1].key == "the")
    first, second = [*words[position : position + 2], None, None][:2]
    if first is None or first.key in FUNCTION_WORDS or not first.key[:1].isalnum():
        return None
    if first.key[0] == "v" and first.key[1:2].isdigit():
        return ("version", first.text[1:]), position + 1
    if second and first.key in _BEFORE_LABEL and (is_label(second.text) or second.text.isupper()):
        return (first.key, second.text), position + 2
    if second and second.key in _AFTER_NAME:
        return (second.key, first.text), position + 2
    if first.key in _ENVIRONMENTS and position == start + 1 and (second is None or not _is_noun(second)):
        return ("environment", first.key), position + 1
    return None


def qualifiers_at(words: Sequence[Word], start: int) -> tuple[tuple[tuple[str, str], ...], int]:
    """All the qualifiers that follow one another from `start`, and their end."""
    found: dict[str, str] = {}
    while (one := qualifier_at(words, start)) and one[0][0] not in found:
        (name, found[name]), start = one
    return tuple(found.items()), start


def _is_noun(word: Word) -> bool:
    return word.key[:1].isalpha() and word.key not in FUNCTION_WORDS
