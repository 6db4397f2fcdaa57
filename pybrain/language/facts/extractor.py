"""Reads facts, rules and declarations from sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from pybrain.errors import InputError, InputTypeError
from pybrain.language.facts.declarations import read_declarations
from pybrain.language.facts.effects import may_change_world, unsettled_by
from pybrain.language.facts.notation import read_patterns, read_rules, variables_of
from pybrain.language.facts.nouns import fact_words
from pybrain.language.facts.referents import Resolver
from pybrain.language.facts.statements import Said, Statement, read_statement
from pybrain.language.facts.validation import span_fault
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.sentences import Sentence, split_sentences
from pybrain.language.words import MAX_SENTENCE
from pybrain.records import Entry, Event, Fact, Unread

_MAX_WORDS = 100


class FactExtractor:
    """Turns simple English into facts, rules and declarations, the same way every time."""

    def __init__(self, grammar: Grammar | None = None) -> None:
        self._grammar = grammar or ENGLISH

    def extract(self, text: str) -> Iterator[Entry]:
        """The records of each sentence, in order, or one `Unread` for a sentence that is not wholly understood.

        Raises `InputError` for a rule whose conclusion has a `?variable` that its premises lack.
        """
        if not isinstance(text, str):
            raise InputTypeError(f"the text must be a str, not {type(text).__name__}")
        for sentence in split_sentences(text.splitlines(), self._grammar):
            said = read_facts(sentence, self._grammar)
            yield from (entry_of(one, sentence) for one in said)
            if not said:
                yield Entry(record=Unread(sentence.text), line=sentence.line)

    def validate(self, entry: Entry, referents: Collection[str] = ()) -> str | None:
        """Why the span of the entry's sentence does not hold its record, or None if it may.

        Without a span, all of the text is meant. `referents` are the names that a fact's pronouns may stand for.
        """
        if not isinstance(entry, Entry):
            raise InputTypeError(f"expected an Entry, not {type(entry).__name__}")
        if not entry.text:
            return "the entry has no text"
        span = entry.span or (0, len(entry.text))
        if isinstance(entry.record, Event):
            from pybrain.language.prose.validation import event_fault

            return event_fault(entry.record, entry.text, span, self._grammar)
        return span_fault(entry.record, entry.text, span, self._grammar, referents)


def entry_of(said: Said, sentence: Sentence) -> Entry:
    return Entry(record=said.record, line=sentence.line, text=sentence.text, span=said.span, unsettles=said.unsettles)


def read_facts(sentence: Sentence, grammar: Grammar, resolver: Resolver | None = None) -> list[Said]:
    """What one sentence says; nothing, unless all of it is understood."""
    text = sentence.text.rstrip(".!。 ")
    if len(text) > MAX_SENTENCE or text.endswith(("?", "？")) or sentence.text.endswith(".."):
        return []
    words = fact_words(text, grammar)
    if not 1 < len(words) <= _MAX_WORDS:
        return []
    try:
        if outright := read_declarations(words, grammar) or _read_notation(text):
            return [Said(record, (0, len(text)), _unsettled(record, grammar)) for record in outright]
        said = read_statement(words, grammar, resolver)
    except InputError as error:
        raise InputError(error.cause, line=sentence.line) from None
    return [] if any(span_fault(one.record, text, one.span, grammar, one.borrowed) for one in said) else said


def _read_notation(text: str) -> Sequence[Statement]:
    if text.isupper() and "_" not in text:
        return []  # Somebody is shouting.
    facts = read_patterns(text, asking=False) or []
    return read_rules(text) or ([] if variables_of(facts) else facts)


def _unsettled(record: Statement, grammar: Grammar) -> tuple[str, ...]:
    return unsettled_by(record) if isinstance(record, Fact) and may_change_world(record, (), grammar) else ()
