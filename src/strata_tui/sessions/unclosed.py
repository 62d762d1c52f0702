"""The sessions that wait to be closed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import count, pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Conversation, Cursor, Extent, Presence, Prompt, Session
from strata_tui.scan import mask_secrets
from strata_tui.scan.scrubbing import abridged
from strata_tui.sessions.captures import Capture, captured_sessions, has_ended
from strata_tui.sessions.closed import Marks
from strata_tui.sessions.continuations import continuations, joined, may_share_history
from strata_tui.sessions.following import goes_on, scanned
from strata_tui.transcripts.id_set import IdSet
from strata_tui.transcripts.readers import (
    delegated_edits,
    list_sessions,
    read_conversation,
    read_presence,
    record_ids,
    records_held,
    worktree_of,
)

_RUNNING_WINDOW = timedelta(minutes=30)
# The events within which a session must say what it is for.
_LONGEST_OPENING = 5_000


class Unclosed(Struct, frozen=True):
    """A session, or what was added to it after the byte `start`."""

    session: Session
    start: int = 0
    worktree: Path | None = None
    # Older ones can be closed, but nobody is reminded.
    is_due: bool = False
    may_be_running: bool = False
    # Set where the transcript is gone and our copy stands in for it.
    captured: Capture | None = None
    # The transcripts from which the conversation went on in this one, newest first.
    earlier: tuple[Unclosed, ...] = ()
    # A harvest has taken what lasts, and it is too old to say where the work stands.
    is_harvested: bool = False

    @property
    def id(self) -> str:
        """Its agent's id for it."""
        return self.session.id

    @property
    def day(self) -> date:
        """The day of its last activity."""
        return self.session.last_active.date()

    @property
    def goal(self) -> str:
        """A line that names it. Reads the transcript's opening, once."""
        if self.earlier and not self.session.title:
            return self.earlier[-1].goal
        if self.captured:
            return self.captured.goal or "(no request)"
        opening = opening_goal(self.session, self.start)
        return mask_secrets(self.session.title or opening or "(no request)")


class Backlog(Struct, frozen=True):
    """Newest first. `all` includes the closed sessions."""

    unclosed: tuple[Unclosed, ...] = ()
    all: tuple[Session, ...] = ()
    latest_day: date | None = None
    errors: tuple[UnreadableError, ...] = ()
    # By id, our copies of those whose transcripts are gone.
    captures: dict[str, Capture] = {}

    @property
    def due(self) -> list[Unclosed]:
        """Those that the person is reminded of."""
        return [each for each in self.unclosed if each.is_due]

    @property
    def to_close(self) -> list[Unclosed]:
        """What the wizard takes and every count means: those of the latest day that has any."""
        due = self.due
        day = min(due[0].day, self.latest_day or date.max) if due else date.max
        return [each for each in due if each.day >= day]

    def default_choice(self, workspace: Workspace) -> list[Unclosed]:
        """This worktree's unclosed sessions of its latest day."""
        root, day = workspace.project.root, self.latest_day or date.max
        return [u for u in self.unclosed if u.worktree == root and u.day >= day]


def read_backlog(workspace: Workspace, marks: Marks) -> Backlog:
    """Compare the project's transcripts, and our copies of deleted ones, with the marks."""
    sessions, errors = list_sessions(workspace)
    # A transcript that was emptied is as good as gone.
    copies, unreadable = captured_sessions(workspace, but={s.id for s in sessions if has_work(s)})
    sessions = [session for session in sessions if session.id not in copies]
    roots = {session.id: worktree_of(workspace, session) for session in sessions}
    roots |= {key: copy.worktree_now(workspace) for key, copy in copies.items()}
    sessions += [copy.session for copy in copies.values()]
    sessions.sort(key=lambda session: session.last_active, reverse=True)
    own = (s for s in sessions if roots[s.id] == workspace.project.root and has_work(s))
    latest_day = _latest_day(own, workspace.today)
    nag_from = min(filter(None, (marks.nag_from, latest_day)), default=date.max)
    unclosed, presence_of, distilled = [], read_presence(workspace), marks.of_distilled
    for session in sessions:
        copy = copies.get(session.id)
        start = marks.closed_up_to.get(session.id, 0) if copy else marks.start_of(session)
        if session.id not in marks.skipped and _goes_past(start, session, copy, marks):
            session, running = _as_it_stands(workspace, session, presence_of(session))
            is_due = roots[session.id] == workspace.project.root
            day, read = session.last_active.date(), distilled.closed_up_to.get(session.id, 0)
            is_harvested = start < read <= session.size and day < (latest_day or date.min)
            is_harvested = is_harvested and not _goes_past(read, session, copy, distilled)
            is_due &= day >= nag_from and not is_harvested
            unclosed.append(
                Unclosed(session, start, roots[session.id], is_due, running, copy, (), is_harvested)
            )
    failures = (*errors, *unreadable, *marks.errors)
    conversations = _one_for_each_conversation(workspace, unclosed, sessions, copies)
    return Backlog(conversations, tuple(sessions), latest_day, failures, copies)


