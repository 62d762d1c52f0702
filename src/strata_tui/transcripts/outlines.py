"""Every agent's sessions as earlier runs found them, each kept until its transcript changes."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Container
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from strata_tui.errors import UnreadableError, WriteError, cause_of
from strata_tui.host.files import read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Session
from strata_tui.store.state import files_of, write_private
from strata_tui.store.table import OUTLINES

# A transcript this fresh is probably growing, and would have the cache rewritten at every turn.
_SETTLED_NS = 10 * 60 * 10**9
_NO_PATH = Path()


class _Stored(msgspec.Struct):
    version: int
    sessions: dict[str, tuple[int, int, Session]]


_DECODER = msgspec.json.Decoder(_Stored, dec_hook=lambda *_: _NO_PATH)


class Outlines:
    """The project's sessions from earlier runs. A cache that cannot be used is made again."""

    def __init__(self, workspace: Workspace, forgotten: Container[str] = ()) -> None:
        self._forgotten = forgotten
        self._path = files_of(OUTLINES, workspace).path
        self._read_only = workspace.read_only
        # By path, each after its file's size and time. A session can be larger than one file.
        self._known: dict[str, tuple[int, int, Session]] = {}
        self._met: dict[str, tuple[int, int, Session]] = {}
        with suppress(UnreadableError, ValueError, RecursionError):
            stored = _DECODER.decode(read_bytes(self._path) or b"{}")
            self._known = stored.sessions if stored.version == OUTLINES.version else {}

    def session(self, path: Path, read: Callable[[Path, int, int], Session]) -> Session:
        """One transcript's outline. `read` is given its size and time, if it has changed."""
        key, (size, mtime_ns) = ascii(str(path)), size_and_time(path)
        old_size, then, held = self._known.get(key, (0, 0, None))
        if held and (old_size, then) == (size, mtime_ns):
            self._met[key] = size, then, held
            started, last_active = held.started.astimezone(), held.last_active.astimezone()
            return replace(
                held, id=held.id or path.stem, path=path, started=started, last_active=last_active
            )
        session = read(path, size, mtime_ns)
        is_settled = time.time_ns() - mtime_ns > _SETTLED_NS and session.id not in self._forgotten
        if is_settled and not any(map(_is_secret, (session.title, session.cwd, session.branch))):
            # JSON cannot carry every file name, and the key has this one.
            own_id = "" if session.id == path.stem else session.id
            self._met[key] = size, mtime_ns, replace(session, id=own_id, path=_NO_PATH)
        return session

    def save(self) -> None:
        """Keep the outlines that were asked for, and forget the others."""
        if self._met != self._known and not self._read_only:
            with suppress(WriteError):
                stored = _Stored(OUTLINES.version, self._met)
                write_private(self._path, msgspec.json.encode(stored, enc_hook=str))


@lru_cache(maxsize=256)
def _is_secret(text: str) -> bool:
    # Imported here because a run that finds everything cached need not load the scan.
    from strata_tui.scan import mask_secrets

    return mask_secrets(text) != text


def size_and_time(path: Path) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    return status.st_size, status.st_mtime_ns
