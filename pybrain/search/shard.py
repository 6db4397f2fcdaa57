"""One shard of an index as arrays, with a row for each record: where the words are, and who spoke when."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain.model.arrays import coded, joined
from pybrain.model.batch import Batch
from pybrain.model.columns import Coded
from pybrain.search.indexer import QUESTION
from pybrain.search.words import Terms
from pybrain.store.postings import PostingsTable, Segment

Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

REACH = 2
"""How many turns on each side of a line may lend it their words."""

K1, B = 1.2, 0.5
"""Of BM25: how soon more uses of a word stop counting, and how much a text's length counts against them."""
LINE_TERMS, SITTING_TERMS = 20, 500
"""The usual lengths. They are fixed, so that shards need not know of each other."""

_AROUND = np.arange(-REACH, REACH + 1)[:, None]
_PAUSE = 6 * 3600 * 10**6
"""A silence of this many microseconds ends a conversation."""
_TURN_TERMS = 60
_SITTING_TURNS = 48
"""Longer ones are cut into pieces, since they are no longer about one thing."""
_PROSE_DEPENDENCE = 0.4
"""A written sentence says more of its own subject than a line of dialogue does."""
_KEPT_WORDS = 4096


class Counts(NamedTuple):
    """The rows, turns or sittings that have a word, ascending, and how often each has it."""

    places: Integers
    uses: NDArray[Any]

    @classmethod
    def of(cls, places: NDArray[Any], uses: NDArray[Any] | None = None) -> Counts:
        """From places in any order, each of which stands for its `uses`, or for one."""
        order = np.argsort(places, kind="stable")
        places = places[order].astype(np.int64)
        starts = np.flatnonzero(_changes(places))
        return cls(places[starts], np.add.reduceat(np.ones(len(places)) if uses is None else uses[order], starts))


class Shares(NamedTuple):
    """The same places, each with its share of the most that a word can count, by BM25."""

    places: Integers
    shares: NDArray[Any]

    @classmethod
    def of(cls, counts: Counts, lengths: NDArray[Any], usual: int) -> Shares:
        places, uses = counts
        return cls(places, uses / (uses + K1 * (1 - B) + K1 * B / usual * lengths[places]))


class Spread(NamedTuple):
    rows: Shares
    turns: Shares
    sittings: Shares
    replies: Integers
    """The turns that follow a question with the word."""
    around: Integers
    """The turns within `REACH` of one with it."""


class _Columns(NamedTuple):
    steps: Integers
    ticks: Integers
    offsets: Integers
    """The seconds by which the speaker's clock was ahead of UTC."""
    lengths: Integers
    marks: Integers
    sources: Coded
    speakers: Coded

    @classmethod
    def of(cls, records: Batch) -> _Columns:
        numbers = (np.array(records.column(name), np.int64) for name in ("step", "tick", "offset", "length", "marks"))
        return cls._make([*numbers, coded(records.column("source")), coded(records.column("speaker"))])

    @classmethod
    def join(cls, parts: Sequence[_Columns]) -> _Columns:
        *numbers, sources, speakers = zip(*parts, strict=True)
        return cls._make([*map(np.concatenate, numbers), joined(sources), joined(speakers)])


