"""The project's conversations, of any age and agent, each with all its transcripts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Literal

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Conversation, Event, Extent, Session
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.sessions.captures import Capture, log_of, read_capture
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.event_log import with_calls_answered
from strata_tui.sessions.following import cleaner, gains_of, request_in, scanned, terms_digest
from strata_tui.sessions.ids import session_named
from strata_tui.sessions.pauses import Pauses
from strata_tui.sessions.unclosed import (
    Backlog,
    Unclosed,
    has_work,
    opening_goal,
    where_they_went_on,
)
from strata_tui.transcripts.readers import read_conversation

# Enough for a first screen, which then need not wait for the rest.
_OPENING_BYTES = 1 << 18
_LARGE_COPY_BYTES = 4 << 20


class ListedSession(Struct, frozen=True, eq=False, dict=True):
    """`parts` are its transcripts, the one that it went on in last first."""

    parts: tuple[Session, ...]
    # Our copies of the parts whose transcripts are gone.
    captures: dict[str, Capture]
    # What is left to close, if anything. One that was skipped is neither that nor closed.
    unclosed: Unclosed | None
    is_closed: bool
    sensitive_terms: tuple[str, ...] = ()

    @property
    def session(self) -> Session:
        return self.parts[0]

    @property
    def id(self) -> str:
        return self.session.id

    @property
    def state(self) -> Literal["open", "harvested", "closed", "skipped"]:
        if self.unclosed:
            return "harvested" if self.unclosed.is_harvested else "open"
        return "closed" if self.is_closed else "skipped"

    @property
    def waits(self) -> bool:
        return self.state == "open"

    @property
    def ids(self) -> set[str]:
        return {part.id for part in self.parts}

    @cached_property
    def request(self) -> str:
        """The first thing that the person asked. Reads the transcript's opening."""
        first = self.parts[-1]
        if copy := self.captures.get(first.id):
            return copy.gist.request if copy.gist else copy.goal

        def has_request(new: Conversation) -> bool:
            return bool(request_in(new.events))

        with suppress(UnreadableError):
            opening = read_conversation(first, extent=Extent(end=16 << 20, enough=has_request))
            return request_in(opening.events, partial(scrubbed, self.sensitive_terms))
        return ""

    @cached_property
    def title(self) -> str:
        """As a close names it."""
        named = next((part.title for part in self.parts if part.title), "")
        first = self.parts[-1]
        copy = self.captures.get(first.id)
        named = named or (copy.goal if copy else opening_goal(first, 0, self.sensitive_terms))
        return scrubbed(self.sensitive_terms, named) or self.request or "(no request)"


def list_conversations(workspace: Workspace, backlog: Backlog) -> list[ListedSession]:
    """Newest first, without those in which nothing was asked."""
    sessions, closed = list(filter(has_work, backlog.all)), read_marks(workspace).closed_up_to
    went_on_in = where_they_went_on(workspace, sessions, backlog.captures, {s.id for s in sessions})
    parts = {session.id: [session] for session in sessions if session.id not in went_on_in}
    for session in sessions:
        if session.id in went_on_in:
            parts[went_on_in[session.id]].append(session)
    waiting, found = {each.id: each for each in backlog.unclosed}, []
    for key, own in parts.items():
        copies = {s.id: backlog.captures[s.id] for s in own if s.id in backlog.captures}
        unclosed = next((waiting[s.id] for s in own if s.id in waiting), None)
        is_closed = not unclosed and key in closed
        found.append(
            ListedSession(tuple(own), copies, unclosed, is_closed, workspace.sensitive_terms)
        )
    return found


def conversation_named(listed: Sequence[ListedSession], given: str) -> ListedSession:
    """By the id of any of its parts, or the start of one."""
    key = session_named([part for each in listed for part in each.parts], given).id
    return next(each for each in listed if key in each.ids)


class SessionText(Struct):
    """A conversation's scanned events, as far as they are read."""

    events: list[Event] = []
    rewound: frozenset[str] = frozenset()
    is_complete: bool = False
    damaged_lines: int = 0
    # The place of each transcript's first event, with its id. Each counts its own turns.
    part_starts: dict[int, str] = {}

    def labels_of(self, event: Event) -> list[str]:
        return [label for label in ("rewound" * (event.uuid in self.rewound), event.by) if label]


def read_text(workspace: Workspace, listed: ListedSession) -> Iterator[SessionText]:
    """Ever more of it, the opening first. The last is complete."""
    events, rewound, damaged = list[Event](), frozenset[str](), 0
    starts: dict[int, str] = {}
    for part in reversed(listed.parts):
        starts = starts | {len(events): part.id}
        seen, earlier, lines = {e.copy_of or e.uuid for e in events} - {""}, rewound, 0
        for new, abandoned, lines in _read_part(workspace, part, listed.captures.get(part.id)):  # noqa: B007
            unseen = (event for event in new if (event.copy_of or event.uuid) not in seen)
            events, rewound = with_calls_answered([*events, *unseen]), earlier | {*abandoned}
            yield SessionText(events, rewound, part_starts=starts)
        damaged += lines
    yield SessionText(events, rewound, True, damaged, starts)


def whole_text(workspace: Workspace, listed: ListedSession) -> SessionText:
    return next(text for text in read_text(workspace, listed) if text.is_complete)


def _read_part(
    workspace: Workspace, part: Session, copy: Capture | None
) -> Iterator[tuple[list[Event], list[str], int]]:
    """Our copy is far smaller than a transcript, but lacks what was said in a pause."""
    with suppress(UnreadableError):
        held = None if copy else read_capture(workspace, part.id)
        if held and held.holds(workspace, part) and held.gist and not held.gist.was_paused:
            yield from _from_copy(workspace, held)
            return
    if copy:
        yield from _from_copy(workspace, copy)
        return
    for gain in gains_of(workspace, part, Pauses(), first_bytes=_OPENING_BYTES):
        yield gain.events, gain.gist.rewound, gain.damaged_lines


def _from_copy(workspace: Workspace, copy: Capture) -> Iterator[tuple[list[Event], list[str], int]]:
    log, clean = log_of(workspace, copy.session.id), cleaner(workspace)
    is_large = copy.gist and log.size > _LARGE_COPY_BYTES
    batches = (events for events, _ in log.batches()) if is_large else [copy.events(workspace, log)]
    for events in batches:
        if copy.terms != terms_digest(workspace):
            events = [scanned(clean, event) for event in events]
        yield events, copy.gist.rewound if copy.gist else [], log.damaged_lines
