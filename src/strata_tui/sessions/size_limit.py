"""Keeping the captures within their limit. None goes until a week after the person was told."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

from msgspec import Struct

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.sessions.captures import (
    EARLIER_EVENTS,
    EVENTS,
    OUTLINE,
    Capture,
    captured_sessions,
    name_of,
    remove_capture,
)
from strata_tui.sessions.closed import read_marks
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURE_LIMIT, CAPTURES

_NOTICE = timedelta(days=7)


class _Dropping(Struct):
    # Each capture that the person was told about, with the day from which it may go.
    announced: dict[str, date] = {}
    # While its transcript lasts, such a session is searched but not copied again.
    dropped: list[str] = []


def dropped_ids(workspace: Workspace) -> frozenset[str]:
    """Those dropped for room, while there is still too little."""
    dropped = _dropping(workspace).dropped
    is_tight = dropped and kept_bytes(workspace) > _most_bytes(workspace) // 2
    return frozenset(dropped if is_tight else ())


def kept_bytes(workspace: Workspace) -> int:
    return _sizes(workspace).total()


def is_over_limit(workspace: Workspace) -> bool:
    return kept_bytes(workspace) > _most_bytes(workspace)


def announce_excess(workspace: Workspace) -> str:
    """The line that the caller must show, if the captures are over their limit."""
    if not (excess := _excess(workspace)):
        return ""
    state, later = _dropping(workspace), workspace.today + _NOTICE
    announced = {c.session.id: state.announced.get(c.session.id, later) for c in excess}
    if announced != state.announced:
        dropping = _Dropping(announced, state.dropped)
        files_of(CAPTURE_LIMIT, workspace).try_to_write(workspace, dropping)
    newest = max(capture.session.last_active for capture in excess)
    return (
        f"The kept sessions pass the limit of {workspace.config.history_limit_mb:,} MB. From "
        f"{min(announced.values())}, {count(len(excess), 'session')} from {newest:%Y-%m-%d} or "
        "before will be dropped, closed ones first. To keep them, raise history_limit_mb."
    )


def drop_announced(workspace: Workspace) -> None:
    """Drop those whose day has come, as far as that is still needed."""
    state = _dropping(workspace)
    if not any(day <= workspace.today for day in state.announced.values()):
        return
    excess = [capture.session.id for capture in _excess(workspace)]
    waiting = {key: state.announced[key] for key in excess if key in state.announced}
    due = [key for key, day in waiting.items() if day <= workspace.today]
    left = {key: day for key, day in waiting.items() if key not in due}
    files_of(CAPTURE_LIMIT, workspace).write(_Dropping(left, sorted({*state.dropped, *due})))
    for key in due:
        remove_capture(workspace, key)


def _excess(workspace: Workspace) -> list[Capture]:
    sizes = _sizes(workspace)
    if (over := sizes.total() - _most_bytes(workspace)) <= 0:
        return []
    marks, found = read_marks(workspace), []

    def worth(copy: Capture) -> tuple[bool, float]:
        key = copy.session.id
        is_open = copy.went_on_after(marks.closed_up_to.get(key, 0), marks)
        return is_open and key not in marks.skipped, copy.session.last_active.timestamp()

    for copy in sorted(captured_sessions(workspace)[0].values(), key=worth):
        if over > 0:
            over -= sum(
                sizes[name_of(copy.session.id, e)] for e in (OUTLINE, EVENTS, EARLIER_EVENTS)
            )
            found.append(copy)
    return found


def _sizes(workspace: Workspace) -> Counter[str]:
    with suppress(OSError), os.scandir(files_of(CAPTURES, workspace).path) as listing:
        return Counter({entry.name: entry.stat().st_size for entry in listing})
    return Counter()


def _most_bytes(workspace: Workspace) -> int:
    return workspace.config.history_limit_mb * 10**6


def _dropping(workspace: Workspace) -> _Dropping:
    return files_of(CAPTURE_LIMIT, workspace).read_if_sound(_Dropping) or _Dropping()
