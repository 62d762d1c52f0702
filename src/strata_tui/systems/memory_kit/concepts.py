"""`knowledge/concepts/` with its index, and the rules that the Kit promotes to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from strata_tui.documents.dates import find_date
from strata_tui.documents.frontmatter import (
    Quoted,
    header_text,
    quoted,
    read_frontmatter,
    with_value,
)
from strata_tui.documents.links import link_to, read_links, relative
from strata_tui.documents.markdown import Markdown, appended, with_rows_under
from strata_tui.documents.text import fold, inert, inert_block, one_line
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import CATEGORIES
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.systems.base import Note, OpenedFile
from strata_tui.systems.markdown_files import header_faults, read_markdown, with_sound_header
from strata_tui.systems.memory_kit.hot_cache import NAME, with_placeholder_filled
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.note_keys import is_marked_retired, note_info, origin_keys, with_origin

ARCHIVE = "_archive"
INDEX_TEMPLATE = "# Knowledge index\n\nOne line for each article in `concepts/`.\n\n## Index\n"


def parse_concept(project: str, opened: OpenedFile) -> Iterator[Item]:
    """An article, dated by its last update."""
    page = read_markdown(opened.text)
    header, faults = page.header, header_faults(page.body.lines, page.header)
    if not header.end:
        faults.append(
            Fault("it has no frontmatter, which Memory Kit's lint wants", repairable=True)
        )
    category = header.get("category").lower()
    yield Item(
        Kind.NOTE,
        NAME,
        header.get("title") or page.title or opened.path.stem,
        opened.path,
        date=find_date(header.get("updated", "created")).day or opened.changed,
        category=category if category in CATEGORIES else "",
        tags=header.tags(),
        project=project,
        retired=is_marked_retired(header) or opened.path.parent.name == ARCHIVE,
        info=note_info(header),
        links=read_links(page.body),
        faults=tuple(faults),
    )


def repaired(item: Item, text: str) -> str:
    """The article with a sound header. One that it lacked is made from what is known."""
    if read_frontmatter(text.split("\n")).end:
        return with_sound_header(text)
    header = header_text({"title": Quoted(item.title), "status": "draft", "updated": item.date})
    return f"{header}\n\n{text}"


def concept_text(note: Note) -> str:
    """A new article."""
    header = {
        "title": Quoted(one_line(note.title)),
        "status": "canonical",
        "created": note.day,
        "updated": note.day,
        "compiled-from": list(note.dates or [note.day]),
        "tags": [tag.lstrip("#") for tag in note.tags],
        "category": note.category,
    }
    return note.text_under(header | origin_keys(note))


def with_addition(text: str, note: Note) -> str:
    """An article with a dated section added, and its header brought up to date."""
    header = read_frontmatter(text.split("\n"))
    if header.end:
        updated = find_date(header.get("updated")).day or date.min
        text = with_value(text, "updated", str(max(updated, note.day)))
        sources = header.get_list("compiled-from")
        if new := [str(day) for day in note.dates or [note.day] if str(day) not in sources]:
            listed = (s if re.fullmatch(r"[\w./-]+", s) else quoted(s) for s in (*sources, *new))
            text = with_value(text, "compiled-from", f"[{', '.join(listed)}]")
    text = with_origin(text, note)
    body = f"\n\n{inert_block(note.body)}" if note.body.strip() else ""
    return appended(text, f"## [{note.day}] {one_line(note.title)}{body}")


def superseded(text: str, path: Path, successor: Path, day: date) -> str:
    """An article marked as no longer in force."""
    text = with_value(with_value(text, "status", "archived"), "updated", str(day))
    link = link_to(successor.stem, relative(successor, path))
    pointer = f"[[{successor.stem}]]" if successor.parent == path.parent else link
    return appended(text, f"## [{day}] Superseded\n\nSee {pointer}.")


def with_index_row(text: str, concept: Path, summary: str) -> str:
    """The index with a row under `## Index`, which is not its last section."""
    page, row = Markdown(text or INDEX_TEMPLATE), f"- [[{concept.stem}]] — {one_line(summary)}"
    section = page.find(lambda title: fold(title) == "index")
    filled = with_placeholder_filled(page, section.start, section.end, [row]) if section else ""
    return filled or with_rows_under(text or INDEX_TEMPLATE, "## Index", [row])


def rule_text(rule: Note) -> str:
    """A rule for every session: it has no `paths:`."""
    header = header_text({"created": rule.day, "last-reviewed": rule.day})
    # A text that gives more than a reason is the rule, and its title is only a name.
    is_bare = rule.body.startswith("**Why:**") or not rule.body.strip()
    statement = f"**Always / never:** {inert(rule.title)}" * is_bare
    blocks = (header, f"# {inert(rule.title)}", statement, inert_block(rule.body))
    return "\n\n".join(filter(None, blocks)) + "\n"


class ConceptFormat(NoteFormat):
    """`folder` is `None` where the Kit is not in use."""

    categories = CATEGORIES

    def __init__(self, workspace: Workspace, folder: Path | None) -> None:
        super().__init__(workspace)
        self._folder = folder

    def folder_for(self, note: Item, for_all_projects: bool) -> Path | None:
        return None if for_all_projects else self._folder
