"""The CLAUDE.md files and rules that a session started here is given."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from strata_tui.documents.markdown import Markdown
from strata_tui.host.files import spelled, text_or_nothing
from strata_tui.host.workspace import Workspace

_PROJECT_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"`[^`]*`|(?<!\S)@((?:[^\s\\]|\\ ){1,400})")
_IMPORT_HOPS = 4


def instruction_files(workspace: Workspace) -> list[Path]:
    """The user's file, then the project's from the outermost folder in, each with its imports."""
    launch = workspace.project.launch
    user = workspace.places.claude / "CLAUDE.md"
    chain = [
        spelled(folder, name) if folder in (launch, workspace.project.root) else folder / name
        for folder in reversed((launch, *launch.parents))
        for name in _PROJECT_FILES
    ]
    found = [path for path in chain if path != user and os.path.lexists(path)]
    if not any(workspace.project.root in path.parents for path in found):
        found += [up / "AGENTS.md" for up in dict.fromkeys((workspace.project.root, launch))]
    loaded: dict[Path, None] = {}
    for path in (user, *found):
        if os.path.lexists(path):
            _load(workspace, path, loaded, _IMPORT_HOPS, anywhere=path == user)
    return list(loaded)


def _load(
    workspace: Workspace, path: Path, loaded: dict[Path, None], hops: int, anywhere: bool
) -> None:
    if path in loaded:
        return
    loaded[path] = None
    for _, target in imports_of(workspace, path) if hops else ():
        # A project's import from outside itself loads only once the person has approved it.
        approved = anywhere or workspace.project.root in Path(os.path.realpath(target)).parents
        if approved and os.path.isfile(target):
            _load(workspace, target, loaded, hops - 1, anywhere)


def imports_of(workspace: Workspace, path: Path) -> Iterator[tuple[int, Path]]:
    """Each `@path` outside code, with its line, whether or not the file exists."""
    for number, line in Markdown(text_or_nothing(path)).prose():
        for match in _IMPORT.finditer(line) if "@" in line else ():
            if match[1] and "\0" not in match[1]:
                written = match[1].replace("\\ ", " ").rstrip(".,;:)")
                yield (
                    number + 1,
                    Path(os.path.normpath(path.parent / workspace.places.expand(written))),
                )


def rule_folders(workspace: Workspace) -> list[Path]:
    """The user's rules, then the project's."""
    project = workspace.project
    own = (folder / ".claude" / "rules" for folder in (project.root, project.launch))
    return list(dict.fromkeys((workspace.places.claude / "rules", *own)))
