"""The full-text index of sessions. All text in it was scanned, and each passage is there once."""

from __future__ import annotations

import hashlib
import math
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import product, takewhile
from pathlib import Path

from msgspec import Struct

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.progress import Progress, unwatched
from strata_tui.model.session import Event, Session
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.search.hits import Neighbours, SessionHit
from strata_tui.search.passages import passages_of, terms_in
from strata_tui.search.spelling import TERMS_TABLE, add_terms
from strata_tui.search.turn_ranking import (
    SESSION_SHIFT,
    WHAT_BITS,
    WHATS,
    TurnSource,
    rows_of,
    sessions_that_changed,
)
from strata_tui.sessions.following import Gain, terms_digest
from strata_tui.sessions.history_feed import HistoryFeed
from strata_tui.store.cache import CacheFile
from strata_tui.store.table import TURN_INDEX
from strata_tui.transcripts.readers import worktree_of

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id UNIQUE, stamp, passages DEFAULT 0,
    has_shared DEFAULT 0, agent, branch, started, ended, turns, is_headless, title, goal, path,
    folder, rewound);
CREATE TABLE IF NOT EXISTS places (session INTEGER PRIMARY KEY, place);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, key UNIQUE, turn, uuid, time, by, text);
CREATE TABLE IF NOT EXISTS files (session, path, PRIMARY KEY (session, path)) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    text, content='', columnsize=0, tokenize="porter ascii tokenchars '+#'");
{TERMS_TABLE}
"""
# Searches wait while a batch is written.
_PASSAGES_PER_BATCH = 1_500
# A session repeats these, and each counts once in it.
_REPEATED = ("command", "error", "edit", "plan")


class _Passage(Struct, gc=False):
    key: int
    what: str
    event: Event
    text: str
    terms: list[str]


class _Addition(Struct):
    session: Session
    gain: Gain
    place: bytes | None
    # Empty until the session's last addition.
    stamp: str
    path: str
    folder: str
    branch: str
    passages: list[_Passage]


class TurnIndex:
    """One project's. Threads may share it, and are answered from what is indexed so far."""

    def __init__(self, loader: MemoryLoader) -> None:
        self.loader, workspace = loader, loader.workspace
        self.file = CacheFile(workspace, TURN_INDEX, _SCHEMA)
        self.ask = self.file.ask
        self.source = TurnSource(self.ask, workspace.project.name, str(workspace.project.root))
        self._refreshing = threading.Lock()

    def refresh(self, progress: Progress = unwatched, seconds: float = math.inf) -> HistoryFeed:
        """Add what the sessions have gained, and keep copies if the person has asked for them."""
        deadline, terms = time.monotonic() + seconds, terms_digest(self.loader.workspace)
        with self._refreshing:
            while True:
                held = self.ask("SELECT id, stamp FROM sessions")
                generation = self.file.generation
                stamps = {os.fsdecode(key): stamp or "" for key, stamp in held}
                feed = HistoryFeed(self.loader, stamps)
                # An index keeps traces of what is taken out of it, such as a term now sensitive.
                if any(stamp and not stamp.startswith(terms) for stamp in stamps.values()):
                    self.file.start_afresh()
                    continue
                if gone := stamps.keys() - feed.present:
                    self.file.run(partial(_remove_sessions, ids=gone))
                    continue
                with feed.with_workers() if seconds == math.inf else nullcontext():
                    self._fill(feed, progress, deadline)
                if generation == self.file.generation:
                    return feed

    def _fill(self, feed: HistoryFeed, progress: Progress, deadline: float) -> None:
        done, total = 0, sum(session.size for session in feed.changed)
        batch, known_terms = list[_Addition](), set[str]()
        asked = "SELECT place FROM places JOIN sessions ON number = session WHERE id = ?"
        for session in takewhile(lambda _: time.monotonic() < deadline, feed.changed):
            progress(done, total)
            done += session.size
            held = self.ask(asked, [os.fsencode(session.id)])
            for gain, place in feed.gains(session, held[0][0] if held else None):
                batch.append(self._addition(feed, session, gain, place))
                if sum(len(each.passages) + 10 for each in batch) > _PASSAGES_PER_BATCH:
                    self.file.run(partial(_add, batch=batch, known_terms=known_terms))
                    batch = []
        if batch:
            self.file.run(partial(_add, batch=batch, known_terms=known_terms))

    def _addition(
        self, feed: HistoryFeed, session: Session, gain: Gain, place: bytes | None
    ) -> _Addition:
        workspace = self.loader.workspace
        root = worktree_of(workspace, session)
        folder = str(root) if root and Path(session.cwd).is_relative_to(root) else session.cwd
        passages: dict[int, _Passage] = {}
        for event in gain.events:
            record = event.copy_of or event.uuid, event.time and event.time.timestamp()
            for what, text in passages_of(event, folder):
                within = session.first_uuid or session.id if what in _REPEATED else record
                if (key := digest_of(f"{within!a} {what} {text}")) not in passages:
                    passages[key] = _Passage(key, what, event, text, terms_in(text))
        stamp = feed.stamp_of(session) if gain.is_last else ""
        branch = scrubbed(workspace.sensitive_terms, session.branch)
        found = feed.file_of(session), folder, branch, list(passages.values())
        return _Addition(session, gain, place, stamp, *found)

    def turn_counts(self) -> dict[str, int]:
        return {
            os.fsdecode(key): turns for key, turns in self.ask("SELECT id, turns FROM sessions")
        }

    def neighbours(self, hit: SessionHit) -> Neighbours:
        """For each passage, the last words of the other side before it, and the next of either."""
        found: Neighbours = {}
        asked = (
            "SELECT id, uuid, by, text FROM passages "
            "WHERE id BETWEEN ? AND ? AND turn BETWEEN ? AND ? ORDER BY id"
        )
        held = self.ask(
            "SELECT number, rewound FROM sessions WHERE id = ?", [os.fsencode(hit.session)]
        )
        for (number, rewound), passage in product(held, hit.passages):
            before, after, is_past = None, None, False
            turns = passage.turn - 1, passage.turn + 1
            for row, uuid, by, text in self.ask(asked, [*rows_of(number), *turns]):
                what = WHATS[row % (1 << WHAT_BITS)]
                if (uuid, text) == (passage.uuid, passage.text):
                    is_past = True
                elif what not in ("prompt", "reply") or by or f"\n{uuid}\n" in rewound:
                    continue
                elif is_past:
                    after = after or (what, text)
                elif (what == "prompt") != (passage.what == "prompt"):
                    before = what, text
            found[passage] = (before, after) if is_past else (None, None)
        return found

    def sessions_that_changed(self, path: str) -> set[str]:
        numbers = sessions_that_changed(self.ask, [path])
        held = self.ask("SELECT number, id FROM sessions")
        return {os.fsdecode(key) for number, key in held if number in numbers}


