"""The instructions, rules and imports that the client gives a new session, in its order."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from strata_tui.claude.client_state import read_client_state
from strata_tui.claude.excludes import Excludes
from strata_tui.claude.instructions import (
    AGENTS_NAMES,
    BOTH_KINDS,
    IMPORT_HOPS,
    claude_names,
    imports_of,
    is_importable,
    is_outer_copy,
    sent_lines,
)
from strata_tui.claude.settings import managed_folder, read_settings
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.host.files import form_key, names_in, text_or_nothing
from strata_tui.host.workspace import Workspace

_MOST_BYTES = 4 << 20


class Given(NamedTuple):
    """A file. With `text`, a settings file of which only that is given."""

    path: Path
    text: str | None = None


class LeftOut(Enum):
    """Why a file that is there does not load, to follow its name."""

    OUTSIDE = "lies outside the launch folder, so it loads only once you approve it"
    EXCLUDED = "matches claudeMdExcludes, so it does not load"
    SCOPED = "has paths:, so it loads only once a matching file is touched"
    TOO_DEEP = f"is more than {IMPORT_HOPS} imports deep, so it does not load"
    TOO_LARGE = f"is larger than {_MOST_BYTES >> 20} MiB, so it does not load"
    NOT_TEXT = "has an extension that Claude Code does not import, so it does not load"


class _Owner(Enum):
    ORGANISATION = auto()
    USER = auto()
    PROJECT = auto()


class SessionStart:
    """What is `given`, and what is `left_out`. Names count as the file system matches them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._settings = workspace, read_settings(workspace)
        self._excludes = Excludes(self._settings)
        self._seen: set[Path] = set()
        self.left_out: dict[Path, LeftOut] = {}
        self.given = [] if self._settings.files_switched_off_by else list(self._all())

    def _all(self) -> Iterator[Given]:
        settings, places = self._settings, self._workspace.places
        managed = managed_folder(places)
        yield from map(Given, self._file(managed / "CLAUDE.md", _Owner.ORGANISATION))
        if inline := settings.find("claudeMd", among=settings.managed):
            yield Given(*inline)
        yield from map(Given, self._rules(managed / ".claude/rules", _Owner.ORGANISATION))
        if settings.instruction_mode != "managed-only":
            yield from map(Given, self._file(places.claude / "CLAUDE.md", _Owner.USER))
            yield from map(Given, self._rules(places.claude / "rules", _Owner.USER))
            yield from map(Given, self._project_files())

    def _project_files(self) -> Iterator[Path]:
        project, mode = self._workspace.project, self._settings.instruction_mode
        folders: dict[Path, list[Path]] = {}
        own: list[Path] = []
        for folder in reversed((project.launch, *project.launch.parents)):
            found = folders[folder] = []
            for path in (folder / name for name in claude_names(project, folder)):
                if path.name == "rules":
                    found += self._rules(path, _Owner.PROJECT)
                elif files := list(self._file(path, _Owner.PROJECT)):
                    found += files
                    own.append(path)
        texts = set(map(_sent_text, own)) - {""}
        takes_agents = mode == BOTH_KINDS or (mode != "claude-md" and not texts)
        for folder, found in folders.items():
            yield from found
            for name in AGENTS_NAMES if takes_agents and not is_outer_copy(project, folder) else ():
                if _sent_text(folder / name) not in texts:
                    yield from self._file(folder / name, _Owner.PROJECT)

    def _rules(self, folder: Path, owner: _Owner) -> Iterator[Path]:
        for rule in _rule_files(folder, set()):
            real = _resolved(rule)
            if real != rule and (self._is_outside(real, owner) or self._is_excluded(real, owner)):
                continue
            # A rule and each of its imports go by their own `paths:`.
            for path in self._file(rule, owner):
                if _always_applies(path):
                    yield path
                else:
                    self.left_out[path] = LeftOut.SCOPED

    def _file(self, path: Path, owner: _Owner, depth: int = 0) -> Iterable[Path]:
        """The file, followed by its imports."""
        if not os.path.isfile(path) or (real := _resolved(path)) in self._seen:
            return
        if obstacle := self._obstacle(path, real, owner, depth):
            self.left_out[path] = obstacle
            return
        self._seen.add(real)
        yield path
        for found in imports_of(self._workspace, path):
            yield from self._file(found.target, owner, depth + 1)

    def _obstacle(self, path: Path, real: Path, owner: _Owner, depth: int) -> LeftOut | None:
        if self._is_excluded(path, owner):
            return LeftOut.EXCLUDED
        if not is_importable(path):
            return LeftOut.NOT_TEXT
        if depth > IMPORT_HOPS:
            return LeftOut.TOO_DEEP
        if depth and self._is_outside(real, owner):
            return LeftOut.OUTSIDE
        return LeftOut.TOO_LARGE if os.path.getsize(path) > _MOST_BYTES else None

    def _is_excluded(self, path: Path, owner: _Owner) -> bool:
        return owner is not _Owner.ORGANISATION and path in self._excludes

    def _is_outside(self, real: Path, owner: _Owner) -> bool:
        """Whether a file needs an approval that the person has not given."""
        project = self._workspace.project
        if owner is _Owner.USER or project.launch in real.parents:
            return False
        approved = read_client_state(self._workspace.places).approved_projects
        return form_key(str(project.client_root)) not in approved


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _sent_text(path: Path) -> str:
    return "\n".join(line for _, line in sent_lines(text_or_nothing(path)))


def _rule_files(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Unlike our own listings, the client's takes hidden names and only a lower-case `.md`."""
    if not (names := names_in(folder)) or (real := _resolved(folder)) in visited:
        return
    visited.add(real)
    yield from (folder / name for name in names if name.endswith(".md"))
    for name in names:
        yield from _rule_files(folder / name, visited)


def _always_applies(rule: Path) -> bool:
    paths = read_frontmatter(text_or_nothing(rule).split("\n")).get_list("paths")
    return {pattern.removesuffix("/**") for pattern in paths} <= {"", "**"}
