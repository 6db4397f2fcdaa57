"""From format 1 to format 2. The blocks of the log are laid out alike, but format 1 kept no write times."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pybrain.model.batch import Batch
from pybrain.records import Entry, Retraction
from pybrain.store.database import Database
from pybrain.store.file import FORMAT_VERSION, INPUT_TABLES

_ORDERED = ("token", "event", "line", "unread")
_OLD_SETTINGS = ("world", "caches")
_OLD_TABLES = ("text_all", "text_prose_progress", "text_all_progress")


def is_due(database: Database) -> bool:
    return database.format_version() < FORMAT_VERSION


def upgrade_schema(database: Database) -> None:
    """Without its settings, a format 1 program that still has the file open refuses to write."""
    for statement in (*INPUT_TABLES, *(f"DROP TABLE IF EXISTS {table}" for table in _OLD_TABLES)):
        database.execute(statement)
    for name in _OLD_SETTINGS:
        database.set(name, None)
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def placed_pages(
    pages: Iterable[tuple[range, Batch]], retractions: Iterable[Entry], after: int, now: int
) -> Iterator[tuple[range, Batch]]:
    """The pages that change when the records without a time, past step `after`, are put where format 1 had them.

    That is at the greatest time of the live events before them, but no later than `now`, or they would become plans.
    """
    ranges = (one for entry in retractions if isinstance(entry.record, Retraction) for one in entry.record.ranges)
    retracted = {step for first, last in ranges for step in range(first, last + 1)}
    greatest = None
    for steps, page in pages:
        if greatest is None and "time" not in page.columns:
            continue
        placed = list(page.column("placed"))
        for row, (step, kind, time) in enumerate(zip(steps, page.columns["kind"], page.column("time"), strict=True)):
            if time is None and greatest is not None and kind in _ORDERED and step > after:
                placed[row] = min(greatest, now)
            elif time is not None and kind == "event" and step not in retracted:
                greatest = time if greatest is None else max(greatest, time)
        if placed != page.column("placed"):
            yield steps, Batch(page.size, {**page.columns, "placed": placed})
