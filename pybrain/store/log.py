"""The append-only log: records in checksummed blocks, read a page at a time."""

from __future__ import annotations

import os
import time
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from datetime import datetime
from itertools import chain, count
from typing import Any, Self, TypeAlias

from pybrain.errors import InputError, StoreError
from pybrain.model.answer import Evidence
from pybrain.model.batch import FIELDS, PAGE, STAMPS, Batch, page_of, steps_of
from pybrain.model.columns import Coded, bounds
from pybrain.model.files import source_of
from pybrain.model.findings import Findings
from pybrain.model.times import EARLIEST, LATEST, from_micros, to_micros
from pybrain.model.validation import as_entry, clean
from pybrain.model.values import checked_step, checked_text, wrong_type
from pybrain.model.wording import describe
from pybrain.records import KINDS, Entry, Record
from pybrain.store import blocks, migration
from pybrain.store.checksums import checksum
from pybrain.store.database import Database
from pybrain.store.sources import SourceTable

Clock: TypeAlias = Callable[[], datetime]

APPENDED = "appended"
"""The source of records that are given none."""

_FLAGGED = ("parent", "text")
# A block's `kinds` has a bit for each of those columns that it uses, and one for each kind of record in it.
_BITS = {name: 1 << bit for bit, name in enumerate((*_FLAGGED, *KINDS))}
_MERGE_EVERY = 64
_CACHE_BYTES = 256 << 20
_JOINED_PAGES = 1024
_INSERT = "INSERT INTO log VALUES (?, ?, ?, ?, ?)"
_SELECT = "SELECT * FROM log WHERE first BETWEEN ? AND ? ORDER BY first"


