"""A set of file changes that has been worked out, and not yet made."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct


class ForeignLock(Struct, frozen=True):
    """Another tool's lock on a file: a folder that holds a pid, or a `flock`."""

    style: Literal["folder", "flock"]
    path: str


class Change(Struct, frozen=True):
    """One file's bytes before and after; `None` means that it does not exist."""

    path: Path
    before: bytes | None
    after: bytes | None
    # Changes of one group stand or fall together. The empty group is the Plan's own.
    group: str = ""
    # The person may untick its group.
    optional: bool = False
    # If it cannot be written, that is a warning and the rest is still written.
    best_effort: bool = False
    # Our own bookkeeping: written with the rest, but neither shown nor scanned.
    internal: bool = False
    # Its text was on disk before, so it is the audit's business and not the scan's.
    restores: bool = False
    # A record of what was quarantined, which has to name the sensitive terms that it found.
    names_terms: bool = False
    mtime_ns: int | None = None
    mode: int | None = None
    # A file that others append to all day is edited afresh by `redo`, under their lock.
    lock: ForeignLock | None = None
    redo: Callable[[bytes | None], bytes | None] | None = None

    @property
    def action(self) -> str:
        """`create`, `modify` or `remove`."""
        return "create" if self.before is None else "remove" if self.after is None else "modify"


class ServerStep(Struct, frozen=True):
    """Adding an MCP server to Claude Code, or removing it: for a project's folder, or for all."""

    name: str
    words: tuple[str, ...]
    folder: str
    adds: bool

    @property
    def command(self) -> list[str]:
        verb, scope = "add" if self.adds else "remove", "local" if self.folder else "user"
        starting = ["--", *self.words] * self.adds
        return ["claude", "mcp", verb, "--scope", scope, self.name, *starting]


class Plan(Struct, frozen=True):
    """The changes, a title for the history, and what the person should know first."""

    title: str
    changes: tuple[Change, ...] = ()
    notices: tuple[str, ...] = ()
    # What the groups that the person unticked would have changed.
    unticked: tuple[Change, ...] = ()
    # Files that this Plan hides from git.
    private: frozenset[Path] = frozenset()
    # Our files as an undo leaves them, although this Plan did not find them so: a close's draft.
    reopens: tuple[tuple[Path, bytes], ...] = ()
    # Set on an undo: the change that it takes back, and the folders that change made.
    undoes: str = ""
    spare_folders: tuple[Path, ...] = ()
    # Left to the client, once the files are written.
    server_steps: tuple[ServerStep, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.undoes or self.server_steps)

    @property
    def shown(self) -> list[Change]:
        """The changes to the person's files."""
        return [change for change in self.changes if not change.internal]
