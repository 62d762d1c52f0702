"""The folders under Claude Code's `projects/`, and the real folder behind each name."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from strata_tui.claude.paths import folder_name, memory_folder, projects_folder
from strata_tui.claude.sessions import Session, read_session
from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.host.workspace import Workspace


def other_memory_folders(workspace: Workspace) -> list[Path]:
    """The auto memory folders that hold something, and that a session started here never reads."""
    parent, own = projects_folder(workspace), os.path.realpath(memory_folder(workspace))
    folders = (parent / name / "memory" for name in names_in(parent))
    return [folder for folder in folders if names_in(folder) and os.path.realpath(folder) != own]


def sessions_in(folder: Path) -> Iterator[Session]:
    """The readable transcripts in one of the folders."""
    for name in names_in(folder):
        if name.endswith(".jsonl") and not name.startswith("agent-"):
            try:
                yield read_session(folder / name)
            except UnreadableError:
                continue


def origin_of(folder: Path) -> Path | None:
    """The real folder that one is named after, even if it is gone; `None` if nothing tells."""
    if existing := _existing_folder(Path("/"), folder.name):
        return existing
    launched = (Path(session.cwd) for session in sessions_in(folder) if session.cwd)
    above = (up for cwd in launched for up in (cwd, *cwd.parents))
    return next((path for path in above if folder_name(path) == folder.name), None)


def _existing_folder(parent: Path, name: str) -> Path | None:
    """A name cannot be decoded, but the folders that exist can be encoded and compared with it."""
    for child in names_in(parent):
        encoded = folder_name(f"{str(parent).rstrip('/')}/{child}")
        if encoded == name and os.path.isdir(parent / child):
            return parent / child
        if name.startswith(f"{encoded}-") and (found := _existing_folder(parent / child, name)):
            return found
    return None
