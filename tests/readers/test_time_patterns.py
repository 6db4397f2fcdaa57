from datetime import UTC, datetime

import pandas as pd
import pytest

from pybrain.model.times import from_micros


def table(*cells):
    return "subject;action;time\n" + "".join(f"A;waits;{cell}\n" for cell in cells)


def times(result):
    return [from_micros(time).replace(tzinfo=None).isoformat(" ") for time in result.column("time")]


@pytest.mark.parametrize(
    ("pattern", "cell", "expected"),
    [
        ("%d-%m-%Y:%H.%M", "21-03-2026:09.05", "2026-03-21 09:05:00"),
        ("%Y-%d-%m", "2026-03-04", "2026-04-03 00:00:00"),
        ("%y%m%d%H%M", "1703140930", "2017-03-14 09:30:00"),
        ("%y%m%d %H%M%S", "81109 14520", "2008-11-09 01:45:20"),
        ("%Y%m%d-%H:%M:%S:%f", "20260314-9:7:6:86", "2026-03-14 09:07:06.086000"),
        ("%F %T.%f", "2026-03-14 09:07:06.86", "2026-03-14 09:07:06.860000"),
        ("%F %T.%f%z", "2026-03-14 09:07:06.123456789+0200", "2026-03-14 07:07:06.123456"),
        ("%-d %B %Y, %I%p", "4 March 2026, 9PM", "2026-03-04 21:00:00"),
        ("%Y年%m月%d日", "2026年3月4日", "2026-03-04 00:00:00"),
        ("%Y/%j", "2026/032", "2026-02-01 00:00:00"),
    ],
)
def test_a_time_is_read_as_its_pattern_says(read, pattern, cell, expected):
    assert times(read(table(cell), time_format=pattern)) == [expected]


def test_numbers_in_two_columns_of_a_frame_are_joined(read):
    frame = pd.DataFrame({"subject": "A", "action": "waits", "day": [81109], "clock": [37]})
    assert times(read(frame, time=["day", "clock"], time_format="%y%m%d %H%M%S")) == ["2008-11-09 00:00:37"]


def test_the_zone_applies_and_a_real_date_needs_no_pattern(read):
    assert times(read(table("4.3.26 9h"), time_format="%d.%m.%y %Hh", zone="Europe/Paris")) == ["2026-03-04 08:00:00"]
    frame = pd.DataFrame({"subject": "A", "action": "waits", "time": [datetime(2026, 3, 4, tzinfo=UTC)]})
    assert times(read(frame, time_format="%d.%m.%y")) == ["2026-03-04 00:00:00"]


def test_the_year_is_the_first_rows_and_goes_on_after_december(read):
    result = read(table("Dec 31", "Jan  1", "Dec 31", "Feb 29"), time_format="%b %d", year=2023)
    assert [time[:10] for time in times(result)] == ["2023-12-31", "2024-01-01", "2023-12-31", "2024-02-29"]
    assert "read as in 2024" in result.notes


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        (["2026-03-14"], {"time_format": "%d/%m/%Y"}, "is not a time in the --time-format"),
        (["2026111-9"], {"time_format": "%Y%m%d-%H"}, "is not a time in the --time-format"),
        (["Feb 29"], {"time_format": "%b %d", "year": 2026}, "is not a time in the --time-format"),
        (["Mar 1", "Nov 1", "Mar 2"], {"time_format": "%b %d", "year": 2026}, "more than one"),
        (["Mar 1"], {"time_format": "%b %d"}, "give the first row's with --year"),
        (["21-03-2026:09.05"], {}, "give its pattern with --time-format"),
        ([], {"time_format": "yyyy-MM-dd"}, "has no month"),
        ([], {"time_format": "%F %H:%m"}, "a directive twice"),
        ([], {"time_format": "%F %I:%M"}, "%I and %p together"),
        ([], {"time_format": "%F %T %Z"}, "give --zone"),
        ([], {"time_format": "%F %Q"}, "%Q, which is not known"),
        ([], {"time_format": "%F", "date_order": "dmy"}, "give only one"),
    ],
)
def test_what_would_take_a_guess_is_refused(refusal, cells, options, cause):
    assert cause in refusal(table(*cells), **options).cause
