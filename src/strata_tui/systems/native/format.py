"""Curating Claude's own notes."""

from __future__ import annotations

from pathlib import Path

from strata_tui.claude.paths import memory_folder
from strata_tui.documents.frontmatter import with_scalar
from strata_tui.model.item import Item
from strata_tui.systems.note_format import NoteFormat


class ClaudeNoteFormat(NoteFormat):
    """Many file names open with the note's type, and those go on doing so."""

    categories = ("user", "feedback", "project", "reference")
    title_key = "name"

    def stem(self, note: Item, title: str) -> str:
        stem = super().stem(note, title)
        if not (prefix := _type_prefix(note)):
            return stem
        return prefix + stem.replace("-", prefix[-1]).removeprefix(prefix)

    def recategorised(self, note: Item, text: str, category: str) -> tuple[Path, str]:
        name = note.path.name
        name = category + name[len(note.category) :] if _type_prefix(note) else name
        return note.path.with_name(name), with_scalar(text, "type", category)

    def folder_for(self, note: Item, for_all_projects: bool) -> Path | None:
        """Only a subagent has a memory for all projects."""
        workspace, agent = self.workspace, note.origin.subagent
        if for_all_projects:
            return workspace.places.claude / "agent-memory" / agent if agent else None
        if not agent:
            return memory_folder(workspace)
        home = "agent-memory-local" if "agent-memory-local" in note.path.parts else "agent-memory"
        return workspace.project.root / ".claude" / home / agent


def _type_prefix(note: Item) -> str:
    prefixes = (note.category + joint for joint in "_-" if note.category)
    return next(filter(note.path.name.startswith, prefixes), "")
