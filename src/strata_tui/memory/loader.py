"""All of a project's systems, read into one Memory. Only files that changed are parsed."""

from __future__ import annotations

import os
import threading
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import BadInputError, UnreadableError, cause_of
from strata_tui.host.files import read_document
from strata_tui.host.project import find_project, superproject_of
from strata_tui.host.stamps import UNKNOWN, Stamp, Sweep, day_of, fingerprint, stamp_of, sweep
from strata_tui.host.workspace import Workspace
from strata_tui.memory.authorship import Authorship
from strata_tui.memory.item_cache import ItemCache
from strata_tui.memory.renames import former_folders
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.store.table import ITEMS, OTHER_ITEMS
from strata_tui.systems.base import OpenedFile, Source, System
from strata_tui.systems.registry import Systems
from strata_tui.systems.revivals import with_revivals
from strata_tui.systems.superproject import INHERITED

_MANY_FILES = 1_000
_OF_ALL_PROJECTS = (Kind.INDEX, Kind.PROFILE)


class MemoryLoader:
    """A project's systems, and what was last read from them. Threads may share one."""

    def __init__(self, workspace: Workspace) -> None:
        project = replace(workspace.project, former=former_folders(workspace))
        workspace = replace(workspace, project=project)
        self.systems = Systems(workspace)
        terms = [term for system in self.systems for term in system.sensitive_terms()]
        config = replace(
            workspace.config, sensitive_terms=(*workspace.config.sensitive_terms, *terms)
        )
        self.workspace = replace(workspace, config=config)
        self._own = SystemsReader(list(self.systems), ItemCache(workspace, ITEMS))
        self._others = SystemsReader(
            [self.systems.other_projects], ItemCache(workspace, OTHER_ITEMS)
        )
        self._lock = threading.Lock()
        self.authorship = Authorship(workspace)

    @cached_property
    def parent(self) -> MemoryLoader | None:
        """In a submodule, that of the repository around it."""
        project = superproject_of(self.workspace.project)
        return MemoryLoader(replace(self.workspace, project=project)) if project else None

    def notice_worktrees(self) -> None:
        """Take in those that were added or removed since the project was opened."""
        project = self.workspace.project
        with suppress(BadInputError):
            now = find_project(project.root)
            if now.main == project.main and now.worktrees != project.worktrees:
                project = replace(project, worktrees=now.worktrees)
                workspace = replace(self.workspace, project=project)
                workspace.fence()
                self.workspace = workspace

    def load_working(self) -> Memory:
        """Only what the first screen needs."""
        return self._memory(self._own.read_working(), complete=False)

    def long_load_ahead(self) -> Sweep:
        """The files, if very many are yet to be parsed, as at a first run or after an upgrade."""
        with self._lock:
            swept = self._own.sweep() if self._own.cache.is_empty() else {}
        return swept if len(swept) > _MANY_FILES else {}

    def load(self) -> Memory:
        """Everything, as it is on disk now."""
        with self._lock:
            return self._memory(self._own.read(), complete=True)

    def files_without(self, needless: Container[Item]) -> dict[str, list[str]]:
        """For `load_some`: each system's files at the last load, unless they hold only these."""
        files: dict[str, list[str]] = {}
        for (system, path), parsed in self._own.last.parsed.items():
            if not all(item in needless for item in parsed.items):
                files.setdefault(system, []).append(path)
        return files

    def load_some(self, files: Mapping[str, Sequence[str]]) -> Memory | None:
        """The working files and these, with no look at the vault. `None` if that takes a parse."""
        with self._lock:
            reading = self._own.read_some(files)
        return self._memory(reading, complete=False) if reading else None

    def with_other_projects(self, memory: Memory) -> Memory:
        """The memory with every other project's auto memory added to `elsewhere`."""
        with self._lock:
            reading = self._others.read()
        return replace(
            memory,
            elsewhere=(*(i for i in memory.elsewhere if not i.origin.other_memory), *reading.items),
            problems=tuple(
                ({each.path: each for each in memory.problems} | reading.problems).values()
            ),
        )

    def _memory(self, reading: Reading, complete: bool) -> Memory:
        owners = {(item.project, item.project_path) for item in reading.items}
        ours = {owner for owner in owners if self.workspace.owns(*owner)}
        parents = {owner for owner in owners if self.parent and self.parent.workspace.owns(*owner)}
        here, elsewhere = list[Item](), list[Item]()
        for item in with_revivals(reading.items):
            owner = item.project, item.project_path
            is_here = owner in ours or (owner in parents and item.kind in INHERITED)
            (here if is_here else elsewhere).append(item)
        for index in _indexes_of_others(here, elsewhere):
            here.remove(index)
            elsewhere.append(index)
        return Memory(tuple(here), tuple(elsewhere), tuple(reading.problems.values()), complete)

    def fingerprint(self) -> str:
        """Changes when any project's memory does. Far quicker than a load."""
        return fingerprint(self._own.sweep() | self._others.sweep())

    def sources(self) -> set[str]:
        """Every path behind the fingerprint, with the watched places that are not there yet."""
        systems = (*self.systems, self.systems.other_projects)
        watched = (str(path) for system in systems for path in system.watched())
        return {*watched, *self._own.sweep(), *self._others.sweep()}

    @property
    def is_watched(self) -> bool:
        """Whether the fingerprint covers every file that was last read."""
        return self._own.last.is_watched and self._others.last.is_watched

    def _parsed(self, item: Item) -> Parsed | None:
        key = item.system, str(item.path)
        return self._own.last.parsed.get(key) or self._others.last.parsed.get(key)

    def stamp_of(self, item: Item) -> Stamp | None:
        """The state of an item's file at the last load."""
        parsed = self._parsed(item)
        return parsed.stamp if parsed else self._own.some.swept.get(str(item.path))

    def reread(self, item: Item, text: str) -> list[Item]:
        """The items that an item's file would hold if it had this text."""
        parsed = self._parsed(item)
        if parsed is None:
            return []
        return list(parsed.source.parse(OpenedFile(item.path, text, day_of(parsed.stamp))))


