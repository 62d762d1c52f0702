"""The versions of Claude's notes that were seen, their copies, and the person's reviews."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from msgspec import Struct, to_builtins

from strata_tui.documents.regex import regex
from strata_tui.documents.text import short_digest
from strata_tui.errors import StrataError, UnreadableError, WriteError, cause_of
from strata_tui.host.files import markdown_files, name_key, names_in, read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.store.state import NewerFormatError, files_of, write_private
from strata_tui.store.table import NOTE_COPIES, NOTE_VERSIONS, REVIEWS
from strata_tui.systems.base import System
from strata_tui.systems.ledger import Verdict
from strata_tui.writing.diff import text_of
from strata_tui.writing.edits import Edits

_DIGEST = regex(r"[0-9a-f]{64}")

DAYS_KEPT_AFTER_REVIEW = 90
_PATIENCE_SECONDS = 1


class NoteReview(Verdict, frozen=True, kw_only=True):
    """With `is_gone`, the person accepted that this version was deleted."""

    is_gone: bool = False
    path: Path


def read_reviews(workspace: Workspace) -> tuple[dict[Path, NoteReview], list[UnreadableError]]:
    """Each note's last review, and the records that cannot be read."""
    held, errors = files_of(REVIEWS, workspace).read_all(NoteReview)
    return {review.path: review for review in held.values()}, errors


def save_review(workspace: Workspace, edits: Edits, review: NoteReview) -> None:
    """Plan to record a decision."""
    edits.keep(files_of(REVIEWS, workspace), review, _file_name(review))


def review_after_undo(workspace: Workspace, edits: Edits, review: NoteReview) -> None:
    """Plan what is to be on record if the Plan is taken back."""
    files = files_of(REVIEWS, workspace)
    edits.reopens[files.path / _file_name(review)] = files.encoded(review)


def _file_name(review: NoteReview) -> str:
    return f"{short_digest(os.fsencode(review.path), 20)}.json"


class Version(Struct):
    """One content of a note, and the digest of the last index that listed it."""

    digest: str
    size: int
    index: str = ""


class NoteHistory(Struct):
    """A note's versions, oldest first. `gone` is the day on which it was found deleted."""

    index: str
    versions: list[Version] = []
    stamp: list[int] = []
    gone: str = ""


class _Seen(Struct):
    notes: dict[str, NoteHistory]

    def __post_init__(self) -> None:
        if not all(history.versions for history in self.notes.values()):
            raise ValueError("a note without a version")


def digest_of(data: bytes) -> str:
    """The name under which a content is known."""
    return hashlib.sha256(data).hexdigest()


class NoteVersions:
    """The versions on record, plus what is on disk now. `fresh` holds contents not yet copied."""

    def __init__(self, loader: MemoryLoader) -> None:
        workspace = loader.workspace
        self.record = files_of(NOTE_VERSIONS, workspace)
        self.copies = files_of(NOTE_COPIES, workspace).path
        self.errors: list[StrataError] = []
        self.fresh: dict[str, bytes] = {}
        self.copied = set(filter(_DIGEST.fullmatch, names_in(self.copies)))
        self.may_save = True
        self.histories = self._load()
        self.as_loaded = self.as_state()
        # The worktrees share the record, but each has its own subagent folders.
        self.here: list[Path] = []
        self._sweep(workspace, loader.systems.builtin)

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
        """The record as it is saved."""
        return {"notes": {str(path): to_builtins(each) for path, each in self.histories.items()}}

    def _load(self) -> dict[Path, NoteHistory]:
        try:
            notes = (self.record.read(_Seen) or _Seen({})).notes
            return {Path(path): history for path, history in notes.items()}
        except UnreadableError as error:
            self.may_save = not isinstance(error, NewerFormatError)
            self.errors.append(error)
        return {}

    def _sweep(self, workspace: Workspace, claude: System) -> None:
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
        history = self.histories.get(path) or NoteHistory(str(index))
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


def snapshot(loader: MemoryLoader) -> NoteVersions:
    """Copy the notes that changed. It never fails: trouble is in the result's `errors`."""
    workspace = loader.workspace
    seen = NoteVersions(loader)
    is_current = not seen.fresh and seen.as_state() == seen.as_loaded
    if workspace.read_only or is_current or not seen.may_save:
        return seen
    try:
        with seen.record.lock(_PATIENCE_SECONDS):
            # Another process may have saved since the first look.
            seen = NoteVersions(loader)
            _save(workspace, seen)
    except WriteError as error:
        seen.errors.append(error)
    return seen


def _save(workspace: Workspace, seen: NoteVersions) -> None:
    _forget_old_versions(workspace, seen)
    kept, room = set(), NOTE_COPIES.most_bytes
    for digest in dict.fromkeys(_most_precious_first(seen)):
        size = _size_of(seen, digest)
        if size is not None and size <= room:
            kept.add(digest)
            room -= size
    for digest in kept - seen.copied:
        write_private(seen.copies / digest, seen.fresh[digest])
    seen.record.write(seen.as_state())
    for digest in seen.copied - kept:
        with suppress(OSError):
            os.unlink(seen.copies / digest)


def _forget_old_versions(workspace: Workspace, seen: NoteVersions) -> None:
    """The version that was reviewed stays, or the first one if none was."""
    reviews, _ = read_reviews(workspace)
    long_ago = str(workspace.today - timedelta(days=DAYS_KEPT_AFTER_REVIEW))
    for path, history in list(seen.histories.items()):
        review, versions = reviews.get(path), history.versions
        if review and review.is_gone and history.gone and history.gone < long_ago:
            del seen.histories[path]
            continue
        anchor = next(
            (v for v in reversed(versions) if review and v.digest == review.digest), versions[0]
        )
        # An undo can take a pending review away, and then the first version counts again.
        first = versions[0] if review and review.state.is_open else anchor
        older = [v for v in versions[: -NOTE_VERSIONS.most] if v is anchor or v is first]
        history.versions = [*older, *versions[-NOTE_VERSIONS.most :]]
    seen.here = [path for path in seen.here if path in seen.histories]


def _most_precious_first(seen: NoteVersions) -> Iterator[str]:
    """A deleted note exists nowhere else. Then come today's notes, then their past."""
    histories = sorted(seen.histories.values(), key=lambda history: history.gone, reverse=True)
    for versions in (slice(-1, None), slice(0, 1), slice(1, -1)):
        for history in histories:
            for version in history.versions[versions]:
                yield from filter(None, (version.digest, version.index))


def _size_of(seen: NoteVersions, digest: str) -> int | None:
    if digest in seen.fresh:
        return len(seen.fresh[digest])
    try:
        return os.path.getsize(seen.copies / digest) if digest in seen.copied else None
    except OSError:
        return None
