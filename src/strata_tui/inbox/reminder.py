"""The line that tells the person, once, that Claude's notes wait for review."""

from __future__ import annotations

from msgspec import Struct

from strata_tui.documents.text import short_digest
from strata_tui.inbox.entries import read_inbox
from strata_tui.memory.loader import MemoryLoader
from strata_tui.store.state import files_of
from strata_tui.store.table import REMINDED


class _Reminded(Struct):
    notes: list[str]


def reminder_of_notes(loader: MemoryLoader) -> str:
    """Nothing, unless a note waits in a version that the person was not yet reminded of."""
    entries = read_inbox(loader, takes_snapshot=False).entries
    waiting = {
        short_digest(ascii((e.path, e.digest, e.data is None)).encode(), 12) for e in entries
    }
    files = files_of(REMINDED, loader.workspace)
    if waiting.issubset(files.read_or(_Reminded([])).notes):
        return ""
    files.write(_Reminded(sorted(waiting)))
    verb = "waits" if len(waiting) == 1 else "wait"
    return (
        f"strata-tui: {len(waiting)} of Claude's notes {verb} for your review; "
        "strata-tui inbox lists them. commit_reminder = false switches this line off."
    )
