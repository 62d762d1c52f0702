"""Cutting a session down to what a later close needs, quickly enough for a hook."""

from __future__ import annotations

from typing import Any

from msgspec.structs import asdict, replace

from strata_tui.claude.events import EDIT_TOOLS, Call, Event, Reply
from strata_tui.host.workspace import Workspace
from strata_tui.ritual.scrubbing import abridged

# What can be scanned well inside the time that the client gives a hook.
_MOST_CHARACTERS = 400_000
_COST_OF_AN_EVENT = 300
_LONGEST_TEXT = 12_000
_LONGEST_COMMAND = 1_000
_LONGEST_OUTPUT = {"ok": 400, "failed": 4_100}
_DEEPEST_VALUE = 8
_LAST_EVENTS = 20


def abridged_events(workspace: Workspace, events: list[Event]) -> list[Event]:
    """The events worth keeping, shortened and scanned."""
    return [_scanned(workspace, event) for event in _worth_keeping(events)]


def _worth_keeping(all_events: list[Event]) -> list[Event]:
    """Within the size limit: the end, the person's words, then what changed or failed."""
    last = len(all_events) - _LAST_EVENTS
    ranked = sorted(
        (0 if place >= last else rank, -place)
        for place, event in enumerate(all_events)
        if (rank := _rank(event)) is not None
    )
    # The opening request names the session.
    room, kept = _MOST_CHARACTERS, {0} if all_events else set()
    for _, place in ranked:
        room -= _COST_OF_AN_EVENT + _size(all_events[-place])
        if room < 0:
            break
        kept.add(-place)
    return [all_events[place] for place in sorted(kept)]


def _rank(event: Event) -> int | None:
    if isinstance(event, Reply):
        return 3
    if not isinstance(event, Call) or event.comment:
        return 1
    if event.tool == "Bash":
        return 2 if event.outcome == "failed" else 4
    if event.tool in EDIT_TOOLS:
        return 2
    # Reads and searches leave nothing to remember.
    return 2 if event.result or set(event.arguments) - {"file_path"} else None


def _size(event: Event) -> int:
    if isinstance(event, Call):
        longest = _LONGEST_COMMAND if event.tool == "Bash" else _LONGEST_TEXT
        output = min(len(event.output), _LONGEST_OUTPUT.get(event.outcome, 0))
        return output + min(len(str(event.arguments)) + len(str(event.result)), longest)
    return min(len(getattr(event, "text", "")), _LONGEST_TEXT)


def _scanned(workspace: Workspace, event: Event) -> Event:
    def cleaned(value: Any, limit: int, depth: int = 0) -> Any:
        if isinstance(value, str):
            return abridged(workspace, value, limit) if limit else ""
        if depth > _DEEPEST_VALUE:
            return None
        if isinstance(value, list):
            return [cleaned(inner, limit, depth + 1) for inner in value]
        if isinstance(value, dict):
            return {cleaned(k, limit): cleaned(v, limit, depth + 1) for k, v in value.items()}
        return value

    limits = {name: _LONGEST_TEXT for name in asdict(event) if name not in ("uuid", "outcome")}
    if isinstance(event, Call):
        limits["output"] = _LONGEST_OUTPUT.get(event.outcome, 0)
        limits["arguments"] = _LONGEST_COMMAND if event.tool == "Bash" else _LONGEST_TEXT
    return replace(event, **{n: cleaned(getattr(event, n), limit) for n, limit in limits.items()})
