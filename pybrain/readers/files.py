"""The bytes of a file or of standard input, unpacked, and readable any number of times."""

from __future__ import annotations

import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path
from typing import IO, TypeAlias

from pybrain.errors import InputError
from pybrain.model.files import open_bytes

Progress: TypeAlias = Callable[[int, int | None], None]

CHUNK_BYTES = 1 << 17
MAX_UNPACKED_BYTES = 1 << 28
MAX_PACKING_RATIO = 200
"""Gzip is refused only beyond both limits. A file made to exhaust its reader packs a thousandfold."""
_SPOOL_BYTES = 1 << 24
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class File:
    """A file as it was when it was opened: what is appended later is not read.

    Each call of `chunks` is a pass of its own, and passes may overlap. That lets a reader look ahead for the
    row that settles an ambiguity without holding the rows between in memory.
    """

    def __init__(self, name: str, stream: IO[bytes], size: int) -> None:
        self.name = name
        self._stream = stream
        self._size = size
        self._is_measured = False

    def chunks(self, progress: Progress | None = None) -> Iterator[bytes]:
        stored = self._stored(progress)
        return self._within_limits(self._unpack(stored)) if self._read(0, len(_GZIP_MAGIC)) == _GZIP_MAGIC else stored

    def _read(self, offset: int, count: int) -> bytes:
        try:
            self._stream.seek(offset)
            return self._stream.read(count)
        except OSError as error:
            raise _unreadable(self.name, error) from None

    def _stored(self, progress: Progress | None) -> Iterator[bytes]:
        done = 0
        while done < self._size:
            chunk = self._read(done, min(CHUNK_BYTES, self._size - done))
            if not chunk:
                raise InputError("the file became shorter while it was being read", self.name)
            yield chunk
            done += len(chunk)
            if progress:
                progress(done, self._size)

    def _within_limits(self, chunks: Iterator[tuple[bytes, int]]) -> Iterator[bytes]:
        """Unpacking is far quicker than reading, so a file that packs suspiciously well is measured first."""
        for unpacked, packed in chunks:
            if not self._is_measured and len(unpacked) > MAX_PACKING_RATIO * packed:
                self._measure()
            yield unpacked

    def _measure(self) -> None:
        most = max(MAX_UNPACKED_BYTES, MAX_PACKING_RATIO * self._size)
        if any(size > most for size in accumulate(len(chunk) for chunk, _ in self._unpack(self._stored(None)))):
            cause = f"the gzip data unpacks to more than {most:,} bytes, over {MAX_PACKING_RATIO} times its size"
            raise InputError(f"{cause}; if that is meant, unpack it first", self.name)
        self._is_measured = True

    def _unpack(self, stored: Iterator[bytes]) -> Iterator[tuple[bytes, int]]:
        """Each chunk, with the number of bytes that it came from."""
        member = zlib.decompressobj(_GZIP_WINDOW)
        for packed in stored:
            while packed := packed.lstrip(b"\0") if member.eof else packed:
                if member.eof:
                    member = zlib.decompressobj(_GZIP_WINDOW)
                try:
                    chunk = member.decompress(packed, CHUNK_BYTES)
                except zlib.error as error:
                    raise InputError(f"the gzip data is damaged ({error})", self.name) from None
                rest = member.unused_data if member.eof else member.unconsumed_tail
                yield chunk, len(packed) - len(rest)
                packed = rest
        if not member.eof:
            raise InputError("the gzip data ends too soon: the file is truncated", self.name)


@contextmanager
def open_file(path: str) -> Iterator[File]:
    """Open a path, or standard input for "-". A pipe is first copied to memory or, if large, to a nameless file."""
    name = "standard input" if path == "-" else path
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = _standard_input() if path == "-" else stack.enter_context(open_bytes(path))
            status = None if path == "-" else os.fstat(stream.fileno())
            if status and stat.S_ISREG(status.st_mode) and status.st_size:
                file = File(name, stream, status.st_size)
            else:
                import shutil
                import tempfile

                copy = stack.enter_context(tempfile.SpooledTemporaryFile(_SPOOL_BYTES))
                shutil.copyfileobj(stream, copy)
                file = File(name, copy, copy.tell())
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
