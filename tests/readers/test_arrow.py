"""Parquet and Arrow files, as their usual writers save them."""

import gzip
from datetime import datetime
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from pybrain.readers import arrow_sizes

ORDERS = {"subject": "order", "set": "status"}
TIMES = [datetime(2026, 3, 1, 10, 30), datetime(2026, 9, 17)]


def save_stream(table, path):
    with pa.ipc.new_stream(path, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table, 1)


ARROW_SAVES = [pyarrow.feather.write_feather, save_stream, lambda table, path: pl.from_arrow(table).write_ipc(path)]
SAVES = [
    *ARROW_SAVES,
    lambda table, path: pyarrow.parquet.write_table(table, path, row_group_size=1),
    lambda table, path: pl.from_arrow(table).write_parquet(path),
    lambda table, path: duckdb.from_arrow(table).write_parquet(str(path)),
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "orders"


@pytest.mark.parametrize("save", SAVES)
def test_cells_keep_their_values_whoever_saved_them(read, file, save):
    columns = [
        (pa.array(["007", None]).dictionary_encode(), ["007", None]),
        (pa.array(["007", None], pa.large_string()), ["007", None]),
        (pa.array([Decimal(5), Decimal(10**17 + 1)], pa.decimal128(38, 0)), [5, 10**17 + 1]),
        (pa.array([Decimal("2.50"), None]), [2.5, None]),
        (pa.array([19.99, float("nan")], pa.float32()), [19.99, None]),
        (pa.array([2**64 - 1, 1], pa.uint64()), [str(2**64 - 1), 1]),
        (pa.array([TIMES[0].date(), None]), ["2026-03-01", None]),
        (pa.array([1, 2000], pa.timestamp("ns")), ["1970-01-01T00:00:00.000000001", "1970-01-01T00:00:00.000002"]),
    ]
    cells = {f"amount {index}": array for index, (array, _) in enumerate(columns)}
    save(pa.table({"order": ["A", "B"], "time": pa.array(TIMES, pa.timestamp("ms", "Asia/Tokyo")), **cells}), file)
    result = read(file, subject="order", set=list(cells))
    assert repr(result.column("value")) == repr([values[row] for row in (0, 1) for _, values in columns])
    assert result.column("time")[0] == pd.Timestamp(TIMES[0]).value // 1000


@pytest.mark.parametrize("save", [pd.DataFrame.to_parquet, pyarrow.feather.write_feather])
@pytest.mark.parametrize(
    "indexed",
    [
        lambda frame: frame.set_index("time").rename_axis(None),
        lambda frame: frame.set_index(["order", "time"]).rename_axis(["order", None]),
        lambda frame: frame.drop(columns="order").set_axis(pd.RangeIndex(5, 9, 2, name="order")),
        lambda frame: frame.iloc[[1, 0, 0]],
    ],
)
def test_a_frame_that_pandas_saved_reads_as_the_frame_does(read, file, save, indexed):
    save(frame := indexed(pd.DataFrame({"order": ["A", "B"], "status": ["open", "paid"], "time": TIMES})), file)
    saved, held = read(file, **ORDERS), read(frame, **ORDERS)
    assert (saved.records, saved.notes) == (held.records, held.notes)
    assert all(saved.column("time"))


def test_a_range_is_not_restored_to_rows_that_have_changed_since(refusal, file):
    table = pa.table(pd.DataFrame({"status": ["b", "a"]}).rename_axis("order"))
    pyarrow.parquet.write_table(table[1:], file)
    for changed in (file, table.sort_by("status")):
        assert "no column 'order'" in refusal(changed, **ORDERS).cause


def test_a_period_is_not_taken_for_the_number_that_it_is_stored_as(read, refusal, file):
    pd.DataFrame({"order": ["A"], "status": ["open"], "month": pd.PeriodIndex(["2026-03"], freq="M")}).to_parquet(file)
    assert read(file, **ORDERS).column("value") == ["open"]
    assert "not a pandas period" in refusal(file, subject="order", set="month").cause
    assert (
        "not a pandas interval"
        in refusal(pa.table(pd.DataFrame({"order": ["A"], "status": pd.cut([1], 2)})), **ORDERS).cause
    )


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_text_without_a_dictionary_is_read_from_a_large_group(read, file, monkeypatch, encoding):
    monkeypatch.setattr(arrow_sizes, "_BATCH_BYTES", 10)
    table = pa.table({"order": ["A", "B"], "status": ["open", "paid"], "tags": [["a"], []], "raw": [b"a", None]})
    pyarrow.parquet.write_table(table, file, use_dictionary=False, column_encoding={"status": encoding})
    assert read(file, **ORDERS).column("value") == ["open", "paid"]


def test_sparks_far_times_do_not_wrap_around(read, file):
    table = pa.table({"order": ["A"], "status": [datetime(9999, 12, 31)]})
    pyarrow.parquet.write_table(table, file, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(file, **ORDERS).column("value") == ["9999-12-31T00:00:00"]


def test_a_cell_that_python_cannot_hold_makes_a_bad_row(refusal):
    table = pa.table({"order": ["A"], "status": pa.array([1], pa.timestamp("s", "Mars/Base"))})
    assert "tz=Mars/Base" in refusal(table, **ORDERS).cause


@pytest.mark.parametrize("make", [pa.table, pl.from_arrow])
def test_a_time_of_day_keeps_its_nanoseconds(read, make):
    table = make(pa.table({"order": ["A", "B"], "status": pa.array([1, 1000], pa.time64("ns"))}))
    assert read(table, **ORDERS).column("value") == ["00:00:00.000000001", "00:00:00.000001"]


def test_a_query_that_fails_is_an_input_error(refusal):
    query = pl.LazyFrame({"order": ["A"], "status": ["open"]}).cast({"status": pl.Int64})
    assert "the stream failed" in refusal(query, **ORDERS).cause


@pytest.mark.parametrize("save", [pyarrow.parquet.write_table, pyarrow.feather.write_feather])
def test_a_gzipped_file_is_not_called_damaged(refusal, file, save):
    save(pa.table({"order": ["A"]}), file)
    assert "through gzip: unpack it first" in refusal(gzip.compress(file.read_bytes())).cause


@pytest.mark.parametrize("save", ARROW_SAVES)
def test_the_headers_of_an_arrow_file_give_its_rows_and_about_its_size(file, save):
    save(table := pa.table({"text": ["a" * 10_000] * 3, "coded": pa.array(["b" * 5000] * 3).dictionary_encode()}), file)
    with file.open("rb") as stream:
        rows, size = arrow_sizes.arrow_size(stream, is_file=save is not save_stream)
    assert (rows, 35_000 < size < 36_000) == (3, True)
    views = pa.array(["a" * 20, None, "bc"], pa.string_view())
    assert [arrow_sizes.decoded_size(one) for one in (table["coded"].chunks[0], views, views[1:])] == [15_000, 22, 2]
