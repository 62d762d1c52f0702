"""Keeping copies of Claude's notes in our state folder, so that a change can be taken back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from strata_tui.errors import WriteError, cause_of
from strata_tui.host.locks import file_lock
from strata_tui.host.state import make_private_folder, write_private, write_state
from strata_tui.host.workspace import Workspace
from strata_tui.inbox.reviews import read_reviews
from strata_tui.inbox.sightings import Sightings
from strata_tui.systems.library import Library

MOST_BYTES = 32 * 1024 * 1024
RECENT_VERSIONS = 4
DAYS_KEPT_AFTER_REVIEW = 90
_PATIENCE_SECONDS = 1


def snapshot(library: Library) -> Sightings:
    """Copy the notes that changed. It never fails: trouble is in the result's `errors`."""
    workspace = library.workspace
    seen = Sightings(workspace)
    is_current = not seen.fresh and seen.as_state() == seen.as_loaded
    if workspace.read_only or is_current or not seen.may_save:
        return seen
    try:
        make_private_folder(seen.folder)
        with file_lock(seen.folder / "lock", _PATIENCE_SECONDS):
            # Another process may have saved since the first look.
            seen = Sightings(workspace)
            _save(workspace, seen)
    except OSError as error:
        seen.errors.append(WriteError(f"{seen.folder}: {cause_of(error)}"))
    except WriteError as error:
        seen.errors.append(error)
    return seen


def _save(workspace: Workspace, seen: Sightings) -> None:
    _forget_old_versions(workspace, seen)
    kept, room = set(), MOST_BYTES
    for digest in dict.fromkeys(_most_precious_first(seen)):
        size = _size_of(seen, digest)
        if size is not None and size <= room:
            kept.add(digest)
            room -= size
    for digest in kept - seen.copied:
        write_private(seen.copies / digest, seen.fresh[digest])
    write_state(seen.books, seen.as_state())
    for digest in seen.copied - kept:
        with suppress(OSError):
            os.unlink(seen.copies / digest)


def _forget_old_versions(workspace: Workspace, seen: Sightings) -> None:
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
        older = [version for version in versions[:-RECENT_VERSIONS] if version is anchor]
        history.versions = [*older, *versions[-RECENT_VERSIONS:]]
    seen.here = [path for path in seen.here if path in seen.histories]


def _most_precious_first(seen: Sightings) -> Iterator[str]:
    """A deleted note exists nowhere else. Then come today's notes, then their past."""
    histories = sorted(seen.histories.values(), key=lambda history: history.gone, reverse=True)
    for versions in (slice(-1, None), slice(0, 1), slice(1, -1)):
        for history in histories:
            for version in history.versions[versions]:
                yield from filter(None, (version.digest, version.index))


def _size_of(seen: Sightings, digest: str) -> int | None:
    if digest in seen.fresh:
        return len(seen.fresh[digest])
    try:
        return os.path.getsize(seen.copies / digest) if digest in seen.copied else None
    except OSError:
        return None
