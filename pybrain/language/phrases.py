"""Finds the noun phrases and values of one sentence, by their form alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isfinite

from msgspec import Struct

from pybrain.language import lexicon
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import FINITE
from pybrain.language.lexicon import is_opener
from pybrain.language.verb_phrases import LITERAL_SLOTS, SLOTS, SUBJECT
from pybrain.language.words import MAX_NAME, Word, WordRow, is_label, joined
from pybrain.model.names import exact
from pybrain.model.numerals import as_written
from pybrain.model.word_lists import word_set
from pybrain.records import Value

_MAX_LIST = 12
_VALUE_WORDS = word_set("in on off out of up down over no yes none late dead alive")
_VALUE_OPENERS = ("in", "on", "out")
_MODIFIER_ENDINGS = ("ly", "ed", "ing", "less", "ful")
_ADJECTIVE_ENDINGS = (*_MODIFIER_ENDINGS, "ous", "ive", "ish", "ent", "ant", "ble", "zy", "py", "ty", "dy")
_ATTRIBUTE_OPENERS = ("last", "next")
_NUMERAL = r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?"


class Phrase(Struct, frozen=True):
    """A name as it is written, without its `determiner`."""

    name: str
    determiner: str = ""
    pronoun: bool = False
    opens_sentence: bool = False
    quoted: bool = False

    @property
    def proper(self) -> bool:
        return not self.name[0].islower() or any(map(is_label, self.name.split()))

    @property
    def value(self) -> Value:
        """The phrase as an attribute's value: a numeral is a number, unless it is quoted."""
        number = None if self.quoted else re.fullmatch(_NUMERAL, self.name)
        if number is None or not isfinite(float(self.name)):
            return self.name
        return as_written(self.name, float(self.name)) if number[1] else int(self.name)


Phrases = tuple[Phrase, ...]


