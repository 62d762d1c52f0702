"""The folders under Claude Code's `projects/`, and the real folder behind each name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.claude.paths import (
    NAME_LIMIT,
    folder_name,
    memory_folder,
    projects_folder,
    transcripts_in,
)
from strata_tui.errors import UnreadableError
from strata_tui.host.files import markdown_files, names_in
from strata_tui.host.project import find_project
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Session


class KnownProject(Struct, frozen=True):
    """One that does not `exist` cannot be opened: it was moved, or is on another machine.

    Its path is then the one that its transcripts name or, without any, Claude Code's folder.
    """

    path: Path
    exists: bool
    sessions: int = 0
    notes: int = 0
    last_active: date | None = None


def list_projects(workspace: Workspace, also: Iterable[str] = ()) -> list[KnownProject]:
    """Last active first, gone ones last. Worktrees and subfolders count with their repository.

    `also` are the project paths that memory names elsewhere, such as in the shared vault.
    """
    parent = projects_folder(workspace)
    named = [workspace.project.root, *(workspace.places.expand(path) for path in set(also) if path)]
    found = [
        KnownProject(path, True) for path in named if path.is_absolute() and os.path.isdir(path)
    ]
    # This project's memory may be filed under a forced name, which tells nothing.
    own = {memory_folder(workspace).parent: workspace.project.main}
    folders = (parent / name for name in names_in(parent))
    read = {folder: each for folder in folders if (each := _read_folder(folder, own.get(folder)))}
    # Nor does a folder that a project's settings choose for its memory.
    if nameless := {folder for folder, each in read.items() if each.path == folder}:
        for path in dict.fromkeys(each.path for each in (*found, *read.values()) if each.exists):
            folder = memory_folder(replace(workspace, project=find_project(path))).parent
            if folder in nameless:
                nameless.remove(folder)
                read[folder] = replace(read[folder], path=path, exists=True)
    found += read.values()
    projects: dict[Path, KnownProject] = {}
    for each in found:
        project = find_project(each.path) if each.exists else None
        root = project.private_root if project else each.path
        held = projects.get(root, KnownProject(root, each.exists))
        projects[root] = replace(
            held,
            sessions=held.sessions + each.sessions,
            notes=held.notes + each.notes,
            last_active=max(filter(None, (held.last_active, each.last_active)), default=None),
        )
    by_path = sorted(projects.values(), key=lambda each: each.path)
    return sorted(by_path, key=lambda p: (p.exists, p.last_active or date.min), reverse=True)


def _read_folder(folder: Path, owner: Path | None) -> KnownProject | None:
    transcripts, memory = transcripts_in(folder), list(markdown_files(folder / "memory"))
    if not transcripts and not memory:
        return None
    # Under a forced name, or a long one hashed by an older client, only a `cwd` tells.
    told = (Path(session.cwd) for session in sessions_in(folder) if session.cwd)
    path = owner or origin_of(folder) or next(told, None)
    return KnownProject(
        path or folder,
        path is not None and os.path.isdir(path),
        len(transcripts),
        sum(note.name.lower() != "memory.md" for note in memory),
        max(filter(None, map(_changed_on, (*transcripts, *memory))), default=None),
    )


def _changed_on(path: Path) -> date | None:
    try:
        return date.fromtimestamp(path.stat().st_mtime)
    except (OSError, ValueError, OverflowError):
        return None


def other_memory_folders(workspace: Workspace) -> list[Path]:
    """The auto memory folders that hold something, and that a session started here never reads."""
    parent, own = projects_folder(workspace), os.path.realpath(memory_folder(workspace))
    folders = (parent / name / "memory" for name in names_in(parent))
    return [folder for folder in folders if names_in(folder) and os.path.realpath(folder) != own]


def sessions_in(folder: Path) -> Iterator[Session]:
    """The readable transcripts in one of the folders."""
    # Memory is read without this for the first screen.
    from strata_tui.transcripts.claude.sessions import read_untitled

    for transcript in transcripts_in(folder):
        try:
            yield read_untitled(transcript)
        except UnreadableError:
            continue


def origin_of(folder: Path) -> Path | None:
    """The real folder that one is named after, even if it is gone; `None` if nothing tells."""
    existing = _existing_folder(Path("/"), folder.name)
    launched = (Path(session.cwd) for session in sessions_in(folder) if session.cwd)
    above = (up for cwd in launched for up in (cwd, *cwd.parents))
    told = next((path for path in above if folder_name(path) == folder.name), None)
    # `my-app` and `my_app` have one name, so a transcript's word comes first.
    return told if told and os.path.isdir(told) else existing or told


def _existing_folder(parent: Path, name: str) -> Path | None:
    """A name cannot be decoded, but the folders that exist can be encoded and compared with it."""
    for child in names_in(parent):
        encoded = folder_name(f"{str(parent).rstrip('/')}/{child}")
        if encoded == name and os.path.isdir(parent / child):
            return parent / child
        may_lead_there = f"{name[:NAME_LIMIT]}-".startswith(f"{encoded[:NAME_LIMIT]}-")
        if may_lead_there and (found := _existing_folder(parent / child, name)):
            return found
    return None
