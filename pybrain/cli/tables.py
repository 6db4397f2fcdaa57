"""The commands that answer about many names at once, as a table."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from pybrain.brain import Brain
from pybrain.cli.arguments import (
    Command,
    When,
    at_option,
    check_not_an_input,
    given_zone,
    known_at_option,
    moment,
    with_source,
)
from pybrain.cli.file_options import named_inputs
from pybrain.cli.output import note
from pybrain.cli.table_output import WRITERS
from pybrain.errors import InputError
from pybrain.model.extras import require
from pybrain.model.names import keyword
from pybrain.model.wording import counted, listed

_SHOWN_VALUES = 8
_BOOLEANS = {"true": "true", "yes": "true", "false": "false", "no": "false"}


@click.group()
def table() -> None:
    """Write the state, a history, the events or as-of values as CSV, JSON Lines or Parquet.

    \b
    Examples:
      pybrain table state shop.brain --at 2026-03-01 --where status=open
      pybrain table state shop.brain --count status
      pybrain table history shop.brain status -o statuses.parquet
    """


def _writing(command: Callable[..., Any]) -> Command:
    """Give a command that returns a table the options that narrow, count and write it."""

    @with_source
    @known_at_option
    @click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Keep the rows with this value, or with none.")
    @click.option("--count", "counted_by", multiple=True, metavar="COLUMN", help="Count the rows with each value.")
    @click.option("-o", "--output", metavar="FILE", default="-", help="Write to this file instead of standard output.")
    @click.option("--to", type=click.Choice(list(WRITERS)), help="Default: by the ending of FILE, or else csv.")
    @wraps(command)
    def written(
        brain: Brain, where: tuple[str, ...], counted_by: tuple[str, ...], output: str, to: str | None, **own: Any
    ) -> None:
        rows = command(brain, **own)
        for condition in where:
            rows = _narrowed(rows, condition)
        rows = _counts(rows, counted_by) if counted_by else rows
        ending = Path(output).suffix.lower().removeprefix(".")
        if output != "-":
            check_not_an_input(output)
        if output != "-" and not to and ending not in WRITERS:
            raise InputError(f"its ending is none of {listed(WRITERS)}: give --to", output)
        with nullcontext(sys.stdout.buffer) if output == "-" else brain.open_output(output) as file:
            WRITERS[to or ending or "csv"](rows, file)
            file.flush()
        if output != "-":
            note(f"{output}: {counted(len(rows), 'row')}")

    return written


@table.command()
@_writing
@at_option
def state(brain: Brain, at: When, known_at: When) -> Any:
    """A row for each name, and a column for each attribute.

    \b
    Examples:
      pybrain table state shop.brain --where status=open
      pybrain table state shop.brain --at 2026-03-01 --count status
    """
    return brain.tables.state(at, known_at=known_at)


@table.command()
@_writing
@click.argument("attribute")
def history(brain: Brain, attribute: str, known_at: When) -> Any:
    """Each value of ATTRIBUTE with its start and its end, and the seconds that it lasted.

    With --count, also the mean and the longest of those, among the values that have ended.

    \b
    Examples:
      pybrain table history shop.brain status --where name=A-17
      pybrain table history shop.brain status --count value
    """
    rows, compute = brain.tables.history(attribute, known_at=known_at), require("pyarrow.compute", "tables")
    micros = compute.microseconds_between(rows["start"], rows["end"])
    return rows.add_column(4, "seconds", compute.divide(micros.cast("double", safe=False), 1e6))


@table.command()
@_writing
def events(brain: Brain, known_at: When) -> Any:
    """The events that are not retracted.

    \b
    Example:
      pybrain table events shop.brain -o events.parquet
    """
    return brain.tables.events(known_at=known_at)


@table.command("as-of")
@_writing
@click.argument("attribute")
@click.argument("pairs")
@click.option("--pair-name", default="name", show_default=True, metavar="COLUMN", help="The names in PAIRS.")
@click.option("--pair-time", default="time", show_default=True, metavar="COLUMN", help="The times in PAIRS.")
def as_of(brain: Brain, attribute: str, pairs: str, pair_name: str, pair_time: str, known_at: When) -> Any:
    """The value of ATTRIBUTE for each row of PAIRS, which is a table of names and times in any format.

    \b
    Example:
      pybrain table as-of shop.brain status calls.csv --pair-name order -o joined.csv
    """
    named_inputs().append(pairs)
    with Brain() as reader:
        try:
            reader.ingest(
                pairs, subject=pair_name, set=f"{pair_name}=name", action="", time=pair_time, zone=given_zone()
            )
        except InputError as error:
            raise InputError(_for_pairs(error.cause), error.source, error.line) from None
        asked = reader.tables.events()
    return brain.tables.as_of(asked["subject"], asked["time"], attribute, known_at=known_at)


def _for_pairs(cause: str) -> str:
    """The readers' advice names the options of `ingest`, which here would go to SOURCE."""
    cause = cause.replace("for --subject", "for --pair-name").replace("for --time", "for --pair-time")
    if re.search(r"--(?!pair-|zone)[a-z]", cause):
        cause += ". But PAIRS takes no such option, so mend the file: times are best in ISO 8601"
    return cause


