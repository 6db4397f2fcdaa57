"""The commands that ask what was true."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from shutil import get_terminal_size
from textwrap import TextWrapper
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.cli.arguments import (
    When,
    at_option,
    embedder_option,
    given_zone,
    known_at_option,
    moment,
    with_source,
)
from pybrain.cli.output import (
    NO_ANSWER,
    cited,
    evidence_json,
    json_option,
    no_answer,
    note,
    place,
    say,
    say_json,
    say_results,
    say_table,
    visible,
)
from pybrain.model.absence import is_left_open
from pybrain.model.answer import Answer, Evidence, Truth, Verdict
from pybrain.world import Conflict, Entity, Item, Version

if TYPE_CHECKING:
    from pybrain.language import ModelReader

_MAX_WIDTH = 100


@click.command()
@partial(with_source, takes_reader=True)
@click.argument("question")
@at_option
@known_at_option
@click.option(
    "--assume", metavar="TEXT", multiple=True, help="Sentences, or a stored layer, for this question alone. Repeatable."
)
@click.option("--explain", is_flag=True, help="Draw the proof, down to the lines that it rests on.")
@embedder_option
@json_option
def ask(
    brain: Brain,
    question: str,
    at: When,
    known_at: When,
    assume: tuple[str, ...],
    explain: bool,
    as_json: bool,
    reader: ModelReader | None = None,
) -> None:
    """Answer a question, and cite the evidence.

    Where no event or fact answers it, the nearest passages are shown. With --llm-url, a model answers from them.

    \b
    Examples:
      pybrain ask story.txt "Where is the key?"
      pybrain ask story.txt "What does Mira have at t=5?"
      pybrain ask rules.txt "Is Tom an animal?" --explain
      pybrain ask story.txt "Where is the key?" --assume "Tobin went to the cellar."
      pybrain ask shop.brain "What is the status of A-17?" --at 2026-03-01T12:00
      pybrain ask events.jsonl "STATE? time=5 entity=Alice attribute=inventory" --json
      pybrain ask chat.brain "Why did Dana move?" --llm-url http://localhost:8080/v1 --llm-model NAME
    """
    answer = brain.ask(question, at, assume=assume or None, known_at=known_at, zone=given_zone(), reader=reader)
    if as_json:
        say_json(answer)
    else:
        _say_reply(answer, question, explain=explain)
        if reader is None and not assume and answer.passages and is_left_open(answer):
            note("A model can answer from the passages: add --llm-url URL --llm-model NAME.")
        elif reader and answer.verdict is Verdict.UNSUPPORTED and "model" not in answer.provenance:
            note("The question was not put to the model.")
    if answer.verdict is not Verdict.SUPPORTED:
        raise SystemExit(NO_ANSWER)


@click.command()
@with_source
@at_option
@known_at_option
@json_option
def state(brain: Brain, at: When, known_at: When, as_json: bool) -> None:
    """Show who is where with what.

    \b
    Examples:
      pybrain state story.txt
      pybrain state campaign.brain --at 120 --json
    """
    world = brain.replay(at, known_at=known_at)
    if as_json:
        conflicts = [_conflict_json(conflict) for conflict in world.conflicts]
        doubts = [{"name": name, "attribute": key, "reason": reason} for (name, key), reason in world.doubts.items()]
        state = {"entities": dict(world.entities), "items": dict(world.items), "conflicts": conflicts}
        say_json(state | {"doubts": doubts})
        return
    rows = []
    for name, entity in world.entities.items():
        has = entity.inventory and f"has {', '.join(entity.inventory)}"
        rows.append((name, _summary(entity, has, not entity.alive and "dead")))
    rows += [(name, _summary(item, item.held_by and f"held by {item.held_by}")) for name, item in world.items.items()]
    doubted = defaultdict(list)
    for name, attribute in world.doubts:
        doubted[name].append(attribute)
    marks = {name: f" (only plausible: {', '.join(attributes)})" for name, attributes in doubted.items()}
    say_table((name, (summary + marks.get(name, "")).strip()) for name, summary in rows)
    if not rows:
        note("no event has changed the state")
    if world.conflicts:
        note(f"events that broke a rule and changed nothing: {len(world.conflicts):,}; `pybrain conflicts` lists them")


@click.command()
@with_source
@click.argument("name")
@click.argument("attribute")
@at_option
@json_option
def history(brain: Brain, name: str, attribute: str, at: When, as_json: bool) -> None:
    """List the values that an attribute has had, and those that are planned.

    \b
    Examples:
      pybrain history story.txt Mira location
      pybrain history shop.brain A-17 status --json
    """
    if not (versions := brain.history(name, attribute, at)):
        no_answer(f"no {attribute} is recorded for {name}")
    say_results(versions, as_json, _version_row)


@click.command()
@with_source
@click.argument("start", type=moment)
@click.argument("end", type=moment, required=False)
@json_option
def changes(brain: Brain, start: When, end: When, as_json: bool) -> None:
    """List what differs between two steps or times.

    \b
    Examples:
      pybrain changes campaign.brain 100 120
      pybrain changes shop.brain 2026-03-01
    """
    found = [one for one in brain.changes(start, end) if as_json or not one.is_incidental]
    say_results(found, as_json, lambda one: (one.name, one.attribute, f"{_shown(one.before)} -> {_shown(one.after)}"))


@click.command()
@with_source
@at_option
@json_option
def conflicts(brain: Brain, at: When, as_json: bool) -> None:
    """List the events that broke a rule, and so changed nothing.

    \b
    Examples:
      pybrain conflicts story.txt
      pybrain conflicts tickets.jsonl --actions tickets.py
    """
    for conflict in brain.conflicts(at):
        evidence = brain.evidence(conflict.step)
        if as_json:
            say_json({**evidence_json(evidence), **_conflict_json(conflict)})
        else:
            say_table([cited(evidence)])
            say_table(((f"{rule}:", message) for rule, message in conflict.violations), indent="  ")


def say_answer(answer: Answer, label: str = "", *, explain: bool = False) -> None:
    """The answer, its proof if asked to `explain`, and the evidence that the proof has not already shown."""
    say(label + _headline(answer))
    drawn = set()
    if explain and (proof := answer.provenance.get("proof")):
        for line in proof.lines(place):
            say(f"  {line}")
        drawn = {evidence.step for inference in proof.inferences for evidence in inference.evidence}
    say_table((cited(evidence) for evidence in answer.evidence if evidence.step not in drawn), indent="  ")


def _say_reply(answer: Answer, question: str, *, explain: bool) -> None:
    """Passages come first, since they may answer the question. They replace the list of forms that are understood."""
    if answer.passages:
        say("These passages come nearest, but are not evidence:")
        _say_passages(answer.passages, question)
        if answer.reason == "question_not_understood" and not explain:
            answer = replace(answer, explanation="The question was not understood.")
    if answer.reason == "model_answer":
        say(_headline(answer))
        _say_passages(answer.evidence, " ".join(answer.provenance["quotes"]))
    else:
        say_answer(answer, explain=explain)
    say_table((("assuming", text) for text in answer.provenance.get("assumed", ())), indent="  ")


def _say_passages(passages: Iterable[Evidence], about: str) -> None:
    """The words are indented further than their heading, so that they cannot pass for one."""
    width = min(max(get_terminal_size().columns, 40), _MAX_WIDTH)
    wrapper = TextWrapper(width, "    ", "    ", break_on_hyphens=False)
    for passage in passages:
        step, where, words = cited(passage, about)
        say("  " + "  ".join(filter(None, (step, where))))
        for line in wrapper.wrap(visible(words)):
            say(line)


def _headline(answer: Answer) -> str:
    if answer.verdict is not Verdict.SUPPORTED:
        return f"{answer.verdict}: {answer.explanation}"
    cases = (", ".join(map(" ".join, case.items())) for case in answer.provenance.get("qualifiers", ()))
    text = f"{answer.text} (known for {known})" if (known := "; ".join(cases)) else str(answer.text)
    return f"{text} (plausible: {answer.explanation})" if answer.truth is Truth.PLAUSIBLE else text


def _conflict_json(conflict: Conflict) -> dict[str, Any]:
    return {"step": conflict.step, "violations": [violation._asdict() for violation in conflict.violations]}


def _summary(one: Entity | Item, *phrases: object) -> str:
    attributes = (f"{key} = {_shown(value)}" for key, value in one.attributes.items())
    return "; ".join(map(str, filter(None, (one.location and f"in {one.location}", *phrases, *attributes))))


def _version_row(version: Version) -> tuple[str, ...]:
    if version.retracted_by:
        marks = f" (retracted at step {version.retracted_by})"
    else:
        marks = " (conflicting)" * version.conflicting + " (planned)" * version.planned
    undated = None if version.time else version.written
    written = f"written {undated:%Y-%m-%dT%H:%M:%SZ}" if undated else ""
    return _shown(version.value) + marks, *cited(version.evidence), written


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "nothing"
    return "-" if value is None else str(value)
