"""The vault: notes and all else that lasts, as a tree."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from functools import partial

from rich.text import Text

from strata_tui.documents.text import count
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.systems.registry import Systems
from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import Page, bullet, group_page
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.rows import Row

# A first group no longer than this starts unfolded.
_OPEN_AT_START = 12
_MOST_LISTED = 60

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


class VaultPane(Pane):
    """A group's row has its name as its value."""

    TITLE, SHORT_TITLE = "Vault", "Vault"
    BINDINGS = bindings("Vault")

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.grouping = GROUPINGS[0]
        self._groups: dict[str, list[Item]] = {}
        self._unfolded: set[str] = set()

    def fill(self) -> None:
        memory, shell = self.view.overview.memory, shell_of(self)
        if not memory.complete:
            return
        is_first = not self._groups
        self._groups = grouped(memory, shell.loader.systems, self.grouping)
        for name, items in list(self._groups.items())[: int(is_first)]:
            self._unfolded |= {name} if len(items) <= _OPEN_AT_START else set()
        self.summary = self._total() if self._groups else ""
        self.empty = (
            "Nothing yet. Claude's own notes, CLAUDE.md and the notes from your closes appear "
            f"here. Press {shell.key('new_note')} to write one."
        )
        self._lay_out()

    def _total(self) -> str:
        if self.grouping != "tag":
            return f"{count(sum(map(len, self._groups.values())), 'item')} · by {self.grouping}"
        # An item is under each of its tags, so here the groups add up to more.
        items = {id(item) for group in self._groups.values() for item in group}
        return f"{count(len(items), 'item')}, under each tag"

    def _lay_out(self, cursor_key: str | None = None) -> None:
        rows = []
        for name, items in self._groups.items():
            is_open = name in self._unfolded
            text = joined(("▾ " if is_open else "▸ ", "accent"), plain(name, "bold"))
            rows.append(Row(f"group {name}", text, name, f"{len(items):,}"))
            if is_open:
                rows += [Row(f"{name}/{i.key}", partial(self._item_text, i), i) for i in items]
        self.show(rows, cursor_key)

    def _item_text(self, item: Item, width: int) -> Text:
        day = f" {self.date_of(item)}" if width > 24 else ""
        text = joined("   ", plain(item.title, "gone" if item.retired else ""))
        text.truncate(max(width - len(day), 1), overflow="ellipsis", pad=True)
        return joined(text, (day, "muted"))

    def page(self) -> Page:
        if not isinstance(self.value, str):
            return super().page()
        items = self._groups[self.value]
        lines = [
            bullet(joined(plain(item.title), "  ", (self.date_of(item), "muted")), target=item)
            for item in items[:_MOST_LISTED]
        ]
        return group_page(f"group {self.value}", self.value, lines, len(items))

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        if isinstance(self.value, str):
            return {"open": "fold" if self.value in self._unfolded else "unfold"}
        return super().key_labels(has_reader)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # One grouping can be empty where the others are not.
        return action != "regroup" or bool(self.rows) or self.grouping != GROUPINGS[0]

    def action_open(self) -> None:
        if isinstance(self.value, str):
            self._unfolded ^= {self.value}
            self._lay_out(f"group {self.value}")
        else:
            super().action_open()

    def action_right(self) -> None:
        if isinstance(self.value, str) and self.value not in self._unfolded:
            self.action_open()

    def action_left(self) -> None:
        above = (row.value for row in reversed(self.rows[: self.cursor + 1]))
        if name := next((value for value in above if isinstance(value, str)), None):
            self._unfolded.discard(name)
            self._lay_out(f"group {name}")

    def action_regroup(self) -> None:
        self.grouping = GROUPINGS[(GROUPINGS.index(self.grouping) + 1) % len(GROUPINGS)]
        self.fill()
        self.move_to(0)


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
