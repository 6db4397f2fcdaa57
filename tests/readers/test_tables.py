import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pybrain.model.times import to_micros
from pybrain.readers.frames import is_table

NOON = datetime(2026, 7, 1, 12, 0, 0, 250, tzinfo=UTC)
MAKERS = {
    "pandas": pd.DataFrame,
    "pandas with nullable types": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas on Arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas of objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
}


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


def test_every_kind_of_table_gives_the_same_events(read, make):
    columns = {
        "Subject": [7, 8, 9],
        "action": ["enters", "sets", "dies"],
        "object": [101, 102, None],
        "value": [None, 1.5, float("nan")],
        "time": [NOON.astimezone(ZoneInfo("Asia/Tokyo")), None, NOON.astimezone(ZoneInfo("Asia/Tokyo"))],
    }
    assert is_table(make(columns))
    assert read(make(columns), zone="Europe/Paris").records == [
        {"line": 1, "subject": "7", "action": "enters", "object": "101", "time": to_micros(NOON)},
        {"line": 2, "subject": "8", "action": "sets", "object": "102", "value": 1.5, "timing": "unknown"},
        {"line": 3, "subject": "9", "action": "dies", "time": to_micros(NOON)},
    ]


def test_times_without_a_zone_take_the_one_given(read, make):
    table = make({"token": ["a"], "time": [NOON.replace(tzinfo=None)]})
    assert read(table).column("time") == [to_micros(NOON)]
    assert read(table, zone="+01:00").column("time") == [to_micros(NOON) - 3600 * 10**6]


def test_values_become_plain_python_values(read, make):
    columns = {"a": [1], "b": [True], "c": ["007"], "d": [date(2026, 7, 1)], "e": [Decimal("1.50")]}
    values = read(make({"subject": ["Ann"], **columns}), set=list(columns)).column("value")
    assert repr(values) == repr([1, True, "007", "2026-07-01", 1.5])


def test_rows_are_counted_across_batches(read, make):
    result = read(make({"token": list(range(20_000))}))
    assert result.column("token") == list(range(20_000))
    assert result.column("line") == list(range(1, 20_001))


def test_a_bad_row_is_named_by_its_position(refusal, make):
    error = refusal(make({"subject": [1.0, 1.5], "action": ["dies", "dies"]}))
    assert error.line == 2
    assert "not 1.5" in error.cause


def test_an_empty_table_still_needs_its_columns(refusal, make):
    assert "the columns are 'who'" in refusal(make({"who": []})).cause


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"token": pd.Categorical(["a", None, "b"])}),
        pl.DataFrame({"token": ["a", None, "b"]}, schema={"token": pl.Categorical}),
        pa.table({"token": pa.array(["a", None, "b"]).dictionary_encode()}),
    ],
)
def test_categories_are_read_as_their_labels(read, table):
    result = read(table, skip_bad=True)
    assert (result.column("token"), result.skipped) == (["a", "b"], [2])


@pytest.mark.parametrize("convert", [pa.Table.to_pandas, pl.from_arrow, pa.table])
def test_nanoseconds_are_dropped(read, convert):
    table = pa.table({"token": ["a"], "time": pa.array([1999], pa.timestamp("ns", "Asia/Tokyo"))})
    assert read(convert(table), zone="+01:00").column("time") == [1]


def test_numpy_cells_in_a_column_of_objects_are_unwrapped(read):
    cells = {"token": [np.int64(3), np.str_("b")], "extra": [np.arange(2), np.float64(0.5)]}
    result = read(pd.DataFrame(cells, dtype=object))
    assert repr(result.column("token")) == "[3, 'b']"
    assert result.column("text") == ["3 | [0, 1]", "b | 0.5"]


def test_a_pandas_index_with_a_name_or_of_times_is_a_column(read):
    table = pd.DataFrame({"subject": ["Ann"], "action": ["dies"]}, index=pd.DatetimeIndex([NOON]))
    assert read(table).column("time") == [to_micros(NOON)]
    assert read(table.set_index(["subject", "action"])).content == [{"subject": "Ann", "action": "dies"}]


def test_other_things_are_not_tables():
    assert not any(map(is_table, [[], {"a": [1]}, np.zeros(3), pd.Series([1]), pl.Series([1]), pd.DataFrame]))


def test_the_readers_import_no_heavy_library():
    code = "import sys, pybrain; old = set(sys.modules); import pybrain.readers; print(*sys.modules.keys() - old)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "polars", "pyarrow", "numpy", "dateutil", "chardet"}.intersection(loaded)
