"""The commands that learn concepts from a table, and judge rows by them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import asdict

from pybrain.brain import Brain
from pybrain.cli.arguments import When, actions_option, at_option, open_or_create, with_brain
from pybrain.cli.file_options import READING_OPTIONS
from pybrain.cli.output import json_option, no_answer, note, note_report, place, say_added, say_csv, say_json, say_table
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.spreadsheets import spreadsheet_cell
from pybrain.model.wording import counted, listed

if TYPE_CHECKING:
    from pybrain.concepts.concepts import Classification

_NUMBER = re.compile(r"-?(?!0[0-9]|[0-9]{12})[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?")
_FILE = click.Path(exists=True, allow_dash=True, dir_okay=False)


def _table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name in ("skip_bad", "decimal", "delimiter", "sheet", "encoding"):
        command = click.option(f"--{name.replace('_', '-')}", **READING_OPTIONS[name])(command)
    return click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave this column out. Repeatable.")(command)


@click.command()
@click.argument("path", metavar="BRAIN")
@click.argument("file", type=_FILE)
@click.option("--label", metavar="COLUMN", required=True, help="The column that names each row's concept.")
@click.option("--source", metavar="NAME", help="The name to cite the table by. Default: its path.")
@click.option("--replace", is_flag=True, help="If the table has changed, retract what was learned and learn anew.")
@click.option("--as-text", metavar="COLUMN", multiple=True, help="Its numbers are categories. Repeatable.")
@_table_options
@json_option
@actions_option
def learn(path: str, file: str, label: str, as_json: bool, actions: str | None, **options: Any) -> None:
    """Learn a concept for each label in a table.

    The brain is created if need be. Every other column of the CSV or JSON file is a feature: numbers are scaled,
    text gives categories, and cells may be empty.

    \b
    Examples:
      pybrain learn garden.brain flowers.csv --label species
      pybrain learn bank.brain loans.csv --label outcome --ignore applicant --as-text branch
    """
    with open_or_create(path, actions) as brain:
        report = brain.concepts.learn(file, label, **options)
        if as_json:
            say_json(report)
            return
        note_report(report, file, every_row=True)
        say_added(place(report.source), report.steps, len(report.steps) - 1, "concept")
        say_table(((f"step {step}", brain.evidence(step).text) for step in report.steps), indent="  ")


@click.command()
@with_brain
@click.argument("file", type=_FILE)
@click.option("--table", metavar="SOURCE", help="The learned table to judge by. Default: the one with these columns.")
@click.option("--mask", metavar="FEATURE", multiple=True, help="Let this feature have no say. Repeatable.")
@click.option("--assume", metavar="LAYER", multiple=True, help="Judge under this stored layer. Repeatable.")
@at_option
@click.option("--zone", "reading_zone", **READING_OPTIONS["zone"])
@_table_options
@click.option("--csv", "as_csv", is_flag=True, help="Print the rows as CSV, with the verdicts in further columns.")
@json_option
def classify(
    brain: Brain,
    file: str,
    table: str | None,
    mask: tuple[str, ...],
    assume: tuple[str, ...],
    at: When,
    as_csv: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Name the learned concept that each row fits best.

    The exit status is 1 if some row gets none. If the file has the column of labels, the agreement is noted.

    \b
    Examples:
      pybrain classify garden.brain seedlings.csv
      pybrain classify bank.brain applications.csv --mask age --csv > judged.csv
    """
    if as_csv and as_json:
        raise click.UsageError("give --csv or --json, not both")
    del options["reading_zone"]  # It is for --at alone.
    judged = brain.concepts.classify_file(file, table=table, masks=mask, context_stack=assume, at=at, **options)
    rows = list(zip(judged.lines, judged.answers, strict=True))
    if as_json:
        for line, answer in rows:
            say_json({"line": line, **asdict(answer)})
    elif as_csv:
        say_csv(_csv_rows(judged), "\n")
    else:
        say_table((f"line {line}", *_verdict(answer)) for line, answer in rows)
    note_report(judged.report, file, every_row=True)
    if labelled := [(label, one.value) for label, one in zip(judged.labels, judged.answers, strict=False) if label]:
        note(f"{sum(label == value for label, value in labelled):,} of {counted(len(labelled), 'label')} agree")
    if undecided := [str(line) for line, answer in rows if answer.value is None]:
        no_answer(f"no concept for {counted(len(undecided), 'row')}, on line {listed(undecided)}")


def _verdict(answer: Answer) -> tuple[str, str, str]:
    """The concept, how sure that is, and why no surer."""
    if answer.verdict is not Verdict.SUPPORTED:
        return "", str(answer.verdict), str(answer.explanation)
    return str(answer.text), "plausible" if answer.truth is Truth.PLAUSIBLE else "certain", answer.explanation or ""


def _csv_rows(judged: Classification) -> Iterator[list[object]]:
    added = ["concept", "verdict", "explanation"]
    while not judged.columns.keys().isdisjoint(added):
        added = [f"new_{name}" for name in added]
    columns = [list(map(_as_written, cells)) for cells in judged.columns.values()]
    yield list(map(spreadsheet_cell, (*judged.columns, *added)))
    for *cells, answer in zip(*columns, judged.answers, strict=True):
        yield [*cells, *map(spreadsheet_cell, _verdict(answer))]


def _as_written(cell: object) -> object:
    """The numbers of a CSV file are still text here, and are to stay numbers."""
    return cell if isinstance(cell, str) and _NUMBER.fullmatch(cell) else spreadsheet_cell(cell)
