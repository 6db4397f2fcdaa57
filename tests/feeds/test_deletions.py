import json

import pandas as pd
import pyarrow as pa
import pytest

from pybrain import InputError

BOTH = {"set": ["status", "total"]}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("option", "kept", "deleted"),
    [
        ("op", "u", "D"),
        ("op", "", "TRUE"),
        ("op", "INSERT", "DELETE"),
        ("op", "", "2026-03-01T10:00:00Z"),
        ("op", "9999-12-31 00:00:00", "2026-03-01"),
        ("op", "0001-01-01T00:00:00Z", "2026-03-01"),
        ("op=1", "0.0", "1.0"),
        ("op=gone,Lost", "d", "lost"),
    ],
)
def test_a_row_that_deletes_ends_every_attribute(brain, load, live, option, kept, deleted):
    text = f"order,op,status,total\nA,{kept},open,5\nA,{deleted},open,5\nA,{kept},new,6\n"
    assert load(text, deleted=option, **BOTH).notes == ()
    assert live(brain) == [("A", "open"), ("A", 5), ("A", None), ("A", None), ("A", "new"), ("A", 6)]


def test_a_sparse_feed_keeps_its_values_until_a_row_deletes(brain, load, live):
    load("order,action,status,total\nA,c,open,5\nA,u,,6\nA,d,,\n", deleted="action", empty="keep", **BOTH)
    assert live(brain) == [("A", "open"), ("A", 5), ("A", 6), ("A", None), ("A", None)]


@pytest.mark.parametrize("option", ["op", "op=delete"])
def test_a_row_as_it_was_before_an_update_says_nothing(brain, load, live, option):
    load("order,op,status\nA,update_postimage,paid\nA,update_preimage,open\n", deleted=option)
    assert live(brain) == [("A", "paid")]


def test_a_typed_table_must_have_the_column(brain):
    with pytest.raises(InputError, match="no column 'gone' for --deleted"):
        brain.extend(pa.table({"order": ["A"], "status": ["open"]}), subject="order", set="status", deleted="gone")


def test_a_json_row_deletes_with_no_other_keys(brain, load, live):
    load(lines({"order": "A", "gone": True}), deleted="gone")
    load(
        lines({"order": "B", "gone": True}, {"order": "B"}, {"order": "B", "status": "new"}), "2.jsonl", deleted="gone"
    )
    assert live(brain) == [("A", None), ("B", None), ("B", "new")]


@pytest.mark.parametrize("start", [0, 1])
def test_debeziums_deletion_has_its_name_under_before(brain, load, live, start):
    row = {"id": "A", "status": "open"}
    rows = [{"op": "c", "before": None, "after": row}, {"op": "d", "before": row, "after": None}]
    load(lines(*rows[start:]), subject="after.id", set="after.status=status", deleted="op")
    assert live(brain) == [("A", "open"), ("A", None)][start:]


@pytest.mark.parametrize("make", [pd.DataFrame, pa.table])
def test_a_table_in_memory_deletes_too(brain, make):
    columns = {"order": ["A", "B"] * 5000, "status": ["open"] * 10_000, "gone": [False] * 9999 + [True]}
    brain.extend(make(columns), subject="order", set="status", deleted="gone")
    assert [brain.lookup(name, "status").value for name in "AB"] == ["open", None]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("order,status,op\nA,x,u\nA,x,purge\n", {}, r"rows\.csv:3: .*whether 'purge' deletes.*op=VALUE"),
        ("order,status\nA,x\n", {}, "no column 'op' for --deleted"),
        (lines({"order": "A", "state": "x", "op": "c"}, {"order": "A", "op": "d"}), {}, "no column 'status' for --set"),
        ("order,status,op\nA,x,u\n", {"set": None}, "needs --set"),
    ],
)
def test_a_feed_that_could_be_misread_is_refused(load, text, options, message):
    with pytest.raises(InputError, match=message):
        load(text, deleted="op", **options)
