"""The four ways to group the vault."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.systems.registry import Systems

GROUPINGS = ("category", "tag", "project", "system")
# After the notes, in this order.
_SHELVES = {
    Kind.RULE: "Instructions and rules",
    Kind.FACT: "Facts",
    Kind.TASK: "Backlog",
    Kind.PROFILE: "Profile",
    Kind.JOURNAL: "Journal",
    Kind.SESSION: "Sessions",
    Kind.CAPTURE: "Captured turns",
    Kind.INDEX: "Indexes",
    Kind.TEXT: "Other files",
}
_ARCHIVED, _UNTAGGED = "Archived", "Untagged"


def grouped(memory: Memory, systems: Systems, by: str) -> dict[str, list[Item]]:
    """Each group's items, newest first. Grouping by project shows the other projects too."""
    items = memory.everything if by == "project" else memory.items
    groups: dict[str, list[Item]] = {}
    for item in sorted(items, key=lambda item: item.date or date.min, reverse=True):
        if item.kind is Kind.NOTE or item.kind in _SHELVES:
            for name in _groups_of(item, systems, by):
                groups.setdefault(name, []).append(item)
    first = [system.group for system in systems]
    last = [*_SHELVES.values(), _UNTAGGED, _ARCHIVED]

    def order(name: str) -> tuple[int, str]:
        return (
            -1 if name in first else last.index(name) + 1 if name in last else 0
        ), name.casefold()

    return {name: groups[name] for name in sorted(groups, key=order)}


def _groups_of(item: Item, systems: Systems, by: str) -> Iterable[str]:
    if by == "tag":
        return [f"#{tag}" for tag in item.tags] or [_UNTAGGED] * (item.kind is Kind.NOTE)
    if by == "project":
        return [item.project or "All projects"]
    if by == "system":
        return [systems.of(item).label]
    if agent := item.origin.subagent:
        return [f"Subagent {agent}"]
    if group := item.origin.group:
        return [group]
    if item.kind is not Kind.NOTE:
        return [_SHELVES[item.kind]]
    category = f"{item.category.capitalize()}s" if item.category else "Notes"
    return [_ARCHIVED if item.retired else systems.of(item).group or category]
