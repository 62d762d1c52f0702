"""PreCompact: hold a manual `/compact` once while the session has work that nothing covers."""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import Any

from strata_tui.guard.choosing import left_to_plugins
from strata_tui.memory.loader import MemoryLoader
from strata_tui.sessions.unsaved import has_unsaved_work
from strata_tui.store.fast import forget_oldest_files, session_file, write_small
from strata_tui.store.table import HELD_COMPACTIONS
from strata_tui.transcripts.readers import session_at

# A later one is about other work than the one that was held.
_REPEATED_WITHIN_SECONDS = 15 * 60
_REASON = (
    "strata-tui held this /compact: the session has work that no close or Draft covers.\n"
    "To save it, type /strata, or press c in strata-tui. To compact without saving, type /compact "
    "again.\nTo switch this off, set compact_gate = false in {config}."
)


def held_compaction(loader: MemoryLoader, event: dict[str, Any]) -> dict[str, Any] | None:
    """Never an automatic one: the context is full, and the turn would fail."""
    workspace, transcript = loader.workspace, str(event.get("transcript_path") or "")
    is_manual = event.get("trigger") == "manual" and event.get("agent", "claude") == "claude"
    if not is_manual or workspace.read_only or "compact_gate" in left_to_plugins(loader):
        return None
    record = session_file(HELD_COMPACTIONS, os.environ, str(event.get("session_id")))
    if os.path.exists(record):
        is_repeated = time.time() - os.path.getmtime(record) < _REPEATED_WITHIN_SECONDS
        os.unlink(record)
        if is_repeated:
            return None
    if not os.path.isfile(transcript):
        return None
    if not has_unsaved_work(workspace, session_at(Path(transcript))):
        return None
    # If this fails, nothing is held: without the record we would hold it every time.
    write_small(HELD_COMPACTIONS, record, {})
    forget_oldest_files(HELD_COMPACTIONS, os.environ)
    config = workspace.places.abbreviate(workspace.places.config_file)
    return {"decision": "block", "reason": _REASON.format(config=config)}
