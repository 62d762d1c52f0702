"""The person's own corrections in past transcripts, kept so that they outlast those."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.extract.corrections import corrections_in
from strata_tui.host.workspace import Workspace
from strata_tui.model.progress import Progress, unwatched
from strata_tui.model.session import Session
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.sessions.pauses import read_pauses
from strata_tui.store.state import files_of
from strata_tui.store.table import CORRECTIONS, OLD_CORRECTIONS
from strata_tui.transcripts.readers import read_conversation

# Raise it when the rules change, so that every transcript is read again.
_RULES = 1


class _Known(Struct):
    size: int
    said: list[tuple[str, date]]
    rules: int = 0
    # Its agent can move a transcript.
    session: str = ""


class _Corrections(Struct):
    sessions: dict[str, _Known] = {}


def corrections(
    workspace: Workspace,
    sessions: Sequence[Session],
    progress: Progress = unwatched,
) -> Iterator[tuple[str, date, Path]]:
    """Each correction with its day and transcript."""
    known: dict[str, _Known] = {}
    # A read-only run finds them where an earlier release left them.
    for store in (OLD_CORRECTIONS, CORRECTIONS):
        known |= files_of(store, workspace).read_or(_Corrections()).sessions
    read = {(name, held.size) for name, held in known.items() if held.rules == _RULES}
    stale = [session for session in sessions if (str(session.path), session.size) not in read]
    for done, session in enumerate(stale):
        progress(done, len(stale))
        with suppress(UnreadableError):
            found = _Known(session.size, list(_said_in(workspace, session)), _RULES, session.id)
            known = {name: held for name, held in known.items() if held.session != session.id}
            known[str(session.path)] = found
    if stale:
        files_of(CORRECTIONS, workspace).try_to_write(workspace, _Corrections(known))
    return ((text, day, Path(name)) for name, held in known.items() for text, day in held.said)


def forget_corrections(workspace: Workspace, sessions: Sequence[Session]) -> None:
    files = files_of(CORRECTIONS, workspace)
    known = (files.read_if_sound(_Corrections) or _Corrections()).sessions
    ids, paths = {s.id for s in sessions}, {str(s.path) for s in sessions}
    if gone := {name for name, held in known.items() if name in paths or held.session in ids}:
        files.write(_Corrections({name: known[name] for name in known if name not in gone}))


def _said_in(workspace: Workspace, session: Session) -> Iterator[tuple[str, date]]:
    conversation = read_conversation(session)
    read_pauses(workspace).leave_out(conversation, session)
    for event, sentence in corrections_in(conversation):
        day = (event.time or session.last_active).astimezone().date()
        yield scrubbed(workspace.sensitive_terms, sentence), day