class EpisodicStore:
    """The log of a brain, in the file at `path` or in memory. Steps count from 1, and `clock` times the writes.

    `append`, `get`, `get_many`, `get_range`, `column`, `span` and `len` are each one transaction. The methods on
    pages and batches are for work that `database` is running.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, read_only: bool = False, clock: Clock | None = None
    ) -> None:
        if clock is not None and not callable(clock):
            raise wrong_type("the clock", "a function that returns a datetime", clock)
        self._clock = clock
        self.database = Database(path, read_only=read_only)
        self.extents = SourceTable(self.database)
        self.last = 0
        self.erasures = 0
        """How often the log has been rewritten by an erasure, the one thing that changes a written step."""
        self.last_written = EARLIEST
        self.latest_time = EARLIEST
        """The greatest time that any record gives."""
        self._kinds: list[int] = []
        """For each page, the bits of all its blocks."""
        self._pages: dict[int, Batch] = {}
        self._weights: dict[int, int] = {}
        self._weight = 0
        self.database.watch(self.refresh)
        try:
            if self.database.inspect(migration.is_due, self.database):
                self.database.prepare(self._migrate)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def __len__(self) -> int:
        return self.database.read(lambda: self.last)

    def append(self, record: Record | Entry, *, source: str = APPENDED) -> int:
        """Write one record, and return its step."""
        batch = clean(Batch.of_entries([as_entry(record)]), Findings(source))
        return self.database.write(self._add_alone, batch, checked_text(source, "the source")).start

    def get(self, step: int) -> Entry:
        return self.get_many([step])[0]

    def get_many(self, steps: Iterable[int]) -> list[Entry]:
        return self.database.read(lambda: [self.entry(step) for step in steps])

    def get_range(self, first: int, last: int) -> list[Entry]:
        """The entries from `first` to `last`, both included, as far as the log has them."""
        first, last = max(checked_step(first), 1), checked_step(last)
        return self.database.read(lambda: [self.entry(step) for step in range(first, min(last, self.last) + 1)])

    def column(self, field: str) -> list[Any]:
        """One field of every record, named as in an export, or None where it has none. Step 1 is at position 0."""
        if field != "kind" and not any(field in fields for fields in FIELDS.values()):
            raise InputError(f"no record has a field {field!r}")
        pages = self.database.read(lambda: [page.column(field) for _, page in self.batches(KINDS, columns=(field,))])
        if field in ("time", *STAMPS):
            return [None if time is None else from_micros(time) for page in pages for time in page]
        return list(chain.from_iterable(pages))

    def span(self, source: str) -> range:
        """The steps from a source's first to its last, among which may be other sources'. Empty if there is none."""
        return self.database.read(self.extent, checked_text(source, "the source"))

    def entry(self, step: int) -> Entry:
        if not 1 <= (step := checked_step(step)) <= self.last:
            raise InputError(f"there is no step {step}: the log has {self.last:,}")
        page, row = self.locate(step)
        return page.entry(row, step)

    def cite(self, step: int) -> Evidence:
        number, row = divmod(step - 1, PAGE)
        page = self._pages.get(number) or self.page(number)
        columns = page.columns
        line = columns["line"][row] if "line" in columns else None
        source = columns["source"][row] if "source" in columns else None
        speaker = columns["speaker"][row] if "speaker" in columns else None
        time = columns["time"][row] if "time" in columns else None
        if time is not None:
            time = from_micros(time, columns["offset"][row] if "offset" in columns else None)
        return Evidence(step, source or "", line, describe(page, row), speaker, time)

    def now(self) -> int:
        """The clock's time. It never runs backwards past a write."""
        if self._clock is None:
            return max(time.time_ns() // 1000, self.last_written)
        now: object = self._clock()
        if not isinstance(now, datetime) or now.utcoffset() is None or not EARLIEST <= to_micros(now) <= LATEST:
            raise wrong_type("the clock's time", "a datetime with a zone", now)
        return max(to_micros(now), self.last_written)

    def local_now(self) -> datetime:
        """In the clock's zone."""
        now = from_micros(self.now())
        return now if self._clock is None else now.astimezone(self._clock().tzinfo)

    def locate(self, step: int) -> tuple[Batch, int]:
        """The page that holds a step, and its row there."""
        number, row = divmod(step - 1, PAGE)
        return self._pages.get(number) or self.page(number), row

    def cell(self, step: int, column: str) -> Any:
        page, row = self.locate(step)
        return page.cell(column, row)

    def tick(self, step: int) -> int:
        page, row = self.locate(step)
        return page.tick(row)

    def last_written_by(self, moment: int) -> int:
        """The last step that was written up to that time, or in format 1, which kept no such times."""
        return bisect_right(range(1, self.last + 1), moment, key=self._written)

    def page(self, number: int) -> Batch:
        """A whole page, which is kept in memory for the next use. It must not be changed."""
        if (page := self._pages.get(number)) is None:
            page, stored = self._load(number, None)
            self._keep(number, page, stored)
        return page

    def scan(self, number: int, columns: Container[str] | None = None) -> Batch:
        """A page with at least these columns. For passes over the log: only the last page stays in memory."""
        if number in self._pages or number == page_of(self.last + 1):
            return self.page(number)
        return self._load(number, columns)[0]

    def pages_with(self, kinds: Collection[str], first: int = 1, last: int | None = None) -> list[int]:
        """The pages around these steps that may hold one of `kinds`, or a record with a "parent" or a "text"."""
        bits, start = sum(map(_BITS.__getitem__, kinds)), max(page_of(first), 0)
        pages = self._kinds[start : None if last is None else page_of(last) + 1]
        return [number for number, found in enumerate(pages, start) if found & bits]

    def batches(
        self,
        kinds: Collection[str],
        after: int = 0,
        last: int | None = None,
        columns: Container[str] | None = None,
        *,
        as_arrays: bool = False,
    ) -> Iterator[tuple[range, Batch]]:
        """The steps in `(after, last]` and their records, a page at a time, less pages with none of the `kinds`.

        With `as_arrays`, the columns are `Coded` and `Integers` where the file has them so.
        """
        last = self.last if last is None else min(last, self.last)
        for number in self.pages_with(kinds, after + 1, last):
            part = slice(max(after - number * PAGE, 0), last - number * PAGE)
            if steps := steps_of(number)[part]:
                page = self._load(number, columns, as_arrays=True)[0] if as_arrays else self.scan(number, columns)
                yield steps, page.slice(part.start, part.stop)

    def joined_batches(
        self, kinds: Collection[str], after: int, last: int, columns: Container[str] | None
    ) -> Iterator[tuple[range, Batch]]:
        """`batches`, but successive pages of undated integer tokens are one, with only `kind` and `token`."""
        from pybrain.model.arrays import token_batch

        for number in self.pages_with(kinds, after + 1, last):
            after = max(after, number * PAGE)
            if after == number * PAGE and (tokens := self._bare_tokens(number, last)):
                yield range(after + 1, after + 1 + len(tokens)), token_batch(tokens)
                after += len(tokens)
            elif after < (end := min((number + 1) * PAGE, last)):
                yield from self.batches(kinds, after, end, columns)
                after = end

    def entries_of(self, kinds: Collection[str], after: int = 0) -> Iterator[Entry]:
        for steps, batch in self.batches(kinds, after):
            yield from (batch.entry(row, steps[row]) for row, kind in enumerate(batch.columns["kind"]) if kind in kinds)

    def known_source(self, source: str | os.PathLike[str]) -> str:
        """The name of a source that is given by its name, or by any path to its file."""
        name = checked_text(os.fspath(source) if isinstance(source, os.PathLike) else source, "the source")
        return name if "\0" in name or self.extent(name) else self.extents.source_at(source_of(name)) or name

    def sources(self) -> list[str]:
        return self.extents.names()

    def extent(self, source: str) -> range:
        """The steps from the source's first to its last. Other sources may have steps in between."""
        return self.extents.extent(source)

    def batches_from(self, source: str, first: int = 1) -> Iterator[tuple[list[int], Batch]]:
        """The source's records from step `first` on, and their steps."""
        extent = self.extents.extent(source)
        for number in range(page_of(max(extent.start, first)), page_of(extent.stop - 1) + 1):
            steps, names = steps_of(number), self.scan(number, ("source",)).column("source")
            if rows := [row for row, name in enumerate(names) if name == source and steps[row] >= first]:
                page = self.scan(number)
                yield [steps[row] for row in rows], page if len(rows) == PAGE else page.select(rows)

    def add(self, batch: Batch, source: str | None = None, written: int | None = None) -> range:
        """Append a clean batch. Without a `source`, or the time that it is `written`, its own columns say."""
        steps = range(self.last + 1, self.last + 1 + batch.size)
        if not steps:
            return steps
        if source is None:
            self.extents.note_all(batch, steps)
        else:
            self.extents.note(source, steps[0], steps[-1])
        # Whole pages share the columns that are the same throughout, which spares memory and the garbage collector.
        same: dict[str, list[Any]] = {} if source is None else {"source": [source] * min(batch.size, PAGE)}
        if written is not None:
            same["written"] = [written] * min(batch.size, PAGE)
        self._note_times(batch, batch.cell("written", -1) if written is None else written)
        if len(batch.kinds()) == 1:
            same["kind"] = list(batch.columns["kind"][:PAGE])
        varying = Batch(batch.size, {name: column for name, column in batch.columns.items() if name not in same})
        is_uniform = (
            "kind" in same and isinstance(batch.columns["kind"], Coded) and batch.columns.keys().isdisjoint(_FLAGGED)
        )
        while (start := self.last + 1 - steps.start) < batch.size:
            if is_uniform and not self.last % PAGE and batch.size - start >= PAGE:
                self._add_pages(same, varying.slice(start, batch.size))
                continue
            part = varying.slice(start, start + PAGE - self.last % PAGE)
            shared = same if part.size == PAGE else {name: column[: part.size] for name, column in same.items()}
            self._add_to_page(Batch(part.size, {**shared, **part.columns}))
        self._save_end()
        return steps

    def rewrite(self, number: int, page: Batch) -> None:
        """Store a page as one block, in place of those that held it."""
        steps = steps_of(number)
        self.database.execute("DELETE FROM log WHERE first BETWEEN ? AND ?", (steps[0], steps[-1]))
        self._kinds[number] = 0
        self._insert(steps[0], page)
        self._drop(number)
        self._save_end()

    def place_undated(self, after: int = 0) -> None:
        """For records of format 1 past step `after`, which no view has read yet."""
        retractions = self.entries_of(("retraction",))
        for steps, page in migration.placed_pages(self.batches(KINDS), retractions, after, now := self.now()):
            self.rewrite(page_of(steps[0]), page)
            self._note_times(page, now)

    def recount_times(self) -> None:
        self.latest_time = EARLIEST
        for _, batch in self.batches(KINDS, columns=("time",)):
            self._note_times(batch)

    def refresh(self, failed: bool) -> None:
        erasures = self.database.setting("erasures") or 0
        kept = 0 if failed or erasures != self.erasures else page_of(self.last + 1)
        for number in [kept] if kept else list(self._pages):
            self._drop(number)
        del self._kinds[kept:]
        self.erasures, self.last = erasures, kept * PAGE
        self.last_written, self.latest_time = self.database.setting("times") or (EARLIEST, EARLIEST)
        for first, size, kinds in self.database.execute(
            "SELECT first, size, kinds FROM log INDEXED BY log_kinds WHERE first > ? ORDER BY first", (self.last,)
        ):
            if first != self.last + 1 or type(size) is not int or type(kinds) is not int or not 0 < size <= PAGE:
                break
            self._note_kinds(first, kinds)
            self.last += size
        last, expected = self.database.setting("log") or (0, checksum())
        if (last, expected) != (self.last, checksum(*self._kinds)):
            raise self.database.damaged(f"after step {self.last}" if self.last < last else "in the index of its log")

    def _add_alone(self, batch: Batch, source: str) -> range:
        if self.database.setting("views") is not None:
            raise StoreError(f"{self.database.name}: it is the log of a Brain, and must be written through that")
        return self.add(batch, source, self.now())

    def _migrate(self) -> None:
        if migration.is_due(self.database):  # Another process may have been quicker.
            migration.upgrade_schema(self.database)
            self.recount_times()
            self.place_undated()

    def _written(self, step: int) -> int:
        written: int | None = self.cell(step, "written")
        return EARLIEST if written is None else written

    def _note_times(self, batch: Batch, written: int | None = None) -> None:
        times = batch.columns.get("time", ())
        given = [time for time in times if time is not None] if None in times else times
        self.latest_time = max(self.latest_time, bounds(given)[1] if given else EARLIEST)
        self.last_written = max(self.last_written, EARLIEST if written is None else written)
        self.database.set("times", (self.last_written, self.latest_time))

    def _add_pages(self, same: dict[str, list[Any]], varying: Batch) -> None:
        """All the whole pages of a batch of one kind, in one statement. None of them is kept in memory."""
        self._drop(page_of(self.last + 1))
        kinds, pages = _BITS[same["kind"][0]], varying.size // PAGE
        encoded = zip(count(self.last + 1, PAGE), blocks.encode_pages(same, varying))
        rows = ((first, PAGE, kinds, block_checksum(first, PAGE, kinds, data), data) for first, data in encoded)
        self.database.execute_many(_INSERT, rows)
        self._kinds += [kinds] * pages
        self.last += PAGE * pages

    def _add_to_page(self, part: Batch) -> None:
        """Small writes are blocks of their own, so that they stay cheap, and are merged now and then."""
        number, filled = divmod(self.last, PAGE)
        if not filled:
            stored = self._insert(self.last + 1, part)
            self._drop(number)
            # Tokens and facts are soon read again, for their indexes. Events are replayed faster once decoded.
            if part.size == PAGE and self._weight < _CACHE_BYTES // 4 and not self._kinds[number] & _BITS["event"]:
                self._keep(number, part, stored)
        elif filled // _MERGE_EVERY != (filled + part.size) // _MERGE_EVERY:
            self.rewrite(number, Batch.join([self.page(number), part]))
        else:
            self.page(number).extend(part)
            self._insert(self.last + 1, part)
        self.last += part.size

    def _save_end(self) -> None:
        self.database.set("log", (self.last, checksum(*self._kinds)))

    def _insert(self, first: int, block: Batch) -> int:
        """Returns the bytes that it takes."""
        data = blocks.encode(block)
        used = [name for name in _FLAGGED if any(block.columns.get(name, ()))]
        kinds = sum(map(_BITS.__getitem__, (*used, *block.kinds())))
        row = first, block.size, kinds, block_checksum(first, block.size, kinds, data), data
        self.database.execute(_INSERT, row)
        self._note_kinds(first, kinds)
        return len(data)

    def _note_kinds(self, first: int, kinds: int) -> None:
        if page_of(first) == len(self._kinds):
            self._kinds.append(kinds)
        else:
            self._kinds[page_of(first)] |= kinds

    def _load(self, number: int, columns: Container[str] | None, *, as_arrays: bool = False) -> tuple[Batch, int]:
        """A page, and the bytes that it takes in the file."""
        steps = steps_of(number)
        parts, step, stored = [], steps.start, 0
        for first, size, kinds, crc, data in self.database.execute(_SELECT, (steps[0], steps[-1])).fetchall():
            if first != step or not is_sound_block(first, size, kinds, crc, data):
                break
            parts.append((blocks.decode_arrays if as_arrays else blocks.decode)(data, size, columns))
            step, stored = step + size, stored + len(data)
        if step != min(steps.stop, self.last + 1):
            raise self.database.damaged(f"at step {step}")
        return Batch.join(parts), stored

    def _bare_tokens(self, number: int, last: int) -> array[int] | None:
        """The tokens of whole pages from this one on, while their integers have one width. `_load` reports damage."""
        if self._kinds[number] != _BITS["token"] or number in self._pages:
            return None
        joined, step = None, number * PAGE + 1
        latest = min(last + 1 - PAGE, step + (_JOINED_PAGES - 1) * PAGE)
        for first, size, kinds, crc, data in self.database.execute(_SELECT, (step, latest)):
            if (first, size, kinds) != (step, PAGE, _BITS["token"]):
                break
            if not is_sound_block(first, size, kinds, crc, data) or not (tokens := blocks.bare_tokens(data)):
                break
            if joined is None:
                joined = tokens
            elif tokens.typecode == joined.typecode:
                joined += tokens
            else:
                break
            step += PAGE
        return joined

    def _keep(self, number: int, page: Batch, stored: int) -> None:
        while self._weight > _CACHE_BYTES:
            self._drop(next(iter(self._pages)))
        self._pages[number] = page
        self._weights[number] = weight = 8 * (stored + PAGE * len(page.columns))
        self._weight += weight

    def _drop(self, number: int) -> None:
        if self._pages.pop(number, None) is not None:
            self._weight -= self._weights.pop(number)


def is_sound_block(first: int, size: int, kinds: int, crc: object, data: object) -> bool:
    """Whether a row of the table `log` is as it was written."""
    return isinstance(data, bytes) and crc == block_checksum(first, size, kinds, data)


def block_checksum(first: int, size: int, kinds: int, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(f"{first} {size} {kinds} ".encode()))
