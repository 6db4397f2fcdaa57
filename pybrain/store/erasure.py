"""Erasing a source: the one exception to the log being append-only."""

from __future__ import annotations

import re
from itertools import chain
from typing import Any

from msgspec.structs import replace

from pybrain.model.batch import Batch, page_of, steps_of
from pybrain.records import Entry, Erased, Event, Fact, Retraction, Unread
from pybrain.store.database import Database
from pybrain.store.log import EpisodicStore

CORRECTIONS = "corrections"
"""The source of retractions and aliases that are given none."""

_LINKS = ("source", "parent", "antecedents")


def erase(log: EpisodicStore, source: str) -> int:
    """Put tombstones in place of the source's records and of those derived from them, and count them.

    The caller drops the caches in the same transaction, and calls `finish` after it.
    """
    database = log.database
    erased: set[int] = set()
    reworded: dict[int, Entry] = {}
    thinned = set()
    for number in range(page_of(log.extent(source).start), page_of(log.last) + 1):
        links = log.scan(number, _LINKS)
        for step, name, parent, antecedents in zip(steps_of(number), *map(links.column, _LINKS), strict=False):
            if name == source or parent in erased:
                erased.add(step)
                thinned.add(name)
            elif lenders := [lender for lender in antecedents or () if lender in erased or lender in reworded]:
                lost = [_lost(log.entry(lender), reworded.get(lender)) for lender in lenders]
                reworded[step] = _without(log.entry(step), " ".join(lost), erased)

    log.extents.remove(source)
    for number in sorted(set(map(page_of, chain(erased, reworded)))):
        page = log.scan(number)
        steps = steps_of(number)[: page.size]
        stamps = _stamps(page, steps, erased, log.cell(steps[0] - 1, "written") if number else None)
        if erased.issuperset(steps) and "retraction" not in page.kinds():
            page = Batch.of("erased", page.size)
        else:
            entries = map(page.entry, range(page.size), steps)
            page = Batch.of_entries(
                _tombstone(one) if one.step in erased else reworded.get(one.step, one) for one in entries
            )
        page.columns.update(stamps)
        log.rewrite(number, page)
        log.extents.note_all(page, steps)
    for name in thinned - {source}:
        if next(log.batches_from(name), None) is None:
            log.extents.remove(name)
    log.recount_times()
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


def _stamps(page: Batch, steps: range, erased: set[int], before: int | None) -> dict[str, list[Any]]:
    """A tombstone takes the write time of the record `before` it, which keeps the order and tells nothing."""
    written, placed = list(page.column("written")), list(page.column("placed"))
    for row, (step, kind) in enumerate(zip(steps, page.columns["kind"], strict=True)):
        if step in erased and kind != "retraction":
            written[row], placed[row] = before, None
        before = written[row]
    return {"written": written, "placed": placed}


def _tombstone(entry: Entry) -> Entry:
    # A retraction holds only step numbers, and without it what it withdrew would come back.
    return (
        Entry(record=entry.record, source=CORRECTIONS)
        if isinstance(entry.record, Retraction)
        else Entry(record=Erased())
    )


def _names(entry: Entry) -> list[str]:
    parts: tuple[object, ...]
    match record := entry.record:
        case Event():
            parts = record.actor, record.object, record.recipient, record.value
        case Fact():
            parts = record.subject, record.object
        case _:
            return list(record.mentions if isinstance(record, Unread) else ())
    return [part for part in parts if isinstance(part, str)]


def _lost(entry: Entry, left: Entry | None) -> str:
    """The words that go with an entry: all of them, or those that what is `left` of it no longer has."""
    if left is not None:
        return " ".join(name for name in _names(entry) if name not in _names(left))
    return " ".join([*_names(entry), entry.text or ""])


def _without(entry: Entry, lost: str, erased: set[int]) -> Entry:
    """An entry whose pronouns took names from erased ones. It keeps its own words, but cannot be understood now.

    It still casts doubt on its other names.
    """
    record, words = entry.record, entry.text or ""
    if isinstance(record, Event) and not words:
        parts = record.subject, record.action, record.object, record.recipient, record.value
        words = " ".join(str(part) for part in parts if part is not None)
    gone = set(re.findall(r"\w+", lost.casefold()))
    kept = [name for name in _names(entry) if name not in lost and gone.isdisjoint(re.findall(r"\w+", name.casefold()))]
    antecedents = tuple(step for step in entry.antecedents if step not in erased)
    return replace(entry, record=Unread(words, tuple(kept)), antecedents=antecedents, unsettles=(), span=None)
