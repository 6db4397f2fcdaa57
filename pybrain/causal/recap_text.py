"""A recap as two pages of text. What does not fit is counted, and is in the data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from pybrain.causal.recap import Attempt, Introduction, Quote, Recap, RecapScene
from pybrain.model.wording import clipped, counted

_WIDTH = 100
_SCENE_LINES = 84
_NAMES = 14
_UNANSWERED = 6
_LINES_A_SCENE = 3
_DICE = re.compile(r"(?:natural |nat )?\d[^.!?]*", re.IGNORECASE)


def render(recap: Recap) -> Iterator[str]:
    chosen = _chosen(recap.scenes)
    resolved = sum(attempt.outcome is not None for scene in recap.scenes for attempt in scene.attempts)
    yield f"{counted(resolved, 'attempt')} with an outcome{_shown(len(chosen), resolved)}."
    for number, scene in enumerate(recap.scenes, 1):
        if attempts := [attempt for attempt in scene.attempts if attempt in chosen]:
            yield from ("", f"Scene {number}{', a fight' * scene.is_fight} (L{scene.first:04} to L{scene.last:04})")
            yield _cited(scene.opening)
            actors = [attempt.actor for attempt in attempts]
            for attempt in sorted(attempts, key=lambda attempt: actors.index(attempt.actor)):
                yield from _attempt(attempt)
    if names := _notable(recap.names):
        yield from ("", f"Names introduced: {len(recap.names):,}{_shown(len(names), len(recap.names))}")
        yield from map(_introduction, sorted(names, key=lambda one: one.quote.index))
    if unanswered := recap.unanswered[-_UNANSWERED:]:
        yield from ("", f"Left unanswered: {len(recap.unanswered):,}{_shown(len(unanswered), len(recap.unanswered))}")
        yield from (_cited(quote, f"  {quote.speaker}: ") for quote in unanswered)


def _chosen(scenes: tuple[RecapScene, ...]) -> set[Attempt]:
    """In turn, the weightiest attempt of the scene and the player that have had the fewest, until the page is full."""
    left = {attempt: scene.first for scene in scenes for attempt in scene.attempts if attempt.outcome}
    openings, rows = {scene.opening for scene in scenes}, 0
    weights = {one: 1 if one.outcome in openings else _weight(one) for one in left}  # An opening is quoted anyway.
    of_scene, of_actor, chosen = Counter[int](), Counter[str](), set[Attempt]()
    while left:
        best = max(left, key=lambda one: weights[one] / (1 + of_scene[left[one]]) ** 2 / (1 + of_actor[one.actor]))
        of_scene[left.pop(best)] += 1
        of_actor[best.actor] += 1
        rows += len(_attempt(best))
        if _LINES_A_SCENE * len(of_scene) + rows > _SCENE_LINES:
            break
        chosen.add(best)
    return chosen


def _weight(attempt: Attempt) -> int:
    """What was rolled for, said in full and told at length mattered most."""
    told = min(len(attempt.outcome.text), 3 * _WIDTH) if attempt.outcome else 0
    return told * min(len(attempt.intent.text), _WIDTH // 2) * (3 if attempt.roll else 1)


def _notable(names: tuple[Introduction, ...]) -> list[Introduction]:
    """Where not all fit, one that is said only once is more likely a joke than a part of the story."""
    recurring = [one for one in names if one.mentions > 1 or len(names) <= _NAMES]
    return sorted(recurring or names, key=lambda one: -one.mentions)[:_NAMES]


def _attempt(attempt: Attempt) -> list[str]:
    """The outcome may take a second row, since a game master sets the stage before coming to the point."""
    assert attempt.outcome is not None
    lead = f"    -> {_dice(attempt.roll.text)} " if attempt.roll else "    -> "
    text, room = " ".join(attempt.outcome.text.split()), _WIDTH - len(f"L{attempt.outcome.index:04}  {lead}")
    rows = [_cited(attempt.intent, f"  {attempt.actor}: ")]
    if len(text) <= room or (cut := text.rfind(" ", 0, room + 1)) < 0:
        return [*rows, _cited(attempt.outcome, lead)]
    indent = " " * len("L0000      -> ")
    return [*rows, _row(attempt.outcome.index, lead, text[:cut]), indent + _fitted(text[cut + 1 :], len(indent))]


def _dice(report: str) -> str:
    sentence = re.split("[.!?]", " ".join(report.split()))[0]
    return f"({clipped(figure[0] if (figure := _DICE.search(sentence)) else sentence, 24)})"


def _introduction(one: Introduction) -> str:
    """A long sentence is quoted from a few words before the name."""
    text = one.quote.text
    start = text.rfind(" ", 0, max(text.find(one.name) - _WIDTH // 4, 0)) + 1
    return _row(one.quote.index, f"  {one.name}: {'...' * bool(start)}", text[start:])


def _cited(quote: Quote, lead: str = "") -> str:
    return _row(quote.index, lead, quote.text)


def _row(index: int, lead: str, text: str) -> str:
    """On one line, whatever breaks the name or the text has."""
    head = re.sub(r"\s", " ", f"L{index:04}  {lead[: _WIDTH // 2]}")
    return head + _fitted(" ".join(text.split()), len(head))


def _fitted(text: str, used: int) -> str:
    room = _WIDTH - used
    return text if len(text) <= room else clipped(text, room - len("..."))


def _shown(shown: int, total: int) -> str:
    return f"; {shown} shown" if shown < total else ""
