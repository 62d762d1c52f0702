"""Taking a note out of force, alone or by merging it into another. No text is deleted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from strata_tui.audit.citations import names_file
from strata_tui.audit.finding import Fix
from strata_tui.audit.fixes.rewrite import relative, rewrite
from strata_tui.audit.likeness import body_of
from strata_tui.audit.subject import Subject
from strata_tui.documents.links import Link, link_to, links_in_line, retargeted, unlinked
from strata_tui.documents.markdown import Markdown, appended
from strata_tui.documents.text import one_line
from strata_tui.model.item import Item, Kind
from strata_tui.writing.edits import Edits


def archiving(subject: Subject, note: Item) -> tuple[Fix, ...]:
    """The fix that archives a note, if its system has a place for that."""

    def apply(edits: Edits) -> None:
        if edits.exists(note.path) and (archived := _archive(subject, edits, note)):
            _repoint(subject, edits, note, archived, keeps_row=False)

    if subject.library.systems.of(note).archive_folder(note) is None:
        return ()
    return (Fix("archive", apply, moves=True),)


def merging(subject: Subject, keeper: Item, copies: Sequence[Item]) -> Fix:
    """The fix that adds to one note what only its copies say, and leads their links to it."""

    def apply(edits: Edits) -> None:
        for copy in copies:
            if edits.exists(keeper.path) and edits.exists(copy.path):
                _merge(subject, edits, keeper, copy)

    return Fix(f"merge into {keeper.path.name}", apply, moves=True)


def _merge(subject: Subject, edits: Edits, keeper: Item, copy: Item) -> None:
    text = edits.read(copy.path)
    body = body_of(text)
    for link, target in subject.graph.outgoing(copy):
        if target and link.style == "path" and keeper.path.parent != copy.path.parent:
            body = retargeted(body, link, relative(target, keeper.path))
    rewrite(subject.library, edits, keeper, partial(_with_additions, body, copy))
    is_listed = any(i.kind is Kind.INDEX for i in subject.graph.backlinks(keeper.path)) or any(
        index.covers(keeper) and names_file(edits.read(index.path), keeper.path.name)
        for index in subject.indexes.values()
    )
    _repoint(subject, edits, copy, keeper.path, keeps_row=not is_listed)
    if _archive(subject, edits, copy) is None:
        pointer = link_to(one_line(keeper.title), relative(keeper.path, copy.path))
        stub = appended(text.removesuffix(body_of(text)), f"Merged into {pointer}.")
        rewrite(subject.library, edits, copy, lambda _: stub)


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


def _archive(subject: Subject, edits: Edits, note: Item) -> Path | None:
    folder = subject.library.systems.of(note).archive_folder(note)
    if folder is None:
        return None
    target = edits.free_path(folder, note.path.stem)
    edits.move(note.path, target)
    return target


def _repoint(subject: Subject, edits: Edits, old: Item, new: Path, keeps_row: bool) -> None:
    sources = {source.path: source for source in subject.graph.backlinks(old.path)}
    # An earlier fix of the same Plan may have given the note a row, in an index that is new.
    for index in subject.indexes.values():
        if index.covers(old):
            sources.setdefault(index.path, replace(old, kind=Kind.INDEX, path=index.path, links=()))
    for source in sources.values():
        drops = source.path == new or (source.kind is Kind.INDEX and not keeps_row)
        change = partial(_repointed, subject, source, old.path, None if drops else new)
        rewrite(subject.library, edits, source, change)


def _repointed(subject: Subject, source: Item, old: Path, new: Path | None, text: str) -> str:
    """Only the lines that can hold a link are parsed, for an index may be very long."""
    page, is_index = Markdown(text), source.kind is Kind.INDEX
    known = (link for link, target in subject.graph.outgoing(source) if target == old)
    words = {old.stem, *(word for link in known for word in (link.target, link.label))}
    may_link = re.compile("|".join(map(re.escape, words))).search
    for number, line in reversed([each for each in page.prose() if may_link(each[1])]):
        for link in list(links_in_line(line, rows=is_index)):
            if subject.graph.resolve(source, link) != old:
                continue
            if new:
                line = retargeted(line, link, _written_as(link, new, source.path))
            else:
                line = unlinked(line, link, drop_rows=is_index)
        page.lines[number : number + 1] = [line] if line or not page.lines[number] else []
    return "\n".join(page.lines)


def _written_as(link: Link, target: Path, source: Path) -> str:
    if link.style == "path":
        return relative(target, source)
    return target.stem if link.style == "wiki" else target.name
