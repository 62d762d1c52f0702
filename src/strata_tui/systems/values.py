"""What the jobs hand to a system, and what a system tells them about its files."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.model.draft import Draft
from strata_tui.model.item import Item
from strata_tui.model.memory import Memory
from strata_tui.writing.edits import Edits


class Closing(Struct, frozen=True):
    """One close, ready to be written. Only the Draft's ticked entries count."""

    # Lower case and hyphens, safe as a file name, and new among the project's sessions that day.
    id: str
    # When the work ended, which may be days ago.
    at: datetime
    draft: Draft
    memory: Memory
    # A newer handoff exists: record the session, and leave the current state alone.
    is_late: bool = False
    # The person wants git to publish the files that this close creates.
    share: bool = False
    # The captured turns that this close covers.
    captures: tuple[Item, ...] = ()
    # Standing lines (see `System.standing`) that the person no longer wants carried forward.
    retired: frozenset[str] = frozenset()

    @property
    def day(self) -> date:
        """The date of the work."""
        return self.at.date()


class Note(Struct, frozen=True):
    """A note to write, or to add to the note `into`."""

    title: str
    body: str
    category: str
    tags: tuple[str, ...]
    day: date
    session: str = ""
    # For a promoted pattern, the days on which it came up.
    dates: tuple[date, ...] = ()
    into: Item | None = None
    supersedes: Item | None = None


class Standing(Struct, frozen=True):
    """A line that every close carries forward, such as an active decision."""

    group: str
    text: str


class Index(Struct, frozen=True):
    """A file that lists notes. A note that it `covers` and does not reach is an orphan."""

    path: Path
    covers: Callable[[Item], bool]
    add: Callable[[Edits, Item], None]
    # A program makes it from the notes, so rebuilding it loses nothing.
    generated: bool = False


class Limit(Struct, frozen=True):
    """A file's caps; 0 is none. Past them, text is lost to the model if the reader `cuts`."""

    path: Path
    lines: int = 0
    characters: int = 0
    bytes: int = 0
    line_length: int = 0
    sessions: int = 0
    cuts: bool = False
    # The numbered lines that count, where the reader strips some first.
    counted: Callable[[str], list[tuple[int, str]]] | None = None


class Loaded(Struct, frozen=True):
    """A file that a new session is given, by whom, and where it is cut."""

    path: Path
    loaded_by: str
    limit: Limit | None = None