def _indexes_of_others(here: Sequence[Item], elsewhere: Sequence[Item]) -> list[Item]:
    """A store that projects share has one index, which goes with those that have a part in it."""
    return [
        index
        for index in here
        if not index.project
        and index.kind is Kind.INDEX
        and not any(i.system == index.system and i.kind not in _OF_ALL_PROJECTS for i in here)
        and any(i.system == index.system and i.kind is Kind.NOTE for i in elsewhere)
    ]


def text_of(item: Item) -> str:
    """An item's own lines, read from disk now."""
    document = read_document(item.path)
    if document is None:
        raise UnreadableError(item.path, "it is no longer there")
    if item.last_line is None:
        return document.text
    return "\n".join(document.text.split("\n")[item.line - 1 : item.last_line])


class Parsed(NamedTuple):
    """One file, as one system read it."""

    source: Source
    stamp: Stamp
    items: tuple[Item, ...]


class Reading(Struct):
    """The outcome of one pass. A file reached by two names, or by two systems, is read once."""

    swept: Sweep = {}
    # Some items age, so a reading holds for its day only.
    day: date | None = None
    items: list[Item] = []
    problems: dict[Path, UnreadableError] = {}
    parsed: dict[tuple[str, str], Parsed] = {}
    claimed: set[tuple[int, int]] = set()
    absent: list[Path] = []
    # Every file lay in a watched place, so an equal sweep means an equal reading.
    is_watched: bool = False

    def report(self, error: UnreadableError) -> None:
        """Note a file that cannot be read."""
        self.problems.setdefault(error.path, error.with_traceback(None))


class SystemsReader:
    """Keeps its last complete reading. Only `read_working` may run beside another call."""

    def __init__(self, systems: Sequence[System], cache: ItemCache) -> None:
        self._systems = systems
        self.cache = cache
        self.last, self.some, self._working = Reading(), Reading(), Reading()

    def sweep(self) -> Sweep:
        """The state of the places that the systems watch."""
        return sweep(path for system in self._systems for path in system.watched())

    def read_working(self) -> Reading:
        """Only the files of the first screen. They are few, so the cache is not opened."""
        reading = Reading()
        for system in self._systems:
            sources = system.working_sources(reading.report)
            reading.items += system.settle(self._items(reading, system, sources, None))
        self._working = reading
        return reading

    def read_some(self, files: Mapping[str, Sequence[str]]) -> Reading | None:
        """Some files from the cache, and the working files, which are parsed if they changed."""
        reading = Reading(sweep(path for paths in files.values() for path in paths))
        for system in self._systems:
            sources = list(system.working_sources(reading.report))
            working = {str(source.path): source for source in sources}
            stamps = {path: reading.swept.get(path, UNKNOWN) for path in files.get(system.name, ())}
            held, items = self.cache.look_up(system.name, stamps), list[Item]()
            for path, stamp in stamps.items():
                if path not in working:
                    if path not in held:
                        return None
                    reading.claimed.add(stamp[:2])
                    items += held[path]
                elif path in held:
                    known = Parsed(working[path], stamp, held[path])
                    self._working.parsed[system.name, path] = known
            reading.items += system.settle(items + self._items(reading, system, sources, None))
        self.some = self._working = reading
        return reading

    def read(self) -> Reading:
        """Everything. The same object comes back for as long as no file changes."""
        swept, day = self.sweep(), self._systems[0].workspace.today
        is_same = self.last.is_watched and (swept, day) == (self.last.swept, self.last.day)
        if is_same and not any(map(os.path.lexists, self.last.absent)):
            return self.last
        reading = Reading(swept, day, is_watched=True)
        for system in self._systems:
            sources = [
                *system.other_sources(reading.report),
                *system.working_sources(reading.report),
            ]
            reading.items += system.settle(self._items(reading, system, sources, self.cache))
        self.cache.save()
        self.last = reading
        return reading

    def _items(
        self, reading: Reading, system: System, sources: Iterable[Source], cache: ItemCache | None
    ) -> list[Item]:
        found: list[Item] = []
        for source in sources:
            try:
                stamp = _stamp(reading, source.path)
                if stamp is None or stamp[:2] in reading.claimed:
                    continue
                key = system.name, str(source.path)
                known = self.last.parsed.get(key)
                if known is None and cache is None:
                    known = self._working.parsed.get(key)
                if known is None or known.stamp != stamp:
                    known = Parsed(source, stamp, _parse(system, source, stamp, cache))
            except UnreadableError as error:
                reading.report(error)
                continue
            reading.parsed[key] = known
            if known.items:
                reading.claimed.add(stamp[:2])
                found += known.items
        return found


def _parse(
    system: System, source: Source, stamp: Stamp, cache: ItemCache | None
) -> tuple[Item, ...]:
    if cache and (items := cache.take(system.name, source.path, stamp)) is not None:
        return items
    document = read_document(source.path)
    if document is None:
        return ()
    items = tuple(source.parse(OpenedFile(source.path, document.text, day_of(stamp))))
    if cache:
        cache.put(system.name, source.path, stamp, items, document.text)
    return items


def _stamp(reading: Reading, path: Path) -> Stamp | None:
    if (stamp := reading.swept.get(str(path), UNKNOWN)) is not UNKNOWN:
        return stamp
    try:
        stamp = stamp_of(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            raise UnreadableError(path, "it is a link to nothing") from None
        reading.absent.append(path)
        return None
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    reading.is_watched = False
    return stamp
