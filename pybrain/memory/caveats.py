"""Signs that a question about the log's one stream was meant to be about each subject's own run."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

from pybrain.memory.disorder import Disorder
from pybrain.memory.prediction import Prediction
from pybrain.memory.sequence import SequenceMemory
from pybrain.model.batch import Batch
from pybrain.model.names import keyword

_SEE_CASES = "`cases` follows each subject's own actions in time order"


class StreamCaveats:
    """An event's symbol is a tuple that starts with its subject. `actions` are the keywords of the log's actions."""

    def __init__(self, memory: SequenceMemory, actions: Container[str]) -> None:
        self.disorder = Disorder()
        self._memory = memory
        self._actions = actions
        self._subjects: set[str] = set()
        """Enough of them to tell whether there are several."""

    def take(self, steps: Sequence[int], batch: Batch, symbols: Iterable[Any]) -> None:
        self.disorder.take(steps, batch)
        if len(self._subjects) < 2 and "subject" in batch.columns:
            self._subjects.update(filter(None, map(_subject_of, symbols)))

    def of_windows(self, windows: Iterable[Sequence[Any]]) -> str | None:
        """That of the first window which has one."""
        for window in windows if self._subjects or self.disorder.late else ():
            if caveat := self._of_action(window):
                return caveat
            if len(window) > 1 and (caveat := self._of_gaps(window) or self.of_order()):
                return caveat
        return None

    def of_prediction(self, symbols: Sequence[Any], guesses: list[Prediction[Any]]) -> str | None:
        return self._of_action(symbols) or self._of_next_record(symbols, guesses) or self.of_order()

    def _of_action(self, symbols: Iterable[Any]) -> str | None:
        for word in (symbol for symbol in symbols if isinstance(symbol, str)) if self._subjects else ():
            if keyword(word) in self._actions and not len(self._memory.occurrences([word])):
                return f"{word} is an action, and only a whole event matches an event; {_SEE_CASES}"
        return None

    def _of_gaps(self, symbols: Sequence[Any]) -> str | None:
        """No match can have been missed if some event of the window never happened outside one."""
        if subject := self._sole_subject(symbols):
            matches = len(self._memory.occurrences(symbols))
            if all(len(self._memory.occurrences([symbol])) > matches for symbol in symbols):
                return f"events of {subject} do not match where another subject's came between them; {_SEE_CASES}"
        return None

    def _of_next_record(self, symbols: Iterable[Any], guesses: list[Prediction[Any]]) -> str | None:
        if (subject := self._sole_subject(symbols)) and subject != (guesses and _subject_of(guesses[0].symbol)):
            return f"this predicts the log's next record, and not what {subject} does next; {_SEE_CASES}"
        return None

    def of_order(self) -> str | None:
        if late := self.disorder.late:
            return f"this follows the order of the steps, but step {late[1]} is dated before {late[0]}; {_SEE_CASES}"
        return None

    def _sole_subject(self, symbols: Iterable[Any]) -> str | None:
        """If these are all events of one subject, and the log has others."""
        subjects = set(map(_subject_of, symbols)) if len(self._subjects) > 1 else set()
        return subjects.pop() if len(subjects) == 1 else None


def _subject_of(symbol: object) -> str | None:
    return symbol[0] if isinstance(symbol, tuple) else None
