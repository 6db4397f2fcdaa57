import codecs
import csv
import gzip
import io
import json
import logging
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pybrain import InputError, InputTypeError, Line, read_transcript

FOLDER = Path(__file__).parent / "samples"
EXPECTED = [(row["speaker"], row["text"]) for row in json.loads((FOLDER / "expected.json").read_bytes())]
MAP = FOLDER / "speakers.json"
SAMPLES = sorted(path.name for path in FOLDER.glob("[!.]*") if path.stem not in ("expected", "speakers"))
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252", "ignore"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n\n".encode(),
}


def text_of(name):
    return (FOLDER / name).read_text("utf-8-sig")


def said(lines):
    return [(line.speaker, line.text) for line in lines]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_gives_the_same_exchange(name):
    assert said(read_transcript(FOLDER / name, speakers=MAP)) == EXPECTED


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_recognised_and_reads_the_same_however_it_is_saved(hear, name, saved):
    names = json.loads(MAP.read_bytes())
    heard = hear(SAVED_AS[saved](text_of(name)))
    assert [(names.get(speaker, speaker), text) for speaker, text in heard.said] == EXPECTED


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize("name", ["discord.csv", "event_log.csv"])
def test_a_table_reads_the_same_with_any_delimiter(hear, name, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(csv.reader(io.StringIO(text_of(name))))
    assert hear(saved.getvalue(), speakers=MAP).said == EXPECTED


@pytest.mark.parametrize("name", SAMPLES)
def test_the_seams_between_chunks_change_nothing(hear, chunk_size, name):
    whole = hear(text_of(name))
    chunk_size(61)
    assert hear(text_of(name)).entries == whole.entries


@pytest.mark.parametrize(
    ("name", "line"), [("zoom.vtt", 12), ("plain.txt", 6), ("discord.csv", 4), ("chat_messages.jsonl", 3)]
)
def test_an_entry_has_the_line_of_the_file_on_which_it_starts(hear, name, line):
    assert hear(text_of(name)).entries[1].line == line


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("zoom.vtt", None),
        ("whisperx.json", None),
        ("timestamped.txt", datetime(2025, 3, 6, 19, 30, 4, tzinfo=UTC)),
        ("event_log.csv", datetime(2025, 3, 6, 18, 30, 4, tzinfo=UTC)),
        ("discord.json", datetime(2025, 3, 6, 18, 30, 21, 347000, tzinfo=UTC)),
        ("discord.csv", datetime(2025, 3, 6, 18, 30, 21, 347000, tzinfo=UTC)),
    ],
)
def test_a_line_has_a_time_only_if_the_file_gives_a_date(name, time):
    assert read_transcript(FOLDER / name)[0].time == time


def test_what_was_left_out_is_counted(hear):
    assert hear(text_of("discord.csv")).findings.notes == [
        "left out as notices: 2 (lines 2, 10)",
        "left out as having no text: 1 (line 7)",
    ]
    assert "left out as messages of bots: 1" in hear(text_of("discord.json")).notes
    assert "left out as sounds, such as [music]: 1 (line 2)" in hear(text_of("subtitles.srt")).notes
    assert "left out as system and tool messages: 2 (lines 1, 16)" in hear(text_of("chat_messages.jsonl")).notes
    assert hear(text_of("teams.vtt")).notes == ""


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_cut_within_a_line_is_refused_or_said_to_be_suspect(hear, name):
    text = text_of(name)
    for cut in range(len(text) // 2, len(text) - 30, len(text) // 41):
        if "\n" in text[cut - 1 : cut + 1] or text[:cut].rstrip(' "').endswith((".", "?", ",", "</v>", "</i>")):
            continue  # What is left may be a whole file.
        try:
            outcome = hear(text[:cut], format="transcript").notes
        except InputError as error:
            outcome = error.cause
        assert "truncated" in outcome, text[cut - 60 : cut]


def test_guesses_are_logged_as_warnings_and_routine_omissions_are_not(tmp_path, caplog):
    (tmp_path / "log").write_text("Ann: Hello.\n[music]\nNote: it is late.\nBob: Hi.\n")
    with caplog.at_level(logging.INFO, "pybrain"):
        assert read_transcript(tmp_path / "log") == [Line("Ann", "Hello. Note: it is late."), Line("Bob", "Hi.")]
    assert [(record.levelname, "[music]" in record.message) for record in caplog.records] == [
        ("INFO", True),
        ("WARNING", False),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Mary went home.\nBob went out.\n", "no speakers"),
        ("WEBVTT\n", "no speakers"),
        ("order,status\n1,new\n", "has 'order', 'status'"),
        ('{"order": 1, "status": "new"}\n', "its keys are ['order', 'status']"),
        ('{"messages": []}', "nor anything said"),
        ("<html><body>Ann: Hi</body></html>", "HTML"),
        ("%PDF-1.7", "PDF"),
        ("", "empty"),
    ],
)
def test_a_file_that_is_no_conversation_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "input").write_text(content)
    with pytest.raises(InputError) as caught:
        read_transcript(tmp_path / "input")
    assert cause in caught.value.cause
    assert caught.value.source == str(tmp_path / "input")


@pytest.mark.parametrize("speakers", [["GM"], {"GM": 1}, {"GM": " "}, {1: "GM"}, FOLDER / "expected.json"])
def test_a_speaker_map_must_map_labels_to_names(speakers):
    with pytest.raises(InputTypeError, match="--speakers must map"):
        read_transcript(FOLDER / "plain.txt", speakers=speakers)


def test_a_broken_speaker_map_is_refused_with_its_own_line(tmp_path):
    (tmp_path / "map.json").write_text('{\n"GM": "Sam",\n"Mira" "Jo"}')
    with pytest.raises(InputError, match=r"map\.json:3: invalid JSON"):
        read_transcript(FOLDER / "plain.txt", speakers=tmp_path / "map.json")


def test_a_name_is_mapped_once(hear):
    heard = hear("Ann: Hi.\nBob: Hello.\n", speakers={"Ann": "Bob", "Bob": "Ann"})
    assert heard.said == [("Bob", "Hi."), ("Ann", "Hello.")]
