"""What a memory system is to the rest of the program. Every method has a quiet default."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from msgspec import Struct

from strata_tui.documents.frontmatter import header_text
from strata_tui.documents.text import inert, inert_block
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Draft, Entry
from strata_tui.model.item import Descent, Item
from strata_tui.model.memory import Memory
from strata_tui.model.thread import Thread
from strata_tui.systems.ledger import NoteLedger
from strata_tui.systems.limits import Limit
from strata_tui.systems.thread_rows import filed
from strata_tui.writing.edits import Edits

if TYPE_CHECKING:
    from strata_tui.systems.note_format import NoteFormat

Report = Callable[[UnreadableError], None]


class Closing(Struct, frozen=True):
    """One close, ready to be written. Only the Draft's ticked entries count."""

    # Lower case and hyphens, safe as a file name, and new among the project's sessions that day.
    id: str
    # When the work ended, which may be days ago.
    at: datetime
    draft: Draft
    memory: Memory
    # Written into the session's record and the handoff, beside the steps.
    descent: Descent
    # A newer handoff exists: record the session, and leave the current state alone.
    is_late: bool = False
    # The person wants git to publish the files that this close creates.
    share: bool = False
    # The captured turns that this close covers.
    captures: tuple[Item, ...] = ()
    # Standing lines (see `System.standing`) that the person no longer wants carried forward.
    retired: frozenset[str] = frozenset()
    # Its own, and the live ones that a handoff carries forward.
    threads: tuple[Thread, ...] = ()
    other_threads: tuple[Thread, ...] = ()

    @property
    def filed(self) -> Draft:
        """The Draft for a record or a handoff, whose lines say which thread they belong to."""
        return filed(self.draft, self.threads)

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
    cues: tuple[str, ...] = ()
    # The agent's id of the session that it came from. `session` names the close.
    origin_session: str = ""
    origin_turn: int = 0
    # The person wants git to publish it, if it is a new file.
    share: bool = False

    def text_under(self, header: Mapping[str, object]) -> str:
        """A new file: the header, the title and the body."""
        blocks = header_text(header), f"# {inert(self.title)}", inert_block(self.body)
        return "\n\n".join(filter(None, blocks)) + "\n"


class CarriedLine(Struct, frozen=True):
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


class LoadedFile(Struct, frozen=True):
    """A file that a new session is given, by whom, and where it is cut."""

    path: Path
    loaded_by: str
    limit: Limit | None = None


class OpenedFile(Struct, frozen=True):
    """A file's text, with LF endings, and the day on which it last changed."""

    path: Path
    text: str
    changed: date


class Source(NamedTuple):
    """A file that may exist, and how to read it. A file that yields nothing is not claimed.

    The items are kept until the file changes, so `parse` may look at no other file.
    """

    path: Path
    parse: Callable[[OpenedFile], Iterable[Item]]


class Role(Enum):
    """What a system can be asked to keep."""

    SESSIONS = auto()
    NOTES = auto()
    FACTS = auto()
    PREFERENCES = auto()
    DEAD_ENDS = auto()
    RULES = auto()


