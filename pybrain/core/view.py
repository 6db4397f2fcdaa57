"""The contract that everything derived from a log keeps."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybrain.model.batch import Batch

STALE = -1
"""The step of a view that must start again."""


class View(ABC):
    """Something that follows from the log alone. The `Ledger` calls these methods, always inside a transaction.

    A view answers through methods of its own, which take the question's `Context` if they depend on a moment or a name.
    """

    name: str
    title = ""
    """For a stored view: what `check` calls it."""
    kinds: tuple[str, ...]
    """The kinds of record that it reads. "text" and "parent" stand for any record that has one."""
    columns: frozenset[str] | None = None
    """The columns that it reads, if not all."""
    takes_arrays = False
    """Whether a page's columns may come as `Coded` and `Integers`, which spares an object for each row."""
    joins_tokens = False
    """Whether it takes many pages of undated integer tokens at once, with no other column."""
    version: object = None
    """Given if it is stored in the file, where one of another version is made anew. Otherwise it lives in memory."""
    is_eager = False
    """Whether each write brings it up to date. Otherwise the next question does."""
    step = STALE
    """How far it has read. The ledger keeps this."""

    @abstractmethod
    def reset(self) -> None:
        """Become the view of an empty log."""

    @abstractmethod
    def take(self, steps: range, batch: Batch) -> None:
        """Take in the next records. Other kinds may be among them.

        They lie on one page, unless it `joins_tokens`, or is eager and gets the events of a large table whole, coded.
        """

    def finish(self) -> None:  # noqa: B027
        """The end of the log has been reached."""

    def reload(self, *, failed: bool) -> None:  # noqa: B027
        """For a stored view: another connection has committed, or work has `failed` and left memory in any state."""

    def is_sound(self) -> bool:
        """For a stored view: whether what the file has is what the log gives."""
        return True
