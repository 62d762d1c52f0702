"""Sessions by day: what was recorded, what is still open, and how each led to the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import chain

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult

from strata_tui.model.draft import Part
from strata_tui.model.item import Item, SessionInfo
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.pages.drafts import SessionPages
from strata_tui.ui.pages.items import item_page
from strata_tui.ui.pages.page import Page, blank, bullet
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import Bar, KeyBar
from strata_tui.ui.widgets.reader import Reader
from strata_tui.ui.widgets.rows import Row, caption
from strata_tui.ui.widgets.split import Listing
from strata_tui.ui.wizard.goals import Goals
from strata_tui.ui.wizard.screen import open_wizard

_LEVELS = "▁▂▃▄▅▆▇█"


class TimelineScreen(Listing[None]):
    """Enter on an open session closes it."""

    DEFAULT_CLASSES = "-list-first"

    def __init__(self, view: View) -> None:
        super().__init__("Timeline")
        self._view, self._activity = view, Bar()
        self._backlog = view.overview.backlog
        self._recorded: Sequence[Item] = ()
        self._pages = SessionPages(self, self.split.follow)
        self._goals = Goals(self, self.list.repaint)

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self._activity
        yield self.split
        yield KeyBar()

    def on_mount(self) -> None:
        self.list.empty = "No sessions yet. They appear here as you work with Claude Code."
        self.keep_fresh(self._view, self._show)

    def _show(self, view: View) -> None:
        self._view, self._backlog = view, view.overview.backlog
        self._recorded = view.overview.memory.sessions()
        self.list.show(list(self._rows()))
        closed, waiting = len(self._recorded), len(self._backlog.unclosed)
        self.summarise(f"● {closed} closed · ○ {waiting} not closed", f"● {closed} · ○ {waiting}")
        self._activity.show(*(self._chart(days) for days in (90, 60, 28, 14)))

    def _rows(self) -> Iterator[Row]:
        by_day: dict[date, list[Row]] = {}
        for each in self._backlog.unclosed:
            when = f"{each.session.last_active:%H:%M}"
            if each.worktree and each.worktree != shell_of(self).workspace.project.root:
                when = each.worktree.name
            row = Row(each.id, partial(self._open_text, each), each, when)
            by_day.setdefault(each.day, []).append(row)
        for item in self._recorded:
            text = joined(
                ("● ", "good"), plain(item.title), "  ", plain(item.value(Part.GOAL), "muted")
            )
            by_day.setdefault(item.date or date.min, []).append(Row(item.key, text, item))
        for day in sorted(by_day, reverse=True):
            yield caption("Undated" if day == date.min else f"{day:%a} {day.day} {day:%b %Y}")
            yield from by_day[day]

    def _open_text(self, unclosed: Unclosed, width: int) -> Text:
        return joined(("○ ", "warning"), plain(self._goals.of(unclosed)))

    def _chart(self, days: int) -> tuple[Text, Text]:
        """One cell a day, as high as its sessions are many, up to the latest day with any."""
        active = Counter(session.last_active.date() for session in self._backlog.all)
        active |= Counter(item.date for item in self._recorded if item.date)
        if not active:
            return Text(), Text()
        open_days, last, most = (
            {u.day for u in self._backlog.unclosed},
            max(active),
            max(active.values()),
        )
        shown = [
            last - timedelta(days=back) for back in reversed(range(min(days, last.toordinal())))
        ]
        cells = [
            (
                _LEVELS[(active[day] * len(_LEVELS) - 1) // most],
                "warning" if day in open_days else "good",
            )
            if active[day]
            else ("·", "muted")
            for day in shown
        ]
        ends = [f"{day.day} {day:%b}" for day in (shown[0], last)]
        return joined((f"{ends[0]} ", "muted"), *cells, (f" {ends[1]}", "muted")), Text()

    def page(self) -> Page:
        value = self.list.value
        if isinstance(value, Unclosed):
            return self._pages.page(value, self._backlog)
        page = item_page(shell_of(self).loader, value, self._view.graph)
        at = self._recorded.index(value)
        before = (
            i for i in self._recorded[at + 1 :] if i.title == value.about(SessionInfo).previous
        )
        after = (
            i for i in reversed(self._recorded[:at]) if i.about(SessionInfo).previous == value.title
        )
        links = [
            bullet(joined((f"{label} ", "muted"), plain(item.title, "link")), mark, item)
            for mark, label, item in (
                ("←", "after", next(before, None)),
                ("→", "led to", next(after, None)),
            )
            if item
        ]
        return replace(
            page, lines=lambda width: chain(links, [blank()] * bool(links), page.lines(width))
        )

    def key_labels(self) -> dict[str, str]:
        is_open = self.list.has_focus and isinstance(self.list.value, Unclosed)
        return {"open": "close it"} if is_open else super().key_labels()

    def on_reader_followed(self, event: Reader.Followed) -> None:
        if isinstance(event.target, Item):
            self.list.show(self.list.rows, event.target.key)

    def on_row_list_opened(self) -> None:
        shell, value = shell_of(self), self.list.value
        if not isinstance(value, Unclosed):
            self.reader.focus()
        elif shell.may_write():
            self.dismiss(None)
            open_wizard(shell, only=value.id)
