"""The bytes of a file or of standard input, unpacked, and readable any number of times."""

from __future__ import annotations

import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from pybrain.errors import InputError

Progress: TypeAlias = Callable[[int, int | None], None]

CHUNK_BYTES = 1 << 17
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

    def chunks(self, progress: Progress | None = None) -> Iterator[bytes]:
        stored = self._stored(progress)
        return self._unpack(stored) if self._read(0, len(_GZIP_MAGIC)) == _GZIP_MAGIC else stored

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

    def _unpack(self, stored: Iterator[bytes]) -> Iterator[bytes]:
        member = zlib.decompressobj(_GZIP_WINDOW)
        for packed in stored:
            while packed := packed.lstrip(b"\0") if member.eof else packed:
                if member.eof:
                    member = zlib.decompressobj(_GZIP_WINDOW)
                try:
                    chunk = member.decompress(packed, CHUNK_BYTES)
                except zlib.error as error:
                    raise InputError(f"the gzip data is damaged ({error})", self.name) from None
                packed = member.unused_data if member.eof else member.unconsumed_tail
                yield chunk
        if not member.eof:
            raise InputError("the gzip data ends too soon: the file is truncated", self.name)


@contextmanager
def open_file(path: str) -> Iterator[File]:
    """Open a path, or standard input for "-". A pipe is first copied to memory or, if large, to a nameless file."""
    name = "standard input" if path == "-" else path
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = _standard_input() if path == "-" else stack.enter_context(Path(path).open("rb"))
            status = None if path == "-" else os.fstat(stream.fileno())
            if status and stat.S_ISREG(status.st_mode) and status.st_size:
                file = File(name, stream, status.st_size)
            else:
                import shutil
                import tempfile

                copy = stack.enter_context(tempfile.SpooledTemporaryFile(_SPOOL_BYTES))
                shutil.copyfileobj(stream, copy)
                file = File(name, copy, copy.tell())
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
