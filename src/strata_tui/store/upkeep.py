"""Jobs on all stores at once: tidying after a kill, and bringing old ones up to date."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import names_in
from strata_tui.host.unix import is_running
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import StoreFiles, files_of
from strata_tui.store.table import CORRECTIONS, OLD_CORRECTIONS, STORES

_TEMPORARY = regex(r"\.(\d{1,10})-\w+\.tmp")


def remove_leftovers(workspace: Workspace) -> None:
    """Delete the files that `write_private` had begun when its process was killed."""
    paths = ((store, files_of(store, workspace).path) for store in STORES)
    for folder in {path if store.name.endswith("/") else path.parent for store, path in paths}:
        for name in names_in(folder):
            if (match := _TEMPORARY.fullmatch(name)) and not is_running(int(match[1])):
                with suppress(OSError):
                    os.unlink(folder / name)


def migrate(workspace: Workspace) -> None:
    """Move every project's corrections out of the cache, which may be deleted at any time.

    What cannot be moved stays, and is read where it is.
    """
    environ = workspace.places.environ
    for key in names_in(Path(OLD_CORRECTIONS.home(environ))):
        old, new = (
            StoreFiles(store, Path(store.home(environ, key), store.name))
            for store in (OLD_CORRECTIONS, CORRECTIONS)
        )
        with suppress(UnreadableError, WriteError):
            if moved := old.read(_BySession):
                held = new.read(_BySession) or _BySession({})
                new.write(_BySession(moved.sessions | held.sessions))
                old.remove()


class _BySession(Struct):
    sessions: dict[str, Any]
