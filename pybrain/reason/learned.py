"""A learned table and its concepts, as the log holds them."""

from __future__ import annotations

from typing import NamedTuple

from pybrain.records import Concept, Table


class LearnedConcept(NamedTuple):
    """`name` is the record's, read through the aliases."""

    name: str
    step: int
    record: Concept


class LearnedTable(NamedTuple):
    source: str
    step: int
    record: Table
    concepts: list[LearnedConcept]
