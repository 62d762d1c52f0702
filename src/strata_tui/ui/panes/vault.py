"""The vault: notes and all else that lasts, as a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.message import Message

from strata_tui.documents.text import count
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.systems.registry import Systems
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.pages.page import Page
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import column, joined, plain, tick
from strata_tui.ui.widgets.rows import Row

if TYPE_CHECKING:
    from strata_tui.ui.flows.notes import NoteFlows

# A first group no longer than this starts unfolded.
_OPEN_AT_START = 30
# Beyond so many items, sorting does not look up the titles that only an index gives.
_MOST_LOOKED_UP = 1_000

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
_FOR_MANY = ("forget_note", "tag_note", "move_note", "merge_note", "supersede_note")
# The key bar takes as many as it has room for.
_ON_AN_ITEM = (
    *("edit", "forget_note", "tick_note", "rename_note", "search"),
    *("merge_note", "move_note", "tag_note", "history", "new_note"),
)


class VaultPane(Pane):
    """A group's row has its name as its value."""

    TITLE, SHORT_TITLE = "Vault", "Vault"
    BINDINGS = bindings("Vault", "Notes")

    @dataclass
    class MapAsked(Message):
        """The person wants to walk a note's links."""

        path: Path

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.grouping = GROUPINGS[0]
        # The one whose folder is on show, if the person has chosen one.
        self.client = ""
        self._groups: dict[str, list[Item]] = {}
        self._unfolded: set[str] = set()
        self._ticked: set[Path] = set()

    def fill(self) -> None:
        memory, shell = self.view.overview.memory, shell_of(self)
        if not memory.complete:
            return
        is_first, earlier = not self._groups, self._groups
        self.client = self.client if self.client in memory.clients else ""
        if self.client:
            memory = Memory(tuple(memory.clients[self.client]))
        self._groups = grouped(memory, shell.loader.systems, self.grouping, self.view.graph)
        for name, items in list(self._groups.items())[: int(is_first)]:
            self._unfolded |= {name} if len(items) <= _OPEN_AT_START else set()
        self._ticked &= {note.path for note in self._notes_in(*self._groups)}
        self.empty = (
            "Nothing yet. Claude's own notes, CLAUDE.md and the notes from your closes appear "
            f"here. Press {shell.key('new_note')} to write one."
        )
        self.hint = f"{shell.key('new_note')} writes a note"
        self._lay_out(self._renamed_row(earlier))

    def _renamed_row(self, earlier: dict[str, list[Item]]) -> str | None:
        """If the note under the cursor went as one other came, the cursor goes with it."""
        held, shown = self.value, [name for name in self._groups if name in self._unfolded]
        if not isinstance(held, Item) or any(n.path == held.path for n in self._notes_in(*shown)):
            return None
        known = {item.path for items in earlier.values() for item in items}
        new = {
            i.path: f"{g}/{i.key}"
            for g in shown
            for i in self._groups[g]
            if i.path not in known and not i.retired
        }
        return new.popitem()[1] if len(new) == 1 else None

    def _total(self) -> str:
        if self.client:
            return f"{self.client} only"
        if self.grouping != "tag":
            archived = len(self._groups.get(_ARCHIVED, ()))
            live = count(sum(map(len, self._groups.values())) - archived, "item")
            return live + f", {archived:,} archived" * bool(archived) + f" · by {self.grouping}"
        # An item is under each of its tags, so here the groups add up to more.
        items = {id(item) for group in self._groups.values() for item in group}
        return f"{count(len(items), 'item')}, under each tag"

    def _summarise(self) -> None:
        ticked = f"{len(self._ticked):,} ticked" if self._ticked else ""
        self.summary = plain(ticked, "accent") or plain(self._total() if self._groups else "")

    def _lay_out(self, cursor_key: str | None = None) -> None:
        self._summarise()
        rows = []
        for name, items in self._groups.items():
            is_open = name in self._unfolded
            text = joined(("▾ " if is_open else "▸ ", "accent"), plain(name, "bold" * is_open))
            rows.append(Row(f"group {name}", text, name, f"{len(items):,}"))
            if is_open:
                rows += [Row(f"{name}/{i.key}", partial(self._item_text, i), i) for i in items]
        self.show(rows, cursor_key)

    def _item_text(self, item: Item, width: int) -> Text:
        day = f"  {self.date_of(item)}" if width > 24 else ""
        is_ticked = item.kind is Kind.NOTE and item.path in self._ticked
        mark = joined("  ", tick(True)) if is_ticked else ("  │ ", "rule")
        text = joined(mark, plain(title_of(item, self.view.graph), "gone" if item.retired else ""))
        return joined(column(text, width - len(day)), (day, "muted"))

    def page(self) -> Page:
        if not isinstance(self.value, str):
            return super().page()
        from strata_tui.ui.pages.groups import digest_page

        today = shell_of(self).workspace.today
        return digest_page(self.value, self._groups[self.value], self.view.graph, today)

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        if self._ticked:
            return labels("tick_note", *_FOR_MANY)
        if isinstance(self.value, Item):
            return super().key_labels(has_reader) | labels(*_ON_AN_ITEM)
        folds = "fold" if self.value in self._unfolded else "unfold"
        return {"open": folds * bool(self.row), **labels("new_note", "regroup"), "tick_note": ""}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_note = isinstance(self.value, Item) and self.value.kind is Kind.NOTE
        if action == "tick_note":
            members = self._groups.get(self.value, ()) if isinstance(self.value, str) else ()
            return is_note or any(item.kind is Kind.NOTE for item in members)
        if action == "choose_client":
            return bool(self.view.overview.memory.clients)
        if action == "untick_notes":
            return bool(self._ticked)
        if action == "rename_note":
            return len(self._ticked) == 1 if self._ticked else is_note
        if action in _FOR_MANY:
            return is_note or bool(self._ticked)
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
        elif isinstance(self.value, Item) and self.value.kind is Kind.NOTE:
            self.pin()
            self.post_message(self.MapAsked(self.value.path))

    def action_left(self) -> None:
        above = (row.value for row in reversed(self.rows[: self.cursor + 1]))
        if name := next((value for value in above if isinstance(value, str)), None):
            self._unfolded.discard(name)
            self._lay_out(f"group {name}")

    def action_regroup(self) -> None:
        self.grouping = GROUPINGS[(GROUPINGS.index(self.grouping) + 1) % len(GROUPINGS)]
        self.fill()
        self.move_to(0)

    def action_choose_client(self) -> None:
        from strata_tui.ui.dialogs.picker import Picker

        clients = self.view.overview.memory.clients
        rows = [
            (Row(f"client {name}", plain(name), name, f"{len(items):,}"), name)
            for name, items in clients.items()
        ]
        rows.insert(
            0 if self.client else len(rows), (Row("all", plain("Everything"), ""), "everything all")
        )

        def chosen(name: str | None) -> None:
            if name is not None:
                self.client = name
                self.fill()
                self._unfolded |= set(self._groups) if name else set()
                self._lay_out("")

        self.app.push_screen(Picker[str]("Which client?", rows), chosen)

    def _notes_in(self, *groups: str) -> list[Item]:
        items = (item for name in groups for item in self._groups[name])
        return list(dict.fromkeys(item for item in items if item.kind is Kind.NOTE))

    def action_tick_note(self) -> None:
        is_group = isinstance(self.value, str)
        paths = {note.path for note in (self._notes_in(self.value) if is_group else [self.value])}
        self.pin()
        self._tick(self._ticked - paths if paths <= self._ticked else self._ticked | paths)
        if not is_group:
            self.action_down()

    def action_untick_notes(self) -> None:
        self._tick(set())

    def _tick(self, paths: set[Path]) -> None:
        self._ticked = paths
        self._summarise()
        self.repaint()
        self.follower()

    def _curate(self, flow: Callable[[NoteFlows], None]) -> None:
        from strata_tui.ui.flows.notes import NoteFlows

        ticked = [note for note in self._notes_in(*self._groups) if note.path in self._ticked]
        if (shell := shell_of(self)).may_write():
            self.pin()
            flow(NoteFlows(shell, self.view, ticked or [self.value], self.action_untick_notes))

    def action_forget_note(self) -> None:
        self._curate(lambda flows: flows.forget())

    def action_rename_note(self) -> None:
        self._curate(lambda flows: flows.rename())

    def action_tag_note(self) -> None:
        self._curate(lambda flows: flows.tag())

    def action_move_note(self) -> None:
        self._curate(lambda flows: flows.move())

    def action_merge_note(self) -> None:
        self._curate(lambda flows: flows.merge())

    def action_supersede_note(self) -> None:
        self._curate(lambda flows: flows.supersede())


def grouped(
    memory: Memory, systems: Systems, by: str, graph: LinkGraph | None = None
) -> dict[str, list[Item]]:
    """Each group's items, by date and then by title. By project, the other projects show too."""
    items = memory.everything if by == "project" else memory.items
    groups: dict[str, list[Item]] = {}
    graph = graph if len(items) <= _MOST_LOOKED_UP else None

    def place(item: Item) -> tuple[int, str]:
        title = title_of(item, graph).casefold() if item.kind is Kind.NOTE else ""
        return -(item.date or date.min).toordinal(), title

    for item in sorted(items, key=place):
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
