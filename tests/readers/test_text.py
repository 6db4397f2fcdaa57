import gzip
import io
import os
import random
import sqlite3
import sys
import threading
import tracemalloc
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from pybrain.errors import InputError, InputTypeError
from pybrain.model import files
from pybrain.model.findings import Findings
from pybrain.readers import ReadOptions
from pybrain.readers.inputs import open_input
from pybrain.readers.text import MAX_ROW_CHARACTERS

SAMPLES = {
    "csv": 'subject,action,object\nRenée,moves_to,"the café,\nupstairs"\n\nBob,picks_up,5 € note\n',
    "jsonl": '{"subject": "Renée", "action": "dies"}\n\n{"subject": "Bob", "action": "drops", "object": "5 €"}\n',
    "json": '[\n {"subject": "Renée",\n  "action": "dies"},\n {"subject": "Bob", "action": "drops", "object": "€"}]\n',
    "story": "Renée went to the café.\n\nBob said “it’s 5 €”, and left.\n",
}
SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 with a mark": lambda text: text.encode("utf-16"),
    "big-endian utf-16 with a mark": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "big-endian utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip of utf-16 and crlf": lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16")),
    "gzip in two members": lambda text: gzip.compress(text.encode()[:30]) + gzip.compress(text.encode()[30:]),
    "gzip with padding": lambda text: gzip.compress(text.encode()) + bytes(40),
}
FILLER = "Mary went home.\n" * 20_000


@pytest.mark.parametrize("size", [1, 7, 1 << 17])
@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("format", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(read, chunk_size, format, way, size):
    expected = read(SAMPLES[format]).records
    chunk_size(size)
    result = read(SAVED[way](SAMPLES[format]))
    assert (result.format, result.records) == (format, expected)


def test_only_line_feeds_and_returns_end_a_line(read):
    assert read("Mary went\u2028home.\x0c\nBob left.\n").records == ["Mary went\u2028home.\x0c", "Bob left."]


def test_the_marks_of_joined_files_are_dropped(read):
    assert read(SAMPLES["jsonl"].encode("utf-8-sig") * 2).column("subject") == ["Renée", "Bob"] * 2


def test_windows_1252_is_noted_with_a_word_to_check_even_late_in_a_file(read):
    result = read((FILLER + "Zoë left.").encode("cp1252"))
    assert result.records[-1] == "Zoë left."
    assert "line 20001 has 'Zoë'" in result.notes


@pytest.mark.parametrize(
    "text", ["Il a dit « déjà vu ».", "„Grüße“, sagte Jörg.", "A ação não é.", "¿Qué? ¡Añil!", "It is 9 µm… £5"]
)
def test_western_languages_pass_as_windows_1252(read, text):
    assert read(text.encode("cp1252")).records == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Маша пошла на кухню.", "cp1251"),
        ("メアリーは台所に行った。", "shift_jis"),
        ("玛丽去了厨房。", "gbk"),
        ("Michał poszedł do Łodzi z książką.", "cp1250"),
        ("Renée went to Zürich.", "mac_roman"),
    ],
)
def test_other_encodings_are_recognised_with_a_note_unless_named(read, text, encoding):
    guessed, named = read(text.encode(encoding)), read(text.encode(encoding), encoding=encoding)
    assert guessed.records == named.records == [text]
    assert "give --encoding" in guessed.notes
    assert not named.notes


@pytest.mark.parametrize(("name", "encoding"), [("Маша", "cp1251"), ("Dvořák", "cp1250"), ("田中メアリー", "cp932")])
def test_a_few_names_in_much_ascii_show_their_encoding(read, name, encoding):
    content = "subject,action,object\n" + ("Ann,enters,hall\n" * 200 + f"{name},enters,kitchen\n") * 3
    assert read(content.encode(encoding)).column("subject")[-1] == name


def test_the_note_on_a_guessed_encoding_has_a_word_for_each_letter(read):
    notes = read("Jörg left.\nBjörn left.\nMüller left.\n".encode("cp1252")).notes
    assert notes == "read as Windows-1252, in which line 1 has 'Jörg', followed by 'Müller'; if not, give --encoding"


@pytest.mark.parametrize("text", ["Zoë left.", "Маша пошла на кухню.", "メアリーは台所に行った。"])
def test_utf8_with_a_stray_byte_is_not_taken_for_another_encoding(refusal, text):
    content = f"{text}\n".encode() + b"Ren\xe9e left.\n"
    assert "mixes encodings" in refusal(content).cause
    assert refusal(content, encoding="utf-8").line == 2


def test_utf16_that_is_named_needs_no_mark(read):
    for encoding in ("utf-16-le", "utf-16-be"):
        assert read("Zoë left.".encode(encoding), encoding="utf-16").records == ["Zoë left."]


@pytest.mark.parametrize("name", ["live.brain", "live.brain-wal"])
def test_no_file_of_an_open_brain_is_read(refusal, tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "locked", [SimpleNamespace(path=tmp_path / "live.brain")])
    assert "a brain that is open" in refusal("Mary left.", name=name).cause
    with pytest.raises(InputError, match="a brain that is open"):
        ReadOptions.of(speakers=tmp_path / name)


