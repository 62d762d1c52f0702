"""Claude Code's own memory: auto memory, subagent memory, CLAUDE.md and rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.instructions import instruction_files, rule_folders, sent_lines
from strata_tui.claude.paths import ARCHIVE, auto_memory_is_off, memory_folder
from strata_tui.claude.session_start import Given, SessionStart
from strata_tui.documents.links import read_links
from strata_tui.documents.text import inert, inert_block
from strata_tui.host.files import markdown_files, name_key, names_in, spelled
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Kind, Origin, RuleInfo
from strata_tui.model.memory import Memory
from strata_tui.systems.base import (
    Index,
    LoadedFile,
    Note,
    OpenedFile,
    Report,
    Role,
    Source,
    System,
)
from strata_tui.systems.limits import Limit
from strata_tui.systems.markdown_files import (
    file_stem,
    header_faults,
    read_markdown,
    without_row_of,
)
from strata_tui.systems.native import notes
from strata_tui.systems.note_format import NoteFormat
from strata_tui.transcripts.claude.projects import origin_of, other_memory_folders
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import create


class ClaudeCode(System):
    """Always read. Only what the person approves is written."""

    name = "claude"
    label = "Claude Code"
    roles = frozenset({Role.RULES})
    is_default = is_builtin = True
    group = "Claude's notes"

    def in_use(self) -> bool:
        return bool(names_in(memory_folder(self.workspace)) or instruction_files(self.workspace))

    def _agent_homes(self) -> list[Path]:
        root = self.workspace.project.root
        own = (root / ".claude" / name for name in ("agent-memory", "agent-memory-local"))
        return list(dict.fromkeys((self.workspace.places.claude / "agent-memory", *own)))

    def _memory_folders(self) -> list[tuple[Path, str]]:
        """Each folder of notes, with the subagent whose memory it is."""
        agents = [(home / name, name) for home in self._agent_homes() for name in names_in(home)]
        return [(memory_folder(self.workspace), ""), *(a for a in agents if os.path.isdir(a[0]))]

    def _project_of(self, path: Path) -> str:
        claude = self.workspace.places.claude
        is_global = claude in path.parents and claude / "projects" not in path.parents
        return "" if is_global else self.workspace.project.name

    def other_sources(self, report: Report) -> Iterator[Source]:
        for folder, agent in self._memory_folders():
            project = self._project_of(folder)
            parse = partial(notes.parse, self.name, folder, project, agent)
            yield from (Source(path, parse) for path in markdown_files(folder, report))
        for path in instruction_files(self.workspace):
            yield Source(path, partial(self._parse_rule, "instructions"))
        for folder in rule_folders(self.workspace):
            for path in markdown_files(folder, report):
                yield Source(path, partial(self._parse_rule, "rule"))

    def _parse_rule(self, category: str, opened: OpenedFile) -> Iterator[Item]:
        page = read_markdown(opened.text)
        label = self.workspace.label(opened.path)
        yield Item(
            Kind.RULE,
            self.name,
            page.title or opened.path.stem if category == "rule" else label,
            opened.path,
            date=opened.changed,
            category=category,
            project=self._project_of(opened.path),
            info=RuleInfo((*page.header.get_list("paths"),), (*page.header.get_list("globs"),)),
            links=read_links(page.body),
            faults=tuple(header_faults(page.body.lines, page.header)),
        )

    def watched(self) -> Iterable[Path]:
        project = self.workspace.project
        return [
            memory_folder(self.workspace),
            *self._agent_homes(),
            *rule_folders(self.workspace),
            *instruction_files(self.workspace),
            self.workspace.places.claude / "CLAUDE.md",
            *(project.root / name for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")),
        ]

    def keep_note(self, edits: Edits, note: Note, memory: Memory) -> Path:
        """Only where the person has chosen auto memory for the notes."""
        folder = memory_folder(self.workspace)
        index = spelled(folder, "MEMORY.md")
        if note.into and folder in note.into.path.parents:
            edits.write(note.into.path, notes.with_update(edits.read(note.into.path), note))
            return note.into.path
        path = edits.free_path(folder, file_stem(note.title, "note"), {name_key(index.name)})
        create(self.workspace, edits, path, notes.note_text(note), note.share)
        if note.supersedes:
            self.supersede(edits, note.supersedes, path, note.day)
        with edits.group("Claude's index", best_effort=True):
            opened = OpenedFile(path, edits.read(path), note.day)
            create(self.workspace, edits, index, "", note.share)
            notes.add_row(index, edits, next(notes.parse(self.name, folder, "", "", opened)))
        return path

    def supersede(self, edits: Edits, old: Item, successor: Path, day: date) -> None:
        super().supersede(edits, old, successor, day)
        with edits.group("Claude's index", best_effort=True):
            if edits.exists(index := spelled(old.path.parent, "MEMORY.md")):
                edits.write(index, without_row_of(edits.read(index), old.path))

    def keep_rule(self, edits: Edits, rule: Note, for_all_projects: bool) -> Path:
        workspace = self.workspace
        owner = workspace.places.claude if for_all_projects else workspace.project.root / ".claude"
        path = edits.free_path(owner / "rules", file_stem(rule.title, "rule"))
        text = f"# {inert(rule.title)}\n\n{inert_block(rule.body)}\n"
        create(workspace, edits, path, text, rule.share)
        return path

    def format_of(self, note: Item) -> NoteFormat:
        return notes.ClaudeNoteFormat(self.workspace)

    def _index_files(self) -> list[Path]:
        return [spelled(folder, "MEMORY.md") for folder, _ in self._memory_folders()]

    def indexes(self) -> Sequence[Index]:
        return list(map(self._index_at, self._index_files()))

    def _index_at(self, path: Path) -> Index:
        return Index(path, partial(notes.belongs_in, self.name, path), partial(notes.add_row, path))

    def indexes_for(self, note: Item) -> Sequence[Index]:
        folder = note.path.parent
        if folder.parent in self._agent_homes():
            return [self._index_at(spelled(folder, "MEMORY.md"))]
        return super().indexes_for(note)

    def limits(self) -> Sequence[Limit]:
        return [notes.limit_of(path) for path in self._index_files()]

    def loaded(self) -> Sequence[LoadedFile]:
        files = [
            LoadedFile(given.path, self.label, Limit(given.path, counted=partial(_sent, given)))
            for given in SessionStart(self.workspace).given
        ]
        if not auto_memory_is_off(self.workspace):
            index = memory_folder(self.workspace) / "MEMORY.md"
            files.append(LoadedFile(index, self.label, notes.limit_of(index)))
        return files

    def repaired(self, item: Item, text: str) -> str:
        return notes.repaired(item, text)

    def archive_folder(self, item: Item) -> Path | None:
        return item.path.parent / ARCHIVE if item.kind is Kind.NOTE else None


def _sent(given: Given, text: str) -> list[tuple[int, str]]:
    return sent_lines(text) if given.text is None else [*enumerate(given.text.splitlines(), 1)]


class OtherAutoMemory(ClaudeCode):
    """Each item's origin names its folder."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._origins: dict[Path, Path | None] = {}

    def _memory_folders(self) -> list[tuple[Path, str]]:
        return [(folder, "") for folder in other_memory_folders(self.workspace)]

    def watched(self) -> Iterable[Path]:
        return other_memory_folders(self.workspace)

    def loaded(self) -> Sequence[LoadedFile]:
        return ()

    def other_sources(self, report: Report) -> Iterator[Source]:
        for folder in other_memory_folders(self.workspace):
            parse = partial(self._parse, folder)
            yield from (Source(path, parse) for path in markdown_files(folder, report))

    def _parse(self, folder: Path, opened: OpenedFile) -> Iterator[Item]:
        if folder not in self._origins:
            self._origins[folder] = origin_of(folder.parent)
        origin = self._origins[folder]
        project = origin.name if origin else folder.parent.name
        for item in notes.parse(self.name, folder, project, "", opened):
            yield replace(item, project_path=str(origin or ""), origin=Origin(str(folder)))
