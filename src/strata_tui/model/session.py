"""A session of any agent, and what happened in it, without its transcript's bookkeeping."""

from __future__ import annotations

from collections.abc import Set
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec import Struct

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


class Session(Struct, frozen=True):
    """A transcript. Forks of one conversation have the same `first_uuid`."""

    id: str
    path: Path
    size: int
    cwd: str
    first_uuid: str
    started: datetime
    last_active: datetime
    title: str
    ended: bool
    # Claude answered at least once, as far as the two ends show.
    has_reply: bool = False


class Event(Struct, kw_only=True):
    """`turn` counts the person's prompts, from 1. `time` may be in any zone."""

    uuid: str = ""
    time: datetime | None = None
    turn: int = 0


class Prompt(Event):
    """The person's own words. For a slash command, `text` is what followed its name."""

    text: str
    command: str = ""
    # Typed while Claude was working.
    interjected: bool = False


class Reply(Event):
    """Claude's prose."""

    text: str


class ToolCall(Event):
    """A tool call. A `slip` is the tool's own complaint, and no fault of the project."""

    tool: str
    arguments: dict[str, Any]
    outcome: Literal["unanswered", "ok", "failed", "slip", "refused"] = "unanswered"
    output: str = ""
    result: dict[str, Any] = {}
    # What the person said on refusing it.
    comment: str = ""

    @property
    def is_edit(self) -> bool:
        """Whether it changed a file."""
        return self.tool in EDIT_TOOLS and self.outcome == "ok"

    def argument(self, name: str) -> str:
        """An argument that should be text."""
        value = self.arguments.get(name)
        return value if isinstance(value, str) else ""


class Compaction(Event):
    """The summary that replaced the conversation so far."""

    text: str


class PullRequest(Event):
    """A pull request that the session was linked to."""

    number: str
    url: str


E = TypeVar("E", bound=Event)


class Conversation(Struct):
    """The events of a transcript up to the byte `end`."""

    events: list[Event] = []
    title: str = ""
    cwd: str = ""
    end: int = 0
    damaged_lines: int = 0
    uuids: Set[str] = frozenset()

    def of(self, kind: type[E]) -> list[E]:
        """The events of one kind."""
        return [event for event in self.events if type(event) is kind]

    @property
    def span(self) -> tuple[datetime, datetime] | None:
        """The first and last moment, in local time. Timestamps step backwards at times."""
        times = [event.time for event in self.events if event.time]
        return (min(times).astimezone(), max(times).astimezone()) if times else None

    @property
    def has_work(self) -> bool:
        """False for a session that was only opened, cleared or left."""
        return any(not isinstance(e, Prompt | PullRequest) or _is_words(e) for e in self.events)


def _is_words(event: Event) -> bool:
    return isinstance(event, Prompt) and not event.command
