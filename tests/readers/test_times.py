import json
import random
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from pybrain.model.findings import Findings
from pybrain.model.times import to_micros
from pybrain.readers import ReadOptions
from pybrain.readers.instants import TimeReader
from pybrain.readers.rows import CellError


def table(*cells):
    return "subject,action,time\n" + "".join(f'Ann,dies,"{cell}"\n' for cell in cells)


def micros(*texts):
    return [to_micros(datetime.fromisoformat(text)) for text in texts]


SPELLINGS = {
    "2026-03-14T21:30": [
        *("2026-03-14T21:30:00Z", "2026-03-14 21:30", "2026-03-14t21:30:00z", "2026-03-14 21:30:00 UTC"),
        *("2026-03-15T03:00:00+05:30", "2026-03-14T22:30:00+0100", "2026-03-14 16:30:00-05"),
        *("2026-03-14 22:30:00 +0100 CET", "2026/03/14 21:30", "2026.3.14 21:30", "20260314T213000Z"),
        *("20260314T2130", "20260314213000", "202603142130", "14/03/2026 21:30", "3/14/2026 9:30 PM"),
        *("3/14/26, 9:30\u202fp.m.", "14.03.2026 21:30:00", "14.3.26 21:30", "14-03-2026 21:30", "14-Mar-26 21:30"),
        *("14 Mar 2026 21:30", "March 14th, 2026 at 9:30pm", "Sat Mar 14 21:30:00 2026", "21:30 14 March 2026"),
        *("Sat, 14 Mar 2026 21:30:00 GMT", "Sat Mar 14 21:30:00 UTC 2026", "14/Mar/2026:14:30:00 -0700"),
        *("Sat Mar 14 2026 22:30:00 GMT+0100 (Central European Time)",),
        *("1773523800", "1773523800000", "1773523800000000", "1773523800000000000", "1773523800.0"),
    ],
    "2026-03-14T00:00": ["2026-03-14", "20260314", "14 March 2026", "3/14/2026 12:00 AM"],
    "2026-03-14T12:00": ["3/14/2026 12:00 PM"],
    "2026-03-14T21:30:00.123456": ["2026-03-14T21:30:00.1234569Z", "2026-03-14 21:30:00,123456", "1773523800.123456"],
    "1969-12-31T00:00": ["31.12.69"],
}


@pytest.mark.parametrize(("instant", "cell"), [(key, cell) for key in SPELLINGS for cell in SPELLINGS[key]])
def test_the_usual_spellings_are_read(read, instant, cell):
    assert read(table(cell)).column("time") == micros(instant)


@pytest.mark.parametrize(
    "cell",
    [
        *("09:30", "9:30 PM", "2026-03", "March 2026", "14 March", "Mar 14 09:30:00", "yesterday", "14 Mar 26"),
        *("2026-02-30", "2026-13-01", "31/31/2026", "2026-03-14 25:00", "2026-03-14 09:61", "3/14/2026 13:00 PM"),
        *("2026-03-14+01:00", "2026-03-14-05:00", "2026-03-14 09:30 or so", "2026-03-14 09:30 CST", "2026-03-14T09"),
        *("2026", "5", "46095.4", "1.77352E+12", "0001-01-01T00:00:00+05:00", "9999-12-31T23:00:00-05:00"),
    ],
)
def test_what_is_not_evidently_an_instant_is_a_bad_row(read, cell):
    result = read(table("2026-01-01", cell), skip_bad=True)
    assert (result.skipped, result.column("line")) == ([3], [2])


def test_a_missing_time_is_none(read):
    assert read(table("1970-01-01", "")).column("time") == [0, None]


def test_json_numbers_are_epoch_times_and_true_is_not(read):
    rows = [
        {"subject": "A", "action": "dies", "time": time} for time in (1773523800, 1773523800.25, 1.7735238e18, True)
    ]
    result = read(json.dumps(rows, indent=0), skip_bad=True)
    assert result.column("time") == micros("2026-03-14T21:30", "2026-03-14T21:30:00.25", "2026-03-14T21:30")
    assert len(result.skipped) == 1


@pytest.mark.parametrize(
    ("cell", "unit", "instant"),
    [
        ("5", "s", "1970-01-01T00:00:05"),
        ("-1500", "ms", "1969-12-31T23:59:58.5"),
        ("46095,3958333333", "excel", "2026-03-14T09:30"),
    ],
)
def test_a_small_number_needs_its_unit(read, refusal, cell, unit, instant):
    assert "--time-unit" in refusal(table(cell)).cause
    assert read(table(cell), time_unit=unit).column("time") == micros(instant)


@pytest.mark.parametrize("unit", ["s", "excel"])
def test_a_number_too_large_for_its_unit_is_a_bad_row(refusal, unit):
    assert "outside the years" in refusal(table("1773523800000"), time_unit=unit).cause


def test_dates_that_no_row_settles_are_refused_until_the_order_is_given(read, refusal):
    content = table("01/01/2026", "03/04/2026", "05/06/2026")
    error = refusal(content, skip_bad=True)
    assert error.line == 3
    assert "--date-order dmy for 2026-04-03 or mdy for 2026-03-04" in error.cause
    assert read(content, date_order="dmy").column("time")[1:2] == micros("2026-04-03")
    assert read(content, date_order="mdy").column("time")[1:2] == micros("2026-03-04")


