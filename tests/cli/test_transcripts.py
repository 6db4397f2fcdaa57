import csv
import io
import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from pybrain.cli import main
from pybrain.model import files

GAME = """\
Sam: You stand in a cellar.
Mira: I take the key.
Tobin: I take the rope.
Sam: =1+1 \x9b31mThe key is cold.
Tobin: Is the road empty?
Sam: Yes, the road is empty.
Mira: I open the chest.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "game.txt").write_text(GAME, "utf-8")
    monkeypatch.chdir(tmp_path)


def run(command, status=0):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def objects(command):
    return [json.loads(line) for line in run(f"{command} --json").stdout.splitlines()]


def test_links_prints_each_intent_with_its_reply():
    result = run("links game.txt --gm Sam --actor Mira")
    assert [line.split("  (")[0] for line in result.stdout.splitlines()] == [
        "L0001  Mira declares: I take the key.",
        "L0003    -> =1+1 \\x9b31mThe key is cold.",
    ]
    assert "open the chest" not in run("links game.txt --gm Sam").stdout
    assert "open the chest.\n       (no reply)" in run("links game.txt --gm Sam --all").stdout


def test_a_link_past_another_speakers_intent_is_marked():
    assert "but it may answer Tobin at L0002" in run("links game.txt --gm Sam --actor Mira").stdout
    assert "may instead answer Tobin" in run("ask game.txt 'What happened when Mira took the key?' --gm Sam").stdout


@pytest.mark.parametrize(("flag", "actor"), [("", "Tobin"), ("--no-yield-to-nearer", "Mira")])
def test_the_nearer_intent_gets_the_reply_unless_the_first_is_asked_for(flag, actor):
    Path("two.txt").write_text("Sam: A hall.\nMira: I hide.\nTobin: I run.\nSam: You slip.\nSam: Okay.\n")
    assert [link["actor"] for link in objects(f"links two.txt --gm Sam {flag}") if link["claimed"]] == [actor]


def test_a_game_master_can_be_named_after_the_transcript_is_stored():
    run("ingest late.brain game.txt")
    assert run("recap late.brain --gm Sam").stdout == run("recap game.txt --gm Sam").stdout
    assert "links BRAIN --gm NAME --save" in run("report late.brain --gm Sam -o page.html", 2).stderr
    run("links late.brain --gm Sam --save")
    assert run("recap late.brain").stdout == run("recap game.txt --gm Sam").stdout


def test_recap_prints_quotations_as_text_or_as_json():
    assert run("recap game.txt --gm Sam").stdout.splitlines()[3:6] == [
        "L0000  You stand in a cellar.",
        "L0001    Mira: I take the key.",
        "L0003      -> =1+1 \\x9b31mThe key is cold.",
    ]
    run("ingest b.brain game.txt --gm Sam")
    (recap,) = objects("recap b.brain --source game.txt")
    assert [quote["text"] for quote in recap["unanswered"]] == ["I open the chest."]
    assert "--gm" in run("recap game.txt", 2).stderr
    assert "--source is for a brain" in run("recap game.txt --gm Sam --source game.txt", 2).stderr


@pytest.mark.parametrize("view", ["", "--trace", "--contested"])
def test_a_line_cannot_command_the_terminal(view):
    printed = CliRunner().invoke(main, shlex.split(f"links game.txt --gm Sam {view}"), color=True).stdout
    assert "31m" in printed
    assert "\x9b" not in printed


def test_csv_and_json_hold_every_link_and_a_formula_stays_text():
    rows = list(csv.DictReader(io.StringIO(run("links game.txt --gm Sam --csv").stdout)))
    assert [row["id"] for row in rows] == [link["id"] for link in objects("links game.txt --gm Sam")]
    assert len(rows) == 4
    assert rows[0]["consequence_text"].startswith("'=1+1")


def test_the_analyses_print_for_people_and_as_json():
    printed = run("links game.txt --gm Sam --stats --unclaimed").stdout
    assert "7 lines, 7 eligible" in printed
    assert "L0006  no_candidate" in printed
    views = {one["view"] for one in objects("links game.txt --gm Sam --trace --stats --contested --unclaimed")}
    assert views == {"trace", "stats", "contested", "unclaimed"}


def test_options_on_a_brain_are_tried_out_unless_they_are_saved():
    run("ingest b.brain game.txt --gm Sam")
    assert len(objects("links b.brain --exclude 1-3")) == 2
    assert len(objects("links b.brain")) == 4
    run("links b.brain --exclude 1-3 --save")
    assert len(objects("links b.brain --source game.txt")) == 2


def test_link_settings_are_json_or_a_file_of_it():
    Path("cast.json").write_text('{"Mira": "Quill"}')
    assert {link["actor"] for link in objects("links game.txt --gm Sam --link actors=@cast.json")} == {"Quill"}
    assert run("ask game.txt 'Who has the key?' --gm Sam").stdout.startswith("Mira")
    run("ask game.txt 'Who has the key?' --gm Sam --link derive=false", 1)


def test_tracks_are_merged_by_time_into_one_source():
    cue = "\n00:00:0{0}.000 --> 00:00:0{0}.900\n{1}\n".format
    Path("Sam.vtt").write_text("WEBVTT\n" + cue(1, "A cellar.") + cue(3, "The key is cold."))
    Path("Mira.vtt").write_text("WEBVTT\n" + cue(2, "I take the key."))
    (link,) = objects("links Sam.vtt Mira.vtt --gm Sam")
    assert (link["actor"], link["consequence_text"]) == ("Mira", "The key is cold.")
    run("ingest b.brain Sam.vtt Mira.vtt --tracks --gm Sam")
    assert "nothing new" in run("ingest b.brain Mira.vtt Sam.vtt --tracks").stdout
    assert len(objects("sources b.brain")) == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("links game.txt --gm Matt", "'Sam', 'Mira', 'Tobin'"),
        ("links story.txt", "speaker"),
        ("links game.txt --link k_locl=2", "did you mean 'k_local'"),
        ("links game.txt --link k_local", "NAME=VALUE"),
        ("links game.txt --link actors=@none.json", "none.json"),
        ("links game.txt --exclude x", "range of lines"),
        ("links game.txt --trace --actor Mira", "do not apply"),
        ("links game.txt --save", "for a brain"),
        ("ask story.txt 'Who?' --llm-model m", "go together"),
    ],
)
def test_a_mistake_is_named(command, cause):
    Path("story.txt").write_text("Ann went to the hall.\n")
    assert cause in run(command, 2).stderr


def test_a_setting_is_not_read_from_a_file_of_an_open_brain(monkeypatch):
    monkeypatch.setattr(files, "locked", [SimpleNamespace(path=Path("game.txt"))])
    assert "a brain that is open" in run("links other.txt --link actors=@game.txt", 2).stderr


def test_search_lists_passages_and_fails_when_there_are_none():
    assert run("search game.txt roads --limit 1").stdout == "step 6  game.txt:6  Sam: Yes, the road is empty.\n"
    assert [found["line"] for found in objects("search game.txt rope key --at 2")] == [2]
    assert run("search game.txt dragon", 1).stdout == ""


def test_search_takes_filters_and_shows_the_part_of_a_long_line_that_matters():
    assert [found["speaker"] for found in objects("search game.txt road --speaker sam --since 6 --until 7")] == ["Sam"]
    assert "passes the filters" in run("search game.txt road --source elsewhere", 1).stderr
    Path("long.txt").write_text(f"Ann: Hello.\nBob: {'la ' * 900}zebra\nAnn: Bye.\nBob: Bye.\n")
    shown = run("search long.txt zebra").stdout
    assert ("Bob: ..." in shown, shown.endswith("zebra\n"), len(shown) < 600) == (True, True, True)


def test_context_prints_a_text_for_a_prompt():
    assert '[6] Sam: "Yes, the road is empty."' in run("context game.txt 'Is the road empty?'").stdout.splitlines()
    assert 6 in [one["step"] for one in objects("context game.txt road")[0]["passages"]]
    assert "10 characters" in run("context game.txt road --max-chars 10", 1).stderr


def test_an_embedder_that_cannot_be_loaded_is_an_error():
    for command in ("search", "context", "ask"):
        assert "cannot be loaded" in run(f"{command} game.txt road --embedder ./nowhere", 2).stderr


def test_about_shows_a_name_and_forget_lists_its_mentions_before_it_erases_them():
    run("ingest a.brain game.txt")
    assert '[3] Tobin: "I take the rope."' in run("about a.brain rope").stdout
    assert objects("about a.brain rope")[0]["passages"][0]["step"] == 3
    listed = run("forget a.brain --mentioning rope --dry-run").stdout.splitlines()
    assert listed == ["step 3  game.txt:3  Tobin: I take the rope.", "1 record would be erased"]
    assert run("forget a.brain --step 3 --step 7").stdout == "2 records erased\n"
    assert "Nothing about rope" in run("about a.brain rope", 1).stderr
