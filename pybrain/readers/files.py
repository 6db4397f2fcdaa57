"""The bytes of a file or of standard input, unpacked, and readable any number of times."""

from __future__ import annotations

import gzip
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import IO, TypeAlias

from pybrain.errors import InputError, InputTypeError
from pybrain.model.files import AnyPath, open_bytes

Progress: TypeAlias = Callable[[int, int | None], None]

CHUNK_BYTES = 1 << 17
MAX_UNPACKED_BYTES = 1 << 28
MAX_PACKING_RATIO = 200
"""What is packed is refused only beyond both limits. A file made to exhaust its reader packs a thousandfold."""
CELL_BYTES = 8
"""What a cell counts as, in a format that can store it in no bytes at all."""
_SPOOL_BYTES = 1 << 24
_START_BYTES = 4096
_UNENDED_BYTES = 1 << 20
_BINARY_KINDS = (
    (
        rb"(?s)PK\x03\x04.*?(?:xl/|opendocument\.spreadsheet)",
        "a workbook; only a table in xlsx is read, so save the sheet as CSV",
    ),
    (rb"(?s)PK\x03\x04.*?(?:word/|opendocument\.text)", "a word processor's document; save it as plain text"),
    (rb"PK(?:\x03\x04|\x05\x06)", "a zip archive; unpack it first"),
    (rb"\xd0\xcf\x11\xe0", "an old Excel workbook or Word document; save it as CSV or plain text"),
    (rb"SQLite format 3\0", "a SQLite database, such as a brain; export its rows first"),
    (rb"\x93NUMPY", "a NumPy file; load it and pass the array to Brain.extend"),
    (rb"%PDF-", "a PDF document; save it as plain text"),
    (rb"\{\\rtf", "an RTF document; save it as plain text"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image"),
    (rb"BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd|7z\xbc\xaf|\x1f\x8b", "a compressed file; unpack it first"),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive; unpack it first"),
)


class File:
    """A file as it was when it was opened: what is appended later is not read.

    Each call of `chunks` is a pass of its own, and passes may overlap. That lets a reader look ahead for the
    row that settles an ambiguity without holding the rows between in memory.
    """

    def __init__(self, name: str, stream: IO[bytes], size: int, progress: Progress | None) -> None:
        self.name = name
        self.stream = stream
        """The stored bytes, for a reader that seeks. A pass of `chunks` keeps its own place in them."""
        self._size = size
        self._progress = progress
        self.is_gzip = stream.seek(0) == 0 and stream.read(2) == b"\x1f\x8b"

    @cached_property
    def start(self) -> bytes:
        """The first bytes, by which a binary format or an encoding is recognised."""
        return next(self.chunks(_START_BYTES, quietly=True), b"")

    def refuse_known_binary(self) -> None:
        for signature, kind in _BINARY_KINDS:
            if re.match(signature, self.start):
                raise InputError(f"this is not plain text: it looks like {kind}", self.name)

    def check_unpacked(self, size: int, what: str, advice: str) -> None:
        if size > (most := max(MAX_UNPACKED_BYTES, MAX_PACKING_RATIO * self._size)):
            cause = f"{what} unpacks to more than {most:,} bytes, over {MAX_PACKING_RATIO} times its size"
            raise InputError(f"{cause}; if that is meant, {advice}", self.name)

    def checksums(self, sizes: Iterable[int], *, whole: bool = True) -> dict[int, str]:
        """In one pass, those of the first unpacked bytes for each size that the file has, and of the `whole`."""
        wanted, found = sorted(set(sizes), reverse=True), {}
        digest, done = sha256(), 0
        for chunk in (memoryview(chunk) for chunk in self.chunks(quietly=True)):
            while wanted and (size := wanted[-1] - done) <= len(chunk):
                digest.update(chunk[:size])
                chunk, done = chunk[size:], wanted.pop()
                found[done] = digest.hexdigest()[:32]
            if not (wanted or whole):
                break
            digest.update(chunk)
            done += len(chunk)
        return {**found, done: digest.hexdigest()[:32]} if whole else found

    def without_unended_line(self) -> File | None:
        """None if there is no such line, or if the bytes are packed or wide, and so cannot be cut at one."""
        start = self.stream.seek(max(self._size - _UNENDED_BYTES, 0))
        size = start + self.stream.read(self._size - start).rfind(b"\n") + 1
        if self.is_gzip or b"\0" in self.start or size in (start, self._size):
            return None
        return File(self.name, self.stream, size, self._progress)

    def chunks(self, size: int | None = None, *, quietly: bool) -> Iterator[bytes]:
        """The unpacked bytes. Unless it goes `quietly`, the pass reports its progress."""
        packed = gzip.GzipFile(fileobj=self.stream, mode="rb") if self.is_gzip else None
        size, done = size or CHUNK_BYTES, 0
        while packed or done < self._size:
            try:
                self.stream.seek(done)
                chunk = packed.read(size) if packed else self.stream.read(min(size, self._size - done))
                done = self.stream.tell()
            except EOFError:
                raise InputError("the gzip data ends too soon: the file is truncated", self.name) from None
            except (gzip.BadGzipFile, zlib.error) as error:
                raise InputError(f"the gzip data is damaged ({error})", self.name) from None
            except OSError as error:
                raise _unreadable(self.name, error) from None
            if not chunk and done < self._size:
                raise InputError("the file became shorter while it was being read", self.name)
            if not chunk:
                return
            if packed:
                self.check_unpacked(packed.tell(), "the gzip data", "unpack it first")
            yield chunk
            if self._progress and not quietly:
                self._progress(min(done, self._size), self._size)


@contextmanager
def open_file(path: AnyPath, progress: Progress | None = None) -> Iterator[File]:
    """Open a path, or standard input for "-". A pipe is first copied to memory or, if large, to a nameless file."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected the path of a file, not {type(path).__name__}")
    path = os.fsdecode(path)
    name = "standard input" if path == "-" else path
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = _standard_input() if path == "-" else stack.enter_context(open_bytes(path))
            status = None if path == "-" else os.fstat(stream.fileno())
            if status and stat.S_ISREG(status.st_mode) and status.st_size:
                file = File(name, stream, status.st_size, progress)
            else:
                import shutil
                import tempfile

                copy = stack.enter_context(tempfile.SpooledTemporaryFile(_SPOOL_BYTES))
                shutil.copyfileobj(stream, copy)
                file = File(name, copy, copy.tell(), progress)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise _unreadable(name, error) from None
        yield file


def _standard_input() -> IO[bytes]:
    if not hasattr(sys.stdin, "buffer"):
        raise OSError("it is closed, or is not a stream of bytes")
    return sys.stdin.buffer


def _unreadable(name: str, error: Exception) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError("no such file", name)
    if Path(name).is_dir():
        return InputError("this is a folder, not a file", name)
    return InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", name)
