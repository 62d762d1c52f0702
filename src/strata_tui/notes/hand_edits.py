"""Entering in our history what the person changed in their editor."""

from __future__ import annotations

import os
from pathlib import Path

from strata_tui.host.files import read_bytes
from strata_tui.inbox.own_edits import accept_edit_by_hand
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.plan import Change
from strata_tui.writing.proposal import propose
from strata_tui.writing.writer import Receipt, enter_made_change


class HandEdit:
    """Made before the editor starts. That works on the file itself, so nothing can be lost."""

    def __init__(self, loader: MemoryLoader, path: Path) -> None:
        self._loader, self._path, self._before = loader, path, read_bytes(path)
        self._status = None if self._before is None else os.stat(path)

    def finish(self) -> Receipt | None:
        """`None` if the file is as it was."""
        loader, path, status = self._loader, self._path, self._status
        if (after := read_bytes(path)) == self._before:
            return None
        mtime_ns, mode = (status.st_mtime_ns, status.st_mode & 0o7777) if status else (None, None)
        made = Change(path, self._before, after, mtime_ns=mtime_ns, mode=mode)
        reviews = propose(f"Edit {path.name}", lambda e: accept_edit_by_hand(loader, e, made))
        return enter_made_change(loader.workspace, reviews, made)
