import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pybrain import Brain, InputError

ORDERS = {"subject": "order", "set": "status"}
OPEN = '{"order": "A", "status": "open"}'
SETS = '{"subject": "A", "action": "sets", "object": "status"'


@pytest.mark.parametrize(
    "content",
    [
        "order,status\nA,open\nA,\n",
        'order;status\nA;open\n\nA;""\n',
        *(f'{OPEN}\n{{"order": "A", "status": {null}}}\n' for null in ("null", "NaN", '""', '" "')),
        f'[{OPEN}, {{"order": "A", "status": null}}]',
        *(
            pd.DataFrame({"order": ["A", "A"], "status": pd.Series(["open", null], dtype=object)})
            for null in (None, float("nan"), pd.NaT, pd.NA)
        ),
        pl.DataFrame({"order": ["A", "A"], "status": ["open", None]}),
        pa.table({"order": ["A", "A"], "status": ["open", None]}),
    ],
)
def test_an_empty_cell_ends_a_value_unless_it_is_to_be_kept(read, content):
    ended, kept = read(content, **ORDERS), read(content, empty="keep", **ORDERS)
    assert (ended.column("value"), kept.column("value")) == (["open", None], ["open"])
    assert "--empty keep" in ended.notes
    assert not kept.notes + read(content, empty="end", **ORDERS).notes


@pytest.mark.parametrize("size", [64, 4096])
def test_an_absent_key_says_nothing_and_zero_is_a_value(read, chunk_size, size):
    chunk_size(size)
    rows = f'{OPEN}\n{{"order": "A"}}\n{{"order": "A", "status": null}}\n{{"order": "A", "status": 0}}\n'
    assert read(rows * 100, **ORDERS).column("value") == ["open", None, 0] * 100


def test_a_null_object_ends_its_members(read):
    rows = "".join(f'{{"subject": "A", "owner": {owner}}}\n' for owner in ('{"name": "Oda"}', "{}", "null"))
    result = read(rows, set="owner.name")
    assert (result.column("value"), result.column("line")) == (["Oda", None], [1, 3])


def test_a_short_row_says_nothing(read):
    assert read("subject,value\nA,1\nA\nA,\n", set="value").column("line") == [2, 4]


@pytest.mark.parametrize(
    "content",
    ["subject,action,object\nA,sets,status\n", "subject,action,object,value\nA,Sets,status\n", SETS + "}\n"],
)
def test_sets_needs_a_place_for_its_value(refusal, content):
    assert "the action sets needs a value" in refusal(content).cause


@pytest.mark.parametrize("content", ["subject,action,object,value\nA,sets,status,\n", SETS + ', "value": null}\n'])
def test_sets_with_an_empty_value_ends_it(read, content):
    assert read(content).content == [{"subject": "A", "action": "sets", "object": "status"}]
    assert not read(content, empty="keep").records


def test_an_empty_cell_does_not_undo_its_rows_own_event(read):
    content = "subject,action,object,value,location,mood\nAnn,enters,hall,,,\nAnn,sets,mood,glad,,\nAnn,dies,,,,\n"
    result = read(content, set=["location", "mood"])
    assert result.column("object") == ["hall", "mood", "mood", "location", None]
    assert result.column("value") == [None, None, "glad", None, None]


def test_a_file_that_was_read_without_its_empty_cells_is_refused_with_the_option(tmp_path):
    (path := tmp_path / "orders.csv").write_text("order,status\nA,open\nA,\nB,paid\n")
    brain = Brain()
    brain.ingest(path, empty="keep", **ORDERS)
    with pytest.raises(InputError, match=r"an empty cell or a null ends the value.*--empty keep"):
        brain.ingest(path, **ORDERS)
    assert not brain.ingest(path, empty="keep", **ORDERS).steps
    brain.ingest(path, replace=True, **ORDERS)
    assert brain.lookup("A", "status").value is None
