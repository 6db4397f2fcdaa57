"""Conversations that fork, because a message was edited or a reply was asked for again."""

from __future__ import annotations

from collections.abc import Container, Mapping


def path_to(leaf: str | None, parents: Mapping[str, str | None]) -> list[str]:
    """From the root to a message. The root may be an id that is no message's."""
    path: dict[str, None] = {}
    while leaf is not None and leaf not in path:
        path[leaf], leaf = None, parents.get(leaf)
    return list(reversed(path))


def abandoned(leaf: str | None, parents: Mapping[str, str | None], forks: Container[str]) -> set[str]:
    """The messages that leave the path to `leaf` at one of the `forks`. `parents` are in order of time.

    What is not joined to the path at all is not abandoned, so that a missing link loses nothing.
    """
    path, left = set(path_to(leaf, parents)), set[str]()
    for child, parent in parents.items():
        if child not in path and (parent in left or (parent in path and child in forks)):
            left.add(child)
    return left
