"""Our short, scanned copies of sessions, which can be closed after the transcript is deleted.

A capture is two files, so that listing the sessions never reads their events.
"""

from __future__ import annotations

import os
from collections.abc import Container, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import (
    AnyEvent,
    Conversation,
    Cursor,
    Event,
    Prompt,
    Reply,
    Session,
    Tool,
    ToolCall,
)
from strata_tui.scan.scrubbing import abridged, scrubbed
from strata_tui.sessions.closed import Marks
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURES
from strata_tui.transcripts.claude.tools import from_first_format

_OUTLINE, _EVENTS = ".session.json", ".events.json"

# What can be scanned well inside the time that the client gives a hook.
_MOST_CHARACTERS = 400_000
_COST_OF_AN_EVENT = 300
_LONGEST_TEXT = 12_000
_LONGEST_COMMAND = 1_000
_LONGEST_OUTPUT = {"ok": 400, "failed": 4_100}
_LAST_EVENTS = 20
_NOT_TEXT = ("uuid", "id", "kind", "outcome")


class Capture(Struct, frozen=True):
    """A session as it was when it was copied."""

    session: Session
    worktree: str
    goal: str
    # When the person last spoke or Claude last acted.
    last_work: datetime | None

    def worktree_now(self, workspace: Workspace) -> Path:
        """The main checkout stands in for a worktree that is gone."""
        is_there = os.path.isdir(self.worktree)
        return Path(self.worktree) if is_there else workspace.project.private_root

    def went_on_after(self, start: int, marks: Marks) -> bool:
        """Whether there is work past the byte up to which it is closed."""
        closed = self._closed_until(start, marks)
        if closed is None:
            return True
        return start < self.session.size and bool(self.last_work and self.last_work > closed)

    def conversation(
        self, workspace: Workspace, start: int, marks: Marks, seen: Container[str]
    ) -> Conversation:
        """The unclosed part. A copy has no bytes to count, so the time of the close decides."""
        events, delegated = self._stored(workspace)
        found = [event for event in events if event.uuid not in seen]
        if closed := self._closed_until(start, marks):
            found = [event for event in found if event.time and event.time > closed]
            delegated = [call for call in delegated if call.time and call.time > closed]
        title, cwd, end = self.session.title, self.session.cwd, Cursor(self.session.size)
        return Conversation(found, title, cwd, end, delegated=delegated)

    def uuids(self, workspace: Workspace) -> set[str]:
        """The records that it is known to have held."""
        return {*self.session.last_uuids, *(e.uuid for e in self._stored(workspace)[0])} - {""}

    def _stored(self, workspace: Workspace) -> tuple[Sequence[Event], list[ToolCall]]:
        """Its events, and its agents' edits."""
        files, name = files_of(CAPTURES, workspace), self.session.id + _EVENTS
        try:
            stored = files.read(dict[str, Any], name) or {}
            if stored["version"] == 1:
                return list(map(from_first_format, stored["events"])), []
            delegated = msgspec.convert(stored.get("delegated", []), list[ToolCall])
            return msgspec.convert(stored["events"], list[AnyEvent]), delegated
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise UnreadableError(files.path / name, "it is damaged or missing") from error

    def _closed_until(self, start: int, marks: Marks) -> datetime | None:
        closes = (mark.until for mark in marks.closes if self.session.id in mark.sessions)
        return max(closes, default=None) if start else None


def goes_on(event: Event) -> bool:
    """Whether an event after a close is new work, and not Claude making or reporting that close."""
    if isinstance(event, ToolCall):
        return "strata-tui" not in event.command
    return isinstance(event, Prompt) and not event.command


def captured_sessions(
    workspace: Workspace, but: Container[str] = ()
) -> tuple[dict[str, Capture], list[UnreadableError]]:
    """The captures by session id, and those that cannot be read."""
    files = files_of(CAPTURES, workspace)
    names = (name for name in files.names(_OUTLINE) if name.removesuffix(_OUTLINE) not in but)
    held, errors = files.read_all(Capture, names)
    return {name.removesuffix(_OUTLINE): capture for name, capture in held.items()}, errors


def has_ended(workspace: Workspace, session: Session) -> bool:
    """Whether the client reported the session's end, and nothing was said in it since."""
    copy = current_capture(workspace, session)
    return bool(copy and copy.session.ended)


