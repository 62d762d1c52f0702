"""Curating the vault's notes. Their header says whose they are; their folder only follows."""

from __future__ import annotations

from pathlib import Path

from strata_tui.documents.frontmatter import quoted, read_frontmatter, with_scalar
from strata_tui.documents.tags import with_tags
from strata_tui.model.draft import CATEGORIES
from strata_tui.model.item import Item
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.stratavarious.home import find_home
from strata_tui.systems.stratavarious.notes import tag_form


class VaultNoteFormat(NoteFormat):
    """What it writes passes upstream's validator."""

    categories = CATEGORIES
    is_listed_by_category = is_shared_by_projects = True

    def tag(self, typed: str) -> str:
        return tag_form(typed)

    def tagged(self, text: str, tags: list[str]) -> str:
        return with_tags(text, tags, usual='"#"')

    def recategorised(self, note: Item, text: str, category: str) -> tuple[Path, str]:
        path = note.path
        if path.parent.name.lower() == f"{note.category}s":
            path = path.parent.with_name(f"{category}s") / path.name
        return path, with_scalar(text, _key(text, "categorie", "category", "catégorie"), category)

    def folder_for(self, note: Item, for_all_projects: bool) -> Path:
        project = "" if for_all_projects else self.workspace.project.name
        home = find_home(self.workspace.places)
        folder = home.note_folder(note.category or "pattern", project)
        # Only one layout has folders for projects, and in the others nothing has to move.
        return folder if folder.parent.parent == home.vault else note.path.parent

    def adopted(self, text: str, for_all_projects: bool) -> str:
        project, places = self.workspace.project, self.workspace.places
        name, path = (
            ("", "") if for_all_projects else (project.name, places.abbreviate(project.main))
        )
        text = with_scalar(text, _key(text, "projet", "project"), quoted(name))
        is_named = path or read_frontmatter(text.split("\n")).has("project_path")
        return with_scalar(text, "project_path", quoted(path)) if is_named else text


def _key(text: str, *spellings: str) -> str:
    return next(filter(read_frontmatter(text.split("\n")).has, spellings), spellings[0])
