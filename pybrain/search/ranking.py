"""Scores the records of some shards for one search. The score is a weighted sum of the signals in `Weights`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain.search.indexer import ALL_MARKS, NAME, TIME_WORDS
from pybrain.search.query import Search
from pybrain.search.shard import Counts, Integers, Mask, Shard
from pybrain.search.weights import Weights
from pybrain.search.words import Terms

Scores = NDArray[np.float32]

FEWEST = 500
"""A word's rarity is reckoned among at least so many records, or in a short chat it would count for nothing."""
WEEK = 8 * 24 * 3600 * 10**6
"""With a day to spare."""

_SAMPLE = slice(None, None, 61)


class Part(NamedTuple):
    """A shard in one search. None stands for all rows."""

    shard: Shard
    live: Mask | None
    """The rows that count at its moment. Only they lend their words."""
    wanted: Mask | None
    """Those of them that pass its filters."""
    likeness: Counts | None = None
    """The rows that are nearest to it in meaning, and by how much."""


class Hit(NamedTuple):
    score: float
    step: int
    part: Part
    row: int


class Ranking:
    """`size` is the number of records in all shards, and `periods` are the ticks of the local days that it names."""

    def __init__(self, search: Search, parts: Sequence[Part], size: int, periods: Sequence[range]) -> None:
        self._search = search
        self.parts = parts
        self._periods = periods
        sittings = sum(len(part.shard.talk.sitting_lengths) for part in parts)
        self._rarities: dict[Terms, tuple[float, float]] = {}
        for word in search.words:
            spreads = [part.shard.spread(word) for part in parts]
            if found := sum(len(spread.rows.places) for spread in spreads):
                in_sittings = sum(len(spread.sittings.places) for spread in spreads)
                self._rarities[word] = _rarity(found, max(size, FEWEST)), _rarity(in_sittings, sittings)
        self._topics = [word for word in self._rarities if word not in search.asides] or [*self._rarities]
        # The words of a long question would otherwise drown the other signals.
        self._scale = 1 / math.sqrt(sum(self._rarities[word][0] for word in self._topics) or 1)

    def best(self, weights: Weights, expected: int) -> Iterator[Hit]:
        """The best first, and of equals the newest. No more than the `expected` are sorted until they are asked for."""
        scored = [(part, self._sums(part, weights)) for part in self.parts]
        given, count = 0, max(expected, 1)
        while True:
            hits = [hit for part, sums in scored for hit in _top(part, *sums.leading(count), count)]
            yield from sorted(hits, key=lambda hit: hit[:2], reverse=True)[given:count]
            if len(hits) < count:
                return
            given, count = count, 4 * count

    def scores(self, part: Part, weights: Weights) -> tuple[Integers, Scores]:
        """The rows that are found, ascending, and their scores."""
        return self._sums(part, weights).all_found()

    def _sums(self, part: Part, weights: Weights) -> _Sums:
        talk = part.shard.talk
        sums = _Sums(part, weights, self._search.is_question)
        for word, (rarity, sitting_rarity) in self._rarities.items():
            sums.add_own(word, self._scale * rarity)
            if word in self._topics:
                sums.add_surroundings(word, self._scale * rarity, self._scale * sitting_rarity)
        if part.likeness is not None:
            sums.add_likeness(part.likeness)
        sums.add_speaker(self._search.speaker, 0.5 if self._search.names_others else 1)
        if self._periods:
            sums.add_dates(self._periods)
        scores = sums.rows
        scores += _gathered(sums.turns, talk.turns) * talk.dependence
        scores += _gathered(sums.sittings, talk.sittings)
        if self._search.is_question:  # These tell whether a line is likely to answer one.
            # Being short does not count against a line that has a word itself.
            scores += weights.length * talk.fullness * ((talk.fullness > 0) | ~sums.has_word)
            scores += _gathered(self._by_marks(weights), part.shard.rows.marks)
        return sums

    def _by_marks(self, weights: Weights) -> Scores:
        marks, search = np.arange(ALL_MARKS + 1), self._search
        for_name = weights.name + weights.asked_name * search.asks_name
        for_time = weights.time_words * search.asks_time
        return np.add(np.where(marks & TIME_WORDS, for_time, 0), np.where(marks & NAME, for_name, 0), dtype=np.float32)


