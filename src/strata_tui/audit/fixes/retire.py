"""Taking a note out of force, alone or by merging it into another. No text is deleted."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from strata_tui.audit.finding import Fix
from strata_tui.audit.fixes.rewrite import relative, rewrite
from strata_tui.audit.likeness import body_of
from strata_tui.audit.subject import Subject
from strata_tui.documents.links import Link, link_to, retargeted, unlinked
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
    is_listed = any(i.kind is Kind.INDEX for i in subject.graph.backlinks(keeper.path))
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
    for source in subject.graph.backlinks(old.path):
        for link, target in subject.graph.outgoing(source):
            if target != old.path:
                continue
            if source.path == new or (source.kind is Kind.INDEX and not keeps_row):
                change = partial(unlinked, old=link, drop_rows=source.kind is Kind.INDEX)
            else:
                change = partial(retargeted, old=link, target=written_as(link, new, source.path))
            rewrite(subject.library, edits, source, change)


def written_as(link: Link, target: Path, source: Path) -> str:
    """A target in the form that a link of this style takes."""
    if link.style == "path":
        return relative(target, source)
    return target.stem if link.style == "wiki" else target.name
