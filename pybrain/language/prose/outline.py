"""Finds which subject each verb of a sentence has, passing over what a model may rightly leave out."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.prose.names import NOUN_OPENERS, NameFinder, NameSpan
from pybrain.language.words import MAX_NAME
from pybrain.model.word_lists import word_set

PAUSES = word_set(", ; * - ( )")
"""A dash has the key "*"."""
_MAX_PHRASE = 6


class ProseClause(Struct, frozen=True):
    """A subject, and the position of its verb.

    In a `relative` one, "who" or "which" stands between them. A `renamed` subject, as in "Ann, a doctor,", has no verb,
    and `verb` is where its other name starts.
    """

    subject: NameSpan
    verb: int
    relative: bool = False
    renamed: bool = False


class Outline(NameFinder):
    def clauses(self) -> Iterator[ProseClause]:
        for start, key in enumerate(self.keys):
            opens = self._opens_clause(start)
            if opens and key in lexicon.GENDERS and len(found := list(self.antecedents(start))) == 1:
                yield from self._predicates(replace(found[0], start=start, end=start + 1))
            for name in self.names_at(start):
                if opens and self.key(start - 1) not in NOUN_OPENERS:
                    yield from self._predicates(name)
                if self.key(name.end) == "," and self._stands_alone(name):
                    yield from self._remarks(name, opens=opens)

    def _stands_alone(self, name: NameSpan) -> bool:
        """Whether no longer phrase ends with it, as "the brother of Ann" does with "Ann"."""
        before = name.start - 1
        if self.key(before) in ("of", "'s", *NOUN_OPENERS):
            return False
        return not any(
            other.end == name.end for at in range(max(before - MAX_NAME, 0), name.start) for other in self.names_at(at)
        )

    def skip_adverbs(self, at: int) -> int:
        while True:
            phrases = (end for end in range(at + 4, at, -1) if " ".join(self.keys[at:end]) in self.grammar.asides)
            if self.key(at) in self.grammar.manners or self.key(at) in lexicon.PROSE_ADVERBS:
                at += 1
            elif end := next(phrases, None):
                at = min(end, len(self.keys))
            else:
                return at

    def segment_start(self, end: int) -> int:
        """Where the words before `end` begin that no mark or conjunction separates."""
        return next((at + 1 for at in range(end - 1, -1, -1) if self.keys[at] in PAUSES | lexicon.COORDINATORS), 0)

    def segment_end(self, start: int) -> int:
        return next(
            (at for at in range(start, len(self.keys)) if self.keys[at] in PAUSES | lexicon.COORDINATORS),
            len(self.keys),
        )

    def clause_end(self, start: int) -> int:
        end = self.segment_end(start)
        return next((at for at in range(start, end) if self.keys[at] in lexicon.SUBORDINATORS), end)

    def has_verb(self, start: int, end: int) -> bool:
        return any(map(self.is_verb, range(start, end)))

    def _opens_clause(self, at: int) -> bool:
        start = self.segment_start(at)
        if self.key(at - 1) in lexicon.SUBORDINATORS and self.key(at - 1) != "as":
            # In "the man after Ann left", Ann may be no subject.
            return self.skip_adverbs(start) == at - 1 or self.has_verb(start, at - 1)
        if self.key(start) == "as":
            start += 1
        if self.skip_adverbs(start) != at and not self._is_adverbial(start, at):
            return False
        joint = self.segment_start(at) - 1
        if joint <= 0 or self.keys[joint] not in ("and", "but") or self.keys[joint - 1] in PAUSES:
            return True
        before = self.segment_start(joint)
        if self.keys[joint] == "and" and any(name.end == joint for name in self.names_at(before)):
            return "of" not in self.keys[before:joint] and self._opens_clause(before)
        return self.has_verb(before, joint)  # Not "everybody but Ann", nor "a letter from Bob and Ann".

    def _is_adverbial(self, start: int, end: int) -> bool:
        """Whether these words are like "at dawn" and "that evening", which need no comma after them."""
        if self.key(start) not in lexicon.PREPOSITIONS | {"that", "this", "one"} or not 1 < end - start <= _MAX_PHRASE:
            return False
        whole = self.is_content(end - 1) and not any(name.end > end for name in self.names_at(end - 1))
        return whole and not self.has_verb(start, end) and lexicon.RELATIVES.isdisjoint(self.keys[start + 1 : end])

    def _remarks(self, name: NameSpan, *, opens: bool) -> Iterator[ProseClause]:
        at = name.end + 1
        if self.key(at) in ("who", "which") and self.key(verb := self.skip_adverbs(at + 1)):
            yield ProseClause(name, verb, relative=True)
        end = self.segment_end(at)
        listed = self.key(end) != "," or not self.is_verb(self.skip_adverbs(end + 1))  # "Ann, a doctor, and Bob".
        if opens and self.key(at) in lexicon.ARTICLES and name.proper and not listed and not self.has_verb(at, end):
            yield ProseClause(name, at, relative=True, renamed=True)

    def _predicates(self, subject: NameSpan) -> Iterator[ProseClause]:
        for at in self._ends_of_subject(subject):
            verb = self.skip_adverbs(at)
            if self.key(verb) is not None:
                yield ProseClause(subject, verb)
            while self.is_verb(verb) and (verb := self._next_predicate(verb)):
                yield ProseClause(subject, verb)

    def _ends_of_subject(self, subject: NameSpan) -> Iterator[int]:
        """The subject may be the first of two, and may have a remark after it: "Ann, who was tired, left"."""
        yield (at := subject.end)
        if self.key(at) == "and":
            yield from (other.end for other in self.names_at(at + 1))
        if self.key(at) in (",", "*", "(") and (self.key(at + 1) not in lexicon.COORDINATORS | {"or"}):
            closer = ")" if self.keys[at] == "(" else self.keys[at]
            if closer in self.keys[at + 2 :] and not self._is_imperative(end := self.keys.index(closer, at + 2) + 1):
                yield end
        before = self.segment_start(subject.start - 1)
        renamed = any(name.end == subject.start - 1 and " of " not in name.text for name in self.names_at(before))
        if self.key(subject.start - 1) == self.key(at) == "," and renamed and subject.proper and self.is_verb(at + 1):
            yield at + 1  # "The guard, Ann, left."

    def _is_imperative(self, at: int) -> bool:
        """After "Ann, dear,", "put" is no past."""
        return self.key(at) in self.grammar.frames and self.key(at) not in ("be", "have")

    def _next_predicate(self, verb: int) -> int:
        """Where the next verb with the same subject is, or 0 if another subject may come first."""
        while True:
            end = self.segment_end(verb + 1)
            rest = range(self._skip_participle(verb + 1), end)
            if any(self.is_verb(at) or self.keys[at] in lexicon.RELATIVES | {"or", ":"} for at in rest):
                return 0
            while self.key(end) in lexicon.COORDINATORS | {","}:
                end += 1
            verb = self.skip_adverbs(end)
            if self.is_verb(verb) or self.key(verb) is None:
                return verb if self.is_verb(verb) else 0
            if not self.keys[verb].endswith("ing") or self.words[verb].capital:
                return verb if self.keys[verb].endswith("s") and self.keys[end - 1] in lexicon.COORDINATORS else 0

    def _skip_participle(self, at: int) -> int:
        return at + 1 if self.key(at - 1) in ("is", "was", "are", "were", "has", "have") else at
