"""The notation of the phrase tables, and its matcher.

A pattern is a row of parts: `to` is a word, `to|into` a choice of words, `(out of|from)` a choice of phrases,
`[back|over]` an optional choice, and `{place}` a slot. Slots of one kind are told apart by a digit: `{place2}`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeAlias, TypeVar

from pybrain.errors import InputError

Choice: TypeAlias = tuple[tuple[str, ...], ...]
Pattern: TypeAlias = tuple[Choice | str, ...]
"""Choices of word sequences, and the names of slots."""

Filler = TypeVar("Filler")
Fill: TypeAlias = Callable[[str, int], Iterable[tuple[Filler, int]]]
"""Given the kind of a slot and a position, what may stand there, each with its end."""
Filled: TypeAlias = tuple[dict[str, Filler], int]
"""What fills the slots of a pattern, and where it ends."""

_CLOSERS = {"{": "}", "[": "]", "(": ")"}


@cache
def compile_pattern(text: str) -> Pattern:
    parts: list[Choice | str] = []
    rest = " ".join(text.lower().split())
    while rest:
        opener = rest[0] if rest[0] in _CLOSERS else ""
        body, closer, rest = rest[len(opener) :].partition(_CLOSERS.get(opener, " "))
        if (opener and not closer) or not body or not set("{}[]()").isdisjoint(body):
            raise InputError(f"the brackets in the pattern {text!r} do not match")
        phrases = tuple(tuple(phrase.split()) for phrase in body.split("|"))
        parts.append(body if opener == "{" else (*phrases, ()) if opener == "[" else phrases)
        rest = rest.lstrip()
    return tuple(parts)


def slot_kind(slot: str) -> str:
    return slot.rstrip("0123456789")


def match(pattern: Pattern, keys: tuple[str, ...], start: int, fill: Fill[Filler]) -> Iterator[Filled[Filler]]:
    """Every way in which `pattern` fits `keys` from `start`."""
    if not pattern:
        yield {}, start
        return
    part, rest = pattern[0], pattern[1:]
    if isinstance(part, str):
        for filler, middle in fill(slot_kind(part), start):
            for slots, end in match(rest, keys, middle, fill):
                yield {part: filler, **slots}, end
    else:
        for phrase in part:
            if keys[start : start + len(phrase)] == phrase:
                yield from match(rest, keys, start + len(phrase), fill)


def matches(text: str, keys: tuple[str, ...], start: int, fill: Fill[Filler]) -> Iterable[Filled[Filler]]:
    """As `match`, for a pattern as it is written. Most patterns are ruled out first, by a word that `keys` lack."""
    pattern = compile_pattern(text)
    possible = all(isinstance(part, str) or any(not one or one[0] in keys for one in part) for part in pattern)
    return match(pattern, keys, start, fill) if possible else ()


def whole_matches(text: str, keys: tuple[str, ...], start: int, fill: Fill[Filler]) -> Iterator[dict[str, Filler]]:
    """What fills the slots, for each way in which the pattern takes all the rest of `keys`."""
    return (slots for slots, end in matches(text, keys, start, fill) if end == len(keys))


def length_at(text: str, keys: tuple[str, ...], start: int) -> int:
    """How many of `keys` from `start` the pattern `text`, which has no slots, takes. 0 if it does not fit."""
    return next((end - start for _, end in match(compile_pattern(text), keys, start, _no_fillers)), 0)


def _no_fillers(kind: str, start: int) -> list[tuple[None, int]]:
    return []
