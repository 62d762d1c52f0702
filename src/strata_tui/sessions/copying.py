"""Bringing one session's capture up to date. No event that it holds is ever taken out."""

from __future__ import annotations

import math
import time
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import LockedError, UnreadableError, WriteError, as_write_error
from strata_tui.host.files import read_bytes
from strata_tui.host.locks import file_lock
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Event, Session, ToolCall
from strata_tui.sessions.captures import (
    EARLIER_EVENTS,
    OUTLINE,
    Capture,
    log_of,
    name_digest,
    name_of,
    read_capture,
    remove_capture,
)
from strata_tui.sessions.event_log import EventLog
from strata_tui.sessions.following import (
    Gain,
    Gist,
    Position,
    cleaner,
    gains_of,
    request_in,
    scanned,
    terms_digest,
)
from strata_tui.sessions.pauses import Pauses
from strata_tui.store.state import files_of, make_private_folder, write_private
from strata_tui.store.table import CAPTURE_CURSORS, CAPTURES
from strata_tui.transcripts.forgotten import forgotten_ids
from strata_tui.transcripts.readers import worktree_of

_LONGEST_LINE = 300
_LARGEST_CURSOR = 256 << 20


class _Bookmark(Struct):
    """It holds only while the log is as it was left."""

    version: int
    log_size: int
    terms: str
    position: Position


def keep_copy(
    workspace: Workspace, session: Session, pauses: Pauses, deadline: float = math.inf
) -> tuple[Capture | None, int]:
    """The capture, unless there is no work to copy, and the number of lines that were skipped.

    A long transcript is saved slice by slice, so the next call goes on where the time ran out.
    """
    held, log = read_capture(workspace, session.id), log_of(workspace, session.id)
    try:
        held = held and rescanned(workspace, held)
    except UnreadableError:
        # Its events are lost, and the transcript has them.
        held = None
    if held and held.holds(workspace, session):
        if session.ended and not held.session.ended:
            held = _save(workspace, replace(held, session=replace(held.session, ended=True)))
        return held, 0
    with as_write_error(log.path):
        make_private_folder(log.path.parent)
    # Whoever holds the lock is copying this very session.
    with suppress(LockedError), file_lock(log.path, 0):
        held, skipped = _add_gains(workspace, session, pauses, deadline, held)
        # Looked at last, since the person may have had it forgotten meanwhile.
        if session.id not in forgotten_ids(workspace):
            return held, skipped
        remove_capture(workspace, session.id)
        return None, 0
    return held, 0


def _add_gains(
    workspace: Workspace, session: Session, pauses: Pauses, deadline: float, held: Capture | None
) -> tuple[Capture | None, int]:
    log, known, skipped = log_of(workspace, session.id), dict[object, int | None](), 0
    for gain in gains_of(workspace, session, pauses, _bookmarked(workspace, session, log)):
        if gain.is_from_start and log.size:
            # An earlier format's selection would come before the rest, out of order.
            is_selection = held and held.is_selection and held.session.size <= session.size
            known = {} if is_selection else _known_in(log)
            if is_selection:
                log.cut(0)
        log.append([event for event in gain.events if _identity(event) not in known])
        # The person may have edited something out of the transcript.
        again = (event for event in gain.events if known.get(_identity(event)) is not None)
        edited = {_identity(e): e for e in again if known[_identity(e)] != _digest(e)}
        if edited:
            log.replace([edited.get(_identity(event), event) for event in log.events()])
        skipped = gain.damaged_lines
        if gain.gist.has_work:
            held = _save(workspace, _outline(workspace, session, gain, held), is_only_copy=False)
        _bookmark(workspace, session, log, gain.position)
        if time.monotonic() > deadline:
            break
    if held is None:
        files_of(CAPTURES, workspace).remove(log.path.name)
    return held, skipped


def _known_in(log: EventLog) -> dict[object, int | None]:
    """What a log has, for a reading that begins again. A crash may have left half a line.

    Each event has its digest, unless it cannot be told from another.
    """
    known, end = dict[object, int | None](), len(log.edition)
    for events, end in log.batches():  # noqa: B007
        for event in events:
            known[_identity(event)] = None if _identity(event) in known else _digest(event)
    log.cut(end)
    return known


