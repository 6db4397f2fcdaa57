"""A file as text: decoded, with every line end a line feed."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count, dropwhile, islice
from unicodedata import category

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.wording import listed
from pybrain.readers.files import File

MAX_ROW_CHARACTERS = 1 << 24
HEAD_CHARACTERS = 1 << 16

_MARK = "\ufeff"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_BAD_BYTE = "\udfff"
"""Stands in decoded text before the two hex digits of a byte that could not be decoded."""
_CONTROLS = set(map(chr, range(32))) - set("\t\n\v\f\r\x1a\x1b")
_BEYOND_ASCII = re.compile(r"\w{0,20}[^\0-\x7f]\w{0,20}")
_SURELY_UTF8 = re.compile(
    rb"""(?<![\x80-\xff])
    (?: [\xc2-\xc4][\x80-\xbf] | \xe2\x80[\x80-\xbf] | (?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){4,}+ )
    (?![\x80-\xff])""",
    re.VERBOSE,
)
# They are rare, and chardet takes short Western or Russian text for them.
_RARE_ENCODINGS = ("mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish")


def _mark_bad_byte(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return f"{_BAD_BYTE}{error.object[error.start]:02x}", len(error.object)


codecs.register_error(__name__, _mark_bad_byte)


class Lookahead(Findings):
    """The findings of a pass that only looks ahead. It shows no progress, and leaves bad rows to the real pass."""

    def bad_row(self, line: int | None, cause: str, text: str = "") -> None:
        pass


class TextBlock(Struct, frozen=True):
    """Some of a file's text, with the numbers of the lines that end in it. It starts on `lines.start`."""

    text: str
    lines: range

    def split(self) -> list[str]:
        """The lines that end here. `str.splitlines` would also split at form feeds and Unicode separators."""
        return self.text.split("\n")[:-1]

    def without(self, lines: range) -> Iterator[TextBlock]:
        """What comes before some lines, and what after them, of a block of whole lines."""
        first, stop = self.lines.start, self.lines.stop
        if lines.stop <= first or stop <= lines.start or not lines:
            yield self
            return
        if first < lines.start:
            yield TextBlock("\n".join([*self.split()[: lines.start - first], ""]), range(first, lines.start))
        if lines.stop < stop:
            yield TextBlock(self.text.split("\n", lines.stop - first)[-1], range(lines.stop, stop))


