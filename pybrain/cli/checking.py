"""The command that checks and repairs a brain file."""

from __future__ import annotations

import click

from pybrain.cli.opening import actions_option, extensions, require_brain
from pybrain.cli.output import json_option, say, say_json
from pybrain.errors import StoreError
from pybrain.model.wording import counted
from pybrain.write import checking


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
    checkup = checking.check(path, repair=repair, domain=extensions(actions).get("domain"))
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
