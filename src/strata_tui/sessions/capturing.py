"""Whether and when sessions are captured: by a hook, or while indexing, but never in a pause."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.claude.hook_settings import any_agent_has_hooks
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.inbox.versions import snapshot
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Session
from strata_tui.sessions.captures import current_capture
from strata_tui.sessions.closed import note_first_run, read_marks
from strata_tui.sessions.copying import keep_copy
from strata_tui.sessions.following import gains_of
from strata_tui.sessions.pauses import Pauses, read_pauses, why_capture_is_off
from strata_tui.sessions.size_limit import drop_announced, dropped_ids
from strata_tui.sessions.unclosed import has_work, read_backlog
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURES, KEEPING
from strata_tui.transcripts.forgotten import forgotten_ids
from strata_tui.transcripts.readers import session_at


class _Keeping(Struct):
    since: date


def is_keeping(workspace: Workspace) -> bool:
    """Whether the person has asked for copies, here or by installing the hooks."""
    return os.path.exists(files_of(KEEPING, workspace).path) or any_agent_has_hooks(workspace)


def start_keeping(workspace: Workspace) -> None:
    workspace.refuse_if_read_only()
    if not os.path.exists(files_of(KEEPING, workspace).path):
        files_of(KEEPING, workspace).write(_Keeping(workspace.today))


def what_keeping_means(workspace: Workspace) -> str:
    """Said wherever the person starts it."""
    folder = workspace.places.abbreviate(files_of(CAPTURES, workspace).path)
    return (
        f"strata-tui keeps a compact copy of each session, with secrets masked, in {folder}. "
        "It stays when the agent deletes the transcript. strata-tui sessions forget drops one, "
        "and strata-tui history --purge all."
    )


def capture(loader: MemoryLoader, transcript: Path, ended: bool, agent: str = "claude") -> None:
    """Copy one session, and Claude's notes as they are now."""
    if not may_capture(loader):
        return
    workspace = loader.workspace
    # A session in which nothing was asked leaves no transcript.
    if os.path.isfile(transcript):
        session = session_at(transcript, agent)
        if session.id not in forgotten_ids(workspace) and has_work(session):
            ended = session.ended or ended
            keep_copy(workspace, replace(session, ended=ended), read_pauses(workspace))
    snapshot(loader)


def events_to_keep(loader: MemoryLoader, transcript: Path, agent: str) -> int:
    """A capture as far as its first slice with events, without the writing. It is for `doctor`."""
    if why_capture_is_off(loader) or not os.path.isfile(transcript):
        return 0
    # What was said in a pause is only counted here.
    gains = gains_of(loader.workspace, session_at(transcript, agent), Pauses())
    return next(filter(None, (len(gain.events) for gain in gains)), 0)


def catch_up(loader: MemoryLoader, seconds: float, but: str = "") -> None:
    """Copy the sessions that were missed: those to close first, then those next to expire."""
    if not may_capture(loader):
        return
    workspace, deadline = loader.workspace, time.monotonic() + seconds
    backlog, pauses = read_backlog(workspace, read_marks(workspace)), read_pauses(workspace)
    due = [part.session for each in backlog.due for part in (each, *each.earlier)]
    drop_announced(workspace)
    left_alone, copied = {but, *dropped_ids(workspace)}, False
    for session in (*due, *reversed(backlog.all)):
        if time.monotonic() > deadline:
            break
        if session.id not in left_alone and _is_missed(workspace, session):
            with suppress(UnreadableError):
                copied |= bool(keep_copy(workspace, session, pauses, deadline)[0])
    if backlog.latest_day:
        note_first_run(workspace, backlog.latest_day)
    if copied:
        snapshot(loader)


def _is_missed(workspace: Workspace, session: Session) -> bool:
    held = current_capture(workspace, session)
    return (
        not (held and held.is_intact(workspace))
        and os.path.isfile(session.path)
        and has_work(session)
    )


def may_capture(loader: MemoryLoader) -> bool:
    return not loader.workspace.read_only and not why_capture_is_off(loader)
