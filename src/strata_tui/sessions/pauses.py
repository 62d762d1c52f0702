"""When the person has switched capture off: now, and in the past."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Conversation, Event
from strata_tui.store.state import files_of
from strata_tui.store.table import PAUSES


class Pauses(Struct):
    """Past pauses are kept, or catching up after `resume` would capture what they covered."""

    since: datetime | None = None
    past: list[tuple[datetime, datetime]] = []

    def leave_out(self, conversation: Conversation) -> bool:
        """Drop what happened during a past pause. Says whether there was any."""
        kept = list(filter(self._allow, conversation.events))
        if was_paused := len(kept) < len(conversation.events):
            # The title may describe the part that was left out.
            conversation.events, conversation.title = kept, ""
        conversation.delegated = list(filter(self._allow, conversation.delegated))
        return was_paused

    def _allow(self, event: Event) -> bool:
        return not (event.time and any(start <= event.time <= end for start, end in self.past))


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
