"""A text as words in one spelling, with a tag in capitals for each that names a number or a part of the calendar.

| Tag | Stands for | Tag | Stands for |
|---|---|---|---|
| `W4` | Friday | `N15` | 15 |
| `M3` | March | `C15` | fifteen |
| `S6` | summer, which starts in month 6 | `O15` | 15th, fifteenth |
| `Y2019` | 2019 | `R2-3` | 2-3 |
| `D3/4/2026` | digits laid out as a date | | |
"""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import accumulate

from pybrain.model.numerals import NUMBER_WORDS
from pybrain.model.time_words import MONTHS, SHORT_WEEKDAYS, WEEKDAYS
from pybrain.model.word_lists import word_set

_SPELLINGS = {
    "today": "2day tdy",
    "tonight": "tonite 2nite 2night",
    "tomorrow": "tmrw tmr tmw tmro tmrrw tomoz tomorow tommorow tommorrow tomorro 2moro 2morrow tomorrows",
    "yesterday": "yday ystrdy yest yesturday yesterdays",
    "night": "nite",
    "minute": "min",
    "minutes": "mins",
    "hour": "hr",
    "hours": "hrs",
    "week": "wk",
    "weeks": "wks",
    "weekend": "wknd wkend wkd",
    "month": "mth",
    "months": "mths mos",
    "year": "yr",
    "years": "yrs",
    "next": "nxt",
    "until": "till til",
    "you": "u ya",
}
STANDARD_SPELLINGS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TAGS = {
    **STANDARD_SPELLINGS,
    **{word: f"W{number}" for word, number in (WEEKDAYS | SHORT_WEEKDAYS).items()},
    **{word: f"M{number}" for word, number in MONTHS.items()},
    **{word: f"S{number}" for word, number in SEASONS.items()},
    **{word: f"C{number}" for word, number in NUMBER_WORDS.items()},
    **{word: f"O{number}" for number, word in enumerate(_ORDINALS.split(), 1)},
    "thirtieth": "O30",
    "\n": ".",
}

_tokens = re.compile(
    r"[$€£#]?\w+(?:(?<=[0-9])(?:[-/.:][0-9]\w*|,[0-9]{3}(?![0-9])))*+%?|(?<=\w)['\u2019](?:[stdm]|ll|re|ve)\b|\S|\n",
    re.IGNORECASE,
).finditer
_as_digits = re.compile(
    r"(?P<Y>(?:1[5-9]|20)[0-9]{2})|(?P<N>[0-9]{1,3})|(?P<O>[0-9]{1,2})(?:st|nd|rd|th)|(?P<R>[0-9]{1,2}-[0-9]{1,2})"
    r"|(?P<D>[0-9]{1,4}([-/.])[0-9]{1,2}\6[0-9]{1,4}|[0-9]{1,2}/[0-9]{1,2})(?:t[0-9].*)?"
).fullmatch

MONTHS_OR_VERBS = word_set("may march mar")
BEFORE_A_MONTH = word_set("in of on last next early late mid since until during")
WEEKDAYS_OR_WORDS = word_set("sat sun wed weds mon")
_AFTER_A_WEEKDAY = word_set("morning afternoon evening night at and or i we so but lol")
_NO_NOUNS = word_set("""
    i we you he she they it im my our your his her their the a an this that there and or but so because when while if as
    at in on to for with from by after before until though too then now is was were are will has had have did which who
    where right already again last next ago alone instead actually anyway lol haha btw tho morning afternoon evening
    night around about during
""")


class TaggedText:
    """`shape` has each word or tag with a space after it, for patterns to match."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.spans: list[tuple[int, int]] = []
        for token in _tokens(text):
            self._add(token[0].lower().replace("\u2019", "'"), *token.span())
        for index, (start, end) in enumerate(self.spans):
            word = text[start:end].lower()
            if (word in MONTHS_OR_VERBS and not self._is_month(index)) or (
                word in WEEKDAYS_OR_WORDS and not self._is_weekday(index)
            ):
                self.words[index] = word
        self.shape = " ".join(self.words) + " "
        self._starts = [0, *accumulate(len(word) + 1 for word in self.words)]

    def index(self, position: int) -> int:
        """The index of the word that starts at this position in `shape`."""
        return bisect_left(self._starts, position)

    def word(self, index: int) -> str:
        """The word or its tag. Beyond either end of the text, it is a full stop."""
        return self.words[index] if 0 <= index < len(self.words) else "."

    def written(self, index: int) -> str:
        return self.text[slice(*self.spans[index])] if 0 <= index < len(self.words) else ""

    def before(self, index: int, count: int = 4) -> str:
        """The shape of the words before one, with a space on each side of each."""
        return " " + "".join(f"{self.word(earlier)} " for earlier in range(index - count, index))

    def ends_phrase(self, index: int) -> bool:
        """Whether a number just before this word stands alone, and does not count or rank it: "2048 bytes"."""
        word = self.word(index)
        return word in _NO_NOUNS or not (word[0].isalnum() or word in "-/") or self.written(index).istitle()

    def _add(self, word: str, start: int, end: int) -> None:
        tag = _TAGS.get(word, word)
        if word[0].isdigit() and (digits := _as_digits(word)) and (kind := digits.lastgroup):
            tag = kind + (digits[kind] if kind in "RD" else str(int(digits[kind])))
        last = len(self.words) - 1
        joined = last - (self.word(last) == "-")
        if tag[0] in "CO" and len(tag) == 2 and re.fullmatch("C[2-9]0", self.word(joined)):
            tag, start = f"{tag[0]}{self.words[joined][1]}{tag[1]}", self.spans[joined][0]
            del self.words[joined:], self.spans[joined:]
        elif tag[0] in "NOY" and self.written(last) == "." and self._is_short_month(last - 1):
            del self.words[last], self.spans[last]
        self.words.append(tag)
        self.spans.append((start, end))

    def _is_short_month(self, index: int) -> bool:
        return self.written(index).lower() in MONTHS.keys() - {"may", "june", "july"} and len(self.written(index)) < 5

    def _is_month(self, index: int) -> bool:
        before, after = self.word(index - 1), self.word(index + 1)
        if before in BEFORE_A_MONTH or (self.written(index).istitle() and before not in ".!?"):
            return True
        if after[0] in "NORY" and self.written(index + 1)[0].isdigit():
            return after[0] in "OY" or self.word(index + 2)[0] == "Y" or self.ends_phrase(index + 2)
        return before[0] in "NO" and (self.word(index - 2) in ("on", "the") or not after[0].isalnum())

    def _is_weekday(self, index: int) -> bool:
        after = self.word(index + 1)
        return after in _AFTER_A_WEEKDAY or not after[0].islower() or self.written(index).istitle()
