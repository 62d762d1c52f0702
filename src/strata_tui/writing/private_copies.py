"""Copies of the memory files that git does not track, and so may delete or overwrite unasked."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import read_bytes
from strata_tui.host.git import Git
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import PRIVATE_COPIES


class PrivateCopy(Struct, frozen=True):
    """A file as it was last seen."""

    path: Path
    worktree: Path
    data: bytes
    # Nobody has edited it since we wrote it.
    is_as_written: bool = False
    is_lost: bool = False

    @property
    def name(self) -> str:
        """Its file in the store. A lost one keeps out of the way of whatever takes its place."""
        key = os.fsencode(self.path) + (self.data if self.is_lost else b"")
        return f"{short_digest(key, 20)}.json"


def read_copies(workspace: Workspace) -> dict[str, PrivateCopy]:
    return files_of(PRIVATE_COPIES, workspace).read_all(PrivateCopy)[0]


def lost_files(workspace: Workspace) -> list[PrivateCopy]:
    """The copies of files that are gone, or that a file from git has replaced."""
    copies = read_copies(workspace).values()
    return [replace(copy, is_lost=True) for copy in copies if _is_lost(workspace, copy)]


def _is_lost(workspace: Workspace, copy: PrivateCopy) -> bool:
    try:
        now = read_bytes(copy.path)
    except UnreadableError:
        return copy.is_lost
    if now is None:
        return True
    if now == copy.data or set(copy.data.splitlines()) <= set(now.splitlines()):
        return False
    return copy.is_lost or Git(copy.worktree, workspace.places.environ).tracks(copy.path)


def keep_copies(workspace: Workspace, paths: Iterable[Path], just_written: bool = False) -> None:
    """Set aside what was lost, and copy those of the paths that are private.

    What a change of ours has `just_written` or removed is not lost.
    """
    project = workspace.project
    if workspace.read_only or project.git_dir is None:
        return
    tops = tuple(f"{root}/" for root in project.worktrees if root != workspace.places.home)
    inside = {p for p in paths if str(p).startswith(tops) and p.suffix.lower() == ".md"}
    files, held = files_of(PRIVATE_COPIES, workspace), read_copies(workspace)
    wanted = {}
    for copy in held.values():
        is_replaced = just_written and copy.path in inside and not copy.is_lost
        if not is_replaced and _is_lost(workspace, copy):
            lost = replace(copy, is_lost=True)
            wanted[lost.name] = lost
        elif not copy.is_lost:
            inside.add(copy.path)
    room = PRIVATE_COPIES.most_bytes
    for copy in sorted(_private_files(workspace, inside), key=lambda copy: len(copy.data)):
        earlier = held.get(copy.name)
        if (room := room - len(copy.data)) >= 0:
            is_same = earlier is not None and earlier.data == copy.data
            wanted[copy.name] = (
                earlier if earlier and is_same else replace(copy, is_as_written=just_written)
            )
    # A full disk must not stop the work that asked for this.
    with suppress(WriteError):
        for name, copy in wanted.items():
            if held.get(name) != copy:
                files.write(copy, name)
        for name in held.keys() - wanted.keys():
            files.remove(name)


def _private_files(workspace: Workspace, paths: Iterable[Path]) -> Iterable[PrivateCopy]:
    by_root: dict[Path, list[Path]] = {}
    for path in paths:
        if root := workspace.project.worktree_of(path.parent):
            by_root.setdefault(root, []).append(path)
    for root, own in by_root.items():
        for path in set(own) - Git(root, workspace.places.environ).tracked(own):
            with suppress(UnreadableError):
                if data := read_bytes(path):
                    yield PrivateCopy(path, root, data)
