"""Listing a project's sessions, which Claude Code files by the folder that it was started in."""

from __future__ import annotations

import os
from pathlib import Path

from strata_tui.claude.outlines import Outlines, Session, read_session
from strata_tui.claude.paths import folder_name, transcript_folders, transcripts_in
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace

__all__ = ["Session", "list_sessions", "read_session", "worktree_of"]


def list_sessions(workspace: Workspace) -> tuple[list[Session], list[UnreadableError]]:
    """The sessions of all the project's worktrees, newest first, and the unreadable ones."""
    sessions, errors, outlines = [], [], Outlines(workspace)
    for folder in transcript_folders(workspace):
        for path in transcripts_in(folder):
            try:
                session = outlines.session(path)
            except UnreadableError as error:
                errors.append(error)
                continue
            if worktree_of(workspace, session):
                sessions.append(session)
    outlines.save()
    return sorted(sessions, key=lambda session: session.last_active, reverse=True), errors


def worktree_of(workspace: Workspace, session: Session) -> Path | None:
    """The worktree in which a session ran, or `None` if it is another project's."""
    project = workspace.project
    if session.cwd == str(project.root):
        return project.root
    if session.cwd and (root := project.worktree_of(Path(session.cwd))):
        return root
    # Filed under our name with a `cwd` that is gone: the project was moved with its sessions.
    if session.cwd and os.path.isdir(session.cwd):
        return None
    named = (root for root in project.worktrees if folder_name(root) == session.path.parent.name)
    return next(named, None)
