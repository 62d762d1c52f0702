"""Taking a note out of force, alone or in favour of another. No text is deleted."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.links import link_to, names_file, relative
from strata_tui.documents.markdown import appended
from strata_tui.documents.text import one_line
from strata_tui.host.files import name_key
from strata_tui.memory.links import LinkGraph, space_of
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.notes.additions import with_additions
from strata_tui.notes.relinking import Destination, Relinking
from strata_tui.notes.rewrite import rewrite
from strata_tui.systems.base import Index
from strata_tui.writing.edits import Edits


class Retiring(Struct, frozen=True):
    """Plans edits after which every link and index row follows the note."""

    loader: MemoryLoader
    graph: LinkGraph
    indexes: Sequence[Index]
    edits: Edits

    def archive(self, *notes: Item) -> None:
        """Move notes to their systems' archives, or mark them where a system has none."""
        present = [note for note in notes if self.edits.exists(note.path)]
        taken, goes = set[str](), {}
        for note in present:
            if path := self._place_in_archive(note, taken):
                goes[note] = Destination(path, space_of(note), keeps_row=False, is_in_force=False)
                taken.add(name_key(path.name))
        self.follow(goes)
        for note in present:
            self.put_away(note, goes[note].path if note in goes else None)

    def merge(self, copy: Item, keeper: Item) -> None:
        """Add to one note what only the other says, and archive that one."""
        edits = self.edits
        if not (edits.exists(keeper.path) and edits.exists(copy.path)):
            return
        text = edits.read(copy.path)
        body = self.as_read_in(keeper.path, space_of(keeper), copy, body_of(text))
        whole = text.removesuffix(body_of(text)) + body
        add = partial(with_additions, title=keeper.title, copy=whole, copy_title=copy.title)
        rewrite(self.loader, edits, keeper, add)
        self._hand_over(copy, keeper)
        archived = self._place_in_archive(copy)
        if archived is None:
            pointer = link_to(one_line(keeper.title), relative(keeper.path, copy.path))
            stub = appended(text.removesuffix(body_of(text)), f"Merged into {pointer}.")
            rewrite(self.loader, edits, copy, lambda _: stub)
        self.put_away(copy, archived)

    def supersede(self, old: Item, successor: Item) -> None:
        """Mark one note as replaced. What led to it leads to the other, which may still cite it."""
        where = Destination(successor.path, space_of(successor), keeps_row=False)
        self.follow({old: where}, spared=successor.path)
        today = self.loader.workspace.today
        self.loader.systems.of(old).supersede(self.edits, old, successor.path, today)

    def follow(self, goes: Mapping[Item, Destination], spared: Path | None = None) -> Relinking:
        """Repoint all that leads to some notes, before any of them moves."""
        relinking = Relinking(self.loader, self.graph, self.edits, goes)
        relinking.follow(self.indexes, spared)
        return relinking

    def as_read_in(self, path: Path, space: str, note: Item, text: str) -> str:
        """Some of a note's text, with links that work in another file."""
        home = Destination(path, space)
        return Relinking(self.loader, self.graph, self.edits, {}).relinked(note, home, text)

    def put_away(self, note: Item, archived: Path | None = None) -> None:
        """Only the note itself, once its links have followed."""
        if path := archived or self._place_in_archive(note):
            self.edits.move(note.path, path)
        elif form := self.loader.systems.of(note).format_of(note):
            ended = partial(form.retired, note, successor=None, day=self.loader.workspace.today)
            rewrite(self.loader, self.edits, note, ended)

    def is_listed(self, note: Item) -> bool:
        """Whether an index leads to it."""
        return any(i.kind is Kind.INDEX for i in self.graph.backlinks(note.path)) or any(
            index.covers(note) and names_file(self.edits.read(index.path), note.path.name)
            for index in self.indexes
        )

    def _hand_over(self, old: Item, new: Item) -> None:
        shares_index = any(index.covers(old) and index.covers(new) for index in self.indexes)
        takes_row = shares_index and not self.is_listed(new)
        self.follow({old: Destination(new.path, space_of(new), keeps_row=takes_row)})

    def _place_in_archive(self, note: Item, taken: Container[str] = ()) -> Path | None:
        folder = self.loader.systems.of(note).archive_folder(note)
        return self.edits.free_path(folder, note.path.stem, taken) if folder else None
