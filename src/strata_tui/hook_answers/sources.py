"""The files and folders whose change outdates an answer."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from strata_tui.claude.instructions import INSTRUCTION_NAMES, imports_of, rule_folders
from strata_tui.guard.triggers import rule_files
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.sources import settings_sources, with_folders
from strata_tui.model.item import Kind
from strata_tui.model.memory import Memory
from strata_tui.scan import mask_secrets
from strata_tui.store.state import files_of
from strata_tui.store.table import (
    CAPTURES,
    CLOSES,
    NOTE_VERSIONS,
    PAUSES,
    PRIVATE_COPIES,
    QUEUE,
)
from strata_tui.transcripts.readers import watched_for_sessions
from strata_tui.writing.private_copies import read_copies

# A vault has thousands of these, so their folders stand for those that the brief does not quote.
_NUMEROUS = (Kind.NOTE, Kind.JOURNAL, Kind.FACT, Kind.SESSION, Kind.CAPTURE)
# A folder does not show an edit in place, so up to this many files are stamped all the same.
_FEW_FILES = 500


def common_sources(loader: MemoryLoader) -> Iterator[Path]:
    """The settings, the instructions and the working files."""
    workspace, project = loader.workspace, loader.workspace.project
    yield from settings_sources(workspace)
    # Files that are missing count too: they may be written next.
    for folder in (project.launch, *project.launch.parents):
        yield from (folder / name for name in INSTRUCTION_NAMES)
    yield workspace.places.claude / "CLAUDE.md"
    for path in rule_files(workspace):
        imports = imports_of(workspace, path)
        yield from (path, *(i.target for i in imports if mask_secrets(i.written) == i.written))
    yield from (each for folder in rule_folders(workspace) for each in with_folders(folder))
    yield from working_paths(loader)


def memory_sources(loader: MemoryLoader, memory: Memory) -> Iterator[Path]:
    yield from common_sources(loader)
    watched = (path for system in loader.systems for path in system.watched())
    yield from (each for path in watched for each in with_folders(path))
    files = {item.path for item in memory.items if item.kind is not Kind.CAPTURE}
    yield from files if len(files) <= _FEW_FILES else ()


def brief_sources(loader: MemoryLoader, memory: Memory, agent: str) -> Iterator[Path]:
    """Besides the files that the brief quotes."""
    systems = [system for system in loader.systems if not system.is_builtin or agent != "claude"]
    names = {system.name for system in systems}
    files = {i.path for i in memory.everything if i.system in names and i.kind != Kind.CAPTURE}
    yield from common_sources(loader)
    yield from files if len(files) <= _FEW_FILES else ()
    yield from (each for s in systems for path in s.watched() for each in with_folders(path))
    yield from (i.path for i in memory.items if i.system in names and i.kind not in _NUMEROUS)
    yield from (problem.path for problem in memory.problems)
    yield from (files_of(store, loader.workspace).path for store in (CLOSES, PRIVATE_COPIES))
    yield from (copy.path for copy in read_copies(loader.workspace).values())


def session_sources(loader: MemoryLoader) -> Iterator[Path]:
    workspace = loader.workspace
    yield from watched_for_sessions(workspace)
    yield from (files_of(store, workspace).path for store in (QUEUE, PAUSES, CAPTURES))
    yield from (limit.path for system in loader.systems for limit in system.limits())


def written_at_start(workspace: Workspace) -> Iterator[Path]:
    """The sources that catching up and copying private files can change."""
    stores = (CAPTURES, NOTE_VERSIONS, PRIVATE_COPIES)
    return (files_of(store, workspace).path for store in stores)


def working_files(loader: MemoryLoader) -> set[str]:
    """Those that exist, and our copies of the private ones, which follow an edit."""
    copies = files_of(PRIVATE_COPIES, loader.workspace).path
    return {str(copies), *filter(os.path.isfile, map(str, working_paths(loader)))}


def working_paths(loader: MemoryLoader) -> Iterator[Path]:
    return (each.path for s in loader.systems for each in s.working_sources(lambda _: None))
