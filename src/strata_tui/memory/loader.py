"""All of a project's systems, read into one Memory."""

from __future__ import annotations

import threading

from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_document
from strata_tui.host.stamps import Stamp, day_of, fingerprint
from strata_tui.host.workspace import Workspace
from strata_tui.memory.item_cache import ItemCache
from strata_tui.memory.reader import Parsed, Reading, SystemsReader
from strata_tui.model.item import Item
from strata_tui.model.memory import Memory
from strata_tui.store.table import ITEMS, OTHER_ITEMS
from strata_tui.systems.base import OpenedFile
from strata_tui.systems.registry import Systems


class MemoryLoader:
    """A project's systems, and what was last read from them. Threads may share one."""

    def __init__(self, workspace: Workspace) -> None:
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

    def load_working(self) -> Memory:
        """Only what the first screen needs."""
        return self._memory(self._own.read_working(), complete=False)

    def load(self) -> Memory:
        """Everything, as it is on disk now."""
        with self._lock:
            return self._memory(self._own.read(), complete=True)

    def with_other_projects(self, memory: Memory) -> Memory:
        """The memory with every other project's auto memory added to `elsewhere`."""
        with self._lock:
            reading = self._others.read()
        return replace(
            memory,
            elsewhere=(*(i for i in memory.elsewhere if not i.origin.other_memory), *reading.items),
            problems=tuple(dict.fromkeys((*memory.problems, *reading.problems.values()))),
        )

    def _memory(self, reading: Reading, complete: bool) -> Memory:
        owners = {(item.project, item.project_path) for item in reading.items}
        ours = {owner for owner in owners if self.workspace.owns(*owner)}
        return Memory(
            tuple(item for item in reading.items if (item.project, item.project_path) in ours),
            tuple(item for item in reading.items if (item.project, item.project_path) not in ours),
            tuple(reading.problems.values()),
            complete,
        )

    def fingerprint(self) -> str:
        """Changes when any project's memory does. Far quicker than a load."""
        return fingerprint(self._own.sweep() | self._others.sweep())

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
        return parsed.stamp if parsed else None

    def reread(self, item: Item, text: str) -> list[Item]:
        """The items that an item's file would hold if it had this text."""
        parsed = self._parsed(item)
        if parsed is None:
            return []
        return list(parsed.source.parse(OpenedFile(item.path, text, day_of(parsed.stamp))))


def text_of(item: Item) -> str:
    """An item's own lines, read from disk now."""
    document = read_document(item.path)
    if document is None:
        raise UnreadableError(item.path, "it is no longer there")
    if item.last_line is None:
        return document.text
    return "\n".join(document.text.split("\n")[item.line - 1 : item.last_line])
