"""The files that a session changed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from strata_tui.documents.regex import regex
from strata_tui.documents.text import one_line
from strata_tui.extract.prose import cited
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import ToolCall
from strata_tui.transcripts.spelling import respelled

_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/var/tmp/", "/dev/")
# Claude removes its own worktrees when it is done, so git no longer lists them.
_OWN_WORKTREE = regex(r"^\.claude/worktrees/[^/]+/")


def files_in(workspace: Workspace, calls: Iterable[ToolCall], launched_in: str) -> Iterator[Entry]:
    """The successful edits, relative to the project. Scratch files and Claude's are left out."""
    roots = sorted(workspace.project.worktrees, key=lambda root: -len(root.parts))
    # A transcript from another machine, or from before a move, knows the project by its `cwd`.
    roots += [Path(launched_in.replace("\\", "/"))] if launched_in else []
    seen = {""}
    for call in (call for call in calls if call.is_edit):
        written = call.path
        if written in seen:
            continue
        seen.add(written)
        path = Path(os.path.normpath(one_line(written).replace("\\", "/")))
        path = respelled(path, workspace.project.worktrees)
        root = next((root for root in roots if root in path.parents), None)
        if workspace.places.claude in path.parents or (not root and _is_scratch(path)):
            continue
        name = str(path.relative_to(root)) if root else workspace.places.abbreviate(path)
        yield cited(Part.FILES, _OWN_WORKTREE.sub("", name), call, f"a call of {call.name}", "")


def new_files_in(
    workspace: Workspace, calls: Iterable[ToolCall], launched_in: str
) -> Iterator[Entry]:
    """An action for each file that did not exist before."""
    writes = (call for call in calls if call.creates_file)
    for entry in files_in(workspace, writes, launched_in):
        yield Entry(Part.ACTIONS, f"Created {entry.text}", source=entry.source)


def _is_scratch(path: Path) -> bool:
    return str(path).startswith(_TEMPORARY) or ".claude" in path.parts
