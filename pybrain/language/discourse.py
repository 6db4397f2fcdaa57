"""What the latest sentences tell about the next: whom a pronoun stands for, and what a name is known to be.

Everything here is worked out from the last `REACH` entries and nothing else. That is why a story reads the
same in one go as it does sentence by sentence, from stored entries.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import TypeAlias

from msgspec import Struct

from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import GENDERS, PEOPLE, PRONOUNS, STAND_INS, THINGS, Kind
from pybrain.language.mentions import Mentions, find_mentions
from pybrain.language.words import key_of
from pybrain.model.nouns import is_plural_form
from pybrain.records import Entry, Event, Fact, Unread, Value

Borrowed: TypeAlias = dict[str, tuple[int, ...]]
"""For each name that was taken from stored entries, their steps."""

REACH = 32

STATES = frozenset({"is_in", "is_not_in", "is_either_in", "sets"})
"""Actions whose subject may be a thing."""
_WITHOUT_THINGS = STATES | {"kills", "resurrects"}
_ARRIVALS = frozenset({"moves_to", "enters", "is_in"})
_OBJECT_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("moves_to", "enters", "exits"), "place"),
    **dict.fromkeys(("picks_up", "holds", "drops", "gives"), "thing"),
}


class Referent(Struct, frozen=True):
    """A name, and the stored `steps` that it was taken from."""

    name: str
    steps: tuple[int, ...] = ()


class Resolution(Struct, frozen=True):
    """What a pronoun stands for if `sure`, and otherwise everything that it may stand for."""

    referents: Sequence[Referent] = ()
    sure: bool = False


class RecentEntry(Struct):
    """An entry, and the names that it borrowed."""

    entry: Entry
    borrowed: Borrowed = {}
    mentions: Mentions | None = None
    """The mentions in its sentence, cached when a pronoun first needs them."""

    def referent(self, name: str) -> Referent:
        return Referent(name, (self.entry.step,) if self.entry.step else self.borrowed.get(name, ()))


class _EarlierSentence:
    """The entries of one earlier sentence."""

    def __init__(self, entries: list[RecentEntry], grammar: Grammar) -> None:
        self.last = entries[0]
        self.events = [(one.entry.record, one) for one in reversed(entries) if isinstance(one.entry.record, Event)]
        facts = [recent.entry.record for recent in entries if isinstance(recent.entry.record, Fact)]
        self._kinds = [fact.object for fact in facts if fact.relation == "IS_A" and not fact.subject.islower()]
        """In "Ann is a doctor", the doctor is nobody new."""
        record = self.last.entry.record
        self.facts = facts
        self._text = record.text if isinstance(record, Unread) else self.last.entry.text or ""
        self._grammar = grammar

    def subjects(self) -> list[Referent]:
        return [self.last.referent(fact.subject) for fact in self.facts]

    def actors(self) -> list[Referent]:
        return distinct(recent.referent(event.actor) for event, recent in self.events)

    def participants(self) -> list[Referent]:
        recipients = (recent.referent(event.recipient) for event, recent in self.events if event.recipient)
        return distinct([*self.actors(), *recipients])

    def mentions(self) -> Mentions:
        """Whom the words bring up besides the names in its events."""
        if self.last.mentions is None:
            fields: Iterable[Value] = (field for event, _ in self.events for field in (*_names(event), event.value))
            fields = chain(fields, self._kinds)
            named = [field for field in fields if isinstance(field, str)]
            self.last.mentions = find_mentions(self._text, self._grammar, named)
        return self.last.mentions


class Discourse:
    """The latest entries of one source, and what can be told from them."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._recent: deque[RecentEntry] = deque(maxlen=REACH)
        self.current: list[RecentEntry] = []
        """The clauses so far of the sentence being read. They count only if all of it is understood."""

    def remember(self, recent: RecentEntry) -> None:
        self._recent.append(recent)

    def kind(self, name: str) -> Kind | None:
        """What `name` is known to be. The part that it has played outweighs the tables: "Stone" may be a man."""
        listed, role = self.grammar.kind(name), self._role(name)
        if role == "person":
            return listed if listed in PEOPLE else self.grammar.gender(name) or role
        return role if listed is None or (role == "thing" and listed not in THINGS) else listed

    def knows(self, name: str) -> bool:
        return any(name in _names(event) for event, _ in self._events())

    def holder(self, item: str) -> str | None:
        for event, _ in self._events():
            if event.object == item and _is_about_thing(event):
                return {"picks_up": event.actor, "holds": event.actor, "gives": event.recipient}.get(event.action)
        return None

    def long_names(self) -> list[Referent]:
        """The people and things whose names have several words, and so may be shortened."""
        return distinct(
            recent.referent(name)
            for event, recent in self._events()
            for name in (event.actor, event.recipient, event.object if _is_about_thing(event) else None)
            if name and " " in name
        )

    def full_names(self, name: str) -> list[Referent]:
        """The known names that `name` is short for."""
        return [one for one in self.long_names() if name in self.grammar.short_forms(one.name)]

    def resolve(self, pronoun: str, excluded: Sequence[str] = ()) -> Resolution:
        """What `pronoun` stands for. It is none of `excluded`: nobody gives "him" to himself."""
        key = key_of(pronoun)
        if key == "there":
            return self._place()
        if key == "them":
            return self._things(excluded, several=True)
        base = PRONOUNS[key]
        if base in GENDERS:
            return self._person(base, excluded)
        return self._group() if base == "they" else self._things(excluded, several=False)

    def fits(self, name: str, pronoun: str) -> bool:
        """Whether somebody may be called "he", or "she"."""
        gender = self.grammar.gender(name) or self.kind(name)
        if gender not in GENDERS.values():
            called = (key_of(event.subject) for event, _ in self._events() if event.resolved_subject == name)
            gender = next((GENDERS[word] for word in called if word in GENDERS), gender)
        return gender in (GENDERS[pronoun], "person", None)

    def everybody(self) -> list[Referent]:
        people = (person for sentence in self._sentences() for person in sentence.participants())
        return distinct(person for person in people if self.kind(person.name) not in THINGS)

    def last_named(self) -> list[Referent]:
        """The names in the latest sentence that has any: what a correction may be about."""
        for sentence in self._sentences():
            named = [recent.referent(name) for event, recent in sentence.events for name in _names(event) if name]
            if named := named or list(self._named_in(sentence)) or sentence.subjects():
                return distinct(named)
        return []

    def last_described(self, *, people: bool) -> list[Referent]:
        """What the latest sentence that was understood gave an attribute or stated a fact of."""
        for sentence in self._sentences():
            if isinstance(sentence.last.entry.record, Unread):
                continue
            named = [recent.referent(event.actor) for event, recent in sentence.events if event.action == "sets"]
            terms = (one for fact in sentence.facts for one in (fact.subject, fact.relation != "IS_A" and fact.object))
            named += (sentence.last.referent(term) for term in terms if isinstance(term, str))
            return [one for one in named if people or not self._is_person(one.name)]
        return []

    def described_as(self, noun: str) -> list[Referent]:
        """Who "the woman" may be, or "the doctor" after "Ann is a doctor", unless that is itself a name in use."""
        if self.knows(noun):
            return []
        if gender := STAND_INS.get(noun):
            pronouns = [pronoun for pronoun, kind in GENDERS.items() if gender in (kind, "person")]
            return [one for one in self.everybody() if any(self.fits(one.name, pronoun) for pronoun in pronouns)]
        return [
            recent.referent(fact.subject)
            for recent in self._recent
            if isinstance(fact := recent.entry.record, Fact)
            and (fact.relation, fact.object, fact.negated) == ("IS_A", noun, False)
            and not fact.subject.islower()
        ]

    def was_told_in_present(self, event: Event) -> bool:
        """Whether the state that `event` tells of was last told with "is", so that a "was" would look back."""
        for earlier, recent in self._events():
            same_attribute = earlier.object == event.object if event.action == "sets" else earlier.action != "sets"
            if earlier.actor == event.actor and same_attribute:
                return earlier.action in STATES and " is " in (recent.entry.text or "")
        return False

    def last_to_have(self, attribute: str) -> list[Referent]:
        for recent in self._latest():
            match record := recent.entry.record:
                case Event(action="sets") if record.object == attribute:
                    return [recent.referent(record.actor)]
                case Fact() if record.relation == attribute.upper() != "IS":
                    return [recent.referent(record.subject)]
        return []

    def _person(self, pronoun: str, excluded: Sequence[str]) -> Resolution:
        """The one person who fits in the latest sentence that has any.

        A sentence that has the same pronoun, and no event to say whom it meant, sends the search further back.
        """
        found: list[Referent] = []
        sure, dangling = True, False
        for sentence in self._sentences():
            mentions = sentence.mentions()
            named = [*sentence.participants(), *self._named_in(sentence)]
            people = [one for one in distinct(named) if one.name not in excluded and self.fits(one.name, pronoun)]
            certain = [one for one in people if self._is_person(one.name)]
            spoken = {key_of(event.subject) for event, _ in sentence.events}
            refers_back = pronoun in mentions.pronouns and pronoun not in spoken
            strangers = mentions.strangers if certain or refers_back else (*mentions.strangers, *mentions.bystanders)
            if any(gender in (GENDERS[pronoun], "person") for gender in strangers):
                sure = False
            if not sentence.events and len(certain) < len(people):
                sure = False
            found = distinct([*found, *people])
            dangling = refers_back or (dangling and not people)
            if certain and not refers_back:
                break
        return Resolution(found, sure and not dangling and len(found) == 1)

    def _named_in(self, sentence: _EarlierSentence) -> Iterator[Referent]:
        """The names that are in the words of `sentence` and not in its events, in full where they are short."""
        for name in sentence.mentions().names:
            yield from ([] if self.knows(name) else self.full_names(name)) or [sentence.last.referent(name)]

    def _is_person(self, name: str) -> bool:
        """A proper name that has acted is taken for a person's. "The robot" may be a "he", or may not."""
        if self.kind(name) in PEOPLE:
            return True
        return any(event.resolved_subject == name and key_of(event.subject) in GENDERS for event, _ in self._events())

    def _group(self) -> Resolution:
        """Whom "they" means: those in the latest sentence about several, unless somebody else has come up since."""
        since: list[Referent] = []
        sure = True
        for sentence in self._sentences():
            mentions = sentence.mentions()
            actors = [one for one in sentence.actors() if self.kind(one.name) not in THINGS]
            group = actors if len(actors) > 1 else sentence.participants()
            group = [one for one in group if self.kind(one.name) not in THINGS]
            since += self._named_in(sentence)
            sure = sure and not mentions.strangers and not mentions.plural
            if len(group) > 1 or (group and _is_plural(group[0].name)):
                everyone = distinct([*group, *since, *sentence.participants()])
                everyone = [one for one in everyone if self.kind(one.name) not in THINGS]
                return Resolution(everyone, sure and len(everyone) == len(group))
            since += group
        return Resolution(distinct(since))

    def _things(self, excluded: Sequence[str], *, several: bool) -> Resolution:
        """The thing, or things, of the latest sentence that has any."""
        sure = True
        for sentence in self._sentences():
            objects = (
                recent.referent(event.object)
                for event, recent in sentence.events
                if event.object and event.action not in _WITHOUT_THINGS and _OBJECT_KINDS.get(event.action) != "place"
            )
            subjects = [one for one in sentence.actors() if not self._is_person(one.name)]
            things = [one for one in distinct([*objects, *subjects]) if one.name not in excluded]
            if things:
                plural = len(things) > 1 or _is_plural(things[0].name)
                return Resolution(things, sure and plural == several)
            if not sentence.events:
                mentions = sentence.mentions()
                sure = sure and not mentions.nouns and ("they" if several else "it") in mentions.pronouns
            elif not excluded:
                sure = False  # As a subject, "it" could be the place that this sentence names.
        return Resolution()

    def _place(self) -> Resolution:
        for sentence in self._sentences():
            places = (recent.referent(e.object) for e, recent in sentence.events if e.object and e.action in _ARRIVALS)
            found = distinct(places)
            if found or not sentence.events:
                return Resolution(found, len(found) == 1)
        return Resolution()

    def place_is_latest(self) -> bool:
        """Whether a place has come up since the last thing did, so that "left it" may mean either."""
        kinds = (_OBJECT_KINDS.get(event.action) for event, _ in self._events())
        return next(filter(None, kinds), None) == "place"

    def _role(self, name: str) -> Kind | None:
        for event, _ in self._events():
            if event.object == name and event.action in _OBJECT_KINDS:
                return _OBJECT_KINDS[event.action]
            if event.recipient == name or (event.actor == name and event.action not in STATES):
                return None if name[0].islower() else "person"
        return None

    def _latest(self) -> Iterator[RecentEntry]:
        return chain(reversed(self.current), reversed(self._recent))

    def _events(self) -> Iterator[tuple[Event, RecentEntry]]:
        for recent in self._latest():
            if isinstance(record := recent.entry.record, Event):
                yield record, recent

    def _sentences(self) -> Iterator[_EarlierSentence]:
        """The sentences of this scene, latest first. Each clause of the current one counts as a sentence."""
        for _, entries in groupby(self._latest(), _sentence_key):
            sentence = _EarlierSentence(list(entries), self.grammar)
            if any(event.action == "SCENE_RESET" for event, _ in sentence.events):
                return
            yield sentence


def _names(event: Event) -> tuple[str | None, ...]:
    return event.actor, event.object, event.recipient


def _is_about_thing(event: Event) -> bool:
    return _OBJECT_KINDS.get(event.action) == "thing"


def _sentence_key(recent: RecentEntry) -> object:
    """Equal for the entries of one sentence. An entry has a span only if its sentence gave several."""
    entry = recent.entry
    return id(recent) if entry.span is None else (entry.source, entry.line, entry.text)


def _is_plural(name: str) -> bool:
    noun = name.partition(" of ")[0].rpartition(" ")[2]
    return name[0].islower() and (is_plural_form(noun) or noun.endswith(("children", "people")))


def distinct(referents: Iterable[Referent]) -> list[Referent]:
    """The first of each name."""
    first: dict[str, Referent] = {}
    for referent in referents:
        first.setdefault(referent.name, referent)
    return list(first.values())