def keep_copy(
    workspace: Workspace, session: Session, worktree: Path, conversation: Conversation
) -> None:
    """Save a session's scanned events."""
    from strata_tui.extract.goal import goal_of

    files = files_of(CAPTURES, workspace)
    # Refuses a later release's capture before either of its files is replaced.
    files.read_if_sound(Capture, session.id + _OUTLINE)
    kept = abridged_events(workspace, conversation.events)
    title = scrubbed(workspace.sensitive_terms, conversation.title)
    branch = scrubbed(workspace.sensitive_terms, session.branch)
    goal = goal_of(Conversation(kept, title))
    outline = Capture(
        replace(session, title=title, branch=branch, size=conversation.end, has_reply=True),
        str(worktree),
        title or (goal.text if goal else ""),
        max((e.time for e in kept if e.time and goes_on(e)), default=None),
    )
    delegated = abridged_events(workspace, [*conversation.delegated])
    files.write({"events": kept, "delegated": delegated}, session.id + _EVENTS)
    files.write(outline, session.id + _OUTLINE)


def forget_oldest(workspace: Workspace, marks: Marks) -> None:
    """Keep the folder bounded. Closed sessions go first: their copies only serve an undo."""
    files = files_of(CAPTURES, workspace)
    if len(files.names(_OUTLINE)) <= CAPTURES.most:
        return

    def worth(copy: Capture) -> tuple[bool, datetime]:
        key = copy.session.id
        is_open = copy.went_on_after(marks.closed_up_to.get(key, 0), marks)
        return is_open and key not in marks.skipped, copy.session.last_active

    for copy in sorted(captured_sessions(workspace)[0].values(), key=worth)[: -CAPTURES.most]:
        for suffix in (_OUTLINE, _EVENTS):
            files.remove(copy.session.id + suffix)


def current_capture(workspace: Workspace, session: Session) -> Capture | None:
    """One that holds all of it. Sizes cannot tell: the client adds bookkeeping at the end."""
    with suppress(UnreadableError):
        held = files_of(CAPTURES, workspace).read(Capture, session.id + _OUTLINE)
        return held if held and held.session.last_active >= session.last_active else None
    return None


def abridged_events(workspace: Workspace, events: list[Event]) -> list[Event]:
    """The events worth keeping, shortened and scanned."""
    return [_scanned(workspace, event) for event in _worth_keeping(events)]


def _worth_keeping(all_events: list[Event]) -> list[Event]:
    """Within the size limit: the end, the person's words, then what changed or failed."""
    last = len(all_events) - _LAST_EVENTS
    ranked = sorted(
        (0 if place >= last else rank, -place)
        for place, event in enumerate(all_events)
        if (rank := _rank(event)) is not None
    )
    # The opening request names the session.
    room, kept = _MOST_CHARACTERS, {0} if all_events else set()
    for _, place in ranked:
        room -= _COST_OF_AN_EVENT + _size(all_events[-place])
        if room < 0:
            break
        kept.add(-place)
    return [all_events[place] for place in sorted(kept)]


def _rank(event: Event) -> int | None:
    if isinstance(event, Reply):
        return 3
    if not isinstance(event, ToolCall) or event.comment:
        return 1
    if event.kind is Tool.SHELL:
        return 2 if event.outcome == "failed" else 4
    # Reads and searches leave nothing to remember.
    return 2 if event.kind is not Tool.OTHER or event.command else None


def _limits(event: Event) -> dict[str, int]:
    """The fields that hold text, each with its longest."""
    limits = {
        name: _LONGEST_TEXT
        for name, value in asdict(event).items()
        if isinstance(value, str | list) and value and name not in _NOT_TEXT
    }
    if isinstance(event, ToolCall) and event.kind is Tool.SHELL:
        limits |= {"command": _LONGEST_COMMAND, "output": _LONGEST_OUTPUT.get(event.outcome, 0)}
    return limits


def _size(event: Event) -> int:
    return sum(min(len(str(getattr(event, name))), most) for name, most in _limits(event).items())


def _scanned(workspace: Workspace, event: Event) -> Event:
    def cleaned(value: Any, limit: int) -> Any:
        if isinstance(value, list):
            return [type(each)(*(cleaned(text, limit) for text in astuple(each))) for each in value]
        return abridged(workspace.sensitive_terms, value, limit) if limit else ""

    return replace(
        event, **{n: cleaned(getattr(event, n), most) for n, most in _limits(event).items()}
    )
