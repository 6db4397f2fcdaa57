"""When a file's last rows are read the same without those in its middle."""

from __future__ import annotations

from pybrain.model.batch import Batch
from pybrain.model.names import keyword
from pybrain.model.times import find_zone, from_micros
from pybrain.readers.layout import Layout
from pybrain.readers.options import ReadOptions
from pybrain.readers.order import OrderCheck
from pybrain.readers.rows import Rows

LINE_FORMATS = ("csv", "jsonl", "raw-log")
"""Those that can be read from the start of any row on. What a look ahead settles, it settles from the whole file."""


def has_unread_times(rows: Rows, options: ReadOptions) -> bool:
    """Whether, by its first rows, a table has times that are only there to check the order of all its rows."""
    layout, timelike = Layout(options, rows.names), []
    for column in layout.other_times():
        check = OrderCheck(keyword(column), options.date_order)
        check.add(rows.lines, rows.lines, rows.column(layout.indexes(column)[0]))
        timelike += [] if check.has_no_times else [column]
    may_be_the_time = () if layout.time_columns() else layout.change_columns()
    return len(timelike) > any(column in may_be_the_time for column in timelike)


def has_repeated_hour(batch: Batch, options: ReadOptions) -> bool:
    """Which of the two such a time is, only all the rows of that night can show."""
    if not options.zone:
        return False
    zone, times = find_zone(options.zone), batch.columns.get("time", ())
    shown = (
        from_micros(minute * 60_000_000).astimezone(zone) for minute in {one // 60_000_000 for one in times if one}
    )
    return any(time.utcoffset() != time.replace(fold=1 - time.fold).utcoffset() for time in shown)
