"""What the tools share: their base, the arguments that recur, and the bounds on a result."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, json

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.model.answer import Evidence
from pybrain.model.names import keyword
from pybrain.model.periods import Period
from pybrain.records import Event

T = TypeVar("T")
Shown = TypeVar("Shown")

MAX_TEXT = 1000
MAX_PAGE_BYTES = 20_000
_MOST_DATES = 8

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=500)]
Scalar: TypeAlias = Annotated[str, Meta(max_length=10_000)] | int | float | bool
Step: TypeAlias = Annotated[int, Meta(ge=1, le=2**53)]
At: TypeAlias = Annotated[
    int | str | None,
    Meta(description="A step, for all known then, or a time such as 2026-03-01T12:00Z. Default: the present."),
]
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=100, description="The most items on a page.")]
Offset: TypeAlias = Annotated[int, Meta(ge=0, le=2**31, description="The next_offset of the page before.")]


class Arguments(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelled argument is an error, since to ignore it would answer another question."""


class Tool(Arguments, frozen=True):
    """One call. The class gives the tool its name, less the `Tool`, and its docstring is what the agent reads."""

    title: ClassVar[str]
    destructive: ClassVar[bool] = False

    def run(self, brain: Brain) -> Result:
        raise NotImplementedError


class Result(Struct, frozen=True, omit_defaults=True):
    pass


class EventArguments(Arguments, frozen=True):
    subject: Name
    action: Name
    object: Name | None = None
    recipient: Name | None = None
    value: Annotated[Scalar | None, Meta(description="For sets, null ends the value.")] | UnsetType = UNSET
    time: Annotated[str | None, Meta(description="In ISO 8601; without a zone it is UTC. Default: now.")] = None

    def event(self) -> Event:
        if self.value is UNSET and keyword(self.action) == "sets":
            raise InputError("the action sets needs a value, or null to end it")
        return Event(
            self.subject,
            self.action,
            self.object,
            recipient=self.recipient,
            value=None if self.value is UNSET else self.value,
            time=None if self.time is None else _instant(self.time),
            resolved_subject="P" if self.subject.strip() == "P" else None,  # A name, and not the pronoun.
        )


class Citation(Result, frozen=True):
    step: int
    source: str
    text: str
    line: int | None = None
    speaker: str | None = None
    time: datetime | None = None
    dates: Annotated[tuple[Period, ...], Meta(description="The days that its words point to; end is exclusive.")] = ()
    superseded_by: Annotated[int | None, Meta(description="A later step that takes the place of its value.")] = None


def citation(evidence: Evidence) -> Citation:
    source, text, speaker = (
        clipped(evidence.source),
        clipped(evidence.text),
        evidence.speaker and clipped(evidence.speaker),
    )
    dates = tuple(period for period in evidence.dates if period.text in text)[:_MOST_DATES]
    return Citation(evidence.step, source, text, evidence.line, speaker, evidence.time, dates, evidence.superseded_by)


def clipped(text: str, most: int = MAX_TEXT) -> str:
    return text if len(text) <= most else f"{text[:most]}… [{len(text) - most:,} more characters]"


def bounded(value: Any) -> Any:
    """A value for JSON, with long text and long lists cut short, and marked so."""
    if isinstance(value, list | tuple):
        shown, rest = page(value, 0, 100, bounded, MAX_PAGE_BYTES // 4)
        return shown if rest is None else [*shown, f"… [{len(value) - rest:,} more]"]
    if isinstance(value, dict):
        return {clipped(str(name)): bounded(part) for name, part in value.items()}
    return value if isinstance(value, int | float | None) else clipped(str(value))


def page(
    items: Sequence[T], offset: int, limit: int, show: Callable[[T], Shown], room: int = MAX_PAGE_BYTES
) -> tuple[list[Shown], int | None]:
    """The items that fit in `room` bytes, at least one, and the offset of the next if there is one."""
    shown: list[Shown] = []
    for item in map(show, items[offset : offset + limit]):
        room -= len(json.encode(item))
        if shown and room < 0:
            break
        shown.append(item)
    end = offset + len(shown)
    return shown, end if end < len(items) else None


def moment(at: int | str | None) -> int | datetime | None:
    if not isinstance(at, str):
        return at
    return int(at) if re.fullmatch(r"[0-9]{1,18}", at) else _instant(at)


def _instant(text: str) -> datetime:
    try:
        instant = datetime.fromisoformat(text)
        if instant.tzinfo:
            instant.astimezone(UTC)  # It may lie outside the years 1 to 9999 there.
        return instant
    except (ValueError, OverflowError):
        raise InputError(f"{clipped(text, 100)!r} is not a time in ISO 8601, such as 2026-03-01T12:00Z") from None
