"""Changing the text of a file that an earlier edit may have changed, or moved, already."""

from __future__ import annotations

from collections.abc import Callable

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.writing.edits import Edits

Rewording = Callable[[str], str]


def rewrite(loader: MemoryLoader, edits: Edits, item: Item, change: Rewording) -> None:
    """Apply a change in the way of the item's system."""
    if edits.exists(item.path):
        text = edits.read(item.path)
        if (changed := change(text)) != text:
            loader.systems.of(item).revise(edits, item.path, changed)
