"""The files that decide where a project's memory is, for answers that are worked out ahead."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from strata_tui.claude.settings import managed_drop_ins, read_settings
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
