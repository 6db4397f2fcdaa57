"""Which lines of a transcript take part in linking, and why the others do not."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from pybrain.errors import InputError, InputTypeError

ExclusionReason: TypeAlias = Literal["ooc_hard", "ooc_soft", "combat", "transition", "noise"]
REASONS: tuple[ExclusionReason, ...] = get_args(ExclusionReason)
DEFAULT_SESSION = "transcript"


class ExcludedRange(Struct, frozen=True, order=True, array_like=True):
    """The lines from `start` to `end`, both included and counted from 0."""

    start: int
    end: int
    reason: ExclusionReason = "ooc_hard"

    def __post_init__(self) -> None:
        if type(self.start) is not int or type(self.end) is not int:
            raise InputTypeError(f"a range of lines needs two integers, not {self.start!r} and {self.end!r}")
        if not 0 <= self.start <= self.end:
            raise InputError(f"a range of lines needs 0 <= start <= end, not {self.start} to {self.end}")
        if self.reason not in REASONS:
            raise InputError(f"{self.reason!r} is no reason to exclude lines; there are {', '.join(REASONS)}")


class EligibilityMask(Struct, frozen=True):
    """`eligible` has one truth value a line. The `excluded_ranges` are sorted, and may overlap."""

    session_id: str
    eligible: tuple[bool, ...]
    excluded_ranges: tuple[ExcludedRange, ...]


def build_eligibility_mask(
    lines: Sized, ranges: Iterable[ExcludedRange] = (), session_id: str = DEFAULT_SESSION
) -> EligibilityMask:
    """The mask that excludes `ranges`. What lies past the last line is cut off, since a transcript may still grow."""
    ranges = list(ranges)
    for span in ranges:
        if not isinstance(span, ExcludedRange):
            raise InputTypeError(f"expected an ExcludedRange, not {span!r}")
    last = len(lines) - 1
    kept = sorted(
        {ExcludedRange(span.start, min(span.end, last), span.reason) for span in ranges if span.start <= last}
    )
    eligible: list[bool] = []
    for span in kept:
        eligible += [True] * (span.start - len(eligible))
        eligible += [False] * (span.end + 1 - len(eligible))
    eligible += [True] * (len(lines) - len(eligible))
    return EligibilityMask(session_id, tuple(eligible), tuple(kept))


def is_line_eligible(mask: EligibilityMask, index: int) -> bool:
    """A line that the transcript does not have is not eligible."""
    return 0 <= index < len(mask.eligible) and mask.eligible[index]


def get_exclusion_reasons(mask: EligibilityMask, index: int) -> list[ExclusionReason]:
    """Each reason for which the line is excluded, once."""
    return list(dict.fromkeys(span.reason for span in mask.excluded_ranges if span.start <= index <= span.end))


def find_next_eligible_line(mask: EligibilityMask, start: int, max_lines: int | None = None) -> int | None:
    """The first eligible line among the `max_lines` that begin with `start`."""
    stop = len(mask.eligible) if max_lines is None else min(start + max_lines, len(mask.eligible))
    return next((index for index in range(max(start, 0), stop) if mask.eligible[index]), None)


def count_consecutive_eligible(mask: EligibilityMask, start: int) -> int:
    """How many lines are eligible from `start` on, before one is not."""
    index = start
    while is_line_eligible(mask, index):
        index += 1
    return index - start
