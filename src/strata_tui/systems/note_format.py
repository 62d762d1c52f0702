"""How a system's notes spell their title, tags, category and end, and where they lie."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import ClassVar

from strata_tui.documents.dates import find_date
from strata_tui.documents.frontmatter import quoted, read_frontmatter, with_scalar
from strata_tui.documents.links import link_to, relative
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.tags import with_tags
from strata_tui.documents.text import inert
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item
from strata_tui.systems.markdown_files import file_stem


class NoteFormat:
    """Plain Markdown, with or without a header. Each edit leaves all other lines alone."""

    categories: ClassVar[tuple[str, ...]] = ()
    title_key: ClassVar[str] = "title"
    is_listed_by_category: ClassVar[bool] = False
    # All projects' notes lie together, so `[[links]]` reach from one to another.
    is_shared_by_projects: ClassVar[bool] = False

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def retitled(self, text: str, title: str) -> str:
        """In the header and in the opening heading, wherever it has one."""
        lines = text.split("\n")
        header = read_frontmatter(lines)
        outside = (*range(header.start), *range(header.end, len(lines)))
        opening = next((number for number in outside if lines[number].strip()), len(lines))
        has_key = header.has(self.title_key)
        # Without the key, the first heading is the title wherever it stands.
        headings = (n for n, level, _ in Markdown(text, header.end).headings() if level == 1)
        is_heading = "".join(lines[opening : opening + 1]).startswith("# ")
        at = opening if is_heading else None if has_key else next(headings, None)
        if at is not None:
            lines[at] = f"# {inert(title)}"
        elif not has_key:
            lines[opening:opening] = [f"# {inert(title)}", ""]
        text = "\n".join(lines)
        return with_scalar(text, self.title_key, quoted(title)) if has_key else text

    def stem(self, note: Item, title: str) -> str:
        """Its file's name under a new title. A date that opens the old one stays."""
        found = find_date(note.path.stem)
        day = f"{note.path.stem[: found.end]}-" if found.day and not found.start else ""
        return day + file_stem(title, "note")

    def tag(self, typed: str) -> str:
        """A tag as the system wants it; empty if it cannot take it."""
        return typed

    def tagged(self, text: str, tags: list[str]) -> str:
        return with_tags(text, tags)

    def recategorised(self, note: Item, text: str, category: str) -> tuple[Path, str]:
        """Its path and text in one of the `categories`."""
        return note.path, with_scalar(text, "category", category)

    def folder_for(self, note: Item, for_all_projects: bool) -> Path | None:
        """Where another project's note goes, if it can keep its form here."""
        return None

    def adopted(self, text: str, for_all_projects: bool) -> str:
        """Its text in that folder."""
        return text

    def retired(self, note: Item, text: str, successor: Path | None, day: date) -> str:
        """Out of force where it lies: replaced, or forgotten in a system that has no archive."""
        if successor is None:
            return with_scalar(text, "status", "archived")
        lines = with_scalar(text, "superseded_by", quoted(successor.name)).split("\n")
        # For whoever opens the file all the same.
        pointer = link_to(successor.stem, relative(successor, note.path))
        end = read_frontmatter(lines).end
        gap = [""] if "".join(lines[end : end + 1]).strip() else []
        lines[end:end] = ["", f"> Superseded on {day} by {pointer}.", *gap]
        return "\n".join(lines)
