"""The commands that ask when something happened before, and what comes next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click
from msgspec import DecodeError, json

from pybrain.brain import Brain
from pybrain.cli.arguments import limit_option, with_source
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
from pybrain.errors import InputError
from pybrain.model.batch import Batch
from pybrain.model.validation import MAX_TOKEN
from pybrain.model.wording import counted, describe, step_span
from pybrain.records import Event, Token

if TYPE_CHECKING:
    from pybrain.memory import Prediction

_SHOWN_STEPS = 5


@click.command()
@with_source
@click.argument("tokens", metavar="TOKEN...", nargs=-1, required=True)
@limit_option(5)
@json_option
@warnings_as_notes()
def localize(brain: Brain, tokens: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find where a run of tokens or events occurred, exactly or with damage.

    An event is one argument: "Alice picks_up key", a sentence, or a JSON object.

    \b
    Examples:
      pybrain localize server.csv --token EventId E2 E3 E1
      pybrain localize story.txt "Mira went to the cellar" "Mira took the key"
    """
    window = _parse_window(brain, tokens)
    if not (matches := brain.localize(window, limit)):
        no_answer("no match; a damaged window is found only if it is long and unusual enough to beat chance")
    for match in matches:
        evidence = brain.evidence_of(match)
        if as_json:
            say_json({**match._asdict(), "evidence": evidence})
        else:
            say(f"{step_span(match.start, match.end)}: {'exact' if match.score == 1 else f'score {match.score:.2f}'}")
            say_table(map(cited, evidence), indent="  ")
    if len(matches) == limit and (total := len(brain.occurrences(window))) > limit:
        note(f"these are the newest {limit:,} of {total:,} exact occurrences; --limit lists more")


@click.command()
@with_source
@click.argument("tokens", metavar="[TOKEN]...", nargs=-1)
@limit_option(5)
@json_option
@warnings_as_notes()
def predict(brain: Brain, tokens: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List what has followed these tokens or events, by default the latest steps.

    \b
    Examples:
      pybrain predict server.csv --token EventId
      pybrain predict logs.brain E2 E3
    """
    say_predictions(brain.predict(_parse_window(brain, tokens) if tokens else None, limit), as_json, "token")


def say_predictions(guesses: list[Prediction[Any]], as_json: bool, field: str) -> None:
    if not guesses:
        no_answer("nothing has followed this before")
    say_results(
        guesses,
        as_json,
        lambda guess: (f"{guess.probability:6.1%}", _words(guess.symbol), _times_seen(guess.steps)),
        lambda guess: {field: guess.symbol, "probability": guess.probability, "steps": guess.steps},
    )


@click.command()
@with_source
@limit_option(10)
@json_option
@warnings_as_notes()
def surprises(brain: Brain, limit: int, as_json: bool) -> None:
    """List the most unusual steps: those that their past made least likely.

    \b
    Example:
      pybrain surprises server.csv --token EventId -n 20
    """
    say_results(
        brain.surprises(limit),
        as_json,
        lambda one: (f"{one.bits:4.1f} bits", *cited(brain.evidence(one.step))),
        lambda one: {"step": one.step, "token": one.symbol, "bits": one.bits, "evidence": brain.evidence(one.step)},
    )


@click.command()
@with_source
@json_option
def stats(brain: Brain, as_json: bool) -> None:
    """Show the size of the log, the cost of a replay, and the state of the index.

    \b
    Example:
      pybrain stats logs.brain
    """
    sections = brain.stats()
    if as_json:
        say_json(sections)
        return
    for title, figures in sections.items():
        say(title)
        say_table(((name.replace("_", " "), _figure(figure)) for name, figure in figures.items()), indent="  ")


def _parse_window(brain: Brain, arguments: tuple[str, ...]) -> list[Token | Event]:
    return [symbol for argument in arguments for symbol in _parse_symbols(brain, argument)]


def _parse_symbols(brain: Brain, argument: str) -> Iterator[Token | Event]:
    """Arguments are all text. One is taken as it is if the log has it, and otherwise as what it spells."""
    words = argument.split()
    if len(brain.occurrences([argument])):
        yield argument
    elif argument.isascii() and argument.isdecimal() and len(argument) < 20 and int(argument) <= MAX_TOKEN:
        yield int(argument)
    elif argument.startswith("{"):
        try:
            yield json.decode(argument, type=Event)
        except DecodeError as error:
            raise InputError(f"{argument} is not an event: {error}") from None
    elif len(words) in (2, 3) and len(brain.occurrences([Event(*words)])):
        yield Event(*words)
    else:
        from pybrain.language import StoryReader

        records = [entry.record for entry in StoryReader().read([argument])] if len(words) > 1 else []
        events = [record for record in records if isinstance(record, Event)]
        yield from events if events and len(events) == len(records) else [argument]


def _words(symbol: Token | Event) -> str:
    return describe(Batch.of_events([symbol]), 0) if isinstance(symbol, Event) else str(symbol)


def _times_seen(steps: tuple[int, ...]) -> str:
    """A prediction looks only at the latest occurrences, so there may be more."""
    return f"at least {counted(len(steps), 'time')}, most recently at {', '.join(map(str, steps[-_SHOWN_STEPS:]))}"


def _figure(figure: object) -> str:
    if isinstance(figure, dict):
        return ", ".join(f"{key}: {_figure(value)}" for key, value in figure.items())
    return f"{figure:.2%}" if isinstance(figure, float) else f"{figure:,}" if isinstance(figure, int) else str(figure)
