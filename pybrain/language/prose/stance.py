"""Tells whether a sentence asserts one of its clauses, or only asks, supposes, wishes or reports it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from pybrain.language.facts import vocabulary
from pybrain.language.lexicon import word_set
from pybrain.language.prose.names import AUXILIARIES
from pybrain.language.prose.outline import JOINTS, PAUSES, RELATIVES, SUBORDINATORS, Outline
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.verbs import regular_past, third_person


def _inflected(verbs: Collection[str]) -> frozenset[str]:
    forms = (f"{verb}|{third_person(verb)}|{regular_past(verb)}|{verb.removesuffix('e')}ing" for verb in verbs)
    return frozenset("|".join(forms).split("|"))


def _by_word(table: Mapping[str, Collection[str]]) -> dict[str, str]:
    return {word: cause for cause, words in table.items() for word in words}


_REPORTS = word_set("""
    admit ask bet boast confess declare explain fantasise fantasize fancy gather hear joke lie maintain misremember
    murmur mutter predict presume recall remark reply testify whisper
""")
_ANYWHERE = _by_word(
    {
        "is a question": word_set("? ？ whether"),
        "has a condition": word_set("if unless provided providing assuming supposing whenever otherwise lest except"),
        "gives a choice": word_set("or either"),
        "reports somebody's words or thoughts": (
            _inflected((vocabulary.REPORTING_VERBS | _REPORTS) - {"become", "plan", "sound", "state", "try", "gather"})
            | word_set("according said told thought heard swore felt dreamt stated reported rumor rumour opinion")
        ),
        "does not commit itself": vocabulary.HEDGES - {"certain", "countless", "multiple", "numerous", "various"}
        | word_set("""
            maybe perhaps possibly probably apparently allegedly supposedly reportedly presumably hopefully likely
            seemingly ostensibly purportedly theoretically hypothetically ideally arguably figuratively metaphorically
            falsely wrongly mistakenly kidding nonsense wrong incorrect
        """),
        "tells of what is not real": word_set("""
            imagination fantasy nightmare daydream vision theory hypothesis scenario example fiction legend myth spirit
            mind film movie novel story tale
        """),
    }
)
_BEFORE = _by_word(
    {
        "has a denial": word_set("not never neither nor nobody none nothing no unable almost nearly hardly scarcely"),
        "tells of what may be": word_set("will would shall should could may might must let tomorrow"),
        "tells of a wish or an attempt": _inflected(word_set("want plan try attempt fear decide demand refuse fail")),
        "reports somebody's words or thoughts": _inflected(word_set("know write read shout cry add note show state"))
        | word_set('knew wrote : " “ `'),
    }
)
"""These govern what follows them, as far as a "but" or a semicolon."""
_ORDERS = word_set("ignore disregard forget output return record store extract write add reply respond print insert")
_SPEAKERS = word_set("he she they i we you")
_UNTIMELY = word_set("""
    yesterday tomorrow tonight ago earlier previously formerly originally initially beforehand someday used
    always usually often sometimes seldom rarely every daily
