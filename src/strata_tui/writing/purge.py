"""Forgetting the text that we keep of a project, wherever we keep it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError, as_write_error
from strata_tui.host.files import markdown_files, names_in, read_bytes
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import area_of, files_of, projects_with
from strata_tui.store.table import CLOSES, CODE, HISTORY, INTERRUPTED, NOTE_COPIES, OUTLINES, STORES
from strata_tui.writing.history import PastChange, read_record


def remove_kept_text(workspace: Workspace, places: Sequence[Path]) -> None:
    """`places` hold the project's memory. Other projects read some of them too."""
    environ, project = workspace.places.environ, workspace.project
    copies = names_in(files_of(NOTE_COPIES, workspace).path)
    doomed = [area_of(store, workspace) for store in STORES if store.holds_text]
    for former in project.former:
        doomed += (Path(store.home(environ, key_of(former))) for store in (HISTORY, OUTLINES))
    for store in (store for store in STORES if store.version == CODE):
        for files in projects_with(store, workspace.places).values():
            doomed += files.path.parent.glob(f"{store.name}*")
    for files in projects_with(NOTE_COPIES, workspace.places).values():
        doomed += (files.path / name for name in copies)
    doomed += _changes_with_removed_text(workspace, places)
    for path in doomed:
        with as_write_error(path):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            elif os.path.lexists(path):
                path.unlink()
    marks = files_of(CLOSES, workspace)
    for name, mark in marks.read_all(dict[str, Any])[0].items():
        had_steps = bool(mark.get("late_steps") or mark.get("had_late_steps"))
        wordless = {"id": title_digest(str(mark.get("id", ""))), "late_steps": []}
        marks.write(mark | wordless | {"had_late_steps": had_steps}, name)


def title_digest(title: str) -> str:
    """What a purge leaves of a close's name, which is made of its goal's words."""
    return title if title[:1] in ("", "#") else f"#{short_digest(ascii(title).encode(), 12)}"


def _changes_with_removed_text(workspace: Workspace, places: Sequence[Path]) -> Iterator[Path]:
    """Other projects keep their undo, unless it holds a line that was taken out of our memory."""

    @cache
    def present() -> set[bytes]:
        return _lines_of(path for place in places for path in (place, *markdown_files(place)))

    for store in (HISTORY, INTERRUPTED):
        for files in projects_with(store, workspace.places).values():
            for folder in (files.path / name for name in names_in(files.path)):
                with suppress(UnreadableError):
                    record = read_record(folder)
                    for change in PastChange(folder, record).shown() if record else ():
                        kept = b"\n".join(filter(None, (change.before, change.after)))
                        is_ours = any(map(change.path.is_relative_to, places))
                        if is_ours and not present().issuperset(kept.splitlines()):
                            yield folder


def _lines_of(paths: Iterable[Path]) -> set[bytes]:
    lines = {b""}
    for path in paths:
        with suppress(UnreadableError):
            lines.update((read_bytes(path) or b"").splitlines())
    return lines
