"""What anybody knows of directions and sizes. It is written in `everyday.txt`, in the language that users write."""

from __future__ import annotations

from functools import cache

from msgspec.structs import replace

from pybrain.model.word_lists import word_set
from pybrain.records import Entry, Unread

EVERYDAY_RELATIONS = word_set("""
    NORTH_OF SOUTH_OF EAST_OF WEST_OF NORTHEAST_OF SOUTHWEST_OF NORTHWEST_OF SOUTHEAST_OF LEFT_OF RIGHT_OF ABOVE BELOW
    IN_FRONT_OF BEHIND NEXT_TO BIGGER_THAN SMALLER_THAN LARGER_THAN FITS_IN TALLER_THAN SHORTER_THAN LONGER_THAN
    WIDER_THAN NARROWER_THAN HEAVIER_THAN LIGHTER_THAN OLDER_THAN YOUNGER_THAN FASTER_THAN SLOWER_THAN
""")
"""The relations that the theory declares or concludes. A proof that needs none of them need not load it."""


@cache
def everyday_theory() -> tuple[Entry, ...]:
    """The theory's declarations and rules. They are in no log, so their step is 0."""
    from pathlib import Path

    from pybrain.language.fact_extractor import FactExtractor

    entries = FactExtractor().extract(Path(__file__).with_name("everyday.txt").read_text("utf-8"))
    return tuple(
        replace(entry, source="everyday theory", unsettles=())
        for entry in entries
        if not (isinstance(entry.record, Unread) and entry.record.text.startswith("#"))
    )
