"""Which format a text is in, and where a table's header is, judged from the start of the text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from json import JSONDecodeError

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.readers.delimited import Header, split_cells
from pybrain.readers.json_values import ENVELOPE_KEYS, parse_value
from pybrain.readers.layout import Layout
from pybrain.readers.options import ReadOptions
from pybrain.readers.text import HEAD_CHARACTERS
from pybrain.readers.triples import looks_like_triples, triples_header

_DELIMITERS = "\t;,|"
_TITLE_LINES = 50
_SAMPLED_LINES = 200

_EXPORT = re.compile(r'\s*\{[ \t]*(?:"(?:steps|domain)"[^\n]{1,4000}?)?"pybrain"[ \t]*:')
# A bracket also starts "[10:02] Mira: hello" and "[music]", and a brace "{name} left".
_JSON_START = re.compile(
    r"""\{\s*+(?:["'}]|\w++\s*+:|$)
      | \[\s*+(?:[{\[]|(?:"[^"\n]*+"|-?[\d.]++)\s*+,|(?:"[^"\n]*+"|-?[\d.]++)?\s*+\]?\s*+$)""",
    re.VERBOSE,
)
_JSON_MEMBER = re.compile(r'"\s*:\s*(?:["\d{\[-]|true|false|null)')
_PREAMBLE = re.compile(r"(?:\s*+(?:```|//|#|/\*).*+)*+\s*+")
_ENVELOPE = re.compile(rf'"(?:{"|".join(ENVELOPE_KEYS)})"\s*:\s*\[\s*[{{\]]')
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|log\b)", re.IGNORECASE)
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’)]*$""")


def detect_format(head: str, options: ReadOptions, source: str) -> str:
    if _EXPORT.match(head):
        return "export"
    if _MARKUP.match(head):
        raise InputError("this looks like XML or HTML; save it as CSV, JSON or plain text", source)
    lines = [line for line in head_lines(head) if line.strip()][:_SAMPLED_LINES]
    # A comment or a code fence does not make JSON a story: its reader will point at the line.
    body = _PREAMBLE.sub("", head, count=1)
    if _JSON_START.match(body):
        return _json_format(body)
    if fitting_header(head, options):
        return "csv"
    if options.applies_to("triples") and looks_like_triples(head_lines(head), _delimiters(head_lines(head), options)):
        return "triples"
    if options.delimiter:
        return "csv"
    if _most([bool(_JSON_MEMBER.search(line)) and '""' not in line and "\t" not in line.strip() for line in lines]):
        return "jsonl" if _most([line.startswith("{") for line in lines]) else "json"
    if _likely_header(head, options):
        return "csv"
    if _most([bool(_SENTENCE_END.search(line.rstrip())) for line in lines]):
        return "story"
    is_one_column = sum(len(line.split()) == 1 for line in lines) > max(0.6 * len(lines), 1)
    is_named_table = source.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    return "csv" if is_one_column or is_named_table or options.token or options.subject else "story"


def find_header(head: str, options: ReadOptions, chosen: Header | None = None) -> Header:
    """The first row that has the columns needed. Failing that, the likeliest, so that its columns can be listed."""
    header = chosen or fitting_header(head, options) or _likely_header(head, options)
    header = header or next(header_candidates(head, options), None)
    if header is None:
        return Header(",", (), range(1, 2))
    lines = head_lines(head)
    above = (line for line in lines[: header.lines.start - 1] if not _DELIMITER_HINT.fullmatch(line))
    rows = [row for row in _sample(lines[header.lines.stop - 1 :], header.delimiter) if any(row)]
    return replace(
        header,
        has_title=any(line.replace(header.delimiter, "").strip() for line in above),
        spare_cells=max(min(map(len, rows), default=0) - len(header.names), 0),
    )


def find_triples(head: str, options: ReadOptions) -> Header:
    """The columns of triples. They are asked for as such, but may have a header after all."""
    lines = head_lines(head)
    return fitting_header(head, options) or triples_header(lines, _delimiters(lines, options))


def _json_format(body: str) -> str:
    first, *rest = [line for line in body.split("\n") if line.strip()][:3]
    if not first.startswith("{"):
        return "json"
    if _ENVELOPE.search(first) and not rest:
        return "json"
    if len(body) >= HEAD_CHARACTERS and not rest:
        return "jsonl"
    try:
        parse_value(first, 0)
    except JSONDecodeError:
        # Either the first of many lines is broken, or one object goes on over several.
        is_lines = all(line.startswith("{") and line.rstrip().endswith("}") for line in rest)
        return "jsonl" if is_lines and not first.rstrip().endswith("[") else "json"
    return "jsonl"


def head_lines(head: str) -> list[str]:
    """The lines of the head, without a last one that it may have cut short."""
    lines = head.split("\n")
    return lines[:-1] if len(head) >= HEAD_CHARACTERS and len(lines) > 1 else lines


def _delimiters(lines: list[str], options: ReadOptions) -> str:
    hint = _DELIMITER_HINT.fullmatch(lines[0])
    return options.delimiter or (hint[1] if hint and hint[1] != '"' else _DELIMITERS)


def _sample(lines: list[str], delimiter: str) -> list[list[str]]:
    return list(islice(split_cells(lines, delimiter, strict=False), _SAMPLED_LINES))


def header_candidates(head: str, options: ReadOptions) -> Iterator[Header]:
    """Each of the first rows as a header: in file order, and for each row the widest way to split it first."""
    lines = head_lines(head)
    starts = (start for start, line in enumerate(lines) if line.strip() and not _DELIMITER_HINT.fullmatch(line))
    for start in islice(starts, _TITLE_LINES):
        headers = []
        for delimiter in _delimiters(lines, options):
            below = (line + "\n" for line in islice(lines, start, start + _TITLE_LINES))
            reader = split_cells(below, delimiter, strict=False)
            names = tuple(map(str.strip, next(reader)))
            headers.append(Header(delimiter, names, range(start + 1, start + 1 + reader.line_num)))
        yield from sorted(headers, key=lambda header: -len(header.names))


def fitting_header(head: str, options: ReadOptions) -> Header | None:
    lines, single, widths_above = head_lines(head), None, set[int]()
    for header in header_candidates(head, options):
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


def _likely_header(head: str, options: ReadOptions) -> Header | None:
    """The top row of what looks like a table, whatever its columns are called."""
    lines = head_lines(head)
    for header in header_candidates(head, options):
        line, delimiter = lines[header.lines.start - 1], header.delimiter
        if sum(map(bool, header.names)) < 2 or _is_prose(line, header):
            continue
        above = sum(bool(line.strip()) for line in lines[: header.lines.start - 1])
        below = [line for line in lines[header.lines.stop - 1 :] if line.strip()][:_SAMPLED_LINES]
        widths = [len(row) for row in _sample(below, delimiter) if any(row)]
        # Rows of one width make a table, and so do ragged ones whose delimiters no sentence would have.
        is_even = widths.count(len(header.names)) >= 0.8 * len(widths) + above / 8 > 0
        if is_even or _most([_is_delimited(line, delimiter) for line in (line, *below)] + [False] * (2 * above)):
            return header
    return None


def _is_delimited(line: str, delimiter: str) -> bool:
    """In a sentence, a comma has a space or a closing quote after it, or is part of a number."""
    if delimiter in "\t|":
        return delimiter in line.strip()
    return bool(re.search(rf"{re.escape(delimiter)}(?![\s\"”’']|$|(?<=\d.)\d{{3}}\b)|\"[,;]\"", line))


def _is_prose(line: str, header: Header) -> bool:
    if header.delimiter in "\t|" or len(header.names) == 1:
        return False
    words = [len(name.split()) for name in header.names]
    is_sentence = bool(_SENTENCE_END.search(line.rstrip()))
    if _is_delimited(line, header.delimiter):
        return is_sentence and min(words) > 1 and len(words) == 2
    return is_sentence or max(words) > 2 or min(words) > 1


def _most(votes: list[bool]) -> bool:
    return sum(votes) * 2 >= len(votes) > 0
