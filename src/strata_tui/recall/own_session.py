"""What a compaction's summary tends to lose of the session itself."""

from __future__ import annotations

from pathlib import Path

from strata_tui.brief.lines import LineScanner, units
from strata_tui.documents.text import clip
from strata_tui.extract.corrections import corrections_in
from strata_tui.extract.tasks import open_tasks_in
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Conversation, ToolCall
from strata_tui.recall.lookup import telling_lines
from strata_tui.transcripts.readers import read_conversation, session_at

_HEADING = "## Earlier in this session (unreviewed; its summary may have lost these)"
# With the brief, this stays below the size at which the client drops a hook's output.
_BUDGET = 980
_LONGEST_LINE = 170


def lost_in_compaction(workspace: Workspace, transcript: Path, agent: str) -> str:
    """Its corrections, failed attempts and open tasks. They take turns, so each kind gets room."""
    conversation, scanner = read_conversation(session_at(transcript, agent)), LineScanner(workspace)
    corrections = [sentence for _, sentence in corrections_in(conversation)]
    refusals = [
        f"{c.comment} (refusing {c.command or c.name})"
        for c in conversation.of(ToolCall)
        if c.comment
    ]
    said = [
        *(text for text in corrections if not any(text in each for each in refusals)),
        *refusals,
    ]
    kinds = {
        "The person said": list(dict.fromkeys(reversed(said))),
        "Failed": _failures(conversation),
        "Open task": [entry.text for entry in open_tasks_in(conversation)],
    }
    room, kept = _BUDGET - len(_HEADING), {label: list[str]() for label in kinds}
    for place in range(_BUDGET // 20):
        for label, texts in kinds.items():
            text = scanner.line(texts[place], _LONGEST_LINE) if place < len(texts) else ""
            if text and units(line := f"\n- {label}: {text}") <= room:
                room -= units(line)
                kept[label].append(line)
    lines = "".join(line for own in kept.values() for line in own)
    return _HEADING + lines if lines else ""


def _failures(conversation: Conversation) -> list[str]:
    """The commands that have not passed since, latest first."""
    failing: dict[str, str] = {}
    for call in conversation.of(ToolCall):
        if call.command and call.outcome in ("ok", "failed"):
            failing.pop(call.command, None)
        if call.command and call.outcome == "failed":
            failing[call.command] = "".join(telling_lines(call.output)[:1])
    return [f"`{clip(command, 80)}` {why}" for command, why in reversed(failing.items())]
