"""What makes a SQLite file a brain: opening one, waiting for its locks, and SQLite's errors in our words."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from msgspec import msgpack

from pybrain.errors import InputTypeError, StoreError
from pybrain.model import files
from pybrain.store.checksums import sealed

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"pybr")
FORMAT_VERSION = 2
FAULTS = sqlite3.Error, UnicodeDecodeError  # The second comes of SQLite's message about a damaged schema.

_WAIT_SECONDS = 60
_NAP_SECONDS = 0.5
"""SQLite waits no longer than this at a time, since it is deaf to Ctrl-C meanwhile."""
_JOURNAL_BYTES = 4 << 20
"""A longer journal is written back."""
_SCRUB_NAPS = 4
INPUT_TABLES = (
    "CREATE TABLE files(path TEXT, source TEXT, PRIMARY KEY (path, source)) WITHOUT ROWID",
    """CREATE TABLE receipts(
        source TEXT, kind TEXT, id TEXT, label TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (source, kind, id))
        WITHOUT ROWID""",
    "CREATE INDEX receipts_label ON receipts(label)",
)
_SCHEMA = (
    "CREATE TABLE settings(data BLOB NOT NULL)",
    f"INSERT INTO settings VALUES (x'{sealed(msgpack.encode({})).hex()}')",
    """CREATE TABLE log(
        first INTEGER PRIMARY KEY, size INTEGER NOT NULL, kinds INTEGER NOT NULL, checksum INTEGER NOT NULL,
        data BLOB NOT NULL)""",
    "CREATE INDEX log_kinds ON log(first, size, kinds)",
    """CREATE TABLE sources(
        name TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL, checksum INTEGER NOT NULL)
        WITHOUT ROWID""",
    *INPUT_TABLES,
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_ADVICE = "; `pybrain check` says more"
_SETTINGS = (
    "synchronous = FULL",
    "fullfsync = ON",
    "cell_size_check = ON",
    "trusted_schema = OFF",
    "wal_autocheckpoint = 0",  # See `BrainFile.checkpoint`.
    f"journal_size_limit = {_JOURNAL_BYTES}",
)
_opening = threading.Lock()
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another process has kept it locked for too long",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that its folder exists and may be written to",
    sqlite3.SQLITE_CORRUPT: f"the file is damaged{_ADVICE}",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "it cannot be read or written; the disk may be full or failing",
    sqlite3.SQLITE_NOTADB: "it is not a brain file",
    sqlite3.SQLITE_READONLY: "the file is read-only",
}


def code_of(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def retry_while_locked(attempt: Callable[..., T], *args: object) -> T:
    """The result of `attempt`, which is made again for up to a minute while another process has the lock."""
    deadline = None
    while True:
        try:
            return attempt(*args)
        except sqlite3.OperationalError as error:
            deadline = deadline or time.monotonic() + _WAIT_SECONDS
            if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, timeout=_NAP_SECONDS, isolation_level=None, check_same_thread=False, uri=True)


def _make_private(path: Path) -> None:
    """Create the file for its owner alone, or close an empty one to others. SQLite gives its side files the same."""
    with suppress(OSError):  # SQLite will meet the same obstacle, and report it.
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, files.PRIVATE))
        elif path.is_file() and not path.stat().st_size:
            path.chmod(files.PRIVATE)


class BrainFile:
    """An open connection to the brain at `path`, which is created if need be, or to a new one in memory."""

    def __init__(self, path: str | os.PathLike[str] | None, *, read_only: bool) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise InputTypeError(f"a brain's path must be a str or a Path, not {type(path).__name__}")
        self.name = "the brain in memory" if path is None else os.fspath(path)
        self.path = place = None if path is None else Path(os.path.realpath(path))
        if place and place.is_dir():
            raise StoreError(f"{self.name}: it is a folder, not a brain file")
        exists = place is not None and place.exists()
        if read_only and not exists:
            raise StoreError(f"{self.name}: there is no such file to read")
        protected = place is not None and exists and not all(os.access(one, os.W_OK) for one in (place, place.parent))
        self.read_only = read_only or protected
        self.unlocked = self._fingerprint() if protected else None
        """SQLite's locks need a file beside the brain. Where none can be made: the brain's fingerprint at opening."""
        self._tidies = read_only and not protected
        options = "immutable=1" if self.unlocked else "mode=ro" if self.read_only else "mode=rwc"
        try:
            with _opening:  # Making the file closes it, which must not happen once another thread has locked it.
                if place and not self.read_only:
                    _make_private(place)
                self.connection = connect(f"{place.as_uri()}?{options}" if place else ":memory:")
        except sqlite3.Error as error:
            raise self.translated(error) from error
        if place:
            files.locked.add(self)
        try:
            retry_while_locked(self._adopt)
        except BaseException as error:
            self.close()
            if isinstance(error, FAULTS):
                raise self.translated(error) from error
            raise

    def close(self) -> None:
        self.connection.close()
        if self._tidies and not self._journal_size():  # Only who may write can remove SQLite's empty side files.
            with suppress(*FAULTS), closing(self._connect_again()) as writer:
                writer.execute("PRAGMA schema_version")
        self._tidies = False
        files.locked.discard(self)

    def output_mode(self) -> int:
        """The permissions for a file that shows what this one holds."""
        if self.path is None or not self.path.exists():
            return files.PRIVATE
        status = self.path.stat()
        is_own_group = not hasattr(os, "getegid") or status.st_gid == os.getegid()
        return (status.st_mode & (0o666 if is_own_group else 0o606)) | files.PRIVATE

    def checkpoint_if_due(self) -> None:
        if self._journal_size() > _JOURNAL_BYTES:
            with suppress(sqlite3.Error):  # The commits are safe in the journal, and the next writer tries again.
                self.checkpoint()

    def checkpoint(self) -> None:
        """Write the journal back, as far as readers allow, while no one can commit.

        Before 3.51.3, SQLite can lose a commit that restarts the journal just as a checkpoint begins. Each of its own
        ways to checkpoint goes ahead beside a writer, so none is used without the write lock held by a second
        connection. The one at the last closing is safe, since it has the whole file locked.
        """
        with closing(self._connect_again()) as guard:
            guard.execute("BEGIN IMMEDIATE")
            self.pragma("wal_checkpoint(PASSIVE)")

    def empty_journal(self) -> bool:
        """Leave nothing in the journal but the file's first page. False if a reader keeps using it."""
        deadline = time.monotonic() + _SCRUB_NAPS * _NAP_SECONDS
        self.pragma("journal_size_limit = 0")
        try:
            while self.path:
                self.checkpoint()
                # The first commit after a whole checkpoint restarts the journal, and cuts it down to the limit.
                self.connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                if self._journal_size() < 2 * self.pragma("page_size"):
                    break
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.01)
        finally:
            self.pragma(f"journal_size_limit = {_JOURNAL_BYTES}")
        return True

    def pragma(self, name: str) -> Any:
        return self.connection.execute(f"PRAGMA {name}").fetchone()[0]

    def require_unchanged(self) -> None:
        """For a file that is read `unlocked`."""
        if self.unlocked != self._fingerprint():
            raise StoreError(f"{self.name}: another program has begun to write to it; open it again")

    def damaged(self, place: str) -> StoreError:
        return StoreError(f"{self.name}: the file is damaged {place}{_ADVICE}")

    def translated(self, error: Exception) -> StoreError:
        return StoreError(f"{self.name}: {_CAUSES.get(code_of(error)) or f'SQLite says: {error}{_ADVICE}'}")

    def _connect_again(self) -> sqlite3.Connection:
        assert self.path is not None
        return connect(f"{self.path.as_uri()}?mode=rw")

    def _journal_size(self) -> int:
        try:
            return Path(f"{self.path}-wal").stat().st_size if self.path else 0
        except OSError:
            return 0

    def _fingerprint(self) -> tuple[int, ...] | None:
        """What changes when somebody writes to the file, or None while somebody has it open."""
        if self.path is None or not self.path.exists() or Path(f"{self.path}-wal").exists():
            return None
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _adopt(self) -> None:
        """Make an empty file a brain, and refuse, unchanged, any file that is not one that we can read."""
        execute = self.connection.execute
        for setting in _SETTINGS:
            execute(f"PRAGMA {setting}")
        if self._is_empty():
            if self.read_only:
                raise StoreError(f"{self.name}: it is empty, and not a brain file")
            self.pragma("journal_mode = WAL")
            execute("BEGIN IMMEDIATE")
            if self._is_empty():  # Two processes may create the file at once.
                for statement in _SCHEMA:
                    execute(statement)
            execute("COMMIT")
        if self.pragma("application_id") != APPLICATION_ID:
            raise StoreError(f"{self.name}: it is a SQLite database, but not a brain file")
        if (version := self.pragma("user_version")) > FORMAT_VERSION:
            raise StoreError(
                f"{self.name}: it has format version {version}, and this pybrain reads up to {FORMAT_VERSION};"
                " upgrade pybrain"
            )
        execute("SELECT sql FROM sqlite_master").fetchall()  # A garbled name fails here, and not in some later query.

    def _is_empty(self) -> bool:
        if self.pragma("schema_version") or self.pragma("application_id"):
            return False
        if self.path and self.path.stat().st_size == 1:  # SQLite takes a file of one byte for an empty database.
            raise StoreError(f"{self.name}: it is not a brain file")
        return True
