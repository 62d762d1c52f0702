"""The versions of Claude's notes that have been seen, brought up to date in memory only."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from msgspec import Struct, to_builtins

from strata_tui.documents.regex import regex
from strata_tui.errors import StrataError, UnreadableError, cause_of
from strata_tui.host.files import markdown_files, name_key, names_in, read_bytes
from strata_tui.host.records import read_as
from strata_tui.host.state import NewerFormatError
from strata_tui.host.workspace import Workspace
from strata_tui.systems.native import ClaudeCode
from strata_tui.writing.diff import text_of

_DIGEST = regex(r"[0-9a-f]{64}")


class Version(Struct):
    """One content of a note, and the digest of the last index that listed it."""

    digest: str
    size: int
    index: str = ""


class History(Struct):
    """A note's versions, oldest first. `gone` is the day on which it was found deleted."""

    index: str
    versions: list[Version] = []
    stamp: list[int] = []
    gone: str = ""


class _Books(Struct):
    notes: dict[str, History]

    def __post_init__(self) -> None:
        if not all(history.versions for history in self.notes.values()):
            raise ValueError("a note without a version")


def digest_of(data: bytes) -> str:
    """The name under which a content is known."""
    return hashlib.sha256(data).hexdigest()


class Sightings:
    """The saved books, plus what is on disk now. `fresh` holds contents not yet copied."""

    def __init__(self, workspace: Workspace) -> None:
        self.folder = workspace.state / "inbox"
        self.books = self.folder / "seen.json"
        self.copies = self.folder / "copies"
        self.errors: list[StrataError] = []
        self.fresh: dict[str, bytes] = {}
        self.copied = set(filter(_DIGEST.fullmatch, names_in(self.copies)))
        self.may_save = True
        self.histories = self._load()
        self.as_loaded = self.as_state()
        # The worktrees share these books, but each has its own subagent folders.
        self.here: list[Path] = []
        self._sweep(workspace)

    def content(self, digest: str) -> bytes | None:
        """A version's bytes, unless its copy was dropped or is damaged."""
        if digest in self.fresh or digest not in self.copied:
            return self.fresh.get(digest)
        try:
            data = read_bytes(self.copies / digest)
        except UnreadableError:
            return None
        return data if data is not None and digest_of(data) == digest else None

    def as_state(self) -> dict[str, Any]:
        """The books as they are saved."""
        return {"notes": {str(path): to_builtins(each) for path, each in self.histories.items()}}

    def _load(self) -> dict[Path, History]:
        try:
            notes = (read_as(self.books, _Books) or _Books({})).notes
            return {Path(path): history for path, history in notes.items()}
        except UnreadableError as error:
            self.may_save = not isinstance(error, NewerFormatError)
            self.errors.append(error)
        return {}

    def _sweep(self, workspace: Workspace) -> None:
        claude = ClaudeCode(workspace)
        for index in claude.indexes():
            self._sweep_folder(index.path)
        homes, found = set(claude.watched()), set(self.here)
        for path, history in self.histories.items():
            if path not in found and not homes.isdisjoint(path.parents) and _is_gone(path):
                history.gone, history.stamp = history.gone or str(workspace.today), []
                self.here.append(path)

    def _sweep_folder(self, index: Path) -> None:
        try:
            listing = read_bytes(index) or b""
        except UnreadableError as error:
            self.errors.append(error)
            listing = b""
        mentions, listing_digest = name_key(unquote(text_of(listing))), digest_of(listing)
        for path in markdown_files(index.parent, self.errors.append):
            try:
                version = None if path == index else self._see(path, index)
            except UnreadableError as error:
                self.errors.append(error)
                continue
            stem = name_key(path.stem)
            if version and (f"{stem}.md" in mentions or f"[[{stem}" in mentions):
                version.index = self._hold(listing_digest, listing)

    def _see(self, path: Path, index: Path) -> Version | None:
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UnreadableError(path, cause_of(error)) from error
        stamp = [status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino]
        history = self.histories.get(path) or History(str(index))
        if history.stamp != stamp or history.versions[-1].digest not in self.copied:
            data = read_bytes(path)
            if data is None:
                return None
            digest = self._hold(digest_of(data), data)
            if not history.versions or history.versions[-1].digest != digest:
                history.versions.append(Version(digest, len(data)))
        history.index, history.stamp, history.gone = str(index), stamp, ""
        self.histories[path] = history
        self.here.append(path)
        return history.versions[-1]

    def _hold(self, digest: str, data: bytes) -> str:
        if digest not in self.copied:
            self.fresh[digest] = data
        return digest


def _is_gone(path: Path) -> bool:
    """A note in a folder that we may not enter is unreadable, not deleted."""
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
