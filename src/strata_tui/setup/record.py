"""What removal needs in order to put a settings file back as it was."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.setup.settings_text import Empties
from strata_tui.store.state import files_of
from strata_tui.store.table import SETUP
from strata_tui.writing.edits import Edits


class Before(Struct):
    """It holds nothing of the settings."""

    had_file: bool = True
    empties: Empties = {}
    made_folders: list[str] = []
    # What was added to git's exclude file.
    excluded: str = ""


class SetupRecord:
    """The record for one file. It is written and undone with the rest of the Plan."""

    def __init__(self, workspace: Workspace, edits: Edits, path: Path) -> None:
        self._edits, self._path = edits, path
        self._files, self._name = files_of(SETUP, workspace), f"{key_of(path)}.json"

    def begin(self, is_installed: bool, folders: Iterable[Path]) -> Before:
        """As things were at the first setup, which may have to make these folders."""
        held = self._files.read(Before, self._name) if is_installed else None
        made = [str(folder) for folder in folders if not os.path.lexists(folder)]
        return held or Before(self._edits.exists(self._path), made_folders=made)

    def keep(self, before: Before) -> None:
        self._edits.keep(self._files, before, self._name)

    def read(self) -> Before:
        return self._files.read(Before, self._name) or Before()

    def put_back(self, without_ours: str) -> bool:
        """Write the file and drop the record. True if the file was only ours, and so goes."""
        edits, before = self._edits, self.read()
        has_changed = without_ours != edits.read(self._path)
        is_spent = has_changed and not without_ours.strip() and not before.had_file
        if is_spent:
            edits.remove(self._path)
        elif has_changed:
            edits.write(self._path, without_ours)
        edits.spare_folders += map(Path, before.made_folders)
        edits.keep(self._files, None, self._name)
        return is_spent
