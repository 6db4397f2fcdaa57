"""Whether a clause looks back or ahead, where its words leave little doubt."""

from __future__ import annotations

from typing import Literal, TypeAlias

from pybrain.model.periods.tags import Tagged, compiled

Tense: TypeAlias = Literal["past", "future", "timeless"] | None
"""`timeless` is a habit, or a day in some other year, such as that of a birth."""

_REACH = 16
_SUBJECTS = frozenset({"i", "we", "he", "she", "they", "im"})
_BREAKS = frozenset({"but", "because", "cause", "cuz", "although", "though", "while", "when", "which", "who", "where"})
_BE = "(?:am|is|are|'m|'re|'s|im|its)"
_ADVERB = "(?:(?:not|just|also|still|all|so|[a-z]{2,12}ly) ){0,2}"
_IRREGULAR = """was were wasn wasnt weren werent did didn didnt had hadn went got came saw took made met ran ate drank
    gave found left lost won bought brought caught taught thought felt flew drove rode swam sang spoke wrote woke slept
    spent sent sold paid began became broke fell threw wore held kept built drew grew chose forgot sat stood"""
_PAST = rf"(?:{'|'.join(_IRREGULAR.split())}|[a-z]{{1,20}}[a-df-z]ed|died)"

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
        |(?:have|has) (?:an?|my)|{_BE} (?:you )?{_ADVERB}(?:[a-z]{{2,20}}(?<!th)ing|due|off|free)
        |starts|begins|ends|leaves|opens|upcoming)(?: married)?""",
    "none": rf"(?:{_BE}|be|being|get|getting|a|an|the|my|so|very) {_ADVERB}{_PAST}|hundred",
    "past": rf"went for|{_PAST}",
    # What follows is about some other time than the verb's: "I'm recovering from the party on Friday".
    "aside": "for|about|from|since|after|before",
}
_ANY_MARK = "(?<= )(?:{}) ".format("|".join(f"(?P<{name}>{marks})" for name, marks in _MARKS.items()))
_ENDS_IN_PRESENT = f" (?:{_BE}|(?:i|we|they) (?:leave|start|fly)) (?:(?:only|just|not|now) )?$"


def tense_at(tagged: Tagged, first: int, end: int) -> Tense:
    """Of the clause around the words from `first` up to `end`: what comes before them, or else what comes after."""
    start = first
    while first - start < _REACH and not _is_break(tagged.word(start - 1)) and tagged.word(start) not in _SUBJECTS:
        start -= 1
    # A question's verb stands before its subject.
    start -= tagged.word(start) in _SUBJECTS and tagged.word(start - 1) in ("did", "will", "shall", "can", "should")
    clause = tagged.before(first, first - start)
    marks = _marks(clause)
    if compiled(_ENDS_IN_PRESENT).search(clause) and "timeless" not in marks:
        return "future"
    opens = first - start < 2 or (first - start == 2 and tagged.word(start) in ("and", "so", "oh"))
    stop = end = end + (opens and tagged.word(end) == ",")
    while stop - end < _REACH and not _is_break(tagged.word(stop)):
        stop += 1
    later = _marks(tagged.before(stop, stop - end))
    if "timeless" in later:
        return "timeless"
    return _agreed(later[:1] if opens and not marks else marks)


def _marks(shape: str) -> list[str | None]:
    return [mark.lastgroup for mark in compiled(_ANY_MARK).finditer(shape)]


def _is_break(word: str) -> bool:
    return word in _BREAKS or not (word[0].isalnum() or word[0] in "'$#")


def _agreed(marks: list[str | None]) -> Tense:
    found = set(marks) - {"none"}
    if "timeless" in found:
        return "timeless"
    return "past" if found == {"past"} else "future" if found == {"future"} else None
