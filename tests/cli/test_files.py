"""What a command may overwrite, and what it may open."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import pybrain
from pybrain import Brain
from pybrain.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's permissions and links")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("map.json").write_text("{}")
    Path("spared.py").write_text("import pybrain\ndomain = pybrain.Domain()\n")
    assert run("ingest s.brain story.txt").exit_code == 0


def run(command):
    return CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        *(("s.brain", f"s.brain{end}") for end in ("", "-wal", "-shm", "-journal")),
        ("game.vtt", "s.brain"),
        ("s.brain", "story.txt"),
        ("game.vtt", "game.vtt"),
        ("game.vtt --speakers map.json", "map.json"),
        ("game.vtt --link actors=@map.json", "map.json"),
        ("game.vtt --actions spared.py", "spared.py"),
        ("game.vtt --actions spared", "spared.py"),
    ],
)
def test_an_output_replaces_no_brain_and_no_input(command, arguments, output):
    before = {file: file.read_bytes() for file in Path().iterdir() if file.is_file()}
    result = run(f"{command} {arguments} -o {output}")
    sys.modules.pop("spared", None)
    assert (result.exit_code, f"{output}: an output cannot take the place of" in result.stderr) == (2, True)
    assert {file: file.read_bytes() for file in Path().iterdir() if file.is_file()} == before


@posix
def test_an_output_does_not_replace_the_file_on_standard_input():
    with Path("story.txt").open("rb") as story:
        command = [sys.executable, "-m", "pybrain", "export", "-", "-o", "story.txt"]
        assert subprocess.run(command, stdin=story, capture_output=True, check=False).returncode == 2
    assert Path("story.txt").read_bytes() == (EXAMPLES / "story.txt").read_bytes()


@posix
@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("source", ["s.brain", "story.txt"])
def test_an_output_is_no_more_open_than_its_source(command, source):
    Path(source).chmod(0o600)
    assert run(f"{command} {source} -o out").exit_code == 0
    assert Path("out").stat().st_mode & 0o777 == 0o600


@posix
@pytest.mark.parametrize(
    "command",
    [
        "state story.txt --actions linked.py",
        "state story.txt --actions linked",
        "links game.vtt --speakers s.brain-shm",
        "links game.vtt --link cues=@s.brain",
        "each links game.vtt --speakers s.brain",
        "ingest other.brain s.brain-wal",
        "learn other.brain s.brain --label kind",
    ],
)
def test_no_file_of_an_open_brain_is_opened_as_an_input(command):
    Path("linked.py").symlink_to("s.brain")
    with Brain("s.brain") as brain:
        brain.append(7)
        result = run(command)
    assert (result.exit_code, "a file of a brain that is open" in result.stderr) == (2, True)


def test_the_front_ends_use_only_the_public_methods_of_the_log():
    """Its others have no underscore, so the linters do not see them."""
    package = Path(pybrain.__file__).parent
    files = [file for name in ("cli", "mcp", "parallel", "report") for file in (package / name).glob("*.py")]
    used = {name for file in files for name in re.findall(r"brain\.log\.(\w+)", file.read_text("utf-8"))}
    surface = (Path(__file__).parents[1] / "compatibility/surface.txt").read_text("utf-8")
    assert used <= set(re.findall(r"EpisodicStore\.(\w+)", surface))


def test_an_option_of_zero_is_not_taken_for_one_that_was_left_out():
    result = run("state story.txt --year 0")
    assert (result.exit_code, "a year of four digits" in result.stderr) == (2, True)
