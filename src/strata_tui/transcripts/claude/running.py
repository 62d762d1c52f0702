"""Which sessions are open, and what they ask. A client keeps a file about itself until it exits."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from strata_tui.claude.paths import folder_name, projects_folder
from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in, read_bytes
from strata_tui.host.unix import is_running
from strata_tui.host.workspace import Workspace
from strata_tui.model.live import LiveSession, Status
from strata_tui.model.session import Presence, Session, Tool, ToolCall
from strata_tui.transcripts.claude.records import RecordStream
from strata_tui.transcripts.claude.reports import AGENT_TOOLS
from strata_tui.transcripts.claude.tools import tool_call
from strata_tui.transcripts.outlines import size_and_time
from strata_tui.transcripts.placing import worktree_at
from strata_tui.transcripts.questions import asking
from strata_tui.transcripts.values import as_text

# Places in /proc/PID/stat, counted from the end of the program's name.
_STATE, _START = 0, 19
_STATUSES: dict[str, Status] = {"busy": "busy", "waiting": "waiting"}
# Room for a call that writes a large file.
_TAIL_BYTES = 1 << 20
# The client's words for a question, and for a call that needs a yes.
_ASKING, _PERMISSION = "input needed", "permission prompt"


class _Client(Struct, rename="camel"):
    pid: int
    session_id: str
    proc_start: str | int | None = None
    pid_domain: str | None = None
    # Of any type, so that a change in these never hides that a session is open.
    cwd: object = None
    status: object = None
    waiting_for: object = None


def _folder(workspace: Workspace) -> Path:
    return workspace.places.claude / "sessions"


def _clients(workspace: Workspace) -> Iterator[_Client]:
    folder = _folder(workspace)
    for name in (name for name in names_in(folder) if name.endswith(".json")):
        with suppress(UnreadableError, ValueError, RecursionError):
            yield msgspec.json.decode(read_bytes(folder / name) or b"", type=_Client)


def presence_of_sessions(workspace: Workspace) -> Callable[[str], Presence]:
    """What the clients' files say now of a session's id. Older clients keep none."""
    found: dict[str, Presence] = {}
    for client in _clients(workspace):
        # One session can be open in several terminals.
        found[client.session_id] = max(
            _presence(client), found.get(client.session_id, Presence.LEFT)
        )
    is_listed = os.access(_folder(workspace), os.R_OK | os.X_OK)
    return lambda session: found.get(session, Presence.LEFT if is_listed else Presence.UNKNOWN)


def session_of_client(workspace: Workspace, pid: int) -> str:
    """The id of the session that a process has open now, if it is a client."""
    own = (client for client in _clients(workspace) if client.pid == pid)
    return next((client.session_id for client in own if _presence(client) is Presence.OPEN), "")


def open_sessions(workspace: Workspace, known: Mapping[str, Session]) -> Iterator[LiveSession]:
    """The project's sessions whose clients are known to be alive."""
    for client in _clients(workspace):
        cwd, session = as_text(client.cwd), known.get(client.session_id)
        if (worktree := worktree_at(workspace.project, cwd)) and _presence(client) is Presence.OPEN:
            status = _STATUSES.get(as_text(client.status), "idle")
            live = LiveSession(client.session_id, "claude", worktree, status)
            if status == "waiting":
                filed = projects_folder(workspace) / folder_name(cwd) / f"{live.id}.jsonl"
                live = replace(live, waiting_for=as_text(client.waiting_for))
                live = _with_question(live, session.path if session else filed)
            yield live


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


def _with_question(live: LiveSession, transcript: Path) -> LiveSession:
    """It is left as it is where the transcript does not tell."""
    calls: list[ToolCall] = []
    with suppress(UnreadableError, ValueError):
        calls = _open_calls(transcript, *size_and_time(transcript))
    # The client takes a message's calls in order, so the first open one holds up the rest.
    for call in calls:
        if call.kind is Tool.QUESTION and live.waiting_for in (_ASKING, _PERMISSION):
            return asking(live, call)
        # A subagent's own calls are the ones that need a yes.
        if live.waiting_for == _PERMISSION and call.name not in AGENT_TOOLS:
            return replace(live, question=call.command or call.path or call.plan, tool=call.name)
    return live


@lru_cache(maxsize=32)
def _open_calls(transcript: Path, size: int, _mtime_ns: int) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    start = max(size - _TAIL_BYTES, 0)
    for record in RecordStream(transcript, start, mid_line=start > 0):
        blocks = [] if record.is_sidechain or record.is_meta else record.blocks()
        if record.type == "user" and blocks and all(b.type != "tool_result" for b in blocks):
            # A killed client leaves calls open for good.
            calls.clear()
        for block in blocks:
            if block.type == "tool_use":
                calls[block.id] = tool_call(block.name, block.id, block.input or {})
            calls.pop(block.tool_use_id, None)
    return list(calls.values())