class Conversations:
    """A conversation is a source's prose, in the order of time, up to a long pause. Its pieces are sittings.

    A turn is a run of lines by one speaker, or one record of any other kind. Turns are numbered with gaps between
    conversations, so that the numbers within `REACH` of one are its neighbours or unused.
    """

    def __init__(self, rows: _Columns, *, is_prose: bool) -> None:
        self.is_line = rows.speakers.where(bool)
        self.order = order = np.lexsort((rows.ticks, rows.sources.codes))
        ticks, lengths = rows.ticks[order], rows.lengths[order]
        opens = _changes(rows.sources.codes[order]) | (np.diff(ticks, prepend=ticks[0]) >= _PAUSE) | (not is_prose)
        runs = opens | _changes(rows.speakers.codes[order]) | ~self.is_line[order]
        turns = runs | _changes(_since(runs, np.cumsum(lengths) - lengths) // _TURN_TERMS)
        sittings = opens | _changes(_since(opens, np.cumsum(turns)) // _SITTING_TURNS)
        self.ranks, self.turns, self.sittings = np.empty((3, len(order)), np.int64)
        self.ranks[order] = np.arange(len(order))
        self.turns[order] = np.cumsum(turns + REACH * opens) - 1
        self.sittings[order] = np.cumsum(sittings) - 1
        self.turn_lengths = np.bincount(self.turns, rows.lengths, self.turns[order[-1]] + REACH + 1)
        self.sitting_lengths = np.bincount(self.sittings, rows.lengths)
        fullness = np.log((np.minimum(rows.lengths, _TURN_TERMS) + 1) / (LINE_TERMS + 1))
        self.fullness = fullness.astype(np.float32) * self.is_line
        """How much a line says, up to a limit. It is 0 at the usual length, and for any other record."""
        self.dependence = np.where(self.is_line, np.float32(1), np.float32(_PROSE_DEPENDENCE))
        """How much the words of its neighbours count for a row."""

    def beside(self, row: int, offset: int) -> int | None:
        """The row just before (-1) or after (1) in its conversation."""
        if not 0 <= (rank := self.ranks[row] + offset) < len(self.order):
            return None
        return int(other) if abs(self.turns[other := self.order[rank]] - self.turns[row]) <= 1 else None


class Shard:
    """It takes over what the `earlier` state of the shard had read of the segments that are still there."""

    def __init__(
        self, table: PostingsTable, segments: tuple[Segment, ...], earlier: Shard | None, *, is_prose: bool
    ) -> None:
        self.segments = segments
        self.size = sum(segment.size for segment in segments)
        self.is_prose = is_prose
        self._found: dict[Terms, Counts] = {}
        self._spreads: dict[Terms, Spread] = {}
        self._table = table
        read = earlier._read if earlier else {}
        self._read: dict[Segment, _Columns] = {segment: read[segment] for segment in segments if segment in read}

    @cached_property
    def rows(self) -> _Columns:
        self._read |= {one: _Columns.of(self._table.records(one)) for one in self.segments if one not in self._read}
        return _Columns.join([self._read[segment] for segment in self.segments])

    @cached_property
    def local_ticks(self) -> Integers:
        """By the speakers' own clocks."""
        return self.rows.ticks + self.rows.offsets * 10**6

    @cached_property
    def talk(self) -> Conversations:
        return Conversations(self.rows, is_prose=self.is_prose)

    def find(self, terms: Terms) -> Counts:
        """The rows that have all of the terms."""
        if (found := self._found.get(terms)) is None:
            if len(self._found) == _KEPT_WORDS:
                self._found, self._spreads = {}, {}
            stored = (b"".join(self._table.rows(segment, term) for segment in self.segments) for term in terms)
            found = self._found[terms] = reduce(_in_both, (Counts.of(np.frombuffer(rows, "<u2")) for rows in stored))
        return found

    def spread(self, terms: Terms, live: Mask | None = None) -> Spread:
        """Where a word is, among all rows or the `live` ones."""
        if (spread := self._spreads.get(terms)) is None:
            spread = self._spreads[terms] = self._spread_of(self.find(terms))
        if live is None or (kept := live[spread.rows.places]).all():
            return spread
        return self._spread_of(Counts(spread.rows.places[kept], self.find(terms).uses[kept]))

    def _spread_of(self, rows: Counts) -> Spread:
        talk = self.talk
        turns, sittings = (Counts.of(unit[rows.places], rows.uses) for unit in (talk.turns, talk.sittings))
        around = np.zeros(len(talk.turn_lengths), bool)
        around[turns.places + _AROUND] = True
        return Spread(
            Shares.of(rows, self.rows.lengths, LINE_TERMS),
            Shares.of(turns, talk.turn_lengths, LINE_TERMS),
            Shares.of(sittings, talk.sitting_lengths, SITTING_TERMS),
            talk.turns[rows.places[self.rows.marks[rows.places] & QUESTION > 0]] + 1,
            np.flatnonzero(around),
        )


def _in_both(one: Counts, other: Counts) -> Counts:
    places, here, there = np.intersect1d(one.places, other.places, assume_unique=True, return_indices=True)
    return Counts(places, np.minimum(one.uses[here], other.uses[there]))


def _changes(values: NDArray[Any]) -> Mask:
    """Where a value is not the one before it."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes


def _since(starts: Mask, totals: Integers) -> Integers:
    """How much a running total has grown since the last start."""
    grown: Integers = totals - np.maximum.accumulate(totals * starts)
    return grown
