"""What comes back from a worker."""

from __future__ import annotations

from typing import Generic, TypeVar, cast

from msgspec import Struct

from pybrain.errors import PybrainError
from pybrain.model.findings import Report

T = TypeVar("T")


class WorkerError(PybrainError):
    """A worker died or was lost, or the job raised an exception that is not pybrain's own."""


class Outcome(Struct, Generic[T], frozen=True):
    """The `value` of a job on one `source`, spelled as it was given, or else the `error` that stopped it.

    If a file was read, its `report` says what was skipped.
    """

    source: str
    value: T | None = None
    report: Report | None = None
    error: PybrainError | None = None

    def result(self) -> T:
        """The value. If there is an error, that is raised."""
        if self.error is not None:
            raise self.error
        return cast(T, self.value)
