"""Reading a grown file without the lines that its checksum vouches for."""

from __future__ import annotations

from typing import NamedTuple

from pybrain.readers.inputs import Input
from pybrain.store.log import EpisodicStore
from pybrain.store.receipts import FileReceipt
from pybrain.write.overlap import Stored, count_of, on_lines, stored_records

MARGIN = 256
"""At least so many records are still read at each end of the known part, to show that they are read as before."""


class Skim(NamedTuple):
    file: Input
    stored: list[Stored]
    """The records that it is to start with."""


def skim(log: EpisodicStore, file: Input, receipt: FileReceipt) -> Skim | None:
    """None if there is little to spare, or if the file has to be read whole."""
    if receipt.records < 4 * MARGIN:
        return None
    head, tail, reach = list[Stored](), list[Stored](), MARGIN
    for stored in stored_records(log, receipt):
        head.append(stored)
        if count_of(head) >= MARGIN:
            break
    while count_of(tail) < MARGIN and reach < 4 * log.last:
        tail, reach = list(stored_records(log, receipt, receipt.runs[-1][1] - reach)), 4 * reach

    # A record's line is the first of its row. The rows at the inner edges may have more records than were fetched.
    stop, edge = [line for _, batch in head for line in batch.column("line")][MARGIN - 1], tail[0][1].cell("line", 0)
    start = min((line for _, batch in tail for line in batch.column("line") if line > edge), default=0)
    first_time, last_time = head[0][1].cell("time", 0), tail[-1][1].cell("time", -1)
    is_newest_first = first_time and last_time and last_time < first_time  # Then any row may tie with a new one.
    if not stop < start < receipt.line or is_newest_first or not (skimmed := file.without_lines(range(stop, start))):
        return None
    return Skim(skimmed, [*on_lines(head, range(stop)), *on_lines(tail, range(start, receipt.line + 1))])
