"""A file as text: decoded, with every line end a line feed."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.readers.encoding import evident_encoding, find_utf8, likeliest_encoding, looks_western, refuse_binary
from pybrain.readers.files import File, Progress

MAX_ROW_CHARACTERS = 1 << 24
HEAD_CHARACTERS = 1 << 16
_SNIFFED_BYTES = 4096
_MARK = "\ufeff"


class Passage(Struct, frozen=True):
    """Some of a file's text, with the numbers of the lines that end in it. It starts on `lines.start`."""

    text: str
    lines: range

    def split(self) -> list[str]:
        """The lines that end here. `str.splitlines` would also split at form feeds and Unicode separators."""
        return self.text.split("\n")[:-1]


class Text:
    """One file's text. Each method makes a new pass over it."""

    def __init__(self, file: File, encoding: str | None, progress: Progress | None = None) -> None:
        self.name = file.name
        self.unended_line: int | None = None
        """The last line, if it has no line end, as in a file that was cut. Known once `blocks` has come to it."""
        self._file = file
        self._encoding = encoding
        self._progress = progress

    def without_progress(self) -> Text:
        return Text(self._file, self._encoding)

    def head(self) -> str:
        """The start of the text: all its leading white space, and enough after that to tell its format."""
        head = ""
        for piece in self.without_progress().pieces(Findings(self.name)):
            head += piece.text
            if len(head.lstrip()) > HEAD_CHARACTERS or len(head) > MAX_ROW_CHARACTERS:
                break
        return head[: len(head) - len(head.lstrip()) + HEAD_CHARACTERS]

    def mentions(self, patterns: Sequence[re.Pattern[str]]) -> bool:
        """Whether any of some short patterns is in the text, in lowercase. That is far quicker than parsing it."""
        text = ""
        for piece in self.without_progress().pieces(Findings(self.name)):
            text = text[-100:] + piece.text.lower()
            if any(pattern.search(text) for pattern in patterns):
                return True
        return False

    def pieces(self, findings: Findings) -> Iterator[Passage]:
        """The text, cut anywhere."""
        chunks = self._file.chunks(self._progress)
        head = b""
        while len(head) < _SNIFFED_BYTES and (chunk := next(chunks, None)) is not None:
            head += chunk
        evident = evident_encoding(head[:_SNIFFED_BYTES])
        refuse_binary(head[:_SNIFFED_BYTES], self.name, encoding_known=bool(evident or self._encoding))
        decoder = _Decoder(self._chosen_encoding(evident), self.name, findings)
        for chunk in chain([head], chunks):
            yield decoder.decode(chunk)
        yield decoder.decode(b"", final=True)

    def blocks(self, findings: Findings) -> Iterator[Passage]:
        """The text in runs of whole lines. The last line gets a line feed if it has none."""
        rest, line = "", 1
        for piece in self.pieces(findings):
            if len(rest) + (piece.text.index("\n") if piece.lines else len(piece.text)) > MAX_ROW_CHARACTERS:
                raise InputError(f"the line is longer than {MAX_ROW_CHARACTERS:,} characters", self.name, line)
            end = piece.text.rfind("\n") + 1
            if end:
                yield Passage(_unmarked(rest + piece.text[:end]), piece.lines)
                rest, line = "", piece.lines.stop
            rest += piece.text[end:]
        if rest:
            self.unended_line = line if rest.strip() else None
            yield Passage(_unmarked(rest + "\n"), range(line, line + 1))

    def _chosen_encoding(self, evident: str | None) -> str | None:
        if self._encoding is None:
            return evident
        given = codecs.lookup(self._encoding).name.removesuffix("-sig")
        if evident and not evident.startswith(given):
            raise InputError(f"--encoding is {self._encoding}, but the file's first bytes say {evident}", self.name)
        return evident or given


def _unmarked(lines: str) -> str:
    """Files that were joined with `cat` keep their byte order marks at the start of a line."""
    return lines.removeprefix(_MARK).replace("\n" + _MARK, "\n") if _MARK in lines else lines


class _Decoder:
    """Decodes chunks in turn. With no encoding given, the first byte beyond ASCII picks UTF-8 or Windows-1252.

    Everything before that byte reads the same in both, so the choice never changes what has been read.
    """

    def __init__(self, encoding: str | None, source: str, findings: Findings) -> None:
        self._encoding = encoding or "utf-8"
        self._undecided = encoding is None
        self._guessed = False
        self._characters = codecs.getincrementaldecoder(self._encoding)()
        self._line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        self._source = source
        self._findings = findings
        self._line = 1
        self._at_start = True

    def decode(self, chunk: bytes, *, final: bool = False) -> Passage:
        text = self._line_ends.decode(self._decode(chunk, final), final)
        if self._at_start:
            text, self._at_start = text.removeprefix(_MARK), False
        self._undecided = self._undecided and text.isascii()
        lines = range(self._line, self._line + text.count("\n"))
        self._line = lines.stop
        return Passage(text, lines)

    def _decode(self, chunk: bytes, final: bool) -> str:
        if self._guessed and (offset := find_utf8(chunk)) is not None:
            cause = "this line is UTF-8, but earlier ones are not: the file mixes encodings"
            raise InputError(cause, self._source, self._line_after(chunk[:offset]))
        try:
            return self._characters.decode(chunk, final)
        except UnicodeDecodeError as error:
            data, offset = error.object, error.start
        except UnicodeError as error:
            raise InputError(f"the file is not {self._encoding}: {error}", self._source, self._line) from None
        line = self._line_after(data[:offset])
        if self._undecided and data[:offset].isascii():
            self._switch_to_windows_1252(data, offset, line)
            return self._decode(data, final)
        cause = f"byte 0x{data[offset]:02x} is not valid {self._encoding} here"
        advice = "the file is truncated" if final else "the file is damaged, mixes encodings or needs --encoding"
        raise InputError(f"{cause}: {advice}", self._source, line)

    def _switch_to_windows_1252(self, data: bytes, offset: int, line: int) -> None:
        if not looks_western(data):
            guess = likeliest_encoding(data)
            advice = "give its --encoding" + (f" (perhaps {guess})" if guess else "")
            raise InputError(f"the text is not UTF-8, UTF-16 or Windows-1252: {advice}", self._source, line)
        self._encoding, self._undecided, self._guessed = "Windows-1252", False, True
        self._characters = codecs.getincrementaldecoder("cp1252")()
        words = re.findall(rb"[A-Za-z\x80-\xff]+", data[max(offset - 20, 0) : offset + 20])
        word = next(word for word in words if not word.isascii()).decode("cp1252", "replace")
        self._findings.note(f"read as Windows-1252, in which line {line} has {word!r}; if not, give --encoding")

    def _line_after(self, data: bytes) -> int:
        held_return = "\r" * (self._line_ends.getstate()[1] & 1)
        return self._line + len(re.findall(r"\r\n?|\n", held_return + data.decode(self._encoding, "replace")))