def _digest(event: Event) -> int:
    return hash(msgspec.json.encode(event))


def _identity(event: Event) -> object:
    call = (event.id, event.outcome) if isinstance(event, ToolCall) else ()
    return type(event), event.uuid, event.time, call


def _outline(workspace: Workspace, session: Session, gain: Gain, held: Capture | None) -> Capture:
    gist, clean = gain.gist, cleaner(workspace)
    goal = gist.title or (held.goal if held and not gain.is_from_start else "")
    goal = goal or gist.goal or gist.request
    branch = clean(session.branch, _LONGEST_LINE)
    copied = replace(session, title=gist.title, branch=branch, has_reply=True)
    if not gain.is_last:
        copied = replace(copied, last_active=session.started, ended=False)
    worktree = worktree_of(workspace, session) or workspace.project.root
    terms = terms_digest(workspace)
    capture = Capture(copied, str(worktree), goal, gist.last_work, gist, terms, gain.is_last)
    return replace(capture, log_size=log_of(workspace, session.id).size, named=name_digest(session))


def _save(workspace: Workspace, capture: Capture, is_only_copy: bool = True) -> Capture:
    files = files_of(CAPTURES, workspace)
    path = files.path / name_of(capture.session.id, OUTLINE)
    write_private(path, files.encoded(capture), is_durable=is_only_copy)
    return capture


def _bookmarked(workspace: Workspace, session: Session, log: EventLog) -> Position | None:
    path = files_of(CAPTURE_CURSORS, workspace).path / name_of(session.id, ".json")
    with suppress(UnreadableError, ValueError, RecursionError):
        mark = msgspec.json.decode(read_bytes(path, _LARGEST_CURSOR) or b"", type=_Bookmark)
        then = mark.version, mark.log_size, mark.terms
        if then == (CAPTURE_CURSORS.version, log.size, terms_digest(workspace)):
            return mark.position
    return None


def _bookmark(
    workspace: Workspace, session: Session, log: EventLog, position: Position | None
) -> None:
    files, name = files_of(CAPTURE_CURSORS, workspace), name_of(session.id, ".json")
    with suppress(WriteError):
        if position is None:
            files.remove(name)
        else:
            mark = _Bookmark(CAPTURE_CURSORS.version, log.size, terms_digest(workspace), position)
            write_private(files.path / name, msgspec.json.encode(mark), is_durable=False)


def rescanned(workspace: Workspace, capture: Capture) -> Capture:
    """Save it in today's form, unless it has that already."""
    if capture.terms == terms_digest(workspace):
        return capture
    key, (changed, events) = capture.session.id, in_todays_form(workspace, capture)
    log_of(workspace, key).replace(events)
    changed = _save(workspace, replace(changed, log_size=log_of(workspace, key).size))
    files_of(CAPTURES, workspace).remove(name_of(key, EARLIER_EVENTS))
    files_of(CAPTURE_CURSORS, workspace).remove(name_of(key, ".json"))
    return changed


def in_todays_form(workspace: Workspace, capture: Capture) -> tuple[Capture, list[Event]]:
    """In today's format, and without the terms that have become sensitive since it was made."""
    clean, session = cleaner(workspace), capture.session
    events = [scanned(clean, event) for event in capture.events(workspace)]
    title, branch, goal = (
        clean(text, _LONGEST_LINE) for text in (session.title, session.branch, capture.goal)
    )
    turns = max((event.turn for event in events), default=0)
    gist = capture.gist or Gist(turns=turns, last_work=capture.last_work, has_work=True)
    changed = replace(
        capture,
        session=replace(session, title=title, branch=branch),
        goal=goal,
        gist=replace(gist, title=title, request=request_in(events), goal=goal),
        terms=terms_digest(workspace),
        is_selection=capture.is_selection or not capture.gist,
    )
    return changed, events
