"""Which sessions are open. Each client keeps a file about itself, and removes it when it exits."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in, read_bytes
from strata_tui.host.unix import is_running
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Presence

# Places in /proc/PID/stat, counted from the end of the program's name.
_STATE, _START = 0, 19


class _Client(Struct, rename="camel"):
    pid: int
    session_id: str
    proc_start: str | int | None = None
    pid_domain: str | None = None


def presence_of_sessions(workspace: Workspace) -> Callable[[str], Presence]:
    """What the clients' files say now of a session's id. Older clients keep none."""
    folder = workspace.places.claude / "sessions"
    found: dict[str, Presence] = {}
    for name in (name for name in names_in(folder) if name.endswith(".json")):
        with suppress(UnreadableError, ValueError, RecursionError):
            client = msgspec.json.decode(read_bytes(folder / name) or b"", type=_Client)
            # One session can be open in several terminals.
            found[client.session_id] = max(
                _presence(client), found.get(client.session_id, Presence.LEFT)
            )
    otherwise = Presence.LEFT if os.access(folder, os.R_OK | os.X_OK) else Presence.UNKNOWN
    return lambda session: found.get(session, otherwise)


def _presence(client: _Client) -> Presence:
    if _is_out_of_sight(client.pid_domain or ""):
        return Presence.UNKNOWN
    if client.pid <= 0 or not is_running(client.pid):
        return Presence.KILLED
    # Process ids are used again. Only Linux tells as cheaply when a process started.
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{client.pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
        is_another = str(client.proc_start).isdecimal() and status[_START] != str(client.proc_start)
        if is_another or status[_STATE] == "Z":
            return Presence.KILLED
    return Presence.OPEN


def _is_out_of_sight(domain: str) -> bool:
    """A client in a container that shares the folder has process ids of its own."""
    try:
        return "pid:[" in domain and not domain.endswith(os.readlink("/proc/self/ns/pid"))
    except OSError:
        return True
