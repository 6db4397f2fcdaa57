"""The options that say how to read a file."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from typing import Any

from msgspec import Struct

from pybrain.errors import InputError, InputTypeError
from pybrain.model.times import find_zone
from pybrain.readers.dates import DATE_ORDERS
from pybrain.readers.patterns import TimePattern
from pybrain.readers.speakers import speaker_map

_CHOICES = {
    "date_order": DATE_ORDERS,
    "time_unit": ("s", "ms", "us", "ns", "excel"),
    "decimal": (".", ","),
    "empty": ("end", "keep"),
}
_SPELLINGS = {"format": {"tsv": "csv", "ndjson": "jsonl"}, "delimiter": {"tab": "\t", "\\t": "\t"}}
_REPEATABLE = ("time", "set", "qualifier", "as_text")

_EVENT = ("subject", "action", "object", "recipient", "value", "set")
_FACT = ("relation", "negated", "qualifier")
_TIME = ("date_order", "time_unit", "time_format", "year", "zone")

FILE_OPTIONS = ("format", "encoding", "skip_bad")
ROW_OPTIONS = (*_EVENT, *_FACT, *_TIME, "token", "time", "empty", "deleted", "skip_bad")
CSV_OPTIONS = (*FILE_OPTIONS, "delimiter", "decimal", "as_text")
LOG_OPTIONS = (*FILE_OPTIONS, *_TIME, "case")
CHAT_OPTIONS = (*FILE_OPTIONS, *_TIME, "speakers")


class ReadOptions(Struct, frozen=True, kw_only=True, repr_omit_defaults=True):
    """How to read a file or a table. What is not given is found from the content. Make one with `of`.

    `subject` to `token` name columns. An empty name means that there is no such column, whatever the header says.
    """

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    subject: str | None = None
    action: str | None = None
    object: str | None = None
    recipient: str | None = None
    value: str | None = None
    relation: str | None = None
    negated: str | None = None
    time: tuple[str, ...] = ()
    """One column, or several whose cells are joined, such as a date and a time of day."""
    token: str | None = None
    set: tuple[str, ...] = ()
    """Columns that are attributes of the subject, each as `COLUMN` or `COLUMN=attribute`."""
    empty: str | None = None
    """Whether a null or an empty cell is to "end" an attribute's value, as by default, or to "keep" it."""
    deleted: str | None = None
    """The column that marks a row as ending all of `set`, as `COLUMN` or `COLUMN=VALUE,VALUE`.

    Without values, a time or a word such as "true", "1", "d" or "deleted" marks it.
    """
    qualifier: tuple[str, ...] = ()
    """Columns that say where a fact applies, each as `COLUMN` or `COLUMN=qualifier`."""
    as_text: tuple[str, ...] = ()
    """Columns whose values stay text even where they look like numbers."""
    case: str | None = None
    """A regular expression for the id of a session in a log's line. Its first group to match is the id."""
    date_order: str | None = None
    time_unit: str | None = None
    time_format: str | None = None
    """The pattern of the times, as for `datetime.strptime` but without `%Z`. Several columns are joined by a space."""
    year: int | None = None
    """The year of the first row, where times are written without one. It goes on when the months start again."""
    zone: str | None = None
    decimal: str | None = None
    speakers: dict[str, str] | None = None
    """The names for a transcript's labels. `of` also takes the path of a JSON file with them."""
    skip_bad: bool = False

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"--delimiter must be 'tab' or one character other than a quote, not {self.delimiter!r}")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise InputError(f"--encoding {self.encoding!r} is not a known text encoding") from None
        if self.zone is not None:
            find_zone(self.zone)
        if self.time_format is not None:
            if not (TimePattern(self.time_format).has_year or self.year):
                raise InputError(f"--time-format {self.time_format!r} has no year: give the first row's with --year")
            if clash := [name for name in ("date_order", "time_unit") if getattr(self, name)]:
                raise InputError(f"--time-format and {flag(clash[0])} both say how to read times: give only one")
        try:
            re.compile(self.case or "")
        except re.error as error:
            raise InputError(f"--case {self.case!r} is not a regular expression: {error}") from None
        if self.subject == "":
            raise InputError("--subject needs the name of a column")
        if self.token and (clash := [name for name in _EVENT if getattr(self, name)]):
            raise InputError(f"--token reads rows as tokens and {flag(clash[0])} reads them as events: give only one")
        if self.deleted and (self.action or not self.set):
            raise InputError("--deleted is for a table of attributes: it needs --set, and no --action")
        facts = [name for name in _FACT if getattr(self, name)]
        if facts and (clash := [name for name in ("token", "set") if getattr(self, name)]):
            raise InputError(f"{flag(facts[0])} reads rows as facts and {flag(clash[0])} does not: give only one")

    @classmethod
    def of(cls, **options: Any) -> ReadOptions:
        """Check options as a user gave them. None is the same as leaving an option out."""
        for name in options:
            if name not in cls.__struct_fields__:
                raise InputTypeError(f"unknown option {name!r}; the options are {', '.join(cls.__struct_fields__)}")
        return cls(**{name: _checked(name, given) for name, given in options.items() if given is not None})

    def other_than(self, names: Container[str]) -> list[str]:
        """The options that were given, and are not among `names`."""
        defaults = zip(self.__struct_fields__, self.__struct_defaults__, strict=True)
        return [name for name, default in defaults if name not in names and getattr(self, name) != default]

    def check_within(self, names: Container[str], description: str, source: str) -> None:
        """A zone applies to any file, since it is also that of the questions about it."""
        if others := [name for name in self.other_than(names) if name != "zone"]:
            raise InputError(f"{flag(others[0])} does not apply to {description}", source)


def check_choice(option: str, choice: str | None, choices: Sequence[str]) -> None:
    if choice is not None and choice not in choices:
        raise InputError(f"{flag(option)} must be one of {', '.join(map(repr, choices))}, not {choice!r}")


def flag(option: str) -> str:
    """An option as messages spell it."""
    return "--" + option.replace("_", "-")


def _checked(name: str, given: Any) -> Any:
    if name == "speakers":
        return speaker_map(given)
    if name == "skip_bad":
        if isinstance(given, bool):
            return given
        expected = "True or False"
    elif name == "year":
        if type(given) is int and 1000 <= given <= 9998:
            return given
        expected = "a year of four digits"
    elif name in _REPEATABLE:
        columns = [given] if isinstance(given, str) else given
        if isinstance(columns, list | tuple) and all(isinstance(column, str) for column in columns):
            return tuple(columns)
        expected = "a column's name or a list of names"
    elif isinstance(given, str):
        return _SPELLINGS.get(name, {}).get(given, given)
    else:
        expected = "a string"
    raise InputTypeError(f"option {name!r} must be {expected}, not {given!r}")
