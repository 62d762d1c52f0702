"""Saving what a close will need, at a session's end or compaction, or later if that was missed."""

from __future__ import annotations

import os
import time
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.conversation import read_conversation
from strata_tui.claude.sessions import Session, read_session, worktree_of
from strata_tui.errors import UnreadableError
from strata_tui.inbox.snapshots import snapshot
from strata_tui.ritual.captured import MOST_KEPT, forget_oldest, keep_copy, needs_copy
from strata_tui.ritual.marks import note_first_run, read_marks
from strata_tui.ritual.pause import read_pauses, why_capture_is_off
from strata_tui.ritual.unclosed import read_backlog
from strata_tui.systems.library import Library

# Besides those that the person is reminded of, this many of the latest are worth a copy.
_LATEST = 20


def capture(library: Library, transcript: Path, ended: bool) -> None:
    """Copy one session, and Claude's notes as they are now."""
    if not _is_on(library):
        return
    # A session in which nothing was asked leaves no transcript.
    if os.path.isfile(transcript):
        session = read_session(transcript)
        _copy(library, replace(session, ended=session.ended or ended))
    snapshot(library)


def catch_up(library: Library, seconds: float, but: str = "") -> None:
    """Copy the sessions whose end was missed, newest first."""
    if not _is_on(library):
        return
    workspace, deadline = library.workspace, time.monotonic() + seconds
    marks = read_marks(workspace)
    backlog, copied = read_backlog(workspace, marks), False
    for place, each in enumerate(backlog.unclosed[:MOST_KEPT]):
        is_wanted = (each.is_due or place < _LATEST) and each.id != but and not each.captured
        if time.monotonic() > deadline:
            break
        if is_wanted and needs_copy(workspace, each.session):
            try:
                copied |= _copy(library, each.session)
            except UnreadableError:
                continue
    forget_oldest(workspace, marks)
    if backlog.latest_day:
        note_first_run(workspace, backlog.latest_day)
    if copied:
        snapshot(library)


def _is_on(library: Library) -> bool:
    return not library.workspace.read_only and not why_capture_is_off(library)


def _copy(library: Library, session: Session) -> bool:
    workspace, conversation = library.workspace, read_conversation(session.path)
    read_pauses(workspace).leave_out(conversation)
    if conversation.has_work:
        worktree = worktree_of(workspace, session) or workspace.project.root
        keep_copy(workspace, session, worktree, conversation)
    return conversation.has_work
