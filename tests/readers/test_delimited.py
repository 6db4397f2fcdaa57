import csv
import io
import random

import pytest

from pybrain.readers import delimited

CLEAN = "subject,action,object\nAnn,moves_to,hall\nBob,picks_up,key\n"
RESAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "quotes": '"subject", "action", "object"\n"Ann", "moves_to", "hall"\n"Bob", "picks_up", "key"\n',
    "a hint for Excel": "sep=:\n" + CLEAN.replace(",", ":"),
    "a title": 'The "March log, with notes,,\n,,\nExported:,today,\n\n' + CLEAN,
    "a row of groups": "Who,What,What\n" + CLEAN,
    "empty rows": CLEAN.replace("hall\n", "hall\n\n  \n,,\n , ,\n") + ",,\n,,\n",
    "other header spellings": CLEAN.replace("subject,action,object", "SUBJECT , Action,ob-ject"),
    "columns reversed": "object,action,subject\nhall,moves_to,Ann\nkey,picks_up,Bob\n",
    "a delimiter after every line": CLEAN.replace("\n", ",\n"),
    "a delimiter after every row": CLEAN.replace("hall", "hall,").replace("key", "key,"),
    "a delimiter after the header": CLEAN.replace("object", "object,"),
    "an index column": ",subject,action,object\n0,Ann,moves_to,hall\n1,Bob,picks_up,key\n",
    "two files joined": CLEAN.replace("Bob", "subject,action,object\nBob"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "a Markdown table": "| subject | action | object |\n|---|:---|---|\n|Ann|moves_to|hall|\n|Bob|picks_up|key|\n",
    "NUL padding": CLEAN.replace("Ann", "Ann\0\0").replace("key", "key\0"),
    "a header cell on two lines": 'subject,action,object,"a long\nremark"\nAnn,moves_to,hall,\nBob,picks_up,key,\n',
}


@pytest.mark.parametrize("way", RESAVED)
def test_a_table_reads_the_same_however_it_was_laid_out(read, way):
    assert read(RESAVED[way]).content == [
        {"subject": "Ann", "action": "moves_to", "object": "hall"},
        {"subject": "Bob", "action": "picks_up", "object": "key"},
    ]


def test_another_delimiter_can_be_given(read):
    assert read(CLEAN.replace(",", "^"), delimiter="^").content == read(CLEAN).content
    assert read(CLEAN.replace(",", "  "), delimiter=" ").content == read(CLEAN).content


def test_a_title_is_noted_and_a_clean_file_has_no_notes(read):
    assert read("March\n\n" + CLEAN).notes == "the header is on line 3; what is above it was not read"
    assert read("sep=,\n" + CLEAN).notes == read(CLEAN).notes == ""


def test_a_row_is_placed_on_the_line_where_it_starts(read):
    result = read('Title\nsubject,action,object\nAnn,says,"one\n\ntwo"\n\nBob,dies,\n')
    assert result.column("line") == [3, 7]
    assert result.column("object") == ["one\n\ntwo", None]


def test_a_row_may_leave_off_its_object_but_not_its_time(read, refusal):
    assert read(CLEAN + "Ann,dies\n").column("action")[-1] == "dies"
    error = refusal("subject,action,object,time\nAnn,enters,hall,2026-01-01\nAnn,enters,ha")
    assert (error.line, error.cause) == (3, "the header has 4 columns, but this row has 3: the file may be truncated")


def test_an_unquoted_delimiter_is_a_bad_row_even_if_the_extra_cell_is_empty(refusal):
    error = refusal("subject,action,object,recipient\nBob,dies,,\nAnn,moves_to,Paris, Texas,\n")
    assert error.line == 3
    assert "put quotes around" in error.cause


def test_bad_rows_can_be_skipped(read):
    result = read(CLEAN + 'A,b,c,d\nAnn,says,"a" b\nAnn,,hall\nBob,dies,\n', skip_bad=True)
    assert (result.skipped, result.column("line")) == ([4, 5, 6], [2, 3, 7])
    assert result.findings.skipped[0].text == "A | b | c | d"


@pytest.mark.parametrize("rest", ["", "Bob,dies,\n" * 30_000, 'Bob,says,"hello"\n'], ids=["last", "far", "reopened"])
def test_an_unclosed_quote_stops_even_a_read_that_skips_bad_rows(refusal, rest):
    error = refusal(CLEAN + 'Ann,says,"hello\n' + rest, skip_bad=True)
    assert error.line == 4
    assert "a quote opens in this row" in error.cause


def test_an_unclosed_quote_is_not_followed_for_ever(refusal, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROW_CHARACTERS", 200_000)
    error = refusal(CLEAN + 'Ann,says,"hello\n' + "Bob,dies,\n" * 100_000)
    assert (error.line, error.cause) == (4, "a quote opens in this row and is not closed within 200,000 characters")


def test_tab_separated_text_may_hold_bare_quotes(read):
    assert read('subject\taction\tobject\nAnn\tsays\t"Hi" twice\n').column("object") == ['"Hi" twice']


def test_a_cell_may_be_longer_than_a_chunk(read):
    speech = "a line\n" * 50_000 + "."
    assert read(f'{CLEAN}Ann,says,"{speech}"\nBob,dies,\n').column("object")[2:] == [speech, None]


@pytest.mark.parametrize("size", [1, 1000])
def test_a_last_row_of_totals_is_left_out_with_a_note(read, chunk_size, size):
    chunk_size(size)
    result = read("item,price\ntea,2\nTotal,5\njam,3\nTotal,10\n,\n", subject="item", set="price")
    assert result.column("subject") == ["tea", "Total", "jam"]
    assert "line 5 looks like a row of totals" in result.notes


def test_a_header_alone_gives_no_records_and_a_note(read):
    result = read("subject,action\n")
    assert (result.records, result.notes) == ([], "there are no rows")


def random_cell(rng, letters):
    return "".join(rng.choices(letters, k=rng.randrange(4)))


@pytest.mark.parametrize("seed", range(30))
def test_rows_equal_those_that_were_written(read, chunk_size, seed):
    rng = random.Random(seed)
    letters = rng.choice(["abé ", 'ab,;\t" ', 'ab,;"\n'])
    rows = [[f"s{n}", "says", random_cell(rng, letters)] for n in range(40)]
    file, lines = io.StringIO(), []
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=rng.choice(",;\t"), quoting=quoting)
    writer.writerow(["subject", "action", "object"])
    for row in rows:
        lines.append(file.getvalue().count("\n") + 1)
        writer.writerow(row)
    chunk_size(rng.choice([3, 50, 10_000]))
    result = read(file.getvalue())
    assert result.column("object") == [cell.strip() or None for _, _, cell in rows]
    assert result.column("line") == lines


@pytest.mark.parametrize("seed", range(30))
def test_splitting_a_block_at_once_equals_reading_it_row_by_row(read, chunk_size, monkeypatch, seed):
    rng = random.Random(seed)
    odd = ["", ",,", " , ,", "a,b", "a", "a,b,c,d", "subject,action,object", '"a,b",c,d', 'a,"b"c,d', ",b,", "a, b ,"]
    lines = [rng.choice(odd) if rng.random() < 0.15 else f"s{n},says,x" for n in range(60)]
    content = "subject,action,object\n" + "\n".join(lines)
    chunk_size(rng.choice([20, 60]))
    fast = read(content, skip_bad=True)
    monkeypatch.setattr(delimited._BodyReader, "_regular", lambda *_: None)
    slow = read(content, skip_bad=True)
    assert (fast.records, fast.findings.skipped, fast.notes) == (slow.records, slow.findings.skipped, slow.notes)
