"""Erasing a source: the one exception to the log being append-only."""

from __future__ import annotations

from msgspec.structs import replace

from pybrain.batch import Batch, page_of, steps_of
from pybrain.records import Entry, Erased, Event, Retraction, Unread
from pybrain.store.database import Database
from pybrain.store.log import EpisodicStore

CORRECTIONS = "corrections"
"""The source of retractions and aliases that are given none."""

_LINKS = ("source", "parent", "antecedents")
_TOMBSTONE = Entry(record=Erased())


def erase(log: EpisodicStore, source: str) -> int:
    """Put tombstones in place of the source's records and of those derived from them, and count them.

    The caller drops the caches in the same transaction, and calls `finish` after it.
    """
    database, first = log.database, log.extent(source).start
    erased: set[int] = set()
    nameless: set[int] = set()
    thinned = set()
    database.execute("DELETE FROM sources WHERE name = ?", (source,))
    for number in range(page_of(first), page_of(log.last) + 1):
        links, steps = log.scan(number, _LINKS), steps_of(number)
        touched = []
        for step, name, parent, antecedents in zip(steps, *map(links.column, _LINKS), strict=False):
            if name == source or parent in erased:
                erased.add(step)
                thinned.add(name)
            elif antecedents and not (erased.isdisjoint(antecedents) and nameless.isdisjoint(antecedents)):
                nameless.add(step)
            else:
                continue
            touched.append(step)
        if touched:
            page = log.scan(number)
            if len(touched) == page.size and erased.issuperset(touched) and "retraction" not in page.kinds():
                page = Batch.of("erased", page.size)
            else:
                entries = (page.entry(row, steps[row]) for row in range(page.size))
                page = Batch.of_entries(_what_is_left(entry, erased, nameless) for entry in entries)
            log.rewrite(number, page)
            log.note_sources(page, steps)
    for name in thinned - {source}:
        if next(log.batches_from(name), None) is None:
            database.execute("DELETE FROM sources WHERE name = ?", (name,))
    log.erasures += 1
    database.set("erasures", log.erasures)
    return len(erased)


def finish(database: Database) -> bool:
    """Remove from the file and its journal the bytes that erasures left. False while a reader holds on to them."""
    erasures, scrubbed = database.read(lambda: (database.setting("erasures"), database.setting("scrubbed")))
    if erasures == scrubbed:
        return True
    if not database.scrub():
        return False
    database.write(database.set, "scrubbed", erasures)
    return True


def _what_is_left(entry: Entry, erased: set[int], nameless: set[int]) -> Entry:
    record = entry.record
    if entry.step in erased:
        # A retraction holds only step numbers, and without it what it withdrew would come back.
        return Entry(record=record, source=CORRECTIONS) if isinstance(record, Retraction) else _TOMBSTONE
    if entry.step not in nameless:
        return entry
    # Its own words stay. The names that its pronouns borrowed do not, so it can no longer be understood.
    words = entry.text or ""
    if isinstance(record, Event) and not words:
        parts = record.subject, record.action, record.object, record.recipient, record.value
        words = " ".join(str(part) for part in parts if part is not None)
    return replace(entry, record=Unread(words), antecedents=(), unsettles=(), span=None)
