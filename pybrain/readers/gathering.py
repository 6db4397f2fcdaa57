"""The many small batches of a long file as a few of coded columns, on which all later work is by distinct cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pybrain.model.batch import Batch
from pybrain.model.columns import Coded

FIRST_RECORDS = 1 << 16
"""So many go as they are, since a short file is read before NumPy is imported."""
MOST_RECORDS = 1 << 19

_CELLS = ("kind", "subject", "action", "object", "recipient", "value", "timing")
_INTEGERS = ("line", "time")


def gathered(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same records in the same order. Only plain events are gathered, and of those with times only the dated."""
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
