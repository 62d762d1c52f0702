"""`contradiction`: an index row against its note, and two notes against each other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

from strata_tui.audit.claims import StatedValue, status_claim, status_of
from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.audit.tense import Tense
from strata_tui.documents.links import is_whole_row
from strata_tui.documents.text import clip, one_line
from strata_tui.model.item import Item, Kind, NoteInfo

_CHECK = "contradiction"
_LONGEST_HINT = 140


def index_rows(context: AuditContext) -> Iterator[Finding]:
    """A row that calls open what its note calls finished, or the other way round."""
    for index in (item for item in context.items if item.kind is Kind.INDEX and item.links):
        # Its rows are the notes' titles, and tell no status.
        if context.is_generated(index):
            continue
        lines = context.prose_of(index).lines
        for link, target in context.graph.outgoing(index):
            row = "".join(lines[link.line : link.line + 1])
            said = status_of(row[link.end :])
            note = context.graph.item_at(target) if said and target else None
            if not note or note.kind is not Kind.NOTE or not is_whole_row(row, link):
                continue
            summary = _summary_of(context, note)
            if (status := status_of(summary)) and status != said:
                mended = f"{row[: link.end]} — {clip(summary, _LONGEST_HINT)}"
                reword = partial(_with_row, row, mended)
                yield Finding(
                    _CHECK,
                    Severity.INFO,
                    index.path,
                    link.line + 1,
                    f"its row calls the work {said}, and {note.path.name} calls it {status}",
                    (rewriting(context.loader, index, "take the note's words", reword),),
                    (note.path,),
                    (f"{index.path.name}: {row}", f"{note.path.name}: {summary}"),
                )


def _summary_of(context: AuditContext, note: Item) -> str:
    """Where it tells its status: Claude updates the first line more often than the header."""
    prose, info = context.prose_of(note), note.about(NoteInfo)
    body = (line for line in prose.lines[prose.header_end :] if line.strip() and line[0] != "#")
    first = one_line(next(body, ""))
    is_status_line = first.strip("*_>- ").lower().startswith(("status", "update"))
    opening = first if is_status_line else status_claim(first)
    told = (opening, info.status, info.description)
    return next(filter(status_of, told), "")


def _with_row(old: str, new: str, text: str) -> str:
    return "\n".join(new if line == old else line for line in text.split("\n"))


def values(context: AuditContext) -> Iterator[Finding]:
    """Two files that one reader is given, with two numbers for one thing. On the older one."""
    said: dict[tuple[str, str], list[tuple[Item, StatedValue]]] = {}
    for item in context.believed:
        for value in context.summaries[item.path].values:
            said.setdefault((value.subject, value.unit), []).append((item, value))
    for (subject, _), claims in said.items():
        pairs = {(item, value.amount): (item, value) for item, value in claims}
        files = {item for item, _ in pairs}
        # More values than two, or two in one file, are those of different things.
        if len({amount for _, amount in pairs}) != 2 or len(files) != len(pairs):
            continue
        *older, (newest, right) = sorted(pairs.values(), key=lambda c: c[0].date or date.min)
        for item, value in older:
            is_rival = value.amount != right.amount and _share_a_reader(item, newest)
            if is_rival and _holds(context, item, value) and _holds(context, newest, right):
                yield Finding(
                    _CHECK,
                    Severity.INFO,
                    item.path,
                    value.line + 1,
                    f"{subject} is {value.number} here, and {right.number} in {newest.path.name}",
                    related=(newest.path,),
                    evidence=(_quoted(context, item, value), _quoted(context, newest, right)),
                )


def _share_a_reader(one: Item, other: Item) -> bool:
    return one.origin.subagent == other.origin.subagent or Kind.RULE in (one.kind, other.kind)


def _holds(context: AuditContext, item: Item, value: StatedValue) -> bool:
    return (
        context.prose_of(item).tense(value.line, re.compile(re.escape(value.number)))
        is Tense.PRESENT
    )


def _quoted(context: AuditContext, item: Item, value: StatedValue) -> str:
    return f"{item.path.name}: {context.prose_of(item).line(value.line)}"
