"""A dead end that is written down twice is over as soon as either entry says so.

A hand-made log is never written, so the graveyard holds the revivals and triggers of its entries.
"""

from __future__ import annotations

from itertools import permutations

from msgspec.structs import replace

from strata_tui.model.item import DeadEndInfo, Item, Kind
from strata_tui.systems.graveyard import REVIVED, Graveyard, amended
from strata_tui.systems.reopened import opens_with_mark, subject_of

# Of more entries on one subject, only the last are compared.
_MOST_TWINS = 20


def with_revivals(items: list[Item]) -> list[Item]:
    """The items, with each dead end retired that another entry takes back."""
    dead_ends = [item for item in items if item.kind is Kind.DEAD_END]
    if not any(item.retired for item in dead_ends):
        return items
    twins: dict[str, list[Item]] = {}
    for item in dead_ends:
        twins.setdefault(subject_of(item.title), []).append(item)
    changed: dict[Item, Item] = {}
    folded: set[Item] = set()
    for same in twins.values():
        for over, item in permutations(same[-_MOST_TWINS:], 2):
            if over.retired and not item.retired and _takes_back(over, item):
                info = amended(item.about(DeadEndInfo), over.about(DeadEndInfo))
                changed[item] = replace(item, retired=True, info=info)
                if over.system != item.system and over.title.startswith(REVIVED):
                    folded.add(over)
    return [changed.get(item, item) for item in items if item not in folded]


def _takes_back(over: Item, item: Item) -> bool:
    if over.path == item.path:
        if over.date and item.date and over.date != item.date:
            return opens_with_mark(over.title) and over.date > item.date
        return opens_with_mark(over.title) and over.line > item.line
    if (over.system == Graveyard.name) == (item.system == Graveyard.name):
        return False
    if over.system == Graveyard.name:
        return bool(over.about(DeadEndInfo).revived)
    # The graveyard's is a copy, made to hold a trigger, if it gives no reason of its own.
    return over.about(DeadEndInfo).why.startswith(item.about(DeadEndInfo).why)
