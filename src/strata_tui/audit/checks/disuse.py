"""`unopened` and `grown-log`: notes that no longer serve as notes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import date, timedelta

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import archiving
from strata_tui.claude.paths import memory_folder
from strata_tui.documents.text import count
from strata_tui.model.item import Item, NoteInfo
from strata_tui.model.session import Session
from strata_tui.sessions.opened import read_openings

_LEAST_SESSIONS = 10
_LEAST_DAYS = 14
_LOG_ENTRIES = 6
_LOG_WORDS = 600


def unopened(context: AuditContext) -> Iterator[Finding]:
    """Only auto memory: a subagent's readings are not in the sessions that we read."""
    workspace, folder = context.workspace, memory_folder(context.workspace)
    latest = workspace.today - timedelta(days=_LEAST_DAYS)
    notes = [
        note
        for note in context.notes
        if note.system == context.loader.systems.builtin.name and folder in note.path.parents
        # A preference does its work from its row in the index.
        if not note.about(NoteInfo).is_personal and (note.date or date.max) <= latest
    ]
    sessions = [s for s in context.backlog.all if s.agent == "claude"] if notes else []
    # Reading the transcripts is slow, so it waits until a note has had its chances.
    if not any(_chances(note, sessions) >= _LEAST_SESSIONS for note in notes):
        return
    openings = read_openings(workspace, sessions)
    seen = [session for session in sessions if session.id in openings.read]
    opened = set(map(os.path.realpath, openings.last))
    for note in notes:
        chances = _chances(note, seen)
        if chances >= _LEAST_SESSIONS and os.path.realpath(note.path) not in opened:
            evidence = (
                f"None of the {count(chances, 'session')} since {note.date} read it.",
                "If it still matters, make its row in the index say when to open it.",
            )
            message, fixes = "no session on record has opened it", archiving(context, note)
            yield Finding("unopened", Severity.INFO, note.path, 1, message, fixes, (), evidence)


def _chances(note: Item, sessions: list[Session]) -> int:
    return sum(s.has_reply and s.started.date() > (note.date or date.max) for s in sessions)


def grown_logs(context: AuditContext) -> Iterator[Finding]:
    """Long notes of dated entries, in which what still holds lies among what no longer does."""
    for note in context.notes:
        summary = context.summaries[note.path]
        is_log = summary.dated_entries >= _LOG_ENTRIES and summary.sketch.words >= _LOG_WORDS
        if is_log and note.last_line is None:
            evidence = (
                f"{summary.dated_entries:,} dated entries, {summary.sketch.words:,} words.",
                "Write what still holds as a short note, and archive this one.",
            )
            message, fixes = "it has grown into a log", archiving(context, note)
            yield Finding("grown-log", Severity.INFO, note.path, 1, message, fixes, (), evidence)