class _Sums:
    """What the signals give to each row, turn and sitting of one part.

    `array[places] += x` adds once to a place that is named twice, so a word in two questions of a turn counts once.
    """

    def __init__(self, part: Part, weights: Weights, is_question: bool) -> None:
        self._shard, self._live, self._talk = part.shard, part.live, part.shard.talk
        self._wanted = part.wanted
        self._weights = weights
        self._is_question = is_question
        self.rows, self.found = np.zeros(part.shard.size, np.float32), np.zeros(part.shard.size, bool)
        self.has_word = np.zeros(part.shard.size, bool)
        self.turns = np.zeros(len(self._talk.turn_lengths), np.float32)
        self.reached = np.zeros(len(self.turns), bool)
        """The turns whose lines are found by their neighbours' words."""
        self.sittings = np.zeros(len(self._talk.sitting_lengths), np.float32)

    def all_found(self) -> tuple[Integers, Scores]:
        rows = np.flatnonzero(self._is_found(slice(None)))
        return rows, self.rows[rows]

    def leading(self, count: int) -> tuple[Integers, Scores]:
        """Some of `all_found`, among them the `count` best. None of those is below the `count` best of a sample."""
        if len(sample := self.rows[_SAMPLE][self._is_found(_SAMPLE)]) < count:
            return self.all_found()
        rows = np.flatnonzero(self.rows >= np.partition(sample, -count)[-count])
        rows = rows[self._is_found(rows)]
        return rows, self.rows[rows]

    def _is_found(self, rows: slice | Integers) -> Mask:
        talk = self._talk
        found: Mask = (
            self.found[rows] | self.has_word[rows] | (self.reached.take(talk.turns[rows]) & talk.is_line[rows])
        )
        return found if self._wanted is None else found & self._wanted[rows]

    def add_surroundings(self, word: Terms, rarity: float, sitting_rarity: float) -> None:
        weights, (_, turns, sittings, replies, around) = self._weights, self._shard.spread(word, self._live)
        self.turns[turns.places + 2] += weights.earlier * (rarity * turns.shares)
        self.turns[replies] += weights.question * rarity
        np.add.at(self.turns, around, np.float32(weights.around * rarity))
        self.sittings[sittings.places] += weights.sitting * sitting_rarity * sittings.shares
        self.reached[around if self._is_question else replies] = True

    def add_own(self, word: Terms, rarity: float) -> None:
        rows = self._shard.spread(word).rows
        self.rows[rows.places] += self._weights.own * rarity * rows.shares
        self.has_word[rows.places] = True

    def add_speaker(self, names: Sequence[Terms], share: float) -> None:
        if names:
            rows = np.concatenate([self._shard.find(terms).places for terms in names])
            self.rows[rows] += share * self._weights.speaker
            self.found[rows] = True

    def add_dates(self, periods: Sequence[range]) -> None:
        ticks = self._shard.local_ticks
        within, soon = (
            np.logical_or.reduce([(period.start <= ticks) & (ticks < period.stop + more) for period in periods])
            for more in (0, WEEK)
        )
        rows = np.flatnonzero(soon)
        self.rows[rows] += np.where(within[rows], self._weights.date, self._weights.after_date)
        if self._is_question:
            self.found |= soon & self._talk.is_line

    def add_likeness(self, likeness: Counts) -> None:
        weights, talk, (rows, amounts) = self._weights, self._talk, likeness
        self.rows[rows] += weights.meaning * amounts
        self.found[rows] = True
        by_sitting = np.zeros(len(self.sittings))
        np.maximum.at(by_sitting, talk.sittings[rows], amounts)
        self.sittings += weights.meaning_sitting * by_sitting


def _rarity(found: int, among: int) -> float:
    return math.log(1 + (among - found + 0.5) / (found + 0.5))


def _gathered(scores: Scores, places: Integers) -> Scores:
    """No place is out of range, and this mode is twice as quick as the one that checks."""
    return scores.take(places, mode="wrap")


def _top(part: Part, rows: Integers, scores: Scores, count: int) -> Iterator[Hit]:
    if len(rows) > count:
        kept = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        kept = kept[np.argsort(scores[kept], kind="stable")[-count:]]
        rows, scores = rows[kept], scores[kept]
    steps = part.shard.rows.steps[rows].tolist()
    return (Hit(score, step, part, row) for score, step, row in zip(scores.tolist(), steps, rows.tolist(), strict=True))
