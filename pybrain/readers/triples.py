"""Tables of facts that have no header: a subject, a relation and an object, then perhaps a polarity and qualifiers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.delimited import CsvHeader, read_delimited, sample_rows
from pybrain.readers.detect import Sample
from pybrain.readers.headers import fitting_header, possible_delimiters
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows
from pybrain.readers.statements import RELATION_NAME, is_polarity
from pybrain.readers.text import Text

_NAMES = ("subject", "relation", "object")
_LINK = re.compile(
    r"(?i:is[ _-]?a|[a-z]++[ _-](?:[a-z]++[ _-])?(?:of|in|to|by|on|than|with))|_[a-z_]++|(?:is|has)[A-Z]\w*+"
)
_PLAINLY_A_RELATION = re.compile(r".*_.*|.*[^SU]S")
_ACTIONS = ("enters", "movesto", "exits", "picksup", "drops", "gives", "dies", "revives", "kills", "resurrects", "sets")
_NOT_A_ROW = re.compile(r'#.*|```\w*|"?sep=.*|[\s,;|]*', re.IGNORECASE)


def read_triples(text: Text, options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    """Rows that were asked for as triples may have a header after all."""
    header = fitting_header(text.head_lines, options) or _implied_header(text.head_lines, options)
    if not header.lines:
        findings.note(f"there is no header, so the rows were read as facts: {', '.join(header.names)}")
    return read_delimited(header, text, findings)


def _implied_header(lines: list[str], options: ReadOptions) -> CsvHeader:
    """A header of no lines, for the delimiter that cuts the most rows into three cells or more."""
    start = next((index for index, line in enumerate(lines) if not _NOT_A_ROW.fullmatch(line)), 0)
    tables = {delimiter: sample_rows(lines[start:], delimiter) for delimiter in possible_delimiters(lines, options)}
    delimiter = max(tables, key=lambda one: sum(len(row) >= len(_NAMES) for row in tables[one]))
    rows = tables[delimiter]
    fourths = [row[3] for row in rows if len(row) > 3 and row[3]]
    extras = ("qualifiers",) if fourths and all("=" in cell for cell in fourths) else ("polarity", "qualifiers")
    width = max((len(row) for row in rows), default=0)
    names = (*_NAMES, *extras)[: max(width, len(_NAMES))]
    return CsvHeader(delimiter, names, range(start + 1, start + 1), spare_cells=max(width - len(names), 0))


def is_triples(sample: Sample) -> bool:
    """Whether the second cell of the first row, and of most others, is spelled as relations are, and is no action."""
    if sample.is_json or sample.has_known_header:
        return False
    header = _implied_header(sample.text.head_lines, sample.options)
    rows = sample_rows(sample.text.head_lines[header.lines.stop - 1 :], header.delimiter)
    fitting = [row for row in rows if _is_triple(row)]
    if not fitting or fitting[0] is not rows[0] or len(fitting) < 0.6 * len(rows):
        return False
    relations = {row[1] for row in fitting}
    if any(keyword(relation) in _ACTIONS for relation in relations):
        return False
    # A header in capitals is alone in being so, and a log's INFO and ERROR are no relations.
    is_header = all(map(str.isupper, rows[0])) and "_" not in rows[0][1]
    return not is_header and any(_PLAINLY_A_RELATION.fullmatch(one) or _LINK.fullmatch(one) for one in relations)


def _is_triple(row: list[str]) -> bool:
    if len(row) < len(_NAMES) or len(row[1]) > 100 or not (RELATION_NAME.fullmatch(row[1]) or _LINK.fullmatch(row[1])):
        return False
    return all(not cell or is_polarity(cell) or "=" in cell for cell in row[3:])
