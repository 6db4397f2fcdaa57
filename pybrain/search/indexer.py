"""From records to postings: their terms, and the little else of them that ranking needs."""

from __future__ import annotations

import re
import struct
from collections import defaultdict
from enum import IntEnum

from pybrain.core.context import tick_of
from pybrain.model.batch import Batch
from pybrain.model.periods import has_time_words
from pybrain.model.wording import describe
from pybrain.search.words import asks, terms_in
from pybrain.store.postings import Postings

SPOKEN_BY = "@"
"""Before a term of a speaker's name. No text gives such a term."""

_COLUMNS = ("step", "tick", "source", "speaker", "length", "marks")
_NAME = re.compile(r"\b[a-z]++ [A-Z][a-z]")
"""A capital inside a sentence. After a comma or a greeting it is mostly the person spoken to."""


class Mark(IntEnum):
    LOCAL_TIME = 1
    QUESTION = 2
    TIME_WORDS = 4
    NAME = 8


class PostingsBuilder:
    """For records of one shard, which has `before` rows already."""

    def __init__(self, shard: int, before: int) -> None:
        self.shard = shard
        self._before = before
        self._records: list[tuple[object, ...]] = []
        self._terms: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, steps: range, batch: Batch, rows: list[int]) -> None:
        timeless = Batch(batch.size, {name: column for name, column in batch.columns.items() if name != "time"})
        texts, sources, speakers = map(batch.column, ("text", "source", "speaker"))
        for number, row in enumerate(rows, self._before + len(self._records)):
            terms, speaker = terms_in(text := texts[row] or describe(timeless, row)), speakers[row]
            marks = Mark.LOCAL_TIME * batch.is_local(row) + (_marks(text) if speaker else 0)
            self._records.append((steps[row], tick_of(batch, row), sources[row], speaker, len(terms), marks))
            for term in terms + [SPOKEN_BY + term for term in terms_in(speaker or "")]:
                self._terms[term].append(number)

    def postings(self) -> Postings:
        records = Batch(
            len(self._records), dict(zip(_COLUMNS, map(list, zip(*self._records, strict=True)), strict=False))
        )
        return Postings(records, {term: struct.pack(f"<{len(rows)}H", *rows) for term, rows in self._terms.items()})


def _marks(text: str) -> int:
    return Mark.QUESTION * asks(text) + Mark.TIME_WORDS * has_time_words(text) + Mark.NAME * bool(_NAME.search(text))
