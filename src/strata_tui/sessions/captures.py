"""Our scanned copies of sessions, which are read, searched and closed once a transcript is gone.

A capture is two files, so that listing the sessions never reads their events.
"""

from __future__ import annotations

import os
from collections.abc import Container
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import (
    AnyEvent,
    Conversation,
    Cursor,
    Event,
    Report,
    Session,
    ToolCall,
)
from strata_tui.sessions.closed import Marks
from strata_tui.sessions.event_log import MOST_TURNS, EventLog
from strata_tui.sessions.following import Gist, with_delegated
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURE_CURSORS, CAPTURES
from strata_tui.transcripts import thinning
from strata_tui.transcripts.claude.tools import from_first_format
from strata_tui.transcripts.forgotten import forgotten_ids
from strata_tui.transcripts.readers import READERS
from strata_tui.transcripts.values import is_plausible

OUTLINE, EVENTS = ".session.json", ".events.jsonl"
# Formats 1 and 2 kept only what a close needs, as one JSON value.
EARLIER_EVENTS = ".events.json"
_LONGEST_NAME = 200


class Capture(Struct, frozen=True):
    """A session as it was when it was copied."""

    session: Session
    worktree: str
    goal: str
    # When the person last spoke or Claude last acted.
    last_work: datetime | None
    # None in formats 1 and 2.
    gist: Gist | None = None
    # Of the sensitive terms that it was scanned for.
    terms: str = ""
    # It has every event of a transcript of `session.size` bytes.
    is_whole: bool = False
    # It was migrated from one of those formats.
    is_selection: bool = False
    # The size of its log, and a digest of the name that the session had.
    log_size: int = 0
    named: str = ""

    def worktree_now(self, workspace: Workspace) -> Path:
        """The main checkout stands in for a worktree that is gone."""
        is_there = os.path.isdir(self.worktree)
        return Path(self.worktree) if is_there else workspace.project.private_root

    def holds(self, workspace: Workspace, session: Session) -> bool:
        """Whether the transcript has gained nothing since, and the log has lost nothing."""
        own = self.session.size, self.session.last_active, self.named
        is_same = own == (session.size, session.last_active, name_digest(session))
        return is_same and self.is_intact(workspace)

    def is_intact(self, workspace: Workspace) -> bool:
        return self.is_whole and log_of(workspace, self.session.id).size >= self.log_size

    def went_on_after(self, start: int, marks: Marks) -> bool:
        """Whether there is work past the byte up to which it is closed."""
        closed = self._closed_until(start, marks)
        if closed is None:
            return True
        return start < self.session.size and bool(self.last_work and self.last_work > closed)

    def conversation(
        self, workspace: Workspace, start: int, marks: Marks, seen: Container[str]
    ) -> Conversation:
        """The unclosed part. A copy has no bytes to count, so the time of the close decides."""
        log = log_of(workspace, self.session.id)
        rewound = set(self.gist.rewound if self.gist else ())
        found = [e for e in self.events(workspace, log) if e.uuid not in rewound]
        if closed := self._closed_until(start, marks):
            found = [event for event in found if event.time and event.time > closed]
        own = [
            event
            for event in found
            if not (event.by or isinstance(event, Report))
            if event.uuid not in seen and (event.copy_of or event.uuid) not in seen
        ]
        kept = thinning.within_bounds(own)
        return Conversation(
            kept,
            self.session.title,
            self.session.cwd,
            Cursor(self.session.size),
            log.damaged_lines,
            delegated=[e for e in found if e.by and isinstance(e, ToolCall) and e.is_edit],
            left_out=len(own) - len(kept),
        )

    def uuids(self, workspace: Workspace) -> set[str]:
        """The records that it is known to have held."""
        return {*self.session.last_uuids, *(e.uuid for e in self.events(workspace))} - {""}

    def events(self, workspace: Workspace, log: EventLog | None = None) -> list[Event]:
        """All that it has, rewound turns and other agents' work too."""
        files, name = files_of(CAPTURES, workspace), name_of(self.session.id, EARLIER_EVENTS)
        if self.gist:
            log = log or log_of(workspace, self.session.id)
            if events := log.events():
                return events
            raise UnreadableError(log.path, "it is damaged or missing")
        try:
            stored = files.read(dict[str, Any], name) or {}
            if stored["version"] == 1:
                return list(map(from_first_format, stored["events"]))
            delegated = msgspec.convert(stored.get("delegated", []), list[ToolCall])
            return with_delegated(msgspec.convert(stored["events"], list[AnyEvent]), delegated)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise UnreadableError(files.path / name, "it is damaged or missing") from error

    def _closed_until(self, start: int, marks: Marks) -> datetime | None:
        closes = (mark.until for mark in marks.closes if self.session.id in mark.sessions)
        return max(closes, default=None) if start else None


