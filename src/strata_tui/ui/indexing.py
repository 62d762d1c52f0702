"""Keeping a project's indexes current in the background, for every screen that needs them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from textual.dom import DOMNode
from textual.signal import Signal

from strata_tui.errors import StrataError
from strata_tui.host.unix import release_freed_memory
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.progress import Progress
from strata_tui.search.searcher import Searcher
from strata_tui.ui.jobs import Jobs

# Each report makes the search screen ask again.
_REPORT_SECONDS = 0.3


class _StoppedError(Exception):
    """Raised from a progress callback. What was indexed so far stays."""


class Indexing:
    """One pass at a time over the words, and one over the meaning. `changed` tells of each step."""

    def __init__(
        self, owner: DOMNode, jobs: Jobs, loader: MemoryLoader, warn: Callable[..., object]
    ) -> None:
        self.searcher = Searcher(loader)
        self.changed: Signal[None] = Signal(owner, "indexed")
        self._owner, self._jobs, self._warn = owner, jobs, warn
        # The passes that run, each with how far it is.
        self._shares: dict[str, float | None] = {}
        self._is_wanted = self._is_wide = self._embeds = False
        self._passing, self._giving_way = threading.Lock(), threading.Event()
        self._stop_embedding = threading.Event()

    @property
    def is_busy(self) -> bool:
        """Whether the index of words may still lack something."""
        return "indexing" in self._shares

    @property
    def status(self) -> str:
        """Such as `indexing 40%`. Empty for a pass that is over at once."""
        shares = ((name, share) for name, share in self._shares.items() if share is not None)
        return next((f"{name} {share:.0%}" for name, share in shares), "")

    def refresh(self, all_projects: bool = False) -> None:
        """Index what is new. This also makes the copies, where sessions are kept."""
        self._is_wanted, self._is_wide = True, self._is_wide or all_projects
        if not self.is_busy:
            is_wide, self._is_wanted, self._is_wide = self._is_wide, False, False
            self._start("indexing", partial(self._words, is_wide), self._giving_way)

    def _words(self, is_wide: bool, progress: Progress) -> None:
        with self._passing:
            self.searcher.refresh(progress, is_wide)
        release_freed_memory()

    def embed(self, is_wanted: bool) -> None:
        """Whether each pass goes on to the meaning. That takes minutes, so only a search asks."""
        self._embeds = is_wanted and bool(self.searcher.model)
        if not is_wanted:
            self._stop_embedding.set()

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """For a thread that deletes what a pass under way would write again."""
        self._giving_way.set()
        with self._passing:
            self._giving_way.clear()
            yield

    def _start(self, name: str, work: Callable[[Progress], object], stop: threading.Event) -> None:
        share = 0.0

        def progress(done: int, total: int) -> None:
            nonlocal share
            if stop.is_set():
                raise _StoppedError
            share = done / total if total else 0

        def run() -> None:
            with suppress(_StoppedError):
                work(progress)

        def report() -> None:
            if self._shares.get(name, share) != share:
                self._shares[name] = share
                self.changed.publish(None)

        def ended(error: StrataError | None) -> None:
            timer.stop()
            self._ended(name, error)

        self._shares[name] = None
        timer = self._owner.set_interval(_REPORT_SECONDS, report)
        # The model's native code aborts the interpreter if it outlives it.
        self._jobs.start(self._owner, f"{name} {id(self)}", run, ended, ended, name == "embedding")

    def _ended(self, name: str, error: StrataError | None) -> None:
        del self._shares[name]
        self._warn(*self.searcher.warnings, *([str(error)] if error else ()))
        was_cut_short = name == "embedding" and self._stop_embedding.is_set()
        if self._is_wanted and not self.is_busy:
            self.refresh()
        elif self._embeds and not self._shares and (name == "indexing" or was_cut_short):
            self._stop_embedding = self._jobs.stop_signal()
            self._start("embedding", self.searcher.refresh_meaning, self._stop_embedding)
        self.changed.publish(None)
