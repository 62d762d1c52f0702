"""Making links, imports, index rows and mentions follow the notes that move, merge or end."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.claude.instructions import instruction_files
from strata_tui.documents.links import (
    Link,
    is_whole_row,
    link_to,
    links_in_line,
    relative,
    retargeted,
)
from strata_tui.documents.markdown import BULLET, Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import without_emphasis
from strata_tui.errors import UnreadableError
from strata_tui.host.files import text_or_nothing
from strata_tui.memory.links import LinkGraph, space_of
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.notes.importing import NewPlace, with_imports_followed
from strata_tui.notes.rewrite import rewrite
from strata_tui.systems.base import Index
from strata_tui.writing.edits import Edits

_FILE_NAME = regex(r"(?<![\w./-])\w[\w.-]*\.md\b")
# An import opens with `@`, and is followed elsewhere.
_PATH = regex(r"(?<![\w./@:~-])(?:[\w.~-]*+/)++[\w.-]+\.md\b")
_ROW_OPENING = regex(r"\s*(?:[-*+|]|\d+[.)])\s\W*")


class Destination(Struct, frozen=True):
    """Where a note's links lead from now on."""

    path: Path
    # The names by which `[[links]]` reach it there.
    space: str
    # The file itself goes there, so its own links have to fit that place.
    is_moved: bool = False
    keeps_row: bool = True
    # Its new title, and the labels that stood for the old one.
    title: str = ""
    old_titles: tuple[str, ...] = ()
    is_in_force: bool = True


