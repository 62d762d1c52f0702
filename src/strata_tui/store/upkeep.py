"""Removing what we keep of a project: on request, and what a killed process left behind."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from strata_tui.errors import WriteError, cause_of
from strata_tui.host.files import names_in
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import sweep_temporaries

# The folders of a project's state that hold the person's text. Marks hold none, and stay.
_TEXT = ("history", "interrupted", "quarantine", "inbox/copies", "captures", "drafts", "waiting")


def journal_folder(workspace: Workspace) -> Path:
    """There is one for all projects, because they share the vault."""
    return workspace.places.state / "journal"


def _caches(workspace: Workspace) -> list[Path]:
    # The hooks' answers are filed by launch folder, for all projects, and are quick to redo.
    return [workspace.places.cache / name for name in ("hooks", workspace.project.key)]


def remove_kept_text(workspace: Workspace) -> None:
    """Delete every copy of the project's text that our state and cache hold."""
    for folder in (*(workspace.state / name for name in _TEXT), *_caches(workspace)):
        try:
            if os.path.isdir(folder) and not os.path.islink(folder):
                shutil.rmtree(folder)
            elif os.path.lexists(folder):
                folder.unlink()
        except OSError as error:
            raise WriteError(f"{folder}: {cause_of(error)}") from error


def remove_leftovers(workspace: Workspace) -> None:
    """Delete the half-written files of ours whose writers are dead."""
    inner = (workspace.state / name for name in names_in(workspace.state) if name != "history")
    for folder in (workspace.places.state, workspace.state, *inner, *_caches(workspace)):
        sweep_temporaries(folder)
