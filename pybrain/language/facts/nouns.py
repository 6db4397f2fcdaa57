"""Noun phrases: names, members of kinds, attributes, amounts and pronouns, by their form alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.facts.amounts import amounts_at, read_number
from pybrain.language.facts.syntax import Attribute, Members, Name, Pronoun, Quantifier, Term, Variable
from pybrain.language.facts.words import is_adjective, is_content
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import is_past
from pybrain.language.lexicon import is_opener
from pybrain.language.phrases import PhraseFinder
from pybrain.language.words import Word, is_label
from pybrain.model import names
from pybrain.model.nouns import is_plural_form, looks_plural, singular

ANYTHING = ("thing", "person")
"""Nouns that put no limit on a variable: "all red things", "someone"."""

_MAX_KIND = 6
_POSSESSIVES = lexicon.DETERMINERS.intersection(lexicon.PRONOUNS)
_PRONOUNS = lexicon.REFLEXIVES.union(lexicon.PRONOUNS) - {"his", "hers", "its", "their"}

# Each opening, with whether its noun is plural.
_QUANTIFIERS: tuple[tuple[str, Quantifier, bool], ...] = (
    ("a|an", "a", False),
    ("(every single|each and every|every|each)", "every", False),
    ("(all of the|all the|all)", "every", True),
    ("any", "any", False),
    ("any", "any", True),
    ("no", "no", False),
    ("(none of the|no)", "no", True),
    ("that|this", "that", False),
)
_INDEFINITES: dict[str, Members] = {
    "someone|somebody": Members("some", "person"),
    "something": Members("some", "thing"),
    "anyone|anybody": Members("any", "person"),
    "anything": Members("any", "thing"),
    "everyone|everybody": Members("every", "person"),
    "everything": Members("every", "thing"),
    "those": Members("every", "person", plural=True),
    "(no one|no-one|nobody)": Members("no", "person"),
    "nothing": Members("no", "thing"),
}


class NounParser(PhraseFinder):
    """The noun phrases of one sentence. With `letters`, X, Y and Z are variables, as they are in a rule."""

    def __init__(self, words: Sequence[Word], grammar: Grammar, *, letters: bool = False) -> None:
        super().__init__(words, grammar, lenient=True)
        self._letters = ("X", "Y", "Z") if letters else ()
        self._found: dict[int, list[tuple[Term, int]]] = {}

    def terms(self, start: int) -> list[tuple[Term, int]]:
        """Every phrase that starts at `start`, with its end."""
        if start not in self._found:
            self._found[start] = list(self._terms(start)) if start < len(self.words) else []
        return self._found[start]

    def common_nouns(self, start: int) -> Iterator[tuple[str, int]]:
        """A common noun of a few words, as it is written: "idle time"."""
        for end in range(start + 1, min(start + 3, len(self.words)) + 1):
            words = self.words[start:end]
            if not is_content(words[-1]) or is_label(words[-1].text) or (words[-1].text.istitle() and start):
                return
            if self._is_one_noun(words, described=True):
                yield " ".join(word.key for word in words), end

    def members(self, start: int, quantifier: Quantifier, *, plural: bool) -> Iterator[tuple[Members, int]]:
        """A noun with its modifiers, which commas or "and" may separate: "red, round things"."""
        run: list[Word] = []
        listed = False
        for position in range(start, min(start + 2 * _MAX_KIND, len(self.words))):
            word = self.words[position]
            if run and word.key in (",", "and") and not looks_plural(run[-1].key):
                listed = True
                continue
            if not is_content(word) or len(run) == _MAX_KIND:
                return
            run.append(word)
            *modifiers, head = map(_common_spelling, run)
            # After "all", a noun is plural whatever it looks like.
            if not (looks_plural(head.lower()) or quantifier == "every" or _is_acronyms(head)) and plural:
                continue
            noun = singular(head) if plural else head
            # Only "a" and "every" vouch that a word such as "gas" is a singular.
            vouched = len(run) == 1 and quantifier in ("a", "every")
            if not plural and is_plural_form(head) and not vouched:
                return
            if self.keys[position - 1] in (",", "and") and len(run) > 1:
                continue
            if listed and noun not in ANYTHING and not all(map(is_adjective, modifiers)):
                continue
            if self._opens_with_name(run):
                return
            if noun in ANYTHING or self._is_one_noun(run, described=True):
                cost = sum(not is_adjective(one) for one in modifiers if noun not in ANYTHING)
                cost += 2 * (plural and not looks_plural(head.lower()) and not _is_acronyms(head))
                if not any(map(looks_plural, modifiers)) or noun not in ANYTHING:
                    written = " ".join((*modifiers, head))
                    yield Members(quantifier, noun, tuple(modifiers), plural, cost=cost, written=written), position + 1

    def _opens_with_name(self, run: Sequence[Word]) -> bool:
        return len(run) > 1 and run[0].key in self.grammar.names and run[0].capital and not is_adjective(run[0].key)

    def _terms(self, start: int) -> Iterator[tuple[Term, int]]:
        for term, end in self._simple(start):
            yield term, end
            if self.key(end) == "'s" and not isinstance(term, Pronoun):
                yield from self._attributes_of(term, start, end + 1)
        key = self.keys[start]
        if key in _POSSESSIVES:
            yield from self._attributes_of(Pronoun(lexicon.PRONOUNS[key]), start, start + 1)
        if key == "the":
            for noun, middle in self.common_nouns(start + 1):
                if self.key(middle) == "of":
                    for owner, end in self.terms(middle + 1):
                        yield Attribute(noun, owner, self._whole_name(start, end)), end
        # A name with a link is given as an attribute where it can be one, since that holds the name too.
        for name, end in self._name_terms(start):
            if any(key in lexicon.NAME_LINKS for key in self.keys[start + 1 : end]) and not self._is_attribute(
                start, end
            ):
                yield name, end

    def _is_attribute(self, start: int, end: int) -> bool:
        inner = self.keys[start:end]
        if "'s" in inner:
            cut = start + inner.index("'s") + 1
            if any(stop == end for _, stop in self.common_nouns(cut)) and "of" not in inner:
                return True
        middles = (middle for _, middle in self.common_nouns(start + 1) if self.key(middle) == "of")
        return inner[0] == "the" and any(stop == end for middle in middles for _, stop in self.terms(middle + 1))

    def _attributes_of(self, owner: Term, start: int, middle: int) -> Iterator[tuple[Term, int]]:
        for noun, end in self.common_nouns(middle):
            yield Attribute(noun, owner, self._whole_name(start, end) if isinstance(owner, Name) else None), end

    def _whole_name(self, start: int, end: int) -> Name | None:
        if any(word.text in self._letters for word in self.words[start:end]):
            return None
        return next((name for name, stop in self._name_terms(start) if stop == end), None)

    def _simple(self, start: int) -> Iterator[tuple[Term, int]]:
        word = self.words[start]
        if word.text in self._letters or (word.key.startswith("?") and len(word.key) > 1):
            yield Variable(word.text if word.key.startswith("?") else f"?{word.key}"), start + 1
            return
        if (end := self.skip("(he or she|she or he|him or her)", start)) > start:
            yield Pronoun("he or she"), end
        elif word.key in _PRONOUNS:
            yield Pronoun(word.key), start + 1
        yield from amounts_at(self.words, start)
        for opening, members in _INDEFINITES.items():
            if (end := self.skip(opening, start)) > start:
                yield replace(members), end  # A copy, since each "someone" is somebody new.
                return
        for opening, quantifier, plural in _QUANTIFIERS:
            if (end := self.skip(opening, start)) > start:
                yield from self.members(end, quantifier, plural=plural)
        if (word.text[0].islower() or start == 0 or _is_acronyms(word.text)) and not self._is_given_name(word):
            yield from self.members(start, "", plural=True)
        for name, end in self._name_terms(start):
            if not any(key in lexicon.NAME_LINKS for key in self.keys[start + 1 : end]):
                yield name, end

    def _is_given_name(self, word: Word) -> bool:
        return word.key in self.grammar.names and looks_plural(word.key)

    def _name_terms(self, start: int) -> Iterator[tuple[Name, int]]:
        definite = self.keys[start] == "the"
        first = start + definite
        if first == len(self.words) or (not definite and read_number(self.words[first].text)):
            return
        if not definite and self.keys[first] in lexicon.SIDES and self.key(first + 1) == "of":
            return
        if self.keys[first] == "":
            if text := self.words[first].unquoted:
                yield Name(text, definite=definite, quoted=True), first + 1
            return
        for phrase, end in self.names(first):
            words = self.words[first:end]
            if (words[0].key == "a" and len(words) > 1) or words[0].key == "i" or not self._is_name(words, definite):
                continue
            head = next((before for before, word in pairwise(words) if word.key == "of"), words[-1])
            plural = looks_plural(head.key) and not is_label(head.text) and not self._is_given_name(head)
            if plural and not definite and head.text.islower() and len(words) == words.index(head) + 1:
                continue  # A bare plural is a kind.
            cost = sum(word.text.islower() and word.key not in lexicon.NAME_LINKS for word in words[1:])
            cost += len(words) == 1 and (definite or start == 0) and is_adjective(head.key)
            # "Birds can fly" is likelier to be about birds than about somebody called Birds.
            cost += plural and not definite and start == 0
            plural = plural and definite and singular(head.key) != head.key
            yield Name(self._usual_spelling(phrase.name, first), plural, definite, cost=cost), end

    def _usual_spelling(self, name: str, start: int) -> str:
        """A first word has a capital whatever it is: "Milk is white" is about milk."""
        first, *rest = name.split()
        if start or not first.istitle() or first.lower() in self.grammar.names or first.endswith("'s"):
            return name
        common = (
            rest
            and rest[0].isalpha()
            and rest[0].islower()
            and rest[0] not in (*lexicon.NAME_LINKS, *lexicon.NAME_PARTICLES)
        ) or (not rest and self.grammar.noun_kind(first.lower()) in lexicon.THINGS)
        return name[0].lower() + name[1:] if common else name

    def _is_name(self, words: Sequence[Word], definite: bool) -> bool:
        cuts = [-1, *(at for at, word in enumerate(words) if word.key in lexicon.NAME_LINKS), len(words)]
        parts = (words[before + 1 : stop] for before, stop in pairwise(cuts))
        return all(self._is_one_noun(part, described=definite or len(cuts) > 2) for part in parts if part)

    def _is_one_noun(self, words: Sequence[Word], *, described: bool) -> bool:
        """Whether the words make one noun, and hide no verb, adverb or hedge."""
        plain = [word for word in words if not is_label(word.text) and word.key not in lexicon.NAME_PARTICLES]
        if all(word.capital for word in plain):
            opening = words[0].start == 0 and words[0].key not in self.grammar.names
            governs = len(plain) > 1 and (is_opener(words[0].key) or not is_content(words[0]))
            return not (opening and (governs or words[0].key in lexicon.HEDGES))
        if not all(is_content(word) or (word.capital and word.start > 0) for word in plain):
            return False
        if any(is_label(before.text) and not is_label(word.text) for before, word in pairwise(words[1:])):
            return False
        for index, (before, word) in enumerate(pairwise(words)):
            named = before.capital and (before.start > 0 or before.key in self.grammar.names)
            if (named or word.capital) and named != word.capital and not described and not is_label(word.text):
                return False
            # "Experts say cats" is no noun, though "sales team" and "sheep pen" are.
            plural = not named and looks_plural(before.key) and before.key not in lexicon.PLURAL_MODIFIERS
            if plural and (singular(before.key) != before.key or word.key in lexicon.VERBS):
                return False
            if index and is_past(before.key) and not is_adjective(words[index - 1].key):
                return False
        last = words[-1]
        if len(words) == 1 or last.capital or self.grammar.noun_kind(last.key):
            return True
        return not is_past(last.key) and (not is_adjective(last.key) or is_adjective(words[-2].key))


def _is_acronyms(text: str) -> bool:
    return len(text) > 2 and text.endswith("s") and text[:-1].isupper()


def _common_spelling(word: Word) -> str:
    """A kind has no capital, since one that opens a sentence would have it anyway. An acronym keeps its own."""
    return names.exact(word.text if word.text[1:] != word.text[1:].lower() else word.key)