def test_a_short_year_may_come_first(read, refusal):
    assert "ymd for 2026-03-14" in refusal(table("26/03/14")).cause
    assert read(table("26/03/14"), date_order="ymd").column("time") == micros("2026-03-14")


@pytest.mark.parametrize(("last", "first"), [("13/04/2026", "2026-04-03"), ("04/13/2026", "2026-03-04")])
def test_a_row_far_below_settles_the_order(read, last, first):
    assert read(table(*["03/04/2026"] * 10_000, last)).column("time")[:1] == micros(first)


def test_dates_with_dots_have_the_day_first_and_a_note(read):
    result = read(table("03.04.2026"))
    assert result.column("time") == micros("2026-04-03")
    assert "day first" in result.notes


def test_a_date_in_the_other_order_is_a_bad_row(refusal):
    error = refusal(table("13/04/2026", "04/13/2026"))
    assert error.line == 3
    assert "order of the other rows (dmy)" in error.cause


def test_columns_for_the_date_and_the_time_of_day_are_joined(read):
    expected = micros("2026-03-14T09:30")
    assert read("subject,action,Time,Date\nAnn,dies,9:30,14/03/2026\n").column("time") == expected
    assert read("subject,action,time,date\nAnn,dies,2026-03-14 09:30,today\n").column("time") == expected
    assert read("subject,action,day,at\nAnn,dies,2026-03-14,9:30\n", time=["day", "at"]).column("time") == expected


def test_a_zone_applies_only_to_times_without_one(read):
    content = table("2026-01-14 09:30", "2026-07-14 09:30", "2026-07-14 09:30Z", "1773523800")
    expected = micros("2026-01-14T08:30", "2026-07-14T07:30", "2026-07-14T09:30", "2026-03-14T21:30")
    assert read(content, zone="Europe/Paris").column("time") == expected
    assert read(content, zone="-03:30").column("time")[:1] == micros("2026-01-14T13:00")


def test_the_repeated_hour_is_noted_unless_an_abbreviation_settles_it(read):
    result = read(table("2026-11-01 01:30"), zone="America/Chicago")
    assert result.column("time") == micros("2026-11-01T06:30")
    assert "the clocks repeated" in result.notes
    result = read(table("2026-11-01 01:30 CDT", "2026-11-01 01:30 CST"), zone="America/Chicago")
    assert (result.column("time"), result.notes) == (micros("2026-11-01T06:30", "2026-11-01T07:30"), "")


@pytest.mark.parametrize("zone", ["Europe/Paris", "Australia/Lord_Howe", "Asia/Kathmandu"])
@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M:%S", "%d/%m/%Y %I:%M:%S.%f %p", "%a %b %d %H:%M:%S %Y"])
def test_local_times_equal_those_of_the_standard_library_across_clock_changes(read, zone, spelling):
    days = [datetime(2026, *day) for day in ((3, 29), (4, 5), (10, 4), (10, 25))]
    moments = [day + timedelta(seconds=437 * step) for day in days for step in range(40)]
    result = read(table(*(moment.strftime(spelling) for moment in moments)), zone=zone)
    assert result.column("time") == [to_micros(moment.replace(tzinfo=ZoneInfo(zone))) for moment in moments]


def test_the_shortcuts_equal_reading_each_cell_in_full():
    rng, regular = random.Random(1), 0
    spellings = [
        lambda moment: moment,
        lambda moment: moment.replace(tzinfo=None),
        lambda moment: moment.isoformat(),
        lambda moment: moment.replace(tzinfo=None).isoformat(" ", "minutes"),
        lambda moment: moment.astimezone(timezone(timedelta(minutes=-210))).isoformat(timespec="seconds"),
        lambda moment: moment.strftime("%d/%b/%Y:%H:%M:%S %z"),
        lambda moment: moment.timestamp(),
        lambda moment: str(moment.timestamp()),
        lambda moment: to_micros(moment) // 1000,
        lambda moment: str(to_micros(moment) * 1000 + 999),
    ]

    def cell(spell):
        written = spell(datetime(1975, 1, 1, tzinfo=UTC) + timedelta(days=rng.uniform(0, 60_000)))
        if isinstance(written, str) and rng.random() < 0.3:
            at = rng.randrange(len(written))
            return (written[:at] + rng.choice("0369:-+.T") + written[at + 1 :]).strip()
        return written

    def outcome(read, cell):
        try:
            return read(cell)
        except CellError:
            return None

    for _ in range(4000):
        options = ReadOptions(date_order="dmy", time_unit=rng.choice([None, None, "ns"]))
        instants, spell = TimeReader(options, list, Findings("test")), rng.choice(spellings)
        cells = [cell(spell), cell(rng.choice([spell, spell, rng.choice(spellings)]))]
        expected = [outcome(instants._read, cell) for cell in cells]
        assert [outcome(instants.read, cell) for cell in cells] == expected, cells
        if at_once := instants.read_regular(cells):
            regular += 1
            assert [(time, at_once[1]) for time in at_once[0]] == expected, cells
    assert regular > 1000
