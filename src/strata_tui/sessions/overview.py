"""Where a project stands: what the working-memory pane and `status` show."""

from __future__ import annotations

from msgspec import Struct, field

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.model.memory import Memory
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.next_steps import OpenStep, current_handoffs, open_steps
from strata_tui.sessions.unclosed import Backlog, read_backlog
from strata_tui.store.state import files_of
from strata_tui.store.table import DRAFTS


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
