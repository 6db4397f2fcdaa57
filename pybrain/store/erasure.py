"""Erasing records: the one exception to the log being append-only."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Any

from msgspec.structs import replace

from pybrain.model.batch import PAGE, Batch, page_of, steps_of
from pybrain.records import Entry, Erased, Event, Fact, Retraction, Unread
from pybrain.store.database import Database
from pybrain.store.log import EpisodicStore

CORRECTIONS = "corrections"
"""The source of retractions and aliases that are given none."""

_LINKS = ("kind", "source", "parent", "antecedents", "text", "resolved_subject")


class Eraser:
    """What goes with some steps. Nothing changes until `erase`, which is for the same transaction."""

    def __init__(self, log: EpisodicStore, steps: Iterable[int]) -> None:
        self._log = log
        self.erased = set(steps)
        """With the steps that were derived from them."""
        self._reworded: dict[int, Entry] = {}
        self._thinned: set[str] = set()
        for number in range(page_of(min(self.erased)), page_of(log.last) + 1) if self.erased else ():
            self._follow(steps_of(number), log.scan(number, _LINKS))

    def erase(self) -> None:
        """Leave tombstones. The caller drops the caches in the same transaction, and calls `finish` after it."""
        log, erased, reworded = self._log, self.erased, self._reworded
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
        for name in self._thinned:
            if next(log.batches_from(name), None) is None:
                log.extents.remove(name)
        log.recount_times()
        log.erasures += 1
        log.database.set("erasures", log.erasures)

    def _follow(self, steps: range, page: Batch) -> None:
        log, erased, reworded = self._log, self.erased, self._reworded
        for step, kind, source, parent, antecedents, *words in zip(steps, *map(page.column, _LINKS), strict=False):
            if step in erased or parent in erased:
                erased.add(step)
                self._thinned.add(source)
                continue
            may_borrow = source in self._thinned and kind != "line" and any(words)
            lenders = chain(antecedents or (), self._lenders(step) if may_borrow else ())
            if lost := [
                _lost(log.entry(one), reworded.get(one)) for one in lenders if one in erased or one in reworded
            ]:
                reworded[step] = _without(log.entry(step), " ".join(lost), erased)

    def _lenders(self, step: int) -> Iterator[int]:
        """Within one write no antecedents are kept: a name that a record does not spell is from the last to have it."""
        log, entry = self._log, self._log.entry(step)
        if not (entry.line or entry.span or log.cell(step, "resolved_subject")):
            return  # It was given as a record, and took no name from its text.
        write = entry.source, log.cell(step, "written")
        for name in (*_names(entry), *entry.unsettles):
            if not re.search(rf"(?i)(?<!\w){re.escape(name)}(e?s)?(?!\w)", _as_written(entry)):
                earlier = range(step - 1, max(step - PAGE, 0), -1)
                alike = takewhile(lambda one: (log.cell(one, "source"), log.cell(one, "written")) == write, earlier)
                yield from islice((one for one in alike if name in _names(log.entry(one))), 1)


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
            parts = record.actor, record.action != "sets" and record.object, record.recipient, record.value
        case Fact():
            parts = record.subject, record.object
        case _:
            return list(record.mentions if isinstance(record, Unread) else ())
    return [part for part in parts if isinstance(part, str)]


def _as_written(entry: Entry) -> str:
    if entry.text or not isinstance(event := entry.record, Event):
        return entry.text or ""
    parts = event.subject, event.action, event.object, event.recipient, event.value
    return " ".join(str(part) for part in parts if part is not None)


def _lost(entry: Entry, left: Entry | None) -> str:
    """The words that go with an entry: all of them, or those that what is `left` of it no longer has."""
    if left is not None:
        return " ".join(name for name in _names(entry) if name not in _names(left))
    return " ".join([*_names(entry), entry.text or ""])


def _without(entry: Entry, lost: str, erased: set[int]) -> Entry:
    """An entry whose pronouns took names from erased ones. It keeps its own words, but cannot be understood now.

    It still casts doubt on its other names.
    """
    gone = set(re.findall(r"\w+", lost.casefold()))
    kept = [name for name in _names(entry) if name not in lost and gone.isdisjoint(re.findall(r"\w+", name.casefold()))]
    antecedents = tuple(step for step in entry.antecedents if step not in erased)
    return replace(
        entry, record=Unread(_as_written(entry), tuple(kept)), antecedents=antecedents, unsettles=(), span=None
    )
