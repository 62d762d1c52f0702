"""Our scanned copies of sessions, which can be closed after Claude Code deletes the transcript.

A copy is two files, so that listing the sessions never reads their events.
"""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from strata_tui.claude import events
from strata_tui.claude.events import Call, Conversation, Event, Prompt
from strata_tui.claude.sessions import Session
from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.host.state import NewerFormatError, read_state, write_state
from strata_tui.host.workspace import Workspace
from strata_tui.ritual.abridging import abridged_events
from strata_tui.ritual.marks import Marks
from strata_tui.ritual.scrubbing import scrubbed

MOST_KEPT = 200
_OUTLINE, _EVENTS = ".session.json", ".events.json"


class Captured(Struct, frozen=True):
    """A session as it was when it was copied."""

    session: Session
    worktree: str
    goal: str
    # When the person last spoke or Claude last acted.
    last_work: datetime | None
    events_file: Path

    def went_on_after(self, start: int, marks: Marks) -> bool:
        """Whether there is work past the byte up to which it is closed."""
        closed = self._closed_until(start, marks)
        if closed is None:
            return True
        return start < self.session.size and bool(self.last_work and self.last_work > closed)

    def conversation(self, start: int, marks: Marks, seen: Container[str]) -> Conversation:
        """The unclosed part. A copy has no bytes to count, so the time of the close decides."""
        try:
            stored = (read_state(self.events_file) or {})["events"]
            found = [event for event in map(_event_from, stored) if event.uuid not in seen]
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise UnreadableError(self.events_file, "it is damaged or missing") from error
        if closed := self._closed_until(start, marks):
            found = [event for event in found if event.time and event.time > closed]
        return Conversation(found, self.session.title, self.session.cwd, self.session.size)

    def _closed_until(self, start: int, marks: Marks) -> datetime | None:
        closes = (mark.until for mark in marks.closes if self.session.id in mark.sessions)
        return max(closes, default=None) if start else None


def goes_on(event: Event) -> bool:
    """Whether an event after a close is new work, and not Claude making or reporting that close."""
    if isinstance(event, Call):
        return "strata-tui" not in event.argument("command")
    return isinstance(event, Prompt) and not event.command


def captures_folder(workspace: Workspace) -> Path:
    """Where this project's copies are."""
    return workspace.state / "captures"


def captured_sessions(
    workspace: Workspace, but: Container[str] = ()
) -> tuple[dict[str, Captured], list[UnreadableError]]:
    """The copies by session id, and those that cannot be read."""
    found, errors = {}, []
    for key in _ids(workspace):
        try:
            if key not in but and (copy := _read(workspace, key)):
                found[key] = copy
        except UnreadableError as error:
            errors.append(error)
    return found, errors


def has_ended(workspace: Workspace, session: Session) -> bool:
    """Whether the client reported the session's end, and nothing was said in it since."""
    copy = _current(workspace, session)
    return bool(copy and copy.session.ended)


def needs_copy(workspace: Workspace, session: Session) -> bool:
    """Whether the transcript holds something that no copy does."""
    return _current(workspace, session) is None


def keep_copy(
    workspace: Workspace, session: Session, worktree: Path, conversation: Conversation
) -> None:
    """Save a session's scanned events."""
    from strata_tui.ritual.offline.goal import goal_of

    folder = captures_folder(workspace)
    try:
        _read(workspace, session.id)
    except NewerFormatError:
        raise
    except UnreadableError:
        pass
    kept = abridged_events(workspace, conversation.events)
    title = scrubbed(workspace, conversation.title)
    goal = goal_of(Conversation(kept, title))
    outline = Captured(
        replace(session, title=title, size=conversation.end, has_reply=True),
        str(worktree),
        title or (goal.text if goal else ""),
        max((e.time for e in kept if e.time and goes_on(e)), default=None),
        Path(session.id + _EVENTS),
    )
    stored = [{"kind": type(event).__name__, **msgspec.to_builtins(event)} for event in kept]
    write_state(folder / outline.events_file, {"events": stored})
    write_state(folder / (session.id + _OUTLINE), msgspec.to_builtins(outline, enc_hook=str))


def forget_oldest(workspace: Workspace, marks: Marks) -> None:
    """Keep the folder bounded. Closed sessions go first: their copies only serve an undo."""
    if len(_ids(workspace)) <= MOST_KEPT:
        return

    def worth(copy: Captured) -> tuple[bool, datetime]:
        key = copy.session.id
        is_open = copy.went_on_after(marks.closed_up_to.get(key, 0), marks)
        return is_open and key not in marks.skipped, copy.session.last_active

    for copy in sorted(captured_sessions(workspace)[0].values(), key=worth)[:-MOST_KEPT]:
        for suffix in (_OUTLINE, _EVENTS):
            (captures_folder(workspace) / (copy.session.id + suffix)).unlink(missing_ok=True)


def _ids(workspace: Workspace) -> list[str]:
    names = names_in(captures_folder(workspace))
    return [name.removesuffix(_OUTLINE) for name in names if name.endswith(_OUTLINE)]


def _read(workspace: Workspace, key: str) -> Captured | None:
    path = captures_folder(workspace) / (key + _OUTLINE)
    if (value := read_state(path)) is None:
        return None
    try:
        copy = msgspec.convert(value, Captured, dec_hook=lambda kind, text: kind(text))
    except ValueError as error:
        raise UnreadableError(path, "it is damaged") from error
    return replace(copy, events_file=path.with_name(key + _EVENTS))


def _current(workspace: Workspace, session: Session) -> Captured | None:
    # Sizes cannot tell: the client adds bookkeeping after a session's last hook.
    with suppress(UnreadableError):
        if (copy := _read(workspace, session.id)) and (
            copy.session.last_active >= session.last_active
        ):
            return copy
    return None


def _event_from(stored: dict[str, Any]) -> Event:
    event: Event = msgspec.convert(stored, getattr(events, stored["kind"]))
    return event
