"""Who is who: the game masters, and the characters that the others play."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import phrases
from pybrain.errors import InputError
from pybrain.model.names import exact
from pybrain.model.wording import listed


class Roles:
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
        self._aliases = {speaker: (speaker, *characters.get(speaker, ())) for speaker in self._turns}

    def names(self, speaker: str) -> frozenset[str]:
        """What the speaker may be called, as phrases. "Mira Voss" is also "Mira"."""
        aliases = self._aliases[speaker]
        first_words = (word for alias in aliases for word in alias.split()[:1] if word.isalpha() and len(word) > 2)
        return phrases((*aliases, *first_words)) - {"the "}

    def _called(self, name: str) -> list[str]:
        if name in self._turns:
            return [name]
        return [speaker for speaker in self._turns if exact(speaker).casefold() == exact(name).casefold()]

    def _game_master(self, name: str) -> list[str]:
        speakers = self._called(name)
        if self._turns and not speakers:
            raise InputError(f"the game master {name!r} is not a speaker; {self._listing()}")
        return speakers

    def _listing(self) -> str:
        speakers = (repr(speaker) for speaker, _ in self._turns.most_common())
        return f"the speakers are {listed(speakers, 30)}"
