"""The two indexes of words: that of prose and dialogue, and that of all other records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pybrain.core.view import View
from pybrain.model.batch import Batch
from pybrain.records import KINDS
from pybrain.store.log import EpisodicStore
from pybrain.store.postings import SHARD, Postings, PostingsTable, shard_of

if TYPE_CHECKING:
    from pybrain.search.indexer import PostingsBuilder
    from pybrain.search.shard import Shard

_OTHERS = tuple(name for name, kind in KINDS.items() if kind.searchable and name not in ("line", "unread"))


def prose_rows(batch: Batch) -> list[int]:
    """Of the records with a text of their own. One that was found in its parent's words has none."""
    cells = enumerate(zip(*map(batch.column, ("text", "parent", "span")), strict=True))
    return [row for row, (text, parent, span) in cells if text and not (parent and span)]


class TextView(View):
    """A `temporary` one is not in the file."""

    def __init__(self, log: EpisodicStore, *, prose: bool, temporary: bool = False) -> None:
        self.name = "text_prose" if prose else "text_other"
        self.title = "the index of prose" if prose else "the index of other records"
        self.kinds = ("text",) if prose else (*_OTHERS, "parent")
        self.version = None if temporary else 2
        # Indexing events as they come would slow a stream down, and a brain in memory may never be searched.
        self.is_eager = prose and not temporary and log.database.is_shared
        self.is_prose = prose
        self._table = PostingsTable(log.database, f"temp.{self.name}_own" if temporary else self.name)
        self._log = log
        self._erasures = log.erasures
        self._indexer: PostingsBuilder | None = None
        self._shards: dict[int, Shard] = {}

    def reset(self) -> None:
        self._table.create()
        self.reload(failed=True)

    def reload(self, *, failed: bool) -> None:
        self._table.reload()
        self._indexer = None
        if failed or self._erasures != self._log.erasures:
            self._shards, self._erasures = {}, self._log.erasures

    def take(self, steps: range, batch: Batch) -> None:
        if self._indexer and self._indexer.shard != shard_of(steps[0]):
            self.finish()
        if rows := self._rows(batch):
            from pybrain.search.indexer import PostingsBuilder

            stored = self._table.shards().get(number := shard_of(steps[0]), ())
            self._indexer = self._indexer or PostingsBuilder(number, sum(segment.size for segment in stored))
            self._indexer.add(steps, batch, rows)

    def finish(self) -> None:
        if indexer := self._indexer:
            self._indexer = None
            self._table.add(indexer.postings())

    def is_sound(self) -> bool:
        from pybrain.search.indexer import PostingsBuilder

        for number in range(shard_of(self.step) + 1):
            indexer = PostingsBuilder(number, 0)
            for steps, batch in self._log.batches(self.kinds, number * SHARD, min((number + 1) * SHARD, self.step)):
                indexer.add(steps, batch, self._rows(batch))
            fresh = indexer.postings()
            stored = Postings.join(map(self._table.whole, self._table.shards().get(number, ())))
            columns = fresh.records.columns.items()
            if stored.terms != fresh.terms or any(stored.records.column(name) != cells for name, cells in columns):
                return False
        return True

    def shards(self) -> Iterator[Shard]:
        """Each reads what it is asked for, and keeps that until it is written to."""
        from pybrain.search.shard import Shard

        for number, segments in self._table.shards().items():
            if (shard := self._shards.get(number)) is None or shard.segments != segments:
                shard = self._shards[number] = Shard(self._table, segments, shard, is_prose=self.is_prose)
            yield shard

    def _rows(self, batch: Batch) -> list[int]:
        if self.is_prose:
            return prose_rows(batch)
        cells = enumerate(zip(*map(batch.column, ("kind", "token", "text")), strict=True))
        worded = {row for row, (kind, token, text) in cells if text or (kind in _OTHERS and type(token) is not int)}
        return sorted(worded.difference(prose_rows(batch)))