def _goes_past(start: int, session: Session, copy: Capture | None, marks: Marks) -> bool:
    return copy.went_on_after(start, marks) if copy else has_work(session, start)


def _latest_day(newest_first: Iterable[Session], today: date) -> date | None:
    """A session with a wrong clock must not hide the real latest day for a year."""
    day = None
    for session in newest_first:
        if (day := session.last_active.date()) <= today:
            return day
    return day and today


def _one_for_each_conversation(
    workspace: Workspace,
    unclosed: list[Unclosed],
    sessions: list[Session],
    captures: dict[str, Capture],
) -> tuple[Unclosed, ...]:
    went_on_in = where_they_went_on(workspace, sessions, captures, {u.id for u in unclosed})
    last = {each.id: each for each in unclosed if each.id not in went_on_in}
    for each in unclosed:
        if later := last.get(went_on_in.get(each.id, "")):
            last[later.id] = replace(later, earlier=(*later.earlier, each))
    return tuple(last.values())


def where_they_went_on(
    workspace: Workspace, sessions: Sequence[Session], captures: dict[str, Capture], ids: set[str]
) -> dict[str, str]:
    """For each of some sessions that went on in another, the last of the line."""

    def held(session: Session, wanted: frozenset[str]) -> frozenset[str]:
        if capture := captures.get(session.id):
            return wanted & capture.uuids(workspace)
        return records_held(session, wanted)

    return continuations(sessions, ids, held)


def _as_it_stands(
    workspace: Workspace, session: Session, presence: Presence
) -> tuple[Session, bool]:
    """The session with what is known of its end, and whether it may be running."""
    if presence is Presence.OPEN:
        return replace(session, ended=False), True
    if presence is not Presence.UNKNOWN:
        return replace(session, ended=session.ended or presence is Presence.LEFT), False
    is_recent = workspace.now() - session.last_active < _RUNNING_WINDOW
    if is_recent and has_ended(workspace, session):
        return replace(session, ended=True), False
    return session, is_recent and not session.ended


def has_work(session: Session, start: int = 0) -> bool:
    """False for a session that was only opened, cleared or left after a byte."""
    if start == 0:
        return session.has_reply or _has_work_after(session, 0)
    return start < session.size and _has_work_after(session, start)


@lru_cache(maxsize=4096)
def _has_work_after(session: Session, start: int) -> bool:
    def shows_work(read: Conversation) -> bool:
        return any(map(goes_on, read.events)) if start else read.has_work

    try:
        return shows_work(read_conversation(session, Cursor(start), Extent(enough=shows_work)))
    except UnreadableError:
        return False


@lru_cache(maxsize=4096)
def opening_goal(session: Session, start: int, terms: tuple[str, ...] = ()) -> str:
    """What it was for, by its first requests after a byte."""
    # The rules for prose take long to load, and the first screen does not wait for them.
    from strata_tui.extract.goal import goal_of, has_goal

    steps = count()

    def is_enough(new: Conversation) -> bool:
        return has_goal(new) or next(steps) > _LONGEST_OPENING

    try:
        read = read_conversation(session, Cursor(start), Extent(enough=is_enough))
    except UnreadableError:
        return ""
    # Before the words are cut to a line, since no rule knows half a secret.
    clean = partial(abridged, terms)
    events = [scanned(clean, e) if isinstance(e, Prompt) else e for e in read.events]
    goal = goal_of(replace(read, events=events))
    return goal.text if goal else ""


def conversation_of(
    workspace: Workspace, unclosed: Unclosed, others: Sequence[Session], marks: Marks
) -> Conversation:
    """A session's unclosed part. History that a fork copied belongs to whichever closes first."""
    parts, seen = (unclosed, *unclosed.earlier), IdSet()
    for other in others:
        offset = marks.closed_up_to.get(other.id)
        is_shared = (
            part.start if part.id == other.id else may_share_history(part.session, other)
            for part in parts
        )
        if offset and any(is_shared) and os.path.isfile(other.path):
            seen.update(record_ids(other, offset))
    conversation = _read_part(workspace, unclosed, marks, seen)
    # The latest copy knows best what was rewound, so earlier ones only add what it lacks.
    for later, part in pairwise(parts):
        seen.update(
            later.captured.uuids(workspace) if later.captured else record_ids(later.session)
        )
        conversation = joined(conversation, _read_part(workspace, part, marks, seen))
    began = conversation.span[0] if conversation.span else unclosed.session.started
    conversation.delegated = [c for c in conversation.delegated if not c.time or c.time >= began]
    return conversation


def _read_part(workspace: Workspace, part: Unclosed, marks: Marks, seen: IdSet) -> Conversation:
    if part.captured:
        return part.captured.conversation(workspace, part.start, marks, seen)
    read = read_conversation(part.session, Cursor(part.start), Extent(seen))
    # Nothing reads on from here, and a cursor's state can be large.
    return replace(read, cursor=Cursor(read.end), delegated=delegated_edits(part.session))
