"""The forms of time phrases, as patterns over `tags`. Each repeats nothing without bound, so reading is linear."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from pybrain.model.periods import readings
from pybrain.model.periods.days import Days, days_from, moved, roughly_counted
from pybrain.model.periods.prefilter import may_tell_time
from pybrain.model.periods.readings import TimeCue
from pybrain.model.periods.regexes import compiled
from pybrain.model.periods.tags import TaggedText


class TimePhrase(NamedTuple):
    text: str
    start: int
    end: int
    readings: list[Days]
    recurs: bool


class _Form(NamedTuple):
    """It is tried on a text that has one of `needs`, and holds unless the words before it end in `not_after`."""

    needs: str
    pattern: str
    read: Callable[[TimeCue], list[Days]]
    not_after: str = ""


_WHICH = "(?P<which>this past|this coming|last|this|next) "
_TIME_OF_DAY = "(?:morning|afternoon|evening|night) "
_COUNT = r"(?P<count>[NC]\d+ (?:(?:or|to|-) [NC]\d+ )?|R\S+ |(?:a )?(?:couple (?:of )?|few )|several |an? )"
_UNIT = "(?P<unit>minute|hour|day|night|week|weekend|fortnight|month|year|decade)s? "
_ROUGHLY = "(?:(?P<over>over|more than) |about |around |like |just |exactly )?"
_WEEKDAY = r"W(?P<weekday>\d) "
_LEAD = "(?:(?P<lead>on|by|until|since) )?"
_YEAR = r"(?:(?:[,-] |of |in )?Y(?P<year>\d+) |(?:, |of )?(?P<step>last|this|next) year )?"
_PART = (
    "(?:(?P<part>early|mid|late|middle|(?:beginning|start|end)(?! in )) (?:of |in |- )?"
    r"|(?P<nth>O[1-5]|last) (?P<piece>day|week|weekend|half|W\d) (?:of|in) )?"
)
_DAY = r"(?P<kind>[NOR])(?P<day>\d+)(?:(?:-| - [NO]| to [NO])(?P<until>\d+))? "

_DATE_LEAD = f"{_LEAD}(?:{_WEEKDAY}(?:, )?)?"
_MONTH_LEAD = "(?:(?P<lead>in|during|since|until|by|of|for|from|between|and|to|before|after) (?:the )?)?"
_MONTH_OR_SEASON = r"(?:M(?P<month>\d+)|S(?P<season>\d+)) (?!'s )"

_DETERMINER = "the|an?|my|your|his|its|our|their|whose|every|each|any|very"
# "I saw her last week" names a time, and "it was her last week" does not.
_OWNED = rf"""{_DETERMINER}|i|we|he|she|they|'s(?= last)|(?:[.,!?]|is|was|'s|on|in|during|spent|enjoy) (?:her|that)
    |(?:[.,!?]|for|spent|spend) C1"""
_OTHER_WEEKDAY = rf"""{_DETERMINER}|that|other|following|previous|same|C1|O\d+|to|for|from|about|like|than|was|or|[-/]
    |before|after|black|good|cyber|easter|palm|ash|fat|super|taco|happy|casual|called|named"""
_LONGER_COUNT = "half|than|under|within|(?:hundred|thousand|years?|months?|weeks?)(?: and)?"

_FORMS = (
    _Form(
        "yesterday|today|tomorrow|tonight",
        f"(?P<day>yesterday|today|tonight|tomorrow) (?:{_TIME_OF_DAY})?",
        readings.day_word,
        "no|a|better|brighter|usa",
    ),
    _Form("this ", "(?P<day>this) (?:morning|afternoon|evening) ", readings.day_word),
    _Form("last ", "(?P<day>last) (?:night|evening) ", readings.day_word, _OWNED),
    _Form("other ", "the other (?:day|night) ", readings.other_day, "on|and|or"),
    _Form(
        "ago |back ",
        f"{_ROUGHLY}{_COUNT}{_UNIT}(?P<way>ago|back) (?:(?P<exactly>today|yesterday|tomorrow) (?![a-z]))?",
        readings.ago,
        _LONGER_COUNT,
    ),
    _Form("in ", f"in {_ROUGHLY}{_COUNT}{_UNIT}(?!and )", readings.ahead, "times?|once|twice"),
    _Form("from now ", f"(?:in )?{_ROUGHLY}{_COUNT}{_UNIT}(?P<way>from now) ", readings.ahead, _LONGER_COUNT),
    _Form(
        "last |past |next |coming ",
        f"""(?:(?:in|over|for|during|within) the|these|(?:the|this)(?= past)) (?P<which>last|past|next|coming)
        [ ]{_COUNT}?{_UNIT}(?<!weekend )""",
        readings.stretch,
    ),
    _Form("week |month |year ", f"{_PART}{_WHICH}(?<!past )(?P<unit>week|month|year) ", readings.unit, _OWNED),
    _Form("W", f"(?:on )?{_WEEKDAY}(?:of )?(?P<which>last|this|next) (?P<unit>week) ", readings.unit),
    _Form("W", f"(?P<which>last|this|next) (?P<unit>week) (?:on )?{_WEEKDAY}", readings.unit, _OWNED),
    _Form(
        "before last |after next ",
        """(?:the )?(?P<unit>week|weekend|month|year) (?P<twice>before(?= last)|after(?= next)) (?P<which>last|next)
        [ ](?![WMS]|week|month|year|night)""",
        readings.unit,
    ),
    _Form("W|weekend ", f"{_WHICH}(?:{_WEEKDAY}(?:{_TIME_OF_DAY})?|weekend )", readings.weekly, _OWNED),
    _Form("weekend ", "(?:over|during|on|at) the weekend |the (?P<which>past|coming) weekend ", readings.weekly),
    _Form(
        "W",
        rf"""(?:(?P<lead>on|by|until|since) |(?<=see you )|(?=W\d (?:{_TIME_OF_DAY}|was |at [N0-9]|[.,!?]|$)))
        {_WEEKDAY}(?:{_TIME_OF_DAY})?""",
        readings.weekly,
        _OTHER_WEEKDAY,
    ),
    _Form("O", rf"(?=on|by|until|since|W){_DATE_LEAD}the O(?P<day>\d+) ", readings.day_of_month),
    _Form("O", r"(?:on )?the O(?P<day>\d+) of (?P<which>last|this|next) month ", readings.day_of_month),
    _Form("M", rf"{_DATE_LEAD}M(?P<month>\d+) (?:the )?{_DAY}{_YEAR}", readings.day_and_month),
    _Form("M", rf"{_DATE_LEAD}(?:the )?{_DAY}(?:of |- )?M(?P<month>\d+) (?![NO]\d){_YEAR}", readings.day_and_month),
    _Form("M|S", f"{_MONTH_LEAD}{_PART}{_MONTH_OR_SEASON}{_YEAR}", readings.month_or_season),
    _Form("M|S", f"{_PART}{_WHICH}{_MONTH_OR_SEASON}", readings.month_or_season, _OWNED),
    _Form("M", r"(?P<step>last|this|next) year (?:, )?in M(?P<month>\d+) (?![NOY])", readings.month_or_season, _OWNED),
    _Form(
        "Y",
        rf"(?:(?P<lead>in|since|during|until|throughout|as of) (?:the )?(?:year )?)?{_PART}Y(?P<year>\d+) ",
        readings.year,
    ),
    _Form("D", rf"{_LEAD}D(?P<digits>\S+) ", readings.digits, "version|v|ver|build|release|firmware|[/=]"),
)

# After a phrase, these make it part of a name, a habit or some other time.
_NOT_BEFORE = r"""of (?!course)|(?:morning|afternoon|evening|night)s |school |live |fever |lights
    [ ]|(?:that|the (?:same|following|next)) (?:year|week|month) |(?:before|after|prior) (?:that|last|next|[.,!?]) """
_SHIFT = rf" (?P<shift>(?:the |{_COUNT})?(?:{_UNIT}|{_WEEKDAY})(?P<way>before|after|from|prior to) )$"
# "A week tomorrow" and "Friday week" count from the day, and "sober a year tomorrow" counts up to it.
_AFTER_A_COUNT = rf"(?<! for)(?<! for a) {_COUNT}(?:week|fortnight|month|year)s? (?:ago )?$"
_ONE_DAY = r"(?:(?:on|last|this|next|this past|this coming) )?(?:W\d|yesterday|today|tonight|tomorrow) "
_AFTER_A_MODAL = frozenset({"have", "now", "then", "again", "already", "actually", "instead", "or"})


def phrases_in(text: str, said: datetime | None, years: range | None) -> Iterator[TimePhrase]:
    """The phrases in order. `years` is given only for a question, whose dates without a year are read in each."""
    if not may_tell_time(text):
        return
    tagged = TaggedText(text)
    matches = [
        (match, form)
        for form in _FORMS
        if any(needed in tagged.shape for needed in form.needs.split("|"))
        for match in compiled(f"(?<![^ ]){form.pattern}").finditer(tagged.shape)
    ]
    for match, form in _without_overlaps(matches):
        cue = TimeCue(tagged, match, said, years)
        if _is_ruled_out(form, cue):
            continue
        if years is None and not cue["year"] and compiled(_NOT_BEFORE).match(tagged.shape, match.end()):
            continue
        if years is None and (_is_counted_from(cue, match[0]) or _ends_in_a_verb(cue)):
            continue
        first = cue.first + (cue["lead"] in readings.LINKS)
        try:
            found = form.read(cue)
            if shift := compiled(_SHIFT).search(tagged.before(first, 8)):
                found = _shifted(shift, found) + (found if years is not None else [])
                first -= shift["shift"].count(" ")
        except (ValueError, OverflowError):
            continue
        start, end = tagged.spans[first][0], tagged.spans[cue.end - 1][1]
        yield TimePhrase(text[start:end], start, end, found, cue.recurs)


def _without_overlaps(matches: list[tuple[re.Match[str], _Form]]) -> Iterator[tuple[re.Match[str], _Form]]:
    """Of matches that overlap, keeps the one that reaches furthest, and then the longest."""
    start: int | None = None
    kept = []
    for match, form in sorted(matches, key=lambda found: (-found[0].end(), found[0].start())):
        if start is None or match.end() <= start:
            kept.append((match, form))
            start = match.start()
    return reversed(kept)


def _is_ruled_out(form: _Form, cue: TimeCue) -> bool:
    if not form.not_after or cue["lead"] or cue["part"] or cue["nth"]:
        return False
    return bool(compiled(rf" (?:{form.not_after}) \S+ $").search(cue.tagged.before(cue.first + 1)))


def _is_counted_from(cue: TimeCue, shape: str) -> bool:
    if not compiled(_ONE_DAY).match(shape):
        return False
    is_led = compiled(_AFTER_A_COUNT).search(cue.tagged.before(cue.first, 6))
    return bool(is_led) or cue.tagged.word(cue.end) in ("week", "fortnight")


def _ends_in_a_verb(cue: TimeCue) -> bool:
    """Whether its "may" or "march" is no month: "the first may be wrong", "on the second march"."""
    tagged, last = cue.tagged, cue.end - 1
    word = tagged.written(last)
    if word not in ("may", "MAY", "march"):
        return False
    if tagged.word(last - 1)[0] == "O" and tagged.written(last - 1)[0].isalpha():
        return True
    return word != "march" and (not cue.stands_alone or tagged.word(cue.end) in _AFTER_A_MODAL)


def _shifted(shift: re.Match[str], found: list[Days]) -> list[Days]:
    """The days that "the Friday before" or "two weeks after" make of each reading that is one day."""
    sign, unit = -1 if shift["way"] in ("before", "prior to") else 1, shift["unit"]
    if unit in ("hour", "minute") or (shift["way"] == "from" and not shift["count"]):
        return found
    low, high = readings.counts(shift["count"] or "")
    shifted = []
    for day in (days.start for days in found if days.length == 1):
        if shift["weekday"]:
            gap = (sign * (int(shift["weekday"]) - day.weekday()) - 1) % 7 + 1
            shifted.append(days_from(day, sign * (gap + 7 * (low - 1))))
        elif shift["way"] == "from" and low == high and unit != "weekend":
            shifted.append(days_from(moved(day, sign * low, unit)))
        else:
            days = roughly_counted(day, sign * low, sign * high, unit)
            if not shift["count"] and days.length > 2:
                # "The week before" runs right up to the day.
                days = Days(days.start, day) if sign < 0 else Days(days_from(day).end, days.end)
            shifted.append(days)
    return shifted
