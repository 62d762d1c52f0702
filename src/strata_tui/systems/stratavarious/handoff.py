"""`STRATA.md`: what the next session in this worktree is told."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import bullet_lines, field_lines, read_fields, section_lines
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import inert
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind
from strata_tui.systems.base import Opened
from strata_tui.systems.labels import SESSION_LABELS
from strata_tui.systems.pages import dated
from strata_tui.systems.stratavarious.home import NAME
from strata_tui.systems.values import Closing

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


def parse_handoff(project: str, opened: Opened) -> Iterator[Item]:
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
        fields=read_fields(page, SESSION_LABELS),
        faults=faults,
    )


def handoff_text(closing: Closing) -> str:
    """A new handoff. Empty sections are left out."""
    lines = [f"# STRATA.md — {closing.day} | {closing.id}"]
    for heading, parts in _SECTIONS.items():
        values = closing.draft.sentences(parts[0])
        rows = bullet_lines(values)
        if parts[0] is Part.GOAL and len(values) == 1:
            rows = [inert(values[0])]
        if outcomes := [value for part in parts[1:] for value in closing.draft.sentences(part)]:
            rows += [*([""] if rows else []), *field_lines("Outcome", outcomes)]
        lines += section_lines(f"## {heading}", rows)
    return "\n".join(lines) + "\n"
