"""Whom a line speaks to, by name or as "you"."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from pybrain.causal.links import IntentType
from pybrain.causal.roles import Roles
from pybrain.causal.words import START

_YOU = re.compile(r" (?:u|ur|you|yours?|yourself|you'(?:re|ve|ll|d)) ")
_MARK = re.compile("[.,?] ")
_RECENT = 8
"""How many lines back a "you" may point."""


class Addressees:
    def __init__(
        self, speakers: Sequence[str], said: Sequence[str], intents: Mapping[int, IntentType], roles: Roles
    ) -> None:
        self._speakers, self._said, self._intents = speakers, said, intents
        self._by_name: dict[str, list[str]] = {}
        for speaker in dict.fromkeys(speakers):
            for name in roles.names(speaker):
                self._by_name.setdefault(name, []).append(speaker)

    def agreement(self, intent: int, reply: int) -> int:
        """-1 if the question or the reply is to a third person, or else 1 if either is to the other, or else 0."""
        asked = self._of(intent, replying=False) if self._intents[intent] == "question" else set()
        answered = self._of(reply, replying=True)
        if (asked and self._speakers[reply] not in asked) or (answered and self._speakers[intent] not in answered):
            return -1
        return 1 if asked or answered else 0

    def _of(self, index: int, *, replying: bool) -> set[str]:
        """A name counts where it opens the line or is a clause of its own; elsewhere it is a mere mention.

        Failing a name, "you" is the last other speaker, or in a reply the last other who had an intent.
        """
        speaker, line = self._speakers[index], self._said[index]
        first_word = line[START : line.find(" ", START) + 1]
        named = {other for name in (first_word, *_MARK.split(line)) for other in self._by_name.get(name, ())}
        named.discard(speaker)
        if not named and _YOU.search(line):
            for earlier in reversed(range(max(index - _RECENT, 0), index)):
                if self._speakers[earlier] != speaker and (earlier in self._intents or not replying):
                    return {self._speakers[earlier]}
        return named
