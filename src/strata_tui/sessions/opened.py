"""When Claude last read each Markdown file, kept so that it outlasts the transcripts."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct

from strata_tui.documents.shell import program_of, readings, split_commands
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Cursor, Session, Tool, ToolCall
from strata_tui.store.state import files_of
from strata_tui.store.table import OPENED
from strata_tui.transcripts.readers import read_conversation
from strata_tui.writing.edits import Edits

_PRINTERS = frozenset({"cat", "head", "tail", "sed", "nl", "bat", "less"})


class Openings(Struct):
    """What the transcripts have shown so far. A subagent's own readings are not in them."""

    # By absolute path.
    last: dict[str, datetime] = {}
    # The start of the oldest session that was looked at.
    since: datetime | None = None
    # By session: its transcript's size, and the byte to go on from. A cursor's state holds text.
    read: dict[str, tuple[int, int]] = {}

    @property
    def sessions(self) -> int:
        """How many were looked at, deleted ones included."""
        return len(self.read)


def read_openings(workspace: Workspace, sessions: Sequence[Session]) -> Openings:
    """When Claude last read each file successfully, and how far back we have looked."""
    files = files_of(OPENED, workspace)
    known = files.read_or(Openings())
    before = dict(known.read)
    # Another agent is never told of Claude's notes, so its sessions say nothing about them.
    for session in (each for each in sessions if each.agent == "claude"):
        if session.has_reply and known.read.get(session.id, (0, 0))[0] != session.size:
            with suppress(UnreadableError):
                _catch_up(workspace, known, session)
    if known.read != before:
        files.try_to_write(workspace, known)
    return known


def carry_openings(workspace: Workspace, edits: Edits) -> None:
    """Plan for the files that a Plan moves to stay known as read."""
    files = files_of(OPENED, workspace)
    known = files.read_or(Openings())
    moves = ((str(new), str(old)) for new, old in edits.origins.items())
    if carried := {new: known.last[old] for new, old in moves if old in known.last}:
        known.last |= carried
        edits.keep(files, known)


def _catch_up(workspace: Workspace, known: Openings, session: Session) -> None:
    size, start = known.read.get(session.id, (0, 0))
    start = start if size < session.size else 0
    conversation = read_conversation(session, Cursor(start))
    end = conversation.end
    for call in conversation.of(ToolCall):
        for path in _files_read(workspace, session, call):
            if call.outcome == "ok":
                at = (call.time or session.last_active).astimezone(UTC)
                known.last[path] = max(at, known.last.get(path, at))
            elif call.outcome == "unanswered":
                # Its result is still to come, and means nothing without the call.
                end = start
    known.read[session.id] = session.size, end
    known.since = min(session.started, known.since or session.started)


def _files_read(workspace: Workspace, session: Session, call: ToolCall) -> Iterator[str]:
    names = [call.path] if call.kind is Tool.OTHER else []
    if call.kind is Tool.SHELL and ".md" in call.command:
        commands = (each for command in split_commands(call.command) for each in readings(command))
        names = [word for c in commands if program_of(c[0]) in _PRINTERS for word in c[1:]]
    for name in names:
        if name.lower().endswith(".md"):
            yield os.path.normpath(os.path.join(session.cwd, workspace.places.expand(name)))
