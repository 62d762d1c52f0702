"""Telling the app when memory or a transcript changes on disk."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from strata_tui.claude.paths import projects_folder, transcript_folders
from strata_tui.memory.loader import MemoryLoader
from strata_tui.store.state import area_of
from strata_tui.store.table import STORES

# A running session's transcript grows all day, and each look at it costs.
_GROWTH_SECONDS = 20
_TICK_MS = 500
_MOST_FOLDERS = 2_000


class Watcher:
    """Watches folders, never files: an atomic save replaces the file that was being watched."""

    def __init__(
        self,
        loader: MemoryLoader,
        on_memory: Callable[[], object],
        on_sessions: Callable[[], object],
    ) -> None:
        self._loader, self._on_memory, self._on_sessions = loader, on_memory, on_sessions
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._seen_growing: dict[str, float] = {}
        self._held_back = False
        self.is_ready = threading.Event()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Wait for the thread: native code that outlives the interpreter aborts it."""
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join(2)

    def _targets(self) -> list[Path]:
        workspace = self._loader.workspace
        own = [area_of(store, workspace) for store in STORES if store.is_shown]
        return [*own, *(path for system in self._loader.systems for path in system.watched())]

    def _folders(self, targets: list[Path]) -> set[str]:
        workspace = self._loader.workspace
        folders = {_nearest_folder(path) for path in (*targets, projects_folder(workspace))}
        folders |= set(map(str, transcript_folders(workspace)))
        for target in targets:
            folders.update(_folders_under(target, _MOST_FOLDERS - len(folders)))
        return {folder for folder in folders if os.access(folder, os.R_OK | os.X_OK)}

    def _run(self) -> None:
        is_polling, is_first = False, True
        while not self._stop.is_set():
            try:
                self._watch(is_polling, is_first)
            except (OSError, RuntimeError) as error:
                # Out of inotify watches, or a folder went between the listing and the watch.
                is_polling |= not isinstance(error, FileNotFoundError)
                self._stop.wait(0.3)
            is_first = False
            self.is_ready.set()

    def _watch(self, is_polling: bool, is_first: bool) -> None:
        """Returns when the set of folders to watch has changed."""
        from watchfiles import watch

        targets = self._targets()
        folders, names = self._folders(targets), [str(path).lower() for path in targets]
        batches = watch(
            *folders,
            watch_filter=None,
            debounce=300,
            step=100,
            stop_event=self._stop,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            force_polling=is_polling or None,
            recursive=False,
            ignore_permission_denied=True,
        )
        self.is_ready.set()
        # What changed while no watch was set would otherwise be missed.
        has_gap = not is_first
        for batch in batches:
            paths = {path for _, path in batch}
            transcripts = {path for path in paths if path.endswith(".jsonl")}
            if has_gap or any(_concerns(path.lower(), names) for path in paths - transcripts):
                self._on_memory()
            has_gap = False
            self._note_growth(transcripts)
            if any(path in folders or os.path.isdir(path) for path in paths - transcripts):
                was_removed = any(
                    kind.name == "deleted" and path in folders for kind, path in batch
                )
                if was_removed or self._folders(self._targets()) != folders:
                    return

    def _note_growth(self, transcripts: set[str]) -> None:
        now = time.monotonic()
        for path in transcripts:
            self._seen_growing.setdefault(path, now - _GROWTH_SECONDS + 0.5)
        self._held_back |= bool(transcripts)
        waited = [self._seen_growing[path] for path in transcripts] or self._seen_growing.values()
        if self._held_back and now - min(waited, default=now) >= _GROWTH_SECONDS:
            self._seen_growing = dict.fromkeys(self._seen_growing, now)
            self._held_back = False
            self._on_sessions()


def _concerns(path: str, targets: list[str]) -> bool:
    if os.path.basename(path).startswith(".") and path.endswith((".tmp", ".lock", ".log", ".d")):
        return False
    return any(f"{path}/".startswith(f"{t}/") or t.startswith(f"{path}/") for t in targets)


def _nearest_folder(path: Path) -> str:
    return str(next(up for up in (path, *path.parents) if os.path.isdir(up)))


def _folders_under(top: Path, most: int) -> Iterator[str]:
    for number, (folder, inner, _) in enumerate(os.walk(top)):
        if number >= most:
            return
        inner[:] = [name for name in inner if name[0] != "." and name != "node_modules"]
        yield folder
