"""What every check is given."""

from __future__ import annotations

from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from strata_tui.audit.deleted_files import DeletedFiles
from strata_tui.audit.file_summary import FileSummary
from strata_tui.audit.summarising import summarise_files
from strata_tui.audit.tense import Prose
from strata_tui.host.files import text_or_nothing
from strata_tui.host.stamps import day_of
from strata_tui.host.workspace import Workspace
from strata_tui.inbox.versions import NoteVersions
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.unclosed import Backlog, read_backlog
from strata_tui.systems.base import Index, System

# A record of what happened stays true when the files that it names are gone.
RECORDS = (Kind.SESSION, Kind.JOURNAL, Kind.CAPTURE, Kind.DEAD_END)
_BELIEVED = (Kind.NOTE, Kind.RULE, Kind.INDEX, Kind.HANDOFF)


class AuditContext(Struct, frozen=True, dict=True):
    """The memory under audit. What several checks need is worked out once."""

    loader: MemoryLoader
    memory: Memory
    all_projects: bool = False
    progress: Progress = unwatched
    # The links of this same memory, where the caller has them already.
    known_graph: LinkGraph | None = None

    @property
    def workspace(self) -> Workspace:
        """The project and its folders."""
        return self.loader.workspace

    @property
    def items(self) -> tuple[Item, ...]:
        """Those that findings may be about."""
        return self.memory.everything if self.all_projects else self.memory.items

    @cached_property
    def notes(self) -> list[Item]:
        """The notes among them that are in force."""
        return [item for item in self.items if item.kind is Kind.NOTE and not item.retired]

    @cached_property
    def believed(self) -> list[Item]:
        """An item of each file that Claude takes for the truth about this project."""
        items = (item for item in self.memory.items if item.project and not item.retired)
        return [
            *{
                item.path: item
                for item in items
                if item.kind in _BELIEVED or (item.kind is Kind.FACT and item.path in self.loaded)
            }.values()
        ]

    def last_changed(self, item: Item) -> date | None:
        """A checkout resets a file's time, so its last commit counts unless it was edited since."""
        project, git = self.workspace.project, self.workspace.git
        if project.git_dir and project.root in item.path.parents:
            name = item.path.relative_to(project.root).as_posix()
            held = git.run("rev-parse", "--quiet", "--verify", f"HEAD:./{name}")
            if held and held == git.run("hash-object", "--no-filters", "--", name):
                day = git.ask("--literal-pathspecs", "log", "-1", "--format=%cs", "--", name)
                with suppress(ValueError):
                    return date.fromisoformat(day.strip())
        stamp = self.loader.stamp_of(item)
        return day_of(stamp) if stamp else None

    @cached_property
    def _prose(self) -> dict[Path, Prose]:
        return {}

    def prose_of(self, item: Item) -> Prose:
        """Its file, read once."""
        if item.path not in self._prose:
            self._prose[item.path] = Prose(text_or_nothing(item.path), item.kind is Kind.RULE)
        return self._prose[item.path]

    @cached_property
    def files(self) -> dict[Path, Item]:
        """Their files, each with one of its items."""
        return {item.path: item for item in self.items}

    @cached_property
    def systems(self) -> list[System]:
        """The systems whose indexes and caps are checked."""
        others = [self.loader.systems.other_projects] if self.all_projects else []
        return [*self.loader.systems, *others]

    @cached_property
    def indexes(self) -> dict[Path, Index]:
        """Every index, by its file."""
        return {index.path: index for system in self.systems for index in system.indexes()}

    def is_generated(self, item: Item) -> bool:
        """Whether it is an index that a program writes."""
        return item.path in self.indexes and self.indexes[item.path].generated

    @cached_property
    def loaded(self) -> dict[Path, System]:
        """The files that a new session is given, each with the system that gives it."""
        return {file.path: system for system in self.loader.systems for file in system.loaded()}

    @cached_property
    def graph(self) -> LinkGraph:
        """Which file links to which."""
        return self.known_graph or LinkGraph(self.workspace, self.memory)

    @cached_property
    def note_versions(self) -> NoteVersions:
        """What the inbox has seen of Claude's notes."""
        return NoteVersions(self.loader)

    @cached_property
    def backlog(self) -> Backlog:
        """The project's sessions."""
        return read_backlog(self.workspace, read_marks(self.workspace))

    @cached_property
    def deleted_files(self) -> DeletedFiles:
        """What git knows of the project's files."""
        return DeletedFiles(self.workspace)

    @cached_property
    def summaries(self) -> dict[Path, FileSummary]:
        """What the text of each file holds. Other projects' notes can cite ours, so all count."""
        stamps = {item.path: self.loader.stamp_of(item) for item in self.memory.everything}
        believed = {*self.loaded, *(item.path for item in self.believed)}
        return summarise_files(
            self.workspace, stamps, believed, self.memory.complete, self.progress
        )
