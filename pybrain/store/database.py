"""Transactions on a brain's file, and the settings that are saved with each."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, ParamSpec, TypeVar

from msgspec import msgpack

from pybrain.errors import StoreError
from pybrain.store.checksums import sealed, tally, unsealed
from pybrain.store.file import FAULTS, BrainFile, code_of, connect, retry_while_locked

P = ParamSpec("P")
T = TypeVar("T")
Rows = Iterable[Iterable[object]]

_READ, _WRITE = "BEGIN", "BEGIN IMMEDIATE"
_VERSION = "PRAGMA data_version"
_INTERRUPTIONS = KeyboardInterrupt, SystemExit, MemoryError
"""These can strike anywhere, so what is in memory may be half changed."""


class Database:
    """Runs each piece of work alone among threads, and in one transaction among processes.

    Whoever keeps something of the file in memory gives a callback to `watch`. That is called before the next
    work: with False after another connection's commit, and with True after a failed write or an interruption.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, read_only: bool = False) -> None:
        self._file = file = BrainFile(path, read_only=read_only)
        self.name, self.read_only, self.damaged = file.name, file.read_only, file.damaged
        self.output_mode = file.output_mode
        self._watchers: list[Callable[[bool], None]] = []
        self._connection = file.connection
        self._control = file.connection.cursor().execute
        self.is_shared = path is not None
        self.lock = threading.RLock()
        self._running: str | None = None
        self._closed = False
        self._version = 0
        self._failed = True
        self._settings: dict[str, Any] = {}
        self._unsaved = False
        self._preparations: list[Callable[[], None]] = []
        self._copied: int | None = None
        """The file's version when it was last copied."""

    def watch(self, refresh: Callable[[bool], None]) -> None:
        self._watchers.append(refresh)
        self._failed = True

    @property
    def is_reading(self) -> bool:
        return self._running == _READ

    def close(self) -> None:
        with self.lock:
            self._closed = self._failed = True
            self._connection.close()
            self._file.close()

    def execute(self, statement: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
        return self._connection.execute(statement, parameters)

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(statement, rows)

    def format_version(self) -> int:
        return int(self.execute("PRAGMA user_version").fetchone()[0])

    def size(self) -> int:
        """In bytes, once the journal has been written back."""
        return int(self._file.pragma("page_count") * self._file.pragma("page_size"))

    # Transactions

    def read(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` on one snapshot of the file."""
        with self.lock:
            if self._running == _READ or not (self._running or self.is_shared or self._failed):
                try:
                    return work(*args, **kwargs)
                except _INTERRUPTIONS:
                    self._failed = True
                    raise
            return self._transact(_READ, work, args, kwargs)

    def optimistic_read(self, work: Callable[..., T], *args: object) -> T:
        """`read`, for brief work that may be run twice. It needs no transaction unless somebody has committed."""
        with self.lock:
            if self.is_shared and not (self._running or self._failed or self._file.unlocked or self._preparations):
                try:
                    result = work(*args)
                    if self._control(_VERSION).fetchone()[0] == self._version:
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
        with self.lock:
            result = self._transact(_WRITE, work, args, kwargs)
            self._file.checkpoint_if_due()
            return result

    @contextmanager
    def only_reading(self) -> Iterator[None]:
        """Inside a write, let the block call `read`, which is otherwise refused there."""
        self._running = _READ
        try:
            yield
        finally:
            self._running = _WRITE

    def prepare(self, work: Callable[[], None]) -> None:
        """`write`, for work without which the file cannot be read.

        A read-only file stays as it is. The work is then done on a private copy, which is read from now on, and is
        made and prepared again whenever the file has changed.
        """
        if not self.read_only:
            self.write(work)
            return
        if not self._preparations:
            self._connection = connect("")
            self._control = self._connection.cursor().execute
        self._preparations.append(work)
        self._copied = None
        self.read(lambda: None)

    def inspect(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read`, for a file that may be damaged: it then has no settings, and the transaction may end early."""
        with self.lock:
            try:
                self._begin(_READ)
                with suppress(StoreError, *FAULTS):
                    self._load_settings()
                return work(*args, **kwargs)
            except sqlite3.Error as error:
                raise self._file.translated(error) from error
            finally:
                self._connection.rollback()

    def require_writable(self) -> None:
        if self.read_only:
            raise StoreError(f"{self.name}: it is read-only")

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C stop a long statement. Python sees the signal in the callback, and SQLite then gives up."""
        self._connection.set_progress_handler(lambda: None, 10_000)
        try:
            yield
        except sqlite3.OperationalError as error:
            if code_of(error) == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            raise
        finally:
            self._connection.set_progress_handler(None, 0)

    # Settings, for work in a transaction

    def setting(self, name: str) -> Any:
        return self._settings.get(name)

    def set(self, name: str, value: object) -> None:
        self._settings[name], self._unsaved = msgpack.decode(msgpack.encode(value)), True

    def keep_tally(self, table: str, *, added: Rows = (), removed: Rows = ()) -> None:
        self.set(table, (self.setting(table) or 0) + tally(added) - tally(removed))

    def check_tally(self, table: str, rows: Rows) -> None:
        if tally(rows) != (self.setting(table) or 0):
            raise self.damaged(f"in the table {table}")

    # Tables of derived data, for work in a transaction

    def recreate(self, table: str, columns: str) -> None:
        self.execute(f"DROP TABLE IF EXISTS {table}")
        self.execute(f"CREATE TABLE {table}({columns})")
        self.set(table, 0)

    def unsealed(self, cell: object, *key: object) -> bytes:
        self.require((data := unsealed(cell, *key)) is not None)
        return data or b""

    def require(self, sound: bool) -> None:
        if not sound:
            raise self.damaged("in data derived from the log")

    # The whole file, between transactions

    def scrub(self) -> bool:
        """Rewrite the file and empty its journal, so that no deleted byte is left. False if that was blocked."""
        with self.lock:
            try:
                with self.interruptible():
                    self.execute("VACUUM")
                return self._file.empty_journal()
            except sqlite3.OperationalError:
                return False
            except sqlite3.Error as error:
                raise self._file.translated(error) from error

    def lock_exclusively(self) -> None:
        """Keep every other connection out from now on."""
        self.require_writable()
        try:
            self._connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.Error as error:
            raise StoreError(f"{self.name}: this cannot be done while another program has it open") from error

    def overwrite_with(self, other: Database) -> None:
        try:
            other._connection.backup(self._connection, pages=1024, progress=lambda *_: None)  # That heeds Ctrl-C.
        except sqlite3.Error as error:
            raise self._file.translated(error) from error

    def _transact(self, begin: str, work: Callable[..., T], args: Sequence[Any], kwargs: dict[str, Any]) -> T:
        if self._closed:
            raise StoreError(f"{self.name}: it has been closed")
        if self._running:
            raise StoreError(f"{self.name}: it cannot be used from inside a write to it; gather the records first")
        committed = False
        try:
            if self._preparations and begin == _READ:
                self._copy_if_changed()
            self._running = begin
            if (version := self._begin(begin)) != self._version or self._failed:
                failed, self._failed = self._failed, True
                self._load_settings()
                for refresh in self._watchers:
                    refresh(failed)
                self._version, self._failed = version, False
            result = work(*args, **kwargs)
            if self._unsaved:
                self._control("UPDATE settings SET data = ?", (sealed(msgpack.encode(self._settings)),))
                self._unsaved = False
            self._control("COMMIT")
            committed = True
        except sqlite3.Error as error:
            raise self._file.translated(error) from error
        except _INTERRUPTIONS:
            self._failed = True
            raise
        finally:
            self._running = None
            if begin == _WRITE and not committed:
                self._failed = True
            elif not committed:
                with suppress(sqlite3.Error):  # What a read has put in temporary tables stays, as its view expects.
                    self._connection.commit()
            self._connection.rollback()
            if self._file.unlocked:
                self._file.require_unchanged()
        return result

    def _copy_if_changed(self) -> None:
        if (version := retry_while_locked(self._file.pragma, "data_version")) != self._copied:
            self._file.connection.backup(self._connection)
            self._failed = True
            for work in self._preparations:
                self._transact(_WRITE, work, (), {})
            self._copied = version

    def _begin(self, begin: str) -> int:
        """Returns a number that changes with every other connection's commit."""
        retry_while_locked(self._control, begin)
        version: int = retry_while_locked(self._control, _VERSION).fetchone()[0]
        return version

    def _load_settings(self) -> None:
        rows = self.execute("SELECT data FROM settings").fetchall()
        if len(rows) != 1 or (data := unsealed(rows[0][0])) is None:
            raise self.damaged("in its settings")
        self._settings, self._unsaved = msgpack.decode(data), False
