"""The sessions that are running in any worktree of the project, and which wait for the person."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from strata_tui.errors import BadInputError
from strata_tui.host.project import find_project
from strata_tui.host.workspace import Workspace
from strata_tui.model.live import LiveSession
from strata_tui.model.session import Session
from strata_tui.scan import mask_secrets
from strata_tui.transcripts.readers import running_sessions

_URGENCY = {"waiting": 0, "busy": 1, "idle": 2}


def live_sessions(workspace: Workspace, sessions: Sequence[Session]) -> list[LiveSession]:
    """Waiting ones first. `sessions` give the titles, and say where the transcripts are."""
    known = {session.id: session for session in sessions}
    found: dict[str, LiveSession] = {}
    for each in sorted(running_sessions(workspace, known), key=lambda s: _URGENCY[s.status]):
        title = known[each.id].title if each.id in known else ""
        # One session can be open in several terminals.
        found.setdefault(each.id, _masked(replace(each, branch=_branch_of(each), title=title)))
    return sorted(found.values(), key=lambda s: (_URGENCY[s.status], s.place, s.id))


def _branch_of(live: LiveSession) -> str:
    try:
        return find_project(live.worktree).branch
    except BadInputError:
        # The worktree was removed under it.
        return ""


# The app asks every second, and mostly for the same.
@lru_cache(maxsize=64)
def _masked(live: LiveSession) -> LiveSession:
    return replace(
        live,
        title=mask_secrets(live.title),
        waiting_for=mask_secrets(live.waiting_for),
        question=mask_secrets(live.question),
        options=tuple(map(mask_secrets, live.options)),
    )
