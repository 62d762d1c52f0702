"""Telling what changed on disk without opening a file."""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from strata_tui.errors import UnreadableError
from strata_tui.host.fence import refuse_outward_link


class Stamp(NamedTuple):
    """Differs whenever a file's content or permissions may."""

    device: int
    inode: int
    size: int
    mtime_ns: int
    ctime_ns: int


# What is there, but cannot be examined: a link to nothing, or an entry of a closed folder.
UNKNOWN = Stamp(0, 0, 0, 0, 0)
Sweep = dict[str, Stamp]


def stamp_of(status: os.stat_result) -> Stamp:
    """The part of a file's status that matters."""
    return Stamp(
        status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    )


def sweep(roots: Iterable[Path | str]) -> Sweep:
    """Every file and folder at or under some paths. Hidden folders are not entered."""
    found: Sweep = {}
    entered: set[tuple[int, int]] = set()
    pending = [os.fspath(root) for root in roots]
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)
            found[path] = stamp_of(status)
            if stat.S_ISDIR(status.st_mode) and found[path][:2] not in entered:
                entered.add(found[path][:2])
                refuse_outward_link(path)
                pending += (f"{path}/{name}" for name in os.listdir(path) if name[0] != ".")
        except (OSError, UnreadableError):
            if os.path.lexists(path):
                found.setdefault(path, UNKNOWN)
    return found


def fingerprint(found: Sweep) -> str:
    """Equal for equal sweeps, in any process: the hash of integers is not salted."""
    names = zlib.crc32(os.fsencode("\0".join(found)))
    return f"{names:x}/{hash(tuple(found.values())):x}"


def day_of(stamp: Stamp) -> date:
    """The day on which a file last changed."""
    try:
        return date.fromtimestamp(stamp.mtime_ns / 1e9)
    except (ValueError, OverflowError, OSError):
        return date.min
