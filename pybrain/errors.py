"""The package's errors. Each message names the place and the cause."""

from __future__ import annotations


class PybrainError(Exception):
    """The root of every error that pybrain raises on purpose."""


class InputError(PybrainError, ValueError):
    """A value, a record or a file cannot be used as it is.

    `source` and `line` say where, when that is known; `cause` is the message without them.
    """

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.cause if self.line is None else f"line {self.line}: {self.cause}"
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.cause}"


class InputTypeError(InputError, TypeError):
    """An argument or a field has the wrong type."""


class StoreError(PybrainError):
    """A brain file cannot be opened, read or written."""


class MissingExtraError(PybrainError, ImportError):
    """A feature needs a package that is not installed."""


class DomainError(PybrainError):
    """A user's action or rule is missing, is declared wrongly, or has failed."""
