"""Every cell's track, stored so that a question reads a few kilobytes however large the log and the world are.

An attribute's tracks lie in *leaves*, each for a range of names. A track keeps only its latest changes there,
and the earlier ones in *chunks* of their own. So a million rarely changed cells share some thousand rows, and
one cell with a million changes is read a chunk at a time.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from pybrain.model.times import Position
from pybrain.store.leaves import LeafTables
from pybrain.store.tracks import (
    WIDTH,
    Change,
    Chunk,
    Field,
    FlatChanges,
    Journal,
    Track,
    as_of,
    believed_from,
    changes_in,
    pack,
    position_at,
    unpack,
)

TAIL = 128
CHUNK = 512
LEAF = 256
"""How many changes a tail may have, and how many a new chunk and a new leaf get."""
_KEPT_CHANGES = 1 << 21
_KEPT_TRACKS = 1 << 19

_decode_leaf = msgpack.Decoder(tuple[dict[str, list[Field]], dict[str, list[Chunk]]]).decode
_low = attrgetter("low")


class _Leaf(Struct, eq=False):
    """The tracks of the names from `low` up to, and without, `high`."""

    attribute: str
    low: str
    high: str | None
    tails: dict[str, FlatChanges]
    chunks: dict[str, list[Chunk]]


class History:
    """Reads through to `tables`, and holds changes in memory until `flush`.

    With a `horizon`, it is the history as it stood at that step: a scratch copy, which is never flushed.
    """

    def __init__(self, tables: LeafTables, horizon: int | None = None) -> None:
        self._tables = tables
        self._horizon = horizon
        self._leaves: dict[str, list[_Leaf]] = {}
        self._chunks: dict[int, FlatChanges] = {}
        self._tracks: dict[tuple[str, str], Track] = {}
        self._edited_leaves: dict[_Leaf, None] = {}
        self._edited_chunks: dict[int, None] = {}
        self._loaded = 0

    def track(self, name: str, attribute: str) -> Track:
        """The cell's track, for reading until the next change to the history."""
        if (track := self._tracks.get((name, attribute))) is None:
            leaf = self._leaf(attribute, name)
            track = self._tracks[name, attribute] = Track(self, leaf.chunks.get(name, []), leaf.tails.get(name, []))
        return track

    def latest(self, name: str, attribute: str, known: int, before: Position | None = None) -> Change | None:
        track = self._tracks.get((name, attribute)) or self.track(name, attribute)
        return track.latest(known, before) if track.tail else None

    def standing(self, name: str, attribute: str, known: int, before: Position | None) -> Change | None:
        track = self.track(name, attribute)
        return track.standing(known, before) if track.tail else None

    def attributes(self) -> list[str]:
        return sorted({*self._tables.attributes(), *(leaf.attribute for leaf in self._edited_leaves)})

    def names(self, attribute: str) -> Iterator[str]:
        """The names that have had the attribute, in order."""
        low: str | None = ""
        while low is not None:
            leaf = self._leaf(attribute, low)
            yield from sorted(leaf.tails)
            low = leaf.high

    def tail(self, name: str, attribute: str) -> FlatChanges:
        """The cell's last changes, believed or not."""
        return self._leaf(attribute, name).tails.get(name, [])

    def long_tails(self, attribute: str) -> list[str]:
        """The names whose changes the next flush will move to chunks."""
        leaves = (leaf for leaf in self._edited_leaves if leaf.attribute == attribute)
        return [name for leaf in leaves for name, tail in leaf.tails.items() if len(tail) > TAIL * WIDTH]

    def absorb(self, journal: Journal) -> None:
        """Take over the journal's changes, and empty it."""
        for attribute, changed in journal.items():
            leaf = None
            for name, changes in changed.items():
                if leaf is None or name < leaf.low or (leaf.high is not None and name >= leaf.high):
                    self._edited_leaves[leaf := self._leaf(attribute, name)] = None
                if (tail := leaf.tails.setdefault(name, changes)) is changes:
                    continue
                if position_at(tail, -1) < position_at(changes, 0):
                    tail += changes
                else:  # Undone changes may lie beyond the end of the timeline.
                    for change in changes_in(changes):
                        self.insert(name, attribute, change)
        journal.clear()
        self._tracks.clear()

    def insert(self, name: str, attribute: str, change: Change) -> None:
        self._edited_leaves[leaf := self._leaf(attribute, name)] = None
        if name in leaf.tails:
            self.track(name, attribute).insert(change)
        else:
            leaf.tails[name] = list(astuple(change))
            self._tracks.pop((name, attribute), None)

    def undo(self, name: str, attribute: str, first: Position, last: Position | None, step: int) -> None:
        """From `step` on, disbelieve the cell's changes from `first` to `last`, or to the end."""
        if (track := self.track(name, attribute)).tail:
            self._edited_leaves[self._leaf(attribute, name)] = None
            track.undo(first, last, step)

    def flush(self) -> None:
        for number in self._edited_chunks:
            self._tables.save_chunk(number, pack(self._chunks[number]))
        for leaf in self._edited_leaves:
            self._move_to_chunks(leaf)
            parts = list(_split(leaf))
            stored = ((part.low, part.high, msgpack.encode((part.tails, part.chunks))) for part in parts)
            self._tables.save_leaves(leaf.attribute, stored)
            leaves = self._leaves[leaf.attribute]
            index = bisect_right(leaves, leaf.low, key=_low)
            leaves[index - 1 : index] = parts
            self._loaded += LEAF * (len(parts) - 1)
        self._edited_chunks.clear()
        self._edited_leaves.clear()
        self._tracks.clear()
        self.trim()

    def refresh(self, *, failed: bool) -> None:
        """After another connection's commit, or our own failure, drop whatever may differ from the file."""
        changed = self._tables.changed()
        if failed or changed is None:
            changed, self._loaded = [], 0
            self._leaves.clear()
        for attribute, low in changed:
            leaves = self._leaves.get(attribute, [])
            del leaves[bisect_left(leaves, low, key=_low) : bisect_right(leaves, low, key=_low)]
        for held in (self._chunks, self._tracks, self._edited_leaves, self._edited_chunks):
            held.clear()

    def trim(self) -> bool:
        """Empty the cache if it has grown too large, and return whether it had. No track may be in use."""
        if (self._loaded <= _KEPT_CHANGES and len(self._tracks) <= _KEPT_TRACKS) or self._edited_leaves:
            return False
        self._leaves.clear()
        self._chunks.clear()
        self._tracks.clear()
        self._loaded = 0
        return True

    def verify(self) -> None:
        """Read every row, as questions would."""
        for attribute in self.attributes():
            for name in self.names(attribute):
                for chunk in self._leaf(attribute, name).chunks.get(name, ()):
                    self._tables.chunk(chunk.number)
                self.trim()

    def load(self, chunk: Chunk) -> FlatChanges:
        if (changes := self._chunks.get(chunk.number)) is None:
            changes = self._chunks[chunk.number] = self._within_horizon(unpack(self._tables.chunk(chunk.number)))
            self._loaded += len(changes) // WIDTH
        return changes

    def edit(self, chunk: Chunk) -> FlatChanges:
        self._edited_chunks[chunk.number] = None
        return self.load(chunk)

    def _leaf(self, attribute: str, name: str) -> _Leaf:
        leaves = self._leaves.setdefault(attribute, [])
        if index := bisect_right(leaves, name, key=_low):
            leaf = leaves[index - 1]
            if leaf.high is None or name < leaf.high:
                return leaf
        if (stored := self._tables.leaf(attribute, name)) is None:
            leaf = _Leaf(attribute, "", None, {}, {})
        else:
            low, high, data = stored
            leaf = _Leaf(attribute, low, high, *_decode_leaf(data))
            if self._horizon is not None:
                self._rewind(leaf, self._horizon)
        self._loaded += LEAF
        insort(leaves, leaf, key=_low)
        return leaf

    def _rewind(self, leaf: _Leaf, horizon: int) -> None:
        for name, tail in list(leaf.tails.items()):
            chunks = leaf.chunks[name] = [chunk for chunk in leaf.chunks.get(name, ()) if chunk.since <= horizon]
            if (kept := self._within_horizon(tail)) or chunks:
                leaf.tails[name] = kept or self.load(chunks.pop())
            else:
                del leaf.tails[name]

    def _within_horizon(self, changes: FlatChanges) -> FlatChanges:
        return changes if self._horizon is None else as_of(changes, self._horizon)

    def _move_to_chunks(self, leaf: _Leaf) -> None:
        """Move all but the end of each long tail to chunks, and split the chunks that insertions have swollen."""
        for name, chunks in leaf.chunks.items():
            if self._edited_chunks and any(chunk.number in self._edited_chunks for chunk in chunks):
                leaf.chunks[name] = [part for chunk in chunks for part in self._resized(chunk)]
        for name in [name for name, tail in leaf.tails.items() if len(tail) > TAIL * WIDTH]:
            tail = leaf.tails[name]
            leaf.tails[name] = tail[-WIDTH:]
            del tail[-WIDTH:]
            leaf.chunks.setdefault(name, []).extend(self._save(tail))

    def _resized(self, chunk: Chunk) -> list[Chunk]:
        if len(self._chunks.get(chunk.number, ())) <= 2 * CHUNK * WIDTH:
            return [chunk]
        return self._save(self._chunks.pop(chunk.number), chunk.number)

    def _save(self, changes: FlatChanges, reuse: int | None = None) -> list[Chunk]:
        chunks = []
        for start in range(0, len(changes), CHUNK * WIDTH):
            part = changes[start : start + CHUNK * WIDTH]
            number = self._tables.save_chunk(None if start else reuse, pack(part))
            chunks.append(Chunk(number, *position_at(part, 0), min(believed_from(part))))
        return chunks


def _split(leaf: _Leaf) -> Iterator[_Leaf]:
    """The leaf itself, or once it has grown too large, parts that have room to grow."""
    tails, chunks = leaf.tails, leaf.chunks
    if sum(map(len, tails.values())) // WIDTH + sum(map(len, chunks.values())) <= 2 * LEAF:
        yield leaf
        return
    part, size = _Leaf(leaf.attribute, leaf.low, leaf.high, {}, {}), 0
    for name in sorted(tails):
        if size >= LEAF:
            part.high = name
            yield part
            part, size = _Leaf(leaf.attribute, name, leaf.high, {}, {}), 0
        part.tails[name] = tail = tails[name]
        size += len(tail) // WIDTH
        if name in chunks:
            part.chunks[name] = chunks[name]
            size += len(chunks[name])
    yield part
