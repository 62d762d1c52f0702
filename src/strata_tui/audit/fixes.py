"""Fixes that several checks offer. Each reads its files afresh, so that they can share a Plan."""

from __future__ import annotations

from collections.abc import Sequence

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Fix
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.notes.retire import Retiring
from strata_tui.notes.rewrite import Rewording, rewrite
from strata_tui.writing.edits import Edits


def archiving(context: AuditContext, note: Item) -> tuple[Fix, ...]:
    """The fix that archives a note, if its system has a place for that."""
    if not context.loader.systems.of(note).can_archive(note):
        return ()
    return (Fix("archive", lambda edits: _retiring(context, edits).archive(note), moves=True),)


def merging(context: AuditContext, keeper: Item, copies: Sequence[Item]) -> Fix:
    """The fix that folds some notes into one."""

    def apply(edits: Edits) -> None:
        for copy in copies:
            _retiring(context, edits).merge(copy, keeper)

    return Fix(f"merge into {keeper.path.name}", apply, moves=True)


def _retiring(context: AuditContext, edits: Edits) -> Retiring:
    return Retiring(context.loader, context.graph, list(context.indexes.values()), edits)


def rewriting(
    loader: MemoryLoader, item: Item, label: str, change: Rewording, safe: bool = False
) -> Fix:
    """A fix that is one change to an item's file."""
    return Fix(label, lambda edits: rewrite(loader, edits, item, change), safe)
