"""Where the links in memory lead, and which files lead to each one."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from strata_tui.documents.links import Link
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold
from strata_tui.host.files import name_key
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory

_TYPE_PREFIX = regex(r"^(?:user|feedback|project|reference)[_-]")


class LinkGraph:
    """`[[names]]` and index rows resolve within their own system; paths, on disk."""

    def __init__(self, workspace: Workspace, memory: Memory) -> None:
        self._workspace = workspace
        self._memory = memory
        self._outgoing: dict[Item, list[tuple[Link, Path | None]]] = {}
        self._by_target: dict[Item, dict[Path | None, list[Link]]] = {}
        self._by_path: dict[str, Item] = {}
        for item in memory.everything:
            self._by_path.setdefault(name_key(str(item.path)), item)

    @cached_property
    def _by_file_name(self) -> dict[tuple[str, str], list[Item]]:
        found: dict[tuple[str, str], list[Item]] = {}
        for path, item in self._by_path.items():
            found.setdefault((space_of(item), path.rpartition("/")[2]), []).append(item)
        return found

    @cached_property
    def _by_loose_name(self) -> dict[tuple[str, str], list[Item]]:
        found: dict[tuple[str, str], list[Item]] = {}
        for item in self._by_path.values():
            for name in {_name(item.path.name), _name(item.alias)} - {""}:
                found.setdefault((space_of(item), name), []).append(item)
        # Claude leaves the type out of its links to `feedback_short_commits.md`.
        for item in self._by_path.values():
            if prefix := _TYPE_PREFIX.match(item.path.name):
                found.setdefault((space_of(item), _name(item.path.name[prefix.end() :])), [item])
        return found

    def item_at(self, path: Path) -> Item | None:
        """The first item in a file."""
        return self._by_path.get(name_key(str(path)))

    def named(self, source: Item, name: str) -> list[Item]:
        """The files of the source's system with this file name or alias, nearest first."""
        space, last = space_of(source), name.rpartition("/")[2]
        found = (
            self._by_file_name.get((space, name_key(last)))
            or self._by_loose_name.get((space, _name(last)))
            # A note's `name:` is free text, which may hold a slash.
            or self._by_loose_name.get((space, _name(name)), [])
        )
        if len(found) < 2:
            return found
        return sorted(
            found, key=lambda item: (item.retired, item.path.parent != source.path.parent)
        )

    def resolve(self, source: Item, link: Link) -> Path | None:
        """The file that a link reaches, if any."""
        if link.style != "path" and (named := self.named(source, link.target)):
            return named[0].path
        if "\0" in link.target:
            return None
        places, target = self._workspace.places, link.target.replace("\\", "/")
        if link.style == "wiki" and not os.path.splitext(target)[1]:
            target += ".md"
        target = str(places.expand(target)) if target.startswith("~/") else target
        for path in map(os.path.normpath, self._readings(source, target)):
            if item := self._by_path.get(name_key(path)):
                return item.path
            if os.path.exists(path):
                return Path(path)
        return None

    def _readings(self, source: Item, target: str) -> Iterator[str]:
        yield os.path.join(os.path.dirname(source.path), target)
        # Models write a project's paths from its root, wherever the note lies.
        yield f"{self._workspace.project.root}/{target}"
        yield f"{self._workspace.project.launch}/{target}"
        if source.project_path:
            yield f"{self._workspace.places.expand(source.project_path)}/{target}"
        # A CLAUDE.md is often a link to a file elsewhere, and was written for that place.
        yield os.path.join(os.path.dirname(os.path.realpath(source.path)), target)

    def outgoing(self, source: Item) -> Sequence[tuple[Link, Path | None]]:
        """Each of an item's links, with where it leads."""
        if source not in self._outgoing:
            self._outgoing[source] = [(link, self.resolve(source, link)) for link in source.links]
        return self._outgoing[source]

    @cached_property
    def _incoming(self) -> dict[Path, list[Item]]:
        incoming: dict[Path, list[Item]] = {}
        for item in self._memory.everything:
            for path in {path for _, path in self.outgoing(item) if path and path != item.path}:
                incoming.setdefault(path, []).append(item)
        return incoming

    def backlinks(self, path: Path) -> list[Item]:
        return self._incoming.get(path, [])

    def links_between(self, source: Item, target: Path) -> list[Link]:
        """An index has a link for each note, and is asked about each."""
        if source not in self._by_target:
            found: dict[Path | None, list[Link]] = {}
            for link, path in self.outgoing(source):
                found.setdefault(path, []).append(link)
            self._by_target[source] = found
        return self._by_target[source].get(target, [])

    def rules(self) -> list[Item]:
        """The instructions and the rules."""
        return [item for item in self._memory.everything if item.kind is Kind.RULE]

    def indexes(self) -> list[Item]:
        return [item for item in self._memory.everything if item.kind is Kind.INDEX]

    def files_in(self, folders: Container[Path]) -> list[Item]:
        """The first item of each."""
        return [item for item in self._by_path.values() if item.path.parent in folders]


def space_of(item: Item) -> str:
    """Within which a `[[name]]` is looked up."""
    return item.origin.other_memory or item.system


def _name(written: str) -> str:
    stem = written[:-3] if written.lower().endswith(".md") else written
    return fold(stem) or stem
