"""The commands that follow each subject as a case."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
from msgspec import DecodeError, json

from pybrain.brain import Brain
from pybrain.cli.arguments import Command, When, at_option, limit_option, with_source
from pybrain.cli.output import (
    cited,
    json_option,
    no_answer,
    note,
    say,
    say_json,
    say_results,
    say_table,
    warnings_as_notes,
)
from pybrain.cli.sequences import say_predictions
from pybrain.model.wording import counted, listed
from pybrain.records import Value

if TYPE_CHECKING:
    from pybrain.cases import Cases, Judgement

_SHOWN_ACTIVITIES = 40


@click.group()
def cases() -> None:
    """Follow each subject as a case: which went this way, what comes next, which are abnormal.

    A case's run is its actions in time order, or with --attribute the values that it was given.

    \b
    Examples:
      pybrain cases variants helpdesk.xes
      pybrain cases through helpdesk.xes Wait "Resolve ticket"
      pybrain cases predict shop.brain --attribute status --name A-17
      pybrain cases unusual hdfs.brain
    """


def _with_cases(command: Command) -> Command:
    """Add the options that choose the cases, and call the command with those."""

    @click.option("--attribute", help="Follow this attribute's values, in place of the actions.")
    @at_option
    @json_option
    @wraps(command)
    @warnings_as_notes()
    def chosen(brain: Brain, attribute: str | None, at: When, **parameters: Any) -> None:
        if not len(found := brain.cases(attribute, at)):
            no_answer("there are no cases: they need events with subjects; for a program's log, give --case PATTERN")
        command(found, **parameters)

    return with_source(chosen)


def _with_case(command: Command) -> Command:
    """The same, for a command that takes a `case`: a name or a run."""

    @click.argument("activities", metavar="[ACTIVITY]...", nargs=-1)
    @click.option("--name", help="A case of the log, in place of the activities.")
    @wraps(command)
    def given(found: Cases, activities: tuple[str, ...], name: str | None, **parameters: Any) -> None:
        if bool(activities) == (name is not None):
            raise click.UsageError("give either the activities of a run, or a case's --name")
        command(found, _parse_run(found, activities) if name is None else name, **parameters)

    return _with_cases(given)


@cases.command()
@_with_cases
@click.argument("activities", metavar="ACTIVITY...", nargs=-1, required=True)
@click.option("--gaps", is_flag=True, help="Let other activities come between them.")
@limit_option(10)
def through(found: Cases, activities: tuple[str, ...], gaps: bool, limit: int, as_json: bool) -> None:
    """List the cases that have these activities one after the other, with the lines."""
    if not (names := found.through(run := _parse_run(found, activities), gaps=gaps)):
        no_answer("no case went this way")
    for name in names[:limit]:
        evidence = found.evidence(name, run, gaps=gaps)
        if as_json:
            say_json({"name": name, "evidence": evidence})
        else:
            say(name)
            say_table(map(cited, evidence), indent="  ")
    more = "; --limit lists more" if len(names) > limit else ""
    note(f"{len(names):,} of {counted(len(found), 'case')} went this way{more}")


@cases.command()
@_with_case
@limit_option(5)
def predict(found: Cases, case: str | list[Value], limit: int, as_json: bool) -> None:
    """List what a case does next, if it goes on."""
    say_predictions(found.predict(case, limit), as_json, "activity")


@cases.command()
@_with_case
@click.option("--running/--ended", default=None, help="Default: a run has ended, and a named case goes by its silence.")
def judge(found: Cases, case: str | list[Value], running: bool | None, as_json: bool) -> None:
    """Compare a run with the known cases, and say why it is unusual."""
    _say_judgements([found.judge(case, running=running)], as_json)


@cases.command()
@_with_cases
@limit_option(10)
def unusual(found: Cases, limit: int, as_json: bool) -> None:
    """List the cases that are least like the others, and say why."""
    if not (judgements := found.unusual(limit)):
        no_answer("no case stands out from the others")
    _say_judgements(judgements, as_json)


@cases.command()
@_with_case
@limit_option(5)
def similar(found: Cases, case: str | list[Value], limit: int, as_json: bool) -> None:
    """List the cases whose runs are most like this one."""
    if not (nearest := found.similar(case, limit)):
        no_answer("no other case has any of these activities")
    say_results(
        nearest,
        as_json,
        lambda one: (f"{one.score:.2f}", one.name, cited(one.evidence[0])[1], _words(found.run(one.name))),
        lambda one: one._asdict(),
    )


@cases.command()
@_with_cases
@limit_option(10)
def variants(found: Cases, limit: int, as_json: bool) -> None:
    """List the distinct runs, the commonest first."""
    every = found.variants()
    say_results(
        every[:limit],
        as_json,
        lambda one: (f"{one.count:,}", listed(one.names, 1), _words(one.run)),
        lambda one: one._asdict(),
    )
    note(f"{counted(len(every), 'variant')} in {counted(len(found), 'case')}")


def _parse_run(found: Cases, arguments: tuple[str, ...]) -> list[Value]:
    return [_parse_activity(found, argument) for argument in arguments]


def _parse_activity(found: Cases, argument: str) -> Value:
    """Arguments are all text. One is taken as it is if a case has it, and otherwise as the value that it spells."""
    readings: list[Value] = [argument]
    if click.get_current_context().params["attribute"] is not None:
        with suppress(DecodeError):
            readings.append(json.decode(argument, type=bool | int | float))
    for activity in readings:
        if found.through([activity]):
            return activity
    note(f"no case has {argument}")
    return argument


def _words(run: Iterable[Value]) -> str:
    return listed(map(str, run), _SHOWN_ACTIVITIES)


def _say_judgements(judgements: list[Judgement], as_json: bool) -> None:
    for one in judgements:
        if as_json:
            say_json(one)
        else:
            verdict = "unusual" if one.unusual else "has precedent"
            say(f"{one.name or 'the run'}: {verdict}, {one.score:.1f} bits. {one.explanation}")
            say_table(map(cited, one.evidence), indent="  ")
