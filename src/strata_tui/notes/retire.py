"""Taking a note out of force, alone or by merging it into another. No text is deleted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.links import (
    Link,
    link_to,
    links_in_line,
    names_file,
    retargeted,
    unlinked,
)
from strata_tui.documents.markdown import Markdown, appended
from strata_tui.documents.text import one_line
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.notes.rewrite import relative, rewrite
from strata_tui.systems.base import Index
from strata_tui.writing.edits import Edits


class Retiring(Struct, frozen=True):
    """Plans edits after which every link and index row follows the note."""

    loader: MemoryLoader
    graph: LinkGraph
    indexes: Sequence[Index]
    edits: Edits

    def archive(self, note: Item) -> None:
        """Move a note to its system's archive."""
        if self.edits.exists(note.path) and (archived := self._move_away(note)):
            self._repoint(note, archived, keeps_row=False)

    def merge(self, copy: Item, keeper: Item) -> None:
        """Add to one note what only the other says, and archive that one."""
        edits = self.edits
        if not (edits.exists(keeper.path) and edits.exists(copy.path)):
            return
        text = edits.read(copy.path)
        body = body_of(text)
        for link, target in self.graph.outgoing(copy):
            if target and link.style == "path" and keeper.path.parent != copy.path.parent:
                body = retargeted(body, link, relative(target, keeper.path))
        rewrite(self.loader, edits, keeper, partial(_with_additions, body, copy))
        is_listed = any(i.kind is Kind.INDEX for i in self.graph.backlinks(keeper.path)) or any(
            index.covers(keeper) and names_file(edits.read(index.path), keeper.path.name)
            for index in self.indexes
        )
        self._repoint(copy, keeper.path, keeps_row=not is_listed)
        if self._move_away(copy) is None:
            pointer = link_to(one_line(keeper.title), relative(keeper.path, copy.path))
            stub = appended(text.removesuffix(body_of(text)), f"Merged into {pointer}.")
            rewrite(self.loader, edits, copy, lambda _: stub)

    def _move_away(self, note: Item) -> Path | None:
        folder = self.loader.systems.of(note).archive_folder(note)
        if folder is None:
            return None
        target = self.edits.free_path(folder, note.path.stem)
        self.edits.move(note.path, target)
        return target

    def _repoint(self, old: Item, new: Path, keeps_row: bool) -> None:
        sources = {source.path: source for source in self.graph.backlinks(old.path)}
        # An earlier edit of the same Plan may have given the note a row, in an index that is new.
        for path in (index.path for index in self.indexes if index.covers(old)):
            sources.setdefault(path, replace(old, kind=Kind.INDEX, path=path, links=()))
        for source in sources.values():
            drops = source.path == new or (source.kind is Kind.INDEX and not keeps_row)
            change = partial(self._repointed, source, old.path, None if drops else new)
            rewrite(self.loader, self.edits, source, change)

    def _repointed(self, source: Item, old: Path, new: Path | None, text: str) -> str:
        """Only the lines that can hold a link are parsed, for an index may be very long."""
        page, is_index = Markdown(text), source.kind is Kind.INDEX
        known = (link for link, target in self.graph.outgoing(source) if target == old)
        words = {old.stem, *(word for link in known for word in (link.target, link.label))}
        may_link = re.compile("|".join(map(re.escape, words))).search
        for number, line in reversed([each for each in page.prose() if may_link(each[1])]):
            for link in list(links_in_line(line, rows=is_index)):
                if self.graph.resolve(source, link) != old:
                    continue
                if new:
                    line = retargeted(line, link, _written_as(link, new, source.path))
                else:
                    line = unlinked(line, link, drop_rows=is_index)
            page.lines[number : number + 1] = [line] if line or not page.lines[number] else []
        return "\n".join(page.lines)


def _with_additions(body: str, copy: Item, text: str) -> str:
    held = {line.strip() for line in text.split("\n")}
    page, added = Markdown(body), list[str]()
    number = 0
    while number < len(page.lines):
        # A block of code is of no use in part.
        end = number + 1
        while not page.is_prose[number] and end < len(page.lines) and not page.is_prose[end]:
            end += 1
        block = page.lines[number:end]
        is_gap = not block[0].strip() and bool(added) and bool(added[-1])
        if is_gap or any(line.strip() and line.strip() not in held for line in block):
            added += [""] if is_gap else block
        number = end
    if not added:
        return text
    return appended(text, f"## Merged from: {one_line(copy.title)}\n\n" + "\n".join(added).rstrip())


def _written_as(link: Link, target: Path, source: Path) -> str:
    if link.style == "path":
        return relative(target, source)
    return target.stem if link.style == "wiki" else target.name
