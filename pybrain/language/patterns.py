"""The notation of the phrase tables, and its matcher.

A pattern is a row of parts: `to` is a word, `to|into` a choice of words, `(out of|from)` a choice of phrases,
`[back|over]` an optional choice, and `{place}` a slot. Slots of one kind are told apart by a digit: `{place2}`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TypeAlias, TypeVar

from pybrain.errors import InputError

Choice: TypeAlias = tuple[tuple[str, ...], ...]
Pattern: TypeAlias = tuple[Choice | str, ...]
"""Choices of word sequences, and the names of slots."""

Filler = TypeVar("Filler")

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


def match(
    pattern: Pattern,
    keys: tuple[str, ...],
    start: int,
    fill: Callable[[str, int], Iterable[tuple[Filler, int]]],
) -> Iterator[tuple[dict[str, Filler], int]]:
    """Every way in which `pattern` fits `keys` from `start`: what fills its slots, and where it ends.

    `fill(kind, position)` gives what may stand in a slot, each with its end.
    """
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


def could_match(pattern: Pattern, keys: Sequence[str]) -> bool:
    """A quick test that spares most of the matching: whether each required choice has a first word in `keys`."""
    return all(isinstance(part, str) or any(not phrase or phrase[0] in keys for phrase in part) for part in pattern)


def length_at(text: str, keys: tuple[str, ...], start: int) -> int:
    """How many of `keys` from `start` the pattern `text`, which has no slots, takes. 0 if it does not fit."""
    return next((end - start for _, end in match(compile_pattern(text), keys, start, _no_fillers)), 0)


def _no_fillers(kind: str, start: int) -> list[tuple[None, int]]:
    return []
