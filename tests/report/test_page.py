"""Which sections a page has, what they say, how large it gets, and where it may be written."""

import html
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from pybrain import Brain, Event, Fact, InputError, InputTypeError, Line, Rule
from pybrain.cli import main
from pybrain.memory import Column, MemorySettings
from pybrain.report import column, contents, render_page, timeline, write_page
from pybrain.report import page as pages

EXAMPLES = Path(__file__).parents[2] / "examples"


def sections(brain):
    """The words of each section, by its id."""
    found = re.findall(r'<section id="(\w+)"[^>]*>(.*?)</section>', render_page(brain), flags=re.DOTALL)
    return {name: " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split()) for name, markup in found}


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([], []),
        ([5], []),
        ([1, 2, "three"], []),
        ([*"abc" * 20, "fire"], ["surprises"]),
        ([Event("Ann", "sings"), Event("Bob", "sings")], []),
        (
            [Event(name, action) for name in "AB" for action in ("open", "close")],
            ["cases", "paths", "variants", "histories"],
        ),
        ([Event(name, action, "hall") for name in "AB" for action in ("enters", "exits")], ["timeline"]),
        ([Event(name, "sets", "heat", value=value) for name in "AB" for value in (1.5, 2.5)], ["timeline"]),
        ([Event("Ann", "enters", "hall")], ["timeline"]),
        ([Event("Ann", "dies"), Event("Ann", "exits")], ["timeline", "conflicts"]),
        ([Fact("Tom", "IS_A", "cat")], ["facts"]),
        ([Rule((Fact("?x", "IS", "big"),), Fact("?x", "IS", "heavy"))], ["facts"]),
        ([Line("Ann", "Is it dark?"), Line("Bob", "Yes.")], ["transcript"]),
    ],
)
def test_a_page_has_only_the_sections_that_its_source_has(brain, records, expected):
    brain.extend(records)
    assert list(sections(brain)) == expected


def test_facts_that_contradict_each_other_are_a_conflict_until_one_is_retracted(brain):
    brain.tell("Tom is a cat. Cats are not dogs. Ann likes Tom. Tom is a dog.")
    conflicts = sections(brain)["conflicts"]
    assert re.findall(r"\d ([A-Z][a-z ]+\.)", conflicts) == ["Tom is a cat.", "Cats are not dogs.", "Tom is a dog."]
    brain.retract(4)
    assert list(found := sections(brain)) == ["facts"]
    assert ("Tom IS_A cat" in found["facts"], "Tom IS_A dog" in found["facts"]) == (True, False)


def test_facts_that_were_not_searched_for_contradictions_say_so(brain, monkeypatch):
    brain.extend([Fact("Bob", "IS", "big"), Fact("Bob", "IS", "big", negated=True)])
    assert "not searched" not in sections(brain)["facts"]
    monkeypatch.setattr(contents, "CHECKED_FACTS", 1)
    assert "not searched for contradictions" in sections(brain)["facts"]


def test_the_surprises_are_the_brains(brain):
    brain.extend([*"abc" * 40, "fire", *"abc" * 40])
    listed = re.findall(r"(\d+) (\w+) (\d+\.\d) appended", sections(brain)["surprises"])
    assert listed == [(str(step), token, f"{bits:.1f}") for step, token, bits in brain.surprises()]


def test_a_forgotten_source_leaves_nothing_on_the_page(brain):
    brain.tell("Zelda went to the vault. Zelda is a spy. Whither Zelda?", source="secret")
    brain.extend([Line("Zelda", "Is it dark?")], source="secret")
    brain.tell("Mira went to the cellar.")
    assert "Zelda" in render_page(brain)
    brain.forget("secret")
    assert not re.search("Zelda|vault|secret", render_page(brain))


def test_a_page_names_files_without_their_folders(brain, tmp_path):
    brain.ingest(EXAMPLES / "story.txt")
    page = render_page(brain)
    assert ("<h1>story.txt</h1>" in page, EXAMPLES.parent.name + "/" in page) == (True, False)
    (tmp_path / "story.txt").write_text("Ann went to the hall.")
    brain.ingest(tmp_path / "story.txt")
    assert "examples/story.txt" in render_page(brain)


