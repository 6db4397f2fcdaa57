"""The noun phrases and the verbs of a sentence, recognised by their spelling."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from pybrain.language import lexicon
from pybrain.language.facts.words import fact_words
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import IRREGULAR_VERBS, PASTS, PRESENTS, ends_like_past, verbs_by_form
from pybrain.language.words import MAX_NAME, WordRow, is_label, without_stop
from pybrain.model import names
from pybrain.model.nouns import kind_of, singular
from pybrain.model.word_lists import word_set

NOUN_OPENERS = lexicon.DETERMINERS | word_set("every each no another")

_PASTS = PASTS | verbs_by_form(IRREGULAR_VERBS, "past")


class NameSpan(Struct, frozen=True):
    """The words from `start` to `end`, with any `determiner`. `text` is the name as it is to be stored."""

    text: str
    start: int
    end: int
    determiner: str = ""

    @property
    def proper(self) -> bool:
        return not self.text[0].islower()


class NameFinder(WordRow):
    def __init__(self, text: str, grammar: Grammar) -> None:
        super().__init__(fact_words(without_stop(text), grammar))
        self.text = text
        self.grammar = grammar
        self.names_at = cache(self._names_at)

    def written(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def is_verb(self, at: int) -> bool:
        """Whether a word looks like a finite verb. After "the", "locked" does not."""
        key = self.key(at) or ""
        if not key or self.words[at].capital or self.key(at - 1) in (*lexicon.ARTICLES, "his", "their", "to"):
            return False
        present = key in PRESENTS or (key.endswith("s") and key in self.grammar.forms)
        return key in lexicon.AUXILIARIES or self.is_past(at) or (present and not self.grammar.noun_kind(key))

    def is_past(self, at: int) -> bool:
        return self.keys[at] in _PASTS or ends_like_past(self.keys[at])

    def is_content(self, at: int) -> bool:
        key = self.key(at) or ""
        return key[:1].isalnum() and key not in lexicon.FUNCTION_WORDS and key not in lexicon.PREPOSITIONS

    def _names_at(self, start: int) -> list[NameSpan]:
        """The phrases that start here, the shortest first: "the key" and "the key ring"."""
        determiner = self.keys[start] if self.key(start) in lexicon.ARTICLES | lexicon.POSSESSIVES else ""
        first = start + bool(determiner)
        if self._is_role(start):
            first, determiner = start + 2, ""  # "Her sister Ann" is Ann.
        found = []
        for at in range(first, min(first + MAX_NAME, len(self.keys))):
            if at - 2 > start and self._is_role(at - 2) and "of" not in self.keys[start:at]:
                first, determiner = at, ""  # So is "Bob's sister Ann".
            elif not self._continues_name(first, at):
                break
            if self.is_content(at):
                found.append(NameSpan(names.exact(self.written(first, at + 1)), start, at + 1, determiner))
        return found

    def _is_role(self, at: int) -> bool:
        """Whether "my sister" or "the clerk" starts here, and a proper name follows."""
        if self.key(at) not in NOUN_OPENERS | {"'s"} or not self.is_content(at + 2):
            return False
        role = self.words[at + 1]
        return not role.capital and self.grammar.noun_kind(role.key) in lexicon.PEOPLE and self.words[at + 2].capital

    def _continues_name(self, first: int, at: int) -> bool:
        word, key = self.words[at], self.keys[at]
        if not self.is_content(at):
            return at > first and (key in ("'s", "of") or (key in lexicon.ARTICLES and self.keys[at - 1] == "of"))
        if at == first or not self.is_content(at - 1):
            return not self.is_verb(at) and not (at == 0 and self._is_opener(key))
        if word.capital:
            return self.words[at - 1].capital or is_label(word.text) or self.keys[at - 1] in lexicon.ADJECTIVES
        if self.grammar.noun_kind(key) or key in lexicon.ADJECTIVES - lexicon.NOT_NOUNS:
            return not self.is_verb(at)
        return not (self.is_verb(at) or key in lexicon.NOT_NOUNS or key.endswith(("ly", "ing")))

    def _is_opener(self, key: str) -> bool:
        """A first word has a capital whatever it is, and "Suddenly Ann" is no name."""
        known = key in self.grammar.names or self.grammar.noun_kind(key)
        return not known and (key in self.grammar.manners or key in self.grammar.asides or key in lexicon.HEDGES)

    def antecedents(self, at: int) -> Iterator[NameSpan]:
        """What the pronoun at `at` may stand for: the names before it in the sentence that could be called so."""
        pronoun, start = lexicon.PRONOUNS.get(self.keys[at]), 0
        while start < at:
            found = [name for name in self.names_at(start) if name.end <= at]
            start = found[-1].end if found else start + 1
            # Not the "Well" of "Well, she left".
            called = start == 1 and self.key(1) == "," and self.keys[0] not in self.grammar.names
            if found and not called and self.fits(found[-1], pronoun):
                yield found[-1]

    def fits(self, name: NameSpan, pronoun: str | None) -> bool:
        kind = self.grammar.kind(name.text)
        if pronoun == "it":
            return bool(name.determiner) and kind not in (*lexicon.PEOPLE, "place", "fixture", "abstract")
        gender = lexicon.GENDERS.get(pronoun or "")
        return gender is not None and (kind in (gender, "person") or (kind is None and name.proper))


def name_stems(name: object) -> list[str]:
    """The words by which a proposed name is compared with a written one."""
    words = names.exact(str(name)).casefold().replace("’", "'").replace("_", " ").replace("'s ", " ").split()
    return [kind_of(singular(word.rstrip("."))) for word in words if word not in lexicon.ARTICLES | lexicon.POSSESSIVES]


def is_called(written: str, proposed: object) -> bool:
    """Whether a proposal means this name: all of it, or its head, as "key" is of "brass key" and "key of the vault"."""
    wanted = name_stems(proposed)
    return bool(wanted) and wanted in (name_stems(written), name_stems(written.partition(" of ")[0])[-len(wanted) :])
