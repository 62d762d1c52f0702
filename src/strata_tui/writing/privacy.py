"""Keeping new files out of git, and saying which files git would publish."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from strata_tui.documents.text import with_line
from strata_tui.host.git import Git
from strata_tui.host.project import find_project
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Plan
from strata_tui.writing.edits import Edits


def keep_private(workspace: Workspace, edits: Edits, path: Path) -> None:
    """List a file that we create in `.git/info/exclude`, unless git tracks or ignores it."""
    project = workspace.project
    root = project.worktree_of(path.parent)
    if project.common_dir is None or root is None:
        return
    git = Git(root, workspace.places.environ)
    if git.tracks(path) or git.ignored([path]):
        return
    exclude = project.common_dir / "info" / "exclude"
    pattern = "/" + re.sub(r"([*?\[\]\\])", r"\\\1", path.relative_to(root).as_posix())
    text = edits.read(exclude)
    edits.private.add(path)
    if pattern not in text.split("\n"):
        with edits.group(""):
            edits.write(exclude, with_line(text, pattern))


def write_privately(workspace: Workspace, edits: Edits, path: Path, text: str, share: bool) -> None:
    """Write a file. A new one stays out of git, unless the person wants to share it."""
    if not (share or edits.exists(path)):
        keep_private(workspace, edits, path)
    edits.write(path, text)


def create(workspace: Workspace, edits: Edits, path: Path, text: str, share: bool) -> None:
    """Start a file, unless it exists."""
    if not edits.exists(path):
        write_privately(workspace, edits, path, text, share)
    elif share and is_hidden(workspace, path):
        edits.notice(f"Git ignores {workspace.label(path)}; git add -f shares it")


def is_hidden(workspace: Workspace, path: Path) -> bool:
    """Whether a file exists and git would not publish it."""
    return os.path.lexists(path) and not would_publish(workspace, [path])


def published(workspace: Workspace, plan: Plan) -> set[Path]:
    """The Plan's files that a commit and push would share, in whichever repository they lie."""
    paths = (change.path for change in (*plan.shown, *plan.unticked))
    return would_publish(workspace, (path for path in paths if path not in plan.private))


def would_publish(workspace: Workspace, paths: Iterable[Path]) -> set[Path]:
    """Those of the paths that lie in a repository which does not ignore them."""
    by_root: dict[Path, dict[Path, Path]] = {}
    for path in paths:
        real = Path(os.path.realpath(path.parent)) / path.name
        project = find_project(next(folder for folder in real.parents if os.path.isdir(folder)))
        if project.common_dir and project.common_dir not in real.parents:
            by_root.setdefault(project.root, {})[real] = path
    shared = set()
    for root, inside in by_root.items():
        ignored = Git(root, workspace.places.environ).ignored(inside)
        shared |= {path for real, path in inside.items() if real not in ignored}
    return shared
