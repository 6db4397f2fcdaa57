"""The command that finds records by their words."""

from __future__ import annotations

from datetime import datetime

import click

from pybrain.brain import Brain
from pybrain.cli.opening import at_option, with_source
from pybrain.cli.output import NO_ANSWER, cited, json_option, note, say_json, say_table


@click.command()
@with_source
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("-n", "--limit", type=click.IntRange(1), default=10, show_default=True, help="How many passages at most.")
@at_option
@json_option
def search(brain: Brain, words: tuple[str, ...], limit: int, at: int | datetime | None, as_json: bool) -> None:
    """List the passages that best match some words, whether they were understood or not.

    \b
    Examples:
      pybrain search game.vtt brass key
      pybrain search agent.brain "favourite restaurant" --at 120 --json
    """
    passages = brain.search(" ".join(words), limit, at=at)
    if not passages:
        note("No record has any of these words.")
        raise SystemExit(NO_ANSWER)
    if as_json:
        for passage in passages:
            say_json(passage)
    else:
        say_table(map(cited, passages))
