"""The names that a game master introduces, known by their capitals."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pybrain.causal.cues import compile_cues
from pybrain.causal.extraction import Extraction
from pybrain.causal.words import narration, plain, without_directions
from pybrain.model.time_words import WEEKDAYS

_WORD = re.compile(r"[^\W\d_]+(?:['’-](?!(?:s|d|m|ll|re|ve|t)\b)[^\W\d_]+)*")
_AFTER_WORD = re.compile(r"[\w,] \Z")
_BEFORE_YOU = re.compile(r",?(?: as| what)? (?:you|your|make|roll)\b|['’]s turn")
_ADDRESSED = 2
"""Whom the narration calls "you" so often is a player's character."""


class FirstMention(NamedTuple):
    name: str
    line: int
    mentions: int


def introduced(extraction: Extraction) -> Iterator[FirstMention]:
    """In order, each name that the game master says in play before any player does, and not in a recap.

    A capital at the start of a sentence shows nothing, so a name has to stand inside one at least once.
    """
    texts = [without_directions(line.text) for line in extraction.lines]
    ordinary = {word for text in texts for word in _WORD.findall(text) if word.islower()}
    known = {word.title() for name in _people(extraction) for word in _WORD.findall(name)}
    known |= {day.title() for day in WEEKDAYS}
    first: dict[str, int] = {}
    mentions, sure, addressed = Counter[str](), set[str](), Counter[str]()
    for index, text in enumerate(texts):
        for name, is_inside, end in _capitalised(text, ordinary):
            first.setdefault(name, index)
            mentions.update({name, *name.split()})
            if is_inside:
                sure.add(name)
            if extraction.is_gm(extraction.lines[index].speaker) and _BEFORE_YOU.match(text, end):
                addressed[name] += name in narration(text)
    known |= {name for name, count in addressed.items() if count >= _ADDRESSED}
    cues = compile_cues(extraction.settings.cues)
    recaps = {index for index in set(first.values()) if cues.has(plain(narration(texts[index])), " $recap")}
    for name, index in first.items():
        words = {word for word in name.split() if word.lower() not in ordinary} or {name}
        if name in sure and not words <= known:
            known |= words
            is_in_play = extraction.mask.eligible[index] and index not in recaps
            if is_in_play and extraction.is_gm(extraction.lines[index].speaker):
                yield FirstMention(name, index, max(mentions[word] for word in words))


def _people(extraction: Extraction) -> set[str]:
    characters = (name for _, names in extraction.settings.actors for name in names)
    return {*characters, *(line.speaker for line in extraction.lines)}


def _capitalised(text: str, ordinary: set[str]) -> Iterator[tuple[str, bool, int]]:
    """Each run of capitalised words, whether it stands inside a sentence, and where it ends."""
    runs: list[list[re.Match[str]]] = []
    for word in _WORD.finditer(text):
        if not word[0][0].isupper() or word[0].isupper():
            continue
        if runs and text[runs[-1][-1].end() : word.start()] in (" ", "'s ", "’s "):
            runs[-1].append(word)
        elif _is_inside(word) or not (word[0].lower() in ordinary or word[0].endswith(("ing", "ly"))):
            runs.append([word])
    for run in runs:
        if len(run) > 1 or run[0][0].lower() not in ordinary:
            yield text[run[0].start() : run[-1].end()], len(run) > 1 or _is_inside(run[0]), run[-1].end()


def _is_inside(word: re.Match[str]) -> bool:
    return _AFTER_WORD.search(word.string, max(word.start() - 2, 0), word.start()) is not None
