"""When sessions are captured: at their end or a compaction, or later, but never in a pause."""

from __future__ import annotations

import os
import time
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.inbox.versions import snapshot
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Conversation, Event, Session
from strata_tui.sessions.captures import current_capture, forget_oldest, keep_copy
from strata_tui.sessions.closed import note_first_run, read_marks
from strata_tui.sessions.unclosed import read_backlog
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURES, PAUSES
from strata_tui.transcripts.readers import (
    delegated_edits,
    read_conversation,
    session_at,
    worktree_of,
)

# Besides those that the person is reminded of, this many of the latest are worth a copy.
_LATEST = 20


class Pauses(Struct):
    """Past pauses are kept, or catching up after `resume` would capture what they covered."""

    since: datetime | None = None
    past: list[tuple[datetime, datetime]] = []

    def leave_out(self, conversation: Conversation) -> None:
        """Drop what happened during a past pause."""
        kept = list(filter(self._allow, conversation.events))
        if len(kept) < len(conversation.events):
            # The title may describe the part that was left out.
            conversation.events, conversation.title = kept, ""
        conversation.delegated = list(filter(self._allow, conversation.delegated))

    def _allow(self, event: Event) -> bool:
        return not (event.time and any(start <= event.time <= end for start, end in self.past))


def read_pauses(workspace: Workspace) -> Pauses:
    """The pause in force, and the earlier ones."""
    return files_of(PAUSES, workspace).read(Pauses) or Pauses()


def set_paused(workspace: Workspace, paused: bool) -> bool:
    """Stop or restart capture. Says whether that changed anything."""
    workspace.refuse_if_read_only()
    pauses = read_pauses(workspace)
    if paused == bool(pauses.since):
        return False
    past = [*pauses.past, (pauses.since, workspace.now())] if pauses.since else pauses.past
    changed = Pauses(workspace.now() if paused else None, past[-PAUSES.most :])
    files_of(PAUSES, workspace).write(changed)
    return True


def why_capture_is_off(loader: MemoryLoader) -> str:
    """The reason, or nothing while capture is on."""
    try:
        if since := read_pauses(loader.workspace).since:
            return f"paused since {since:%Y-%m-%d %H:%M}; strata-tui resume restarts it"
    except UnreadableError as error:
        return str(error)
    return next(filter(None, (system.capture_is_off() for system in loader.systems)), "")


def capture(loader: MemoryLoader, transcript: Path, ended: bool) -> None:
    """Copy one session, and Claude's notes as they are now."""
    if not _is_on(loader):
        return
    # A session in which nothing was asked leaves no transcript.
    if os.path.isfile(transcript):
        session = session_at(transcript)
        _copy(loader, replace(session, ended=session.ended or ended))
    snapshot(loader)


def catch_up(loader: MemoryLoader, seconds: float, but: str = "") -> None:
    """Copy the sessions whose end was missed, newest first."""
    if not _is_on(loader):
        return
    workspace, deadline = loader.workspace, time.monotonic() + seconds
    marks = read_marks(workspace)
    backlog, copied = read_backlog(workspace, marks), False
    parts = [part for each in backlog.unclosed for part in (each, *each.earlier)]
    for place, each in enumerate(parts[: CAPTURES.most]):
        is_wanted = (each.is_due or place < _LATEST) and each.id != but and not each.captured
        if time.monotonic() > deadline:
            break
        if is_wanted and not current_capture(workspace, each.session):
            try:
                copied |= _copy(loader, each.session)
            except UnreadableError:
                continue
    forget_oldest(workspace, marks)
    if backlog.latest_day:
        note_first_run(workspace, backlog.latest_day)
    if copied:
        snapshot(loader)


def _is_on(loader: MemoryLoader) -> bool:
    return not loader.workspace.read_only and not why_capture_is_off(loader)


def _copy(loader: MemoryLoader, session: Session) -> bool:
    workspace, conversation = loader.workspace, read_conversation(session)
    conversation.delegated = delegated_edits(session)
    read_pauses(workspace).leave_out(conversation)
    if conversation.has_work:
        worktree = worktree_of(workspace, session) or workspace.project.root
        keep_copy(workspace, session, worktree, conversation)
    return conversation.has_work
