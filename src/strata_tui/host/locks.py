"""Locks between processes."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from strata_tui.errors import LockedError, UnreadableError, as_write_error
from strata_tui.host.files import read_bytes
from strata_tui.host.unix import NO_FOLLOW, is_running, share_lock, try_lock

_POLL_SECONDS = 0.02
# The holder writes its pid straight after making the folder; this long without one, it died.
_PID_GRACE_SECONDS = 2


@contextmanager
def file_lock(path: Path, patience: float) -> Iterator[None]:
    """An exclusive `flock`, which the system releases if we die."""
    with as_write_error(path):
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | NO_FOLLOW, 0o600)

    try:
        _wait_for(lambda: try_lock(descriptor), path, patience)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def shared_lock(path: Path) -> Iterator[None]:
    """A `flock` that any number of processes may hold, as a sign that they are there."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        share_lock(descriptor)
        yield
    finally:
        os.close(descriptor)


def is_locked(path: Path) -> bool:
    """Whether any process holds a `flock` on a file."""
    try:
        with path.open("rb") as file:
            return not try_lock(file.fileno())
    except OSError:
        return False


@contextmanager
def folder_lock(folder: Path, patience: float) -> Iterator[None]:
    """A lock that is a folder holding its owner's pid. A dead owner's lock is cleared."""

    def take() -> bool:
        try:
            folder.mkdir()
        except FileExistsError:
            if _is_abandoned(folder):
                _release(folder)
            return False
        return True

    _wait_for(take, folder, patience)
    try:
        with suppress(OSError):
            (folder / "pid").write_text(f"{os.getpid()}\n")
        yield
    finally:
        _release(folder)


def _wait_for(take: Callable[[], bool], path: Path, patience: float) -> None:
    deadline = time.monotonic() + patience
    with as_write_error(path):
        while not take():
            if time.monotonic() > deadline:
                raise LockedError(
                    f"{path}: another program holds this lock; try again when it is done"
                )
            time.sleep(_POLL_SECONDS)


def _is_abandoned(folder: Path) -> bool:
    try:
        return not is_running(int(read_bytes(folder / "pid") or b""))
    except (UnreadableError, ValueError):
        with suppress(OSError):
            return time.time() - folder.stat().st_mtime > _PID_GRACE_SECONDS
    return False


def _release(folder: Path) -> None:
    with suppress(OSError):
        (folder / "pid").unlink(missing_ok=True)
        folder.rmdir()
