import json
from datetime import date

import pandas as pd
import polars as pl
import pytest

from pybrain import Brain

ORDERS = {"subject": "order", "set": "status"}
BACK, FORWARD = ["2026-03-02", "2026-03-01"], ["2026-03-01", "2026-03-02"]


def as_csv(columns):
    return pd.DataFrame(columns).to_csv(index=False)


def as_json(columns):
    return json.dumps(pd.DataFrame(columns).to_dict("records"))


def orders(**times):
    return {"order": ["A", "A"], "status": ["shipped", "placed"], **times}


def newest(result):
    return max(result.records, key=lambda record: record["time"])["value"]


@pytest.mark.parametrize("make", [as_csv, as_json, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "name",
    ["updated_at", "modified", "changedAt", "Last Modified", "event_time", "ts", "VALID_FROM", "LastModifiedDate"],
)
def test_the_time_of_a_change_is_recognised_and_that_of_creation_is_not(read, make, name):
    result = read(make(orders(created_at=FORWARD, **{name: BACK})), **ORDERS)
    assert newest(result) == "shipped"
    assert f"the time is read from column {name!r}" in result.notes


def test_a_newest_first_frame_answers_with_its_newest_row():
    brain = Brain()
    with pytest.warns(UserWarning, match="updated_at"):
        brain.extend(pd.DataFrame(orders(updated_at=pd.to_datetime(BACK))), **ORDERS)
    assert brain.lookup("A", "status").value == "shipped"


@pytest.mark.parametrize(
    ("better", "worse"), [("time", "valid_from"), ("valid_from", "updated_at"), ("updated_at", "ts")]
)
def test_the_better_name_is_taken(read, better, worse):
    assert newest(read(as_csv(orders(**{worse: FORWARD, better: BACK})), **ORDERS)) == "shipped"


@pytest.mark.parametrize("cells", [[True, False], ["yes", "no"], [2, 1], [None, None], ["10:05", "10:00"]])
def test_a_name_over_other_cells_is_passed_over(read, cells):
    assert read(as_csv(orders(modified=cells)), **ORDERS).column("time") == [None, None]
    assert newest(read(as_json(orders(modified=cells, ts=[1773523800, 1773523700])), **ORDERS)) == "shipped"


def test_a_cell_that_is_no_time_among_times_is_unknown(read):
    assert read(as_csv(orders(updated=["never", "2026-03-01"])), **ORDERS).column("timing") == ["unknown", "local"]


@pytest.mark.parametrize(("cell", "option"), [("02/03/2026", "--date-order"), ("2026-03-02 10:00 CST", "--zone")])
def test_a_time_that_needs_an_option_is_not_passed_over(refusal, cell, option):
    assert option in refusal(as_csv(orders(updated=[cell, cell])), **ORDERS).cause


@pytest.mark.parametrize("name", ["time", "updated"])
@pytest.mark.parametrize("cell", ["10000-01-01", "+010000-01-01T00:00:00Z", "0000-01-01", "-0044-03-15"])
def test_a_year_out_of_range_is_refused_with_its_place(refusal, name, cell):
    error = refusal(as_csv(orders(**{name: ["2026-03-01", cell]})), **ORDERS)
    assert (error.line, error.cause.partition(";")[0]) == (
        3,
        f"column {name!r}: {cell!r} is outside the years 1 to 9999",
    )


def test_a_date_is_joined_to_its_time_of_day(read):
    times = {"updated_time": ["10:05", "10:00"], "updated_date": ["2026-03-01"] * 2}
    assert newest(read(as_csv(orders(**times)), **ORDERS)) == "shipped"


@pytest.mark.parametrize("make", [as_csv, pl.DataFrame])
@pytest.mark.parametrize(
    "cells",
    [BACK, [date(2026, 3, 2), date(2026, 3, 1)], ["13/03/2026", "12/03/2026"], [1773523800, 1773523700]],
)
def test_unread_times_that_go_back_ask_for_a_choice(read, refusal, make, cells):
    table = make(orders(created_at=cells))
    assert "give --time 'created_at', or --time ''" in refusal(table, **ORDERS).cause
    assert newest(read(table, time="created_at", **ORDERS)) == "shipped"
    assert read(table, time="", **ORDERS).records
    assert read(make(orders(created_at=cells[::-1])), **ORDERS).records


@pytest.mark.parametrize(
    "content",
    [
        "order,status,born\nA,new,2026-03-02\nB,new,2026-03-01\nA,paid,2026-03-02\n",
        "order,status,account\nA,new,1773523800\nA,paid,1773523700\n",
        "order,status,bytes_used,load_time\nA,new,1773523800,45000\nA,paid,1773523700,41000\n",
        "order,status,seen\nA,new,01/02/2026\nA,paid,02/01/2026\nA,sent,02/13/2026\n",
        "order,status,time,due\nA,new,2026-03-01,2026-04-02\nA,paid,2026-03-01,2026-04-01\n",
    ],
)
def test_a_column_that_says_nothing_against_the_order_is_no_obstacle(read, content):
    assert read(content, **ORDERS).records


def test_a_spreadsheets_day_numbers_show_the_order(read, refusal):
    table = as_csv(orders(updated_at=[46095.4, 46094.3]))
    assert "--time 'updated_at'" in refusal(table, **ORDERS).cause
    assert newest(read(table, time_unit="excel", **ORDERS)) == "shipped"


def test_a_tie_that_another_time_would_break_the_other_way_asks_for_a_choice(refusal):
    error = refusal(as_csv(orders(date=["2026-01-01"] * 2, updated_at=BACK)), **ORDERS)
    assert (error.line, error.cause.partition(": ")[2]) == (3, "give --time 'updated_at', or --time 'date'")


def test_a_time_that_is_read_as_an_attribute_still_shows_the_order(refusal):
    assert "--time 'ts'" in refusal(as_csv(orders(ts=BACK)), subject="order", set=["status", "ts"]).cause


def test_actions_that_run_backwards_across_subjects_ask_for_a_choice(refusal):
    content = "subject,action,object,at\nBob,picks_up,key,2026-03-02\nAnn,picks_up,key,2026-03-01\n"
    assert "--time 'at'" in refusal(content).cause
