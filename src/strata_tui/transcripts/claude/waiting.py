"""What a waiting session asks of the person, from the end of its transcript."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.model.live import LiveSession
from strata_tui.model.session import Tool, ToolCall
from strata_tui.transcripts.claude.records import RecordStream
from strata_tui.transcripts.claude.tools import tool_call
from strata_tui.transcripts.outlines import size_and_time
from strata_tui.transcripts.questions import asking

# Room for a call that writes a large file.
_TAIL_BYTES = 1 << 20
# The client's words for a question, and for a call that needs a yes.
_ASKING, _PERMISSION = "input needed", "permission prompt"
# These wait for a subagent, whose own calls are the ones that need a yes.
_DELEGATING = ("Agent", "Task")


def with_question(live: LiveSession, transcript: Path) -> LiveSession:
    """It is left as it is where the transcript does not tell."""
    calls: list[ToolCall] = []
    with suppress(UnreadableError, ValueError):
        calls = _open_calls(transcript, *size_and_time(transcript))
    # The client takes a message's calls in order, so the first open one holds up the rest.
    for call in calls:
        if call.kind is Tool.QUESTION and live.waiting_for in (_ASKING, _PERMISSION):
            return asking(live, call)
        if live.waiting_for == _PERMISSION and call.name not in _DELEGATING:
            return replace(live, question=call.command or call.path or call.plan, tool=call.name)
    return live


@lru_cache(maxsize=32)
def _open_calls(transcript: Path, size: int, _mtime_ns: int) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    start = max(size - _TAIL_BYTES, 0)
    for record in RecordStream(transcript, start, mid_line=start > 0):
        blocks = [] if record.is_sidechain or record.is_meta else record.blocks()
        if record.type == "user" and blocks and all(b.type != "tool_result" for b in blocks):
            # A killed client leaves calls open for good.
            calls.clear()
        for block in blocks:
            if block.type == "tool_use":
                calls[block.id] = tool_call(block.name, block.id, block.input or {})
            calls.pop(block.tool_use_id, None)
    return list(calls.values())
