"""The manual's examples give what it shows, its links lead somewhere, and its references are current."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from compatibility.reference import REFERENCES

from pybrain.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.DONT_ACCEPT_BLANKLINE


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text("utf-8"))


def run_program(text, namespace):
    exec(text, namespace)


def run_session(text, namespace):
    session = doctest.DocTestParser().get_doctest(text, namespace, "the session", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=LOOSELY).run(session, clear_globs=False)
    assert (failed, attempted > 0) == (0, True)
    namespace.update(session.globs)


def run_commands(text, _):
    before, *commands = re.split(r"(?m)^\$ pybrain ", text)
    assert before == ""
    for command in commands:
        arguments, expected = command.split("\n", 1)
        result = CliRunner().invoke(main, shlex.split(arguments), catch_exceptions=False)
        assert result.exit_code == int("unsupported" in expected), result.output
        assert doctest.OutputChecker().check_output(expected, result.output, LOOSELY), result.output


def run_c(text, _):
    Path("example.c").write_text(text)
    library = [f"-I{ROOT / 'csrc/include'}", *(ROOT / "csrc/src").glob("*.c")]
    subprocess.run(["cc", "-std=c11", "example.c", *library, "-o", "example"], check=True)
    subprocess.run(["./example"], check=True)


def check_shell(text, _):
    """These build and install, which `.ci/run` does. A command of ours goes in a console block, where it is run."""
    assert "pybrain " not in text


RUNNERS = {
    "python": run_program,
    "pycon": run_session,
    "console": run_commands,
    "c": run_c,
    "json": lambda text, _: json.loads(text),
    "sh": check_shell,
}


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run_in_order_and_give_what_it_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("target", "build"))
    namespace = {}
    for language, text in blocks(page):
        if language != "text":
            RUNNERS[language](text, namespace)


def test_the_demo_is_the_one_in_the_readme():
    shown = re.findall(r"(?m)^\$ (pybrain .*)", (ROOT / "README.md").read_text("utf-8"))
    assert shown
    assert re.findall(r"(?m)^\t\$\(BIN\)/(pybrain .*)", (ROOT / "Makefile").read_text("utf-8")) == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", REFERENCES, ids=lambda page: page.name)
def test_the_references_are_current(page):
    """`make reference` writes them anew."""
    assert page.read_text("utf-8").splitlines() == REFERENCES[page]().splitlines()
