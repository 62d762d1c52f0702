"""`STRATA.md`: what the next session in this worktree is told."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import (
    bullet_lines,
    field_lines,
    read_fields,
    says_nothing,
    section_lines,
    split_label,
)
from strata_tui.documents.markdown import BULLET, Markdown, appended
from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import inert
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind, SessionInfo
from strata_tui.model.thread import untagged
from strata_tui.systems.base import Closing, OpenedFile
from strata_tui.systems.handoffs import SESSION_LABELS, session_info, with_threads
from strata_tui.systems.lineage import comment_for, is_comment
from strata_tui.systems.markdown_files import dated
from strata_tui.systems.stratavarious.home import NAME
from strata_tui.systems.thread_rows import own_rows, thread_rows

_TITLE = regex(r"strata(?:\.md)?\s*[—–:-]+\s*(.*)", re.IGNORECASE)
_SECTIONS = {
    "Goal": (Part.GOAL,),
    "Current Progress": (Part.ACTIONS, Part.OUTCOME),
    "Decisions": (Part.DECISIONS,),
    "Files modified": (Part.FILES,),
    "What Worked": (Part.WORKED,),
    "Dead Ends": (Part.DEAD_ENDS,),
    "Errors": (Part.ERRORS,),
    "Technical Debt": (Part.DEBT,),
    "Next Steps": (Part.NEXT_STEPS,),
}


def is_handoff(text: str) -> bool:
    """Whether a file of this name is a handoff, and not somebody's own document."""
    headings = [title for _, _, title in Markdown(text).headings()]
    match = _TITLE.match(headings[0]) if headings else None
    if match is None:
        return False
    known = {SESSION_LABELS.name_of(title) for title in headings[1:]} - {None}
    is_dated = bool(find_date(match[1]).end)
    is_named = headings[0].lower().startswith("strata.md")
    return (is_dated and ("|" in match[1] or bool(known))) or (is_named and len(known) >= 3)


def parse_handoff(project: str, opened: OpenedFile) -> Iterator[Item]:
    """The handoff, or nothing for an unrelated file."""
    if not is_handoff(opened.text):
        return
    page = Markdown(opened.text)
    line, _, title = next(page.headings())
    when, _, identifier = _TITLE.sub(r"\1", title).partition("|")
    day, faults = dated(when, line + 1, date_order(opened.text))
    yield Item(
        Kind.HANDOFF,
        NAME,
        identifier.strip() or opened.path.name,
        opened.path,
        date=day or (None if faults else opened.changed),
        project=project,
        info=session_info(read_fields(page, SESSION_LABELS), page.lines),
        faults=faults,
    )


def says_more(text: str, handoff: Item, sessions: Iterable[Item]) -> bool:
    """Whether it has a line that the sessions lack. Steps are carried, or dropped by choice."""
    values = [value for item in sessions for value in item.about(SessionInfo).all_values]
    known = {wording(value) for value in (*values, *handoff.values(Part.NEXT_STEPS))}
    info = handoff.about(SessionInfo)
    known.update(map(_value_of, thread_rows([*info.threads, *info.other_threads])))
    page = Markdown(text)
    headings = {number for number, _, _ in page.headings()}
    said = (_value_of(line) for number, line in enumerate(page.lines) if number not in headings)
    return any(value and value not in known for value in said)


def _value_of(line: str) -> str:
    if is_comment(line):
        return ""
    if bullet := BULLET.match(line):
        return "" if says_nothing(bullet[3]) else wording(untagged(bullet[3])[1])
    label = split_label(line)
    value = label[1] if label and label[2] and SESSION_LABELS.name_of(label[0]) else line
    return wording(untagged(value)[1])


def handoff_text(closing: Closing) -> str:
    """A new handoff. Empty sections are left out."""
    lines, draft = [f"# STRATA.md — {closing.day} | {closing.id}"], closing.filed
    for heading, parts in _SECTIONS.items():
        values = draft.sentences(parts[0])
        rows = bullet_lines(values)
        if parts[0] is Part.GOAL and len(values) == 1:
            rows = [inert(values[0])]
        if outcomes := [value for part in parts[1:] for value in draft.sentences(part)]:
            rows += [*([""] if rows else []), *field_lines("Outcome", outcomes)]
        lines += section_lines(f"## {heading}", rows)
    rows = own_rows(closing.draft, closing.threads)
    text = with_threads("\n".join(lines), rows, closing.other_threads)
    return appended(text, comment_for(closing.descent))
