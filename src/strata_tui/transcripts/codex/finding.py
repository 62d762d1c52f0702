"""Which rollouts are the project's. Codex files those of all projects together, by day.

Only a first line tells, so we keep the answer for each folder until the folder changes.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import short_digest
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import CODEX_ROLLOUTS
from strata_tui.transcripts.codex.files import folders_under, name_of, rollouts_in
from strata_tui.transcripts.codex.heads import head_of
from strata_tui.transcripts.codex.titles import INDEX
from strata_tui.transcripts.placing import worktree_at

# By then a new rollout has its first line.
_SETTLED_NS = 60 * 10**9


class _Survey(Struct):
    # Of Codex's folder and the worktrees, for which the answers hold.
    layout: str = ""
    # By path within Codex's folder: each folder's time when it was read, and its files of ours.
    folders: dict[str, int] = {}
    ours: dict[str, list[str]] = {}


# By cache file. The app asks every few seconds, also when it may write nothing.
_latest: dict[Path, _Survey] = {}


def watched(workspace: Workspace) -> list[Path]:
    """What changes when a session appears, is archived or gets a name."""
    home = workspace.places.codex
    return [home / INDEX, *map(Path, folders_under(home))]


def growing_files(workspace: Workspace) -> list[Path]:
    """The project's rollouts, and the file of their names."""
    return [*project_rollouts(workspace), workspace.places.codex / INDEX]


def project_rollouts(workspace: Workspace) -> list[Path]:
    """Without subagents'. Those of a worktree stay ours once it is removed."""
    home, project = workspace.places.codex, workspace.project
    files = files_of(CODEX_ROLLOUTS, workspace)
    before = _latest.get(files.path) or files.read_or(_Survey())
    roots = sorted(map(str, (*project.worktrees, *project.former)))
    now = _Survey(short_digest(ascii((home, roots)).encode(), 16))
    settled = before.folders if before.layout == now.layout else {}
    known = {name.session for held in before.ours.values() for n in held if (name := name_of(n))}
    place = cache(partial(worktree_at, project))

    def is_ours(path: Path, session: str) -> bool:
        head = None if session in known else head_of(path)
        return session in known or bool(head and not head.is_subagent and place(head.cwd))

    for folder in folders_under(home):
        key = folder.removeprefix(f"{home}/")
        with suppress(OSError):
            changed = os.stat(folder).st_mtime_ns
            if settled.get(key) == changed:
                ours = before.ours.get(key, [])
            else:
                found = rollouts_in(folder).items()
                ours = [file for file, name in found if is_ours(Path(folder, file), name.session)]
            now.ours |= {key: ours} if ours else {}
            if time.time_ns() - changed > _SETTLED_NS:
                now.folders[key] = changed
    _latest[files.path] = now
    if now != before and (now.folders or now.ours or before.ours):
        files.try_to_write(workspace, now)
    return [home / key / file for key, held in now.ours.items() for file in held]
