"""Where a CSV file's header is, and what its delimiter is, judged from the first lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from pybrain.model.findings import Findings
from pybrain.readers.delimited import CsvHeader, cell_reader, read_delimited, sample_rows
from pybrain.readers.layout import Layout
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows
from pybrain.readers.text import Text

_DELIMITERS = "\t;,|"
_TITLE_LINES = 50
SAMPLED_LINES = 200
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’)]*$""")


def read_csv(text: Text, options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    return read_delimited(find_header(text.head_lines, options), text, findings)


def find_header(lines: list[str], options: ReadOptions, chosen: CsvHeader | None = None) -> CsvHeader:
    """The first row that has the columns needed. Failing that, the likeliest, so that its columns can be listed."""
    header = chosen or fitting_header(lines, options) or likely_header(lines, options)
    header = header or next(header_candidates(lines, options), None)
    if header is None:
        return CsvHeader(",", (), range(1, 2))
    above = (line for line in lines[: header.lines.start - 1] if not _DELIMITER_HINT.fullmatch(line))
    rows = sample_rows(lines[header.lines.stop - 1 :], header.delimiter)
    return replace(
        header,
        has_title=any(line.replace(header.delimiter, "").strip() for line in above),
        spare_cells=max(min(map(len, rows), default=0) - len(header.names), 0),
    )


def possible_delimiters(lines: list[str], options: ReadOptions) -> str:
    hint = _DELIMITER_HINT.fullmatch(lines[0])
    return options.delimiter or (hint[1] if hint and hint[1] != '"' else _DELIMITERS)


def header_candidates(lines: list[str], options: ReadOptions) -> Iterator[CsvHeader]:
    """Each of the first rows as a header: in file order, and for each row the widest way to split it first."""
    starts = (start for start, line in enumerate(lines) if line.strip() and not _DELIMITER_HINT.fullmatch(line))
    for start in islice(starts, _TITLE_LINES):
        headers = []
        for delimiter in possible_delimiters(lines, options):
            below = (line + "\n" for line in islice(lines, start, start + _TITLE_LINES))
            with cell_reader(below, delimiter, strict=False) as reader:
                names = tuple(map(str.strip, next(reader)))
            headers.append(CsvHeader(delimiter, names, range(start + 1, start + 1 + reader.line_num)))
        yield from sorted(headers, key=lambda header: -len(header.names))


def fitting_header(lines: list[str], options: ReadOptions) -> CsvHeader | None:
    single, widths_above = None, set[int]()
    for header in header_candidates(lines, options):
        layout, width = Layout(options, header.names), sum(map(bool, header.names))
        line = lines[header.lines.start - 1]
        # The one word "token" may as well be in a sentence or in a row of data.
        is_doubtful = layout.is_tokens and not options.token and (width in widths_above or _is_prose(line, header))
        if layout.lacks(final=False) is None and not is_doubtful:
            if width > 1:
                return header
            single = single or header  # A title can be a column's name too, so look on for a wider row.
        if not layout.is_tokens:
            widths_above.add(width)
    return single


def likely_header(lines: list[str], options: ReadOptions) -> CsvHeader | None:
    """The top row of what looks like a table, whatever its columns are called."""
    for header in header_candidates(lines, options):
        line, delimiter = lines[header.lines.start - 1], header.delimiter
        if sum(map(bool, header.names)) < 2 or _is_prose(line, header):
            continue
        above = sum(bool(line.strip()) for line in lines[: header.lines.start - 1])
        below = [line for line in lines[header.lines.stop - 1 :] if line.strip()][:SAMPLED_LINES]
        widths = list(map(len, sample_rows(below, delimiter)))
        # Rows of one width make a table, and so do ragged ones whose delimiters no sentence would have.
        is_even = widths.count(len(header.names)) >= 0.8 * len(widths) + above / 8 > 0
        if is_even or is_majority([_is_delimited(line, delimiter) for line in (line, *below)] + [False] * (2 * above)):
            return header
    return None


def _is_delimited(line: str, delimiter: str) -> bool:
    """In a sentence, a comma has a space or a closing quote after it, or is part of a number."""
    if delimiter in "\t|":
        return delimiter in line.strip()
    return bool(re.search(rf"{re.escape(delimiter)}(?![\s\"”’']|$|(?<=\d.)\d{{3}}\b)|\"[,;]\"", line))


def _is_prose(line: str, header: CsvHeader) -> bool:
    if header.delimiter in "\t|" or len(header.names) == 1:
        return False
    words = [len(name.split()) for name in header.names]
    is_sentence = bool(SENTENCE_END.search(line.rstrip()))
    if _is_delimited(line, header.delimiter):
        return is_sentence and min(words) > 1 and len(words) == 2
    return is_sentence or max(words) > 2 or min(words) > 1


def is_majority(votes: Iterable[bool]) -> bool:
    """Whether there are votes, and at least half of them are true."""
    votes = list(votes)
    return sum(votes) * 2 >= len(votes) > 0
