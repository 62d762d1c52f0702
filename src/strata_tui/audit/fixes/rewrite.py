"""Changing the text of a file that another fix may have changed, or moved, already."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from strata_tui.audit.finding import Fix
from strata_tui.model.item import Item
from strata_tui.systems.library import Library
from strata_tui.writing.edits import Edits

Change = Callable[[str], str]


def rewrite(library: Library, edits: Edits, item: Item, change: Change) -> None:
    """Apply a change in the way of the item's system."""
    if edits.exists(item.path):
        text = edits.read(item.path)
        if (changed := change(text)) != text:
            library.systems.of(item).revise(edits, item.path, changed)


def rewriting(library: Library, item: Item, label: str, change: Change, safe: bool = False) -> Fix:
    """A fix that is one change to an item's file."""
    return Fix(label, lambda edits: rewrite(library, edits, item, change), safe)


def relative(target: Path, source: Path) -> str:
    """How a link in `source` writes `target`."""
    return os.path.relpath(target, source.parent)
