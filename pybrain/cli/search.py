"""The commands that find what was said."""

from __future__ import annotations

from typing import Any

import click

from pybrain.brain import Brain
from pybrain.cli.arguments import When, at_option, embedder_option, limit_option, moment, with_source
from pybrain.cli.output import cited, json_option, no_answer, say, say_json, say_results
from pybrain.model.answer import Excerpt, Profile

_size_option = click.option(
    "--max-chars", type=click.IntRange(1), default=8000, show_default=True, help="How long the text may be."
)


@click.command()
@with_source
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@limit_option(10)
@at_option
@click.option("--since", type=moment, metavar="STEP|TIME", help="Only passages from this step or time on.")
@click.option("--until", type=moment, metavar="STEP|TIME", help="Only passages before this step or time.")
@click.option("--source", "origin", metavar="NAME", help="Only passages of this source.")
@click.option("--speaker", metavar="NAME", help="Only lines by this speaker.")
@embedder_option
@json_option
def search(
    brain: Brain, words: tuple[str, ...], limit: int, at: When, origin: str | None, as_json: bool, **filters: Any
) -> None:
    """List the passages that best match a question or some words, whether they were understood or not.

    \b
    Examples:
      pybrain search game.vtt brass key
      pybrain search chat.brain "Where did Dana go in June?" --embedder Xenova/all-MiniLM-L6-v2
      pybrain search agent.brain "favourite restaurant" --speaker Dana --since 2026-03-01 --json
    """
    if not (passages := brain.search(" ".join(words), limit, at=at, source=origin, **filters)):
        is_filtered = any(value is not None for value in (origin, *filters.values()))
        no_answer(f"No record{' that passes the filters' * is_filtered} has any of these words.")
    say_results(passages, as_json, lambda passage: cited(passage, " ".join(words)))


@click.command()
@with_source
@click.argument("question")
@_size_option
@at_option
@embedder_option
@json_option
def context(brain: Brain, question: str, max_chars: int, at: When, as_json: bool) -> None:
    """Print what bears on a question, dated and attributed, as one text for a prompt.

    \b
    Examples:
      pybrain context chat.brain "When did Dana move?"
      pybrain context game.vtt "Who has the key?" --max-chars 2000 --json
    """
    if not (excerpt := brain.context(question, max_chars, at=at)).text:
        no_answer(f"Nothing that bears on this was found that fits into {max_chars:,} characters.")
    _say_text(excerpt, as_json)


@click.command()
@with_source
@click.argument("name")
@_size_option
@at_option
@json_option
def about(brain: Brain, name: str, max_chars: int, at: When, as_json: bool) -> None:
    """Print a name's values, plans, facts and earlier values, and the latest passages that mention it.

    \b
    Examples:
      pybrain about chat.brain Dana
      pybrain about game.vtt key --max-chars 2000 --json
    """
    if not (profile := brain.about(name, at, max_chars=max_chars)).text:
        no_answer(f"Nothing about {name} was found that fits into {max_chars:,} characters.")
    _say_text(profile, as_json)


def _say_text(result: Excerpt | Profile, as_json: bool) -> None:
    if as_json:
        say_json(result)
    else:
        for line in result.text.splitlines():
            say(line)