class Text:
    """One file's text. Each method makes a new pass over it, and nothing is decoded until one is called."""

    def __init__(self, file: File, encoding: str | None) -> None:
        self.file = file
        self.name = file.name
        self.unended_line: int | None = None
        """The last line, if it has no line end, as in a file that was cut. Known once `blocks` has come to it."""
        self.passed_over = range(0)
        """Lines that `blocks` leaves out, except in a look ahead."""
        self._given_encoding = encoding

    @cached_property
    def head(self) -> str:
        """The start of the text: all its leading white space, and enough after that to tell its format."""
        head = ""
        for chunk in self.chunks(Lookahead(self.name)):
            head += chunk.text
            if len(head.lstrip()) > HEAD_CHARACTERS or len(head) > MAX_ROW_CHARACTERS:
                break
        return head[: len(head) - len(head.lstrip()) + HEAD_CHARACTERS]

    @cached_property
    def head_lines(self) -> list[str]:
        """The lines of the head, without a last one that it may have cut short."""
        lines = self.head.split("\n")
        return lines[:-1] if len(self.head) >= HEAD_CHARACTERS and len(lines) > 1 else lines

    def mentions(self, patterns: Sequence[re.Pattern[str]]) -> bool:
        """Whether any of some short patterns is in the text, in lowercase. That is far quicker than parsing it."""
        text = ""
        for chunk in self.chunks(Lookahead(self.name)):
            text = text[-100:] + chunk.text.lower()
            if any(pattern.search(text) for pattern in patterns):
                return True
        return False

    def chunks(self, findings: Findings) -> Iterator[TextBlock]:
        """The text, cut anywhere."""
        encoding, line, is_blank = self._encoding, 1, True
        is_guess = is_unnoted = not (self._given_encoding or encoding.startswith("utf"))
        for text in self._decoded(encoding, quietly=isinstance(findings, Lookahead)):
            if is_blank:
                text = text.removeprefix(_MARK)
                is_blank = not text.strip()
            if (place := text.find(_BAD_BYTE)) >= 0:
                cause = f"byte 0x{text[place + 1 : place + 3]} is not valid {encoding} here"
                advice = "the file is truncated or damaged, mixes encodings or needs --encoding"
                raise InputError(f"{cause}: {advice}", self.name, line + text.count("\n", 0, place))
            if is_guess and not text.isascii():
                self._refuse_utf8(text.encode(encoding, "replace"), line)
                if is_unnoted:
                    findings.note(_guess_note(encoding, text, line))
                is_unnoted = False
            yield TextBlock(text, lines := range(line, line + text.count("\n")))
            line = lines.stop
        if is_blank:
            raise InputError("the file is empty", self.name)

    def blocks(self, findings: Findings) -> Iterator[TextBlock]:
        """The text in runs of whole lines. The last line gets a line feed if it has none."""
        rest, line = "", 1
        passed_over = self._left_out(findings)
        for chunk in self.chunks(findings):
            if len(rest) + (chunk.text.index("\n") if chunk.lines else len(chunk.text)) > MAX_ROW_CHARACTERS:
                raise InputError(f"the line is longer than {MAX_ROW_CHARACTERS:,} characters", self.name, line)
            end = chunk.text.rfind("\n") + 1
            if end:
                yield from TextBlock(_unmarked(rest + chunk.text[:end]), chunk.lines).without(passed_over)
                rest, line = "", chunk.lines.stop
            rest += chunk.text[end:]
        if rest:
            self.unended_line = line if rest.strip() else None
            yield TextBlock(_unmarked(rest + "\n"), range(line, line + 1))

    def line_numbers(self, findings: Findings) -> Iterator[int]:
        """Those of the lines that `blocks` gives, and on without end."""
        lines = self._left_out(findings)
        return chain(range(1, lines.start), count(lines.stop or 1))

    def _left_out(self, findings: Findings) -> range:
        return range(0) if isinstance(findings, Lookahead) else self.passed_over

    def _decoded(self, encoding: str, *, quietly: bool) -> Iterator[str]:
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            yield from map(line_ends.decode, codecs.iterdecode(self.file.chunks(quietly=quietly), encoding, __name__))
        except UnicodeError as error:
            raise InputError(f"the file is not {encoding}: {error}", self.name) from None
        yield line_ends.decode("", final=True)

    def _refuse_utf8(self, data: bytes, line: int) -> None:
        """A legacy encoding takes almost any bytes, so it would turn UTF-8 into nonsense without an error."""
        if found := _SURELY_UTF8.search(data):
            cause = "this line is UTF-8, but others are not: the file is damaged or mixes encodings"
            line += data.count(b"\n", 0, found.start())
            raise InputError(f"{cause}; --encoding utf-8 shows the first byte that does not fit", self.name, line)

    @cached_property
    def _encoding(self) -> str:
        self.file.refuse_known_binary()
        start, given = self.file.start, self._given_encoding and _codec(self._given_encoding)
        if given and given not in ("utf-16", "utf-32") and not start.startswith(_BYTE_ORDER_MARKS):
            return given
        encoding = _detect(self._sample())
        if given and not (encoding.startswith(given) or given.startswith(encoding)):
            cause = f"--encoding is {self._given_encoding}, but the file's first bytes say {encoding}"
            raise InputError(cause, self.name)
        if _is_binary(start.decode(encoding, "replace")):
            raise InputError("this is not plain text: it holds binary data", self.name)
        return encoding

    def _sample(self) -> bytes:
        """The first lines that are not ASCII, however late they come. The others would drown a few accents."""
        chunks = islice(dropwhile(bytes.isascii, self.file.chunks(HEAD_CHARACTERS, quietly=True)), 2)
        if b"\0" in self.file.start:  # UTF-16 and UTF-32 cannot be cut into lines before they are decoded.
            return b"".join(chunks) or self.file.start
        return b"\n".join(line for line in b"".join(chunks).splitlines() if not line.isascii())


def _detect(sample: bytes) -> str:
    if not sample:
        return "utf-8"
    import chardet  # It takes longer to import than a small file takes to read.

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(sample, encoding_era=eras, exclude_encodings=_RARE_ENCODINGS, prefer_superset=True)
    return _codec(found["encoding"] or "utf-8")


def _codec(name: str) -> str:
    return codecs.lookup(name).name.removesuffix("-sig")


def _is_binary(text: str) -> bool:
    """Whether it is full of control codes and unassigned characters. Beyond U+FFFF those may be new emoji."""
    return sum(one in _CONTROLS or (category(one) == "Cn" and one <= "\uffff") for one in text) * 20 > len(text)


def _guess_note(encoding: str, text: str, line: int) -> str:
    """A wrong guess may get some letters right, so the note has a word for each that is new."""
    first, *others = _BEYOND_ASCII.finditer(text)
    letters, words = set(first[0]), []
    for word in (other[0] for other in others):
        if not all(letter.isascii() or letter in letters for letter in word):
            letters.update(word)
            words.append(repr(word))
    line += text.count("\n", 0, first.start())
    name, later = encoding.replace("cp125", "Windows-125"), f", followed by {listed(words, 5)}" * bool(words)
    return f"read as {name}, in which line {line} has {first[0]!r}{later}; if not, give --encoding"


def _unmarked(lines: str) -> str:
    """Files that were joined with `cat` keep their byte order marks at the start of a line."""
    return lines.removeprefix(_MARK).replace("\n" + _MARK, "\n") if _MARK in lines else lines
