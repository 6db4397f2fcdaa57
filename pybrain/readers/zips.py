"""The members of a zip archive, unpacked within the limits of its file."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from pybrain.errors import InputError
from pybrain.readers.files import File


def is_zip(file: File) -> bool:
    return file.start.startswith(b"PK\x03\x04") and not file.is_gzip


class Archive:
    """`advice` says what to do with one that unpacks to too much. Only the members that are opened count."""

    def __init__(self, file: File, advice: str = "unpack it first") -> None:
        from zipfile import ZipFile

        self._file = file
        self._advice = advice
        self._admitted: set[str] = set()
        self._unpacked = 0
        with self.unpacking():
            self._zip = ZipFile(file.stream)
        self.names = self._zip.namelist()

    def admit(self, names: Iterable[str]) -> None:
        """Refuse members, before any of them is unpacked, that would go beyond the limit."""
        from zipfile import ZIP_DEFLATED, ZIP_STORED

        for name in sorted(set(names) - self._admitted):
            info = self._zip.getinfo(name)
            if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # `zipfile` unpacks the others without a bound.
                raise InputError(f"{name} is packed by another method than deflate; {self._advice}", self._file.name)
            self._file.check_unpacked(self._unpacked + info.file_size, "the archive", self._advice)
            self._admitted.add(name)
            self._unpacked += info.file_size

    def open(self, name: str) -> IO[bytes]:
        """It gives no more bytes than the archive has declared. Read it in pieces, and within `unpacking`."""
        self.admit([name])
        return self._zip.open(name)

    @contextmanager
    def unpacking(self) -> Iterator[None]:
        from zipfile import BadZipFile

        try:
            yield
        except InputError:
            raise
        except (BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError, zlib.error) as error:
            cause = f"the zip archive cannot be unpacked, and may be truncated or damaged ({error})"
            raise InputError(cause, self._file.name) from None
