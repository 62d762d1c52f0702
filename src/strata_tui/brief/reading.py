"""What the parts of the brief share while they read memory."""

from __future__ import annotations

from pathlib import Path

from strata_tui.brief.lines import LineScanner
from strata_tui.errors import UnreadableError
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.loader import MemoryLoader, text_of
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.sessions.branches import Branches
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.open_threads import is_current, live_threads

THEIRS = f"[{FROM_REPOSITORY}] "


class BriefReading:
    """`focus` is the name of the thread that the new session most likely goes on with."""

    def __init__(self, loader: MemoryLoader, memory: Memory, agent: str = "claude") -> None:
        self.loader, self.memory, self.workspace = loader, memory, loader.workspace
        self.scanner = LineScanner(loader.workspace)
        # No other agent loads CLAUDE.md, its imports or Claude's notes.
        self._is_claude = agent == "claude"
        # What a plugin loads is sent all the same: its output may never arrive.
        self.loaded = {each.path for each in loader.systems.builtin.loaded() if self._is_claude}
        self.quoted: set[Path] = set()
        self.work = WorkInHand(loader, memory, read_marks(self.workspace))
        self.branches = Branches(self.workspace)
        self.threads = live_threads(self.work.threads, self.work.busy, self.branches)
        self.focus = next((t.name for t in self.threads if is_current(t, self.branches)), "")
        self.last_day = max((item.date for item in self.work.handoffs if item.date), default=None)
        self.records = [item for item in memory.sessions() if item.project]

    def in_force(self, *kinds: Kind) -> list[Item]:
        """Newest first, without what the client loads by itself."""
        return [
            item
            for item in self.memory.newest(*kinds)
            if not (item.retired or item.path in self.loaded)
            and not (self._is_claude and self.loader.systems.of(item).is_builtin)
        ]

    def whose(self, item: Item) -> str:
        """The mark for what others committed."""
        return THEIRS * self.loader.authorship.is_repositorys(item)

    def text(self, item: Item) -> str:
        """An item's lines, or nothing if they cannot be read."""
        self.quoted.add(item.path)
        try:
            return text_of(item)
        except UnreadableError:
            return ""
