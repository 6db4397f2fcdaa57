"""Joins the many small batches of a long file into a few with coded columns, which are much quicker to write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pybrain.model.batch import Batch
from pybrain.model.columns import Coded

FIRST_RECORDS = 1 << 16
"""So many records are passed on as they are, since importing NumPy takes longer than reading a short file."""
MOST_RECORDS = 1 << 19

_CELLS = ("kind", "subject", "action", "object", "recipient", "value", "timing")
_INTEGERS = ("line", "time")


def gathered(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same records in the same order. Only plain events are joined, and none of a batch with a blank time."""
    held: list[Batch] = []
    seen = size = 0
    for batch in batches:
        is_plain = seen >= FIRST_RECORDS and _is_plain(batch)
        if held and not (is_plain and size < MOST_RECORDS and ("time" in batch.columns) == ("time" in held[0].columns)):
            yield _joined(held)
            held, size = [], 0
        if is_plain:
            held.append(_joined([batch]))
            size += batch.size
        else:
            yield batch
        seen += batch.size
    if held:
        yield _joined(held)


def _is_plain(batch: Batch) -> bool:
    columns = batch.columns
    if isinstance(columns["kind"], Coded) or columns.keys() - {*_CELLS, *_INTEGERS} or batch.kinds() != {"event"}:
        return False
    return all(columns.get("time", ()))


def _joined(parts: list[Batch]) -> Batch:
    from pybrain.model import arrays

    present = {name for part in parts for name in part.columns}
    return arrays.concatenated(parts, *([name for name in names if name in present] for names in (_CELLS, _INTEGERS)))
