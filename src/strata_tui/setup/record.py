"""What removal needs in order to put a settings file back as it was.

The hooks, the rails and the choice about auto memory can share a file, and go in any order. So they
share its record, which stays until the last of them has gone.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.setup.settings_text import Empties
from strata_tui.store.state import files_of
from strata_tui.store.table import SETUP
from strata_tui.writing.edits import Edits


class Before(Struct):
    """It holds nothing of the person's settings."""

    had_file: bool = True
    empties: Empties = {}
    made_folders: list[str] = []
    # What was added to git's exclude file.
    excluded: str = ""
    # The rules and keys that we added, which do not show by themselves whose they are.
    added: list[str] = []


class SetupRecord:
    """The record for one file. It is written and undone with the rest of the Plan."""

    def __init__(self, workspace: Workspace, edits: Edits, path: Path) -> None:
        self._edits, self._path = edits, path
        self._files, self._name = files_of(SETUP, workspace), f"{key_of(path)}.json"

    def begin(self, is_installed: bool, folders: Iterable[Path]) -> Before:
        """As things were at the first setup, which may have to make these folders."""
        exists = self._edits.exists(self._path)
        before = self._held(is_needed=is_installed) if exists else None
        if before is None or not (is_installed or before.added):
            before = Before(exists)
        made = (str(folder) for folder in folders if not os.path.lexists(folder))
        before.made_folders = sorted({*before.made_folders, *made}, reverse=True)
        return before

    def keep(self, before: Before) -> None:
        self._edits.keep(self._files, before, self._name)

    def read(self) -> Before:
        return self._held() or Before()

    def _held(self, is_needed: bool = True) -> Before | None:
        if (path := self._files.path / self._name) in self._edits.touched:
            data = self._edits.read_bytes(path)
            return msgspec.json.decode(data, type=Before) if data else None
        return (self._files.read if is_needed else self._files.read_if_sound)(Before, self._name)

    def put_back(self, without_ours: str, is_last: bool = True) -> bool:
        """Write the file. True if it was only ours, and so goes. The last one drops the record."""
        edits, before = self._edits, self.read()
        has_changed = without_ours != edits.read(self._path)
        is_spent = has_changed and not without_ours.strip() and not before.had_file
        if is_spent:
            edits.remove(self._path)
        elif has_changed:
            edits.write(self._path, without_ours)
        edits.spare_folders += map(Path, before.made_folders)
        if is_last:
            edits.keep(self._files, None, self._name)
        return is_spent