@pytest.mark.parametrize("side", [65_536, 50])
def test_the_heat_map_counts_the_visits_of_a_columns_own_walk(side):
    tokens = np.random.default_rng(side).integers(0, 9, 150 if side > 50 else 5000).tolist()
    walker = Column(side, side)
    keys = [walker.step(token) for token in tokens]
    with Brain(memory=MemorySettings(width=side, height=side, grid_check=True)) as brain:
        brain.extend(tokens)
        assert f"visited {len(set(keys)):,} cells" in sections(brain)["column"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(column, "SQUARES", 200)
        walk = column.Walk(np.array(keys, np.uint32), MemorySettings(width=side, height=side))
    assert sorted(square.visits for square in walk.squares) == sorted(Counter(keys).values())
    assert max(walk.width, walk.height) <= min(side, 200)


def test_a_long_walk_is_drawn_by_some_of_its_steps():
    with Brain(memory=MemorySettings(width=400, height=400, grid_check=True)) as brain:
        brain.extend(np.random.default_rng(0).integers(0, 1000, 30_000, dtype=np.uint32))
        page = render_page(brain)
    assert ("The path joins one step in 10" in page, len(page) < 400_000) == (True, True)


def test_each_section_keeps_to_its_share_however_long_the_names_and_lines(brain, monkeypatch):
    rng = random.Random(0)

    def long(number):
        return f"{number}" + '<"' * 200 + f"{number}"

    brain.extend([Event(long(n % 320), "sets", long(n // 320), value=long(n)) for n in range(320 * 17)])
    monkeypatch.setattr(timeline, "SAMPLED_STEPS", 60)
    brain.extend([Event("Ann", "dies"), *(Event("Ann", "enters", long(n)) for n in range(300))])
    brain.extend([Fact(long(n), long(0), long(-n)) for n in range(1001)])
    brain.extend([Line(long(n % 3), "<" * rng.choice([10, 6000])) for n in range(600)])
    found = dict(re.findall(r'<section id="(\w+)"[^>]*>(.*?)</section>', page := render_page(brain), flags=re.DOTALL))
    for name in ("timeline", "conflicts", "facts"):
        assert "Summarised." in found[name], name
        assert pages.ROOM[name] / 4 < len(found[name].encode()) < pages.ROOM[name] + 30_000, name
    assert "Summarised." in found["transcript"]
    assert "1 rarer attribute" in found["timeline"]
    assert 3_000_000 < len(page.encode()) < 5_000_000


def test_a_long_transcript_is_shown_in_excerpts_that_account_for_every_line(brain, monkeypatch):
    monkeypatch.setattr(pages, "_LINES", 300)
    brain.extend([Line("Ann", "I open the door."), Line("Sam", "The door opens.")] * 500)
    page = render_page(brain)
    shown = list(map(int, re.findall(r'<li id="t1-(\d+)"', page)))
    assert shown == [*range(100), *range(450, 550), *range(900, 1000)]
    assert re.findall(r"(\d+) lines left out", page) == ["350", "350"]
    assert set(map(int, re.findall(r'href="#t1-(\d+)"', page))) <= set(shown)
    assert "500 of 500 intents linked" in sections(brain)["transcript"]


def test_every_status_is_counted_however_many_or_few(brain):
    brain.extend([Event("A", "sets", "status", value="paid"), Event("B", "sets", "status", value="lost")])
    assert "at the last step status lost 1 paid 1 {" in sections(brain)["timeline"]
    brain.extend([Event(f"A-{n}", "sets", "status", value=f"s{n % 20:02}") for n in range(40)])
    brain.extend([Event(f"A-{n}", "sets", "total", value=n) for n in range(40)])
    counts = " ".join(f"s{n:02} 2" for n in range(20))
    assert f"at the last step status {counts} lost 1 paid 1 {{" in sections(brain)["timeline"]


def test_a_game_has_no_timeline_for_one_declared_event_and_no_recap_without_an_attempt(brain):
    brain.extend([Line("Ann", "Nice weather."), Line("Sam", "The road is long and muddy.")] * 15, source="game")
    brain.link("game", gm="Sam", derive=True)
    assert list(sections(brain)) == ["transcript"]
    brain.extend([Line("Ann", "I take the key."), Line("Sam", "The key is cold in your hand.")], source="game")
    brain.link("game")
    assert (brain.replay().entities["Ann"].inventory, list(sections(brain))) == (["key"], ["recap", "transcript"])


def test_surprises_are_left_out_where_all_is_new(brain):
    brain.extend(list(range(200)))
    assert sections(brain) == {}


def test_control_characters_are_made_visible(brain):
    brain.append(Line("Ann", "a\0b\x1bc"))
    assert "a␀b␛c" in render_page(brain, title="x")


def test_the_command_writes_what_the_function_gives(brain, tmp_path):
    brain.ingest(EXAMPLES / "game.vtt", gm="Sam")
    for _ in range(2):  # The second time it replaces the page.
        assert report(EXAMPLES / "game.vtt", "--gm", "Sam", "-o", tmp_path / "page").exit_code == 0
    assert (tmp_path / "page").read_text("utf-8") == render_page(brain)
    assert [file.name for file in tmp_path.iterdir()] == ["page"]
    assert "<h1>A &lt;b&gt;</h1>" in report(EXAMPLES / "story.txt", "-o", "-", "--title", "A <b>").stdout


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("story.html", "story.html"),
        ("story.html", "link.html"),
        ("brain.html", "brain.html"),
        ("brain.html", "story.html"),
        ("export.html", "export.html"),
        ("story.html", "notes.txt"),
        ("story.html", "new.brain"),
    ],
)
def test_a_page_replaces_no_source_brain_or_other_file(tmp_path, monkeypatch, source, output):
    monkeypatch.chdir(tmp_path)
    Path("story.html").write_text("Mira went to the cellar.")
    Path("notes.txt").write_text("Buy flour.")
    Path("link.html").symlink_to("story.html")
    with Brain("brain.html") as brain:
        brain.ingest("story.html")
        brain.export("export.html")
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    result = report(source, "-o", output)
    assert (result.exit_code, bool(re.search(f"{output}: .* cannot take the place of", result.stderr))) == (2, True)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_failed_write_leaves_the_earlier_page(brain, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (target := tmp_path / "page.html").write_text("earlier")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(InputError, match=r"page\.html: cannot be written: No space left"):
        write_page(brain, target)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_wrong_arguments_are_named(brain, tmp_path):
    for target in (tmp_path, tmp_path / "no" / "page.html"):
        with pytest.raises(InputError, match="cannot be written"):
            write_page(brain, target)
    with pytest.raises(InputTypeError, match="not str"):
        render_page("story.txt")
    with pytest.raises(InputTypeError, match="a Brain and a path"):
        write_page(brain, None)
