"""SessionEnd and PreCompact: capture the session. Anything printed would reach the summariser."""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import Any

from strata_tui.hook_answers import HookAnswers
from strata_tui.search.turn_index import TurnIndex
from strata_tui.sessions.capturing import capture, catch_up, may_capture

# With our start-up, this stays inside the 1.5 s that the client gives a hook by default.
_SECONDS = 0.6


def answer(event: dict[str, Any], folder: str, read_only: bool) -> dict[str, Any] | None:
    """The session itself first. The rest is done if there is time, or else by a later hook."""
    deadline = time.monotonic() + _SECONDS
    agent = event.get("agent", "claude")
    answers = HookAnswers(folder, os.environ, read_only, agent)
    ended = event["hook_event_name"] == "SessionEnd"
    capture(answers.loader, Path(str(event.get("transcript_path") or "")), ended, agent)
    left = deadline - time.monotonic()
    if ended and left > 0 and answers.has_brief_memory():
        answers.start()
    elif ended and left > 0:
        catch_up(answers.loader, left)
    if ended and may_capture(answers.loader) and (left := deadline - time.monotonic()) > 0:
        # So that recall can point the next session to this one.
        TurnIndex(answers.loader).refresh(seconds=left)
    return None
