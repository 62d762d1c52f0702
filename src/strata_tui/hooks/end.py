"""SessionEnd and PreCompact: capture the session. Plain text would reach the summariser."""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import Any

from strata_tui.claude.tool_names import PROBE
from strata_tui.documents.text import count
from strata_tui.errors import StrataError
from strata_tui.hook_answers.answers import HookAnswers
from strata_tui.search.turn_index import TurnIndex
from strata_tui.sessions.capturing import capture, catch_up, events_to_keep, may_capture
from strata_tui.setup.failures import log_failure
from strata_tui.writing.edits import Edits

# With our start-up, this stays inside the 1.5 s that the client gives a hook by default.
_SECONDS = 0.6


def answer(event: dict[str, Any], folder: str, read_only: bool) -> dict[str, Any] | None:
    """The session itself first. The rest is done if there is time, or else by a later hook."""
    deadline = time.monotonic() + _SECONDS
    agent = event.get("agent", "claude")
    answers = HookAnswers(folder, os.environ, read_only, agent)
    ended = event["hook_event_name"] == "SessionEnd"
    transcript = Path(str(event.get("transcript_path") or ""))
    if PROBE in event and (kept := events_to_keep(answers.loader, transcript, agent)):
        return {"systemMessage": f"the hook read and scanned {count(kept, 'event')} to keep"}
    capture(answers.loader, transcript, ended, agent)
    config = answers.loader.workspace.config
    if not ended and config.compact_gate:
        from strata_tui.hooks.compact_gate import held_compaction

        return held_compaction(answers.loader, event)
    if ended and config.arckit_log and may_capture(answers.loader):
        _write_logs(answers)
    left = deadline - time.monotonic()
    if ended and left > 0 and answers.has_brief_memory():
        answers.start()
    elif ended and left > 0:
        catch_up(answers.loader, left)
    if ended and may_capture(answers.loader) and (left := deadline - time.monotonic()) > 0:
        # So that recall can point the next session to this one.
        TurnIndex(answers.loader).refresh(seconds=left)
    return None


def _write_logs(answers: HookAnswers) -> None:
    """Through the writer, so that it is scanned and can be undone."""
    from strata_tui.writing.proposal import propose
    from strata_tui.writing.writer import commit

    def build(edits: Edits) -> None:
        for system in answers.loader.systems:
            system.join_session_end(edits)

    workspace, proposal = answers.loader.workspace, propose("Log a session's commits", build)
    try:
        # Most sessions have nothing to log, and need not wait for the lock.
        if proposal.plan().changes:
            commit(workspace, proposal)
    except StrataError as error:
        log_failure(workspace.places, "SessionEnd", error)