def test_an_undecodable_byte_late_in_utf8_is_refused_with_its_line(refusal):
    error = refusal(("Zoë left.\r\n" + FILLER).encode() + b"Ren\xe9e left.\n")
    assert (error.line, error.cause.split(":")[0]) == (20002, "byte 0xe9 is not valid utf-8 here")


def test_utf8_after_windows_1252_is_refused_with_its_line(refusal):
    error = refusal(("Zoë left.\n" + FILLER).encode("cp1252") + "Renée left.\n".encode())
    assert error.line == 20002
    assert "mixes encodings" in error.cause


def test_utf16_cut_inside_a_character_is_refused(refusal):
    assert "truncated" in refusal("Mary left.".encode("utf-16")[:-1]).cause


def test_an_encoding_that_contradicts_the_mark_is_refused(read, refusal):
    assert "say utf-8" in refusal("Zoë left.".encode("utf-8-sig"), encoding="latin-1").cause
    assert read("Zoë left.".encode("utf-16"), encoding="UTF16").records == ["Zoë left."]


def test_gzip_that_unpacks_to_many_chunks_is_read_whole(read):
    assert len(read(gzip.compress(FILLER.encode() * 5)).records) == 100_000


def test_gzip_cut_anywhere_is_refused(refusal):
    packed = gzip.compress(SAMPLES["csv"].encode())
    for end in range(2, len(packed)):
        assert "truncated" in refusal(packed[:end]).cause


def test_damaged_gzip_is_refused(refusal):
    packed = bytearray(gzip.compress(FILLER.encode()))
    packed[-6] ^= 1
    assert "damaged" in refusal(bytes(packed)).cause


def test_a_workbook_is_named(refusal):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as workbook:
        workbook.writestr("xl/workbook.bin", "<workbook/>")
    assert "a workbook" in refusal(archive.getvalue()).cause


def test_a_database_is_named(refusal, tmp_path):
    database = sqlite3.connect(tmp_path / "shop.db")
    database.execute("create table orders(id)")
    database.close()
    assert "SQLite" in refusal(tmp_path / "shop.db", format="csv").cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "an image"),
        (bytes(5000), "binary data"),
        (random.Random(1).randbytes(5000), "binary data"),
        (b"".join(number.to_bytes(2, "little") for number in range(32)), "binary data"),
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\n", "empty"),
    ],
    ids=range(7),
)
def test_what_is_not_text_is_refused(refusal, content, cause):
    assert cause in refusal(content).cause


def test_a_missing_file_and_a_folder_are_refused_by_name(refusal, tmp_path):
    assert str(refusal(tmp_path / "gone.csv")) == f"{tmp_path / 'gone.csv'}: no such file"
    assert "folder" in refusal(tmp_path).cause


def test_a_path_must_be_a_path():
    with pytest.raises(InputTypeError, match="not int"), open_input(3, ReadOptions()):
        pass


def test_an_endless_line_is_refused(refusal):
    error = refusal(gzip.compress(b"Mary left.\n" + b"word " * (MAX_ROW_CHARACTERS // 4), 1), format="story")
    assert (error.line, error.cause) == (2, "the line is longer than 16,777,216 characters")


def test_standard_input_is_read_like_a_file(read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(SAMPLES["csv"].encode("utf-16")))))
    assert read(Path("-")).records == read(SAMPLES["csv"]).records


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_read_like_a_file(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[SAMPLES["json"].encode()])
    writer.start()
    assert read(tmp_path / "pipe").records == read(SAMPLES["json"]).records
    writer.join()


def test_what_is_appended_during_a_read_is_left_for_the_next(tmp_path):
    path = tmp_path / "log"
    path.write_text(FILLER)
    with open_input(path, ReadOptions()) as file, path.open("a") as log:
        print("Bob went ho", end="", file=log, flush=True)
        assert set(file.lines()) == {"Mary went home."}


def test_progress_only_rises_although_the_reader_looks_ahead(tmp_path):
    path = tmp_path / "log"
    path.write_text("subject,action,time\n" + "A,dies,01/02/2026\n" * 20_000 + "A,dies,13/02/2026\n")
    calls, size = [], path.stat().st_size
    with open_input(path, ReadOptions(), lambda *call: calls.append(call)) as file:
        list(file.batches(Findings("log")))
    assert calls == sorted(set(calls))
    assert len(calls) > 2
    assert calls[-1] == (size, size)


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [
        ("subject,action,time\n", "{},dies,01/02/2026\n", "B,dies,13/02/2026\n"),
        ("", '{{"subject": "{}", "action": "dies"}}\n', ""),
        ('{"events": [', '{{"subject": "{}", "action": "dies"}},', '{"subject": "B", "action": "dies"}]}'),
    ],
)
def test_a_large_file_is_read_in_a_fraction_of_its_size(tmp_path, start, row, end):
    path = tmp_path / "log"
    path.write_text(start + row.format("A" * 2000) * 10_000 + end)
    tracemalloc.start()
    try:
        with open_input(path, ReadOptions()) as file:
            count = sum(batch.size for batch in file.batches(Findings("log")))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 10_000 + bool(end)
    assert peak < path.stat().st_size / 4
