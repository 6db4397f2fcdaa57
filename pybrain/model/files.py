"""Opening and replacing files in a process that has brains open.

Closing any descriptor of a file drops all the POSIX locks that the process holds on it, SQLite's too, and other
processes then write over each other. So every path that a user names is opened here, and never if SQLite has it.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Protocol, TypeAlias
from weakref import WeakSet

from pybrain.errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]

PRIVATE = 0o600
COMPANIONS = ("-wal", "-shm", "-journal")
"""SQLite's own files lie beside a database, under its name with one of these."""

_MAGIC = b"SQLite format 3\0"


class Locked(Protocol):
    path: Path | None


locked: WeakSet[Locked] = WeakSet()
"""The brain files that are open in this process."""


def source_of(path: AnyPath) -> str:
    """The name of a file's source: its resolved path, with any bytes that are not text escaped."""
    return os.path.realpath(path).encode(errors="backslashreplace").decode()


def open_bytes(path: AnyPath) -> IO[bytes]:
    if _is_locked(path):
        raise InputError("this is a file of a brain that is open; to copy a brain, export it", os.fsdecode(path))
    return Path(path).open("rb")


def is_database(path: AnyPath) -> bool:
    """Whether `path` is a SQLite database, or any file of a brain that is open here."""
    if _is_locked(path):
        return True
    if not Path(path).is_file():
        return False
    with open_bytes(path) as file:
        return file.read(len(_MAGIC)) == _MAGIC


def belongs_to_database(path: AnyPath) -> bool:
    """Whether a file at `path` is a database, or would be taken for the journal of one."""
    name = os.path.realpath(path)
    return any(name.endswith(end) and is_database(name.removesuffix(end)) for end in ("", *COMPANIONS))


@contextmanager
def replacing(path: AnyPath, mode: int) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. It is no more open than `mode`, or than what it replaces.

    Where the system allows, the draft has no name until then, so that a killed process leaves nothing behind.
    """
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device.
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(path).resolve()
    mode &= stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    with ExitStack() as stack:
        stack.callback(draft.unlink, missing_ok=True)
        nameless = _nameless(target.parent, mode)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with os.fdopen(os.open(draft, flags, mode) if nameless is None else nameless, "wb", closefd=False) as file:
            stack.callback(os.close, descriptor := file.fileno())
            yield file
        os.fsync(descriptor)
        if nameless is not None:  # Only with a `src_dir_fd` does Python ask for the link to be followed.
            os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)
        draft.replace(target)


def _nameless(folder: Path, mode: int) -> int | None:
    with suppress(AttributeError, OSError):
        if Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def _is_locked(path: AnyPath) -> bool:
    for brain in list(locked):
        for end in ("", *COMPANIONS):
            with suppress(OSError, ValueError):
                if Path(path).samefile(f"{brain.path}{end}"):
                    return True
    return False