class PhraseFinder(WordRow):
    """The words of a sentence, and what each run of them could be.

    In a story a name must look like one, since a wrong guess would be stored. In a question, which is `lenient`,
    almost any words will do but function words: a wrong guess there is a name that nobody has.
    """

    def __init__(self, words: Sequence[Word], grammar: Grammar, *, lenient: bool) -> None:
        super().__init__(words)
        self.grammar = grammar
        self.lenient = lenient
        self._phrases: dict[int, list[tuple[Phrase, int]]] = {}

    def fill(self, kind: str, start: int) -> Iterator[tuple[Phrases, int]]:
        """What can fill a slot of `kind` from `start`, longest first, each with its end."""
        if kind in LITERAL_SLOTS:
            found = self._values(start) if kind == "value" else self._attributes(start, kind == "property")
            yield from (((phrase,), end) for phrase, end in found)
            return
        slot = SUBJECT if kind == "subject" else SLOTS.get(kind)
        for phrase, end in self._noun_phrases(start):
            if phrase.pronoun and not (slot and self.keys[start] in slot.pronouns):
                continue
            if self.lenient and kind in ("place", "item") and self._may_hide_qualifier(phrase, start, end):
                continue
            if slot and slot.several and self.key(end) in (",", "and"):
                yield from self._lists((phrase,), end)
            yield (phrase,), end

    def _may_hide_qualifier(self, phrase: Phrase, start: int, end: int) -> bool:
        """Nobody is in a place called "hall singing", but "no" would be the wrong answer to that question."""
        if phrase.pronoun or phrase.quoted:
            return False
        return not self._looks_like_name(start + bool(phrase.determiner), end, "the")

    def _lists(self, members: Phrases, start: int) -> Iterator[tuple[Phrases, int]]:
        """The ways to finish a list whose first `members` end at `start`."""
        after = start + (self.key(start) == ",")
        last = self.key(after) == "and"
        if (after == start and not last) or len(members) == _MAX_LIST:
            return
        for phrase, end in self._noun_phrases(after + last):
            if phrase.pronoun and self.keys[end - 1] not in ("he", "she"):
                continue
            if last:
                yield (*members, phrase), end
            else:
                yield from self._lists((*members, phrase), end)

    def _noun_phrases(self, start: int) -> list[tuple[Phrase, int]]:
        if start not in self._phrases:
            self._phrases[start] = list(self._find_noun_phrases(start)) if start < len(self.words) else []
        return self._phrases[start]

    def _find_noun_phrases(self, start: int) -> Iterator[tuple[Phrase, int]]:
        word = self.words[start]
        if word.key in lexicon.ARTICLES or word.key in lexicon.POSSESSIVES or (word.key == "some" and not self.lenient):
            yield from self.names(start + 1, word.key)
        if word.key in lexicon.PRONOUNS or word.key == "there":
            yield Phrase(word.text, pronoun=True), start + 1
        elif word.text != "A" or not self._is_content(start + 1) or self.lenient:
            yield from self.names(start)

    def names(self, start: int, determiner: str = "") -> Iterator[tuple[Phrase, int]]:
        """The names that start at `start`, after any `determiner`, longest first, each with its end."""
        if self.key(start) == "":
            if self.lenient and (name := self.words[start].unquoted):
                yield Phrase(name, determiner, quoted=True), start + 1
            return
        limit = start
        while limit - start < MAX_NAME and (self._is_name_word(limit) or self._is_link(start, limit)):
            limit += 1
        for end in range(limit, start, -1):
            if self.keys[end - 1] in lexicon.NAME_LINKS or (
                end - start > 1 and self.words[end - 1].text in lexicon.NOT_NOUNS
            ):
                continue
            if self.lenient or (self._may_end(end) and self._looks_like_name(start, end, determiner)):
                yield Phrase(exact(joined(self.words[start:end])), determiner, opens_sentence=start == 0), end

    def _is_name_word(self, position: int) -> bool:
        if position >= len(self.words):
            return False
        word = self.words[position]
        if word.key in lexicon.FUNCTION_WORDS:
            return self._is_homonym(position)
        return word.key.isalnum() or any(map(str.isalnum, word.key))

    def _is_homonym(self, position: int) -> bool:
        """Whether what is spelled like a function word is part of a name: "Will", "room A", "the One Ring"."""
        word = self.words[position]
        if position and f"{self.keys[position - 1]} {word.key}" in self.grammar.nouns:
            return True
        if not word.capital:
            return False
        if word.key == "i":
            return self.lenient or word.text == "I."
        return word.key == "a" or word.key in self.grammar.names or (position > 0 and word.key in lexicon.SMALL_NUMBERS)

    def _is_link(self, start: int, position: int) -> bool:
        """Whether the word joins the parts of a name, as in "Ann's room" and "Hall of the King"."""
        key = self.key(position)
        return position > start and key in lexicon.NAME_LINKS and (key != "the" or self.keys[position - 1] == "of")

    def _is_content(self, position: int) -> bool:
        return self._is_name_word(position) and self.keys[position] not in self.grammar.forms

    def _may_end(self, end: int) -> bool:
        """A name does not stop half way: "passed Bob Smith" does not give Smith to Bob."""
        if not self._is_content(end) or self.keys[end] in lexicon.NOT_NOUNS:
            return True
        return self.words[end - 1].capital != self.words[end].capital

    def _looks_like_name(self, start: int, end: int, determiner: str) -> bool:
        if not determiner and not self.words[start].text[0].isalpha() and not self.words[end - 1].capital:
            return False  # An amount or a time: "3 apples", "5pm".
        if start == 0 and self._starts_with_adverb(end):
            return False
        cuts = [start - 1, *(at for at in range(start, end) if self.keys[at] in lexicon.NAME_LINKS), end]
        for before, stop in pairwise(cuts):
            described = bool(determiner) or (before >= start and self.keys[before] != "of")
            part = self.words[before + 1 : stop]
            if len(part) > 1 and not self._holds_together(part, described):
                return False
        return True

    def _holds_together(self, words: Sequence[Word], described: bool) -> bool:
        """Whether several words make one name, and not a name and something else."""
        if " ".join(word.key for word in words) in self.grammar.nouns:
            return True
        plain = [word for word in words if not is_label(word.text)]
        if all(word.capital or word.key in lexicon.NAME_PARTICLES for word in plain) and (
            not plain or plain[-1].capital
        ):
            return True
        for first, second in pairwise(plain):
            if first.capital != second.capital and (second.capital or not described):
                return False
            known = self.grammar.noun_kind(second.key)
            before = self.grammar.noun_kind(first.key)
            if known is None and (before in lexicon.PEOPLE or (before and second.key.endswith(_ADJECTIVE_ENDINGS))):
                return False  # "The guard reckons", "the kitchen furious".
            if known is None and any(form in FINITE for _, form in self.grammar.forms.get(second.key, ())):
                return False
        last = words[-1]
        if is_label(last.text):
            return True
        if is_label(words[-2].text) and len(words) > 2:
            return False
        return bool(self.grammar.noun_kind(last.key)) or not last.key.endswith(_MODIFIER_ENDINGS)

    def _starts_with_adverb(self, end: int) -> bool:
        """Whether the first word has its capital only for being first: "Luckily Ann", "Tired, Ann and Bob"."""
        first, second = self.keys[0], self.key(1)
        if first in self.grammar.names or first in self.grammar.titles or is_label(self.words[0].text.rstrip(".")):
            return False
        if is_opener(first) and (second == "," or (end > 1 and not is_label(self.words[1].text))):
            return second != "'s"
        if end == 1:
            return second == "," and (first in lexicon.NOT_NOUNS or first.endswith(_MODIFIER_ENDINGS))
        return second != "'s" and (second in self.grammar.names or second in self.grammar.titles or first[-2:] == "ly")

    def _attributes(self, start: int, known_only: bool) -> Iterator[tuple[Phrase, int]]:
        for phrase, end in self.names(start + (self.key(start) in _ATTRIBUTE_OPENERS), "the"):
            name = phrase.name if phrase.quoted else exact(joined(self.words[start:end]))
            linked = any(key in lexicon.NAME_LINKS for key in self.keys[start:end])
            if name.lower() in self.grammar.properties or not (known_only or linked):
                yield Phrase(name if self.lenient or start else name.lower()), end

    def _values(self, start: int) -> Iterator[tuple[Phrase, int]]:
        """A quotation, a word, or a few words such as "in progress" that hold no qualifier."""
        if self.key(start) == "":
            yield Phrase(self.words[start].unquoted, quoted=True), start + 1
            return
        end = start + (self.key(start) in _VALUE_OPENERS)
        end += self.keys[start : end + 1] == ("out", "of")
        while end - start < MAX_NAME and self._is_name_word(end):
            end += 1
        if end == start and self.key(start) in _VALUE_WORDS:
            end += 1
        if end > start and not any(key.endswith("ly") for key in self.keys[start : end - 1]):
            yield Phrase(exact(joined(self.words[start:end]))), end
