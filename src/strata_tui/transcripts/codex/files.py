"""Where Codex keeps its rollouts, what their names say, and how a compressed one is opened."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.errors import UnreadableError, cause_of
from strata_tui.host.files import names_in
from strata_tui.transcripts.lines import BUFFER_BYTES, opened_at
from strata_tui.transcripts.outlines import size_and_time

SESSIONS, ARCHIVE = "sessions", "archived_sessions"
_NAME = regex(r"rollout-(\d{4}-\d\d-\d\d)T\d\d-\d\d-\d\d-([^_.]+)(?:_([^_.]+))?\.jsonl(?:\.zst)?")
# A few compressed bytes can stand for any number.
_MOST_UNPACKED = 4 << 30


class Name(NamedTuple):
    """Editing a prompt goes on in a new file of the session, whose `edit` is an id of its own."""

    day: str
    session: str
    edit: str

    @property
    def file_id(self) -> str:
        """What a fork knows the file by."""
        return self.edit or self.session


def name_of(file_name: str) -> Name | None:
    found = _NAME.fullmatch(file_name)
    return Name(found[1], found[2], found[3] or "") if found else None


def folders_under(home: Path) -> list[str]:
    """The archive, and the folders of years, months and days."""
    level = [f"{home}/{SESSIONS}"]
    found = [f"{home}/{ARCHIVE}", *level]
    for _ in ("year", "month", "day"):
        level = [f"{up}/{name}" for up in level for name in names_in(Path(up)) if name.isdecimal()]
        found += level
    return found


def rollouts_in(folder: str) -> dict[str, Name]:
    """By file name. While a file is being compressed, the plain one holds."""
    names = dict.fromkeys(names_in(Path(folder)))
    single = (n for n in names if not (n.endswith(".zst") and n.removesuffix(".zst") in names))
    return {file: name for file in single if (name := name_of(file))}


def home_of(rollout: Path) -> Path | None:
    """Codex's folder, unless the file was taken out of it."""
    if rollout.parent.name == ARCHIVE:
        return rollout.parent.parent
    return rollout.parents[4] if rollout.parts[-5:-4] == (SESSIONS,) else None


def rollouts_beside(rollout: Path) -> Iterator[tuple[str, Name]]:
    """The paths of all that are kept with one."""
    home = home_of(rollout)
    for folder in folders_under(home) if home else [str(rollout.parent)]:
        yield from ((f"{folder}/{file}", name) for file, name in rollouts_in(folder).items())


def files_of_session(latest: Path) -> list[Path]:
    """A session's files in the order written, up to this one. The ids sort by time."""
    own = name_of(latest.name)
    if not own or not own.edit:
        return [latest]
    earlier = {
        name.edit: Path(path)
        for path, name in rollouts_beside(latest)
        if name.session == own.session and name.edit < own.edit
    }
    return [*(earlier[edit] for edit in sorted(earlier)), latest]


@contextmanager
def rollout_at(path: Path, offset: int, buffer: int) -> Iterator[BinaryIO]:
    """Offsets count plain bytes, so they hold when Codex compresses an old file."""
    if path.suffix != ".zst":
        with opened_at(path, offset, buffer) as file:
            yield file
        return
    import zstandard

    try:
        unpacked: Any = zstandard.open(path, "rb")
        with unpacked:
            unpacked.seek(offset)
            yield io.BufferedReader(unpacked, buffer)
    except zstandard.ZstdError as error:
        raise UnreadableError(path, "its compression is damaged") from error


def plain_size(path: Path) -> int:
    size, mtime_ns = size_and_time(path)
    return _unpacked_size(path, size, mtime_ns) if path.suffix == ".zst" else size


@lru_cache(maxsize=1024)
def _unpacked_size(path: Path, *_stamp: int) -> int:
    if not os.path.isfile(path):
        raise UnreadableError(path, "it is not a file")
    size = 0
    try:
        with rollout_at(path, 0, BUFFER_BYTES) as file:
            while piece := file.read(BUFFER_BYTES):
                if (size := size + len(piece)) > _MOST_UNPACKED:
                    raise UnreadableError(path, f"it unpacks to over {_MOST_UNPACKED >> 30} GiB")
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    return size
