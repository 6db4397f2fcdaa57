import random

import pytest

from pybrain.model.findings import Findings
from pybrain.readers.numbers import NumberReader


def table(cells, delimiter=",", name="size"):
    return f"subject{delimiter}{name}\n" + "".join(f'Ann{delimiter}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("0", 0),
        ("-12", -12),
        ("−12", -12),
        ("12.0", 12.0),
        ("0.001", 0.001),
        (".5", 0.5),
        ("1.234", 1.234),
        ("1.5E+03", 1500.0),
        ("1e-05", 0.00001),
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("1'234", 1234),
        ("12,5", 12.5),
        ("1.234,5", 1234.5),
        ("1\xa0234,5", 1234.5),
        ("１２．５", 12.5),
        ("0.30000000000000004", 0.1 + 0.2),
        ("TRUE", True),
        ("false", False),
    ],
)
def test_a_number_is_read_as_one(read, cell, value):
    assert repr(read(table([cell]), set="size").column("value")) == repr([value])


@pytest.mark.parametrize(
    "cell",
    [
        *("007", "00.5", "+15551234567", "555 123 456", "1234567890123456", "12e3", "1.2.3", "192.168.100.200"),
        *("3.14159265358979323846", "1.0e999", "1_000", "NA", "nan", "1,2,3", "５５５－１２", "2026-03-14", "-", "."),
    ],
)
def test_a_cell_that_would_lose_something_stays_text(read, cell):
    assert read(table([cell]), set="size").column("value") == [cell]


@pytest.mark.parametrize("cell", ["$12.50", "12 kg", "15%", "#DIV/0!", "n/a", "NaN"])
def test_text_that_passes_for_a_number_is_noted(read, cell):
    result = read(table(["5", cell]), set="size")
    assert result.column("value") == [5, cell]
    assert f"{cell!r} are kept as text" in result.notes


@pytest.mark.parametrize("name", ["version", "appVersion", "ZIP", "customer_id", "Order No."])
def test_a_column_named_like_a_label_stays_text(read, name):
    assert read(table(["1.10", "2"], name=name), set=name).column("value") == ["1.10", "2"]


def test_an_event_that_sets_a_version_keeps_its_text(read):
    content = "subject;action;object;value\napp;sets;version;1.10\napp;sets;size;2,5\n"
    assert read(content).column("value") == ["1.10", 2.5]


def test_a_dropped_zero_is_noted_and_can_be_kept(read):
    result = read(table(["1.10", "1.20"]), set="size")
    assert result.column("value") == [1.1, 1.2]
    assert result.notes.count("--as-text") == 1
    assert read(table(["1.10", "2"]), set="size", as_text="SIZE").column("value") == ["1.10", "2"]


@pytest.mark.parametrize("name", ["version", "version_name", "python", "runtime"])
@pytest.mark.parametrize("layout", ["{}\n{}\n", "[{}, {}]"])
@pytest.mark.parametrize("repeats", [1, 3000])
def test_an_unquoted_version_in_json_keeps_its_zero(read, name, layout, repeats):
    rows = layout.format(*(f'{{"subject": "app", "{name}": {number}}}' for number in ("3.9", "3.10")))
    result = read(rows * repeats, set=name)
    assert result.column("value") == [3.9, "3.10"] * repeats
    assert "is read as the number" not in result.notes


def test_a_json_version_keeps_its_zero_in_events_facts_and_rules(read):
    result = read(
        '{"subject": "app", "action": "sets", "object": "version", "value": 1.10}\n'
        '{"subject": "app", "action": "sets", "object": "price", "value": 1.10}\n'
        '{"subject": "app", "relation": "HAS_VERSION", "object": 1.20, "release": 2.10, "qualifiers": {"api": 3.10}}\n'
        '{"if": "?x HAS_VERSION 1.20", "then": ["?x", "NEEDS_VERSION", 2.30]}\n'
    )
    version, price, fact, rule = result.records
    assert repr([version["value"], price["value"], fact["object"]]) == repr(["1.10", 1.1, "1.20"])
    assert fact["qualifiers"] == {"release": "2.10", "api": "3.10"}
    assert (rule["premises"][0].object, rule["conclusion"].object) == ("1.20", "2.30")


def test_a_dropped_zero_in_json_is_noted_and_can_be_kept(read):
    content = '{"subject": "A", "size": 1.10}\n{"subject": "A", "size": 2}\n'
    assert "1.10 is read as the number 1.1" in read(content, set="size").notes
    assert read(content, set="size", as_text="size").column("value") == ["1.10", "2"]


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["3.9", "3.10"], {}, [3.9, "3.10"]),
        (["3.9.1", "3.10"], {}, ["3.9.1", "3.10"]),
        (["3.9", "3.10"], {"decimal": "."}, [3.9, 3.1]),
        (["3.9", "3.10", "4.05"], {}, [3.9, 3.1, 4.05]),
        (["3.99", "3.10"], {}, [3.99, 3.1]),
    ],
)
def test_versions_are_told_from_amounts_by_their_neighbours(read, cells, options, values):
    assert read(table(cells), set="size", **options).column("value") == values


@pytest.mark.parametrize(("last", "first"), [("2,5", 1.234), ("2.5", 1234)])
def test_a_row_far_below_settles_the_decimal_mark(read, last, first):
    assert read(table(["1,234", *["7"] * 30_000, last], ";"), set="size").column("value")[0] == first


@pytest.mark.parametrize(("cell", "delimiter"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
def test_a_mark_that_nothing_settles_is_refused_until_given(read, refusal, cell, delimiter):
    content = table(["7", cell], delimiter)
    error = refusal(content, set="size", skip_bad=True)
    assert error.line == 3
    assert "--decimal" in error.cause
    assert {read(content, set="size", decimal=mark).column("value")[1] for mark in ".,"} == {1.234, 1234}


def test_a_column_with_both_marks_has_a_bad_row(refusal):
    error = refusal(table(["1.234", "2,5"], "\t"), set="size")
    assert error.line == 3
    assert "does not fit the decimal point" in error.cause


@pytest.mark.parametrize("mark", ".,")
def test_reading_a_column_at_once_equals_reading_each_cell(mark):
    rng, regular = random.Random(mark), 0
    for _ in range(3000):
        cells = ["".join(rng.choices(f"0011259{mark}-\n", k=rng.choice([1, 2, 3, 4, 16]))) for _ in range(2)]
        fast, slow = (Findings("test") for _ in range(2))
        if values := NumberReader("size", mark, ",", list, fast).read_regular(cells):
            regular += 1
            assert repr(values) == repr(list(map(NumberReader("size", mark, ",", list, slow).read, cells)))
            assert fast.notes == slow.notes
    assert regular > 100
