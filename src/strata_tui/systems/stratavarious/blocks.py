"""A session block, as working memory and the archive hold it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import Fields, field_lines, read_fields
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Part
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.systems.base import Closing, OpenedFile
from strata_tui.systems.labels import SESSION_LABELS, session_info
from strata_tui.systems.markdown_files import dated, unparsed
from strata_tui.systems.stratavarious.home import NAME, project_named

_HEADING = regex(r"session\b\s*(?:[—–:-]|(?=\d|du ))\s*(.*)", re.IGNORECASE)
_LABELS = {
    Part.GOAL: "Objective",
    Part.ACTIONS: "Actions",
    Part.DECISIONS: "Decisions",
    Part.FILES: "Files modified",
    Part.ERRORS: "Errors encountered",
    Part.WORKED: "What worked",
    Part.DEAD_ENDS: "Dead ends",
    Part.DEBT: "Technical debt",
    Part.OUTCOME: "Outcome",
    Part.NEXT_STEPS: "Next steps",
    Part.FACTS: "Facts to retain",
    Part.PREFERENCES: "Preferences",
}
_ORIGIN = {
    "previous": "Previous session",
    "project": "Project",
    "path": "Path",
    "worktree": "Worktree",
}
_KEPT_WHEN_SHORTENED = {Part.GOAL: 5, Part.DECISIONS: 5, Part.OUTCOME: 5, Part.NEXT_STEPS: 10}


class SessionBlock(Struct, frozen=True):
    """Lines `start` to `end` of a page, counted from 0, without the separator after them."""

    start: int
    end: int
    id: str
    day: date | None
    fields: Fields
    faults: tuple[Fault, ...]


def find_blocks(page: Markdown) -> list[SessionBlock]:
    """The sessions on a page, in file order."""
    order = date_order("\n".join(page.lines))
    headings = list(page.headings())
    blocks = []
    for at, (start, level, title) in enumerate(headings):
        if not (match := _HEADING.match(title)):
            continue
        # A model sometimes writes a label as a heading of the block's own level.
        ends = (
            number
            for number, other_level, other in map(
                headings.__getitem__, range(at + 1, len(headings))
            )
            if _HEADING.match(other) or (other_level <= level and not SESSION_LABELS.name_of(other))
        )
        end = page.content_end(start, next(ends, len(page.lines)))
        when, bar, identifier = match[1].partition("|")
        if not bar:
            identifier = when[find_date(when).end :]
        day, faults = dated(when, start + 1, order)
        fields = read_fields(page, SESSION_LABELS, start + 1, end)
        blocks.append(SessionBlock(start, end, identifier.strip(" —–:-"), day, fields, faults))
    return blocks


def parse_sessions(opened: OpenedFile) -> Iterator[Item]:
    """The sessions in working memory."""
    page = Markdown(opened.text)
    blocks = find_blocks(page)
    yield from (_item(opened, block) for block in blocks)
    if not blocks and (page.bullets() or len(page.paragraphs()) > 1):
        yield unparsed(opened, NAME, "it has no heading like `## Session — DATE | name`")


def parse_archived(opened: OpenedFile) -> Iterator[Item]:
    """A file of the archive. Without a heading, its name gives the date and the identifier."""
    page = Markdown(opened.text)
    named = find_date(opened.path.stem)
    identifier = opened.path.stem[named.end :].strip("-_ ")
    fields = read_fields(page, SESSION_LABELS)
    for block in find_blocks(page) or [
        SessionBlock(0, len(page.lines), identifier, None, fields, ())
    ]:
        yield _item(opened, block, named.day)


def _item(opened: OpenedFile, block: SessionBlock, named: date | None = None) -> Item:
    fields = dict(block.fields)
    if Part.FILES in fields:
        fields[Part.FILES] = [name for value in fields[Part.FILES] for name in value.split(", ")]
    day = block.day or named
    return Item(
        Kind.SESSION,
        NAME,
        block.id or clip(" ".join(fields.get(Part.GOAL, [])), 60) or "session",
        opened.path,
        block.start + 1,
        block.end,
        day,
        project=project_named(" ".join(fields.get("project", []))),
        project_path=" ".join(fields.get("path", [])),
        info=session_info(fields),
        faults=() if day else block.faults,
    )


def block_lines(workspace: Workspace, closing: Closing, previous: str) -> list[str]:
    """A new block. Its path tells two projects of one name apart."""
    project, places = workspace.project, workspace.places
    origin = {"previous": previous or "none", "project": project.name}
    origin["path"] = places.abbreviate(project.main)
    if project.root != project.main:
        origin["worktree"] = places.abbreviate(project.root)
    lines = [f"## Session — {closing.day} | {closing.id}"]
    lines += [line for key, value in origin.items() for line in field_lines(_ORIGIN[key], [value])]
    lines.append("")
    for part, label in _LABELS.items():
        values = closing.draft.sentences(part)
        if part is Part.FILES and values:
            values = [", ".join(values)]
        elif part is Part.NEXT_STEPS:
            values = values or ["none"]
        lines += field_lines(label, values, always_list=part in (Part.ACTIONS, Part.DECISIONS))
    return lines


def shortened(page: Markdown, block: SessionBlock, record: str) -> list[str]:
    """A block's gist, with the path of the file that holds it whole."""
    lines = [page.lines[block.start]]
    for key, label in _ORIGIN.items():
        lines += field_lines(label, block.fields.get(key, [])[:1])
    lines += [*field_lines("Full record", [record]), ""]
    for part, most in _KEPT_WHEN_SHORTENED.items():
        lines += field_lines(_LABELS[part], block.fields.get(part, [])[:most])
    return lines
