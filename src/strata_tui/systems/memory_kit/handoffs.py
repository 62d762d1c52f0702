"""`context/handoffs/`: one file for each close. The Kit injects the one changed last."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from strata_tui.documents.dates import find_date
from strata_tui.documents.fields import bullet_lines, field_lines, read_fields
from strata_tui.documents.markdown import Markdown, appended
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, inert, stopped
from strata_tui.host.files import markdown_files
from strata_tui.model.draft import Draft, Part
from strata_tui.model.item import Item, Kind, SessionInfo
from strata_tui.systems.base import Closing, OpenedFile, Report
from strata_tui.systems.handoffs import SESSION_LABELS, with_lists, with_threads
from strata_tui.systems.lineage import comment_for
from strata_tui.systems.loose_handoffs import loose_steps
from strata_tui.systems.markdown_files import read_markdown, session_file
from strata_tui.systems.memory_kit.hot_cache import NAME
from strata_tui.systems.thread_rows import own_rows

TEMPLATE = "handoff-template.md"
_TITLE = regex(r"handoff\s*[—–:-]+\s*(.*?)\s*(?:\(([^()]*\d{4}[^()]*)\))?$", re.IGNORECASE)
_DONE = (Part.DECISIONS, Part.ERRORS, Part.WORKED, Part.DEAD_ENDS, Part.FILES)
_SENTENCE_LIMIT = 300


def handoff_files(folder: Path, report: Report = lambda _: None) -> list[Path]:
    """Oldest first by the time of their last change, so the last is the current one."""
    found = (
        path
        for path in markdown_files(folder, report, deep=False)
        if path.name.lower() != TEMPLATE and not path.name.startswith("memory-audit-deferred-")
    )
    return sorted(found, key=lambda path: (changed_at(path), find_date(path.stem).day or date.min))


def changed_at(path: Path) -> int:
    """A file's time in nanoseconds; 0 if it has none."""
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def is_kit_handoff(text: str) -> bool:
    """Whether it has the Kit's title with a date, or its own sections."""
    titles = [title for _, _, title in Markdown(text).headings()]
    title = _TITLE.match(titles[0]) if titles else None
    parts = {SESSION_LABELS.name_of(title) for title in titles}
    own = {Part.ACTIONS, Part.OUTCOME, Part.FACTS, Part.NEXT_STEPS, "opening_note"}
    return bool(title and title[2]) or len(parts & own) >= (2 if title else 3)


def parse_handoff(project: str, opened: OpenedFile) -> Iterator[Item]:
    """A session. The system makes the current one the handoff."""
    page = read_markdown(opened.text)
    heading = page.title or next((title for _, _, title in page.body.headings()), "")
    title = _TITLE.match(heading)
    fields = read_fields(page.body, SESSION_LABELS)
    written = title[2] if title and title[2] else " ".join([heading, *fields.pop("date", [])])
    if Part.NEXT_STEPS not in fields and (steps := loose_steps(page.body)):
        fields[Part.NEXT_STEPS] = steps
    yield session_file(opened, NAME, project, title[1] if title else page.title, written, fields)


def parse_prompt(project: str, opened: OpenedFile) -> Iterator[Item]:
    """Version 4's one handoff, `next-session-prompt.md`."""
    page = Markdown(opened.text)
    written = " ".join(read_fields(page, SESSION_LABELS).get("date", []))
    yield Item(
        Kind.HANDOFF,
        NAME,
        page.title() or opened.path.stem,
        opened.path,
        date=find_date(written).day,
        project=project,
        info=SessionInfo({Part.NEXT_STEPS: loose_steps(page)}),
    )


def current_state(closing: Closing) -> str:
    """Two or three sentences for the hot cache's header; none if the close tells of no work."""
    first = closing.threads[0].name if closing.threads else ""
    draft = Draft(entries=[entry for entry in closing.draft.entries if entry.thread in ("", first)])
    told = [*draft.sentences(Part.GOAL)[-1:], *draft.sentences(Part.OUTCOME)[-1:]]
    told = told or draft.sentences(Part.ACTIONS)[-2:]
    told += [f"Next: {step}" for step in draft.sentences(Part.NEXT_STEPS)[:1] if told]
    return " ".join(stopped(clip(text, _SENTENCE_LIMIT)) for text in told)


def handoff_text(closing: Closing, label: str) -> str:
    """A new handoff with all five sections. `label` is its own path."""
    draft = closing.filed
    steps = draft.sentences(Part.NEXT_STEPS)
    # It names no step, so that it stays true when only the steps are updated. Of a long
    # handoff the Kit injects this section first and may cut the rest, hence the path.
    opening = [f"Start with the first open step under 4 in `{label}`."]
    opening += [
        f"Do not retry: {inert(e.text).rstrip('.')}." for e in closing.draft.ticked(Part.DEAD_ENDS)
    ]
    sections = {
        "1. What was done": _under(draft, Part.ACTIONS, *_DONE),
        "2. Where things stand": _under(draft, Part.OUTCOME, Part.DEBT),
        "3. Memory updates": _under(draft, Part.FACTS, Part.PREFERENCES),
        "4. Next steps": [f"{number}. {inert(step)}" for number, step in enumerate(steps, 1)],
        "5. [Opening note for next session]": [" ".join(opening)],
    }
    lines = [f"# Handoff — {closing.id} ({closing.day})"]
    if goal := field_lines("Goal", draft.sentences(Part.GOAL)):
        lines += ["", *goal]
    for heading, rows in sections.items():
        lines += ["", f"## {heading}", *(rows or ["None."])]
    text = with_threads(
        "\n".join(lines), own_rows(closing.draft, closing.threads), closing.other_threads
    )
    return appended(text, comment_for(closing.descent))


def _under(draft: Draft, own: Part, *labelled: Part) -> list[str]:
    """A section's own bullets, then the parts for which the Kit has no section."""
    return with_lists(bullet_lines(draft.sentences(own)), draft, labelled)
