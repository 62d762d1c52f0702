"""Whether one session has work that neither a close nor a waiting Draft covers."""

from __future__ import annotations

from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Conversation, Cursor, Extent, Session
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.following import goes_on
from strata_tui.sessions.ids import spelled_out
from strata_tui.sessions.unclosed import has_work
from strata_tui.transcripts.readers import read_conversation


def has_unsaved_work(workspace: Workspace, session: Session) -> bool:
    """A Draft covers what happened before it was handed in."""
    marks = read_marks(workspace)
    start = marks.start_of(session)
    if session.id in marks.skipped or not has_work(session, start):
        return False
    drafted = [
        each.received
        for each in read_queue(workspace)[0]
        if session.id in spelled_out(each.draft.sessions, [session.id])
    ]
    if not drafted:
        return True

    def went_on(read: Conversation) -> bool:
        return any(e.time and e.time > drafted[-1] and goes_on(e) for e in read.events)

    return went_on(read_conversation(session, Cursor(start), Extent(enough=went_on)))
