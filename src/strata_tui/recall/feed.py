"""What the person sees of recall: what was told and why, and how often."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Kind
from strata_tui.recall.points import key_of
from strata_tui.store.reading import reading
from strata_tui.store.state import files_of
from strata_tui.store.table import RECALLED


class Telling(Struct, frozen=True):
    """One item, told once. `moment` is prompt, failure, file, subagent or compaction.

    `key` mutes it. A pointer to history has that session's id in `earlier_session`, and no file.
    """

    at: datetime
    session: str
    moment: str
    key: str
    label: str
    title: str
    gist: str
    path: Path | None
    line: int
    why: str
    earlier_session: str = ""


def read_tellings(workspace: Workspace) -> list[Telling]:
    """Newest first."""
    asked = (
        "SELECT at, session, moment, key, label, title, gist, path, line, why FROM tellings "
        "ORDER BY id DESC LIMIT 500"
    )
    found = []
    for at, session, *said, place, line, why in _rows(workspace, asked, []):
        when, named = datetime.fromtimestamp(at).astimezone(), os.fsdecode(place)
        path, earlier = (Path(named), "") if line else (None, named)
        values: list[Any] = [when, os.fsdecode(session), *said, path, line or 1, why, earlier]
        found.append(Telling(*values))
    return found


def times_recalled(workspace: Workspace, item: Item) -> tuple[int, datetime | None]:
    """How often it, or any of its lines, was told, and when last."""
    asked = (
        "SELECT total(times), max(last) FROM counts WHERE key = ? OR (path = ? AND line = ? AND ?)"
    )
    values = [key_of(item), os.fsencode(item.path), item.line, item.kind is not Kind.DEAD_END]
    ((times, last),) = _rows(workspace, asked, values) or [(0, None)]
    return int(times), datetime.fromtimestamp(last).astimezone() if last else None


def ever_recalled(workspace: Workspace, notes: Sequence[Item]) -> list[Item]:
    """Those of the notes that were told at least once, by one question for all."""
    rows = _rows(workspace, "SELECT key, path, line FROM counts", [])
    keys, places = {row[0] for row in rows}, {tuple(row[1:]) for row in rows}
    return [n for n in notes if key_of(n) in keys or (os.fsencode(n.path), n.line) in places]


def _rows(workspace: Workspace, statement: str, values: Sequence[object]) -> list[Any]:
    """None before the first telling."""
    try:
        return reading(str(files_of(RECALLED, workspace).path), patience=0.2)(statement, values)
    except sqlite3.Error:
        return []
