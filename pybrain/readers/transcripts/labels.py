"""Which words before a colon name a speaker. One line often does not show it, so all the file's labels are compared."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from pybrain.model.names import exact
from pybrain.model.word_lists import word_set

_IN_NAME = r"[^:：\[\]*<>\"“”=;{}()（\t]"
_NICKNAME = rf"(?<=\ )[\"“]{_IN_NAME}{{1,30}}+[\"”]\ (?=\w)"
_IN_BRACKETS = r"[(（][^()（）]{1,60}+[)）]|(?<=\ )\[[^\W\d][^\[\]]{0,60}+\]"
_NAME = rf"(?!\s){_IN_NAME}{{1,61}}+(?:{_NICKNAME}{_IN_NAME}{{1,60}}+)?(?:{_IN_BRACKETS})?"
_LABEL = re.compile(
    rf"""(?: \[(?P<bracketed>[^\[\]]{{1,120}}+)\][:：]
           | (?:[-*]\ )?\*\*(?P<bold>{_NAME})(?:[:：]\*\*|\*\*[:：])
           | (?P<bare>{_NAME})[ ]?[:：] )""",
    re.VERBOSE,
)
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]$| \[[^\[\]]*\]$")
_COLON = re.compile("[:：]")
_ANONYMOUS = re.compile(r"\((speaker (?:\d+|\?))\)")
"""As whisper.cpp marks a cue."""
_DATE = re.compile(r"\d[-/.] ?\d\d?[-/.] ?\d\d")
_LEVEL = re.compile(r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL)\b")
_PUNCTUATION = re.compile(r"[,!?|/，。、！？]")
_NUMBERED = re.compile(r"(?:speaker|player|guest|user|participant|person|agent|caller|student) #?\d+", re.IGNORECASE)


_PARTICLES = word_set("""
    al bin binti da das de del della den der di do dos du el ibn la le ten ter van von y zu
""")
_HEADINGS = word_set("""
    note notes nb n.b. ps p.s. pps edit update warning caution hint tip example e.g. i.e. todo fyi btw re source
    sources reminder important summary tldr step option chapter part scene act day round title subject date time
    location duration attendees participants players agenda http https url result total error info debug warn rule
    fact first second third finally remember look listen
""")
_SENTENCE_WORDS = word_set("""
    a an the this that these those i you he she it we they me him her us them my your his its our their there here is
    are was were be am has have had do does did and or but so if then of to in on at for with from by as like what who
    how why when where not no yes one two three four five following follows says said say asks asked reads replies
    replied answers whispers shouts writes wrote it's that's here's there's i'm
""")
_MOST_WORDS = 6
_LONGEST_LABEL = 200
_MANY_LABELS = 10


class Label(Struct, frozen=True, gc=False):
    """What stands before a colon, and what follows. `is_spaced` is false for `Mira:hello`, and for a bare `Mira:`."""

    name: str
    rest: str
    is_spaced: bool = True
    is_marked: bool = False
    """Whether brackets or the like show that it is a name, whatever its words."""


def split_label(text: str, speakers: Mapping[str, str] | None) -> Label | None:
    """A label in the speaker map may be spelled in any way."""
    for colon in _COLON.finditer(text, 0, _LONGEST_LABEL) if speakers else ():
        if exact(name := " ".join(text[: colon.start()].split())) in (speakers or ()):
            return Label(name, text[colon.end() :], is_marked=True)
    if anonymous := _ANONYMOUS.match(text):
        return Label(anonymous[1], text[anonymous.end() :], is_marked=True)
    found = _LABEL.match(text)
    if not found:
        return None
    name, rest = (found["bracketed"] or found["bold"] or found["bare"]).strip(), text[found.end() :]
    is_spaced = bool(rest.strip()) and (rest[0].isspace() or "：" in found[0])
    if not name or rest.startswith("//") or (name[-1].isdigit() and rest[:1].isdigit()) or _DATE.search(name):
        return None
    return Label(name, rest, is_spaced, bool(found["bracketed"]) and name[0].isalpha())


def are_levels(names: Sequence[str]) -> bool:
    """Whether most labels are those of a program's log."""
    return sum(bool(_LEVEL.search(name)) for name in names) * 2 > len(names)


