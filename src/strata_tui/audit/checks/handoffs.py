"""`old-handoff`: a handoff that the work, or a newer handoff, has left behind."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import count
from strata_tui.model.item import Item, Kind
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.writing.edits import Edits

_CHECK = "old-handoff"
_OLD_DAYS = 14
_MANY_COMMITS = 20


def old_handoffs(context: AuditContext) -> Iterator[Finding]:
    """In a project at rest, an old one is still right."""
    workspace = context.workspace
    has_commits = workspace.project.git_dir and not workspace.git.is_unborn()
    current = WorkInHand(context.loader, context.memory, read_marks(workspace)).handoffs
    undated = (each for each in context.memory.of(Kind.HANDOFF) if not (each.date or each.retired))
    for handoff in dict.fromkeys((*current, *undated)):
        day = handoff.date or context.last_changed(handoff)
        if day is None or day >= workspace.today:
            continue
        since = ("rev-list", "--count", "--no-merges", f"--since={day} 23:59:59", "HEAD", "--")
        commits = int(workspace.git.ask(*since) or 0) if has_commits else None
        is_old = (workspace.today - day).days >= _OLD_DAYS
        if (is_old and commits != 0) or (commits or 0) >= _MANY_COMMITS:
            message = f"it is from {day}" if handoff.date else f"undated, last changed on {day}"
            message += f", {count(commits, 'commit')} ago" if commits else ""
            advice = ("Close a session to hand over where the work stands now.",)
            yield Finding(
                _CHECK, Severity.INFO, handoff.path, handoff.line, message, (), (), advice
            )


def shadowed_handoffs(context: AuditContext) -> Iterator[Finding]:
    """A plugin that loads the file changed last is misled by a checkout or a small edit."""
    for loaded in context.memory.of(Kind.HANDOFF):
        if loaded.path not in context.loaded or loaded.date is None:
            continue
        beside = (s for s in context.memory.newest(Kind.SESSION) if s.system == loaded.system)
        newest = next((s for s in beside if s.path.parent == loaded.path.parent), None)
        if newest and newest.path not in context.loaded and (newest.date or date.min) > loaded.date:
            yield Finding(
                _CHECK,
                Severity.WARNING,
                loaded.path,
                1,
                f"{context.loaded[loaded.path].label} loads it in place of {newest.path.name}",
                (Fix("load the newer one", partial(_touch, newest)),),
                (newest.path,),
                (f"It changed last, but is from {loaded.date}, before {newest.date}.",),
            )


def _touch(handoff: Item, edits: Edits) -> None:
    edits.notice(f"A blank line makes {handoff.path.name} the file that changed last")
    edits.write(handoff.path, f"{edits.read(handoff.path)}\n")
