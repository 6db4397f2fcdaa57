"""From a user's file or table to batches of records.

bytes ─ `text` ─► lines ─ `detect` ─► `delimited`, `json_rows` or `frames` ─► `Rows` ─ `layout`, `batches` ─► `Batch`

A conversation goes from its lines to `transcripts` instead.
"""

from pybrain.readers.conversations import merge_tracks, read_transcript
from pybrain.readers.frames import is_table, read_table
from pybrain.readers.inputs import Input, open_input
from pybrain.readers.options import ReadOptions

__all__ = ["Input", "ReadOptions", "is_table", "merge_tracks", "open_input", "read_table", "read_transcript"]
