"""Saving what a close will need, at a session's end or compaction, or later if that was missed."""

from __future__ import annotations

import os
import time
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.inbox.versions import snapshot
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Session
from strata_tui.sessions.captures import forget_oldest, keep_copy, needs_copy
from strata_tui.sessions.closed import note_first_run, read_marks
from strata_tui.sessions.pause import read_pauses, why_capture_is_off
from strata_tui.sessions.unclosed import read_backlog
from strata_tui.store.table import CAPTURES
from strata_tui.transcripts.claude.sessions import read_session
from strata_tui.transcripts.readers import read_conversation, worktree_of

# Besides those that the person is reminded of, this many of the latest are worth a copy.
_LATEST = 20


def capture(loader: MemoryLoader, transcript: Path, ended: bool) -> None:
    """Copy one session, and Claude's notes as they are now."""
    if not _is_on(loader):
        return
    # A session in which nothing was asked leaves no transcript.
    if os.path.isfile(transcript):
        session = read_session(transcript)
        _copy(loader, replace(session, ended=session.ended or ended))
    snapshot(loader)


def catch_up(loader: MemoryLoader, seconds: float, but: str = "") -> None:
    """Copy the sessions whose end was missed, newest first."""
    if not _is_on(loader):
        return
    workspace, deadline = loader.workspace, time.monotonic() + seconds
    marks = read_marks(workspace)
    backlog, copied = read_backlog(workspace, marks), False
    for place, each in enumerate(backlog.unclosed[: CAPTURES.most]):
        is_wanted = (each.is_due or place < _LATEST) and each.id != but and not each.captured
        if time.monotonic() > deadline:
            break
        if is_wanted and needs_copy(workspace, each.session):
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
    read_pauses(workspace).leave_out(conversation)
    if conversation.has_work:
        worktree = worktree_of(workspace, session) or workspace.project.root
        keep_copy(workspace, session, worktree, conversation)
    return conversation.has_work
