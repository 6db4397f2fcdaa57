"""From a user's file or table to batches of records.

bytes ─ `text` ─► lines ─ `detect` ─► `delimited`, `json_rows` or `frames` ─► `Rows` ─ `layout`, `batches` ─► `Batch`

A conversation goes from its lines to `transcripts` instead.
"""

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain.readers.conversations import read_transcript
    from pybrain.readers.options import ReadOptions

__all__ = ["ReadOptions", "read_transcript"]

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, {"conversations": ("read_transcript",), "options": ("ReadOptions",)})
