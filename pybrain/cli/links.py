"""The commands that show who asked what in a transcript, and what came of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from math import ceil
from operator import attrgetter
from typing import Any

import click
from msgspec.structs import asdict, astuple

from pybrain import Brain, causal
from pybrain.causal import CausalLink, Extraction
from pybrain.causal.analysis import nearer_rivals
from pybrain.cli.arguments import actions_option, is_brain, open_source
from pybrain.cli.file_options import file_options
from pybrain.cli.output import json_option, note, note_report, place, say, say_csv, say_json, say_table
from pybrain.errors import InputError
from pybrain.model.spreadsheets import spreadsheet_cell
from pybrain.model.wording import attributed, counted

_BAR = 40
_VERBS = {"declare": "declares", "propose": "proposes", "request": "requests", "question": "asks"}


def _line_range(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"L?([0-9]{1,9})(?:-L?([0-9]{1,9}))?", text)):
        raise ValueError(f"{text!r} is not a range of lines such as 120-180")
    return int(found[1]), int(found[2] or found[1])


@click.command()
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--source", "name", metavar="NAME", help="In a brain, only this transcript.")
@click.option("--actor", metavar="NAME", help="Only this speaker's intents.")
@click.option("--strength", type=click.Choice(["strong", "weak"]), help="Only deeds and requests, or only questions.")
@click.option("--all", "unclaimed_too", is_flag=True, help="Also list the intents that got no reply.")
@click.option(
    "--exclude", type=_line_range, metavar="FIRST-LAST", multiple=True, help="Lines to leave out. Repeatable."
)
@click.option(
    "--yield-to-nearer/--no-yield-to-nearer",
    default=None,
    help="Give a reply to the last speaker with an intent (the default), or to the first.",
)
@click.option("--save", is_flag=True, help="In a brain, keep the options and the links that they give.")
@click.option("--trace", is_flag=True, help="Print the transcript with every candidate, score and decision.")
@click.option("--stats", is_flag=True, help="Print coverage by actor and strength, and the distances.")
@click.option("--contested", is_flag=True, help="Print the lines that several intents bid for.")
@click.option("--unclaimed", is_flag=True, help="Print the strong intents that got no reply, and why.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every link as CSV.")
@json_option
@actions_option
@file_options
def links(
    paths: tuple[str, ...],
    name: str | None,
    actor: str | None,
    strength: str | None,
    unclaimed_too: bool,
    exclude: tuple[tuple[int, int], ...],
    yield_to_nearer: bool | None,
    save: bool,
    as_csv: bool,
    as_json: bool,
    actions: str | None,
    reading: dict[str, Any],
    **views: bool,
) -> None:
    """List what each speaker declared or asked, and the line that answered it.

    Several files are the tracks of one conversation, and are merged by time. Without --gm, anybody else may
    answer. L12 is the transcript's line at position 12, counted from 0.

    \b
    Examples:
      pybrain links game.vtt --gm Sam
      pybrain links game.vtt --gm Sam --trace
      pybrain links campaign.brain --actor Mira --strength strong --csv > mira.csv
      pybrain links campaign.brain --source game.vtt --exclude 120-180 --save
    """
    chosen = [view for view in _VIEWS if views[view]]
    if chosen and (actor or strength or unclaimed_too or as_csv):
        raise click.UsageError(
            f"--{chosen[0]} is about all the links: --actor, --strength, --all and --csv do not apply"
        )
    if as_csv and as_json:
        raise click.UsageError("--csv and --json cannot both be given")
    own = {"exclude": exclude, "yield_to_nearer": yield_to_nearer}
    options = {**reading, **{option: value for option, value in own.items() if value not in (None, ())}}
    stored = _is_stored(paths, {"--save": save, "--source": name})
    with _open(paths, {} if stored else {"format": "transcript", **options}, actions) as brain:
        options = options if stored else {}
        if save:
            for source in [name] if name else brain.extractions():
                note_report(brain.link(source, **options), source, every_row=True)
            options = {}
        if chosen:
            _say_views(_some(brain.extractions(name, **options), paths[0]), chosen, as_json)
            return
        if not (found := brain.links(name, actor=actor, strength=strength, **options)):
            _some(brain.extractions(name, **options), paths[0])
        if as_csv:
            say_csv([CausalLink.__struct_fields__, *(map(spreadsheet_cell, astuple(link)) for link in found)])
        elif as_json:
            for link in found:
                say_json(link)
        else:
            among = brain.links(name, **options) if actor or strength else found
            say_links(found, among=among, unclaimed_too=unclaimed_too)


@click.command()
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--source", "name", metavar="NAME", help="In a brain, this transcript and not the last.")
@json_option
@actions_option
@file_options
def recap(
    paths: tuple[str, ...], name: str | None, as_json: bool, actions: str | None, reading: dict[str, Any]
) -> None:
    """Sum up a game on two pages: what each player tried, what came of it, new names and open questions.

    Every line is a quotation, cited by its position as in `links`. --json has all that was found, uncut.

    \b
    Examples:
      pybrain recap game.vtt --gm Sam
      pybrain recap campaign.brain --source game.vtt --json
    """
    stored = _is_stored(paths, {"--source": name})
    with _open(paths, {} if stored else {"format": "transcript", **reading}, actions) as brain:
        found = brain.recap(name, **(reading if stored else {}))
    if as_json:
        say_json(found)
    else:
        for line in f"{place(found.source)}: {found.text}".split("\n"):
            say(line)


def _is_stored(paths: tuple[str, ...], for_brains: dict[str, object]) -> bool:
    stored = len(paths) == 1 and is_brain(paths[0])
    for option, value in for_brains.items():
        if value and not stored:
            raise click.UsageError(f"{option} is for a brain; `pybrain ingest` puts a transcript into one")
    return stored


def _open(paths: tuple[str, ...], reading: dict[str, Any], actions: str | None) -> AbstractContextManager[Brain]:
    return open_source(paths[0] if len(paths) == 1 else list(paths), reading, actions)


def say_links(found: Sequence[CausalLink], *, among: Sequence[CausalLink] = (), unclaimed_too: bool = False) -> None:
    """A link is marked if it reaches past another speaker's intent, of these or of those that they are `among`."""
    rivals = nearer_rivals(among or found)
    several = len({link.session_id for link in found}) > 1
    for source, links_of_one in groupby(found, attrgetter("session_id")):
        if several:
            say(f"{place(source)}:")
        for link in links_of_one:
            if link.claimed or unclaimed_too:
                say(f"{_label(link.intent_anchor_index)}  {link.actor} {_VERBS[link.intent_type]}: {link.intent_text}")
                if link.consequence_anchor_index is None:
                    say("       (no reply)")
                else:
                    rival = rivals.get(link.id)
                    remark = f"{link.score:.2f}" + (
                        f", but it may answer {rival.actor} at {_label(rival.intent_anchor_index)}" if rival else ""
                    )
                    say(f"{_label(link.consequence_anchor_index)}    -> {link.consequence_text}  ({remark})")
    claimed = sum(link.claimed for link in found)
    hint = "; --all lists the rest" * (claimed < len(found) and not unclaimed_too)
    note(f"{counted(len(found), 'intent')}, {claimed:,} with a reply{hint}")


