"""Which Codex sessions are open. A client holds a lock on a file for each, and then removes it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.host.workspace import Workspace
from strata_tui.model.live import LiveSession
from strata_tui.model.session import Presence, Session, Tool
from strata_tui.transcripts.codex.calls import OpenCalls
from strata_tui.transcripts.codex.kinds import RecordKind
from strata_tui.transcripts.codex.records import RolloutStream
from strata_tui.transcripts.outlines import size_and_time
from strata_tui.transcripts.placing import worktree_at
from strata_tui.transcripts.questions import asking

_TAIL_BYTES = 1 << 17
_KERNELS_LOCKS = Path("/proc/locks")


def _folder(workspace: Workspace) -> Path:
    return workspace.places.codex / "thread-writer-locks"


def _with_locks(workspace: Workspace) -> dict[str, Presence]:
    """Trying a lock could make the client's own try fail, so we only ask Linux who holds one."""
    folder = _folder(workspace)
    names = [name for name in names_in(folder) if name.endswith(".lock") and name[0] != "."]
    found = {name.removesuffix(".lock"): Presence.UNKNOWN for name in names}
    with suppress(OSError):
        held = _KERNELS_LOCKS.read_text() if found else ""
        for session in found:
            # One that is not listed may be held in another container.
            if f":{os.stat(folder / f'{session}.lock').st_ino} " in held:
                found[session] = Presence.OPEN
    return found


def presence_of_sessions(workspace: Workspace) -> Callable[[str], Presence]:
    """What the locks say now of a session's id. Older clients take none."""
    found = _with_locks(workspace)
    otherwise = Presence.LEFT if os.path.isdir(_folder(workspace)) else Presence.UNKNOWN
    return lambda session: found.get(session, otherwise)


def open_sessions(workspace: Workspace, known: Mapping[str, Session]) -> Iterator[LiveSession]:
    """Those that have a rollout, as nothing else says where one runs."""
    for key, presence in _with_locks(workspace).items():
        session = known.get(key) if presence is Presence.OPEN else None
        if session and (worktree := worktree_at(workspace.project, session.cwd)):
            live = LiveSession(key, session.agent, worktree, "idle")
            with suppress(UnreadableError):
                yield _at_its_end(live, session.path, *size_and_time(session.path))


@lru_cache(maxsize=32)
def _at_its_end(live: LiveSession, path: Path, size: int, _mtime_ns: int) -> LiveSession:
    """A request for permission is not recorded, so such a session seems to be working."""
    start = max(size - _TAIL_BYTES, 0)
    is_working, calls = start > 0, OpenCalls()
    for record in RolloutStream(path, start, mid_line=start > 0):
        if record.kind in (RecordKind.TURN_START, RecordKind.TURN_END):
            is_working, calls = record.kind is RecordKind.TURN_START, OpenCalls()
        elif record.kind is RecordKind.CALL:
            calls.begin(record.body, "")
        elif record.kind is RecordKind.OUTPUT:
            calls.take_output(record.body)
    for waiting in calls.waiting.values():
        if waiting.call.kind is Tool.QUESTION:
            return asking(replace(live, status="waiting", waiting_for="input needed"), waiting.call)
    return replace(live, status="busy") if is_working else live
