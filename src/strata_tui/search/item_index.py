"""Keeping the full-text index of memory in step with the files."""

from __future__ import annotations

import os
import threading
from functools import partial
from pathlib import Path

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.model.progress import Progress, unwatched
from strata_tui.search.item_entries import (
    SCHEMA,
    add_entries,
    entries_of,
    entry_key,
    remove_entries,
    require_fts5,
)
from strata_tui.store.cache import CacheFile
from strata_tui.store.table import SEARCH_INDEX

# Searches wait while a batch is written.
_FILES_PER_BATCH = 100


class ItemIndex:
    """Threads may share one, and are answered from what is indexed so far."""

    def __init__(self, loader: MemoryLoader) -> None:
        self._loader = loader
        self.file = CacheFile(loader.workspace, SEARCH_INDEX, SCHEMA)
        self.ask, self._refreshing = self.file.ask, threading.Lock()
        self._filled_generation: int | None = None

    @property
    def needs_filling(self) -> bool:
        """It never was filled, or has been lost since, and nobody is at it."""
        return self._filled_generation != self.file.generation and not self._refreshing.locked()

    @property
    def is_complete(self) -> bool:
        """Whether it is current for as long as the loader's sources stay the same."""
        return bool(self.ask("SELECT 1 FROM state"))

    def own_owners(self) -> list[int]:
        """The rows in `owners` that stand for this project."""
        workspaces = [each.workspace for each in (self._loader, self._loader.parent) if each]
        return [
            row
            for row, name, path in self.ask(
                "SELECT id, name, path FROM owners WHERE NOT is_foreign"
            )
            if any(workspace.owns(name, os.fsdecode(path)) for workspace in workspaces)
        ]

    def refresh(self, progress: Progress = unwatched) -> None:
        """Bring the index up to date with the disk. With no change, it is one stat sweep."""
        with self._refreshing:
            while self._filled_generation != self._fill(progress):
                self._filled_generation = self.file.generation

    def _fill(self, progress: Progress) -> int:
        """The cache's generation at the end; if it is not that of the start, work was lost."""
        state = self._loader.fingerprint()
        require_fts5()
        held = self.ask("SELECT fingerprint FROM state")
        self._filled_generation = self.file.generation
        if held != [(state,)]:
            self.ask("DELETE FROM state")
            self._update(progress)
            if self._loader.is_watched and self._filled_generation == self.file.generation:
                self.ask("REPLACE INTO state VALUES (?)", [state])
        return self.file.generation

    def _update(self, progress: Progress) -> None:
        loader = self._loader
        memory = loader.with_other_projects(loader.load())
        # A generated index would be found for every title that it lists.
        listings = {i.path for system in loader.systems for i in system.indexes() if i.generated}
        items = (item for item in memory.everything if item.path not in listings)
        wanted = {entry_key(item, loader.stamp_of(item)): item for item in items}
        held = {key for (key,) in self.ask("SELECT key FROM entries")}
        self.file.run(partial(remove_entries, keys=held - wanted.keys()))
        missing: dict[Path, list[tuple[bytes, Item]]] = {}
        for key, item in wanted.items():
            if key not in held:
                missing.setdefault(item.path, []).append((key, item))
        files = list(missing.items())
        for done in range(0, len(files), _FILES_PER_BATCH):
            progress(done, len(files))
            batch = files[done : done + _FILES_PER_BATCH]
            entries = [entry for file in batch for entry in entries_of(*file)]
            self.file.run(partial(add_entries, entries=entries))
