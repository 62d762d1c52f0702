"""One project on one machine: what every job is given first."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import WriteError
from strata_tui.host.config import Config, load_config, read_config
from strata_tui.host.fence import fence_in, unfence
from strata_tui.host.files import as_stored, name_key
from strata_tui.host.git import Git
from strata_tui.host.places import NotedVariables, Places
from strata_tui.host.project import Project, find_project


def local_time() -> datetime:
    return datetime.now().astimezone()


class Workspace(Struct, frozen=True):
    """The project, the folders, the settings and the clock."""

    project: Project
    places: Places
    config: Config
    read_only: bool = False
    now: Callable[[], datetime] = local_time
    # The person has asked, by a flag, for links out of the project to be followed.
    follows_links: bool = False

    def fence(self) -> None:
        """Have every reading refuse the project's committed links that lead out of it."""
        project = self.project
        # In a home folder under git, the links are the person's own.
        roots = tuple(root for root in project.worktrees if root != self.places.home)
        if self.follows_links:
            unfence(roots)
        elif project.git_dir:
            fence_in(roots, project.git_dir, self.places.environ)

    @property
    def today(self) -> date:
        return self.now().date()

    @property
    def sensitive_terms(self) -> tuple[str, ...]:
        """The words that the scan treats like secrets."""
        return self.config.sensitive_terms

    @property
    def is_demo(self) -> bool:
        """Whether this is the sample project, whose answers of Claude's are prepared ones."""
        return bool(self.places.environ.get("STRATA_TUI_DEMO"))

    @property
    def git(self) -> Git:
        return Git(self.project.root, self.places.environ)

    def refuse_if_read_only(self) -> None:
        """Raise a WriteError if the person has switched writing off."""
        if self.read_only:
            raise WriteError("started with --read-only, so nothing can be written")

    def label(self, path: Path) -> str:
        """A path as short as it can be for someone in this project."""
        root = self.project.root
        if root in path.parents and root != self.places.home:
            return str(path.relative_to(root))
        return self.places.abbreviate(path)

    def owns(self, name: str, path: str) -> bool:
        """Whether something marked with a project's name, and perhaps its path, belongs here.

        A path that no longer exists is a project that moved, or lives on another machine.
        """
        if path:
            folder = as_stored(self.places.expand(path))
            is_ours = folder in (self.project.main, *self.project.former)
            if is_ours or os.path.isdir(folder):
                return is_ours
        folders = (*self.project.worktrees, *self.project.former)
        names = {self.project.name, *(folder.name for folder in folders)}
        return not name or name_key(name) in set(map(name_key, names))


def open_workspace(
    folder: Path,
    environ: Mapping[str, str] | None = None,
    read_only: bool = False,
    follows_links: bool = False,
    forgives_config: bool = False,
) -> Workspace:
    """Find the project around a folder and read the settings."""
    places = Places(NotedVariables(os.environ if environ is None else environ))
    project, path = find_project(folder), places.config_file
    config = read_config(path)[0] if forgives_config else load_config(path)
    workspace = Workspace(project, places, config, read_only, follows_links=follows_links)
    workspace.fence()
    return workspace
