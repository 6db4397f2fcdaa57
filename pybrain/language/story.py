"""Reads a story into entries for the log."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from pybrain.language.clauses import without_manners
from pybrain.language.discourse import REACH, STATES, Borrowed, Discourse, RecentEntry, Referent, distinct
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.grounding import read_events
from pybrain.language.inflection import is_past
from pybrain.language.lexicon import EVERYBODY, FIRST_PERSON, PRONOUNS
from pybrain.language.mentions import find_mentions
from pybrain.language.sentences import NumberedSentence, is_scene_break, split_sentences
from pybrain.language.words import MAX_SENTENCE, key_of, split_words, without_stop
from pybrain.model.names import has_digits
from pybrain.records import Entry, Event, Unread

_LEAD_IN = r":$|^#+ (?i:version|release) "
_UNREAL = (
    r"(?i)\b(plans?|planned|to-?do|if|unless|tomorrow|next (week|month|year)|example|hypothetical\w*|rumou?rs?|dream\w*"
    r"|said|says|claim\w*|will|would|should|might|imagine|suppose|pretend|assume)\b.*:$"
    r"|^(let's )?(imagine|suppose|pretend|assume|picture) (this|the following)\b"
)
"""A lead-in after which even events may not have happened."""
_LOOKS_BACK = (
    r"(?i)^(no|nope|wait|sorry|oops|actually|correction|edit|or rather)\s*[,:.!—-]"
    r"|^(not really|or not|never mind|not any ?more|no longer|so (did|is|was|has))\b"
    r"|\b(I meant?|just kidding|my mistake|(scratch|ignore|forget|undo|disregard|cancel|strike) (that|this))\b"
    r"|\b(that|this)(['’]s| is| was)(n['’]t| not) (true|right|correct)\b"
    r"|\b(that|this)(['’]s| is| was) (wrong|false|incorrect|a (lie|mistake|joke|dream))\b"
    r"|\b(that|this) (never|did not|didn['’]t) happen|\b(did|does) (too|so|the same|likewise)\b"
)
"""A correction or an echo, which is about the sentence before without naming anything in it."""
_TAKES_BACK = (
    r"(?i)\b(?:that|this|those|these)\s*(?:$|[,.!;]|['’]s\b|(?:is|was|has|are|were|one|changed)\b)"
    r"|\b(?:it|them|any ?more|no longer|instead|now|again|actually|used to)\b"
    r"|\b(?:switch|chang|migrat|replac|revert|dropp|stopp)ed\b"
)
"""What may undo the last description, whoever that was of."""


class StoryReader:
    """Reads the text of one source, and keeps what its pronouns need."""

    REACH = REACH
    """How many entries back a pronoun can reach, and so how many are worth recalling."""

    def __init__(self, grammar: Grammar | None = None) -> None:
        self._grammar = grammar or ENGLISH
        self._discourse = Discourse(self._grammar)

    def recall(self, entries: Iterable[Entry]) -> None:
        """Goes on from stored `entries`, oldest first, as if their text had just been read."""
        for entry in entries:
            if entry.text or isinstance(entry.record, Event | Unread):
                self._discourse.remember(RecentEntry(entry))

    def read(self, lines: Iterable[str]) -> Iterator[Entry]:
        """The events of each sentence, or else its facts and rules, or one `Unread` if it is not wholly understood."""
        governed = 0  # The last line that an unread lead-in, such as "A user can vote if:", may still govern.
        unreal = False
        for sentence in split_sentences(lines, self._grammar):
            led = sentence.line <= governed
            governed, unreal = (sentence.line + 1, unreal) if led else (0, False)
            for recent in self._read_events(sentence) or self._read_facts(sentence) or [self._leave_unread(sentence)]:
                self._discourse.remember(recent)
                entry = recent.entry
                if isinstance(entry.record, Unread):
                    supposes = re.search(_UNREAL, sentence.text[:MAX_SENTENCE]) is not None
                    if supposes or re.search(_LEAD_IN, sentence.text):
                        governed, unreal = sentence.line + 2, unreal or supposes
                elif led and (unreal or not isinstance(entry.record, Event)):
                    entry = replace(entry, plausible=True)
                yield entry

    def _read_events(self, sentence: NumberedSentence) -> list[RecentEntry]:
        text = sentence.text
        if is_scene_break(text):
            return [RecentEntry(Entry(record=Event("scene", "SCENE_RESET"), line=sentence.line, text=text))]
        if len(text) > MAX_SENTENCE:
            return []
        words = split_words(without_stop(text), self._grammar.abbreviations)
        clauses = read_events(without_manners(words, self._grammar), self._discourse)
        if any(word.key in ("was", "were") for word in words):
            states = (one.entry.record for one in clauses if isinstance(one.entry.record, Event))
            if any(event.action in STATES and self._discourse.was_told_in_present(event) for event in states):
                return []
        for clause in clauses:
            if clause.entry.plausible and (described := self._discourse.last_described(people=False)):
                # If "Ann lifted the freeze" is an idiom, it may be about what was last described.
                clause.borrowed = {one.name: one.steps for one in described} | clause.borrowed
                unsettles = *clause.entry.unsettles, *(one.name for one in described)
                clause.entry = replace(clause.entry, unsettles=tuple(dict.fromkeys(unsettles)))
            span, antecedents = clause.entry.span if len(clauses) > 1 else None, _antecedents(clause.borrowed)
            clause.entry = replace(clause.entry, line=sentence.line, text=text, span=span, antecedents=antecedents)
            clause.mentions = None  # They were those of the clause alone.
        return clauses

    def _read_facts(self, sentence: NumberedSentence) -> list[RecentEntry]:
        from pybrain.language.facts.statements import read_facts

        resolved: Borrowed = {}

        def resolve(pronoun: str) -> str | None:
            resolution = self._discourse.resolve(pronoun)
            if not resolution.sure:
                return None
            (person,) = resolution.referents
            resolved[person.name] = person.steps
            return person.name

        entries = []
        for said in read_facts(sentence, self._grammar, resolve):
            borrowed = {name: resolved[name] for name in said.borrowed}
            # "The key is missing" may be about the brass key.
            for referent in self._referents_in(sentence.text if said.sweeping else " ".join(said.unsettles)):
                borrowed.setdefault(referent.name, referent.steps)
            unsettles = tuple(dict.fromkeys((*said.unsettles, *borrowed))) if said.unsettles or said.sweeping else ()
            if said.sweeping:
                unsettles += tuple(re.findall(r"every(?:one|body|thing)", sentence.text.lower()))
            entry = replace(said.entry(sentence), unsettles=unsettles, antecedents=_antecedents(borrowed))
            entries.append(RecentEntry(entry, borrowed))
        return entries

    def _leave_unread(self, sentence: NumberedSentence) -> RecentEntry:
        borrowed = {one.name: one.steps for one in distinct(self._referents_in(sentence.text))}
        record = Unread(sentence.text, tuple(borrowed))
        return RecentEntry(Entry(record=record, line=sentence.line, antecedents=_antecedents(borrowed)))

    def _referents_in(self, text: str) -> Iterator[Referent]:
        """Whatever `text` may be about without giving its full name."""
        discourse = self._discourse
        words = dict.fromkeys(word.text for word in split_words(text, (), quotations=False))
        for key in dict.fromkeys(map(key_of, words)):
            if key in PRONOUNS:
                yield from discourse.resolve(key).referents
            if key == "them":
                yield from discourse.resolve("they").referents
            if key in EVERYBODY:
                yield from discourse.everybody()
        if re.search(_LOOKS_BACK, text[:MAX_SENTENCE]):
            yield from discourse.last_named()
        if (takes_back := re.search(_TAKES_BACK, text[:MAX_SENTENCE])) or self._is_elliptical(text):
            yield from discourse.last_described(people=bool(takes_back))
        for noun in re.findall(r"\b(?:the new|the|a new|new|as) (\w+)\b(?! of\b)", text[:MAX_SENTENCE].lower()):
            yield from (*discourse.last_to_have(noun), *discourse.described_as(noun))
        for referent in discourse.long_names():
            if referent.name not in text and any(form in words for form in self._grammar.short_forms(referent.name)):
                yield referent

    def _is_elliptical(self, text: str) -> bool:
        """Whether it may leave out what it is about, as "Bob took over", "We switched" and "Bumped to 5" do."""
        first = key_of(re.split(r"[\s'’,]", text, maxsplit=1)[0])
        if first in FIRST_PERSON or (is_past(first) and first not in self._grammar.names):
            return True
        mentions = find_mentions(text, self._grammar, ())
        return bool(mentions.names or has_digits(text)) and not mentions.nouns


def _antecedents(borrowed: Borrowed) -> tuple[int, ...]:
    return tuple(sorted({step for steps in borrowed.values() for step in steps}))
