"""Who and what a sentence brings up, as far as can be told without understanding it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from pybrain.language import lexicon
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import Kind
from pybrain.language.words import MAX_SENTENCE, Word, key_of, split_words
from pybrain.model import names
from pybrain.model.word_lists import word_set

_BEFORE_A_NOUN = lexicon.DETERMINERS | word_set("that 's two three several")
_SELF_REFERENCES = lexicon.REFLEXIVES | word_set("his its their hers")


class Mentions(Struct):
    names: list[str] = []
    """Words that are written like names."""
    strangers: list[Kind] = []
    """The gender of each person who is brought up without a name: "a woman", "somebody"."""
    bystanders: list[Kind] = []
    """The same for unknown nouns that are less prominent, and probably not people: "looked at the easel"."""
    pronouns: set[str] = set()
    """The subject form of each pronoun that points to an earlier sentence."""
    nouns: bool = False
    plural: bool = False


def find_mentions(text: str, grammar: Grammar, named: Iterable[str]) -> Mentions:
    """What `text` brings up, apart from the names in `named`, which are accounted for."""
    if len(text) > MAX_SENTENCE:
        return Mentions(strangers=["person"], nouns=True, plural=True)
    known = {word.key for name in named for word in split_words(name, grammar.abbreviations, quotations=False)}
    words = split_words(text.rstrip("."), grammar.abbreviations, quotations=False)
    mentions = Mentions()
    position = 0
    for style, group in groupby(words, lambda word: _style(word, grammar)):
        run = list(group)
        before = words[position - 1].key if position else ""
        if style == "function":
            _note_function_words(mentions, run, last=position + len(run) == len(words))
        elif known and any(word.key in known for word in run):
            pass
        elif style == "name" and before not in lexicon.ARTICLES:
            name = names.exact(text[run[0].start : run[-1].end])
            if position == 0 and key_of(name) not in grammar.names and grammar.noun_kind(key_of(name)):
                _note_nouns(mentions, run, grammar, before="the", prominent=True)
            else:
                mentions.names.append(name)
        else:
            _note_nouns(mentions, run, grammar, before=before, prominent=position <= 1 or before in ("a", "an"))
        position += len(run)
    return mentions


def _style(word: Word, grammar: Grammar) -> str:
    if word.key in grammar.names and (word.capital or word.key not in lexicon.FUNCTION_WORDS):
        return "name" if word.capital or (not grammar.noun_kind(word.key) and word.key not in grammar.forms) else "noun"
    if word.key in lexicon.FUNCTION_WORDS or word.key in grammar.manners or word.key in grammar.asides:
        return "function"
    if not word.text[0].isalnum() or (word.start == 0 and (word.key in grammar.aside_openings or word.key == "first")):
        return "function"
    if word.start == 0 and word.key in lexicon.OPENING_WORDS:
        return "function"
    return "name" if word.capital else "noun"


def _note_function_words(mentions: Mentions, run: list[Word], *, last: bool) -> None:
    for word in run:
        possessive = word.key in _SELF_REFERENCES or (word.key == "her" and word is run[-1] and not last)
        if word.key in lexicon.PRONOUNS and not possessive:
            mentions.pronouns.add(lexicon.PRONOUNS[word.key])
        elif word.key in lexicon.SOMEBODY:
            mentions.strangers.append("person")
        elif word.key in ("something", "one"):
            mentions.nouns = True


def _note_nouns(mentions: Mentions, run: list[Word], grammar: Grammar, *, before: str, prominent: bool) -> None:
    """A run of content words may hold a noun phrase and then a verb, as "old woman knocked" does."""
    kinds = [kind for word in run if (kind := grammar.noun_kind(word.key))]
    people = [kind for kind in kinds if kind in lexicon.PEOPLE]
    mentions.strangers += people
    if before not in _BEFORE_A_NOUN and not kinds and run[0].start > 0:
        return
    if before == "'s" and all(word.key in lexicon.NOT_NOUNS or word.key.endswith(("ed", "ing")) for word in run):
        return
    mentions.nouns = True
    mentions.plural = mentions.plural or (prominent and run[0].key.endswith("s"))
    if not kinds:
        (mentions.strangers if prominent else mentions.bystanders).append("person")
