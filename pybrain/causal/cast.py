"""Who is who: the game masters, and the characters that the others play."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import MARKS, Phrases
from pybrain.errors import InputError

_LISTED = 30


class Cast:
    """Sorts the speakers of a transcript. A name without an exact match takes those that match ignoring case."""

    def __init__(self, speakers: Iterable[str], settings: LinkSettings) -> None:
        self._turns = Counter(speakers)
        self.gms = frozenset(speaker for name in settings.gm or () for speaker in self._game_master(name))
        characters = {
            speaker: names
            for player, names in settings.actors
            for name in (*names, player)
            for speaker in self._called(name)
        }
        if settings.actors and self._turns and not characters:
            raise InputError(f"none of the actors is a speaker; {self._listing()}")
        self.actors = {
            speaker: characters.get(speaker, (speaker,))[0]
            for speaker in self._turns
            if speaker not in self.gms and (speaker in characters or not settings.actors)
        }
        """The speakers that have intents, and the name under which each does."""
        self.names = {speaker: _names(speaker, *characters.get(speaker, ())) for speaker in self._turns}
        """All that each speaker may be called."""

    def addressed(self, words: list[str]) -> set[str]:
        """The speakers whose name opens the line or is a clause of its own. Any other is a mere mention."""
        found = set()
        for at, word in enumerate(words):
            if word in self._by_first_word and (at == 0 or words[at - 1] in MARKS):
                for speaker in self._by_first_word[word]:
                    end = at + self.names[speaker].starts(words, at)
                    if end > at and (at == 0 or end == len(words) or words[end] in MARKS):
                        found.add(speaker)
        return found

    @cached_property
    def _by_first_word(self) -> dict[str, list[str]]:
        speakers: dict[str, list[str]] = {}
        for speaker, names in self.names.items():
            for word in names.first_words:
                speakers.setdefault(word, []).append(speaker)
        return speakers

    def _called(self, name: str) -> list[str]:
        if name in self._turns:
            return [name]
        return [speaker for speaker in self._turns if _folded(speaker) == _folded(name)]

    def _game_master(self, name: str) -> list[str]:
        speakers = self._called(name)
        if self._turns and not speakers:
            raise InputError(f"the game master {name!r} is not a speaker; {self._listing()}")
        return speakers

    def _listing(self) -> str:
        listed = ", ".join(repr(speaker) for speaker, _ in self._turns.most_common(_LISTED))
        more = len(self._turns) - _LISTED
        return f"the speakers are {listed}" + (f" and {more} more" if more > 0 else "")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


@lru_cache(maxsize=1024)
def _names(*names: str) -> Phrases:
    """Each name, and its first word: "Mira Voss" is also "Mira"."""
    first_words = (word for name in names for word in name.split()[:1] if word.isalpha() and len(word) > 2)
    return Phrases([*names, *(word for word in first_words if word.lower() != "the")])
