"""`over-limit`: files past their system's caps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.moves import MoveTable, table_for
from strata_tui.audit.rows import MovableRow
from strata_tui.documents.links import is_whole_row, read_links
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.text import count
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item, Kind
from strata_tui.systems.base import Index, System
from strata_tui.systems.limits import Limit, usage_of
from strata_tui.writing.edits import Edits

_MOST_LINES_SHOWN = 500


def over_limit(context: AuditContext) -> Iterator[Finding]:
    """One finding for each file, naming the lines that a session never sees."""
    seen = set()
    for system in context.systems:
        for limit in system.limits():
            usage = usage_of(limit, text_or_nothing(limit.path), context.memory)
            over = [f"{g.used:,} {g.unit} of {g.cap:,}" for g in usage.gauges if g.used > g.cap]
            if not over or limit.path in seen:
                continue
            seen.add(limit.path)
            lost = [line for _, line in usage.lost if line.strip()]
            message = ", ".join(over)
            if lost:
                first = MovableRow(1, (lost[0],)).title
                message += f": {count(len(lost), 'line')} never loaded, from “{first}”"
            unshown = len(lost) - _MOST_LINES_SHOWN
            yield Finding(
                "over-limit",
                Severity.ERROR if lost else Severity.WARNING,
                limit.path,
                usage.lost[0][0] if usage.lost else 1,
                message,
                _fixes(context, system, limit),
                evidence=(*lost[:_MOST_LINES_SHOWN], *[f"and {unshown:,} more"] * (unshown > 0)),
            )


def _fixes(context: AuditContext, system: System, limit: Limit) -> tuple[Fix, ...]:
    if limit.sessions:
        return (Fix("archive", lambda edits: system.make_room(edits, limit), safe=True),)
    index, file = context.indexes.get(limit.path), context.graph.item_at(limit.path)
    if index and index.generated and file:
        # Not safe: the rows that give way may have been reworded by hand.
        return (Fix("rebuild with the newest", partial(_rebuild, context, index, file, limit)),)
    table = table_for(context, limit)
    return (Fix("move the excess to notes", partial(_move_excess, table)),) if table else ()


def _move_excess(table: MoveTable, edits: Edits) -> None:
    table.fix(table.suggested()).apply(edits)


def _rebuild(context: AuditContext, index: Index, file: Item, limit: Limit, edits: Edits) -> None:
    page, listed, dropped = Markdown(edits.read(index.path)), set(), set()
    for link in read_links(page, rows=True):
        path = context.graph.resolve(file, link)
        note = context.graph.item_at(path) if path else None
        if note and note.kind is Kind.NOTE and is_whole_row(page.lines[link.line], link):
            listed.add(note)
            dropped.add(link.line)
    kept = [line for number, line in enumerate(page.lines) if number not in dropped]
    edits.write(index.path, re.sub(r"\n{3,}", "\n\n", "\n".join(kept)))
    # The index keeps to its cap as rows come in, and says that it is cut.
    oldest_first = sorted(listed, key=lambda note: (note.date or date.min, note.path))
    for note in oldest_first[-limit.lines :]:
        if edits.exists(note.path):
            index.add(edits, note)
