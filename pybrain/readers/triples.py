"""Tables of facts that have no header: a subject, a relation and an object, then perhaps a polarity and qualifiers."""

from __future__ import annotations

import re
from itertools import islice

from pybrain.model.names import keyword
from pybrain.readers.delimited import Header, split_cells
from pybrain.readers.statements import RELATION_NAME, is_polarity

_SAMPLED_ROWS = 200
_NAMES = ("subject", "relation", "object")
_LINK = re.compile(
    r"(?i:is[ _-]?a|[a-z]++[ _-](?:[a-z]++[ _-])?(?:of|in|to|by|on|than|with))|_[a-z_]++|(?:is|has)[A-Z]\w*+"
)
_PLAINLY_A_RELATION = re.compile(r".*_.*|.*[^SU]S")
_ACTIONS = ("enters", "movesto", "exits", "picksup", "drops", "gives", "dies", "revives", "kills", "resurrects", "sets")
_NOT_A_ROW = re.compile(r'#.*|```\w*|"?sep=.*|[\s,;|]*', re.IGNORECASE)


def triples_header(lines: list[str], delimiters: str) -> Header:
    """A header of no lines, for the delimiter that cuts the most rows into three cells or more."""
    start = _first_row(lines)
    tables = {delimiter: _rows(lines[start:], delimiter) for delimiter in delimiters}
    delimiter = max(tables, key=lambda one: sum(len(row) >= len(_NAMES) for row in tables[one]))
    rows = tables[delimiter]
    fourths = [row[3] for row in rows if len(row) > 3 and row[3]]
    extras = ("qualifiers",) if fourths and all("=" in cell for cell in fourths) else ("polarity", "qualifiers")
    width = max((len(row) for row in rows), default=0)
    names = (*_NAMES, *extras)[: max(width, len(_NAMES))]
    return Header(delimiter, names, range(start + 1, start + 1), spare_cells=max(width - len(names), 0))


def looks_like_triples(lines: list[str], delimiters: str) -> bool:
    """Whether the second cell of the first row, and of most others, is spelled as relations are, and is no action."""
    header = triples_header(lines, delimiters)
    rows = _rows(lines[header.lines.stop - 1 :], header.delimiter)
    fitting = [row for row in rows if _is_triple(row)]
    if not fitting or fitting[0] is not rows[0] or len(fitting) < 0.6 * len(rows):
        return False
    relations = {row[1] for row in fitting}
    if any(keyword(relation) in _ACTIONS for relation in relations):
        return False
    # A header in capitals is alone in being so, and a log's INFO and ERROR are no relations.
    shouted = all(map(str.isupper, rows[0])) and "_" not in rows[0][1]
    return not shouted and any(_PLAINLY_A_RELATION.fullmatch(one) or _LINK.fullmatch(one) for one in relations)


def _first_row(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if not _NOT_A_ROW.fullmatch(line)), 0)


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    rows = (list(map(str.strip, row)) for row in split_cells(lines, delimiter, strict=False))
    return list(islice(filter(any, rows), _SAMPLED_ROWS))


def _is_triple(row: list[str]) -> bool:
    if len(row) < len(_NAMES) or len(row[1]) > 100 or not (RELATION_NAME.fullmatch(row[1]) or _LINK.fullmatch(row[1])):
        return False
    return all(not cell or is_polarity(cell) or "=" in cell for cell in row[3:])
