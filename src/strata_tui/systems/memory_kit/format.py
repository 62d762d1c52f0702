"""Curating the Kit's concepts, and its clients' documents."""

from __future__ import annotations

from pathlib import Path

from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import CATEGORIES
from strata_tui.model.item import Item
from strata_tui.systems.note_format import NoteFormat


class ConceptFormat(NoteFormat):
    """`folder` is `None` where the Kit is not in use."""

    categories = CATEGORIES

    def __init__(self, workspace: Workspace, folder: Path | None) -> None:
        super().__init__(workspace)
        self._folder = folder

    def folder_for(self, note: Item, for_all_projects: bool) -> Path | None:
        return None if for_all_projects else self._folder


class ClientDocumentFormat(NoteFormat):
    """The Kit finds several of these by their file names, so those stay."""

    def stem(self, note: Item, title: str) -> str:
        return note.path.stem