def digest_of(text: str) -> int:
    """A number that SQLite can hold, for a text."""
    data = text.encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


def _add(db: sqlite3.Connection, batch: Sequence[_Addition], known_terms: set[str]) -> None:
    terms = set[str]()
    for each in batch:
        session, gist, key = each.session, each.gain.gist, os.fsencode(each.session.id)
        db.execute("INSERT OR IGNORE INTO sessions (id) VALUES (?)", [key])
        asked = "SELECT number, passages, title FROM sessions WHERE id = ?"
        number, held, title = db.execute(asked, [key]).fetchone()
        if each.gain.is_from_start and held:
            _clear(db, number)
            held, title = 0, ""
        first = number << SESSION_SHIFT
        if gist.title != (title or ""):
            _remove_passages(db, first, first)
            named = _Passage(
                digest_of(f"{key!a} {gist.title}"),
                "title",
                Event(),
                gist.title,
                terms_in(gist.title),
            )
            _insert(db, first, named, session, terms)
        added = 0
        for passage in each.passages:
            row = first | (held + added + 1) << WHAT_BITS | WHATS.index(passage.what)
            added += _insert(db, row, passage, session, terms)
        edited = ((number, passage.text) for passage in each.passages if passage.what == "edit")
        db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", edited)
        db.execute("REPLACE INTO places VALUES (?, ?)", (number, each.place))
        columns = {
            "stamp": each.stamp,
            "passages": held + added,
            "agent": session.agent,
            "branch": each.branch,
            "started": session.started.timestamp(),
            "ended": session.last_active.timestamp(),
            "turns": gist.turns,
            "is_headless": session.is_headless,
            "title": gist.title,
            "goal": gist.goal or gist.request,
            "path": os.fsencode(each.path),
            "folder": os.fsencode(each.folder),
            "rewound": "\n".join(["", *gist.rewound, ""]),
        }
        db.execute(
            f"UPDATE sessions SET {' = ?, '.join(columns)} = ?, has_shared = has_shared OR ? "
            "WHERE number = ?",
            [*columns.values(), each.gain.is_from_start and added < len(each.passages), number],
        )
    add_terms(db, terms - known_terms)
    known_terms |= terms


def _insert(
    db: sqlite3.Connection, row: int, passage: _Passage, session: Session, terms: set[str]
) -> bool:
    """Says whether it is new. A fork has its original's passages again."""
    event = passage.event
    at = (event.time or session.started).timestamp()
    values = row, passage.key, event.turn, event.uuid, at, event.by, passage.text
    if not db.execute(
        "INSERT OR IGNORE INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)", values
    ).rowcount:
        return False
    db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (row, " ".join(passage.terms)))
    terms.update(passage.terms)
    return True


def _remove_passages(db: sqlite3.Connection, first: int, last: int) -> None:
    """An index without content must be told which words they had."""
    held = db.execute("SELECT id, text FROM passages WHERE id BETWEEN ? AND ?", (first, last))
    db.executemany(
        "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)",
        [(row, " ".join(terms_in(text))) for row, text in held],
    )
    db.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", (first, last))


def _clear(db: sqlite3.Connection, number: int) -> None:
    _remove_passages(db, *rows_of(number))
    for table in ("files", "places"):
        db.execute(f"DELETE FROM {table} WHERE session = ?", [number])


def _remove_sessions(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Sessions that left passages to another are read again, in case it was one of these."""
    terms = set[str]()
    for key in map(os.fsencode, ids):
        for (number,) in db.execute("SELECT number FROM sessions WHERE id = ?", [key]).fetchall():
            held = db.execute("SELECT text FROM passages WHERE id BETWEEN ? AND ?", rows_of(number))
            terms.update(term for (text,) in held for term in terms_in(text))
            _clear(db, number)
        db.execute("DELETE FROM sessions WHERE id = ?", [key])
    # No word of theirs may stay behind.
    db.execute("INSERT INTO words (words) VALUES ('optimize')")
    unused = "NOT EXISTS (SELECT 1 FROM words WHERE words MATCH '\"' || ?1 || '\"')"
    db.executemany(f"DELETE FROM terms WHERE term = ?1 AND {unused}", zip(terms))
    db.execute("DELETE FROM places WHERE session IN (SELECT number FROM sessions WHERE has_shared)")
    db.execute("UPDATE sessions SET stamp = '', has_shared = 0 WHERE has_shared")
