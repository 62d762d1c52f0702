"""Hints about time: `decay`, `thin` and `expiring`."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta

from strata_tui.audit.context import AuditContext
from strata_tui.audit.file_summary import name_code
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import archiving
from strata_tui.claude.settings import read_settings
from strata_tui.documents.text import clip, count
from strata_tui.documents.word_breaks import terms_of
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.sessions.captures import current_capture
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.transcripts.readers import READERS

_DECAY_DAYS = 60
_FEWEST_WORDS = 5
_DEFAULT_CLEANUP_DAYS = 30
_NOTICE_DAYS = 7


def decay(context: AuditContext) -> Iterator[Finding]:
    """Old notes about errors that nothing but an index cites."""
    last = context.workspace.today - timedelta(days=_DECAY_DAYS)
    old = [n for n in context.notes if n.category == "error" and n.date and n.date <= last]
    if not old:
        return
    live = [i for i in context.memory.everything if i.kind is not Kind.INDEX and not i.retired]
    linked = {to for i in live if i.links for _, to in context.graph.outgoing(i) if to != i.path}
    named = set[int]()
    for item in live:
        if names := context.summaries[item.path].names:
            named |= set(names) - {name_code(item.path.stem)}
    for note in old:
        if note.path not in linked and name_code(note.path.stem) not in named:
            message = f"an error from {note.date} that nothing cites"
            yield Finding("decay", Severity.INFO, note.path, 1, message, archiving(context, note))


def thin(context: AuditContext) -> Iterator[Finding]:
    """Notes that are hardly more than a title. One sentence is a whole note."""
    for note in context.notes:
        words = context.summaries[note.path].sketch.words
        if words < _FEWEST_WORDS and _is_thin(note, words):
            message = f"only {count(words, 'word')} under its title"
            yield Finding("thin", Severity.INFO, note.path, 1, message, archiving(context, note))


def _is_thin(note: Item, words: int) -> bool:
    described = len(terms_of(note.about(NoteInfo).description))
    return note.last_line is None and not note.links and described < _FEWEST_WORDS


def expiring(context: AuditContext) -> Iterator[Finding]:
    """Transcripts that Claude Code is about to delete, that still matter, and that we lack."""
    workspace = context.workspace
    setting = read_settings(workspace).find("cleanupPeriodDays")
    is_set = setting and type(setting[1]) is int and setting[1] >= 1
    period = setting[1] if setting and is_set else _DEFAULT_CLEANUP_DAYS
    due = workspace.today - timedelta(days=period - min(_NOTICE_DAYS, period // 2))
    mortal = (s for s in context.backlog.all if READERS[s.agent].deletes_old_transcripts)
    old = [session for session in mortal if session.last_active.date() <= due]
    unclosed = {part.id: u for u in context.backlog.unclosed for part in (u, *u.earlier)}
    citing: dict[str, list[Item]] = {}
    for item in context.memory.items if old else ():
        if item.recall.origin_session and not item.retired:
            citing.setdefault(item.recall.origin_session, []).append(item)
    for session in old:
        notes, each = citing.get(session.id, []), unclosed.get(session.id)
        if not (notes or each) or not session.path.exists() or current_capture(workspace, session):
            continue
        day = session.last_active.date()
        last_day = day + timedelta(days=period)
        when = f"from {last_day}" if last_day > workspace.today else "at any time"
        cited = f", which {notes[0].path.name} cites," if notes else ""
        yield Finding(
            "expiring",
            Severity.INFO,
            session.path,
            1,
            f"the {'unclosed ' * bool(each)}session of {day}{cited} may be deleted {when}",
            related=tuple(dict.fromkeys(note.path for note in notes)),
            evidence=(clip((each or Unclosed(session)).goal, 200), "To keep it: strata-tui index"),
        )
