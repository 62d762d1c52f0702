"""Which sessions are closed. Each close leaves one small file, so an undo takes back its own."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import names_in
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import (
    NewerFormatError,
    encode_state,
    read_each,
    read_state,
    write_state,
)
from strata_tui.writing.edits import Edits


class Mark(Struct):
    """One close. A close that only skips sessions has no `id`."""

    worktree: str
    at: datetime
    # When the closed work ended.
    until: datetime
    id: str = ""
    # Each session, with the byte of its transcript up to which it is closed.
    sessions: dict[str, int] = {}
    skipped: list[str] = []
    commits: list[str] = []
    # The commit that was checked out. What leads up to it is not new work for the next close.
    head: str = ""
    # Digests of what was written, with and without the sessions, to know the same work again.
    fingerprint: str = ""
    content: str = ""
    # A late close leaves the handoff alone, so the steps that the person added wait here.
    is_late: bool = False
    late_steps: list[str] = []

    def __post_init__(self) -> None:
        if self.at.tzinfo is None or self.until.tzinfo is None:
            raise ValueError("a moment without a time zone cannot be compared")


class Marks(Struct, frozen=True, dict=True):
    """All of a project's closes, oldest first."""

    closes: tuple[Mark, ...]
    # Unclosed sessions from before this day are not nagged about.
    nag_from: date | None
    errors: tuple[UnreadableError, ...]

    @cached_property
    def closed_up_to(self) -> dict[str, int]:
        """Each closed session's offset."""
        offsets: dict[str, int] = {}
        for mark in self.closes:
            for session, offset in mark.sessions.items():
                offsets[session] = max(offset, offsets.get(session, 0))
        return offsets

    @cached_property
    def skipped(self) -> frozenset[str]:
        """The sessions that are never offered again."""
        return frozenset(session for mark in self.closes for session in mark.skipped)

    def of_worktree(self, workspace: Workspace) -> list[Mark]:
        """The closes of this worktree that wrote something."""
        return [m for m in self.closes if m.id and m.worktree == str(workspace.project.root)]


def read_marks(workspace: Workspace) -> Marks:
    """A damaged mark is reported, and its sessions are offered again."""
    closes, errors = read_each(workspace.state / "closes", Mark)
    if newer := [error for error in errors if isinstance(error, NewerFormatError)]:
        raise newer[0]
    nag_from = None
    with suppress(UnreadableError, KeyError, TypeError, ValueError):
        first_run = read_state(workspace.state / "first-run.json")
        nag_from = date.fromisoformat(first_run["nag_from"]) if first_run else None
    return Marks(tuple(closes.values()), nag_from, tuple(errors))


def add_mark(workspace: Workspace, edits: Edits, mark: Mark) -> None:
    """Write a mark with the rest of a close. Its name sorts after those before it."""
    data, folder = encode_state(msgspec.to_builtins(mark)), workspace.state / "closes"
    numbers = [int(name[:6]) for name in names_in(folder) if name[:6].isdecimal()]
    name = f"{max(numbers, default=0) + 1:06}-{hashlib.sha256(data).hexdigest()[:8]}.json"
    edits.write_state(folder / name, data)


def saved_path(workspace: Workspace) -> Path:
    """Where this worktree's unfinished close is kept."""
    return workspace.state / "drafts" / f"{key_of(workspace.project.root)}.json"


def note_first_run(workspace: Workspace, nag_from: date) -> None:
    """Remember from which day on sessions are the person's to close."""
    path = workspace.state / "first-run.json"
    if not workspace.read_only and not path.exists():
        # Without it we only nag less.
        with suppress(WriteError):
            write_state(path, {"nag_from": str(nag_from)})
