"""Questions about what happened.

They have no table of verbs of their own. A question is put back into the order of a statement, with a gap for
what it asks, and read as a story would be; so a verb that users add can be asked about too.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pybrain.language.clauses import verbs_at
from pybrain.language.discourse import STATES
from pybrain.language.grammar import Grammar, VerbFrame, read_verb_phrase, slots_of
from pybrain.language.inflection import FINITE, VerbForm
from pybrain.language.lexicon import POSSESSIVES
from pybrain.language.patterns import match, matches, slot_kind
from pybrain.language.phrases import Phrase, PhraseFinder, Phrases
from pybrain.language.verb_phrases import SLOTS, PhraseMeaning
from pybrain.language.words import Word, supplied
from pybrain.model.queries import LastEvent, Not, Query
from pybrain.model.word_lists import word_set
from pybrain.records import Event

_Want: TypeAlias = Literal["subject", "object", "recipient", "when", "happened"]

_MAX_WORDS = 40
_GAP, _WAS, _FROM, _TO = map(supplied, ("(gap)", "was", "from", "to"))  # No word of a question has brackets.


class _QuestionForm(Struct, frozen=True):
    """How a question opens, which forms its verb may have, and what it leaves out."""

    opening: str
    forms: tuple[VerbForm, ...]
    want: _Want | None = None
    gap: tuple[Word, ...] = ()
    fits: tuple[str, ...] = ()
    """The slots that the gap may be in."""
    denied: bool = False
    passive: bool = False
    """The opening holds the "was" that belongs before the verb."""
    every: bool = False


_ITEMS = ("item", "belonging", "unknown", "object")
_PERSONS = ("person", "human", "subject")
_FORMS = (
    _QuestionForm("who [last]", FINITE, gap=(_GAP,), fits=("subject",)),
    _QuestionForm("who was the last [one|person] to", ("base",), gap=(_GAP,), fits=("subject",)),
    _QuestionForm("what did|does {subject}", ("base",), gap=(_GAP,), fits=_ITEMS),
    _QuestionForm("what has|have {subject}", ("participle",), gap=(_GAP,), fits=_ITEMS, every=True),
    _QuestionForm("who|whom did|does {subject}", ("base",), gap=(_GAP,), fits=_PERSONS),
    _QuestionForm("to who|whom did|does {subject}", ("base",), gap=(_TO, _GAP), fits=_PERSONS),
    _QuestionForm("from who|whom did|does {subject}", ("base",), gap=(_FROM, _GAP), fits=_PERSONS),
    _QuestionForm("where did|does {subject}", ("base",), gap=(_TO, _GAP), fits=("place",)),
    _QuestionForm("where did|does {subject}", ("base",), gap=(_GAP,), fits=("place",)),
    _QuestionForm("where has|have {subject}", ("participle",), gap=(_TO, _GAP), fits=("place",)),
    _QuestionForm("(when|at what step|at which step|at what time|what time) did {subject}", ("base",), "when"),
    _QuestionForm("when was the last time [that] {subject}", FINITE, "when"),
    _QuestionForm("did {subject} [ever]", ("base",), "happened"),
    _QuestionForm("has|have {subject} [ever]", ("participle",), "happened"),
    _QuestionForm("when was|were {subject}", FINITE, "when", passive=True),
    _QuestionForm("was|were {subject} [ever]", FINITE, "happened", passive=True),
    _QuestionForm("who|whom was|were {subject}", FINITE, gap=(_GAP,), fits=_PERSONS, passive=True),
    _QuestionForm("to who|whom was|were {subject}", FINITE, gap=(_TO, _GAP), fits=_PERSONS, passive=True),
    _QuestionForm("what was|were {subject}", FINITE, gap=(_GAP,), fits=_ITEMS, passive=True),
    _QuestionForm("{subject}", FINITE, "happened"),
    _QuestionForm("{subject} did not [ever]", ("base",), "happened", denied=True),
    _QuestionForm("{subject} never", FINITE, "happened", denied=True),
)

_PARTIAL_PHRASES: dict[str, PhraseMeaning] = {
    "give|hand|pass [away|over] {item} [away|over]": "gives",
    "kill|slay|murder {person}": "kills",
    "receive {item}": (Event("", "gives", "{item}", recipient="{subject}"),),
    "be given|handed|passed {item}": (Event("", "gives", "{item}", recipient="{subject}"),),
    "be given|handed|passed to {person}": (Event("", "gives", "{subject}", recipient="{person}"),),
    "be (taken|grabbed|picked up)": (Event("", "picks_up", "{subject}"),),
    "be (dropped|discarded|put down)": (Event("", "drops", "{subject}"),),
}
"""Phrases for questions only, which may leave out a role: "Who gave away the key?"."""
_PARTIAL_FRAMES = [read_verb_phrase(phrase, meaning) for phrase, meaning in _PARTIAL_PHRASES.items()]

_STATE_VERBS = ("be", "have", "hold")
"""A story may record "has the key" as picking it up, but "Did Ann have the key?" does not ask that."""

_PARTICULAR_VERBS = word_set("""
    steal buy purchase borrow find win catch snatch seize lose throw toss hide abandon sell lend return murder
    run fly swim drive ride sail crawl sneak flee escape walk hurry rush dash race sprint jog stroll wander cycle climb
    creep slip march stride retreat hike trek amble trudge limp tiptoe hasten scurry saunter descend ascend teleport
    stumble storm pocket recover deliver drown
