"""One search through the shards of the indexes: which of them it needs, and which of their rows may be found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pybrain.core.context import Context
from pybrain.model.names import loose
from pybrain.model.periods import Period, periods_asked
from pybrain.model.times import EARLIEST, TICK_OFFSET, from_micros, to_micros
from pybrain.search.indexer import LOCAL_TIME
from pybrain.search.query import read_search
from pybrain.search.ranking import Hit, Part, Ranking
from pybrain.search.shard import Counts, Mask, Shard
from pybrain.search.weights import BY_WORDS, WITH_MEANING
from pybrain.search.words import Terms
from pybrain.vectors import nearest_dot

if TYPE_CHECKING:
    from pybrain.search.meanings import MeaningView

NEAREST = 500
"""How many records are found by their meaning."""
_YEARS = 50
"""A date without a year is looked for in so many of the latest."""


class Filters(NamedTuple):
    """`since` is the first step or time that passes, and `until` the first that no longer does."""

    since: int | datetime | None = None
    until: int | datetime | None = None
    source: str | None = None
    speaker: str | None = None


UNFILTERED = Filters()


class Retrieved(NamedTuple):
    step: int
    hit: Hit

    @property
    def before(self) -> int | None:
        """For a line of dialogue, the step of the one before it, if that counts."""
        return _beside(self.hit, -1)

    @property
    def after(self) -> int | None:
        return _beside(self.hit, 1)


class Searcher:
    """Its methods are for work in a transaction. With `meanings`, it also goes by those."""

    def __init__(self, text: str, shards: Sequence[Shard], meanings: MeaningView | None) -> None:
        self._text = text
        self._shards = shards
        self._meanings = meanings

    def find(self, context: Context, expected: int, filters: Filters = UNFILTERED) -> Iterator[Retrieved]:
        """The best first, each passage once. It is quickest if about `expected` are taken."""
        seen = set()
        for hit in self.ranking(context, filters).best(WITH_MEANING if self._meanings else BY_WORDS, expected):
            page, row = context.log.locate(step := hit.step)
            if page.cell("parent", row) and page.cell("span", row):  # It was found in the words of that record.
                page, row = context.log.locate(step := page.cell("parent", row))
            # A sentence is one passage, however many records it gave.
            passage = tuple(page.cell(name, row) for name in ("source", "line", "speaker", "text"))
            if (key := passage if passage[1] and passage[3] else step) not in seen:
                seen.add(key)
                yield Retrieved(step, hit)

    def ranking(self, context: Context, filters: Filters = UNFILTERED) -> Ranking:
        periods = self._periods(context)
        search = read_search(self._text, context.names, (period.text for period in periods), self._is_indexed)
        terms, is_broad = (*search.words, *search.speaker), bool(periods or self._meanings)
        needed = (one for one in self._shards if (is_broad and one.is_prose) or any(_has(one, word) for word in terms))
        parts = [_part(shard, context, filters) for shard in needed]
        if self._meanings:
            parts = _with_likeness(parts, self._meanings, search.topic(self._text))
        ticks = [range(*(_tick(end.replace(tzinfo=None)) for end in (one.start, one.end))) for one in periods]
        return Ranking(search, parts, sum(shard.size for shard in self._shards), ticks)

    def _is_indexed(self, terms: Terms) -> bool:
        return any(_has(shard, terms) for shard in self._shards if shard.is_prose)

    def _periods(self, context: Context) -> tuple[Period, ...]:
        """The asker's clock is taken to be that of the latest line."""
        now = context.log.now() if context.moment.time is None else context.moment.time
        year = from_micros(now).year
        if not periods_asked(self._text, from_micros(now), range(year, year + 1)):
            return ()
        prose = [shard.rows for shard in self._shards if shard.is_prose]
        ticks = [int(tick) for rows in prose for tick in (rows.ticks.min(), rows.ticks.max())]
        years = [from_micros(max(tick - TICK_OFFSET, EARLIEST)).year for tick in ticks] or [year]
        local = from_micros(now, int(prose[-1].offsets[-1]) if prose else None)
        return periods_asked(self._text, local, range(min(years), max(years) + 1)[-_YEARS:])


def _has(shard: Shard, terms: Terms) -> bool:
    return len(shard.find(terms).places) > 0


def _tick(time: datetime) -> int:
    return to_micros(time) + TICK_OFFSET


def _part(shard: Shard, context: Context, filters: Filters) -> Part:
    rows, live = shard.rows, None
    if not context.is_whole or context.corrections.retracts(rows.steps[0], rows.steps[-1], context.moment.known):
        live = context.counts_each(rows.steps, rows.ticks, rows.marks & LOCAL_TIME > 0)
    tests: list[Mask] = [] if live is None else [live]
    for bound, passes in ((filters.since, np.greater_equal), (filters.until, np.less)):
        if bound is not None:
            tests.append(passes(rows.ticks, _tick(bound)) if isinstance(bound, datetime) else passes(rows.steps, bound))
    if filters.source is not None:
        tests.append(rows.sources.where(lambda name: name == filters.source))
    if (speaker := filters.speaker) is not None:
        names = context.names
        aliases = (other for name in names.aliased(speaker) for other in names.group(names.canonical(name)))
        meant = set(map(loose, (speaker, *aliases)))
        tests.append(rows.speakers.where(lambda name: name is not None and loose(name) in meant))
    return Part(shard, live, np.logical_and.reduce(tests) if tests else None)


def _with_likeness(parts: list[Part], meanings: MeaningView, text: str) -> list[Part]:
    """By how much the nearest records are nearer than the next, in their own spread: models' cosines differ widely."""
    nearest, vector = {}, meanings.embedder.embed([text])[0]
    for index, part in enumerate(parts):
        if part.shard.is_prose:
            matrix = meanings.matrix(part.shard.rows.steps)
            rows = np.arange(len(matrix)) if part.wanted is None else np.flatnonzero(part.wanted)
            best, products = nearest_dot(matrix if len(rows) == len(matrix) else matrix[rows], vector, NEAREST)
            nearest[index] = rows[best], products
    top = np.sort(np.concatenate([[0], *(products for _, products in nearest.values())]))[-NEAREST:]
    floor, spread = max(top[0], 0), max(top.std(), 1)
    for index, (rows, products) in nearest.items():
        kept = products > floor
        parts[index] = parts[index]._replace(likeness=Counts(rows[kept], (products[kept] - floor) / spread))
    return parts


def _beside(hit: Hit, offset: int) -> int | None:
    shard, live = hit.part.shard, hit.part.live
    if not shard.talk.is_line[hit.row] or (row := shard.talk.beside(hit.row, offset)) is None:
        return None
    return int(shard.rows.steps[row]) if live is None or live[row] else None
