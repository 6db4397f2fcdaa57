"""What the tools share: their base, the arguments that recur, and the bounds on a result."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, json

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.model.answer import Evidence, own_words
from pybrain.model.names import keyword
from pybrain.model.periods import Period
from pybrain.model.values import parse_step
from pybrain.model.wording import clipped
from pybrain.records import Event

T = TypeVar("T")
Shown = TypeVar("Shown")

MAX_TEXT = 1000
MAX_PAGE_BYTES = 20_000
_MOST_DATES = 8

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=500)]
Scalar: TypeAlias = Annotated[str, Meta(max_length=10_000)] | int | float | bool
Step: TypeAlias = Annotated[int, Meta(ge=1, le=2**53)]
Words: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
At: TypeAlias = Annotated[int | str | None, Meta(description="As of this ISO 8601 time or step. Default: now.")]
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=100, description="1 to 100.")]
Offset: TypeAlias = Annotated[int, Meta(ge=0, le=2**31, description="0, or a result's next_offset.")]
Rank: TypeAlias = Annotated[int, Meta(ge=0, le=10_000, description="0, or a result's next_offset.")]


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
    value: Scalar | UnsetType | None = UNSET
    time: str | None = None

    def event(self) -> Event:
        """Without its time, which is no part of what it is."""
        if self.value is UNSET and keyword(self.action) == "sets":
            raise InputError("the action sets needs a value, or null to end it")
        return Event(
            self.subject,
            self.action,
            self.object,
            recipient=self.recipient,
            value=None if self.value is UNSET else self.value,
            resolved_subject="P" if self.subject.strip() == "P" else None,  # A name, and not the pronoun.
        )


class Citation(Result, frozen=True):
    step: int
    source: str
    text: str
    line: int | None = None
    speaker: str | None = None
    time: datetime | None = None
    stored: Annotated[datetime | None, Meta(description="For a record without a time: when it was written.")] = None
    dates: Annotated[tuple[Period, ...], Meta(description="The days that its words point to; end is exclusive.")] = ()
    from_step: Annotated[int | None, Meta(description="The message that it was recorded from.")] = None
    superseded_by: Annotated[int | None, Meta(description="The step that replaced or withdrew what it told.")] = None


def citation(brain: Brain, evidence: Evidence) -> Citation:
    step = evidence.step
    parent = brain.log.get(step).parent if step else None
    text = bounded(own_words(evidence) if parent and not evidence.speaker else evidence.text)
    return Citation(
        step,
        bounded(evidence.source),
        text,
        evidence.line,
        bounded(evidence.speaker),
        evidence.time,
        brain.written_at(step) if step and not evidence.time else None,
        tuple(period for period in evidence.dates if period.text in text)[:_MOST_DATES],
        parent,
        evidence.superseded_by,
    )


def with_notes(work: Callable[[], T]) -> tuple[T, tuple[str, ...]]:
    """The result, and what the work warned of. An agent sees no warnings."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as raised:
        result = work()
    return result, tuple(dict.fromkeys(bounded(str(warning.message)) for warning in raised))


def bounded(value: Any, most: int = MAX_TEXT) -> Any:
    """A value for JSON, with long text and long lists cut short, and marked so."""
    if isinstance(value, list | tuple):
        shown, rest = page(value, 0, 100, bounded, MAX_PAGE_BYTES // 4)
        return shown if rest is None else [*shown, f"… [{len(value) - rest:,} more]"]
    if isinstance(value, dict):
        return {bounded(str(name)): bounded(part) for name, part in value.items()}
    return value if isinstance(value, int | float | None) else clipped(str(value), most, "… [{:,} more characters]")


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
    return instant(at) if (step := parse_step(at)) is None else step


def instant(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
        if time.tzinfo:
            time.astimezone(UTC)  # It may lie outside the years 1 to 9999 there.
        return time
    except (ValueError, OverflowError):
        raise InputError(f"{bounded(text, 100)!r} is not a time in ISO 8601, such as 2026-03-01T12:00Z") from None
