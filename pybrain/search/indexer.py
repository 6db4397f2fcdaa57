"""From records to postings: their terms, and the little else of them that ranking needs."""

from __future__ import annotations

import re
import struct
from collections import defaultdict

from pybrain.core.context import tick_of
from pybrain.model.batch import Batch
from pybrain.model.periods import has_time_words
from pybrain.model.wording import describe
from pybrain.search.words import asks, search_words, spoken_by, terms_in
from pybrain.store.postings import Postings

_COLUMNS = ("step", "tick", "offset", "source", "speaker", "length", "marks")
_NAME = re.compile(r" [a-z]++ [A-Z][a-z]")
"""A capital inside a sentence. After a comma or a greeting it is mostly the person spoken to."""


LOCAL_TIME, QUESTION, TIME_WORDS, NAME, ALL_MARKS = 1, 2, 4, 8, 15
"""The bits of a record's marks."""


class PostingsBuilder:
    """For records of one shard, which has `before` rows already."""

    def __init__(self, shard: int, before: int) -> None:
        self.shard = shard
        self._before = before
        self._records: list[tuple[object, ...]] = []
        self._terms: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, steps: range, batch: Batch, rows: list[int]) -> None:
        timeless = Batch(batch.size, {name: column for name, column in batch.columns.items() if name != "time"})
        texts, offsets, sources, speakers = map(batch.column, ("text", "offset", "source", "speaker"))
        voices = {speaker: spoken_by(search_words(speaker or "")) for speaker in set(speakers)}
        uses = self._terms
        for number, row in enumerate(rows, self._before + len(self._records)):
            terms, speaker = terms_in(text := texts[row] or describe(timeless, row)), speakers[row]
            marks = LOCAL_TIME * batch.is_local(row) + (_marks(text) if speaker else 0)
            when = tick_of(batch, row), offsets[row] or 0
            self._records.append((steps[row], *when, sources[row], speaker, len(terms), marks))
            for term in (*terms, *voices[speaker]):
                uses[term].append(number)

    def postings(self) -> Postings:
        records = Batch(
            len(self._records), dict(zip(_COLUMNS, map(list, zip(*self._records, strict=True)), strict=False))
        )
        return Postings(records, {term: struct.pack(f"<{len(rows)}H", *rows) for term, rows in self._terms.items()})


def _marks(text: str) -> int:
    return QUESTION * asks(text) + TIME_WORDS * has_time_words(text) + NAME * bool(_NAME.search(text))