def without_aside(name: str) -> str:
    """`Sam` of `Sam (he/him)`."""
    return _ASIDE.sub("", name) or name if name.endswith((")", "）", "]")) else name


class SpeakerLabels:
    """Who speaks in a file, from all the labels that start its lines and from the speaker map."""

    def __init__(self, labels: Iterable[Label], speakers: Mapping[str, str] | None) -> None:
        self._mapped = {*(speakers or ()), *(speakers or {}).values()}
        self._counts: Counter[str] = Counter()
        self._spaced: set[str] = set()
        alone = 0
        for label in labels:
            alone += not label.rest
            self._counts[label.name] += 1
            if label.is_spaced:
                self._spaced.add(label.name)
        self._labels = self._counts.total()
        self._stand_alone = alone * 2 > max(self._labels, 2)
        regulars = [name for name, count in self._counts.items() if count > 1 and is_plain_name(name)]
        self._has_capitals = not any(name[0].islower() for name in regulars) and any(
            name[0].isupper() for name in self._counts
        )

    def knows(self, name: str) -> bool:
        """Whether a name is in the speaker map, or speaks more than once."""
        return self.is_mapped(name) or (self._counts[name] > 1 and could_be_name(name))

    def speaks(self, label: Label, *, in_sentence: bool = False, is_timed: bool = False) -> bool:
        """Whether a label names a speaker. It is `in_sentence` if the text before it is unfinished."""
        name = label.name
        if self.is_mapped(name) or label.is_marked:
            return True
        if _is_heading(name):
            return False
        if not label.is_spaced and (label.rest or not self._stand_alone):
            return is_plain_name(name) and (name in self._spaced or self._counts[name] > 1)
        if is_timed:
            return is_plain_name(name) or could_be_name(name)
        if in_sentence and self._has_capitals and name[0].islower() and self._counts[name] < 2:
            return False  # A wrapped line that happens to start with "things: a key".
        return is_plain_name(name) or self.knows(name)

    def doubt(self, label: Label, *, speaks: bool) -> str | None:
        """The note for a label that may have been judged wrongly."""
        name = label.name
        if speaks:
            speaks_once = self._counts[name] == 1 and self._labels >= _MANY_LABELS
            if speaks_once and not label.is_marked and not self.is_mapped(name) and without_aside(name) == name:
                return "given to someone who speaks only once, and may be just the words before a colon"
        elif label.is_spaced and (could_be_name(name) or _is_heading(name)):
            return "read as text, though it starts like a speaker's line; if it is one, put the name in --speakers"
        return None

    def is_mapped(self, name: str) -> bool:
        return bool(self._mapped) and not self._mapped.isdisjoint((exact(name), exact(without_aside(name))))


@lru_cache(maxsize=4096)
def could_be_name(name: str) -> bool:
    """True of display names such as `john smith` and `Sam's iPhone`, and false of most starts of sentences."""
    words = without_aside(name).replace("’", "'").split()
    is_prose = any(word in _SENTENCE_WORDS for word in words) or words[0].lower() in _SENTENCE_WORDS
    return is_plain_name(name) or (len(words) <= _MOST_WORDS and not is_prose and not _is_heading(name))


@lru_cache(maxsize=4096)
def is_plain_name(name: str) -> bool:
    """One word, or up to four with capitals, in a script that has them."""
    name = without_aside(name)
    if not name[0].isalpha() or _PUNCTUATION.search(name):
        return False
    first, *others = (word.lstrip('"“') or word for word in name.split())
    if not others or _NUMBERED.fullmatch(name):
        return True
    words = [first, *(word for word in others[:-1] if word not in _PARTICLES), others[-1]]
    return len(words) <= 4 and all(word[0].isalpha() and not word[0].islower() for word in words)


@lru_cache(maxsize=4096)
def _is_heading(name: str) -> bool:
    """True of `Note` and `Step 2`."""
    first, *others = without_aside(name).lower().split()
    is_number = len(others) == 1 and (others[0].isdigit() or others[0] in _SENTENCE_WORDS or not others[0].strip("ivx"))
    return first in _HEADINGS and (not others or is_number)