def name_digest(session: Session) -> str:
    """An agent may keep a session's name outside its transcript."""
    return short_digest(ascii(session.title).encode(), 8)


def name_of(session: str, ending: str) -> str:
    """An id may come from inside a transcript, and must not lead out of the folder."""
    name = session.replace("/", "%2F").replace("\0", "%00")
    is_long = len(written := ascii(name).encode()) > _LONGEST_NAME
    return (short_digest(written, 32) if is_long else name) + ending


def log_of(workspace: Workspace, session: str) -> EventLog:
    return EventLog(files_of(CAPTURES, workspace).path / name_of(session, EVENTS))


def read_capture(workspace: Workspace, session: str) -> Capture | None:
    """A damaged one counts as none. A later release's is refused."""
    held = files_of(CAPTURES, workspace).read_if_sound(Capture, name_of(session, OUTLINE))
    return held if held and _is_sound(held) else None


def _is_sound(capture: Capture) -> bool:
    """Values of the right types may still be ones that stop the listing or the index of all."""
    session, gist = capture.session, capture.gist or Gist()
    try:
        os.fsencode(f"{session.id}{session.cwd}{session.path}{capture.worktree}")
        f"{session.branch}{gist.title}{gist.request}".encode()
    except UnicodeError:
        return False
    has_zones = all(at.tzinfo for at in (session.started, session.last_active))
    is_known = session.agent in READERS and 0 <= gist.turns <= MOST_TURNS
    return has_zones and is_known and is_plausible(capture.last_work)


def captured_sessions(
    workspace: Workspace, but: Container[str] = ()
) -> tuple[dict[str, Capture], list[UnreadableError]]:
    """The captures by session id, and those that cannot be read."""
    files = files_of(CAPTURES, workspace)
    names = [name for name in files.names(OUTLINE) if name.removesuffix(OUTLINE) not in but]
    try:
        forgotten = forgotten_ids(workspace) if names else frozenset()
    except UnreadableError as error:
        return {}, [error]
    held, errors = files.read_all(Capture, names)
    for name in [name for name, capture in held.items() if not _is_sound(capture)]:
        errors.append(UnreadableError(files.path / name, "it is damaged"))
        del held[name]
    wanted = (c for c in held.values() if c.session.id not in forgotten and c.session.id not in but)
    return {capture.session.id: capture for capture in wanted}, errors


def current_capture(workspace: Workspace, session: Session) -> Capture | None:
    """One that holds all of it. Sizes cannot tell: the client adds bookkeeping at the end."""
    with suppress(UnreadableError):
        held = read_capture(workspace, session.id)
        return held if held and held.session.last_active >= session.last_active else None
    return None


def has_ended(workspace: Workspace, session: Session) -> bool:
    """Whether the client reported the session's end, and nothing was said in it since."""
    copy = current_capture(workspace, session)
    return bool(copy and copy.session.ended)


def remove_capture(workspace: Workspace, session: str) -> None:
    for ending in (OUTLINE, EVENTS, EARLIER_EVENTS):
        files_of(CAPTURES, workspace).remove(name_of(session, ending))
    files_of(CAPTURE_CURSORS, workspace).remove(name_of(session, ".json"))
