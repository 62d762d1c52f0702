"""Where a project stands: its latest handoff, the open steps, and what waits to be closed."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct, field

from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.model.thread import Thread
from strata_tui.sessions.branches import Branches
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.open_steps import OpenStep, WorkInHand, parent_steps
from strata_tui.sessions.open_threads import live_threads
from strata_tui.sessions.suggestions import Suggestion, read_suggestions
from strata_tui.sessions.unclosed import Backlog, read_backlog
from strata_tui.store.state import files_of
from strata_tui.store.table import DRAFTS

# A harvest is offered from so many sessions on, until memory holds so many lasting items.
_HISTORY_FROM, _LITTLE_MEMORY = 5, 10


class Overview(Struct, frozen=True):
    """`backlog` is empty unless transcripts were asked for."""

    memory: Memory = field(default_factory=Memory)
    steps: tuple[OpenStep, ...] = ()
    handoffs: tuple[Item, ...] = ()
    backlog: Backlog = field(default_factory=Backlog)
    has_saved_draft: bool = False
    branch: str = ""
    # The goals of the Drafts that Claude has handed in.
    waiting: tuple[str, ...] = ()
    # In a submodule: the steps that are open in the repository around it.
    parent_steps: tuple[OpenStep, ...] = ()
    # The steps, handoffs and dead ends that others committed. The first screen does not ask git.
    repositorys: frozenset[str | Item] = frozenset()
    # The live ones, the current branch's first. Nor does it ask which branches are merged.
    threads: tuple[Thread, ...] = ()
    has_harvested: bool = False
    suggestions: tuple[Suggestion, ...] = ()

    @property
    def to_harvest(self) -> int:
        """The number of sessions, where there is history and little memory."""
        sessions = sum(session.has_reply for session in self.backlog.all)
        is_little = (
            self.memory.complete and len(self.memory.of(Kind.NOTE, Kind.DEAD_END)) < _LITTLE_MEMORY
        )
        return sessions * (sessions >= _HISTORY_FROM and is_little and not self.has_harvested)


def saved_drafts(workspace: Workspace) -> list[Path]:
    """The files of this worktree's unfinished closes."""
    first = files_of(DRAFTS, workspace).path
    return sorted(first.parent.glob(f"{first.stem}*.json"))


def read_overview(loader: MemoryLoader, memory: Memory, with_sessions: bool = True) -> Overview:
    """Put memory, marks and transcripts side by side."""
    workspace = loader.workspace
    marks = read_marks(workspace)
    work = WorkInHand(loader, memory, marks)
    theirs: set[str | Item] = set()
    if memory.complete:
        theirs.update(work.repositorys)
        items = memory.of(Kind.HANDOFF, Kind.DEAD_END)
        theirs.update(item for item in items if loader.authorship.is_repositorys(item))
    return Overview(
        memory,
        tuple(work.steps),
        tuple(work.handoffs),
        read_backlog(workspace, marks) if with_sessions else Backlog(),
        bool(saved_drafts(workspace)),
        workspace.project.branch,
        tuple(each.title for each in read_queue(workspace)[0]),
        tuple(parent_steps(loader)),
        frozenset(theirs),
        tuple(live_threads(work.threads, work.busy, Branches(workspace), memory.complete)),
        has_harvested=any(mark.distilled and not mark.sessions for mark in marks.closes),
        suggestions=tuple(read_suggestions(workspace)[0]),
    )
