"""A session of any agent, and what happened in it, without its transcript's bookkeeping.

Captures store these values by their tags and field names.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Set
from datetime import datetime
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec import Struct


class Session(Struct, frozen=True):
    """A transcript. Forks of one conversation have the same `first_uuid`."""

    id: str
    # An agent may move it, compress it or go on in another file. Only the id is for good.
    path: Path
    # What a reading's offsets count up to, which need not be the size of that file.
    size: int
    cwd: str
    first_uuid: str
    started: datetime
    last_active: datetime
    title: str
    ended: bool
    # The agent answered at least once, as far as the two ends show.
    has_reply: bool = False
    # Whose reader reads it.
    agent: str = "claude"
    # Its folder is gone, and is known to have been a worktree of the project that listed it.
    is_orphaned: bool = False
    # The record of another transcript that this one starts from, such as at a compaction.
    follows: str = ""
    # Its last record of work, and the bookkeeping after that.
    last_uuids: tuple[str, ...] = ()
    # The one checked out at its last message: work begun on a main branch often ends on its own.
    branch: str = ""
    # A program ran it, with nobody at a terminal.
    is_headless: bool = False


class Presence(IntEnum):
    """Whether an agent has a session open. Where two of its processes differ, the higher holds."""

    LEFT = 0
    KILLED = 1
    UNKNOWN = 2
    OPEN = 3


class Event(Struct, kw_only=True, tag_field="event", omit_defaults=True):
    """`turn` counts the person's prompts, from 1. `time` may be in any zone."""

    uuid: str = ""
    time: datetime | None = None
    turn: int = 0
    # Only a whole reading fills these: who else did it, and its record's id before a fork.
    by: Literal["", "subagent", "team"] = ""
    copy_of: str = ""


class Prompt(Event, tag="prompt"):
    """The person's own words. For a slash command, `text` is what followed its name."""

    text: str
    command: str = ""
    # Typed while the agent was working.
    interjected: bool = False
    # A command that steers the client, and says nothing about the work.
    is_housekeeping: bool = False
    # A plan that the person approved in another session, to be carried out in this one.
    plan: str = ""
    # What they pasted beside their words. Someone or something else may have written it.
    pasted: str = ""


class Reply(Event, tag="reply"):
    """The agent's prose."""

    text: str


class Report(Event, tag="report"):
    """What a subagent or a teammate said to the agent. Only a whole reading has these."""

    text: str


class Tool(StrEnum):
    """What a tool does, whatever its agent calls it."""

    SHELL = "shell"
    EDIT = "edit"
    PLAN = "plan"
    QUESTION = "question"
    LIST_TASKS = "list tasks"
    ADD_TASK = "add task"
    UPDATE_TASK = "update task"
    OTHER = "other"


class Answer(Struct):
    """What the person chose, and how that choice was described to them."""

    question: str
    choice: str
    description: str = ""


class Task(Struct):
    """`status` is `pending`, `in_progress` or `completed`. An update leaves out what stays."""

    id: str
    text: str
    status: str


Outcome = Literal["unanswered", "ok", "failed", "slip", "refused"]


class ToolCall(Event, tag="call"):
    """`name` is only for people. A `slip` is the tool's own complaint, not the project's fault."""

    kind: Tool
    name: str
    id: str = ""
    outcome: Outcome = "unanswered"
    # What the person said on refusing it.
    comment: str = ""
    command: str = ""
    output: str = ""
    path: str = ""
    creates_file: bool = False
    # The agent did not wait for it, so it is unanswered until its end is reported.
    in_background: bool = False
    plan: str = ""
    answers: list[Answer] = []
    tasks: list[Task] = []
    # Where a command began, if its agent says. Otherwise it is where the last one ended.
    folder: str = ""

    @property
    def is_edit(self) -> bool:
        """Whether it changed a file."""
        return self.kind is Tool.EDIT and self.outcome == "ok"


class Compaction(Event, tag="compaction"):
    """The summary that replaced the conversation so far."""

    text: str


class PullRequest(Event, tag="pull request"):
    """A pull request that the session was linked to."""

    number: str
    url: str


AnyEvent = Prompt | Reply | Report | ToolCall | Compaction | PullRequest
E = TypeVar("E", bound=Event)


class Cursor(Struct, frozen=True):
    """Where a reading stopped. `state` is its reader's own, and can be stored as JSON.

    Without one, the reading starts at `offset` as if nothing came before.
    """

    offset: int = 0
    state: Any = None


START = Cursor()


class Extent(Struct, frozen=True):
    """How much of a transcript a reading takes."""

    # The records to leave out, and the byte to stop at.
    seen: Container[str] = ()
    end: int | None = None
    # Is shown each line's new events, for callers that want only the opening.
    enough: Callable[[Conversation], bool] | None = None
    # Keep what was rewound, what teammates did and the reports, and thin nothing out.
    is_whole: bool = False


USUAL = Extent()


class Conversation(Struct):
    """The events that one reading found, and the cursor from which the next goes on."""

    events: list[Event] = []
    title: str = ""
    cwd: str = ""
    cursor: Cursor = START
    damaged_lines: int = 0
    # What became of earlier readings' events: calls answered since, and those rewound.
    answered: list[ToolCall] = []
    abandoned: Set[str] = frozenset()
    # The reader had to begin again, so this takes the place of earlier readings.
    is_from_start: bool = False
    # The edits of the agents that it started, for callers that add them.
    delegated: list[ToolCall] = []
    # Events from the middle of a session that is too large to hold.
    left_out: int = 0

    @property
    def end(self) -> int:
        """The byte up to which the transcript was read."""
        return self.cursor.offset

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


def seconds_of(event: Event) -> float:
    """Sorts events by time."""
    return event.time.timestamp() if event.time else 0


def opens_turn(event: Event) -> bool:
    """Whether it is a prompt that the agent was waiting for. It never sees `/exit` or `/model`."""
    if not isinstance(event, Prompt) or event.interjected or event.by:
        return False
    return not (event.command and event.is_housekeeping)


def in_turns(events: list[Event], turn: int = 0, rewound: Container[str] = ()) -> list[Event]:
    """The events, numbered on from a turn. A rewound one shares the number of its replacement."""
    for event in events:
        is_rewound = event.uuid in rewound
        turn += opens_turn(event) and not is_rewound
        event.turn = turn + is_rewound
    return events
