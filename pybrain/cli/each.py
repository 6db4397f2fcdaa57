"""`pybrain each`: one command over many files or brains, in several processes or on a cluster."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click
from msgspec import Raw

from pybrain import parallel
from pybrain.brain import Brain
from pybrain.cli.arguments import (
    Command,
    When,
    actions_option,
    at_option,
    embedder_option,
    extensions,
    given_embedder,
    known_at_option,
)
from pybrain.cli.file_options import file_options
from pybrain.cli.links import say_links
from pybrain.cli.output import ERROR, NO_ANSWER, json_option, note, note_report, place, say, say_added, say_json
from pybrain.cli.questions import say_answer
from pybrain.cli.relay import COMMANDS, Invocation, Printed
from pybrain.cli.table_output import write_as_one
from pybrain.errors import InputError
from pybrain.model.answer import Answer, Verdict
from pybrain.model.extras import require
from pybrain.model.wording import counted
from pybrain.parallel import Outcome, ProcessPool, WorkerError
from pybrain.parallel.jobs import on_paths

if TYPE_CHECKING:
    from pybrain.causal import CausalLink

T = TypeVar("T")

_CONNECT_SECONDS = 10

_sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)


@click.group()
def each() -> None:
    """Run a command over many files or brains at once.

    Results come in the order of the arguments. An input that fails is reported and the others go on; the
    exit status is then 2. A command's own arguments follow the sources; put -- before them if they are more than
    it needs. `each table` writes one table, whose first column names the input.

    \b
    Examples:
      pybrain each ingest brains/ stories/*.txt
      pybrain each ask brains/*.brain "Where is the key?" --jobs 4
      pybrain each search chats/*.brain "brass key" --json
      pybrain each cases through logs/*.xes -- Wait "Resolve ticket"
      pybrain each table state shops/*.brain --count status > counts.csv
      pybrain each links episodes/*.vtt --json --scheduler tcp://127.0.0.1:8786
    """


def _worker_options() -> list[click.Parameter]:
    return [
        click.Option(
            ["-j", "--jobs"], type=click.IntRange(1), metavar="N", help="Use N processes. Default: one a core."
        ),
        click.Option(
            ["--scheduler"], metavar="ADDRESS", help="Use the Dask cluster at this address, which shares the files."
        ),
    ]


def _on_workers(command: Callable[..., int], *, takes_reader: bool = False) -> Command:
    """Add the options that the jobs of `pybrain.parallel` share, and pass on as `options` what those take."""

    @json_option
    @actions_option
    @partial(file_options, takes_reader=takes_reader)
    @wraps(command, updated=())
    def run(jobs: int | None, scheduler: str | None, actions: str | None, reading: Any, **parameters: Any) -> None:
        opener = partial(_open, actions, _model(), Path.cwd())
        with _workers(jobs, scheduler, actions) as executor:
            status = command(options={"executor": executor, "opener": opener, **reading}, **parameters)
        raise SystemExit(status)

    run.__dict__["__click_params__"] += reversed(_worker_options())
    return run


@each.command()
@_sources_argument
@click.argument("question")
@at_option
@known_at_option
@embedder_option
@partial(_on_workers, takes_reader=True)
def ask(
    sources: tuple[str, ...], question: str, at: When, as_json: bool, options: dict[str, Any], **asking: Any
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
    outcomes = parallel.ask(sources, question, at, progress=show, **asking, **options)
    return _status(outcomes) or NO_ANSWER * all(one.result().verdict is not Verdict.SUPPORTED for one in outcomes)


@each.command()
@_sources_argument
@_on_workers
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
@_on_workers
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


class _Relayed(click.Command):
    """Another `command`, with many sources in the place of its one. The workers run that command itself."""

    def __init__(self, command: click.Command, names: tuple[str, ...]) -> None:
        _, *self._arguments = (one for one in command.params if isinstance(one, click.Argument))
        options = [one for one in command.params if isinstance(one, click.Option) and one.name != "output"]
        own = [one.make_metavar(click.Context(command)) for one in self._arguments]
        words = click.Argument(["typed"], metavar=" ".join(["SOURCE...", *["[--]"] * bool(own), *own]), nargs=-1)
        summary = str(command.help).partition("\n")[0]
        text = f"{summary}\n\nThis is `pybrain {' '.join(names)}` for each source."
        super().__init__(command.name, params=[words, *_worker_options(), *options], help=text)
        self._names = names

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Its own arguments are all that follows "--", or else the fewest that it needs."""
        count = len(args) - args.index("--") - 1 if "--" in args else sum(one.required for one in self._arguments)
        super().parse_args(ctx, args)
        typed = ctx.params.pop("typed")
        sources, own = typed[: max(len(typed) - count, 0)], typed[len(typed) - count :]
        if not ctx.resilient_parsing:
            if not sources:
                ctx.fail("give the sources first, and then the command's own arguments")
            if own and "--" not in args and os.path.isfile(own[0]):  # noqa: PTH113
                ctx.fail(f"{own[0]} is a file: give the command's own arguments after the sources, or after --")
            with ctx.scope(cleanup=False):
                click.Command(self.name, params=[*self._arguments], add_help_option=False).parse_args(ctx, ["--", *own])
        ctx.params["sources"] = sources
        return []

    def invoke(self, ctx: click.Context) -> NoReturn:
        parameters = dict(ctx.params)
        sources, jobs, scheduler = map(parameters.pop, ("sources", "jobs", "scheduler"))
        if is_table := self._names[0] == "table":
            require("pyarrow", "tables")
            parameters |= {"output": "-", "to": "parquet"}
        invocation = Invocation(self._names, parameters, ctx.meta, Path.cwd())
        with _workers(jobs, scheduler, parameters["actions"]) as executor:
            show = _note_printed if is_table else partial(_show_printed, parameters["as_json"])
            outcomes = on_paths(sources, invocation.run, executor, show)
        if is_table and (found := [(_escaped(one.source), one.value.output) for one in outcomes if one.value]):
            write_as_one(found, ctx.params["to"] or "csv")
        raise SystemExit(_status(outcomes) or NO_ANSWER * (not any(one.result().has_answer for one in outcomes)))


def _relayed(command: click.Command, *names: str) -> click.Command:
    if not isinstance(command, click.Group):
        return _Relayed(command, names)
    commands = [_relayed(one, *names, name) for name, one in command.commands.items()]
    return click.Group(command.name, commands, help=str(command.help).partition("\n")[0])


each.commands.update({name: _relayed(command, name) for name, command in COMMANDS.items()})


def _model() -> str | None:
    """The embedder, as a worker can find it."""
    model = given_embedder()
    return str(Path(model).absolute()) if model and Path(model).is_dir() else model


def _open(actions: str | None, model: str | None, here: Path, path: Path | None = None, **settings: Any) -> Brain:
    """Runs on a worker, and looks for the actions from where the command was typed."""
    if actions is not None and actions.endswith(".py"):
        actions = str(here / actions)
    elif actions is not None and str(here) not in sys.path:
        sys.path.append(str(here))
    return Brain(path, embedder=model, **settings, **extensions(actions))


def _workers(jobs: int | None, scheduler: str | None, actions: str | None) -> AbstractContextManager[Executor]:
    if jobs and scheduler is not None:
        raise click.UsageError("give either --jobs or --scheduler: a cluster has its own number of workers")
    extensions(actions)  # One error now is better than the same one for every input.
    return ProcessPool(jobs) if scheduler is None else _cluster(scheduler)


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
        _say_outcome(outcome, {key: value, "report": outcome.report})
    if outcome.error is not None:
        note(f"pybrain: {_led_by(outcome.source, outcome.error)}")
    elif not as_json:
        if outcome.report is not None:
            note_report(outcome.report, outcome.source, every_row=key == "brain")
        say_value(outcome)


def _show_printed(as_json: bool, outcome: Outcome[Printed]) -> None:
    lines = outcome.value.output.splitlines() if outcome.value else []
    if as_json:
        _say_outcome(outcome, {"results": list(map(Raw, lines)) if outcome.value else None})
    elif lines:
        say(f"{outcome.source}:")
        for line in lines:
            say(f"  {line.decode()}".rstrip())
    _note_printed(outcome)


def _note_printed(outcome: Outcome[Printed]) -> None:
    if outcome.value is None:
        note(f"pybrain: {_led_by(outcome.source, outcome.error)}")
    else:
        for text in outcome.value.notes:
            note(_led_by(outcome.source, text))


def _say_outcome(outcome: Outcome[T], fields: dict[str, object]) -> None:
    error = None if outcome.error is None else _escaped(_led_by(outcome.source, outcome.error))
    say_json({"source": _escaped(outcome.source), **fields, "error": error})


def _escaped(text: str) -> str:
    """A file's name may have bytes that are not text, which JSON cannot hold."""
    return text.encode(errors="backslashreplace").decode()


def _led_by(source: str, message: object) -> str:
    """The message, led by the input as it was typed, and not by the path that the worker was given."""
    text, path = str(message), str(Path(source).absolute())
    for lead in (f"{path}:", f"{place(path)}:"):
        if text.startswith(lead):
            return f"{source}:{text.removeprefix(lead)}"
    return f"{source}: {text}"


def _status(outcomes: Sequence[Outcome[T]]) -> int:
    failed = sum(outcome.error is not None for outcome in outcomes)
    if failed and len(outcomes) > 1:
        note(f"pybrain: {failed:,} of {counted(len(outcomes), 'input')} failed")
    return ERROR if failed else 0


def _say_answer(outcome: Outcome[Answer]) -> None:
    say_answer(outcome.result(), f"{outcome.source}: ")


def _say_links(outcome: Outcome[list[CausalLink]]) -> None:
    say(f"{outcome.source}:")
    say_links(outcome.result())


def _say_ingested(outcome: Outcome[Path]) -> None:
    assert outcome.report is not None
    steps = outcome.report.steps
    say_added(f"{outcome.source} -> {place(str(outcome.result()))}", steps, len(steps))
