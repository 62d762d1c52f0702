"""The file operations of a write: stage beside the target, then rename."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from strata_tui.host.locks import file_lock, folder_lock
from strata_tui.host.unix import keep_owner
from strata_tui.model.plan import ForeignLock

_FOREIGN_PATIENCE_SECONDS = 5


def holding(lock: ForeignLock) -> AbstractContextManager[None]:
    """Hold another tool's lock."""
    take = folder_lock if lock.style == "folder" else file_lock
    return take(Path(lock.path), _FOREIGN_PATIENCE_SECONDS)


def staged_path(target: str, token: str) -> Path:
    """A hidden name beside the target, which no tool takes for a note."""
    return Path(target).with_name(f".strata-{token}.tmp")


def stage(
    temporary: Path, target: Path, data: bytes, mode: int | None, times: tuple[int, int] | None
) -> None:
    """Write the bytes that will replace `target`, with its owner and mode."""
    existing = target.stat() if target.exists() else None
    if existing and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    if mode is None and existing:
        mode = existing.st_mode & 0o7777
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with open(os.open(temporary, flags, 0o666 if mode is None else 0o600), "wb") as file:
        file.write(data)
        file.flush()
        if existing:
            keep_owner(temporary, existing)
        if mode is not None:
            os.chmod(temporary, mode)
        if times:
            os.utime(temporary, ns=times)
        os.fsync(file.fileno())


def sync_folders(folders: Iterable[Path]) -> None:
    """Make renames in these folders survive a power cut, where the file system can."""
    for folder in set(folders):
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def remove_empty(folders: Iterable[str | Path]) -> None:
    """Remove those of the folders that hold nothing, innermost first."""
    for folder in sorted(map(str, folders), reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
