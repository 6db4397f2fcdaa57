"""What the start of a file shows about its format."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from json import JSONDecodeError

from pybrain.errors import InputError
from pybrain.readers.headers import SAMPLED_LINES, SENTENCE_END, fitting_header, is_majority, likely_header
from pybrain.readers.json_values import ENVELOPE_KEYS, parse_value
from pybrain.readers.options import ReadOptions
from pybrain.readers.text import HEAD_CHARACTERS, Text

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


class Sample:
    """A file whose format is being found, with what several recognisers need to know of it."""

    def __init__(self, text: Text, options: ReadOptions) -> None:
        self.text = text
        self.options = options
        self.expects_speech = options.format == "transcript" or options.speakers is not None

    @cached_property
    def lines(self) -> list[str]:
        """The first lines that are not blank."""
        return [line for line in self.text.head_lines if line.strip()][: 2 * SAMPLED_LINES]

    @cached_property
    def has_known_header(self) -> bool:
        """Whether one of the first rows names the columns that records need."""
        return fitting_header(self.text.head_lines, self.options) is not None

    @property
    def is_json(self) -> bool:
        return self.shape in ("json", "jsonl")

    @cached_property
    def shape(self) -> str:
        """Which of "jsonl", "json", "csv" and "story" the text is most like, whatever it is about."""
        options, lines = self.options, self.lines[:SAMPLED_LINES]
        if _MARKUP.match(self.text.head):
            raise InputError(
                "this looks like XML or HTML, and is not XES; save it as CSV, JSON or plain text", self.text.name
            )
        # A comment or a code fence does not make JSON a story: its reader will point at the line.
        body = _PREAMBLE.sub("", self.text.head, count=1)
        if _JSON_START.match(body):
            return _json_format(body)
        if options.delimiter or self.has_known_header:
            return "csv"
        if is_majority(
            bool(_JSON_MEMBER.search(line)) and '""' not in line and "\t" not in line.strip() for line in lines
        ):
            return "jsonl" if is_majority(line.startswith("{") for line in lines) else "json"
        if likely_header(self.text.head_lines, options):
            return "csv"
        if is_majority(bool(SENTENCE_END.search(line.rstrip())) for line in lines):
            return "story"
        is_one_column = sum(len(line.split()) == 1 for line in lines) > max(0.6 * len(lines), 1)
        is_named_table = self.text.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
        return "csv" if is_one_column or is_named_table or options.token or options.subject else "story"


def has_shape(shape: str) -> Callable[[Sample], bool]:
    return lambda sample: sample.shape == shape


def is_export(sample: Sample) -> bool:
    return bool(_EXPORT.match(sample.text.head))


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
