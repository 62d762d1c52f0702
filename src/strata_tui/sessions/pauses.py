"""When the person has switched capture off: now, and in the past."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Compaction, Conversation, Event, Session, ToolCall
from strata_tui.store.state import files_of
from strata_tui.store.table import PAUSES


class Pauses(Struct):
    """Past pauses are kept, or catching up after `resume` would capture what they covered."""

    since: datetime | None = None
    past: list[tuple[datetime, datetime]] = []

    def leave_out(self, conversation: Conversation, session: Session) -> bool:
        """Drop what happened during a pause. Says whether there was any."""
        kept, was_paused = [], False
        for event in self._without_answers(conversation.events, session.last_active):
            was_paused |= (is_in := self._meets(event.time, event.time))
            # A later summary retells it, and so may the title.
            if not is_in and not (was_paused and isinstance(event, Compaction)):
                kept.append(event)
        conversation.events, conversation.title = kept, "" if was_paused else conversation.title
        conversation.delegated = [
            c for c in conversation.delegated if not self._meets(c.time, c.time)
        ]
        return was_paused

    def _without_answers(self, events: list[Event], ended: datetime) -> list[Event]:
        """A call is dated by its start. What may have come back in a pause is taken out of it."""
        found, answered_by = [], ended
        for event in reversed(events):
            if not isinstance(event, ToolCall):
                answered_by = event.time or answered_by
            elif self._meets(event.time, answered_by):
                event = replace(event, output="", comment="", answers=[])
            found.append(event)
        return found[::-1]

    def _meets(self, first: datetime | None, last: datetime | None) -> bool:
        if not (first and last):
            return False
        is_now = self.since is not None and last >= self.since
        return is_now or any(start <= last and first <= end for start, end in self.past)


def read_pauses(workspace: Workspace) -> Pauses:
    """The pause in force, and the earlier ones."""
    return files_of(PAUSES, workspace).read(Pauses) or Pauses()


def set_paused(workspace: Workspace, paused: bool) -> bool:
    """Stop or restart capture. Says whether that changed anything."""
    workspace.refuse_if_read_only()
    pauses = read_pauses(workspace)
    if paused == bool(pauses.since):
        return False
    past = [*pauses.past, (pauses.since, workspace.now())] if pauses.since else pauses.past
    changed = Pauses(workspace.now() if paused else None, past[-PAUSES.most :])
    files_of(PAUSES, workspace).write(changed)
    return True


def why_capture_is_off(loader: MemoryLoader) -> str:
    """The reason, or nothing while capture is on."""
    try:
        if since := read_pauses(loader.workspace).since:
            return f"paused since {since:%Y-%m-%d %H:%M}; strata-tui resume restarts it"
    except UnreadableError as error:
        return str(error)
    return next(filter(None, (system.capture_is_off() for system in loader.systems)), "")
