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
_LINES_AN_ATTEMPT = 2


def render(recap: Recap) -> Iterator[str]:
    chosen = _chosen(recap.scenes)
    resolved = sum(attempt.outcome is not None for scene in recap.scenes for attempt in scene.attempts)
    yield f"{counted(resolved, 'attempt')} with an outcome{_shown(len(chosen), resolved)}."
    for number, scene in enumerate(recap.scenes, 1):
        if attempts := [attempt for attempt in scene.attempts if attempt in chosen]:
            yield from ("", f"Scene {number}{', a fight' * scene.is_fight} (L{scene.first:04} to L{scene.last:04})")
            yield _cited(scene.opening)
            for attempt in sorted(attempts, key=lambda attempt: attempt.actor):
                assert attempt.outcome is not None
                dice = f"({clipped(re.split('[.!?]', attempt.roll.text)[0], 24)}) " if attempt.roll else ""
                yield from (_cited(attempt.intent, f"  {attempt.actor}: "), _cited(attempt.outcome, f"    -> {dice}"))
    if names := sorted(recap.names, key=lambda one: -one.mentions)[:_NAMES]:
        yield from ("", f"Names introduced: {len(recap.names):,}{_shown(len(names), len(recap.names))}")
        yield from map(_introduction, sorted(names, key=lambda one: one.quote.index))
    if unanswered := recap.unanswered[-_UNANSWERED:]:
        yield from ("", f"Left unanswered: {len(recap.unanswered):,}{_shown(len(unanswered), len(recap.unanswered))}")
        yield from (_cited(quote, f"  {quote.speaker}: ") for quote in unanswered)


def _chosen(scenes: tuple[RecapScene, ...]) -> set[Attempt]:
    """In turn, the weightiest attempt of the scene and the player that have had the fewest, until the page is full."""
    left = {attempt: scene.first for scene in scenes for attempt in scene.attempts if attempt.outcome}
    of_scene, of_actor, chosen = Counter[int](), Counter[str](), set[Attempt]()
    while left:
        best = max(left, key=lambda one: _weight(one) / (1 + of_scene[left[one]]) ** 2 / (1 + of_actor[one.actor]))
        of_scene[left.pop(best)] += 1
        of_actor[best.actor] += 1
        if _LINES_A_SCENE * len(of_scene) + _LINES_AN_ATTEMPT * of_scene.total() > _SCENE_LINES:
            break
        chosen.add(best)
    return chosen


def _weight(attempt: Attempt) -> int:
    """What was rolled for, said in full and told at length mattered most."""
    told = min(len(attempt.outcome.text), 3 * _WIDTH) if attempt.outcome else 0
    return told * min(len(attempt.intent.text), _WIDTH // 2) * (3 if attempt.roll else 1)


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
    return head + clipped(" ".join(text.split()), _WIDTH - len(head) - len("..."))


def _shown(shown: int, total: int) -> str:
    return f"; {shown} shown" if shown < total else ""
