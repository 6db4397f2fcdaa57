"""Checks a proposed event or fact against the clauses of its sentence.

A proposal is kept only if one clause has its subject, a verb phrase that means its action or spells its relation, and
its other names in their roles, and if the sentence asserts that clause. What is kept is spelled from the sentence's
own words, as the grammar would spell it: the model chooses among readings, and contributes no text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from pybrain.language.grammar import Grammar
from pybrain.language.prose import factuality
from pybrain.language.prose.matching import ClauseMatch, events_like, facts_like
from pybrain.language.prose.names import name_stems
from pybrain.language.prose.outline import Outline, ProseClause
from pybrain.language.verb_phrases import PROSE_PHRASES
from pybrain.records import Event, Fact

_MAX_WORDS = 120


class ValidatedRecord(Struct, frozen=True):
    """A record, the characters that hold it, and its place among the records of its sentence."""

    record: Event | Fact
    span: tuple[int, int]
    order: tuple[int, ...]


class ProposalValidator:
    """For the proposals about one sentence."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self.text = text
        self._outline = Outline(text, _with_prose_verbs(grammar))

    def span_of(self, quote: str) -> tuple[int, int] | None:
        """Where a quote is, whatever its case, its blanks, its apostrophes and its last stop."""
        words = quote[: 2 * len(self.text)].replace("’", "'").strip(" .,;!").split()
        pattern = r"\s+".join(map(re.escape, words))
        found = re.search(rf"(?<!\w){pattern}(?!\w)", self.text.replace("’", "'"), re.IGNORECASE) if words else None
        return found and found.span()

    def check(self, proposal: Event | Fact, span: tuple[int, int]) -> Sequence[ValidatedRecord] | str:
        """The records to keep for a proposal, or why there are none. Its subject may come before the span."""
        outline = self._outline
        if len(outline.keys) > _MAX_WORDS:
            return f"the sentence has more than {_MAX_WORDS} words"
        objections = []
        for clause in self._clauses:
            for found in self._matches(proposal, clause):
                if objection := next(filter(None, self._objections(clause, found, span)), None):
                    objections.append(objection)
                    continue
                whole = outline.words[clause.subject.start].start, outline.words[found.end - 1].end
                return [ValidatedRecord(record, whole, (clause.verb, at)) for at, record in enumerate(found.records)]
        return objections[0] if objections else self._why_missing(proposal)

    @cached_property
    def _clauses(self) -> list[ProseClause]:
        return list(dict.fromkeys(self._outline.clauses()))

    def _matches(self, proposal: Event | Fact, clause: ProseClause) -> Iterator[ClauseMatch]:
        if isinstance(proposal, Event):
            return events_like(proposal, clause, self._outline)
        return facts_like(proposal, clause, self._outline)

    def _objections(self, clause: ProseClause, found: ClauseMatch, span: tuple[int, int]) -> Iterator[str | None]:
        outline, subject = self._outline, clause.subject
        yield factuality.sentence_objection(outline)
        yield factuality.objection_before(outline, subject.start, subject.end, clause.verb)
        if isinstance(record := found.records[0], Event):
            yield from factuality.event_objections(outline, clause)
        else:
            yield from factuality.fact_objections(outline, clause, record, found.end)
        if span[0] > outline.words[found.core[0]].start or span[1] < outline.words[found.core[-1]].end:
            yield "the quote does not hold all of it"

    def _why_missing(self, proposal: Event | Fact) -> str:
        """The likeliest reason why no clause has the proposal."""
        outline = self._outline
        words = {piece for word in outline.words for piece in name_stems(word.text)}
        for name in (proposal.subject, proposal.object, getattr(proposal, "recipient", None)):
            if name is not None and not words.issuperset(name_stems(name)):
                return f"{name!r} is not in the sentence"
        end = len(outline.keys)
        objection = factuality.sentence_objection(outline) or factuality.objection_before(outline, end, end, end)
        return objection or "no clause of the sentence says this, with these names in these roles"


@lru_cache(maxsize=8)
def _with_prose_verbs(grammar: Grammar) -> Grammar:
    """The grammar's own entries come first, and win."""
    return replace(grammar, verbs={**grammar.verbs, **PROSE_PHRASES, **grammar.verbs})


def event_fault(event: Event, text: str, span: tuple[int, int], grammar: Grammar) -> str | None:
    """Why `span` does not hold the event just as it is spelled, or None."""
    held = ProposalValidator(text, grammar).check(replace(event, subject=event.actor), span)
    if isinstance(held, str):
        return held
    told = [_words(one.record) for one in held if isinstance(one.record, Event)]
    return None if _words(event) in told else f"the span does not say that: it says {' and '.join(told)}"


def _words(event: Event) -> str:
    parts = (event.actor, event.action, event.object, event.recipient, event.value)
    return " ".join(str(part) for part in parts if part is not None)
