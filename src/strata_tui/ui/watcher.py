"""Telling the app when memory, a transcript or a worktree changes on disk."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from strata_tui.claude.settings import managed_drop_ins, managed_folder, read_settings
from strata_tui.host.files import name_key
from strata_tui.host.project import worktree_pointers
from strata_tui.host.stamps import Sweep, stamp_of, sweep
from strata_tui.memory.loader import MemoryLoader
from strata_tui.store.state import area_of
from strata_tui.store.table import STORES
from strata_tui.transcripts.readers import transcript_files

# A running session's transcript grows all day, and each reading of it costs.
_GROWTH_SECONDS = 20
_TRANSCRIPT_SECONDS = 2
_TICK_MS = 500
# On macOS, each folder that is added restarts the stream of events.
_MOST_FOLDERS = 16
# A poll rests this many times as long as it worked.
_REST_FACTOR = 500
_LONGEST_REST_SECONDS = 5
# Which files there are to follow can change without a change in any of them.
_LAYOUT_SECONDS = 15
_PASSING = (".tmp", ".lock", ".log", ".d")


class Paced:
    """Does a job when it is due, which is less often the longer it takes."""

    def __init__(self, job: Callable[[], object], least_rest: float = 0) -> None:
        self._job, self._least_rest, self._due = job, least_rest, 0.0

    def __call__(self) -> None:
        if time.monotonic() >= self._due:
            began = time.thread_time()
            self._job()
            rest = min((time.thread_time() - began) * _REST_FACTOR, _LONGEST_REST_SECONDS)
            self._due = time.monotonic() + max(rest, self._least_rest)


class _Poll:
    """Compares stamps, less often the more there are."""

    def __init__(self, look: Callable[[], Sweep], least_rest: float = 0) -> None:
        self._look, self._seen = look, look()
        self._look_if_due = Paced(self._look_again, least_rest)

    def _look_again(self) -> None:
        self._seen = self._look()

    def changes(self) -> set[str]:
        before = self._seen
        self._look_if_due()
        if before is self._seen:
            return set()
        return {path for path, _ in before.items() ^ self._seen.items()}


class Watcher:
    """The system watches the folders of memory, with all below them. Everything else is polled.

    To hear of a single or a missing file, we would have to watch the folder above it. That may be
    the home folder or `/`, for which macOS sends every event on the disk.
    """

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
        # More to look at on this thread, which must not take long.
        self.on_tick: Callable[[], object] = lambda: None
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
        settings, places = read_settings(workspace), workspace.places
        managed = managed_folder(places)
        return [
            *(area_of(store, workspace) for store in STORES if store.is_shown),
            *(path for system in self._loader.systems for path in system.watched()),
            *(path for path, _ in settings.layers),
            *(error.path for error in settings.errors),
            *(managed_drop_ins(places), managed / "CLAUDE.md", managed / ".claude/rules"),
        ]

    def _folders(self, targets: list[Path]) -> set[str]:
        """Resolved, because macOS reports events under resolved paths."""
        real = {os.path.realpath(path) for path in targets if os.path.isdir(path)} - {"/"}
        outermost = (folder for folder in real if not any(_is_in(folder, up) for up in real))
        return set(sorted(outermost, key=lambda path: (path.count("/"), path))[:_MOST_FOLDERS])

    def _transcripts(self) -> Sweep:
        workspace, found = self._loader.workspace, {}
        for path in transcript_files(workspace):
            with suppress(OSError):
                found[str(path)] = stamp_of(path.stat())
        return found

    def _worktree_pointers(self) -> Sweep:
        return sweep(worktree_pointers(self._loader.workspace.project))

    def _run(self) -> None:
        self._worktrees = _Poll(self._worktree_pointers, _TRANSCRIPT_SECONDS)
        self._loader.notice_worktrees()
        transcripts = _Poll(self._transcripts, _TRANSCRIPT_SECONDS)
        while not self._stop.is_set():
            targets = self._targets()
            try:
                self._follow(targets, self._folders(targets), transcripts)
            except (OSError, RuntimeError, ValueError, TypeError):
                # No watches are left, or a folder is closed to us, gone or not named in UTF-8.
                self._follow(targets, set(), transcripts)

    def _follow(self, targets: list[Path], folders: set[str], transcripts: _Poll) -> None:
        """Watch `folders` and poll the other targets, until there are others to follow."""
        layout, laid_out = _layout_of(targets), time.monotonic()
        polled = [
            str(path)
            for path, (real, _) in layout.items()
            if real != "/" and not any(real == up or _is_in(real, up) for up in folders)
        ]
        poll = _Poll(partial(sweep, polled))
        # What changed while nothing was followed would otherwise be missed.
        has_gap = self.is_ready.is_set()
        for events in self._batches(folders):
            if self._worktrees.changes():
                self._loader.notice_worktrees()
                self._on_sessions()
            self._note_growth(transcripts.changes())
            self.on_tick()
            heard = [path for path in events if _concerns(path, folders)]
            # Only a fresh start tells whether a new folder, or one made again, has got its watch.
            if any(path in folders or os.path.isdir(path) for path in heard):
                return
            has_changed = poll.changes() or heard
            if has_changed or time.monotonic() - laid_out > _LAYOUT_SECONDS:
                if _layout_of(self._targets()) != layout:
                    return
                laid_out = time.monotonic()
            if has_changed or has_gap:
                has_gap = False
                self._on_memory()

    def _batches(self, folders: set[str]) -> Iterator[set[str]]:
        """The paths that the system reports, and none at each tick."""
        if not folders:
            self.is_ready.set()
            while not self._stop.wait(_TICK_MS / 1000):
                yield set()
            return
        from watchfiles import watch

        batches = watch(
            *folders,
            watch_filter=None,
            debounce=300,
            step=100,
            stop_event=self._stop,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            # True would hide every failure to set a watch, also the lack of watches.
            ignore_permission_denied=False,
        )
        self.is_ready.set()
        for batch in batches:
            yield {path for _, path in batch}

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


def _layout_of(targets: list[Path]) -> dict[Path, tuple[str, int]]:
    """Where each target really is, and which folder that is, if it is one."""
    layout = {path: (os.path.realpath(path), 0) for path in targets}
    for path in filter(os.path.isdir, targets):
        with suppress(OSError):
            layout[path] = layout[path][0], path.stat().st_ino
    return layout


def _is_in(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/")


def _concerns(path: str, folders: set[str]) -> bool:
    """False for locks and files being written, and in hidden folders such as a vault's `.git`."""
    key = name_key(path)
    above = next((up for up in map(name_key, folders) if _is_in(key, up)), os.path.dirname(key))
    *between, name = key[len(above) + 1 :].split("/")
    is_passing = name.startswith(".") and name.endswith(_PASSING)
    return not is_passing and not any(part.startswith(".") for part in between)
