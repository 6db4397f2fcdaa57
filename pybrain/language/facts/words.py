"""The words of a sentence as the grammar of facts splits them, and their classes."""

from __future__ import annotations

import re

from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.inflection import PARTICIPLES, ends_like_past, is_past
from pybrain.language.words import Word, is_label, split_words


def fact_words(text: str, grammar: Grammar) -> list[Word]:
    """The words of `text`, with "?x" and "1,000" in one piece, and "cannot" in two."""
    words: list[Word] = []
    for word in split_words(text, grammar.abbreviations):
        touching = bool(words) and words[-1].end == word.start
        if touching and words[-1].key == "?" and word.text.isidentifier():
            words[-1] = Word(f"?{word.text}", f"?{word.key}", word.start - 1, word.end)
        elif touching and len(words) > 1 and _continues_number(words[-2], words[-1], word):
            whole = text[words[-2].start : word.end]
            words[-2:] = [Word(whole, whole.lower(), words[-2].start, word.end)]
        elif word.key == "'s" and words and words[-1].key in ("what", "who", "that"):
            words.append(replace(word, key="is"))
        elif word.key == "cannot":
            cut = word.start + 3
            words += [Word(word.text[:3], "can", word.start, cut), Word(word.text[3:], "not", cut, word.end)]
        elif touching and word.key == "not" and words[-1].key == "ca":
            words[-1:] = [Word(words[-1].text, "can", words[-1].start, word.start), word]
        else:
            words.append(word)
    return words


def _continues_number(digits: Word, comma: Word, more: Word) -> bool:
    joined = comma.key == "," and digits.end == comma.start and digits.key[-1:].isdigit()
    return joined and re.match(r"[0-9]{3}(?![0-9])", more.key) is not None


def is_adjective(key: str) -> bool:
    """Whether a word is known to be one, or is formed like one."""
    if key in lexicon.ADJECTIVES or (key in PARTICIPLES and key not in lexicon.VERBS):
        return True
    return (len(key) > 6 and key.endswith(lexicon.ADJECTIVE_ENDINGS)) or ends_like_past(key)


def is_content(word: Word) -> bool:
    """Whether a word may be a noun, a verb or an adjective."""
    key = word.key
    if not key[:1].isalpha() or key in lexicon.FUNCTION_WORDS or key in lexicon.HEDGES:
        return False
    known = (lexicon.ADJECTIVES, lexicon.NOUNS_IN_LY, lexicon.VERBS, ENGLISH.names)
    return not key.endswith("ly") or any(key in table for table in known)


def is_quality(word: Word) -> bool:
    if word.text.islower():
        # Standing alone after "is", a word in -ly is no adverb.
        plain = is_content(word) or (
            word.key.endswith("ly") and word.key.isalpha() and word.key not in lexicon.FUNCTION_WORDS
        )
        return word.key in lexicon.STATE_WORDS or (plain and word.key not in lexicon.HEDGES and not is_label(word.text))
    return word.key in lexicon.NATIONALITIES or (len(word.key) > 5 and word.key.endswith(lexicon.NATIONALITY_ENDINGS))


def is_past_or_participle(key: str) -> bool:
    return is_past(key) or (key in PARTICIPLES and key not in lexicon.VERBS) or key == "been"


def is_lasting_quality(word: str) -> bool:
    known = word in lexicon.ADJECTIVES or word in lexicon.NATIONALITIES
    formed = word.endswith((*lexicon.ADJECTIVE_ENDINGS, *lexicon.NATIONALITY_ENDINGS))
    return (known or formed) and word not in lexicon.DISPLACED