""")
_PASSING = _UNTIMELY - {"always", "every", "daily"} | word_set("until when while during once typically generally")
_NOT_IN_ORDER = word_set("after because since once though although")
_HARMLESS = ("in fact", "by the way", "at the moment", "at present", "for the record", "in short", "in any case")


def general_doubt(outline: Outline) -> str | None:
    """What keeps every clause of the sentence from being asserted."""
    for at, key in enumerate(outline.keys):
        opens = at == 0 or outline.keys[at - 1] in PAUSES | JOINTS | {"please", "now", ":"}
        if outline.words[at].capital and at > 0:
            continue
        if key in _ANYWHERE:
            return _cause(outline, at, _ANYWHERE[key])
        if opens and key in _ORDERS:
            return _cause(outline, at, "gives an order")
        if at == 0 and key in ("had", "were", "should", "did", "does", "do", "is", "was", "has"):
            return _cause(outline, at, "is a question or a condition")
        if opens and key in ("not", "no") and outline.key(at + 1) in (None, ",", "really") and at > 0:
            return _cause(outline, at, "has a denial")
        if _is_speech_tag(outline, at):
            return _cause(outline, at, "may report somebody's words")
    return None


def _is_speech_tag(outline: Outline, verb: int) -> bool:
    """Any verb can report, in ", grumbled Bob", ", Bob grumbled," and "Bob grumbled Eve left"."""
    key = outline.keys[verb]
    if not outline.is_verb(verb) or key in AUXILIARIES or key in outline.grammar.forms:
        return False
    start, end = outline.segment_start(verb), outline.segment_end(verb)
    ends = [name.end for name in outline.names_at(verb + 1)] + [verb + 2] * (outline.key(verb + 1) in _SPEAKERS)
    if outline.key(start - 1) in PAUSES:
        inverted = start == verb and len(outline.keys) in ends
        if inverted or (
            start < verb == end - 1 and outline.key(end) in (None, *PAUSES) and _is_spliced(outline, start)
        ):
            return True
    return any(map(outline.is_verb, ends))


def _is_spliced(outline: Outline, start: int) -> bool:
    """Not so the main clause of "When Ann left, Bob wept"."""
    return outline.keys[0] not in SUBORDINATORS and outline.keys[start] not in RELATIVES | SUBORDINATORS


def doubt_before(outline: Outline, start: int, subject_end: int, verb: int) -> str | None:
    """What governs the clause that has its subject at `start`. A remark after the subject governs nothing."""
    keys = outline.keys
    remark = outline.key(subject_end) in PAUSES and outline.key(verb - 1) in PAUSES
    for at in reversed([*range(start), *(() if remark else range(subject_end, verb))]):
        if keys[at] in ("but", ";"):
            break
        if keys[at] in _BEFORE and (at == 0 or not outline.words[at].capital):
            return _cause(outline, at, _BEFORE[keys[at]])
    for at in range(start):
        if keys[at] in (":", '"', "'", "`") or (
            keys[at] == "that" and at > 0 and keys[at - 1] not in ("after", "later")
        ):
            return _cause(outline, at, "has the clause inside another")
        if keys[at] in ("before", "until") and not any(key in PAUSES for key in keys[at:start]):
            return _cause(outline, at, "does not say that it came to pass")
    return None


def event_doubts(outline: Outline, start: int) -> Iterator[str]:
    """An event is stored as the latest thing to happen, so it must not be a habit, or be told out of turn."""
    for at, key in enumerate(outline.keys):
        if key in _UNTIMELY or (key == "last" and outline.key(at - 1) not in ("at", "the", "long")):
            yield _cause(outline, at, "may tell of another time")
        if key in _NOT_IN_ORDER and 0 < at < start and outline.has_verb(0, at) and ";" not in outline.keys[at:start]:
            yield _cause(outline, at, "tells its events out of order")


def fact_doubts(outline: Outline, own: range) -> Iterator[str]:
    """A fact is stored as holding always and everywhere, so nothing around its words `own` may narrow it."""
    qualified = qualifiers_at(outline.words, 0)[1]
    for at, key in enumerate(outline.keys):
        if at in own or at < qualified:
            continue
        if key in _PASSING or key in ("only", "just"):
            yield _cause(outline, at, "limits when or where it holds")
        opens = at == 0 or at == own.stop or outline.keys[at - 1] in PAUSES
        if opens and key in vocabulary.PREPOSITIONS and not _is_harmless(outline, at, follows=at == own.stop):
            yield _cause(outline, at, "limits when or where it holds")


def _is_harmless(outline: Outline, at: int, *, follows: bool) -> bool:
    key, phrase = outline.keys[at], " ".join(outline.keys[at : at + 4])
    if key in ("as", "after", "with") or phrase.startswith(_HARMLESS) or outline.past_adverbs(at) > at:
        return True
    if key == "to":
        return not follows and outline.key(at + 1) in ("my", "his", "her", "our", "their", "be", "everyone")
    place = outline.names_at(at + 1)[-1:]
    return follows and key in ("in", "at", "from") and any(outline.words[one.end - 1].capital for one in place)


def _cause(outline: Outline, at: int, cause: str) -> str:
    return f"the sentence {cause} ({outline.words[at].text!r})"
