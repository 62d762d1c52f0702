"""Curating katra's decisions and articles."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from strata_tui.documents.dates import find_date
from strata_tui.documents.frontmatter import Frontmatter, quoted, read_frontmatter, with_scalar
from strata_tui.model.item import Item
from strata_tui.systems.katra.store import find_store
from strata_tui.systems.note_format import NoteFormat

_PROPOSED = "Proposed: "


def slug_of(path: Path) -> str:
    """Links name an entry without the date that its file name starts with."""
    return path.stem[find_date(path.stem).end :].lstrip("-")


def shown_title(header: Frontmatter, title: str) -> str:
    """The mark is in the title, which is the one thing that every reader of a note is given."""
    return _PROPOSED + title.removeprefix(_PROPOSED) if _is_proposed(header) else title


def _is_proposed(header: Frontmatter) -> bool:
    return header.get("status").lower() == "proposed"


class KatraNoteFormat(NoteFormat):
    """It has no archive: a status ends a note."""

    categories = ("decision", "article")

    def stem(self, note: Item, title: str) -> str:
        """Other entries' headers and the published site know a note by its slug."""
        return note.path.stem

    def recategorised(self, note: Item, text: str, category: str) -> tuple[Path, str]:
        path = note.path
        if path.parent.name == f"{note.category}s":
            path = path.parent.with_name(f"{category}s") / path.name
        return path, with_scalar(text, "type", category)

    def folder_for(self, note: Item, for_all_projects: bool) -> Path | None:
        store = None if for_all_projects else find_store(self.workspace)
        return store / f"{note.category}s" if store else None

    def retitled(self, text: str, title: str) -> str:
        is_proposed = _is_proposed(read_frontmatter(text.split("\n")))
        return super().retitled(text, title.removeprefix(_PROPOSED) if is_proposed else title)

    def retired(self, note: Item, text: str, successor: Path | None, day: date) -> str:
        if successor is None:
            return with_scalar(text, "status", "deprecated")
        text = with_scalar(text, "status", "superseded")
        return with_scalar(text, "superseded-by", f"[{quoted(slug_of(successor))}]")