def _some(extractions: dict[str, Extraction], path: str) -> dict[str, Extraction]:
    if not extractions:
        raise InputError("it holds no transcript", path)
    return extractions


def _label(index: int) -> str:
    return f"L{index:04}"


def _say_views(extractions: dict[str, Extraction], views: list[str], as_json: bool) -> None:
    for source, extraction in extractions.items():
        if len(extractions) > 1 and not as_json:
            say(f"{place(source)}:")
        for view in views:
            results, show = _VIEWS[view]
            if as_json:
                for result in results(extraction):
                    say_json({"source": source, "view": view, **asdict(result)})
            else:
                show(extraction)


def _say_trace(extraction: Extraction) -> None:
    for line in causal.render_trace(extraction):
        say(line)


def _say_stats(extraction: Extraction) -> None:
    stats = causal.link_stats(extraction)
    excluded = ", ".join(f"{reason} {count:,}" for reason, count in stats.excluded_lines.items())
    say(f"{counted(stats.lines, 'line')}, {stats.eligible_lines:,} eligible. Excluded: {excluded or 'none'}.")
    say()
    rows = [
        (
            row.actor or "(everyone)",
            row.strength or "(both)",
            f"{row.intents:,}",
            f"{row.claimed:,}",
            f"{row.share:.0%}",
        )
        for row in (*stats.by_actor, *stats.by_strength, stats.total)
    ]
    say_table([("actor", "strength", "intents", "claimed", "share"), *rows])
    if most := max((row.strong + row.weak for row in stats.distances), default=0):
        say()
        bars = [
            (row.distance, f"{row.strong:,}", f"{row.weak:,}", "#" * ceil(_BAR * (row.strong + row.weak) / most))
            for row in stats.distances
        ]
        say_table([("distance", "strong", "weak", ""), *bars])


def _say_contested(extraction: Extraction) -> None:
    for line in (contested := causal.contested_lines(extraction)):
        say(f"{_label(line.index)}  {attributed(line.speaker, line.text)}")
        bids = [
            (
                _label(bid.index),
                "won" if bid.won else "lost",
                f"{bid.score:.2f}",
                bid.strength,
                f"{bid.actor}: {bid.text}",
            )
            for bid in line.bids
        ]
        say_table(bids, "  ")
    note(counted(len(contested), "contested line"))


def _say_unclaimed(extraction: Extraction) -> None:
    unclaimed = causal.unclaimed_strong_intents(extraction)
    say_table((_label(intent.index), intent.reason, f"{intent.actor}: {intent.text}") for intent in unclaimed)
    note(counted(len(unclaimed), "unclaimed strong intent"))


_VIEWS: dict[str, tuple[Callable[[Extraction], Iterable[Any]], Callable[[Extraction], None]]] = {
    "trace": (lambda extraction: extraction.traced().traces, _say_trace),
    "stats": (lambda extraction: [causal.link_stats(extraction)], _say_stats),
    "contested": (causal.contested_lines, _say_contested),
    "unclaimed": (causal.unclaimed_strong_intents, _say_unclaimed),
}
"""For each flag, its results for JSON, and the way to print them for people."""
