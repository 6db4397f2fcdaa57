"""`pybrain each`: one command over many files or brains, in several processes or on a cluster."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from pybrain import parallel
from pybrain.brain import Brain
from pybrain.cli.arguments import Command, When, actions_option, at_option, extensions, known_at_option
from pybrain.cli.file_options import file_options
from pybrain.cli.output import ERROR, NO_ANSWER, json_option, note, note_report, place, say, say_added, say_json
from pybrain.cli.questions import say_answer
from pybrain.errors import InputError
from pybrain.model.answer import Answer, Verdict
from pybrain.model.extras import require
from pybrain.model.wording import counted
from pybrain.parallel import Outcome, ProcessPool, WorkerError

if TYPE_CHECKING:
    from pybrain.causal import CausalLink

T = TypeVar("T")

_CONNECT_SECONDS = 10

_sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)


@click.group()
def each() -> None:
    """Run a command over many files or brains at once.

    Results come in the order of the arguments. An input that fails is reported and the others go on; the
    exit status is then 2.

    \b
    Examples:
      pybrain each ingest brains/ stories/*.txt
      pybrain each ask brains/*.brain "Where is the key?" --jobs 4
      pybrain each links episodes/*.vtt --json --scheduler tcp://127.0.0.1:8786
    """


def _spread(command: Command) -> Command:
    """Add the options that all these commands share, and pass on as `options` what `pybrain.parallel` takes."""

    @click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Use N processes. Default: one a core.")
    @click.option(
        "--scheduler", metavar="ADDRESS", help="Use the Dask cluster at this address, which shares the files."
    )
    @json_option
    @actions_option
    @file_options
    @wraps(command, updated=())
    def spread(jobs: int | None, scheduler: str | None, actions: str | None, reading: Any, **parameters: Any) -> None:
        if jobs and scheduler is not None:
            raise click.UsageError("give either --jobs or --scheduler: a cluster has its own number of workers")
        extensions(actions)  # One error now is better than the same one for every input.
        opener = partial(_open, actions, Path.cwd())
        with ProcessPool(jobs) if scheduler is None else _cluster(scheduler) as executor:
            status = command(options={"executor": executor, "opener": opener, **reading}, **parameters)
        if status:
            raise SystemExit(status)

    return spread


@each.command()
@_sources_argument
@click.argument("question")
@at_option
@known_at_option
@_spread
def ask(
    sources: tuple[str, ...], question: str, at: When, known_at: When, as_json: bool, options: dict[str, Any]
) -> int:
    """Put one question to each source.

    The exit status is 1 if none of them has a supported answer.

    \b
    Example:
      pybrain each ask shops/*.brain "What is the status of A-17?" --at 2026-03-01
    """
    if os.path.isfile(question):  # noqa: PTH113 (Path raises if the name is too long.)
        raise click.UsageError(f"the question comes last, and {question} is a file")
    show = partial(_show, "answer", _say_answer, as_json)
    outcomes = parallel.ask(sources, question, at, known_at=known_at, progress=show, **options)
    return _status(outcomes) or NO_ANSWER * all(one.result().verdict is not Verdict.SUPPORTED for one in outcomes)


@each.command()
@_sources_argument
@_spread
def links(sources: tuple[str, ...], as_json: bool, options: dict[str, Any]) -> int:
    """List the causal links of each transcript or brain.

    \b
    Example:
      pybrain each links episodes/*.vtt --gm Matt --json
    """
    return _status(parallel.links(sources, progress=partial(_show, "links", _say_links, as_json), **options))


@each.command()
@click.argument("folder")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--root", metavar="FOLDER", help="Name each brain by its file's path below this folder.")
@click.option("--replace", is_flag=True, help="If a file has changed, retract its old records and read it anew.")
@_spread
def ingest(
    folder: str, files: tuple[str, ...], root: str | None, replace: bool, as_json: bool, options: dict[str, Any]
) -> int:
    """Read each file into a brain of its own in FOLDER.

    The brain of orders.csv is orders.csv.brain. Running this again adds only what is new.

    \b
    Examples:
      pybrain each ingest brains/ stories/*.txt
      pybrain each ingest brains/ shops/*/orders.csv --root shops --subject order --set status
    """
    show = partial(_show, "brain", _say_ingested, as_json)
    return _status(parallel.ingest(files, folder, root=root, replace=replace, progress=show, **options))


def _open(actions: str | None, here: Path, path: Path | None = None, **settings: Any) -> Brain:
    """Runs on a worker, and looks for the actions from where the command was typed."""
    if actions is not None and actions.endswith(".py"):
        actions = str(here / actions)
    elif actions is not None and str(here) not in sys.path:
        sys.path.append(str(here))
    return Brain(path, **settings, **extensions(actions))


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    distributed = require("distributed", "dask")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It logs a lost scheduler as a traceback.
    if not address.strip():  # Dask would take the default address, or start a cluster.
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"{address}: no Dask scheduler can be reached there: {error}") from None
    with client:
        if not client.nthreads():
            note(f"{address}: the cluster has no workers yet; waiting for one")
        yield client.get_executor()


def _show(key: str, say_value: Callable[[Outcome[T]], None], as_json: bool, outcome: Outcome[T]) -> None:
    if as_json:
        value = _escaped(place(str(outcome.value))) if isinstance(outcome.value, Path) else outcome.value
        error = None if outcome.error is None else _escaped(_message(outcome))
        say_json({"source": _escaped(outcome.source), key: value, "report": outcome.report, "error": error})
    if outcome.error is not None:
        note(f"pybrain: {_message(outcome)}")
    elif not as_json:
        if outcome.report is not None:
            note_report(outcome.report, outcome.source, every_row=key == "brain")
        say_value(outcome)


def _escaped(text: str) -> str:
    """A file's name may have bytes that are not text, which JSON cannot hold."""
    return text.encode(errors="backslashreplace").decode()


def _message(outcome: Outcome[T]) -> str:
    """The error, led by the input as it was typed, and not by the path that the worker was given."""
    text, path = str(outcome.error), f"{Path(outcome.source).absolute()}:"
    return f"{outcome.source}:{text.removeprefix(path)}" if text.startswith(path) else f"{outcome.source}: {text}"


def _status(outcomes: Sequence[Outcome[T]]) -> int:
    failed = sum(outcome.error is not None for outcome in outcomes)
    if failed and len(outcomes) > 1:
        note(f"pybrain: {failed:,} of {counted(len(outcomes), 'input')} failed")
    return ERROR if failed else 0


def _say_answer(outcome: Outcome[Answer]) -> None:
    say_answer(outcome.result(), f"{outcome.source}: ")


def _say_links(outcome: Outcome[list[CausalLink]]) -> None:
    from pybrain.cli.links import say_links

    say(f"{outcome.source}:")
    say_links(outcome.result())


def _say_ingested(outcome: Outcome[Path]) -> None:
    assert outcome.report is not None
    steps = outcome.report.steps
    say_added(f"{outcome.source} -> {place(str(outcome.result()))}", steps, len(steps))
