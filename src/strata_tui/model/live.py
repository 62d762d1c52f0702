"""A session that an agent has open right now."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from msgspec import Struct

Status = Literal["idle", "busy", "waiting"]


class LiveSession(Struct, frozen=True):
    """It may have no transcript yet. Its text is masked."""

    id: str
    agent: str
    worktree: Path
    status: Status
    # The one checked out in its worktree now.
    branch: str = ""
    title: str = ""
    # In the client's own words, such as "permission prompt". Empty unless it is waiting.
    waiting_for: str = ""
    # What it asks, or the command or file that awaits permission, if the transcript tells.
    question: str = ""
    # The answers that it offers.
    options: tuple[str, ...] = ()
    # The tool that awaits permission.
    tool: str = ""

    @property
    def place(self) -> str:
        """What tells it from the project's other sessions."""
        return self.branch or self.worktree.name

    @property
    def activity(self) -> str:
        """What it is doing, in a few words."""
        if self.status != "waiting":
            return "working" if self.status == "busy" else "idle"
        if self.tool:
            return f"allow {self.tool}? {self.question}".rstrip()
        if self.question:
            return f"asks: {self.question}"
        return f"waits: {self.waiting_for}" if self.waiting_for else "waits for you"
