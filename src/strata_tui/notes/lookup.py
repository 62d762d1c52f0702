"""The note, or the place, that the person means by a few words."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip
from strata_tui.errors import BadInputError
from strata_tui.host.files import name_key
from strata_tui.host.workspace import Workspace
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.notes.moving import Place, Reach, categories_for
from strata_tui.transcripts.claude.projects import list_projects

_MOST_NAMED = 5
_OTHER_SPELLINGS = dict.fromkeys(("global", "all-projects", "all projects"), Reach.ALL_PROJECTS)


def notes_named(workspace: Workspace, memory: Memory, names: Sequence[str]) -> list[Item]:
    """Each by its path, its file name or its title. This project's live notes come first."""
    graph, own = LinkGraph(workspace, memory), set(memory.items)
    notes = [item for item in memory.everything if item.kind is Kind.NOTE]

    def find(name: str) -> Item:
        path = _absolute(workspace, name)
        ends = f"/{name_key(name)}", f"/{name_key(name)}.md"
        ways: tuple[Callable[[Item], bool], ...] = (
            lambda note: note.path.name == path.name and note.path.resolve() == path.resolve(),
            lambda note: name_key(str(note.path)).endswith(ends),
            lambda note: wording(name) in map(wording, (note.title, title_of(note, graph))),
        )
        ranks = {
            note: (way > 0, note not in own, note.retired, way)
            for way, is_meant in reversed(list(enumerate(ways)))
            for note in filter(is_meant, notes)
        }
        if not ranks:
            raise BadInputError(
                f"{clip(name, 200)}: no note has this path, file name or title; "
                "see strata-tui list --kind note"
            )
        first = min(ranks.values())
        best = [note for note, rank in ranks.items() if rank == first]
        if best[1:]:
            raise _ambiguous(name, "notes", [note.path for note in best])
        return best[0]

    return list(map(find, names))


def known_projects(workspace: Workspace, memory: Memory) -> list[Path]:
    """Those that a note can move to, last active first."""
    named = (item.project_path for item in memory.everything)
    return [project.path for project in list_projects(workspace, named) if project.exists]


def place_named(loader: MemoryLoader, memory: Memory, notes: Sequence[Item], name: str) -> Place:
    """One of our words, else a category, else a project's name, else a folder."""
    workspace, word, categories = loader.workspace, name.lower(), categories_for(loader, notes)
    if reach := ({each.value: each for each in Reach} | _OTHER_SPELLINGS).get(word):
        return reach
    if category := next((each for each in categories if word in (each, f"{each}s")), None):
        return category
    projects = [p for p in known_projects(workspace, memory) if name_key(p.name) == name_key(name)]
    if projects[1:]:
        raise _ambiguous(name, "projects", projects)
    # A bare word that happens to be a folder here is more likely a slip than a project.
    is_path = "/" in name or name in (".", "..")
    if projects or (is_path and os.path.isdir(_absolute(workspace, name))):
        return projects[0] if projects else _absolute(workspace, name)
    raise BadInputError(
        f"--to {clip(name, 200)}: no such place; give {', '.join([*categories, *Reach])}, "
        "or a project's name or path"
    )


def _absolute(workspace: Workspace, name: str) -> Path:
    return Path(os.path.normpath(workspace.project.launch / workspace.places.expand(name)))


def _ambiguous(name: str, things: str, paths: list[Path]) -> BadInputError:
    listed = ", ".join(map(str, paths[:_MOST_NAMED])) + ", …" * (len(paths) > _MOST_NAMED)
    return BadInputError(f"{name}: {len(paths)} {things} have this name; give one of {listed}")
