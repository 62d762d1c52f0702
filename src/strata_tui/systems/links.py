"""Where the links in memory lead, and which files lead to each one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from strata_tui.documents.links import Link
from strata_tui.documents.text import fold
from strata_tui.host.files import name_key
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item
from strata_tui.model.memory import Memory


class LinkGraph:
    """`[[names]]` and index rows resolve within their own system; paths, on disk."""

    def __init__(self, workspace: Workspace, memory: Memory) -> None:
        self._workspace = workspace
        self._memory = memory
        self._by_path: dict[str, Item] = {}
        self._by_name: dict[tuple[str, str], list[Item]] = {}
        for item in memory.everything:
            if self._by_path.setdefault(name_key(str(item.path)), item) is item:
                for name in {_name(item.path.name), _name(item.alias)} - {""}:
                    self._by_name.setdefault((item.system, name), []).append(item)

    def item_at(self, path: Path) -> Item | None:
        """The first item in a file."""
        return self._by_path.get(name_key(str(path)))

    def named(self, source: Item, name: str) -> list[Item]:
        """The files of the source's system with this file name or alias, nearest first."""
        found = self._by_name.get((source.system, _name(name.rpartition("/")[2])), [])
        if len(found) < 2:
            return found
        return sorted(
            found, key=lambda item: (item.retired, item.path.parent != source.path.parent)
        )

    def resolve(self, source: Item, link: Link) -> Path | None:
        """The file that a link reaches, if any."""
        if link.style != "path":
            return next((item.path for item in self.named(source, link.target)), None)
        if "\0" in link.target:
            return None
        target = self._workspace.places.expand(link.target)
        # Models write a project's paths from its root, wherever the note lies.
        for folder in (source.path.parent, self._workspace.project.root):
            path = os.path.normpath(folder / target)
            if item := self._by_path.get(name_key(path)):
                return item.path
            if os.path.exists(path):
                return Path(path)
        return None

    def outgoing(self, source: Item) -> Iterator[tuple[Link, Path | None]]:
        """Each of an item's links, with where it leads."""
        return ((link, self.resolve(source, link)) for link in source.links)

    @cached_property
    def _incoming(self) -> dict[Path, list[Item]]:
        incoming: dict[Path, list[Item]] = {}
        for item in self._memory.everything:
            for path in {path for _, path in self.outgoing(item) if path and path != item.path}:
                incoming.setdefault(path, []).append(item)
        return incoming

    def backlinks(self, path: Path) -> list[Item]:
        """The items that link to a file."""
        return self._incoming.get(path, [])


def _name(written: str) -> str:
    stem = written[:-3] if written.lower().endswith(".md") else written
    return fold(stem) or stem
