"""Hints about time: `old-handoff`, `decay`, `thin` and `expiring`."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta

from strata_tui.audit.context import AuditContext
from strata_tui.audit.file_summary import name_code
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import archiving
from strata_tui.claude.settings import read_settings
from strata_tui.documents.text import clip, count
from strata_tui.documents.word_breaks import terms_of
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.unclosed import read_backlog
from strata_tui.transcripts.readers import READERS

_OLD_HANDOFF_DAYS = 14
_MANY_COMMITS = 20
_DECAY_DAYS = 60
_FEWEST_WORDS = 5
_DEFAULT_CLEANUP_DAYS = 30
_NOTICE_DAYS = 7


def old_handoffs(context: AuditContext) -> Iterator[Finding]:
    """A handoff that the work has left behind. In a project at rest, an old one is still right."""
    workspace = context.workspace
    for handoff in WorkInHand(context.loader, context.memory, read_marks(workspace)).handoffs:
        if handoff.date is None or handoff.date >= workspace.today:
            continue
        is_old = (workspace.today - handoff.date).days >= _OLD_HANDOFF_DAYS
        since = f"--since={handoff.date} 23:59:59"
        commits = None
        if workspace.project.git_dir and not workspace.git.is_unborn():
            commits = int(
                workspace.git.ask("rev-list", "--count", "--no-merges", since, "HEAD", "--") or 0
            )
        if (is_old and commits != 0) or (commits or 0) >= _MANY_COMMITS:
            message = f"it is from {handoff.date}"
            message += f", {count(commits, 'commit')} ago" if commits else ""
            advice = ("Close a session to hand over where the work stands now.",)
            yield Finding(
                "old-handoff", Severity.INFO, handoff.path, handoff.line, message, evidence=advice
            )


def decay(context: AuditContext) -> Iterator[Finding]:
    """Old notes about errors that nothing but an index cites."""
    last = context.workspace.today - timedelta(days=_DECAY_DAYS)
    old = [n for n in context.notes if n.category == "error" and n.date and n.date <= last]
    if not old:
        return
    live = [i for i in context.memory.everything if i.kind is not Kind.INDEX and not i.retired]
    linked = {to for i in live if i.links for _, to in context.graph.outgoing(i) if to != i.path}
    named = {
        name
        for item in live
        for name in context.summaries[item.path].names
        if name != name_code(item.path.stem)
    }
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
    """Unclosed sessions whose transcripts Claude Code is about to delete."""
    workspace = context.workspace
    setting = read_settings(workspace).find("cleanupPeriodDays")
    is_set = setting and type(setting[1]) is int and setting[1] >= 1
    period = setting[1] if setting and is_set else _DEFAULT_CLEANUP_DAYS
    marks = read_marks(workspace)
    # Nobody is nagged about the sessions from before our first run.
    since = marks.nag_from or date.min
    unclosed = (each for each in read_backlog(workspace, marks).unclosed if each.day >= since)
    due_age = period - min(_NOTICE_DAYS, period // 2)
    for each in unclosed:
        expires = READERS[each.session.agent].deletes_old_transcripts
        if expires and (workspace.today - each.day).days >= due_age:
            last_day = each.day + timedelta(days=period)
            when = f"from {last_day}" if last_day > workspace.today else "at any time"
            message = f"the unclosed session of {each.day} may be deleted {when}"
            evidence = clip(each.goal, 200), f"To keep it: strata-tui close --session {each.id}"
            yield Finding(
                "expiring", Severity.INFO, each.session.path, 1, message, (), (), evidence
            )