""")
"""Every theft is a taking, but "Did Ann steal the key?" is not answered by any taking."""
_MEANS_OF_TRAVEL = word_set("foot bus train car taxi cab boat ferry plane bike tram subway stairs lift elevator")

_UNCHECKED_ADVERBS = word_set("again more just next alone together here there")
"""A story passes over these. But that Ann took the key does not answer "Did Ann again take the key?"."""

_GETTING_VERBS = ("get", "acquire", "obtain")
"""`Who got the key?` also matches a `gives` event. The world calls that action `gets`."""

_SYNONYMS = {
    "moves_to": ("moves_to", "enters"),
    "enters": ("moves_to", "enters"),
    "leaves": ("drops", "exits", "leaves"),
}


def read_event_question(finder: PhraseFinder) -> Query | None:
    if len(finder.words) > _MAX_WORDS:
        return None
    for form in _FORMS:
        for slots, end in matches(form.opening, finder.keys, 0, finder.fill):
            rest = finder.words[end:] if form.want == "happened" else _without_last(finder.words[end:])
            if form.passive:
                rest = [_WAS, *rest]
            for subject, words in _statements(form, slots.get("subject"), rest, finder.grammar):
                if query := _read_predicate(form, subject, PhraseFinder(words, finder.grammar, lenient=True)):
                    query = replace(query, every=query.every and "last" not in finder.keys)
                    return Not(query) if form.denied else query
    return None


def _without_last(words: Sequence[Word]) -> Sequence[Word]:
    """The latest match is what is found anyway, so "Where did Ann last go" and "go last" add nothing."""
    start = 1 if words and words[0].key == "last" else 0
    return words[start : -1 if words and words[-1].key == "last" else None]


def _statements(
    form: _QuestionForm, subject: Phrases | None, rest: Sequence[Word], grammar: Grammar
) -> Iterator[tuple[Phrases, Sequence[Word]]]:
    """The subject and the verb phrase, with the gap in each place where it may belong."""
    if subject is None:
        yield next(PhraseFinder([_GAP], grammar, lenient=True).fill("subject", 0))[0], rest
    elif not form.gap:
        yield subject, rest
    else:
        for cut in range(len(rest), 0, -1):
            yield subject, [*rest[:cut], *form.gap, *rest[cut:]]


def _read_predicate(form: _QuestionForm, subject: Phrases, finder: PhraseFinder) -> LastEvent | None:
    for verb, _, start in verbs_at(finder, 0, form.forms):
        if form.want == "happened" and not _UNCHECKED_ADVERBS.isdisjoint(finder.keys[:start]):
            continue
        own = [frame for verbs, frame in _PARTIAL_FRAMES if verb in verbs]
        for frame in (*own, *finder.grammar.frames[verb]):
            for slots, end in match(frame.pattern, finder.keys, start, finder.fill):
                roles = {"subject": subject, **slots}
                if end == len(finder.keys) and (query := _query(form, verb, frame, roles, finder.grammar)):
                    return replace(query, verb=_particular_words(verb, frame, finder))
    return None


def _query(
    form: _QuestionForm, verb: str, frame: VerbFrame, slots: Mapping[str, Phrases], grammar: Grammar
) -> LastEvent | None:
    """None unless one event holds all that was asked: "Did Ann revive Bob?" is more than "Did Bob revive?"."""
    event = frame.events[0]
    roles = slots_of(event)
    if len(frame.events) > 1 or set(roles.values()) != set(slots) or "value" in roles:
        return None
    if event.action in STATES or (verb in _STATE_VERBS and event.subject == "{subject}"):
        return None
    want = form.want
    names = {"object": event.object} if "object" not in roles else {}
    for role, slot in roles.items():
        phrase, *more = slots[slot]
        if more or phrase.pronoun or phrase.determiner in POSSESSIVES:
            return None
        if phrase == Phrase(_GAP.text, opens_sentence=phrase.opens_sentence) and slot_kind(slot) in form.fits:
            want = "subject" if role == "subject" else "object" if role == "object" else "recipient"
        elif _GAP.text in phrase.name or not _may_fill(slot, phrase.name, grammar):
            return None
        else:
            names[role] = phrase.name
    if want is None:
        return None
    actions = _SYNONYMS.get(event.action, (event.action,))
    if event.action == "picks_up" and verb in _GETTING_VERBS:
        actions += ("gets",)
    subject, target, recipient = map(names.get, ("subject", "object", "recipient"))
    return LastEvent(want, actions, subject, target, recipient, every=form.every)


def _particular_words(verb: str, frame: VerbFrame, finder: PhraseFinder) -> tuple[str, ...]:
    """If the question says more than its action does, the words of which an event's sentence should have one."""
    choices = (part for part in frame.pattern if not isinstance(part, str))
    said = {word for choice in choices for phrase in choice for word in phrase}.intersection(finder.keys)
    if means := said & _MEANS_OF_TRAVEL:
        return tuple(sorted(means))
    if "back" in finder.keys and verb not in _PARTICULAR_VERBS:
        return ("back", "return", "returned", "returns")
    if "stolen" in said:
        verb = "steal"
    if verb not in _PARTICULAR_VERBS:
        return ()
    forms = finder.grammar.forms
    return tuple(sorted(word for word in forms if any(base == verb for base, _ in forms[word])))


def _may_fill(slot_name: str, name: str, grammar: Grammar) -> bool:
    """Logs name things freely, so a kind only counts where it chooses between readings, as it does after "left"."""
    slot = SLOTS.get(slot_kind(slot_name))
    if slot is None or slot.unknown_names:
        return True
    return grammar.kind(name) in slot.kinds
