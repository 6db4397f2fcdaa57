"""From a user's file or table to batches of records.

bytes ─ `text` ─► lines ─ a reader from `formats`, or `frames` ─► `Rows` ─ `layout`, `batches` ─► `Batch`

A conversation goes from its lines to `transcripts` instead.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
