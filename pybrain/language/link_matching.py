"""Whether a line of a transcript tells of what a question about links names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from snowballstemmer.english_stemmer import EnglishStemmer

from pybrain.language import lexicon
from pybrain.language.grammar import ENGLISH
from pybrain.language.inflection import IRREGULAR_VERBS, verbs_by_form
from pybrain.model.queries import LinkQuery
from pybrain.model.word_lists import word_set

_WORD = r"[^\W_]+(?:'[^\W_]+)*|[.!?;:,…]"
_FUTURE = r"(?i)\bgoing to\b(?! (?:the|a|an|my|our|his|her|their|that|this)\b)"
_NOT_SO = (
    r"(?i)\b(?:if|whether|unless|almost|nearly|would|might|could|(?-i:will|may)"
    r"|(?:try|tries|attempts?|fails?|threatens?|refuses?|about) to)\b[^.!?;]*"
)
"""The rest of a sentence, from where it tells of what has not happened."""

_ACTOR = ""
"""Stands for every word that names whoever acts."""
_MAX_GAP = 3
_ANYBODY = lexicon.SUBJECT_PRONOUNS | word_set("someone somebody anyone")
_ENDS = word_set(". ! ? ; : … but while whereas although though")
_JOINTS = word_set(", and then")
_NEGATIONS = lexicon.DENIALS | {"cannot", "without"}
_DIRECTIONS = word_set("up down out off away back")
_UNSTEMMED = _JOINTS | _NEGATIONS | _DIRECTIONS
_EMPTY = (lexicon.DETERMINERS | lexicon.AUXILIARIES) - word_set("my your our must") | word_set("""
    that any it him them there here be been of to at in into on onto for from with by about if whether or so as
""")
_ALSO_NAMES = word_set("Will May A WILL MAY")
"""With a capital, as in "Speaker A", these are not empty."""
_BEFORE_A_DEED = word_set("go gonna want wanna like tri attempt just also now ahead all both")
_BASES = verbs_by_form(IRREGULAR_VERBS, "present", "past", "participle") | {"bore": "bore", "wound": "wound"}
"""A stemmer knows no irregular verbs. Unlike other pasts, "bore" and "wound" are verbs of their own."""


class LinkMatcher:
    def __init__(self, query: LinkQuery) -> None:
        self.why = query.why
        self.words = _words(query.words)
        self.is_about_asking = not self.why and "ask" in map(_stem, self.words[:5])

    def fits(self, text: str, names: Iterable[str], *, is_declared: bool = False) -> bool:
        """Whether one sentence of `text` has the question's words, in their order, and denies them only if it does.

        `names` are those of the link's actor, who says "I" in the intent and is "you" in the consequence. A question
        asks without saying so, but in a text that `is_declared`, asking is a deed like any other.
        """
        asks = self.is_about_asking and not is_declared
        own = {word for name in names for word in _words(name.title())} - _EMPTY
        asked = _content(self.words, own | _ANYBODY)
        if asks:
            asked.remove("ask")
        wanted = [word for word in asked if word not in _UNSTEMMED]
        denied = not _NEGATIONS.isdisjoint(asked)
        if not any(wanted):
            return False
        if self.why and not re.search(_NOT_SO, " ".join(self.words)):
            text = re.sub(_NOT_SO, "", text)
        for sentence in _sentences(_words(text), questions=not self.why):
            said = _content(sentence, own | (lexicon.SECOND_PERSON if self.why else lexicon.FIRST_PERSON))
            if not self.why and wanted[0] == _ACTOR:
                starts, rest = range(len(said)) if asks else _deeds(said), wanted[1:]
            else:
                starts, rest = range(len(said)), wanted
            ends = (_end_of(rest, said, start) for start in starts)
            negation = next((position for position, word in enumerate(said) if word in _NEGATIONS), len(said))
            agrees = ((negation < end) == denied for end in ends if end)
            if _DIRECTIONS.intersection(asked) <= set(said) and any(agrees):
                return True
        return False


def _words(text: str) -> list[str]:
    return list(map(_plain, re.findall(_WORD, re.sub(_FUTURE, "will", text.replace("’", "'")))))


def _plain(word: str) -> str:
    folded, base = word.casefold(), word.partition("'")[0]
    if folded.endswith("n't"):
        return "not"
    if folded == "let's":
        return folded
    return base.title() if base in _ALSO_NAMES else base.casefold()


def _sentences(words: list[str], *, questions: bool) -> Iterator[list[str]]:
    start = 0
    for position, word in enumerate([*words, "."]):
        if word in _ENDS:
            if questions or word != "?":
                yield words[start:position]
            start = position + 1


def _content(words: Sequence[str], actor: Collection[str]) -> list[str]:
    content: list[str] = []
    for word in words:
        if word in actor:
            content += [_ACTOR] * (content[-1:] != [_ACTOR])
        elif word not in _EMPTY and word not in _ENDS and word not in ENGLISH.manners:
            content.append(word if word in _UNSTEMMED else _stem(word))
    return content


def _deeds(said: list[str]) -> Iterable[int]:
    """Where a verb of the speaker's may stand. In "I watch Tobin open the chest", that is not "open"."""
    possible = True
    for position, word in enumerate(said):
        if possible:
            yield position
        possible = word == _ACTOR or word in _JOINTS or (possible and _leads_on(word))


def _leads_on(word: str) -> bool:
    return word in _BEFORE_A_DEED or word in _NEGATIONS


def _end_of(wanted: list[str], said: list[str], start: int) -> int | None:
    """Where `wanted` ends, if it starts at `start` and goes on without a gap that changes the matter."""
    if said[start] != wanted[0]:
        return None
    end = start + 1
    for word in wanted[1:]:
        if word not in (near := said[end : end + 1 + _MAX_GAP]):
            return None
        gap = near[: near.index(word)]
        # "Open the door and kick the chest" opens no chest, and in "you see Tobin fall" it is not you who falls.
        in_new_clause = not _JOINTS.isdisjoint(gap) or (end == start + 1 and wanted[0] == _ACTOR)
        clause = takewhile(lambda skipped: skipped not in _JOINTS, reversed(gap))
        if in_new_clause and not all(map(_leads_on, clause)):
            return None
        end += len(gap) + 1
    return end


@lru_cache(1 << 16)
def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(_BASES.get(word, word)))  # A stemmer has state, so threads cannot share one.
