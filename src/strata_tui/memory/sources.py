"""The files that decide where a project's memory is, for answers that are worked out ahead."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from strata_tui.claude.settings import managed_drop_ins, read_settings
from strata_tui.errors import UnreadableError
from strata_tui.host.fence import refuse_outward_link
from strata_tui.host.workspace import Workspace


def settings_sources(workspace: Workspace) -> Iterator[Path]:
    """Those that are missing count too: they may be written next."""
    project, settings = workspace.project, read_settings(workspace)
    # An upgrade replaces this file.
    yield from (Path(__file__), workspace.places.config_file, managed_drop_ins(workspace.places))
    if project.common_dir:
        yield project.common_dir / "worktrees"
    yield from (folder / ".git/HEAD" for folder in (project.launch, project.root))
    yield from (folder / ".strataignore" for folder in (project.launch, project.root))
    yield from (path for path, _ in settings.layers)
    yield from (error.path for error in settings.errors)


def with_folders(path: Path) -> Iterator[Path]:
    """A path, and the folders under it."""
    yield path
    pending, visited = [path], {os.path.realpath(path)}
    while pending:
        with suppress(OSError, UnreadableError), os.scandir(folder := pending.pop()) as listing:
            refuse_outward_link(folder)
            for entry in listing:
                if entry.name[0] != "." and entry.is_dir():
                    real = os.path.realpath(entry)
                    if real not in visited:
                        visited.add(real)
                        pending.append(Path(entry))
                        yield Path(entry)
