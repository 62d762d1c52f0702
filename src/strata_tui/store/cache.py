"""SQLite files that hold what can be worked out again. Their failures never reach a caller."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import msgspec

import strata_tui
from strata_tui.host.stamps import fingerprint, stamp_of
from strata_tui.host.unix import NO_WAIT
from strata_tui.host.workspace import Workspace
from strata_tui.store.fast import quick_stamp
from strata_tui.store.state import files_of, make_private_folder
from strata_tui.store.table import Store

T = TypeVar("T")

_PATIENCE_SECONDS = 2
# A file that keeps failing, as on a full disk, is given up.
_MOST_LOSSES = 3
_MAKE_NO_CACHE = ("__pycache__", "ui")


class DamagedError(sqlite3.DatabaseError):
    """A row that SQLite returned is not what was put there."""


@cache
def _code_version() -> str:
    """Any upgrade or edit of our code empties the caches, with no number to forget to raise."""
    sources, folders = {}, [os.path.dirname(strata_tui.__file__)]
    while folders:
        for entry in os.scandir(folders.pop()):
            if not entry.is_dir():
                sources[entry.path] = stamp_of(entry.stat(follow_symlinks=False))
            elif entry.name not in _MAKE_NO_CACHE:
                folders.append(entry.path)
    return fingerprint(dict(sorted(sources.items())))


def _file_of(db: sqlite3.Connection) -> str:
    return os.fsdecode(
        db.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()[0]
    )


class CacheFile:
    """One database. Where it cannot or may not be written, a copy in memory stands in."""

    def __init__(self, workspace: Workspace, store: Store, schema: str, name: str = "") -> None:
        self._path = files_of(store, workspace).path / name
        self._read_only = workspace.read_only
        self._schema, self._version = schema, store.version
        self._context = ascii((workspace.project.main, workspace.places.home, time.tzname))
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        # Rises each time the content is lost, so that a user can tell that it must refill it.
        self.generation = self._deletions = 0
        self._inode: list[int] = []

    @property
    def path_on_disk(self) -> str:
        """Empty while a copy in memory stands in."""
        return "" if self._read_only else self.run(_file_of)

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do some work in one transaction. After a failure it is done again, on an empty cache."""
        with self._lock:
            # A purge or a forgetting has deleted it, and what it held must not be answered from.
            if self._inode and self._inode != quick_stamp(str(self._path))[2:]:
                self._drop_connection()
                self._deletions += 1
            is_failing = self.generation - self._deletions >= _MOST_LOSSES
            on_disk = () if is_failing else (self._open, self._open_afresh)
            for connect in on_disk:
                try:
                    return self._attempt(connect, work)
                except (sqlite3.Error, OSError, UnicodeError) as error:
                    self._drop_connection()
                    # Another process is filling the file: it is sound, and must be left alone.
                    if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                        break
            return self._attempt(lambda: self._prepared(self._connect(":memory:")), work)

    def ask(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        """The rows of one statement."""
        return self.run(lambda db: db.execute(statement, values).fetchall())

    def start_afresh(self) -> None:
        """Empty it, for a caller that has found a row that is not what was put there."""
        with self._lock, suppress(sqlite3.Error, OSError):
            self._drop_connection()
            self._connection = self._open_afresh()

    def _attempt(
        self, connect: Callable[[], sqlite3.Connection], work: Callable[[sqlite3.Connection], T]
    ) -> T:
        self._connection = self._connection or connect()
        with self._connection:
            return work(self._connection)

    def _drop_connection(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._inode = None, []
        self.generation += 1

    def _connect(self, address: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            address, timeout=_PATIENCE_SECONDS, check_same_thread=False, uri=True
        )
        weakref.finalize(self, connection.close)
        return connection

    def _open(self) -> sqlite3.Connection:
        if not self._read_only:
            make_private_folder(self._path.parent)
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR | NO_WAIT, 0o600))
            self._inode = quick_stamp(str(self._path))[2:]
            return self._prepared(self._connect(self._path.as_uri()))
        copy = self._connect(":memory:")
        if self._path.is_file():
            held = self._connect(f"{self._path.as_uri()}?mode=ro")
            # A backup waits for ever on a lock, and a query does not.
            held.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            held.backup(copy)
            held.close()
        return self._prepared(copy)

    def _open_afresh(self) -> sqlite3.Connection:
        if self._read_only:
            return self._prepared(self._connect(":memory:"))
        for suffix in ("", "-journal"):
            with suppress(FileNotFoundError):
                os.unlink(f"{self._path}{suffix}")
        return self._open()

    def _prepared(self, connection: sqlite3.Connection) -> sqlite3.Connection:
        version = f"{self._version or _code_version()} {self._context}"
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("PRAGMA secure_delete = ON")
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            connection.executescript(
                f"BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS made_by (version); {self._schema}"
            )
            connection.execute("INSERT INTO made_by VALUES (?)", [version])
            connection.commit()
        if connection.execute("SELECT version FROM made_by").fetchone() != (version,):
            raise DamagedError("another version made this cache")
        return connection


class BlobCache:
    """Bytes by key, read all at once."""

    _SCHEMA = "CREATE TABLE IF NOT EXISTS blobs (key BLOB PRIMARY KEY, value BLOB)"

    def __init__(self, workspace: Workspace, store: Store) -> None:
        self._file = CacheFile(workspace, store, self._SCHEMA)

    def read(self) -> dict[bytes, bytes]:
        """Everything held."""
        return self._file.run(lambda db: dict(db.execute("SELECT key, value FROM blobs")))

    def is_empty(self) -> bool:
        return not self._file.ask("SELECT 1 FROM blobs LIMIT 1")

    def read_some(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """What is held under these keys."""
        query = "SELECT key, value FROM blobs WHERE key = ?"
        return self._file.run(lambda db: dict(r for key in keys for r in db.execute(query, [key])))

    def update(self, added: Mapping[bytes, bytes], removed: Iterable[bytes] = ()) -> None:
        """Put and forget some values."""
        gone = [(key,) for key in removed]

        def work(db: sqlite3.Connection) -> None:
            db.executemany("DELETE FROM blobs WHERE key = ?", gone)
            db.executemany("REPLACE INTO blobs VALUES (?, ?)", added.items())

        if added or gone:
            self._file.run(work)


def memoised(
    workspace: Workspace, store: Store, state: str, shape: type[T], work: Callable[[], T]
) -> T:
    """`work`'s answer, which must hold no secret. It is worked out again when `state` changes."""
    cache, key = BlobCache(workspace, store), state.encode(errors="backslashreplace")
    held = cache.read()
    with suppress(KeyError, TypeError, msgspec.DecodeError):
        return msgspec.msgpack.decode(held[key], type=shape)
    answer = work()
    with suppress(UnicodeError):
        cache.update({key: msgspec.msgpack.encode(answer)}, held)
    return answer
