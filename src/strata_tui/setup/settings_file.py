"""One of Claude Code's settings files, as a Plan adds to it and takes ours out again."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from strata_tui.claude.hook_settings import EVENTS, our_handlers
from strata_tui.host.workspace import Workspace
from strata_tui.setup.record import Before, SetupRecord
from strata_tui.setup.settings_text import check_settings, values_in
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import write_privately


def settings_path(workspace: Workspace, for_project: bool) -> Path:
    """A project's file is the local one: what is chosen here is not the team's."""
    if for_project:
        return workspace.project.private_root / ".claude" / "settings.local.json"
    return workspace.places.claude / "settings.json"


class SettingsFile:
    """A file that we could not edit safely is refused at once."""

    def __init__(self, workspace: Workspace, edits: Edits, for_project: bool) -> None:
        self._workspace, self._edits, self._for_project = workspace, edits, for_project
        self.path = settings_path(workspace, for_project)
        self.text = edits.read(self.path)
        check_settings(self.path, self.text, EVENTS)
        self.record = SetupRecord(workspace, edits, self.path)

    def begin(self, folders: Iterable[Path] = ()) -> Before:
        """The record to add to, before this file or others in `folders` are written."""
        own = [self.path.parent] * self._for_project
        return self.record.begin(_has_hooks(self.text), [*folders, *own])

    def write(self, before: Before, text: str, beside: Path | None = None) -> None:
        """Write it, or a file `beside` it. In a project, a new one stays out of git."""
        path, excluded = beside or self.path, self._excluded()
        write_privately(self._workspace, self._edits, path, text, share=not self._for_project)
        before.excluded += self._excluded().removeprefix(excluded)
        self.record.keep(before)

    def put_back(self, before: Before, text: str) -> None:
        """Write it without something of ours, which `before` no longer lists."""
        self.record.keep(before)
        is_last = not (before.added or _has_hooks(text))
        is_spent = self.record.put_back(text, is_last)
        # Local settings that the client has added to since must stay out of git.
        is_free = is_last and (is_spent or before.had_file)
        if is_free and before.excluded and (path := self._exclude_file()):
            self._edits.write(path, _without(self._excluded(), before.excluded))

    def _exclude_file(self) -> Path | None:
        common = self._workspace.project.common_dir
        return common / "info" / "exclude" if common else None

    def _excluded(self) -> str:
        return self._edits.read(path) if (path := self._exclude_file()) else ""


def _has_hooks(text: str) -> bool:
    return any(our_handlers(values_in(text)))


def _without(excluded: str, ours: str) -> str:
    """Other lines may have come between ours."""
    if excluded.endswith(ours):
        return excluded.removesuffix(ours)
    own = set(filter(None, ours.split("\n")))
    return "\n".join(line for line in excluded.split("\n") if line not in own)
