"""Reads facts, rules and declarations from sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from pybrain.errors import InputTypeError
from pybrain.language.facts.statements import read_facts
from pybrain.language.facts.validation import span_fault
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.sentences import split_sentences
from pybrain.records import Entry, Event, Unread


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
            yield from (one.entry(sentence) for one in said)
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
        if not 0 <= span[0] < span[1] <= len(entry.text):
            return f"the span {span[0]}-{span[1]} is not within the {len(entry.text)} characters of the text"
        if isinstance(entry.record, Event):
            from pybrain.language.prose.validation import event_fault

            return event_fault(entry.record, entry.text, span, self._grammar)
        return span_fault(entry.record, entry.text, span, self._grammar, referents)
