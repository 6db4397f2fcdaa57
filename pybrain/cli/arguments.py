"""The arguments that commands share, and the way from them to an open brain."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.cli.file_options import file_options, named_inputs
from pybrain.cli.output import note_report
from pybrain.cli.progress import progress_bar
from pybrain.errors import DomainError, InputError, PybrainError, StoreError
from pybrain.model.files import is_database, open_bytes
from pybrain.model.findings import NOT_PROSE
from pybrain.model.times import find_zone
from pybrain.model.values import parse_step
from pybrain.world import Domain

Command = Callable[..., Any]
When = int | datetime | None

_EMBEDDER = "pybrain.embedder"

actions_option = click.option(
    "--actions",
    metavar="MODULE",
    help="A Python file or module with your own actions and rules in `domain`, words in `grammar`, or `reasoning`.",
)
embedder_option = click.option(
    "--embedder",
    metavar="NAME|FOLDER",
    expose_value=False,
    callback=lambda context, _, model: context.meta.update({_EMBEDDER: model}),
    help="A model by which to search for meanings too, such as Xenova/all-MiniLM-L6-v2 from the Hugging Face hub.",
)


def given_zone() -> str | None:
    zone = click.get_current_context().params.get("reading_zone")
    return zone if isinstance(zone, str) else None  # While it parses, Click has a mark of its own for one not given.


def given_embedder() -> str | None:
    context = click.get_current_context(silent=True)
    return context.meta.get(_EMBEDDER) if context else None


def moment(text: str) -> int | datetime:
    """A step or a time in the command's --zone, as a parameter's type."""
    if (step := parse_step(text)) is not None:
        return step
    from pybrain.language.moments import parse_moment

    return parse_moment(text, given_zone())


at_option = click.option(
    "--at", type=moment, metavar="STEP|TIME", help="A step, or a time such as 2026-03-01T12:00. Default: now."
)
known_at_option = click.option(
    "--known-at", type=moment, metavar="STEP|TIME", help="Leave out what was written after this step or time."
)


def limit_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "-n", "--limit", type=click.IntRange(1), default=default, show_default=True, help="How many to list."
    )


def with_source(command: Command, *, takes_reader: bool = False) -> Command:
    """Give a command that only reads a first argument SOURCE, and call it with that as a `brain`.

    One that `takes_reader` also gets the model of --llm-url as a `reader`, if that is given.
    """

    @wraps(command)
    def opened(source: str, reading: dict[str, Any], actions: str | None, **parameters: Any) -> Any:
        with open_source(source, reading, actions, has_reader=takes_reader) as brain:
            return command(brain, **parameters)

    # Click lists parameters in the reverse of this order.
    own = opened.__dict__.pop("__click_params__", [])
    decorated = actions_option(file_options(opened, takes_reader=takes_reader))
    decorated.__dict__["__click_params__"] += own
    return click.argument("source")(decorated)


def with_brain(command: Command) -> Command:
    """Give a command a first argument BRAIN, which must exist, and call it with that open."""

    @click.argument("path", metavar="BRAIN")
    @actions_option
    @wraps(command)
    def opened(path: str, actions: str | None, **parameters: Any) -> Any:
        with _open_brain(path, actions) as brain:
            return command(brain, **parameters)

    return opened


def is_brain(source: str) -> bool:
    return source.endswith(".brain") or is_database(source)


@contextmanager
def open_source(
    source: str | list[str], reading: dict[str, Any], actions: str | None, *, has_reader: bool = False
) -> Iterator[Brain]:
    """A brain file, or else a brain in memory with the file, or with the tracks of a transcript.

    If the command `has_reader`, the model of --llm-url answers the question, and so is allowed with any source.
    """
    if isinstance(source, str) and is_brain(source):
        find_zone(reading.pop("zone", "UTC"))  # Here it is only for the times in the arguments.
        if has_reader:
            reading.pop("extractor", None)
        if reading:
            option = next(iter(reading)).replace("_", "-").replace("extractor", "llm-url")
            advice = "; to store a game master in it, run `pybrain links BRAIN --gm NAME --save`" * (option == "gm")
            raise InputError(f"--{option} says how to read a file, and this is a brain already{advice}", source)
        with _open_brain(source, actions) as brain:
            yield brain
        return
    label = source if isinstance(source, str) else " + ".join(source)
    with Brain(embedder=given_embedder(), **extensions(actions)) as brain:
        with progress_bar(label) as progress:
            report = brain.ingest(source, progress=progress, **reading)
        if has_reader:
            report = replace(report, notes=tuple(note for note in report.notes if not note.startswith(NOT_PROSE)))
        note_report(report, label, every_row=bool(reading.get("skip_bad")))
        yield brain


def _open_brain(path: str, actions: str | None) -> Brain:
    require_brain(path)
    return Brain(path, embedder=given_embedder(), **extensions(actions))


@contextmanager
def open_or_create(path: str, actions: str | None) -> Iterator[Brain]:
    """If an error leaves a new brain empty, its file is removed again, unless somebody else has it open."""
    existed, empty = Path(path).exists(), False
    try:
        with Brain(path, **extensions(actions)) as brain:
            try:
                yield brain
            except PybrainError:
                empty = len(brain) == 0
                raise
    finally:
        if empty and not existed and not Path(f"{path}-wal").exists():
            Path(path).unlink()


def check_not_an_input(output: str) -> None:
    """Refuse to overwrite standard input or a file that an option names. The brain guards the files that it knows."""
    is_piped = click.get_current_context().params["source"] == "-"
    for path in (*named_inputs(), *["/dev/stdin"] * is_piped):
        if Path(output).is_file() and Path(path).exists() and Path(path).samefile(output):
            raise InputError("an output cannot take the place of a file that the command reads", output)


def require_brain(path: str) -> None:
    if not is_database(path):
        raise StoreError(f"{path}: {'it is not a brain file' if Path(path).exists() else 'no such file'}")


def extensions(name: str | None) -> dict[str, Any]:
    """What an --actions module holds, as arguments for `Brain`."""
    if name is None:
        return {}
    try:
        namespace = _run_module(name)
    except PybrainError:
        raise
    except Exception as error:
        raise DomainError(f"{name}: the actions cannot be loaded: {type(error).__name__}: {error}") from error
    found: dict[str, Any] = {key: namespace[key] for key in ("domain", "grammar", "reasoning") if key in namespace}
    if not found or not isinstance(found.get("domain", Domain()), Domain):
        raise DomainError(f"{name}: it should have a `domain = pybrain.Domain()` with its actions, or a `grammar`")
    return found


def _run_module(name: str) -> dict[str, Any]:
    from runpy import run_path

    if not (is_file := name.endswith(".py")):
        sys.path.append(str(Path.cwd()))
    spec = None if is_file else find_spec(name)
    if Path(path := spec.origin if spec and spec.origin else name).is_file():
        named_inputs().append(path)
        open_bytes(path).close()  # This refuses the files of an open brain, which Python would not.
    return run_path(name) if is_file else vars(import_module(name))
