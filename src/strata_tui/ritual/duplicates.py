"""Entries that memory already holds word for word. They are listed, dropped, and never block."""

from __future__ import annotations

from collections.abc import Iterable

from strata_tui.documents.text import fold
from strata_tui.errors import UnreadableError
from strata_tui.model.draft import Entry, Part
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.systems.library import text_of


def already_held(memory: Memory, entries: Iterable[Entry]) -> dict[Entry, Item]:
    """Each note or dead end that would add nothing, with the item that holds it."""
    kinds = {Part.NOTES: Kind.NOTE, Part.DEAD_ENDS: Kind.DEAD_END}
    wanted = [entry for entry in entries if entry.part in kinds]
    by_title: dict[tuple[Kind, str], list[Item]] = {}
    for item in memory.of(*{kinds[entry.part] for entry in wanted}):
        if not item.retired:
            by_title.setdefault((item.kind, fold(item.title)), []).append(item)
    return {
        entry: item
        for entry in wanted
        for item in by_title.get((kinds[entry.part], fold(entry.text)), ())
        if holds(item, entry)
    }


def holds(item: Item, entry: Entry) -> bool:
    """Whether an item has all of an entry's words, in their order."""
    try:
        text = fold(text_of(item))
    except UnreadableError:
        return False
    if entry.part is Part.NOTES:
        return fold(entry.detail("body") or entry.text) in text
    return all(fold(line) in text for name in entry.details for line in entry.listed(name))
