"""Tells whether a sentence asserts one of its clauses, or only asks, supposes, wishes or reports it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import chain

from pybrain.language import lexicon
from pybrain.language.inflection import FINITE, spellings, verbs_by_form
from pybrain.language.prose.outline import PAUSES, Outline, ProseClause
from pybrain.language.qualifiers import qualifiers_at
from pybrain.model.time_words import WEEKDAYS
from pybrain.model.word_lists import word_set
from pybrain.records import Fact


def _inflected(verbs: Collection[str]) -> frozenset[str]:
    """With the regular past of an irregular verb too: whoever writes "sayed" is still reporting."""
    regular = (spelling for verb in verbs for spelling in spellings(verb, "past", irregular={}))
    return frozenset(regular).union(verbs_by_form(verbs, "base", *FINITE, "gerund"))


def _cause_by_word(table: Mapping[str, Collection[str]]) -> dict[str, str]:
    return {word: cause for cause, words in table.items() for word in words}


_DENIALS = lexicon.DENIALS | word_set("none unable almost nearly hardly scarcely")
_REPORTS = word_set("""
    admit ask bet boast confess declare explain fantasise fantasize fancy hear joke lie maintain misremember
    murmur mutter predict presume recall remark reply testify whisper
""")
_ANYWHERE = _cause_by_word(
    {
        "is a question": word_set("? ？ whether"),
        "has a condition": lexicon.CONDITIONALS | word_set("providing assuming supposing otherwise lest except"),
        "is partly a quotation": ('"',),
        "gives a choice": word_set("or either"),
        "reports somebody's words or thoughts": (
            _inflected((lexicon.REPORTING_VERBS | _REPORTS) - {"become", "plan", "sound", "state", "try"})
            | word_set("according stated reported rumor rumour opinion view")
        ),
        "does not commit itself": lexicon.HEDGES - {"certain", "countless", "multiple", "numerous", "various"}
        | lexicon.HEDGING_ADVERBS
        | word_set("""
            seemingly ostensibly purportedly theoretically hypothetically ideally arguably figuratively metaphorically
            virtually practically mentally partly partially falsely wrongly mistakenly kidding
            nonsense wrong incorrect luck chances odds
        """),
        "tells of what is not real": word_set("""
            imagination fantasy nightmare daydream vision theory hypothesis scenario example fiction legend myth spirit
            mind film movie novel story tale
        """),
    }
)
_BEFORE = _cause_by_word(
    {
        "has a denial": _DENIALS,
        "tells of what may be": lexicon.MODAL_VERBS - {"can"} | {"let", "tomorrow"},
        "tells of a wish or an attempt": _inflected(word_set("want plan try attempt fear decide demand refuse fail")),
        "reports somebody's words or thoughts": _inflected(word_set("know write read shout cry add note show state"))
        | {":"},
    }
)
"""These govern what follows them, as far as a "but" or a semicolon."""
_OPENINGS = _cause_by_word(
    {
        "gives an order": word_set("ignore disregard forget output return record store extract write add print insert"),
        "reports somebody's words or thoughts": ("per",),
    }
)
_NOT_NOW = lexicon.OTHER_TIMES | lexicon.FREQUENCIES | word_set("used always every daily")
_TEMPORARY = _NOT_NOW - {"always", "every", "daily"} | word_set("until when while during once typically generally only")
_NOT_IN_ORDER = word_set("after because since once though although")
_CONDITIONS = ("in case", "as long as", "so long as", "on condition", "in the event", "as though")
_DAYS = {*WEEKDAYS, "weekday", "weekend"}
_SCHEDULED = _DAYS | {f"{day}s" for day in _DAYS} | word_set("when once soon next each")
"""With these, the present tense tells of a plan or a habit."""
_HARMLESS = ("in fact", "by the way", "at the moment", "at present", "for the record", "in short", "in any case")


def sentence_objection(outline: Outline) -> str | None:
    """What keeps every clause of the sentence from being asserted."""
    for at, key in enumerate(outline.keys):
        named = at > 0 and outline.words[at].capital and key not in lexicon.FUNCTION_WORDS
        if not named and (cause := _ANYWHERE.get(key) or _objection_at(outline, at)):
            return _cause(outline, at, cause)
    return None


def _objection_at(outline: Outline, at: int) -> str | None:
    key = outline.keys[at]
    if " ".join(outline.keys[at : at + 3]).startswith(_CONDITIONS):
        return "has a condition"
    if at == 0 and key in lexicon.AUXILIARIES - {"will", "may"}:
        return "is a question or a condition"
    if outline.key(at - 1) in (None, *PAUSES, *lexicon.COORDINATORS, "please", "now", ":"):
        if key in _OPENINGS:
            return _OPENINGS[key]
        if at > 0 and key in _DENIALS and outline.key(at + 1) in (None, ",", "really", "longer", "more"):
            return "has a denial"
    return "may report somebody's words" if _is_speech_tag(outline, at) else None


def _is_speech_tag(outline: Outline, verb: int) -> bool:
    """Any verb can report, in ", grumbled Bob", ", Bob grumbled," and "Bob grumbled Eve left"."""
    key = outline.keys[verb]
    if not outline.is_verb(verb) or key in lexicon.AUXILIARIES or key in outline.grammar.forms:
        return False
    start = outline.segment_start(verb)
    ends = [name.end for name in outline.names_at(verb + 1)]
    if outline.key(verb + 1) in lexicon.SUBJECT_PRONOUNS:
        ends.append(verb + 2)
    inverted = start == verb and len(outline.keys) in ends
    trailing = start < verb and outline.key(verb + 1) in (None, *PAUSES) and _is_spliced(outline, start)
    return (outline.key(start - 1) in PAUSES and (inverted or trailing)) or any(map(outline.is_verb, ends))


def _is_spliced(outline: Outline, start: int) -> bool:
    """Whether only a comma joins the clause at `start` to the one before. Not so in "When Ann left, Bob wept"."""
    main = outline.keys[0] in lexicon.SUBORDINATORS
    return not (main or outline.is_verb(start) or outline.keys[start] in lexicon.RELATIVES | lexicon.SUBORDINATORS)


def objection_before(outline: Outline, start: int, subject_end: int, verb: int) -> str | None:
    """What governs the clause that has its subject at `start`. A remark after the subject governs nothing."""
    keys = outline.keys
    remark = outline.key(subject_end) in PAUSES and outline.key(verb - 1) in PAUSES
    for at in reversed([*range(start), *(() if remark else range(subject_end, verb))]):
        if keys[at] in ("but", ";"):
            break
        if keys[at] in _BEFORE and (at == 0 or not outline.words[at].capital):
            return _cause(outline, at, _BEFORE[keys[at]])
    for at in range(start):
        if keys[at] in (":", "'", "`") or (keys[at] == "that" and at > 0 and keys[at - 1] not in ("after", "later")):
            return _cause(outline, at, "has the clause inside another")
        if keys[at] in ("before", "until") and not any(key in PAUSES for key in keys[at:start]):
            return _cause(outline, at, "does not say that it came to pass")
    return None


def event_objections(outline: Outline, clause: ProseClause) -> Iterator[str]:
    """An event is stored as the latest thing to happen, so it must not be a habit or a plan, or be told out of turn."""
    keys, start, past = outline.keys, clause.subject.start, outline.is_past(clause.verb)
    for at, key in enumerate(keys):
        dated = outline.key(at - 1) == "in" and len(key) == 4 and key.isdecimal()
        lately = key == "last" and outline.key(at - 1) not in ("at", "the", "long")
        if key in _NOT_NOW or dated or lately or keys[at : at + 3] == ("as", "a", "child"):
            yield _cause(outline, at, "may tell of another time")
        if key in _SCHEDULED and not past:
            yield _cause(outline, at, "may tell of a plan or a habit")
        if key in _NOT_IN_ORDER and 0 < at < start and outline.has_verb(0, at) and ";" not in keys[at:start]:
            yield _cause(outline, at, "tells its events out of order")


def fact_objections(outline: Outline, clause: ProseClause, fact: Fact, end: int) -> Iterator[str]:
    """A fact is stored as holding always and everywhere, so nothing around its words, up to `end`, may narrow it.

    What happened stays true without its when and where. What did not happen there may have happened elsewhere.
    """
    if outline.is_past(clause.verb) and not fact.negated:
        return
    valued = isinstance(fact.object, int | float) or str(fact.object)[0].isdigit()
    strict = valued or fact.negated or fact.relation in ("IS", "HAS_VALUE")
    for at in chain(range(qualifiers_at(outline.words, 0)[1], clause.verb), range(end, len(outline.keys))):
        key, opens = outline.keys[at], at in (0, end) or outline.keys[at - 1] in PAUSES
        narrows = opens and key in lexicon.PREPOSITIONS and not _is_remark(outline, at)
        if narrows and at == end and not strict:
            narrows = not _is_detail(outline, at)
        if narrows or key in _TEMPORARY or (strict and at >= end and key in ("but", "where", "because")):
            yield _cause(outline, at, "limits when or where it holds")


def _is_remark(outline: Outline, at: int) -> bool:
    """Such as "by the way", "as it happens" and "to my surprise"."""
    key, following = outline.keys[at], outline.key(at + 1)
    if key == "as":
        return following not in lexicon.ARTICLES
    if key == "to":
        return outline.key(at - 1) in (None, ",") and following in ("my", "his", "her", "our", "be", "everyone")
    return " ".join(outline.keys[at : at + 4]).startswith(_HARMLESS) or outline.skip_adverbs(at) > at


def _is_detail(outline: Outline, at: int) -> bool:
    """Such as "as an engineer", "with her husband" and "in Berlin", after "works at Acme"."""
    named = any(outline.words[name.end - 1].capital for name in outline.names_at(at + 1))
    return outline.keys[at] in ("as", "with") or (outline.keys[at] in ("in", "at", "from") and named)


def _cause(outline: Outline, at: int, cause: str) -> str:
    return f"the sentence {cause} ({outline.words[at].text!r})"
