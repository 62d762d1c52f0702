"""Bringing the hooks' answers up to date after a write of ours."""

from __future__ import annotations

import os
from contextlib import suppress

from strata_tui.claude.hook_settings import any_agent_has_hooks
from strata_tui.errors import StrataError
from strata_tui.hook_answers.answers import HookAnswers
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.progress import Progress, unwatched
from strata_tui.store.fast import recall_path


def refresh_hooks(loader: MemoryLoader) -> None:
    """After a write: work the answers out now, so that the next session need not wait for them."""
    workspace = loader.workspace
    with suppress(StrataError, OSError):
        if not workspace.read_only and any_agent_has_hooks(workspace):
            refresh_recall(loader)
            answers = HookAnswers(str(workspace.project.launch), workspace.places.environ)
            answers.stored.settle()
            answers.triggers()
            answers.start(is_awaited=False)


def refresh_recall(loader: MemoryLoader, progress: Progress = unwatched) -> None:
    """After any write, so that a session in any worktree is told what memory holds now."""
    workspace = loader.workspace
    project, environ = workspace.project, workspace.places.environ
    others = (root for root in project.worktrees if root != project.root and root.is_dir())
    for folder in map(str, (project.launch, *others)):
        is_first = folder == str(project.launch) and any_agent_has_hooks(workspace)
        with suppress(StrataError, OSError):
            if is_first or os.path.exists(recall_path(environ, folder, ".sqlite")):
                answers = HookAnswers(folder, environ)
                answers.stored.settle()
                answers.recall(progress=progress)
