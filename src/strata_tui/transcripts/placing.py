"""Which of the project's worktrees a session ran in."""

from __future__ import annotations

import os
from pathlib import Path

from strata_tui.host.project import Project
from strata_tui.transcripts.spelling import respelled


def worktree_at(project: Project, cwd: str) -> Path | None:
    """The one that a recorded folder lies in, also from before the project was renamed."""
    if cwd == str(project.root):
        return project.root
    if not os.path.isabs(cwd):
        return None
    if root := project.worktree_of(respelled(Path(cwd), project.worktrees)):
        return root
    return project.private_root if any(map(Path(cwd).is_relative_to, project.former)) else None


def standing_worktree(project: Project, root: Path | None) -> Path | None:
    """Git lists a worktree that was simply deleted until it is pruned."""
    is_gone = root and root != project.root and not os.path.isdir(root)
    return project.private_root if is_gone else root
