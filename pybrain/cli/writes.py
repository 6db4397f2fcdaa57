"""The commands that write to a brain, correct it, or check it."""

from __future__ import annotations

import warnings
from typing import Any

import click

import pybrain
from pybrain.brain import Brain
from pybrain.cli.arguments import When, actions_option, extensions, moment, open_or_create, require_brain, with_brain
from pybrain.cli.file_options import file_options
from pybrain.cli.output import (
    cited,
    json_option,
    note_report,
    place,
    say,
    say_added,
    say_json,
    say_results,
    say_table,
    warnings_as_notes,
)
from pybrain.cli.progress import progress_bar
from pybrain.errors import StoreError
from pybrain.model.wording import counted


@click.command()
@click.argument("path", metavar="BRAIN")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True))
@click.option("--source", metavar="NAME", help="The name to cite the file by. Default: its path.")
@click.option("--replace", is_flag=True, help="If the file has changed, retract its old records and read it anew.")
@click.option("--key", metavar="KEY", help="Add the file as a batch, unless one with this key has been added.")
@click.option(
    "--snapshot", type=moment, metavar="TIME", help="The file is a whole table at this time: missing rows end."
)
@click.option("--tracks", is_flag=True, help="The files are one conversation, a speaker each: merge them by time.")
@json_option
@actions_option
@file_options
def ingest(
    path: str,
    files: tuple[str, ...],
    source: str | None,
    replace: bool,
    key: str | None,
    snapshot: When,
    tracks: bool,
    as_json: bool,
    actions: str | None,
    reading: dict[str, Any],
) -> None:
    """Add files to a brain, which is created if need be.

    A file holds events or facts (JSON Lines, JSON or CSV), a column of tokens, story text, a transcript, or an
    export; - is standard input. Each is added whole or not at all. Reading one again adds only what has been
    appended to it, also once it has been moved or rotated.

    \b
    Examples:
      pybrain ingest campaign.brain chapter1.txt events.jsonl
      pybrain ingest shop.brain orders.csv --subject order --set status --time when
      pybrain ingest shop.brain monday.csv --subject order --set status --snapshot 2026-03-02
      pybrain ingest campaign.brain game.vtt --gm Sam
      pybrain ingest logs.brain server.csv.gz --token EventId
    """
    for option, value in {"source": source, "key": key, "snapshot": snapshot}.items():
        if value is not None and len(files) > 1 and not tracks:
            raise click.UsageError(f"--{option} names one file, and several are given")
    if isinstance(snapshot, int):
        raise click.UsageError("--snapshot takes a time, such as 2026-03-01")
    with open_or_create(path, actions) as brain:
        for file in [" + ".join(files)] if tracks else files:
            with progress_bar(file) as progress:
                given = list(files) if tracks else file
                report = brain.ingest(
                    given, source=source, replace=replace, key=key, snapshot=snapshot, progress=progress, **reading
                )
            if as_json:
                say_json(report)
            else:
                note_report(report, file, every_row=True)
                say_added(place(report.source), report.steps, len(report.steps))


@click.command()
@with_brain
@click.argument("step", type=click.IntRange(1))
@json_option
@warnings_as_notes()
def retract(brain: Brain, step: int, as_json: bool) -> None:
    """Withdraw a record from now on. Earlier steps keep their answers.

    \b
    Example:
      pybrain retract shop.brain 42
    """
    _say_correction(brain, brain.retract(step), as_json)


@click.command()
@with_brain
@click.argument("name")
@click.argument("canonical")
@json_option
@warnings_as_notes()
def alias(brain: Brain, name: str, canonical: str, as_json: bool) -> None:
    """Read NAME as CANONICAL from now on. Retracting the alias parts them again.

    \b
    Example:
      pybrain alias campaign.brain Bob "Robert Lee"
    """
    _say_correction(brain, brain.alias(name, canonical), as_json)


@click.command()
@with_brain
@click.argument("source", required=False)
@click.option("--step", "steps", type=click.IntRange(1), multiple=True, help="Erase this step. It may be repeated.")
@click.option("--mentioning", metavar="NAME", help="Erase each record that has this name, or an alias of it.")
@click.option("--dry-run", is_flag=True, help="List what would go, and erase nothing.")
@json_option
def forget(
    brain: Brain, source: str | None, steps: tuple[int, ...], mentioning: str | None, dry_run: bool, as_json: bool
) -> None:
    """Erase a source or some records, and all that was derived from them, for good.

    SOURCE is a file's path, or a name that `pybrain sources` lists.

    \b
    Examples:
      pybrain forget shop.brain customers.csv
      pybrain forget campaign.brain --mentioning Bob --dry-run
      pybrain forget shop.brain --step 42
    """
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as raised:
        erasure = brain.forget(source, steps=steps or None, mentioning=mentioning, dry_run=dry_run)
    if as_json:
        say_json(erasure)
    else:
        say_table(map(cited, erasure.evidence))
        whose = f"{place(erasure.source)}: " if erasure.source else ""
        say(f"{whose}{counted(erasure.records, 'record')} {'would be ' * dry_run}erased")
    if not (erasure.complete or dry_run):
        raise StoreError(str(raised[-1].message))


@click.command()
@with_brain
@json_option
def sources(brain: Brain, as_json: bool) -> None:
    """List the sources of a brain's records.

    \b
    Example:
      pybrain sources shop.brain
    """
    say_results(brain.sources(), as_json, lambda name: [place(name)], lambda name: {"source": name})


@click.command()
@click.argument("path", metavar="BRAIN")
@click.option("--repair", is_flag=True, help="Make all that is derived from the log anew.")
@actions_option
@json_option
def check(path: str, repair: bool, actions: str | None, as_json: bool) -> None:
    """Read a whole brain file, and list what is damaged.

    \b
    Examples:
      pybrain check shop.brain
      pybrain check shop.brain --repair
    """
    require_brain(path)
    checkup = pybrain.check(path, repair=repair, domain=extensions(actions).get("domain"))
    if as_json:
        say_json(checkup)
    else:
        for fault in checkup.faults:
            say(fault)
    if not checkup.repairable:
        raise StoreError(f"{path}: the log itself is damaged, which no repair can mend; restore a copy or an export")
    if checkup.faults and not checkup.repaired:
        raise StoreError(f"{path}: it is damaged, but its log is whole; --repair makes the rest anew")
    if not as_json:
        say(f"{path}: {counted(checkup.steps, 'step')}, {'rebuilt from the log' if repair else 'no fault'}")


def _say_correction(brain: Brain, step: int, as_json: bool) -> None:
    say_results([brain.evidence(step)], as_json, lambda evidence: [f"step {step}: {evidence.text}"])
