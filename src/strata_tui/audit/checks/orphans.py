"""`orphan`: notes that their index does not lead to, even by way of another note."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.context import AuditContext
from strata_tui.audit.file_summary import name_code
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.links import names_file
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item
from strata_tui.systems.base import Index
from strata_tui.writing.edits import Edits


def orphans(context: AuditContext) -> Iterator[Finding]:
    for index in context.indexes.values():
        covered = [item for item in context.items if index.covers(item)]
        for item in _unreached(context, index, covered) if covered else ():
            fix = Fix("add to the index", partial(_add, index, item), safe=True)
            message = f"not in {index.path.name}, so no session hears of it"
            yield Finding("orphan", Severity.WARNING, item.path, 1, message, (fix,), (index.path,))


def _add(index: Index, item: Item, edits: Edits) -> None:
    if edits.exists(item.path) and not names_file(edits.read(index.path), item.path.name):
        index.add(edits, item)


def _unreached(context: AuditContext, index: Index, covered: list[Item]) -> list[Item]:
    reached = {index.path, *_linked_from(context, index.path)}
    text = text_or_nothing(index.path)
    # A model follows a name in prose, or the name of a folder, as well as a link.
    for item in (item for item in covered if item.path not in reached):
        is_below = not index.generated and item.path.parent != index.path.parent
        folder = re.escape(item.path.parent.name)
        names_folder = is_below and re.search(rf"(?<![\w.-]){folder}/(?![\w.-])", text)
        if names_file(text, item.path.name) or names_folder:
            reached.add(item.path)
    by_name = {name_code(item.path.stem): item.path for item in covered if not index.generated}
    pending = [] if index.generated else list(reached)
    while pending:
        path = pending.pop()
        names = context.summaries[path].names if path in context.summaries else ()
        found = {*_linked_from(context, path), *(by_name[n] for n in names if n in by_name)}
        pending += found - reached
        reached |= found
    return [item for item in covered if item.path not in reached]


def _linked_from(context: AuditContext, path: Path) -> list[Path]:
    item = context.graph.item_at(path)
    return [target for _, target in context.graph.outgoing(item) if target] if item else []
