"""The sessions of every agent, each through that agent's reader."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.claude.paths import projects_folder, transcript_folders
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.live import LiveSession
from strata_tui.model.session import (
    START,
    USUAL,
    Conversation,
    Cursor,
    Extent,
    Presence,
    Session,
    ToolCall,
)
from strata_tui.store.state import files_of
from strata_tui.store.table import FORGOTTEN
from strata_tui.transcripts.forgotten import forgotten_ids
from strata_tui.transcripts.outlines import Outlines

Listing = tuple[list[Session], list[UnreadableError]]


class TranscriptReader(Struct, frozen=True):
    """All that the program needs of an agent's transcripts."""

    # As people call it.
    name: str
    sessions: Callable[[Workspace, Outlines], Listing]
    # The folders and files that change when the project gains a session, or one gains a title.
    watched: Callable[[Workspace], Iterable[Path]]
    session_at: Callable[[Path], Session]
    worktree_of: Callable[[Workspace, Session], Path | None]
    read: Callable[[Path, Cursor, Extent], Conversation]
    # The fields of a cursor's state that hold only ids, and so need no scan.
    ids_in_state: tuple[str, ...]
    delegated_edits: Callable[[Path, int], list[ToolCall]]
    record_ids: Callable[[Path, int | None], Iterator[str]]
    records_held: Callable[[Path, frozenset[str]], frozenset[str]]
    presence: Callable[[Workspace], Callable[[str], Presence]]
    # The command that reopens a session in its folder.
    resuming: Callable[[Session], list[str]]
    # Those that are running now, given the listed ones by id. It is called every second.
    running: Callable[[Workspace, Mapping[str, Session]], Iterable[LiveSession]]
    # The files that grow as the project's sessions go on, found without reading those.
    transcripts: Callable[[Workspace], Iterable[Path]]
    # Whether a file shows that it is this agent's.
    claims: Callable[[Path], bool] = lambda _: False
    runs_our_hooks: bool = False
    deletes_old_transcripts: bool = False


@cache
def _claude() -> TranscriptReader:
    from strata_tui.transcripts.claude.conversation import read_transcript
    from strata_tui.transcripts.claude.copies import ids_among, ids_in
    from strata_tui.transcripts.claude.running import open_sessions, presence_of_sessions
    from strata_tui.transcripts.claude.sessions import (
        filed_transcripts,
        find_sessions,
        launch_worktree,
        read_session,
    )
    from strata_tui.transcripts.claude.subagents import subagent_edits

    return TranscriptReader(
        "Claude",
        find_sessions,
        lambda workspace: (projects_folder(workspace), *transcript_folders(workspace)),
        read_session,
        launch_worktree,
        read_transcript,
        ("lineage", "turns", "tasks"),
        subagent_edits,
        ids_in,
        ids_among,
        presence_of_sessions,
        lambda session: ["claude", "--resume", session.id],
        open_sessions,
        filed_transcripts,
        runs_our_hooks=True,
        deletes_old_transcripts=True,
    )


@cache
def _codex() -> TranscriptReader:
    from strata_tui.transcripts.codex import conversation as codex_conversation
    from strata_tui.transcripts.codex import copies as codex_copies
    from strata_tui.transcripts.codex import finding as codex_finding
    from strata_tui.transcripts.codex import running as codex_running
    from strata_tui.transcripts.codex import sessions as codex_sessions
    from strata_tui.transcripts.codex import subagents as codex_subagents
    from strata_tui.transcripts.codex.heads import head_of

    return TranscriptReader(
        "Codex",
        codex_sessions.find_sessions,
        codex_finding.watched,
        codex_sessions.read_session,
        codex_sessions.launch_worktree,
        codex_conversation.read_rollout,
        codex_conversation.IDS_IN_STATE,
        codex_subagents.subagent_edits,
        codex_copies.ids_in,
        codex_copies.ids_among,
        codex_running.presence_of_sessions,
        lambda session: ["codex", "resume", session.id],
        codex_running.open_sessions,
        codex_finding.growing_files,
        claims=lambda path: head_of(path) is not None,
    )


class _Readers(Mapping[str, TranscriptReader]):
    """Each is imported when it is first asked for, since the first screen needs none."""

    def __init__(self, **makers: Callable[[], TranscriptReader]) -> None:
        self._makers = makers

    def __getitem__(self, agent: str) -> TranscriptReader:
        return self._makers[agent]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


READERS = _Readers(claude=_claude, codex=_codex)


def list_sessions(workspace: Workspace) -> Listing:
    """The sessions of all the project's worktrees, newest first, and the unreadable ones."""
    try:
        forgotten = forgotten_ids(workspace)
    except UnreadableError as error:
        return [], [error]
    outlines = Outlines(workspace, forgotten)
    found = [reader.sessions(workspace, outlines) for reader in READERS.values()]
    outlines.save()
    sessions = (session for own, _ in found for session in own if session.id not in forgotten)
    errors = [error for _, own in found for error in own]
    return sorted(sessions, key=lambda session: session.last_active, reverse=True), errors


def watched_for_sessions(workspace: Workspace) -> list[Path]:
    """With the transcripts themselves, all that a listing depends on."""
    own = files_of(FORGOTTEN, workspace).path
    return [own, *(path for reader in READERS.values() for path in reader.watched(workspace))]


def transcript_files(workspace: Workspace) -> list[Path]:
    """The files that may hold the project's sessions or their names. Quick enough to poll."""
    return [path for reader in READERS.values() for path in reader.transcripts(workspace)]


def session_at(transcript: Path, agent: str = "claude") -> Session:
    """The session of a transcript that a hook or the person names. `agent` is only assumed."""
    claiming = (reader for reader in READERS.values() if reader.claims(transcript))
    return next(claiming, READERS[agent]).session_at(transcript)


def agent_name(session: Session) -> str:
    """As people call it."""
    return READERS[session.agent].name


def worktree_of(workspace: Workspace, session: Session) -> Path | None:
    """The worktree in which a session ran, or `None` if it is another project's."""
    return READERS[session.agent].worktree_of(workspace, session)


def read_presence(workspace: Workspace) -> Callable[[Session], Presence]:
    """Tells whether a session was open when this was called."""
    by_agent = {agent: reader.presence(workspace) for agent, reader in READERS.items()}
    return lambda session: by_agent[session.agent](session.id)


def running_sessions(workspace: Workspace, known: Mapping[str, Session]) -> list[LiveSession]:
    """As the agents tell it: not masked, and once for each terminal."""
    return [live for reader in READERS.values() for live in reader.running(workspace, known)]


def read_conversation(
    session: Session, cursor: Cursor = START, extent: Extent = USUAL
) -> Conversation:
    """The events from a cursor on."""
    conversation = READERS[session.agent].read(session.path, cursor, extent)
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


def delegated_edits(session: Session, since_ns: int = 0) -> list[ToolCall]:
    """The edits of the agents that a session started, from their transcripts changed since."""
    return READERS[session.agent].delegated_edits(session.path, since_ns)


def storable(session: Session, cursor: Cursor, clean: Callable[[str], str]) -> Cursor:
    """A cursor whose state is plain JSON values, with all its text put through `clean`."""

    def cleaned(value: object) -> object:
        if isinstance(value, dict):
            return {key: cleaned(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return list(map(cleaned, value))
        return clean(value) if isinstance(value, str) else value

    ids = READERS[session.agent].ids_in_state
    state = msgspec.to_builtins(cursor.state or {})
    return Cursor(cursor.offset, {k: v if k in ids else cleaned(v) for k, v in state.items()})