class System:
    """A memory system in one project. It reads files and plans edits; it never writes."""

    # Public: the `system` key in JSON, and a value of `write_to` in the config.
    name: ClassVar[str]
    label: ClassVar[str]
    roles: ClassVar[frozenset[Role]] = frozenset()
    # Takes a role that no system in use takes.
    is_default: ClassVar[bool] = False
    # The agent's own memory: it loads these files itself, and writes them without a review.
    is_builtin: ClassVar[bool] = False
    # Its files may be changed from this project.
    is_writable: ClassVar[bool] = True
    # Its handoff lists every decision and debt that is in force, not only the last close's.
    carries_decisions: ClassVar[bool] = False
    # The vault tree's group for its notes. Without one they are grouped by category.
    group: ClassVar[str] = ""
    # One line on the files that `start_layout` makes. A system with one can be adopted.
    layout: ClassVar[str] = ""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    # Reading

    def in_use(self) -> bool:
        """Whether this project holds the system's files, or has its plugin on."""
        return False

    def working_sources(self, report: Report) -> Iterable[Source]:
        """The few files of the first screen: handoffs, recent sessions, dead ends."""
        return ()

    def other_sources(self, report: Report) -> Iterable[Source]:
        """All other files. Sessions come oldest first."""
        return ()

    def settle(self, items: list[Item]) -> list[Item]:
        """Adjust the items by what the system's other files say."""
        return items

    def watched(self) -> Iterable[Path]:
        """The folders and files whose changes matter, whether or not they exist yet."""
        return ()

    def capture_is_off(self) -> str:
        """Why the person has switched capture off in this system, if they have."""
        return ""

    def sensitive_terms(self) -> Sequence[str]:
        """Terms that the system's own settings keep out of memory."""
        return ()

    def note_ledger(self) -> NoteLedger | None:
        """The system's own record of reviewed notes, with which the inbox has to agree."""
        return None

    def own_guards(self) -> Sequence[str]:
        """Those of `model/behaviours.py` that its plugin performs in Claude Code, by name."""
        return ()

    def unratified(self, memory: Memory) -> Sequence[Item]:
        """The specs that were assumed, and wait for the person's word."""
        return ()

    def start_layout(self, edits: Edits, share: bool) -> None:
        """Make those of its first files that are missing, which puts it in use."""

    # Closing a session

    def takes(self, role: Role) -> bool:
        """Whether it can keep something here: the file for it may be somebody's own."""
        return role in self.roles

    def standing(self, memory: Memory) -> Sequence[CarriedLine]:
        """The lines that a close carries forward until the person retires them."""
        return ()

    def leaving(self, memory: Memory) -> Sequence[Item]:
        """The sessions that the next close moves out of working memory."""
        return ()

    def keep_session(self, edits: Edits, closing: Closing) -> None:
        """Record a session and its preferences, and hand off. Role: SESSIONS."""

    def hand_off(self, edits: Edits, closing: Closing) -> None:
        """Write only the handoff. Role: SESSIONS."""

    def join_close(self, edits: Edits, closing: Closing) -> None:
        """Do the system's own bookkeeping. Every system is asked, at every close."""

    def join_session_end(self, edits: Edits) -> None:
        """Do the bookkeeping that the config asks for when a session ends, closed or not."""

    def keep_note(self, edits: Edits, note: Note, memory: Memory) -> Path:
        """Write a note and list it in the index. Role: NOTES."""
        raise NotImplementedError

    def supersede(self, edits: Edits, old: Item, successor: Path, day: date) -> None:
        """Take one of its notes out of force, in favour of another."""
        if form := self.format_of(old):
            edits.write(old.path, form.retired(old, edits.read(old.path), successor, day))

    def format_of(self, note: Item) -> NoteFormat | None:
        """How to curate one of its notes, unless they are only read."""
        return None

    def keep_facts(self, edits: Edits, facts: Sequence[str], day: date, share: bool) -> None:
        """Role: FACTS."""
        raise NotImplementedError

    def keep_preferences(
        self, edits: Edits, preferences: Sequence[str], day: date, share: bool
    ) -> Path:
        """Add to the person's profile. Role: PREFERENCES."""
        raise NotImplementedError

    def keep_dead_ends(
        self, edits: Edits, dead_ends: Sequence[Entry], day: date, share: bool
    ) -> Path:
        """Role: DEAD_ENDS."""
        raise NotImplementedError

    def revive(self, edits: Edits, dead_end: Item, why: str) -> None:
        """Record that a dead end works after all. Role: DEAD_ENDS."""
        raise NotImplementedError

    def keep_rule(self, edits: Edits, rule: Note, for_all_projects: bool) -> Path:
        """Write a rule that Claude loads; its `title` is the rule itself. Role: RULES."""
        raise NotImplementedError

    def promoted(self, edits: Edits, sources: Sequence[Item], target: Path) -> None:
        """React to some of this system's items having become `target`."""

    # Auditing

    def indexes(self) -> Sequence[Index]:
        """The files that list the system's notes."""
        return ()

    def indexes_for(self, note: Item) -> Sequence[Index]:
        """Those that should list it, even where its folder is yet to be made."""
        return [index for index in self.indexes() if index.covers(note)]

    def limits(self) -> Sequence[Limit]:
        """The caps on its files."""
        return ()

    def loaded(self) -> Sequence[LoadedFile]:
        """The files that it gives a new session, in order."""
        return ()

    def repaired(self, item: Item, text: str) -> str:
        """The text of an item's file without its repairable faults."""
        return text

    def make_room(self, edits: Edits, limit: Limit) -> None:
        """Bring a file under its caps, if the system has a way that loses nothing."""

    def can_archive(self, item: Item) -> bool:
        return self.archive_folder(item) is not None

    def archive_folder(self, item: Item) -> Path | None:
        """Where a note goes when it is retired, if the system has such a place."""
        return None

    def revise(self, edits: Edits, path: Path, text: str) -> None:
        """Correct one of its files, without making it count as newer."""
        edits.write(path, text)
