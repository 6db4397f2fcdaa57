"""Whether a clause looks back or ahead, where its words leave little doubt."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

from pybrain.model.periods.attachment import future_verb_owns, is_bare, past_verb_owns
from pybrain.model.periods.regexes import compiled
from pybrain.model.periods.tags import TaggedText
from pybrain.model.word_lists import any_of

Tense: TypeAlias = Literal["past", "future", "maybe past", "maybe future", "timeless"] | None
"""`timeless` is a habit, or a day in some other year, such as that of a birth. With `maybe`, the clause looks that way,
but the date may belong to something else in it: enough to doubt a reading, and not enough to choose one."""

_REACH = 16
_SUBJECTS = frozenset({"i", "we", "he", "she", "they", "im"})
_BREAKS = frozenset({"but", "because", "cause", "cuz", "although", "though", "while", "when", "which", "who", "where"})
_BE = "(?:am|is|are|'m|'re|'s|im|its)"
_ADVERB = "(?:(?:not|just|also|still|all|so|[a-z]{2,12}ly) ){0,2}"
_IRREGULAR = """was were wasn wasnt weren werent did didn didnt had hadn went got came saw took made met ran ate drank
    gave found left lost won bought brought caught taught thought felt flew drove rode swam sang spoke wrote woke slept
    spent sent sold paid began became broke fell threw wore held kept built drew grew chose forgot sat stood"""
_PAST = rf"(?:{'|'.join(_IRREGULAR.split())}|[a-z]{{1,20}}[a-df-z]ed|died)"
_MOODS = any_of("excited stoked psyched pumped hyped worried scared")

# At each word the first of these that matches counts.
_MARKS = {
    "timeless": "every|each|usually|always|often|sometimes|normally|typically|born|used to",
    # A past act that arranges or reports something says nothing of when that is.
    "unclear": """booked|planned|scheduled|rescheduled|invited|decided|wanted|hoped|agreed|promised|supposed|meant|said
        |told|heard|thought|asked|signed up|registered|reserved|arranged|postponed|needed|wondered
        |would|'d|could|tickets?
        |(?:was|were) [a-z]+ing|(?:was|were) gonna|(?:'ve|have|has) (?:got|been)|(?:haven|hasn) 't|havent|hasnt
        |got (?:an?|my) (?:[a-z]+ )?(?:interview|appointment|exam|test|meeting|game|date|class|flight)""",
    "future": rf"""(?:will|'ll|won 't|wont|shall|gonna|wanna|gotta|let 's|lets|going to|(?:can 't|cant|cannot) wait
        |looking forward|see you|(?:want|need|have|has|plan|planning|hope|hoping) to|(?:can|should) (?:we|you|i)
        |(?:have|has) (?:an?|my)|{_BE} (?:you )?{_ADVERB}(?:[a-z]{{2,20}}(?<!th)(?<!amaz)(?<!bor)(?<!stunn)ing
    |due|off|free)
        |starts|begins|ends|leaves|opens|upcoming)(?: married)?""",
    "none": rf"(?:{_BE}|be|being|get|getting|a|an|the|my|so|very) {_ADVERB}{_PAST}|hundred|{_MOODS}",
    "past": rf"went for|{_PAST}",
    # What follows is about some other time than the verb's: "I'm recovering from the party on Friday".
    "aside": "for|about|from|since|after|before",
}
_ANY_MARK = "(?<= )(?:{}) ".format("|".join(f"(?P<{name}>{marks})" for name, marks in _MARKS.items()))
_ENDS_IN_PRESENT = f" (?:{_BE}|(?:i|we|they) (?:leave|start|fly)) (?:(?:only|just|not|now) )?$"
_LOOKS_BACK = """ (?:(?:never|ever|'t|wont|cant|not) forget|(?:remember|recall)(?:s|ing)?(?! to )|regret[a-z]*
    |cherish[a-z]*
    |treasur[a-z]+|reliv[a-z]+|replaying|processing|forgive|apologi[sz][a-z]+|miss(?:es|ing)?|get(?:ting)? over
    |memor(?:y|ies)|still [a-z]+ing (?:the|my|our)) """
_ORIGIN = "(?:from|since|after|about(?= that | those )) (?=.)"
_SUPPOSED = " (?:if|wish|suppose|rather) $"
_REPORTS = any_of("""said told thought asked heard forgot remembered realized realised knew learned learnt mentioned
    assumed figured out sure""")
# Reported speech puts a state that is still to come in the past: "he forgot we had a test on Friday".
_BACKSHIFTED = rf" {_REPORTS} (?:\S+ ){{0,4}}(?:was|were|wasn|weren|had|did|didn|didnt|started|began|ended|left) "
_PASSIVE = f" (?:(?:was|were|got|been) {_ADVERB}{_PAST}|{_ADVERB}(?:got|worked|sold|fell)) "
# How a story in the present tense opens: "so on Saturday I'm walking the dog".
_STORY = rf" (?:i |we |he |she |they )?{_BE} "


def tense_at(tagged: TaggedText, first: int, end: int) -> Tense:
    """The tense of the clause around the words from `first` up to `end`, judged by the words before, or else after."""
    start = first
    while first - start < _REACH and not _is_break(tagged.word(start - 1)) and tagged.word(start) not in _SUBJECTS:
        start -= 1
    # A question's verb stands before its subject.
    start -= tagged.word(start) in _SUBJECTS and tagged.word(start - 1) in ("did", "will", "shall", "can", "should")
    clause = tagged.before(first, first - start)
    marks = _marks(clause)
    if compiled(_ENDS_IN_PRESENT).search(clause) and "timeless" not in _kinds(marks):
        return "future"
    opens = first - start < 2 or (first - start == 2 and tagged.word(start) in ("and", "so", "oh"))
    stop = end = end + (opens and tagged.word(end) == ",")
    while stop - end < _REACH and not _is_break(tagged.word(stop)):
        stop += 1
    rest = tagged.before(stop, stop - end)
    later = _marks(rest)
    if "timeless" in _kinds(later):
        return "timeless"
    if opens and not marks:
        return _tense_after_date(_common_tense(_kinds(later[:1])), clause, rest)
    tense = _common_tense(_kinds(marks))
    if tense != "timeless" and tagged.word(first) == "this" and tagged.word(first - 1) in ("for", "to", "until"):
        return tense if tense == "future" else None  # "I moved it to this Friday"
    if tense != "timeless" and (compiled(_LOOKS_BACK).search(clause) or _names_an_origin(marks, clause)):
        return "maybe past"
    verbs = [mark for mark in marks if mark.lastgroup == (tense or "unclear")]
    if not verbs or tense == "timeless":
        return tense or ("maybe past" if "past" in _kinds(marks) else None)
    return _tense_of_verb(tense, verbs[-1], tagged.before(start, 5), tagged.word(first))


def _tense_after_date(tense: Tense, clause: str, rest: str) -> Tense:
    """The verb comes after the date, which may be part of its subject: "flight on Friday was cancelled"."""
    if tense == "past" and compiled(_PASSIVE).match(rest):
        return "maybe past"
    return "maybe future" if tense == "future" and clause == " so " and compiled(_STORY).match(rest) else tense


def _tense_of_verb(tense: Tense, verb: re.Match[str], earlier: str, lead: str) -> Tense:
    """`earlier` has the words before the verb's clause, and `lead` is the date's first word."""
    clause = verb.string
    between = clause[verb.end() :]
    if tense is None:
        # "I booked it in April" tells when it was booked.
        return "maybe past" if lead in ("in", "on") and verb[0].endswith("ed ") and is_bare(between) else None
    if tense == "future":
        if lead in ("from", "of") and not is_bare(between):
            return "maybe past"
        return "future" if future_verb_owns(between) else "maybe future"
    is_unreal = compiled(_SUPPOSED).search(earlier) or compiled(_BACKSHIFTED).search(earlier + clause[1:])
    is_owned = lead not in ("for", "to", "from", "before") and past_verb_owns(clause[verb.start() :])
    return "past" if is_owned and not is_unreal else "maybe past"


def _names_an_origin(marks: list[re.Match[str]], clause: str) -> bool:
    """Whether the date is that of something which came first: "sore from the run on Sunday"."""
    return bool(marks) and bool(compiled(_ORIGIN).match(clause, marks[-1].start()))


def _marks(shape: str) -> list[re.Match[str]]:
    return list(compiled(_ANY_MARK).finditer(shape))


def _kinds(marks: list[re.Match[str]]) -> set[str | None]:
    return {mark.lastgroup for mark in marks} - {"none"}


def _is_break(word: str) -> bool:
    return word in _BREAKS or not (word[0].isalnum() or word[0] in "'$#")


def _common_tense(found: set[str | None]) -> Tense:
    if "timeless" in found:
        return "timeless"
    return "past" if found == {"past"} else "future" if found == {"future"} else None
