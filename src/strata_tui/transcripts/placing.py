"""Which of the project's worktrees a recorded path lies in."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from strata_tui.host.files import form_key
from strata_tui.host.project import Project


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


def respelled(path: Path, roots: Iterable[Path]) -> Path:
    """With its root spelled as we have it. On macOS, composed and decomposed names are one."""
    for root in () if str(path).isascii() else roots:
        start, rest = Path(*path.parts[: len(root.parts)]), path.parts[len(root.parts) :]
        if (
            start != root
            and form_key(str(start)) == form_key(str(root))
            and not _is_another(start, root)
        ):
            return root.joinpath(*rest)
    return path


def _is_another(folder: Path, root: Path) -> bool:
    """On Linux both can exist."""
    try:
        return not os.path.samefile(folder, root)
    except (OSError, ValueError):
        return False
