"""What each session was told, so that nothing is told twice and the person can see it."""

from __future__ import annotations

import os
import sqlite3
import time

from strata_tui.store.fast import make_private
from strata_tui.store.table import RECALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from strata_tui.recall.lookup import Recollection

# `known` is what is in a session's context now. A subagent has a context of its own.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS known (id INTEGER PRIMARY KEY, context, key, UNIQUE (context, key));
CREATE TABLE IF NOT EXISTS tellings (
    id INTEGER PRIMARY KEY, at, session, moment, key, label, title, gist, path, line, why);
CREATE TABLE IF NOT EXISTS counts (key PRIMARY KEY, path, line, times, last);
PRAGMA user_version = {RECALLED.version};
COMMIT;
"""
# Parallel calls write at the same moment, for a millisecond each.
_PATIENCE_SECONDS = 0.05
_MOST_KNOWN = 50_000


class Told:
    """One transaction, for one context. Entering it raises sqlite3.Error or OSError if it must."""

    def __init__(self, path: str, session: str, agent: str = "") -> None:
        self._path, self._session = path, os.fsencode(session)
        self._context = os.fsencode(f"{session} {agent}")

    def __enter__(self) -> Told:
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
            # Recall must not stop for good because its log is damaged.
            os.unlink(self._path)
            self._open()
        return self

    def _open(self) -> None:
        make_private(os.path.dirname(self._path))
        os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
        db = self._db = sqlite3.connect(self._path, timeout=_PATIENCE_SECONDS, isolation_level=None)
        db.execute("PRAGMA synchronous = OFF")
        ((version,),) = db.execute("PRAGMA user_version")
        if version > RECALLED.version:
            raise OSError("a later release wrote it")
        if not version:
            db.executescript(_SCHEMA)
        db.execute("BEGIN IMMEDIATE")

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is None:
            self._db.execute("COMMIT")
        self._db.close()

    def knows(self, key: str) -> bool:
        asked = "SELECT 1 FROM known WHERE context = ? AND key = ?"
        return bool(self._db.execute(asked, (self._context, key)).fetchone())

    def learn(self, keys: Iterable[str]) -> None:
        rows = [(self._context, key) for key in keys]
        self._db.executemany("INSERT OR IGNORE INTO known VALUES (NULL, ?, ?)", rows)

    def begin_afresh(self) -> None:
        """At a start or a compaction, which is also when old rows go."""
        self._db.execute("DELETE FROM known WHERE context = ?", [self._context])
        for table, most in (("known", _MOST_KNOWN), ("tellings", RECALLED.most)):
            self._db.execute(
                f"DELETE FROM {table} WHERE id <= (SELECT max(id) FROM {table}) - ?", [most]
            )

    def forget(self) -> None:
        """All that the session was told, which after a compaction is its own words."""
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("DELETE FROM tellings WHERE session = ?", [self._session])

    def note(self, moment: str, each: Recollection) -> None:
        """That an item of memory was told."""
        path = os.fsencode(each.path)
        self.note_line(
            moment, each.key, each.label, each.title, each.gist, path, each.line, each.why
        )
        self._db.execute(
            "INSERT INTO counts VALUES (?1, ?2, ?3, 1, ?4) "
            "ON CONFLICT DO UPDATE SET path = ?2, line = ?3, times = times + 1, last = ?4",
            (each.key, path, each.line, time.time()),
        )

    def note_line(self, moment: str, key: str, *about: object) -> None:
        """`about` is its label, title, gist, path, line and why, as far as it has them."""
        self.learn([key])
        values = (time.time(), self._session, moment, key, *about, *[""] * (6 - len(about)))
        self._db.execute(f"INSERT INTO tellings VALUES (NULL{', ?' * len(values)})", values)


def forget_tellings(path: str, session: str) -> None:
    if not os.path.exists(path):
        return
    try:
        with Told(path, session) as told:
            told.forget()
    except sqlite3.Error:
        # The log matters less than the promise.
        os.unlink(path)


def note_start(
    path: str, session: str, in_brief: Iterable[str], is_resumed: bool, own: str
) -> None:
    """What a session knows as it starts. `own` is what it was told of itself after a compaction."""
    try:
        with Told(path, session) as told:
            if not is_resumed:
                told.begin_afresh()
            told.learn(in_brief)
            if own:
                told.note_line("compaction", "", "This session", "What its summary may lose", own)
    except (sqlite3.Error, OSError):
        # At worst, an item is told that the brief has too.
        return
