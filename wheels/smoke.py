"""Checks an installation that has no extras: `python wheels/smoke.py`. It needs nothing but pybrain."""

import doctest
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import pybrain

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
COMMAND = Path(sysconfig.get_path("scripts"), "pybrain")
NEEDS_AN_EXTRA = {
    "dask": "each ask examples/story.txt 'Where is the key?' --scheduler inproc://unused",
    "llm": "ask examples/story.txt 'Where is the key?' --llm-url http://127.0.0.1:1/v1 --llm-model none",
    "mcp": "mcp new.brain",
}


def run(arguments: str) -> tuple[int, str]:
    done = subprocess.run(
        [COMMAND, *shlex.split(arguments, comments=True)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    return done.returncode, done.stdout.replace("\\", "/")  # The README shows POSIX paths.


def blocks(language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", README, flags=re.DOTALL)


def check_the_package_is_installed_whole() -> None:
    package = Path(pybrain.__file__).resolve().parent
    assert package.parent == Path(sysconfig.get_path("platlib")).resolve(), f"pybrain comes from {package}"
    for name in ("py.typed", "__init__.pyi", "_core.pyi", "_core.pxd"):
        assert (package / name).is_file(), f"{name} is missing"
    assert Path(pybrain.get_include(), "pybrain", "pybrain.h").is_file()
    assert not (package / "_core.py").exists()
    for name in pybrain.__all__:
        getattr(pybrain, name)


def check_the_readmes_programs() -> None:
    assert blocks("python")
    namespace: dict[str, object] = {}
    for program in blocks("python"):
        exec(compile(program, "README.md", "exec"), namespace)


def check_the_readmes_commands() -> None:
    """Those that are shown with their output."""
    shown = re.findall(r"^\$ pybrain (.*)\n((?:[^$\n].*\n|\n)+)", "$\n".join(blocks("console")), flags=re.MULTILINE)
    assert shown
    for arguments, expected in shown:
        _, output = run(arguments)
        same = doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        assert same, f"pybrain {arguments}\nprinted:\n{output}\nbut the README shows:\n{expected}"


def check_the_commands_load() -> None:
    for arguments in ("--help", "--version", "each ask examples/story.txt 'Where is the key?' --jobs 1"):
        status, output = run(arguments)
        assert status == 0, output


def check_a_missing_extra_is_named() -> None:
    assert not any(map(find_spec, ("distributed", "httpx2", "mcp"))), "this environment has extras"
    for extra, arguments in NEEDS_AN_EXTRA.items():
        status, output = run(arguments)
        assert (status, output.count("\n")) == (2, 1), output
        assert f"the extra '{extra}'" in output, output
        assert f'pip install ".[{extra}]"' in output, output


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("target", "build"))
        for check in (
            check_the_package_is_installed_whole,
            check_the_readmes_programs,
            check_the_readmes_commands,
            check_the_commands_load,
            check_a_missing_extra_is_named,
        ):
            check()
            print("ok:", check.__name__.removeprefix("check_").replace("_", " "))
