"""Scores the records of some shards for one search. The score is a weighted sum of the signals in `Weights`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain.search.indexer import ALL_MARKS, NAME, QUESTION, TIME_WORDS
from pybrain.search.query import Search
from pybrain.search.shard import LINE_TERMS, REACH, SITTING_TERMS, Counts, Integers, Mask, Shard
from pybrain.search.weights import Weights
from pybrain.search.words import Terms

Scores = NDArray[np.float32]

K1, B = 1.2, 0.5
"""Of BM25: how soon more uses of a word stop counting, and how much a text's length counts against them."""
FEWEST = 500
"""A word's rarity is reckoned among at least so many records, or in a short chat it would count for nothing."""
WEEK = 8 * 24 * 3600 * 10**6
"""With a day to spare."""

_AROUND = np.arange(-REACH, REACH + 1)[:, None]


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
        scored = [(part, *self.scores(part, weights)) for part in self.parts]
        given, count = 0, max(expected, 1)
        while given < sum(len(rows) for _, rows, _ in scored):
            hits = (hit for one in scored for hit in _top(*one, count))
            yield from sorted(hits, key=lambda hit: hit[:2], reverse=True)[given:count]
            given, count = count, 4 * count

    def scores(self, part: Part, weights: Weights) -> tuple[Integers, Scores]:
        """The rows that are found, ascending, and their scores."""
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
        scores += sums.turns.take(talk.turns) * talk.dependence
        scores += sums.sittings.take(talk.sittings)
        if self._search.is_question:  # These tell whether a line is likely to answer one.
            # Being short does not count against a line that has a word itself.
            scores += weights.length * talk.fullness * ((talk.fullness > 0) | ~sums.has_word)
            scores += self._by_marks(weights).take(part.shard.rows.marks)
        found = sums.found | sums.has_word | (sums.reached.take(talk.turns) & talk.is_line)
        rows = np.flatnonzero(found if part.wanted is None else found & part.wanted)
        return rows, scores.take(rows)

    def _by_marks(self, weights: Weights) -> Scores:
        marks, search = np.arange(ALL_MARKS + 1), self._search
        for_name = weights.name + weights.asked_name * search.asks_name
        for_time = weights.time_words * search.asks_time
        return np.add(np.where(marks & TIME_WORDS, for_time, 0), np.where(marks & NAME, for_name, 0), dtype=np.float32)


class _Sums:
    """What the signals give to each row, turn and sitting of one part.

    `array[places] += x` adds once to a place that is named twice, and so gives a word in two neighbours one share.
    """

    def __init__(self, part: Part, weights: Weights, is_question: bool) -> None:
        self._shard, self._live, self._talk = part.shard, part.live, part.shard.talk
        self._weights = weights
        self._is_question = is_question
        self.rows, self.found = np.zeros(part.shard.size, np.float32), np.zeros(part.shard.size, bool)
        self.has_word = np.zeros(part.shard.size, bool)
        self.turns = np.zeros(len(self._talk.turn_lengths), np.float32)
        self.reached = np.zeros(len(self.turns), bool)
        """The turns whose lines are found by their neighbours' words."""
        self.sittings = np.zeros(len(self._talk.sitting_lengths), np.float32)

    def add_surroundings(self, word: Terms, rarity: float, sitting_rarity: float) -> None:
        weights, talk = self._weights, self._talk
        rows, turns, sittings = self._shard.spread(word, self._live)
        in_turn = rarity * _saturated(turns, talk.turn_lengths, LINE_TERMS)
        replies = talk.turns[rows.places[self._shard.rows.marks[rows.places] & QUESTION > 0]] + 1
        around = (turns.places + _AROUND).ravel()
        self.turns[turns.places + 2] += weights.earlier * in_turn
        self.turns[replies] += weights.question * rarity
        self.turns[around] += weights.around * rarity
        in_sitting = _saturated(sittings, talk.sitting_lengths, SITTING_TERMS)
        self.sittings[sittings.places] += weights.sitting * sitting_rarity * in_sitting
        self.reached[around if self._is_question else replies] = True

    def add_own(self, word: Terms, rarity: float) -> None:
        rows = self._shard.find(word)
        self.rows[rows.places] += self._weights.own * rarity * _saturated(rows, self._shard.rows.lengths, LINE_TERMS)
        self.has_word[rows.places] = True

    def add_speaker(self, names: Sequence[Terms], share: float) -> None:
        if names:
            rows = np.concatenate([self._shard.find(terms).places for terms in names])
            self.rows[rows] += share * self._weights.speaker
            self.found[rows] = True

    def add_dates(self, periods: Sequence[range]) -> None:
        ticks = self._shard.rows.ticks + self._shard.rows.offsets * 10**6
        within, soon = (
            np.logical_or.reduce([(period.start <= ticks) & (ticks < period.stop + more) for period in periods])
            for more in (0, WEEK)
        )
        self.rows += self._weights.date * within + self._weights.after_date * (soon & ~within)
        self.found |= soon & self._talk.is_line & self._is_question

    def add_likeness(self, likeness: Counts) -> None:
        weights, talk, (rows, amounts) = self._weights, self._talk, likeness
        self.rows[rows] += weights.meaning * amounts
        self.found[rows] = True
        by_sitting = np.zeros(len(self.sittings))
        np.maximum.at(by_sitting, talk.sittings[rows], amounts)
        self.sittings += weights.meaning_sitting * by_sitting


def _rarity(found: int, among: int) -> float:
    return math.log(1 + (among - found + 0.5) / (found + 0.5))


def _saturated(counts: Counts, lengths: NDArray[Any], usual: int) -> Scores:
    shares: Scores = counts.uses / (counts.uses + K1 * (1 - B) + K1 * B / usual * lengths[counts.places])
    return shares


def _top(part: Part, rows: Integers, scores: Scores, count: int) -> Iterator[Hit]:
    if len(rows) > count:
        kept = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        kept = kept[np.argsort(scores[kept], kind="stable")[-count:]]
        rows, scores = rows[kept], scores[kept]
    steps = part.shard.rows.steps[rows].tolist()
    return (Hit(score, step, part, row) for score, step, row in zip(scores.tolist(), steps, rows.tolist(), strict=True))
