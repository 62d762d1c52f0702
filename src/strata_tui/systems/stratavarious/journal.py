"""The journal: a file a day, shared by all projects, with a paragraph for each close."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date

from strata_tui.documents.dates import find_date
from strata_tui.documents.fields import bullet_lines, field_lines, read_fields
from strata_tui.documents.markdown import Markdown, appended
from strata_tui.documents.text import count, inert, stopped
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind
from strata_tui.systems.base import Closing, OpenedFile
from strata_tui.systems.handoffs import SESSION_LABELS
from strata_tui.systems.stratavarious.home import NAME, Home, project_named
from strata_tui.writing.edits import Edits


def parse_journal(opened: OpenedFile) -> Iterator[Item]:
    """A day's entries, and their bullets as facts. Text that names no project is everyone's."""
    page = Markdown(opened.text)
    day = find_date(opened.path.stem).day or find_date(page.title()).day or opened.changed
    spans, free = [], 0
    for section in page.sections():
        path = read_fields(page, SESSION_LABELS, section.start + 1, section.end).get("path")
        if section.level == 2 and path:
            spans += [
                (free, section.start, "", ""),
                (section.start, section.end, section.title, path[0]),
            ]
            free = section.end
    for start, end, title, path_written in [*spans, (free, len(page.lines), "", "")]:
        project, _, identifier = title.partition(" | ")
        project, bullets = project_named(project), page.bullets(start, end)
        if not bullets and not page.paragraphs(start, end):
            continue
        rows = [(Kind.FACT, b.text, b.start, b.end) for b in bullets]
        if identifier or not title:
            rows.insert(
                0, (Kind.JOURNAL, identifier or str(day), start, page.content_end(start, end))
            )
        for kind, text, first, last in rows:
            yield Item(
                kind,
                NAME,
                text,
                opened.path,
                first + 1,
                last,
                day,
                project=project,
                project_path=path_written,
            )


def add_close(workspace: Workspace, edits: Edits, home: Home, closing: Closing) -> None:
    """One paragraph on a session."""
    draft = closing.draft
    told = [*draft.sentences(Part.GOAL), *draft.sentences(Part.OUTCOME)]
    told = told or draft.sentences(Part.ACTIONS)[:3] or ["Session closed"]
    if files := draft.ticked(Part.FILES):
        told.append(f"{count(len(files), 'file')} changed")
    paragraph = " ".join(map(stopped, told))
    # A paragraph that opens like a list row would be read back as a fact.
    lines = [*_heading(workspace, closing.id), "", f"Summary: {inert(paragraph)}"]
    _append(edits, home, closing.day, "\n".join(lines))


def add_facts(
    workspace: Workspace, edits: Edits, home: Home, facts: Sequence[str], day: date
) -> None:
    """Bullets under this project's heading, which is added unless it is the day's last.

    An earlier close's entry is not added to, so that the close can still be undone.
    """
    path = home.log_folder("journal") / f"{day}.md"
    page, heading = Markdown(edits.read(path)), _heading(workspace, "")
    last = next(reversed(page.sections()), None)
    is_open = last and (" | " not in last.title or path in edits.touched)
    if last and is_open and page.lines[last.start + 1 : last.start + 2] == heading[1:]:
        edits.write(path, page.with_rows(last, bullet_lines(facts)))
    else:
        _append(edits, home, day, "\n".join([*heading, "", *bullet_lines(facts)]))


def _heading(workspace: Workspace, identifier: str) -> list[str]:
    project = workspace.project
    title = " | ".join(filter(None, (project.name, identifier)))
    return [f"## {inert(title)}", *field_lines("Path", [workspace.places.abbreviate(project.main)])]


def _append(edits: Edits, home: Home, day: date, block: str) -> None:
    path = home.log_folder("journal") / f"{day}.md"
    edits.write(path, appended(edits.read(path) or f"# Journal — {day}\n", block))