def _column(rows: Any, asked: str) -> str:
    alike = [name for name in rows.column_names if keyword(name) == keyword(asked)]
    if asked not in alike and len(alike) != 1:
        raise InputError(f"there is no column {asked!r}; the columns are: {listed(rows.column_names, 40)}")
    return asked if asked in alike else str(alike[0])


def _narrowed(rows: Any, condition: str) -> Any:
    asked, has_sign, value = condition.partition("=")
    if not has_sign:
        raise InputError(f"--where takes COLUMN=VALUE, not {condition!r}")
    pyarrow, compute = require("pyarrow", "tables"), require("pyarrow.compute", "tables")
    column = rows[_column(rows, asked)]
    if not value:
        return rows.filter(column.is_null())
    try:
        wanted = pyarrow.array([_read_for(column, value)])
        kept = rows.filter(compute.equal(column, wanted.cast(column.type)[0]))
    except pyarrow.ArrowException:
        raise InputError(f"--where: {value!r} cannot be a value of {asked}, whose type is {column.type}") from None
    if not len(kept) and len(values := column.drop_null().unique()):
        shown = ", ".join(map(str, values[:_SHOWN_VALUES].to_pylist())) + ", ..." * (len(values) > _SHOWN_VALUES)
        note(f"no row has {condition}; there are: {shown}")
    return kept


def _read_for(column: Any, value: str) -> object:
    """What Arrow can cast to the column's type. A time is written as for --at."""
    if str(column.type).startswith("timestamp"):
        return time if isinstance(time := moment(value), datetime) else value
    return _BOOLEANS.get(value.lower(), value) if column.type == "bool" else value


def _counts(rows: Any, asked: tuple[str, ...]) -> Any:
    """The commonest first. Rows that are only plausible are counted apart."""
    keys = list(dict.fromkeys([*(_column(rows, one) for one in asked), "truth"]))
    if lists := [key for key in keys if str(rows[key].type).startswith("list")]:
        raise InputError(f"--count: {lists[0]} holds lists, which cannot be counted")
    measures: dict[str, Any] = {"count": ([], "count_all")}
    if click.get_current_context().command is history:
        measures |= {"mean_seconds": ("seconds", "mean"), "longest_seconds": ("seconds", "max")}
    counts = rows.group_by(keys, use_threads=False).aggregate(list(measures.values()))
    counts = counts.sort_by([("count_all", "descending"), *((key, "ascending") for key in keys)])
    return counts.rename_columns([*keys, *(f"{name}_" if name in keys else name for name in measures)])
