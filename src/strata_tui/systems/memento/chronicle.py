"""`sessions/YYYY-MM-DD_HHMM.md`: one session's record."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.fields import bullet_lines, field_lines, read_fields, section_lines
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import inert, without_emphasis
from strata_tui.model.draft import Part
from strata_tui.model.item import Item
from strata_tui.systems.base import Closing, OpenedFile
from strata_tui.systems.handoffs import SESSION_LABELS, with_lists, with_threads
from strata_tui.systems.lineage import comment_for
from strata_tui.systems.markdown_files import read_markdown, session_file, unparsed
from strata_tui.systems.memento.rows import NAME, entry_of, row_lines, rows_in
from strata_tui.systems.thread_rows import own_rows

_TITLE = regex(r"session\b\s*[:：—–-]?\s*(.*)", re.IGNORECASE)
_DETAILED = {
    Part.DECISIONS: "Decisions Made",
    Part.DEAD_ENDS: "Graveyard Additions",
    Part.DEBT: "Technical Debt Logged",
}
# Memento has no section for these, so they follow its summary.
_IN_SUMMARY = (Part.ACTIONS, Part.ERRORS, Part.WORKED, Part.FACTS, Part.FILES)


def memento_fields(page: Markdown) -> dict[str, list[str]]:
    """A chronicle's or `latest.md`'s parts, with each row's details on its one line."""
    fields = read_fields(page, SESSION_LABELS)
    for part in _DETAILED:
        if rows := rows_in(page, part):
            fields[part] = [entry_of(row, part).sentence() for row in rows]
    if rows := rows_in(page, "profile"):
        fields["profile"] = [without_emphasis(row.text) for row in rows]
    return fields


def parse_chronicle(project: str, opened: OpenedFile) -> Iterator[Item]:
    """A session, or the file as text if it is none."""
    page = read_markdown(opened.text)
    fields = memento_fields(page.body)
    heading = page.title or next((title for _, _, title in page.body.headings()), "")
    title = _TITLE.match(heading)
    if not title and not set(fields) - {"date"}:
        if opened.text.strip():
            yield unparsed(opened, NAME, "it has none of a Memento session's sections", project)
        return
    name = title[1] if title else page.title
    yield session_file(opened, NAME, project, name, " ".join(fields.pop("date", [])), fields)


def chronicle_text(closing: Closing, retired: list[str]) -> str:
    """A new chronicle. It keeps the lines that this close takes out of `latest.md`."""
    draft = closing.filed
    lines = [f"# Session: {closing.id}", f"**Date:** {closing.at:%Y-%m-%d %H:%M}"]
    lines.append(comment_for(closing.descent))
    lines += field_lines("Goal", draft.sentences(Part.GOAL))
    for part, heading in _DETAILED.items():
        rows = [line for entry in draft.ticked(part) for line in row_lines(entry)]
        lines += section_lines(f"## {heading}", rows)
    preferences = bullet_lines(draft.sentences(Part.PREFERENCES))
    lines += section_lines("## User Context Updates", preferences)
    lines += section_lines("## No Longer Carried Forward", retired)
    steps = bullet_lines(draft.sentences(Part.NEXT_STEPS), "- [ ]")
    lines += section_lines("## Next Actions", steps)
    outcomes = draft.sentences(Part.OUTCOME)
    told = bullet_lines(outcomes) if outcomes[1:] else [*map(inert, outcomes)]
    lines += section_lines("## Session Summary", with_lists(told, draft, _IN_SUMMARY))
    return with_threads("\n".join(lines) + "\n", own_rows(closing.draft, closing.threads), ())
