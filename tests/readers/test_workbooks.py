import io
import re
import sys
import zipfile
from datetime import date, datetime, time

import openpyxl
import pandas as pd
import pytest

from pybrain import Brain
from pybrain.errors import MissingExtraError
from pybrain.readers import workbook_parts, workbooks

ORDERS = {"subject": "order", "set": "status"}
HEADER = ["order", "status", "time"]
ROWS = [["007", "paid", datetime(2026, 3, 2, 9, 30)], [8, "placed", date(2026, 3, 1)]]
AS_CSV = "order,status,time\n007,paid,2026-03-02 09:30\n8,placed,2026-03-01\n"
SHEET = "xl/worksheets/sheet1.xml"


def workbook(*rows, change=lambda sheet: None, **others):
    book = openpyxl.Workbook()
    for name, its_rows in {"Sheet": rows, **others}.items():
        sheet = book[name] if name in book else book.create_sheet(name)
        for row in its_rows:
            sheet.append(row)
    change(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(content, pattern, replacement, part=SHEET):
    """The workbook with a change in the XML of a part."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            text, count = re.subn(pattern, replacement, old.read(name).decode(), count=1)
            assert count or name != part
            new.writestr(name, text if name == part else old.read(name))
    return saved.getvalue()


def test_a_sheet_reads_as_its_csv_does(read):
    result = read(workbook(HEADER, *ROWS), **ORDERS)
    assert (result.format, result.records) == ("xlsx", read(AS_CSV, **ORDERS).records)


def test_titles_gaps_repeats_and_totals_are_passed_over(read, monkeypatch):
    monkeypatch.setattr(workbooks, "_CELLS_AT_ONCE", 4)
    rows = [["Orders of March"], [], HEADER, ROWS[0], [" "], HEADER, ROWS[1], ["Total", 0]]
    result = read(workbook(*([None, *row] for row in rows)), **ORDERS)
    assert result.content == read(AS_CSV, **ORDERS).content
    assert result.column("line") == [4, 7]
    assert all(words in result.notes for words in ("header is in row 3", "repeated", "totals"))


def test_wrong_dimensions_lose_no_row(read):
    content = edited(workbook(HEADER, *ROWS), r'<dimension ref="[^"]*"', '<dimension ref="A1:A1"')
    assert read(content, **ORDERS).column("subject") == ["007", "8"]


def test_cells_keep_their_types_and_the_zeros_that_their_formats_show(read):
    def change(sheet):
        sheet["A2"].number_format, sheet["B2"].number_format, sheet["C2"].number_format = "000", "0.00", "0.00"

    content = workbook(
        ["order", "version", "price", "code", "ok", "day", "note"],
        [7, 1.1, 2.5, "12", True, date(2026, 3, 1), "a_x000D_\nb"],
        change=change,
    )
    result = read(content, subject="order", set=["version", "price", "code", "ok", "day", "note"])
    assert result.column("value") == ["1.10", 2.5, "12", True, "2026-03-01", "a\nb"]
    assert set(result.column("subject")) == {"007"}


@pytest.mark.parametrize("text", ["1234.5", "1 234,5", "１２．５", "$12"])
def test_a_number_that_is_stored_as_text_stays_text_with_a_note(read, text):
    result = read(workbook(["order", "amount"], ["A", text]), subject="order", set="amount")
    assert result.column("value") == [text]
    assert "kept as text" in result.notes


@pytest.mark.parametrize("mask", ["00000-0000", "00000\\-0000"])
def test_an_id_is_read_as_its_mask_shows_it(read, mask):
    content = workbook(HEADER, [12345678, "paid"], change=lambda sheet: setattr(sheet["A2"], "number_format", mask))
    assert read(content, **ORDERS).column("subject") == ["01234-5678"]


def test_a_date_is_joined_to_a_time_of_day(read):
    content = workbook(["order", "status", "date", "time"], ["007", "paid", date(2026, 3, 2), time(9, 30)])
    assert read(content, **ORDERS).records == read(AS_CSV, **ORDERS).records[:1]


def test_a_merged_cell_is_in_each_of_its_rows(read):
    frame = pd.DataFrame({"status": ["paid", "paid", "lost"], "order": ["A", "B", "C"], "n": 1})
    frame.set_index(["status", "order"]).to_excel(saved := io.BytesIO(), engine="openpyxl")
    assert read(saved.getvalue(), **ORDERS).column("value") == ["paid", "paid", "lost"]


def test_a_formula_is_its_result_and_without_one_is_not_taken_for_an_empty_cell(read, refusal):
    content = workbook(["order", "status"], ["A", "=1+1"], ["B", "open"])
    error = refusal(content, **ORDERS)
    assert (error.line, "a formula with no result" in error.cause) == (2, True)
    assert read(content, skip_bad=True, **ORDERS).column("subject") == ["B"]
    assert read(edited(content, r"<v ?/>|<v></v>", "<v>2</v>"), **ORDERS).column("value") == [2, "open"]
    assert read(edited(content, '<c r="B2"', '<c r="B2" t="str"'), **ORDERS).column("value") == [None, "open"]


def test_a_result_of_zero_is_a_stand_in_where_the_workbook_asks_to_be_calculated(read, refusal):
    content = edited(workbook(["order", "status"], ["A", "=1+1"]), r"<v ?/>|<v></v>", "<v>0</v>")
    assert "a formula with no result" in refusal(content, **ORDERS).cause
    assert read(edited(content, 'fullCalcOnLoad="1"', "", "xl/workbook.xml"), **ORDERS).column("value") == [0]


def test_no_cell_of_an_array_formula_has_a_result_if_its_first_has_none(read):
    content = edited(
        workbook(["order", "status"], ["A", "=A2:A3"], ["B", 0], ["C", 0]), "<f>", '<f t="array" ref="B2:B3">'
    )
    assert read(content, skip_bad=True, **ORDERS).column("subject") == ["C"]


def test_a_date_in_a_built_in_japanese_format_is_one(read):
    content = workbook(
        ["order", "status"], ["A", 46082.5], change=lambda sheet: setattr(sheet["B2"], "number_format", "0%")
    )
    content = edited(content, '<xf numFmtId="9"', '<xf numFmtId="31"', "xl/styles.xml")
    assert read(content, **ORDERS).column("value") == ["2026-03-01T12:00:00"]


def test_a_whole_number_is_one_however_it_is_written(read):
    content = edited(workbook(["order", "status"], ["A", 12]), "<v>12</v>", "<v>12.0</v>")
    assert repr(read(content, **ORDERS).column("value")) == "[12]"


def test_the_dates_of_1904_and_formats_far_below_the_rows_change_nothing(read):
    def change(sheet):
        sheet.parent.epoch = datetime(1904, 1, 1)
        sheet["AZ1"], sheet["A1048576"].number_format = "remarks", "0.00"

    assert read(workbook(HEADER, *ROWS, change=change), **ORDERS).records == read(AS_CSV, **ORDERS).records


def test_the_strict_format_is_named(refusal):
    content = edited(workbook(HEADER), "<workbook ", '<workbook conformance="strict" ', "xl/workbook.xml")
    assert "Strict Open XML" in refusal(content).cause


def test_formulas_that_are_not_read_need_no_result(read):
    content = workbook(["order", "status", "sum"], ["A", "open", "=1+1"], ["Total", None, "=SUM(C2)"])
    assert read(content, **ORDERS).column("subject") == ["A"]


def test_the_one_sheet_with_the_columns_is_read(read):
    result = read(workbook(["Read me"], ["Made in March"], Orders=[HEADER, *ROWS], Empty=[]), **ORDERS)
    assert result.column("subject") == ["007", "8"]
    assert "only the sheet 'Orders' was read" in result.notes


def test_of_several_such_sheets_the_user_picks_one(read, refusal):
    content = workbook(March=[HEADER, ROWS[0]], April=[HEADER, ROWS[1]])
    assert "'March', 'April': give --sheet" in refusal(content, **ORDERS).cause
    assert read(content, sheet="april", **ORDERS).column("subject") == ["8"]
    assert "no sheet 'May'" in refusal(content, sheet="May", **ORDERS).cause


def test_concepts_are_learned_from_a_sheet(tmp_path):
    header = ["kind", "legs"]
    content = workbook(Birds=[header, ["hen", 2], ["hen", 2]], Pets=[header, ["cat", 4], ["cat", 3]])
    (tmp_path / "animals.xlsx").write_bytes(content)
    (brain := Brain()).concepts.learn(tmp_path / "animals.xlsx", "kind", sheet="Pets")
    assert list(brain.concepts.names()) == ["cat"]


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        ("<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet', "has a DTD"),
        ("</sheetData>", "", "the XML is broken"),
        ('<row r="3"', '<row r="2"', "row 2 comes after row 2"),
        ('<row r="3"', '<row r="999999999999"', "the workbook is damaged"),
        ("<v>8</v>", "<v>eight</v>", "the workbook is damaged"),
    ],
)
def test_a_damaged_workbook_is_refused(refusal, pattern, replacement, cause):
    assert cause in refusal(edited(workbook(HEADER, *ROWS), pattern, replacement), **ORDERS).cause


def test_an_empty_or_truncated_workbook_is_refused(refusal):
    assert refusal(workbook()).cause == "the workbook is empty"
    assert "truncated" in refusal(workbook(HEADER, *ROWS)[:-100]).cause


def test_the_limit_on_elements_is_not_one_on_rows_or_texts(read, monkeypatch):
    monkeypatch.setattr(workbook_parts, "MAX_ELEMENTS", 100)
    monkeypatch.setattr(workbook_parts, "MAX_ROW_CHARACTERS", 2000)
    content = workbook(["order", "status"], *([f"A{row}", f"s{row}"] for row in range(1000)))
    assert len(read(content, **ORDERS).records) == 1000


def test_without_the_library_the_extra_is_named(read, monkeypatch):
    content = workbook(HEADER, *ROWS)
    monkeypatch.setitem(sys.modules, "openpyxl.reader.excel", None)
    with pytest.raises(MissingExtraError, match="'tables'"):
        read(content, **ORDERS)
