"""`broken-link` and `orphan`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.subject import Subject
from strata_tui.documents.links import Link, retargeted, unlinked
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item, Kind
from strata_tui.systems.values import Index
from strata_tui.writing.edits import Edits


def broken_links(subject: Subject) -> Iterator[Finding]:
    """Links that reach no file."""
    for item in subject.items:
        if item.retired:
            continue
        for link, target in subject.graph.outgoing(item):
            if target is None:
                message = f"{link.target} does not exist"
                fixes = _link_fixes(subject, item, link)
                yield Finding(
                    "broken-link", Severity.WARNING, item.path, link.line + 1, message, fixes
                )


def _link_fixes(subject: Subject, item: Item, link: Link) -> tuple[Fix, ...]:
    system, is_index = subject.library.systems.of(item), item.kind is Kind.INDEX

    def remove(edits: Edits) -> None:
        system.revise(edits, item.path, unlinked(edits.read(item.path), link, is_index))

    removal = Fix("remove the row" if is_index else "unlink", remove, safe=link.style == "row")
    moved = subject.graph.named(item, link.target)
    if len(moved) != 1:
        return (removal,)
    target = Path(os.path.relpath(moved[0].path, item.path.parent)).as_posix()

    def repoint(edits: Edits) -> None:
        system.revise(edits, item.path, retargeted(edits.read(item.path), link, target))

    return Fix(f"point to {target}", repoint, safe=True), removal


def orphans(subject: Subject) -> Iterator[Finding]:
    """Notes that their index does not lead to, even by way of another note."""
    for system in subject.library.systems:
        for index in system.indexes():
            covered = [item for item in subject.items if index.covers(item)]
            reached = _reached_from(subject, index) if covered else set()
            unreached = [item for item in covered if item.path not in reached]
            mentioned = text_or_nothing(index.path) if unreached else ""
            for item in unreached:
                if item.path.name not in mentioned:
                    fix = Fix("add to the index", partial(_add, index, item), safe=True)
                    message = f"not in {index.path.name}, so no session hears of it"
                    yield Finding(
                        "orphan", Severity.WARNING, item.path, 1, message, (fix,), (index.path,)
                    )


def _add(index: Index, item: Item, edits: Edits) -> None:
    index.add(edits, item)


def _reached_from(subject: Subject, index: Index) -> set[Path]:
    reached, pending = {index.path}, [index.path]
    while pending:
        item = subject.graph.item_at(pending.pop())
        for _, target in subject.graph.outgoing(item) if item else ():
            if target and target not in reached:
                reached.add(target)
                pending += [] if index.generated else [target]
    return reached
