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

from pybrain import Brain, Event, InputTypeError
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


@pytest.mark.parametrize("price", [np.float32(19.99), np.float16(0.1)])
def test_a_narrow_float_keeps_its_digits(read, price):
    prices = np.array([price, np.nan], price.dtype)
    arrow = pa.table({"subject": ["tea"] * 2, "price": prices})
    frame = arrow.to_pandas()
    tables = [arrow, frame, pl.from_arrow(arrow), arrow.to_pandas(types_mapper=pd.ArrowDtype)]
    tables.append(frame.assign(price=pd.Series([price, None], dtype=object)))
    if price.dtype == "f4":
        tables += [frame.astype({"price": kind}) for kind in ("Float32", "category", "Sparse[float32]")]
    for table in tables:
        assert read(table, set="price").column("value") == [float(str(price)), None]
    brain = Brain()
    brain.append(Event("tea", "sets", "price", value=price))
    assert brain.lookup("tea", "price").value == float(str(price))


def test_a_numpy_time_is_not_taken_for_a_number():
    with pytest.raises(InputTypeError, match="datetime64"):
        Brain().append(Event("tea", "sets", "due", value=np.datetime64("2026-03-01", "ns")))


def test_a_decimal_version_keeps_its_zero(read):
    table = pa.table({"subject": ["app"], "version": [Decimal("1.10")], "price": [Decimal("1.10")]})
    assert read(table, set=["version", "price"]).column("value") == ["1.10", 1.1]


@pytest.mark.parametrize("seconds", [253402300800, -62135596801, 10**14])
@pytest.mark.parametrize("name", ["time", "updated_at", "due"])
def test_a_date_outside_the_years_of_python_is_a_bad_row(read, refusal, capfd, seconds, name):
    times = np.array([0, seconds, 0], "datetime64[s]")
    kinds = [pa.timestamp("ms"), pa.timestamp("ms", "UTC"), pa.date32()]
    tables = [pa.table({"subject": ["A"] * 3, "n": [1, 2, 3], name: pa.array(times).cast(kind)}) for kind in kinds]
    tables += [*map(pl.from_arrow, tables), *(table.to_pandas() for table in tables[:2])]
    tables += [tables[0].to_pandas(types_mapper=pd.ArrowDtype)]
    tables += [tables[-1].assign(**{name: pd.Series(list(times), dtype=object)})]
    for table in tables:
        error = refusal(table, set="due" if name == "due" else "n")
        assert error.line == 2
        assert error.cause.startswith(f"column {name!r}")
        assert "outside the years 1 to 9999" in error.cause
        assert read(table, set="n", skip_bad=True).column("value") == ([1, 2, 3] if name == "due" else [1, 3])
    assert not capfd.readouterr().err