class Relinking:
    """Works on the files where they lie, so it comes before any of them is moved."""

    def __init__(
        self, loader: MemoryLoader, graph: LinkGraph, edits: Edits, goes: Mapping[Item, Destination]
    ) -> None:
        self._loader, self._graph, self._edits, self._notes = loader, graph, edits, list(goes)
        self._goes = {note.path: where for note, where in goes.items()}
        self._by_name = {note.path.name: note for note in goes}
        # What each dropped row said after its link.
        self.hints: dict[Path, str] = {}

    def follow(self, indexes: Sequence[Index], spared: Path | None = None) -> None:
        """Edit every file that leads to one of the notes, except a `spared` one."""
        self._follow_imports()
        for source in {each.path: each for each in self._sources(indexes)}.values():
            if source.path != spared and self._loader.systems.of(source).is_writable:
                where = self._goes.get(source.path)
                home = where if where and where.is_moved else None
                rewrite(self._loader, self._edits, source, partial(self.relinked, source, home))

    def _follow_imports(self) -> None:
        loader, workspace = self._loader, self._loader.workspace
        moves = {path: NewPlace(to.path, to.is_in_force) for path, to in self._goes.items()}
        # A note that is imported can import too.
        imported = filter(None, map(self._graph.item_at, instruction_files(workspace)))
        for source in {each.path: each for each in (*self._graph.rules(), *imported)}.values():
            where = self._goes.get(source.path)
            home = where.path if where and where.is_moved else source.path
            change = partial(with_imports_followed, workspace, source.path, home, moves)
            # A file that has nothing to follow need not be one that we can edit.
            text = text_or_nothing(source.path)
            if change(text) != text and loader.systems.of(source).is_writable:
                rewrite(loader, self._edits, source, change)

    def _sources(self, indexes: Sequence[Index]) -> Iterator[Item]:
        graph = self._graph
        for note in self._notes:
            # An earlier edit of the same Plan may have given it a row, in an index that is new.
            for index in (index for index in indexes if index.covers(note)):
                yield replace(note, kind=Kind.INDEX, path=index.path, links=())
            where = self._goes[note.path]
            yield from filter(None, [note if where.is_moved else graph.item_at(where.path)])
        leaving = [n for n in self._notes if self._goes[n.path].path != n.path]
        names = [os.fsencode(note.path.stem) for note in leaving]
        renamed = (n for n in leaving if self._goes[n.path].path.name != n.path.name)
        beside = graph.files_in({note.path.parent for note in renamed})
        for item in (*beside, *graph.rules(), *graph.indexes()) if leaving else ():
            with suppress(UnreadableError):
                if any(map((self._edits.read_bytes(item.path) or b"").__contains__, names)):
                    yield item
        for note in self._notes:
            yield from graph.backlinks(note.path)

    def relinked(self, source: Item, home: Destination | None, text: str) -> str:
        """A text that was written for the source's place, as it has to read at its new `home`."""
        page, home = Markdown(text), home or Destination(source.path, space_of(source))
        may_matter = self._telling_words(source, home).search
        for number, line in reversed([each for each in page.prose() if may_matter(each[1])]):
            if source.kind is Kind.INDEX and self._drops_row(source, line):
                del page.lines[number : _row_end(page.lines, number)]
            else:
                page.lines[number] = self._line(source, home, line)
        return "\n".join(page.lines)

    def _telling_words(self, source: Item, home: Destination) -> re.Pattern[str]:
        """Only the lines that can matter are parsed, for an index may be very long."""
        known = (link for link, target in self._graph.outgoing(source) if target in self._goes)
        words = {word for link in known for word in (link.target, link.label)}
        words.update(word for note in self._notes for word in (note.path.stem, note.alias))
        words.update(("](", "[[") if home.path != source.path else ())
        return re.compile("|".join(map(re.escape, words - {""})))

    def _drops_row(self, index: Item, line: str) -> bool:
        """Whether it is the row of one note that leaves. One that lists several has to stay."""
        links, opening = list(links_in_line(line, rows=True)), _ROW_OPENING.match(line)
        if not opening or links[1:]:
            return False
        if links:
            is_cell = line.lstrip()[0] == "|" and links[0].start <= opening.end()
            is_row = is_cell or is_whole_row(line, links[0])
            path, end = self._graph.resolve(index, links[0]) if is_row else None, links[0].end
        else:
            name = _FILE_NAME.match(line, opening.end())
            note = self._mentioned(index, name[0]) if name else None
            path, end = note.path if note else None, name.end() if name else 0
        if path is None or path not in self._goes or self._goes[path].keeps_row:
            return False
        self.hints[path] = line[end:].strip(" —–:|-")
        return True

    def _mentioned(self, source: Item, name: str) -> Item | None:
        note = self._by_name.get(name)
        return note if note and note.path.parent == source.path.parent else None

    def _line(self, source: Item, home: Destination, line: str) -> str:
        pieces, at, leads_to = [], 0, []
        for link in links_in_line(line, rows=source.kind is Kind.INDEX):
            pieces.append(self._with_mentions(source, home, line[at : link.start]))
            target, written = self._graph.resolve(source, link), line[link.start : link.end]
            pieces.append(self._link(source, home, link, target, written) if target else written)
            leads_to.append(self._goes.get(target) if target else None)
            at = link.end
        rest = self._with_mentions(source, home, line[at:])
        # Some indexes give the title after the link.
        if source.kind is Kind.INDEX and len(leads_to) == 1 and (where := leads_to[0]):
            said = rest.strip(" —–:-")
            rest = rest.replace(said, where.title) if said in where.old_titles else rest
        return "".join([*pieces, rest])

    def _with_mentions(self, source: Item, home: Destination, text: str) -> str:
        """A model follows a file's name or path in prose as well as a link."""

        def followed(name: re.Match[str]) -> str:
            note = self._mentioned(source, name[0])
            path = self._goes[note.path].path if note else None
            is_beside = path and path.parent == home.path.parent
            is_merged_in = path == source.path
            return path.name if path and is_beside and not is_merged_in else name[0]

        return _PATH.sub(partial(self._followed_path, source, home), _FILE_NAME.sub(followed, text))

    def _followed_path(self, source: Item, home: Destination, cited: re.Match[str]) -> str:
        """From where it started: the file that cites it, the project, or the home folder."""
        old = self._graph.resolve(source, Link("path", cited[0], "", 0, *cited.span()))
        new, workspace = self._goes[old].path if old in self._goes else None, self._loader.workspace
        if new is None or new in (old, source.path):
            return cited[0]
        if os.path.isabs(cited[0]):
            return str(new)
        starts_at_root = workspace.project.root / cited[0] == old or cited[0].startswith("~/")
        return workspace.label(new) if starts_at_root else relative(new, home.path)

    def _link(self, source: Item, home: Destination, link: Link, target: Path, written: str) -> str:
        found = self._graph.item_at(target)
        where = self._goes.get(target) or Destination(target, space_of(found or source))
        is_unlisted = source.kind is Kind.INDEX and not where.keeps_row
        if is_unlisted or (where.path == home.path and target != source.path):
            return link.label
        if link.style == "row":
            return written if target == where.path else f"`{where.path.name}`"
        if link.style == "wiki":
            # A name may have led to a file of the project, or of another system, by its path.
            was_by_name = bool(self._graph.named(source, link.target))
            if where.space != home.space and was_by_name:
                return link_to(link.label, relative(where.path, home.path))
            is_same = where.path.name == target.name and not where.title
            written = written if is_same else retargeted(written, link, where.path.stem)
        elif where.path != target or _breaks_on_the_way(link, source.path, home.path, target):
            written = retargeted(written, link, relative(where.path, home.path))
        return _relabelled(written, link, target, where, source.kind is Kind.INDEX)


def _breaks_on_the_way(link: Link, source: Path, home: Path, target: Path) -> bool:
    """A path from the project's root, or an absolute one, holds wherever its note lies."""
    is_relative = Path(os.path.normpath(source.parent / link.target)) == target
    return is_relative and source.parent != home.parent and not os.path.isabs(link.target)


def _relabelled(written: str, link: Link, old: Path, where: Destination, is_index: bool) -> str:
    if link.style == "wiki" and link.label == link.target:
        return written
    bare = without_emphasis(link.label).strip("`")
    label = where.path.name if bare == old.name else bare
    label = where.path.stem if bare == old.stem and where.is_moved else label
    if where.title and (bare in where.old_titles or (is_index and bare != old.name)):
        label = where.title
    if label == bare or not bare:
        return written
    if link.style == "wiki":
        return f"{written.rpartition('|')[0]}|{re.sub(r'[][|]', '', label)}]]"
    return written.replace(bare, link_to(label, "")[1:-3], 1)


def _row_end(lines: list[str], start: int) -> int:
    """Past a row's wrapped lines. Rows below it say something of their own."""
    end = start + 1
    while end < len(lines) and lines[end][:1] in (" ", "\t") and lines[end].strip():
        if BULLET.match(lines[end]):
            break
        end += 1
    return end
