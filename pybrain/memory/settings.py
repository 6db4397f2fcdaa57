"""The settings of a localizer."""

from __future__ import annotations

from dataclasses import dataclass

from pybrain import _core


@dataclass(frozen=True, kw_only=True, slots=True)
class MemorySettings:
    """How a `Localizer` or a `SequenceMemory` indexes and searches. No setting changes which exact matches it finds."""

    columns: tuple[int, ...] = (1, 2, 3, 6, 12)
    """One column for each length of context to index, ascending. Small vocabularies need the long ones."""
    grid_check: bool = False
    """Keep a grid for each column, and rank proposals by the trajectory check as well as by votes."""
    max_candidates: int = 2048
    """The most occurrences of one context that a search for a damaged window follows."""
    min_evidence: int = 4
    """The bits by which an inexact match must beat chance. Each one halves the rate of chance matches."""
    seed: int = 0
    """The first column's seed. Each later column takes the next number."""
    context_length: int = 2
    """How many of the latest tokens decide a column's move."""
    max_step: int = 3
    """The longest move along an axis."""
    width: int = 65_536
    height: int = 65_536
    k: int = 4
    """How many tokens a cell keeps."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", _core.sequence_items(self.columns, "columns"))
        _core.check_settings(self)
