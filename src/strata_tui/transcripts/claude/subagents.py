"""The agents that a session started, which have transcripts of their own beside it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from strata_tui.errors import UnreadableError
from strata_tui.model.session import ToolCall
from strata_tui.transcripts.claude.conversation import read_transcript


def subagent_files(transcript: Path) -> list[Path]:
    """A workflow's agents are further down."""
    return sorted((transcript.with_suffix("") / "subagents").rglob("agent-*.jsonl"))


def subagent_edits(transcript: Path, since_ns: int = 0) -> list[ToolCall]:
    """Each agent's creation and last edit of each file."""
    edits: list[ToolCall] = []
    for path in subagent_files(transcript):
        with suppress(UnreadableError, OSError):
            if path.stat().st_ctime_ns < since_ns:
                continue
            calls = (call for call in read_transcript(path).of(ToolCall) if call.is_edit)
            edits += {(call.path, call.creates_file): call for call in calls}.values()
    return edits
