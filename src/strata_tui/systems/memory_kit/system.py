"""Memory Kit behind the common interface."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.hook_settings import runs_plugin_hooks, why_hooks_are_off
from strata_tui.claude.plugins import plugin_folders
from strata_tui.claude.settings import read_settings
from strata_tui.documents.dates import find_date
from strata_tui.documents.text import numbered
from strata_tui.host.files import markdown_files, name_key, names_in, spelled, text_or_nothing
from strata_tui.model.item import Item, Kind, Origin, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.systems.base import (
    Closing,
    Index,
    LoadedFile,
    Note,
    OpenedFile,
    Report,
    Role,
    Source,
    System,
)
from strata_tui.systems.limits import Limit, usage_of
from strata_tui.systems.markdown_files import file_stem, whole_file, without_row_of
from strata_tui.systems.memory_kit import clients, concepts, handoffs, hot_cache
from strata_tui.systems.memory_kit.hot_cache import NAME
from strata_tui.systems.memory_kit.layout import (
    CONCEPTS,
    HANDOFFS,
    INDEX,
    MEMORY,
    PROMPT,
    holds_kit,
    owns_memory,
    start_files,
)
from strata_tui.systems.native.system import ClaudeCode
from strata_tui.systems.note_format import NoteFormat
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import is_hidden, keep_private, write_privately

_PLUGIN_NAMES = (NAME, "claude-memory-kit")
# Each of its guards, with the variable and the value that switch it off.
_OFF_SWITCHES = {
    "git": ("CMK_GIT_GUARD", "off"),
    "secrets": ("CMK_SECRETS_GUARD", "off"),
    "tests": ("CMK_ALLOW_TEST_EDITS", "1"),
    "zsh": ("CMK_ZSH_GUARD", "off"),
}
_RECENT_HANDOFFS = 3
_SECOND_NS = 10**9


class MemoryKit(System):
    """Its folder names are common ones, so they are read only where the Kit is in use."""

    name = NAME
    label = "Memory Kit"
    roles = frozenset({Role.SESSIONS, Role.NOTES, Role.FACTS, Role.PREFERENCES, Role.RULES})
    group = "Concepts"
    layout = "A hot cache of dated lines, a handoff for each close and concepts, in the project"
    # Kept once found, since finding it reads files.
    _subfolder: Path | None = None

    def _possible_roots(self) -> list[Path]:
        launch, root = self.workspace.project.launch, self.workspace.project.root
        return [folder for folder in (launch, *launch.parents) if folder.is_relative_to(root)]

    @property
    def _root(self) -> Path:
        """The Kit lives where Claude is started: in the nearest folder that has it, or the root."""
        project = self.workspace.project
        if self._subfolder is None and project.launch != project.root:
            self._subfolder = next(filter(holds_kit, self._possible_roots()[:-1]), None)
        return self._subfolder or project.root

    def _path(self, relative: str) -> Path:
        return spelled(self._root, relative)

    def _label(self, path: Path) -> str:
        """A path as the Kit's own files write it."""
        root = self._root
        return str(path.relative_to(root)) if root in path.parents else self.workspace.label(path)

    def _number(self, variable: str, default: int) -> int:
        """A cap that the environment, or the `env` of Claude Code's settings, overrides."""
        text = read_settings(self.workspace).variable(variable)
        return int(text) if text.isdecimal() and int(text) else default

    def _may_write_memory(self) -> bool:
        return not text_or_nothing(self._path(MEMORY)).strip() or owns_memory(self._root)

    def in_use(self) -> bool:
        has_files = holds_kit(self._root)
        return has_files or read_settings(self.workspace).enables_plugin(*_PLUGIN_NAMES)

    def takes(self, role: Role) -> bool:
        if role in (Role.FACTS, Role.PREFERENCES):
            return self._may_write_memory()
        return role in self.roles

    def watched(self) -> Iterable[Path]:
        for folder in self._possible_roots():
            yield from (spelled(folder, MEMORY), spelled(folder, HANDOFFS))
        if self.in_use():
            yield from map(self._path, (PROMPT, INDEX, CONCEPTS, "docs/plans", "daily"))
            yield from (place for _, place in clients.client_places(self._path("projects")))

    def _handoff_sources(self, report: Report) -> list[Source]:
        parse = partial(handoffs.parse_handoff, self.workspace.project.name)
        return [Source(p, parse) for p in handoffs.handoff_files(self._path(HANDOFFS), report)]

    def working_sources(self, report: Report) -> Iterator[Source]:
        if self.in_use():
            project = self.workspace.project.name
            yield Source(self._path(PROMPT), partial(handoffs.parse_prompt, project))
            yield from self._handoff_sources(report)[-_RECENT_HANDOFFS:]

    def other_sources(self, report: Report) -> Iterator[Source]:
        if not self.in_use():
            return
        project = self.workspace.project.name
        # One that cannot be read is offered too, so that the audit says why.
        if self._may_write_memory():
            yield Source(self._path(MEMORY), partial(hot_cache.parse_hot_cache, project))
        yield from self._handoff_sources(report)[:-_RECENT_HANDOFFS]
        yield Source(self._path(INDEX), partial(self._parse_whole, Kind.INDEX))
        for path in markdown_files(self._path(CONCEPTS), report):
            if path.name.lower() != "readme.md":
                yield Source(path, partial(concepts.parse_concept, project))
        for client, path in clients.client_files(self._path("projects"), report):
            origin = Origin(group=f"projects/{client}", client=client)
            yield Source(path, partial(clients.parse_document, project, origin))
        for path in markdown_files(self._path("docs/plans"), report, deep=False):
            yield Source(path, partial(clients.parse_document, project, Origin(group="docs/plans")))
        for path in markdown_files(self._path("daily"), report, deep=False):
            if find_date(path.stem).day:
                yield Source(path, partial(self._parse_whole, Kind.JOURNAL))
        for name in names_in(rules := self._path(".claude/rules")):
            if name.lower().endswith(".md.disabled"):
                yield Source(rules / name, partial(self._parse_whole, Kind.RULE))

    def _parse_whole(self, kind: Kind, opened: OpenedFile) -> Iterator[Item]:
        item = whole_file(opened, kind, NAME, self.workspace.project.name)
        day = find_date(opened.path.stem).day or item.date
        yield replace(item, date=day, retired=kind is Kind.RULE)

    def settle(self, items: list[Item]) -> list[Item]:
        """Each file is listed once: the current handoff as the handoff, the others as sessions."""
        sessions = [item for item in items if item.kind is Kind.SESSION]
        most_days = self._number("CMK_SPEC_STALE_DAYS", 14) if items else 0
        settled = []
        for item in items:
            if sessions and item is sessions[-1]:
                info = replace(item.about(SessionInfo), is_session=True)
                item = replace(item, kind=Kind.HANDOFF, info=info)
            elif sessions and item.kind is Kind.HANDOFF:
                item = replace(item, retired=True)
            elif item.category == "spec":
                item = clients.with_spec_hint(item, self.workspace.today, most_days)
            settled.append(item)
        return settled

    def unratified(self, memory: Memory) -> Sequence[Item]:
        return [item for item in memory.of(Kind.NOTE) if clients.is_assumed(item)]

    def start_layout(self, edits: Edits, share: bool) -> None:
        start_files(self.workspace, edits, self._root, share)

    def keep_session(self, edits: Edits, closing: Closing) -> None:
        self.hand_off(edits, closing)
        path = self._path(MEMORY)
        if not self._may_write_memory():
            edits.notice(f"{path} is not Memory Kit's, so it is left as it is")
            return
        if not closing.is_late and (state := handoffs.current_state(closing)):
            self._write_memory(edits, hot_cache.with_state(edits.read(path), state), closing.share)
        if preferences := closing.draft.for_profile:
            self.keep_facts(edits, preferences, closing.day, closing.share)

    def hand_off(self, edits: Edits, closing: Closing) -> None:
        folder = self._path(HANDOFFS)
        stems = (f"{name}-{closing.day}.md" for name in numbered(closing.id))
        path = next(folder / stem for stem in stems if not edits.exists(folder / stem))
        text = handoffs.handoff_text(closing, self._label(path))
        # The Kit goes by file times alone, so this one's must say whether it is the current one.
        newest = max(map(handoffs.changed_at, handoffs.handoff_files(folder)), default=0)
        moment = max(time.time_ns(), newest + _SECOND_NS // 1000)
        if closing.is_late:
            moment = min(int(closing.at.timestamp()) * _SECOND_NS, (newest or moment) - _SECOND_NS)
        if not closing.share:
            keep_private(self.workspace, edits, path)
        edits.write(path, text, mtime_ns=moment)

    def _write_memory(self, edits: Edits, text: str, share: bool) -> None:
        limit = self.limits()[0]
        for gauge in usage_of(limit, text, Memory()).gauges:
            if gauge.used > gauge.cap:
                edits.notice(
                    f"{self.workspace.label(limit.path)} will be over Memory Kit's cap of "
                    f"{gauge.cap:,} {gauge.unit}; promote or prune some lines"
                )
        write_privately(self.workspace, edits, limit.path, text, share)

    def keep_facts(self, edits: Edits, facts: Sequence[str], day: date, share: bool) -> None:
        text = hot_cache.with_lines(edits.read(self._path(MEMORY)), facts, day)
        self._write_memory(edits, text, share)

    def keep_preferences(
        self, edits: Edits, preferences: Sequence[str], day: date, share: bool
    ) -> Path:
        self.keep_facts(edits, preferences, day, share)
        return self._path(MEMORY)

    def _is_concept(self, item: Item) -> bool:
        return item.system == NAME and self._path(CONCEPTS) in item.path.parents

    def keep_note(self, edits: Edits, note: Note, memory: Memory) -> Path:
        if note.into and self._is_concept(note.into):
            edits.write(note.into.path, concepts.with_addition(edits.read(note.into.path), note))
            return note.into.path
        # A `[[link]]` knows an article by its file name alone.
        taken = {name_key(item.path.name) for item in memory.items if item.system == NAME}
        path = edits.free_path(self._path(CONCEPTS), file_stem(note.title, "concept"), taken)
        share = note.share or not is_hidden(self.workspace, self._path(INDEX))
        write_privately(self.workspace, edits, path, concepts.concept_text(note), share)
        if note.supersedes:
            self.supersede(edits, note.supersedes, path, note.day)
        with edits.group("knowledge index", best_effort=True):
            self._add_row(edits, path, note.title)
        return path

    def supersede(self, edits: Edits, old: Item, successor: Path, day: date) -> None:
        if not self._is_concept(old):
            super().supersede(edits, old, successor, day)
            return
        edits.write(old.path, concepts.superseded(edits.read(old.path), old.path, successor, day))
        # The Kit gives its index to every session.
        with edits.group("knowledge index", best_effort=True):
            if edits.exists(index := self._path(INDEX)):
                edits.write(index, without_row_of(edits.read(index), old.path))

    def format_of(self, note: Item) -> NoteFormat:
        if note.origin.group:
            return clients.ClientDocumentFormat(self.workspace)
        folder = self._path(CONCEPTS) if self.in_use() else None
        return concepts.ConceptFormat(self.workspace, folder)

    def _add_row(self, edits: Edits, concept: Path, title: str) -> None:
        index = self._path(INDEX)
        edits.write(index, concepts.with_index_row(edits.read(index), concept, title))

    def keep_rule(self, edits: Edits, rule: Note, for_all_projects: bool) -> Path:
        if for_all_projects:
            return ClaudeCode(self.workspace).keep_rule(edits, rule, for_all_projects)
        path = edits.free_path(self._path(".claude/rules"), file_stem(rule.title, "rule"))
        write_privately(self.workspace, edits, path, concepts.rule_text(rule), rule.share)
        return path

    def promoted(self, edits: Edits, sources: Sequence[Item], target: Path) -> None:
        path, today = self._path(MEMORY), self.workspace.today
        lines = [item for item in sources if item.path == path]
        if target == path:
            # Today's line may be the promoted wording itself.
            lines = [item for item in lines if item.date != today]
        pointer = "" if target == path else self._label(target)
        if lines:
            edits.write(path, hot_cache.without_promoted(edits.read(path), lines, pointer, today))

    def indexes(self) -> Sequence[Index]:
        folder = self._path(CONCEPTS)

        def covers(item: Item) -> bool:
            return item.system == NAME and folder in item.path.parents and not item.retired

        def add(edits: Edits, note: Item) -> None:
            self._add_row(edits, note.path, note.title)

        return [Index(self._path(INDEX), covers, add)] if self.in_use() else ()

    def limits(self) -> Sequence[Limit]:
        limit = Limit(
            self._path(MEMORY),
            lines=self._number("CMK_MEMORY_LINE_CAP", 180),
            bytes=self._number("CMK_MEMORY_BYTE_CAP", 32_768),
            line_length=self._number("CMK_MEMORY_MAXLINE_CAP", 3_000),
        )
        return [limit] if self._may_write_memory() else ()

    def _is_adopted(self) -> bool:
        """Its hooks look only in the launch folder, and only once the Kit's files are there."""
        has_files = any(self._path(name).exists() for name in (MEMORY, HANDOFFS))
        return has_files and self._root == self.workspace.project.launch

    def own_guards(self) -> Sequence[str]:
        settings = read_settings(self.workspace)
        # A repository may name a plugin that this machine lacks, and would then switch ours off.
        installed = {key.split("@")[0] for key in plugin_folders(settings, self.workspace.project)}
        is_here = not installed.isdisjoint(_PLUGIN_NAMES) or settings.enables_plugin(
            *_PLUGIN_NAMES, among=settings.machine_wide
        )
        if not (is_here and runs_plugin_hooks(settings, *_PLUGIN_NAMES)):
            return ()
        on = [name for name, (key, off) in _OFF_SWITCHES.items() if settings.variable(key) != off]
        return [*on, "compact_gate"] if self._is_adopted() else on

    def loaded(self) -> Sequence[LoadedFile]:
        settings = read_settings(self.workspace)
        # Versions before the plugin were copied into the project, with hooks of their own.
        has_own_hook = self._path(".claude/hooks/session-start.py").exists() and self.in_use()
        hook_runs = runs_plugin_hooks(settings, *_PLUGIN_NAMES) or (
            has_own_hook and not why_hooks_are_off(settings)
        )
        if not (hook_runs and self._is_adopted()):
            return ()
        current = handoffs.handoff_files(self._path(HANDOFFS))[-1:]
        caps = {self._path(MEMORY): 40_000, **dict.fromkeys(current, 6_000)}
        cut = [
            LoadedFile(p, self.label, Limit(p, characters=n, cuts=True)) for p, n in caps.items()
        ]
        return [*cut, LoadedFile(self._path(INDEX), self.label)]

    def repaired(self, item: Item, text: str) -> str:
        return concepts.repaired(item, text)

    def archive_folder(self, item: Item) -> Path | None:
        return self._path(CONCEPTS) / concepts.ARCHIVE if self._is_concept(item) else None

    def revise(self, edits: Edits, path: Path, text: str) -> None:
        edits.write(path, text, keep_mtime=path.parent == self._path(HANDOFFS))
