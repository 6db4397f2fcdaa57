"""Regular expressions that are written over several lines, and compiled on first use."""

from __future__ import annotations

import re
from functools import cache


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Line breaks and the indents after them are left out. Most texts need few of the patterns."""
    return re.compile(re.sub(r"\n *", "", pattern))
