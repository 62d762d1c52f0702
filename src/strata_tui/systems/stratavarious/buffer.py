"""`session-buffer.md`: the turns that the plugin's hook captured, in all projects."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path

from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, short_digest
from strata_tui.host.files import as_stored
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Kind, TurnInfo
from strata_tui.systems.base import OpenedFile
from strata_tui.systems.stratavarious.home import NAME

# A field may hold line breaks and `## ` lines, so only the full timestamp starts an entry.
_ENTRY = regex(r"#{1,4}\s(\d{4}-\d\d-\d\d[\sT]\d\d:\d\d:\d\d)\sUTC\s*$", re.IGNORECASE)
_FIELD = regex(
    r"[-*+]\s\*\*(project|projet|cwd|intent|files|actions|errors)\s?(?::\*\*|\*\*:)\s?(.*)", re.I
)


def _entries(lines: list[str]) -> Iterator[tuple[int, int, dict[str, str]]]:
    starts = [(n, match[1]) for n, line in enumerate(lines) if (match := _ENTRY.match(line))]
    for (start, written), end in zip(
        starts, [*(n for n, _ in starts[1:]), len(lines)], strict=False
    ):
        values, name = {"time": written}, ""
        for line in lines[start + 1 : end]:
            field = _FIELD.match(line)
            key = field[1].lower().replace("projet", "project") if field else ""
            if field and key not in values:
                name, values[key] = key, field[2]
            elif name in ("intent", "errors"):
                values[name] += f" {line}"
        yield start, end, {key: one_line(value) for key, value in values.items()}


def parse_buffer(workspace: Workspace, opened: OpenedFile) -> Iterator[Item]:
    """Each captured turn."""
    lines, project = opened.text.split("\n"), workspace.project
    for start, end, fields in _entries(lines):
        try:
            at = datetime.fromisoformat(fields["time"]).replace(tzinfo=UTC).astimezone()
        except (ValueError, OverflowError):
            continue
        cwd = fields.get("cwd", "").replace("\0", "")
        root = project.worktree_of(as_stored(workspace.places.expand(cwd))) if cwd else None
        intent, files = fields.get("intent", ""), filter(None, fields.get("files", "").split(", "))
        yield Item(
            Kind.CAPTURE,
            NAME,
            clip(intent, 100) or f"turn at {at:%H:%M}",
            opened.path,
            start + 1,
            end,
            at.date(),
            project=fields.get("project") or Path(cwd).name or "unknown",
            project_path=str(project.main) if root else cwd,
            info=TurnInfo(
                at, str(root or ""), intent, fields.get("errors", ""), (*files,), _digest(fields)
            ),
        )


def _digest(fields: dict[str, str]) -> str:
    return short_digest(ascii(sorted(fields.items())).encode(), 24)


def without_captures(text: str, captures: Collection[Item]) -> str:
    """The buffer without these turns. Those captured since, and other projects', stay."""
    taken, lines = {capture.about(TurnInfo).digest for capture in captures}, text.split("\n")
    for start, end, fields in reversed(list(_entries(lines))):
        if _digest(fields) in taken:
            lines[start:end] = (
                [""] if end == len(lines) and lines[start - 1 : start] != [""] else []
            )
    return "\n".join(lines)
