"""Which sessions are closed. Each close leaves one small file, so an undo takes back its own."""

from __future__ import annotations

from datetime import date, datetime
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry
from strata_tui.model.session import Session
from strata_tui.store.state import NewerFormatError, files_of
from strata_tui.store.table import CLOSES, FIRST_RUN
from strata_tui.writing.edits import Edits
from strata_tui.writing.purge import title_digest


class Mark(Struct):
    """One close. One that only skips sessions, or a change of steps, has no `id`."""

    worktree: str
    at: datetime
    # When the closed work ended.
    until: datetime
    id: str = ""
    # Each session, with the byte of its transcript up to which it is closed.
    sessions: dict[str, int] = {}
    # The same, for those of which the person has reviewed what Claude wrote.
    distilled: dict[str, int] = {}
    # Digests of the finds that a harvest left out, so that a close does not bring them back.
    declined: list[str] = []
    skipped: list[str] = []
    commits: list[str] = []
    # The commit that was checked out. What leads up to it is not new work for the next close.
    head: str = ""
    # Digests of what was written, with and without the sessions, to know the same work again.
    fingerprint: str = ""
    content: str = ""
    is_late: bool = False
    # The list of steps that it put in the handoff, and those that this took over.
    handed_off: list[str] = []
    # Digests of the carried steps, goals and states that others had committed.
    repositorys: list[str] = []
    # The day of each step that it added, by digest. A handoff has only the date of its work.
    added_steps: dict[str, date] = {}
    # The first release kept a late close's steps here. After a purge, its record stands in.
    late_steps: list[str] = []
    had_late_steps: bool = False

    @property
    def digest(self) -> str:
        """To compare with that of a session's title."""
        return title_digest(self.id)

    def __post_init__(self) -> None:
        if self.at.tzinfo is None or self.until.tzinfo is None:
            raise ValueError("a moment without a time zone cannot be compared")


class Marks(Struct, frozen=True, dict=True):
    """All of a project's closes, oldest first."""

    closes: tuple[Mark, ...]
    # Unclosed sessions from before this day are not nagged about.
    nag_from: date | None
    errors: tuple[UnreadableError, ...]

    @cached_property
    def closed_up_to(self) -> dict[str, int]:
        """Each closed session's offset."""
        offsets: dict[str, int] = {}
        for mark in self.closes:
            for session, offset in mark.sessions.items():
                offsets[session] = max(offset, offsets.get(session, 0))
        return offsets

    @cached_property
    def of_distilled(self) -> Marks:
        """As if only those sessions were closed whose lasting knowledge is in memory."""
        return replace(self, closes=tuple(replace(m, sessions=m.distilled) for m in self.closes))

    @cached_property
    def declined(self) -> frozenset[str]:
        """By `entry_digest`."""
        return frozenset(digest for mark in self.closes for digest in mark.declined)

    @cached_property
    def skipped(self) -> frozenset[str]:
        """The sessions that are never offered again."""
        return frozenset(session for mark in self.closes for session in mark.skipped)

    def start_of(self, session: Session) -> int:
        """Where its unclosed part begins. A transcript that shrank was rewritten."""
        start = self.closed_up_to.get(session.id, 0)
        return 0 if start > session.size else start

    def of_worktree(self, workspace: Workspace) -> list[Mark]:
        """The closes of this worktree that wrote something."""
        return [m for m in self.closes if m.id and m.worktree == str(workspace.project.root)]

    def with_step_changes(self, workspace: Workspace) -> list[Mark]:
        """The same, and the changes to its open steps that were no close."""
        own = (m for m in self.closes if m.worktree == str(workspace.project.root))
        return [mark for mark in own if mark.id or mark.handed_off]


class _FirstRun(Struct):
    nag_from: date | None


def entry_digest(entry: Entry) -> str:
    """Knows a session's entry again, without its words: marks outlast a purge."""
    return short_digest(ascii((entry.session, entry.part.value, entry.text)).encode(), 12)


def read_marks(workspace: Workspace) -> Marks:
    """A damaged mark is reported, and its sessions are offered again."""
    closes, errors = files_of(CLOSES, workspace).read_all(Mark)
    if newer := [error for error in errors if isinstance(error, NewerFormatError)]:
        raise newer[0]
    nag_from = files_of(FIRST_RUN, workspace).read_or(_FirstRun(None)).nag_from
    return Marks(tuple(closes.values()), nag_from, tuple(errors))


def add_mark(workspace: Workspace, edits: Edits, mark: Mark) -> None:
    """Write a mark with the rest of a close. Its name sorts after those before it."""
    files = files_of(CLOSES, workspace)
    last = max((int(name[:6]) for name in files.names() if name[:6].isdecimal()), default=0)
    edits.keep(files, mark, f"{last + 1:06}-{short_digest(files.encoded(mark), 8)}.json")


def note_first_run(workspace: Workspace, nag_from: date) -> None:
    """Remember from which day on sessions are the person's to close."""
    files = files_of(FIRST_RUN, workspace)
    if not files.path.exists():
        # Without it we only nag less.
        files.try_to_write(workspace, _FirstRun(nag_from))
