"""The sessions of every agent, each through that agent's reader."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import START, Conversation, Cursor, Presence, Session, ToolCall
from strata_tui.transcripts.claude.conversation import read_transcript
from strata_tui.transcripts.claude.copies import ids_among, ids_in
from strata_tui.transcripts.claude.running import presence_of_sessions
from strata_tui.transcripts.claude.sessions import find_sessions, launch_worktree, read_session
from strata_tui.transcripts.claude.subagents import subagent_edits

Listing = tuple[list[Session], list[UnreadableError]]
Enough = Callable[[Conversation], bool] | None


class TranscriptReader(Struct, frozen=True):
    """All that the program needs of an agent's transcripts."""

    sessions: Callable[[Workspace], Listing]
    session_at: Callable[[Path], Session]
    worktree_of: Callable[[Workspace, Session], Path | None]
    read: Callable[[Path, Cursor, Container[str], Enough, int | None], Conversation]
    delegated_edits: Callable[[Path], list[ToolCall]]
    record_ids: Callable[[Path, int | None], Iterator[str]]
    records_held: Callable[[Path, frozenset[str]], frozenset[str]]
    presence: Callable[[Workspace], Callable[[str], Presence]]


READERS = {
    "claude": TranscriptReader(
        find_sessions,
        read_session,
        launch_worktree,
        read_transcript,
        subagent_edits,
        ids_in,
        ids_among,
        presence_of_sessions,
    )
}


def list_sessions(workspace: Workspace) -> Listing:
    """The sessions of all the project's worktrees, newest first, and the unreadable ones."""
    found = [reader.sessions(workspace) for reader in READERS.values()]
    sessions = (session for own, _ in found for session in own)
    errors = [error for _, own in found for error in own]
    return sorted(sessions, key=lambda session: session.last_active, reverse=True), errors


def session_at(transcript: Path, agent: str = "claude") -> Session:
    """The session of a transcript that a hook or the person names."""
    return READERS[agent].session_at(transcript)


def worktree_of(workspace: Workspace, session: Session) -> Path | None:
    """The worktree in which a session ran, or `None` if it is another project's."""
    return READERS[session.agent].worktree_of(workspace, session)


def read_presence(workspace: Workspace) -> Callable[[Session], Presence]:
    """Tells whether a session was open when this was called."""
    by_agent = {agent: reader.presence(workspace) for agent, reader in READERS.items()}
    return lambda session: by_agent[session.agent](session.id)


def read_conversation(
    session: Session,
    cursor: Cursor = START,
    seen: Container[str] = (),
    enough: Enough = None,
    end: int | None = None,
) -> Conversation:
    """The events from a cursor up to the byte `end`, leaving out records in `seen`.

    `enough` is shown each line's new events, for callers that want only the opening.
    """
    conversation = READERS[session.agent].read(session.path, cursor, seen, enough, end)
    if cursor.offset and not cursor.state:
        # The name may stand before the cursor, and so may the sign that it was only carried over.
        conversation.title = session.title
    return conversation


def record_ids(session: Session, end: int | None = None) -> Iterator[str]:
    """What a reading of a copy takes as `seen`, to leave out this one up to the byte `end`."""
    return READERS[session.agent].record_ids(session.path, end)


def records_held(session: Session, wanted: frozenset[str]) -> frozenset[str]:
    """Those of a few records that its transcript holds."""
    return READERS[session.agent].records_held(session.path, wanted)


def delegated_edits(session: Session) -> list[ToolCall]:
    """The edits of the agents that a session started."""
    return READERS[session.agent].delegated_edits(session.path)
