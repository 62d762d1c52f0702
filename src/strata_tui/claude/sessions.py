"""Listing a project's sessions from the two ends of each transcript."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path

from strata_tui.claude.paths import folder_name, transcript_folders
from strata_tui.claude.records import RecordStream, as_text, text_in
from strata_tui.errors import UnreadableError, cause_of
from strata_tui.host.files import names_in
from strata_tui.host.workspace import Workspace

_HEAD_RECORDS = 200
_TAIL_BYTES = 32 * 1024


@dataclass(frozen=True)
class Session:
    """A transcript. Forks of one conversation have the same `first_uuid`."""

    id: str
    path: Path
    size: int
    cwd: str
    first_uuid: str
    started: datetime
    last_active: datetime
    title: str
    ended: bool
    # Claude answered at least once, as far as the two ends show.
    has_reply: bool = False


def list_sessions(workspace: Workspace) -> tuple[list[Session], list[UnreadableError]]:
    """The sessions of all the project's worktrees, newest first, and the unreadable ones."""
    sessions, errors = [], []
    for folder in transcript_folders(workspace):
        for name in names_in(folder):
            if not name.endswith(".jsonl") or name.startswith("agent-"):
                continue
            try:
                session = read_session(folder / name)
            except UnreadableError as error:
                errors.append(error)
                continue
            if worktree_of(workspace, session):
                sessions.append(session)
    return sorted(sessions, key=lambda session: session.last_active, reverse=True), errors


def worktree_of(workspace: Workspace, session: Session) -> Path | None:
    """The worktree in which a session ran, or `None` if it is another project's."""
    project = workspace.project
    if session.cwd and (root := project.worktree_of(Path(session.cwd))):
        return root
    # Filed under our name with a `cwd` that is gone: the project was moved with its sessions.
    if session.cwd and os.path.isdir(session.cwd):
        return None
    named = (root for root in project.worktrees if folder_name(root) == session.path.parent.name)
    return next(named, None)


def read_session(path: Path) -> Session:
    """One transcript's outline."""
    try:
        status = path.stat()
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    return _read_ends(path, status.st_size, status.st_mtime)


@lru_cache(maxsize=4096)
def _read_ends(path: Path, size: int, mtime: float) -> Session:
    cwd = first_uuid = title = ""
    started = last_active = None
    for record in islice(RecordStream(path), _HEAD_RECORDS):
        cwd = cwd or as_text(record.cwd)
        if record.type in ("user", "assistant"):
            first_uuid, started = first_uuid or as_text(record.uuid), started or record.time
        if cwd and started:
            break
    ended, has_reply, window = False, False, _TAIL_BYTES
    while last_active is None and window < max(size, _TAIL_BYTES) * 8:
        for record in RecordStream(path, max(size - window, 0)):
            cwd = as_text(record.relocated_cwd) or cwd
            title = as_text(record.custom_title) or title or as_text(record.ai_title)
            if record.type in ("user", "assistant") and not record.is_meta:
                has_reply |= record.type == "assistant" and not record.is_api_error_message
                said = text_in(record.blocks())
                if not said.startswith("<local-command"):
                    ended = "<command-name>/exit<" in said
                    last_active = max(filter(None, (last_active, record.time)), default=None)
        window *= 8
    last_active = last_active or datetime.fromtimestamp(mtime).astimezone()
    started = started or last_active
    return Session(
        path.stem, path, size, cwd, first_uuid, started, last_active, title, ended, has_reply
    )
