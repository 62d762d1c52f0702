"""The agents that a session started. Each has a rollout of its own, which names its parent."""

from __future__ import annotations

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from strata_tui.errors import UnreadableError
from strata_tui.host.stamps import day_of, stamp_of
from strata_tui.model.session import START, Extent, ToolCall
from strata_tui.transcripts.codex.conversation import read_rollout
from strata_tui.transcripts.codex.copies import ids_in
from strata_tui.transcripts.codex.files import rollouts_beside
from strata_tui.transcripts.codex.heads import Head, head_of

# Names are in local time, and an agent can outlast its parent's last word.
_MARGIN = timedelta(days=1)


def subagent_edits(latest: Path, since_ns: int = 0) -> list[ToolCall]:
    """Each agent's creation and last edit of each file, also of the agents that those started."""
    edits: list[ToolCall] = []
    copied: set[str] | None = None
    for path, head in _descendants(latest):
        with suppress(UnreadableError, OSError):
            if path.stat().st_ctime_ns < since_ns:
                continue
            # Only the paginated format marks where the copy of the parent's history ends.
            if copied is None and not head.own_from:
                copied = set(ids_in(latest, None))
            calls = read_rollout(path, START, Extent(copied or ())).of(ToolCall)
            edits += {(c.path, c.creates_file): c for c in calls if c.is_edit}.values()
    return edits


def _descendants(latest: Path) -> list[tuple[Path, Head]]:
    """Only the rollouts of the session's own days are opened."""
    if not (own := head_of(latest)):
        return []
    beside = sorted(rollouts_beside(latest), key=lambda each: (each[1].day, each[1].session))
    first = min((name.day for _, name in beside if name.session == own.id), default="")
    last = date.max
    with suppress(OSError):
        last = day_of(stamp_of(latest.stat())) + _MARGIN
    paths = (Path(path) for path, name in beside if first <= name.day <= last.isoformat())
    agents = [(path, head) for path in paths if (head := head_of(path)) and head.is_subagent]
    family = {own.id}
    while more := {head.id for _, head in agents if head.parent in family} - family:
        family |= more
    return [(path, head) for path, head in agents if head.parent in family]
