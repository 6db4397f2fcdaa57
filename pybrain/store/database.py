"""One SQLite connection: what makes a file a brain, its transactions, and its errors in our words."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from msgspec import msgpack

from pybrain.errors import InputTypeError, StoreError
from pybrain.store.seals import sealed, tally, unsealed

P = ParamSpec("P")
T = TypeVar("T")
Rows = Iterable[Iterable[object]]

APPLICATION_ID = int.from_bytes(b"pybr")
FORMAT_VERSION = 1

_MAGIC = b"SQLite format 3\0"
_READ, _WRITE = "BEGIN", "BEGIN IMMEDIATE"
_WAIT_SECONDS = 60
_BRIEF_WAIT_SECONDS = 1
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
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_ADVICE = "; `pybrain check` says more"
_FAULTS = sqlite3.Error, UnicodeDecodeError  # The second comes of SQLite's message about a damaged schema.
_INTERRUPTIONS = KeyboardInterrupt, SystemExit, MemoryError
"""These can strike anywhere, so what is in memory may be half changed."""
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another process has kept it locked for too long",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that its folder exists and may be written to",
    sqlite3.SQLITE_CORRUPT: f"the file is damaged{_ADVICE}",
    sqlite3.SQLITE_IOERR: "it cannot be read or written; the disk may be full or failing",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_NOTADB: "it is not a brain file",
    sqlite3.SQLITE_READONLY: "the file is read-only",
}


def is_database(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is a SQLite file. Not for a file that is open here: closing it drops POSIX locks."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


class Database:
    """Runs each piece of work alone among threads, and in one transaction among processes.

    Whoever keeps something of the file in memory adds a callback to `on_change`. It runs before any work
    that follows another connection's commit or a failed write, with True in the second case.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, read_only: bool = False) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise InputTypeError(f"a brain's path must be a str or a Path, not {type(path).__name__}")
        self.name = "the brain in memory" if path is None else os.fspath(path)
        self.on_change: list[Callable[[bool], None]] = []
        self._shared = path is not None
        self._lock = threading.RLock()
        self._running: str | None = None
        self._closed = False
        self._version = 0
        self._failed = True
        self._settings: dict[str, Any] = {}
        self._unsaved = False
        if path is not None and Path(path).is_dir():
            raise StoreError(f"{self.name}: it is a folder, not a brain file")
        exists = path is not None and Path(path).exists()
        if read_only and not exists:
            raise StoreError(f"{self.name}: there is no such file to read")
        self._file = ":memory:" if path is None else os.path.realpath(path)
        protected = exists and not all(os.access(one, os.W_OK) for one in (self._file, Path(self._file).parent))
        self.read_only = read_only or protected
        # SQLite's locks need a file beside the brain. Without one it reads unlocked, and `_glimpse` keeps watch.
        self._unlocked = self._glimpse() if protected else None
        target = f"{Path(self._file).as_uri()}?immutable=1" if self._unlocked else self._file
        try:
            self._connection = sqlite3.connect(
                target, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=bool(self._unlocked)
            )
        except sqlite3.Error as error:
            raise self._translate(error) from error
        self.execute = self._connection.execute
        self._control = self._connection.cursor().execute
        try:
            self._adopt()
        except BaseException as error:
            self._connection.close()
            if isinstance(error, _FAULTS):
                raise self._translate(error) from error
            raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._connection.close()

    def is_at(self, path: str | os.PathLike[str]) -> bool:
        return self._shared and Path(path).samefile(self._file)

    def size(self) -> int:
        """In bytes, once the journal has been written back."""
        return int(self._pragma("page_count") * self._pragma("page_size"))

    def read(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` on one snapshot of the file."""
        with self._lock:
            if self._running == _READ or not (self._running or self._shared or self._failed or self._closed):
                try:
                    return work(*args, **kwargs)
                except _INTERRUPTIONS:
                    self._failed = True
                    raise
            return self._transact(_READ, work, args, kwargs)

    def glance(self, work: Callable[..., T], *args: object) -> T:
        """`read`, for brief work that may be run twice. It needs no transaction unless somebody has committed."""
        with self._lock:
            if self._shared and not (self._running or self._failed or self._closed or self._unlocked):
                try:
                    result = work(*args)
                    if self._control("PRAGMA data_version").fetchone()[0] == self._version:
                        return result
                except _INTERRUPTIONS:
                    self._failed = True
                    raise
                except Exception:  # noqa: BLE001 (It may come of seeing two states. If not, `read` raises it again.)
                    pass
            return self.read(work, *args)

    def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` in one transaction, which is durable on return, or leaves no trace if anything raises."""
        self.require_writable()
        with self._lock:
            return self._transact(_WRITE, work, args, kwargs)

    def require_writable(self) -> None:
        if self.read_only:
            raise StoreError(f"{self.name}: it is read-only")

    def inspect(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read`, for a file that may be damaged: it then has no settings, and the transaction may end early."""
        with self._lock:
            try:
                self._control(_READ)
                with suppress(StoreError, *_FAULTS):
                    self._load_settings()
                return work(*args, **kwargs)
            finally:
                self._connection.rollback()

    def seize(self) -> None:
        """Keep every other connection out from now on."""
        self.require_writable()
        try:
            self.execute(f"PRAGMA busy_timeout = {_BRIEF_WAIT_SECONDS * 1000}")
            self._connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.Error as error:
            raise StoreError(f"{self.name}: this cannot be done while another program has it open") from error

    def overwrite_with(self, other: Database) -> None:
        try:
            other._connection.backup(self._connection)
        except sqlite3.Error as error:
            raise self._translate(error) from error

    def execute_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(statement, rows)

    def setting(self, name: str) -> Any:
        return self._settings.get(name)

    def set(self, name: str, value: object) -> None:
        self._settings[name], self._unsaved = msgpack.decode(msgpack.encode(value)), True

    def keep_tally(self, name: str, *, added: Rows = (), removed: Rows = ()) -> None:
        self.set(name, (self.setting(name) or 0) + tally(added) - tally(removed))

    def check_tally(self, name: str, rows: Rows) -> None:
        if tally(rows) != (self.setting(name) or 0):
            raise self.damaged(f"in the table {name}")

    def damaged(self, place: str) -> StoreError:
        return StoreError(f"{self.name}: the file is damaged {place}{_ADVICE}")

    def scrub(self) -> bool:
        """Rewrite the file and empty its journal, so that no deleted byte is left. False if that was blocked."""
        with self._lock:
            self.execute(f"PRAGMA busy_timeout = {_BRIEF_WAIT_SECONDS * 1000}")
            try:
                self.execute("VACUUM")
                blocked, _, _ = self.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            except sqlite3.OperationalError:
                return False
            finally:
                self.execute(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")
            return not blocked

    def _transact(self, begin: str, work: Callable[..., T], args: Sequence[Any], kwargs: dict[str, Any]) -> T:
        if self._closed:
            raise StoreError(f"{self.name}: it has been closed")
        if self._running:
            raise StoreError(f"{self.name}: it cannot be used from inside a write to it; gather the records first")
        control, committed = self._control, False
        try:
            self._running = begin
            control(begin)
            (version,) = control("PRAGMA data_version").fetchone()
            if version != self._version or self._failed:
                failed, self._failed = self._failed, True
                self._load_settings()
                for refresh in self.on_change:
                    refresh(failed)
                self._version, self._failed = version, False
            result = work(*args, **kwargs)
            if self._unsaved:
                control("UPDATE settings SET data = ?", (sealed(msgpack.encode(self._settings)),))
                self._unsaved = False
            control("COMMIT")
            committed = True
        except sqlite3.Error as error:
            raise self._translate(error) from error
        except _INTERRUPTIONS:
            self._failed = True
            raise
        finally:
            self._running = None
            if begin == _WRITE and not committed:
                self._failed = True
            if self._connection.in_transaction:
                control("ROLLBACK")
            if self._unlocked and self._unlocked != self._glimpse():
                raise StoreError(f"{self.name}: another program has begun to write to it; open it again")
        return result

    def _load_settings(self) -> None:
        rows = self.execute("SELECT data FROM settings").fetchall()
        if len(rows) != 1 or (data := unsealed(rows[0][0])) is None:
            raise self.damaged("in its settings")
        self._settings, self._unsaved = msgpack.decode(data), False

    def _glimpse(self) -> tuple[int, ...] | None:
        """What changes when somebody writes to the file, or None while somebody has it open."""
        if Path(f"{self._file}-wal").exists() or not Path(self._file).exists():
            return None
        status = Path(self._file).stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _adopt(self) -> None:
        """Make an empty file a brain, and refuse, unchanged, any file that is not one that we can read."""
        self.execute("PRAGMA synchronous = FULL")
        self.execute("PRAGMA cell_size_check = ON")
        self.execute("PRAGMA trusted_schema = OFF")
        if self._is_empty():
            if self.read_only:
                raise StoreError(f"{self.name}: it is empty, and not a brain file")
            self._use_wal()
            self.execute("BEGIN IMMEDIATE")
            if self._is_empty():
                for statement in _SCHEMA:
                    self.execute(statement)
            self.execute("COMMIT")
        if self._pragma("application_id") != APPLICATION_ID:
            raise StoreError(f"{self.name}: it is a SQLite database, but not a brain file")
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise StoreError(
                f"{self.name}: it has format version {version}, and this pybrain reads up to {FORMAT_VERSION};"
                " upgrade pybrain"
            )

    def _is_empty(self) -> bool:
        if self._pragma("schema_version") or self._pragma("application_id"):
            return False
        # SQLite takes a file of one byte for an empty database.
        if self._shared and Path(self._file).stat().st_size == 1:
            raise StoreError(f"{self.name}: it is not a brain file")
        return True

    def _use_wal(self) -> None:
        # Changing the journal mode ignores the busy timeout, and two processes may create the file at once.
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self._pragma("journal_mode = WAL")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
            else:
                return

    def _pragma(self, name: str) -> Any:
        return self.execute(f"PRAGMA {name}").fetchone()[0]

    def _translate(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return StoreError(f"{self.name}: {_CAUSES.get(code) or f'SQLite says: {error}{_ADVICE}'}")
