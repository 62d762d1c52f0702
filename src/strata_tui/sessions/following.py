"""Following a transcript as it grows: what it has gained, shortened and scanned."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from datetime import datetime
from functools import cache, partial
from heapq import merge

from msgspec import Struct
from msgspec.structs import astuple, replace

from strata_tui.documents.text import clip, one_line, short_digest
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import (
    START,
    Conversation,
    Cursor,
    Event,
    Extent,
    Prompt,
    Session,
    Tool,
    ToolCall,
    seconds_of,
)
from strata_tui.scan.scrubbing import abridged
from strata_tui.sessions.pauses import Pauses
from strata_tui.transcripts.readers import delegated_edits, read_conversation, storable

# So much of a transcript is held at once, and saved before more is read.
_SLICE_BYTES = 16 << 20
_SEAM_BYTES = 256
_LONGEST_TEXT = 40_000
_LONGEST_COMMAND = 4_000
_LONGEST_OUTPUT = {
    (Tool.SHELL, "ok"): 400,
    (Tool.SHELL, "failed"): 4_100,
    (Tool.OTHER, "slip"): 1_000,
}
_LONGEST_REQUEST = 200
_TEXTS = ("text", "command", "plan", "pasted", "comment", "path", "folder", "name", "url")

Clean = Callable[[str, int], str]


class Gist(Struct):
    """What is known of a session as a whole, so far."""

    title: str = ""
    request: str = ""
    turns: int = 0
    # When the person last spoke or the agent last acted.
    last_work: datetime | None = None
    has_work: bool = False
    # The title may describe what happened then, so there is none.
    was_paused: bool = False
    rewound: list[str] = []
    # What names it in place of a title.
    goal: str = ""


class Position(Struct):
    """How far a transcript was followed. It holds no secret, and can be stored."""

    cursor: Cursor = START
    # A digest of the file's name and of the bytes before the cursor, to notice a rewriting.
    seam: int = 0
    subagents_read_ns: int = 0
    gist: Gist | None = None


class Gain(Struct):
    """New events, and the earlier calls that have been answered since."""

    events: list[Event]
    gist: Gist
    is_from_start: bool
    is_last: bool
    position: Position | None = None
    damaged_lines: int = 0


def gains_of(
    workspace: Workspace,
    session: Session,
    pauses: Pauses,
    position: Position | None = None,
    first_bytes: int = 0,
) -> Iterator[Gain]:
    """At least one. Where the position no longer fits the file, they begin at its start."""
    if position is None or position.seam != _seam(session, position.cursor.offset):
        position = Position()
    clean, began = cleaner(workspace), int(workspace.now().timestamp() * 1e9)
    ends = range(position.cursor.offset + (first_bytes or _SLICE_BYTES), session.size, _SLICE_BYTES)
    for end in (*ends, None):
        read = read_conversation(session, position.cursor, Extent(end=end, is_whole=True))
        read.events = [*read.answered, *read.events]
        if end is None:
            edits = delegated_edits(session, position.subagents_read_ns)
            read.events = with_delegated(read.events, edits)
        was_paused = pauses.leave_out(read, session)
        read.events = [scanned(clean, event) for event in read.events]
        gist = _gist_after(position.gist or Gist(), read, was_paused)
        gist.title = "" if gist.was_paused else clean(session.title or read.title, _LONGEST_REQUEST)
        if not gist.title and not (position.gist and position.gist.request):
            gist.goal = _goal_in(read)
        is_from_start = position.gist is None
        position = Position(
            storable(session, read.cursor, lambda text: clean(text, _LONGEST_TEXT)),
            _seam(session, read.end),
            # File times come from a clock that lags a little.
            began - 10**9 if end is None else position.subagents_read_ns,
            gist,
        )
        # A cursor quotes the latest prompts and calls.
        kept = None if was_paused else position
        yield Gain(read.events, gist, is_from_start, end is None, kept, read.damaged_lines)


def with_delegated(events: list[Event], edits: list[ToolCall]) -> list[Event]:
    """The events with the subagents' edits among them, by time."""

    marked = sorted((replace(edit, by="subagent", turn=0) for edit in edits), key=seconds_of)
    return list(merge(events, marked, key=seconds_of)) if edits else events


def goes_on(event: Event) -> bool:
    """Whether an event after a close is new work, and not Claude making or reporting that close."""
    if isinstance(event, ToolCall):
        return "strata-tui" not in event.command
    return isinstance(event, Prompt) and not event.command


def request_in(events: Sequence[Event], mask: Callable[[str], str] = str) -> str:
    """The first thing that the person asked, on one line. Events not yet scanned need a `mask`."""
    for event in events:
        if isinstance(event, Prompt) and not event.is_housekeeping:
            said = mask(event.plan.lstrip("# \n").partition("\n")[0] or event.text or event.pasted)
            return clip(one_line(f"{event.command} {said}"[:_LONGEST_COMMAND]), _LONGEST_REQUEST)
    return ""


def _gist_after(before: Gist, read: Conversation, was_paused: bool) -> Gist:
    standing = [event for event in read.events if event.uuid not in read.abandoned]
    worked = [event.time for event in standing if event.time and goes_on(event)]
    return Gist(
        request=before.request or request_in(standing),
        turns=max([before.turns, *(e.turn for e in standing)]),
        last_work=max(filter(None, (before.last_work, *worked)), default=None),
        has_work=before.has_work or read.has_work,
        was_paused=before.was_paused or was_paused,
        rewound=sorted(read.abandoned),
        goal=before.goal,
    )


def _goal_in(read: Conversation) -> str:
    # The rules for prose take long to load.
    from strata_tui.extract.goal import goal_of

    found = goal_of(Conversation([e for e in read.events if e.uuid not in read.abandoned]))
    return found.text if found else ""


def _seam(session: Session, offset: int) -> int:
    with suppress(OSError), session.path.open("rb") as file:
        file.seek(start := max(offset - _SEAM_BYTES, 0))
        return zlib.crc32(bytes(session.path) + file.read(offset - start))
    return 0


def terms_digest(workspace: Workspace) -> str:
    """Changes with the sensitive terms, after which what we hold must be scanned again."""
    return short_digest(ascii(sorted(workspace.sensitive_terms)).encode(), 12)


def cleaner(workspace: Workspace) -> Clean:
    """Scans a text and cuts it to a length. A session repeats its paths and commands."""
    return cache(partial(abridged, workspace.sensitive_terms))


def scanned(clean: Clean, event: Event) -> Event:
    """A copy that is fit to be stored."""
    event = copy(event)
    for name in _TEXTS:
        if text := getattr(event, name, ""):
            setattr(
                event, name, clean(text, _LONGEST_COMMAND if name == "command" else _LONGEST_TEXT)
            )
    if isinstance(event, ToolCall):
        # A refusal's output is the client's or a hook's.
        most = _LONGEST_OUTPUT.get((event.kind, event.outcome), 0)
        event.output = clean(event.output, most) if most and event.output else ""
        for name in ("answers", "tasks") if event.answers or event.tasks else ():
            values = getattr(event, name)
            texts = ([clean(text, _LONGEST_TEXT) for text in astuple(each)] for each in values)
            setattr(event, name, [type(values[0])(*each) for each in texts])
    return event
