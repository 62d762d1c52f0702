"""Where a project stands: its latest handoff, the open steps, and what waits to be closed."""

from __future__ import annotations

from datetime import date

from msgspec import Struct, field

from strata_tui.documents.sameness import wording
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.sessions.closed import Marks, read_marks
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.unclosed import Backlog, read_backlog
from strata_tui.store.state import files_of
from strata_tui.store.table import DRAFTS
from strata_tui.systems.base import Role


class OpenStep(Struct, frozen=True):
    """A next step, the day since which it has been handed on, and where it stands now."""

    text: str
    since: date | None
    source: Item | None = None


def sessions_here(loader: MemoryLoader, memory: Memory) -> list[Item]:
    """The recorded sessions of this worktree, newest first."""
    workspace = loader.workspace

    def is_here(item: Item) -> bool:
        if written := item.about(SessionInfo).worktree:
            return workspace.places.expand(written) == workspace.project.root
        return not item.project_path or workspace.project.root == workspace.project.main

    closed = (i for i in memory.sessions() if Role.SESSIONS in loader.systems.of(i).roles)
    return [item for item in closed if is_here(item)]


def current_handoffs(loader: MemoryLoader, memory: Memory) -> list[Item]:
    """What the next session should start from: one item for each system that is up to date.

    A session stands in where its handoff was not written.
    """
    sessions = [item for item in sessions_here(loader, memory) if item.project]
    keepers = loader.systems.keepers(Role.SESSIONS)
    found = []
    for system in loader.systems:
        own = [item for item in sessions if item.system == system.name]
        handoffs = [i for i in memory.newest(Kind.HANDOFF) if i.system == system.name]
        handoff = next((item for item in handoffs if not item.retired), None)
        if own and _is_behind(handoff, own):
            found.append(own[0])
        elif handoff:
            found.append(handoff)
    newest = max((item.date or date.min for item in found), default=None)
    found = [item for item in found if (item.date or date.min) == newest]
    return [item for item in found if loader.systems.of(item) in keepers] or found


def _is_behind(handoff: Item | None, sessions: list[Item]) -> bool:
    return handoff is None or (sessions[0].date or date.min) > (handoff.date or date.min)


def open_steps(loader: MemoryLoader, memory: Memory, marks: Marks) -> list[OpenStep]:
    """The handoff's steps, then those that late closes have added since."""
    # A late close carries no steps forward, so it does not break a step's run.
    late = {(mark.id, mark.until.date()) for mark in marks.closes if mark.is_late}
    history = [
        (item.date, {wording(step) for step in item.values(Part.NEXT_STEPS)})
        for item in sessions_here(loader, memory)
        if (item.title, item.date) not in late
    ]
    steps: dict[str, OpenStep] = {}
    for handoff in current_handoffs(loader, memory):
        for text in handoff.values(Part.NEXT_STEPS):
            since = _first_day(wording(text), handoff.date, history)
            steps.setdefault(wording(text), OpenStep(text, since, handoff))
    for mark in reversed(marks.of_worktree(loader.workspace)):
        if not mark.is_late:
            break
        for text in mark.late_steps:
            steps.setdefault(wording(text), OpenStep(text, mark.at.date()))
    return list(steps.values())


def _first_day(
    step: str, day: date | None, history: list[tuple[date | None, set[str]]]
) -> date | None:
    """The start of the unbroken run of days on which the step was listed."""
    missed = None
    for earlier, steps in history:
        if earlier is None or day is None or earlier >= day:
            continue
        if missed and earlier < missed:
            break
        day, missed = (earlier, None) if step in steps else (day, earlier)
    return day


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


def read_overview(loader: MemoryLoader, memory: Memory, with_sessions: bool = True) -> Overview:
    """Put memory, marks and transcripts side by side."""
    workspace = loader.workspace
    marks = read_marks(workspace)
    return Overview(
        memory,
        tuple(open_steps(loader, memory, marks)),
        tuple(current_handoffs(loader, memory)),
        read_backlog(workspace, marks) if with_sessions else Backlog(),
        files_of(DRAFTS, workspace).path.exists(),
        workspace.project.branch,
        tuple(each.title for each in read_queue(workspace)[0]),
    )
