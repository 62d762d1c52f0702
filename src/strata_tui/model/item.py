"""One thing that memory holds. Its text stays on disk; an item says where."""

from __future__ import annotations

from datetime import UTC, datetime
from datetime import date as Date
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from strata_tui.documents.links import Link
from strata_tui.model.draft import Part
from strata_tui.model.kind import Kind as Kind
from strata_tui.model.thread import Thread, tagged

# Notes of these types are about the person, and not the team's business.
PERSONAL_TYPES = ("user", "feedback")


class Fault(Struct, frozen=True):
    """Something wrong with how an item is written, found while reading it."""

    message: str
    line: int = 1
    repairable: bool = False
    is_hint: bool = False
    # The audit's check that reports it.
    check: str = "frontmatter"
    # Values of the header were lost, which only an earlier version can give back.
    is_loss: bool = False


class Origin(Struct, frozen=True, gc=False):
    """Whose an item is, within its system."""

    # The folder of another project's auto memory. Links and copies count only within one.
    other_memory: str = ""
    subagent: str = ""
    # A folder of documents that the vault lists on its own.
    group: str = ""
    # The client whose folder that is.
    client: str = ""


class Info(Struct, frozen=True, tag=True, omit_defaults=True):
    """What only one kind of item has."""


class Descent(Struct, frozen=True):
    """The name of a list of next steps, and those of the lists that it took over."""

    name: str
    after: tuple[str, ...] = ()


class SessionInfo(Info, frozen=True):
    """Of a session or a handoff."""

    parts: dict[Part, list[str]] = {}
    # What stands under the labels that are no part.
    other_values: list[str] = []
    previous: str = ""
    worktree: str = ""
    # Where a shortened session is kept whole.
    full_record: str = ""
    descents: tuple[Descent, ...] = ()
    # A handoff that is also its session's only record.
    is_session: bool = False
    # The threads that it is about, and those that a handoff only carries forward.
    threads: tuple[Thread, ...] = ()
    other_threads: tuple[Thread, ...] = ()
    # The thread of each value in `parts`, where any has one.
    threads_of: dict[Part, list[str]] = {}

    def by_thread(self, part: Part) -> list[tuple[str, str]]:
        """A part's values, each after the name of its thread."""
        values = self.parts.get(part, [])
        return list(zip(self.threads_of.get(part) or [""] * len(values), values, strict=True))

    @property
    def steps(self) -> list[str]:
        """Each with its thread before it, since the same words in two threads are two steps."""
        return [tagged(thread, text) for thread, text in self.by_thread(Part.NEXT_STEPS)]

    @property
    def all_values(self) -> list[str]:
        """Everything that stands under a known label."""
        return [*(value for values in self.parts.values() for value in values), *self.other_values]


class NoteInfo(Info, frozen=True, gc=False):
    """Of a note, a spec or a task."""

    description: str = ""
    status: str = ""
    source_session: str = ""
    # About the person, and so not the team's business.
    is_personal: bool = False
    # The words, errors and files at which it will matter again.
    cues: tuple[str, ...] = ()
    # The agent's id of the session that it came from. `source_session` names a close.
    origin_session: str = ""
    origin_turn: int = 0
    # Its first heading, where its title comes from its header.
    heading: str = ""


class DeadEndInfo(Info, frozen=True):
    """Later entries of a graveyard can add to the lists."""

    why: str = ""
    instead: str = ""
    retry_when: str = ""
    context: str = ""
    triggers: tuple[str, ...] = ()
    revived: tuple[str, ...] = ()
    works_because: tuple[str, ...] = ()
    # As of a note.
    cues: tuple[str, ...] = ()
    origin_session: str = ""
    origin_turn: int = 0


class DebtInfo(Info, frozen=True):
    """Of a shortcut taken knowingly."""

    revisit_when: str = ""


class RuleInfo(Info, frozen=True):
    """The files that a rule is for, under Claude Code's key and under another editor's."""

    paths: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()


class TurnInfo(Info, frozen=True):
    """Of a turn that a plugin captured. `digest` finds it again in a file that has changed."""

    at: datetime = datetime(1970, 1, 1, tzinfo=UTC)
    worktree: str = ""
    intent: str = ""
    errors: str = ""
    files: tuple[str, ...] = ()
    digest: str = ""


InfoT = TypeVar("InfoT", bound=Info)


class Item(Struct, frozen=True, eq=False):
    """A whole file, or its lines from `line` to `last_line`, counted from 1."""

    kind: Kind
    system: str
    title: str
    path: Path
    line: int = 1
    last_line: int | None = None
    date: Date | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    # Empty for what belongs to all projects. The path tells two projects of one name apart.
    project: str = ""
    project_path: str = ""
    # A name by which `[[links]]` reach it, besides its file name.
    alias: str = ""
    # Archived, deprecated, disabled or revived: kept, but no longer in force.
    retired: bool = False
    origin: Origin = Origin()
    info: SessionInfo | NoteInfo | DeadEndInfo | DebtInfo | RuleInfo | TurnInfo | None = None
    links: tuple[Link, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def key(self) -> str:
        """Stays the same when lines above the item come and go."""
        return str(self.path) if self.last_line is None else f"{self.path}:{self.title}:{self.date}"

    def about(self, kind: type[InfoT]) -> InfoT:
        """Its `info` if that is of this kind, and else an empty one."""
        return self.info if isinstance(self.info, kind) else kind()

    @property
    def recall(self) -> NoteInfo | DeadEndInfo:
        """The info that has its cues and the session that it came from."""
        return self.info if isinstance(self.info, DeadEndInfo) else self.about(NoteInfo)

    @property
    def listed(self) -> dict[str, object]:
        """Its public JSON keys."""
        return {
            "kind": self.kind,
            "system": self.system,
            "title": self.title,
            "path": self.path,
            "line": self.line,
            "date": self.date,
            "category": self.category,
            "tags": self.tags,
            "project": self.project,
            "retired": self.retired,
            "cues": self.recall.cues,
            "origin_session": self.recall.origin_session or None,
            "origin_turn": self.recall.origin_turn or None,
        }

    def values(self, part: Part) -> list[str]:
        """What a session or a handoff lists under a part."""
        return self.info.parts.get(part, []) if isinstance(self.info, SessionInfo) else []

    def value(self, part: Part) -> str:
        """The same, as one line."""
        return "; ".join(self.values(part))
