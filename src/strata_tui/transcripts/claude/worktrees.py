"""Which transcripts are of the project's other worktrees, also once git has forgotten those.

A session's system prompt names its memory folder, and a worktree's is the main checkout's.
Where it names none, as with older clients, we know only what we saw while the worktree stood.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from strata_tui.claude.paths import folder_name, projects_folder, transcripts_in
from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import WORKTREE_SESSIONS
from strata_tui.transcripts.claude.records import HEAD_RECORDS, RecordStream

# By then a new transcript has its system prompt.
_SETTLED_NS = 60 * 10**9


class _Examined(Struct):
    # By name under `projects/`: each folder's time when it was read, and its files that are ours.
    folders: dict[str, int] = {}
    ours: dict[str, list[str]] = {}


def worktree_transcripts(workspace: Workspace, seen: Iterable[Path]) -> list[Path]:
    """Those `seen` in other worktrees, now or in an earlier run, and those that say so."""
    if not workspace.project.git_dir:
        return []
    files, parent = files_of(WORKTREE_SESSIONS, workspace), projects_folder(workspace)
    before, now = files.read_or(_Examined()), _Examined()
    ours = {parent / name / file for name, held in before.ours.items() for file in held} | {*seen}
    main = folder_name(workspace.project.main)
    for name in names_in(parent):
        # The client makes `memory` only where a project has its root.
        if name == main or os.path.isdir(f"{parent}/{name}/memory"):
            continue
        with suppress(OSError):
            changed = os.stat(f"{parent}/{name}").st_mtime_ns
            if before.folders.get(name) != changed:
                ours.update(t for t in transcripts_in(parent / name) if _uses_memory_of(main, t))
            if time.time_ns() - changed > _SETTLED_NS:
                now.folders[name] = changed
    found = sorted(filter(os.path.lexists, ours))
    for path in found:
        now.ours.setdefault(path.parent.name, []).append(path.name)
    if now != before:
        files.try_to_write(workspace, now)
    return found


def _uses_memory_of(name: str, transcript: Path) -> bool:
    with suppress(UnreadableError):
        for record in islice(RecordStream(transcript, buffer=1 << 16), HEAD_RECORDS):
            if record.attachment and record.attachment.type == "prompt_snapshot":
                return f"/projects/{name}/memory/".encode() in bytes(
                    record.attachment.system_prompt
                )
            if record.type == "assistant":
                break
    return False
