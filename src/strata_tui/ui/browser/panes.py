"""The browser's panes: the list, and a conversation or a page of memory."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widget import Widget

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.sessions.catalog import ListedSession
from strata_tui.ui.browser.blocks import Block, Spot, place_of
from strata_tui.ui.browser.conversation import ConversationPane
from strata_tui.ui.browser.finding import Finder
from strata_tui.ui.browser.pages import head_of, with_chain
from strata_tui.ui.browser.readings import Readings
from strata_tui.ui.browser.rows import SessionRows
from strata_tui.ui.browser.shelf import Shelf
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.pages.hits import pattern_of
from strata_tui.ui.pages.items import file_page, item_page
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import WIDE_FROM, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import Bar, KeyBar
from strata_tui.ui.widgets.notice import Notice
from strata_tui.ui.widgets.reader import Reader
from strata_tui.ui.widgets.rows import READING, RowList

# With fewer rows, a narrow screen has no room for the conversation under the list.
_STACKED_FROM = 36


class BrowserPanes(Screen[None]):
    """Lays the panes out, and keeps the conversation on the list's cursor."""

    AUTO_FOCUS = None

    def __init__(self, loader: MemoryLoader, view: View, spot: Spot | None) -> None:
        super().__init__()
        self.loader, self.view, self.shelf = loader, view, Shelf()
        self.bar, self.chart, self.notice = Bar(), Bar(), Notice()
        self.list, self.conversation, self.reader = (
            RowList(READING),
            ConversationPane(),
            Reader(),
        )
        self.box, self.finder = (
            line_box(placeholder="Find in this conversation"),
            Finder(self.conversation),
        )
        self.box.id, self.box.display = "query", False
        self.rows = SessionRows(self, self.redraw)
        self.readings = Readings(self, loader.workspace, self._show_conversation)
        # Where to go, until the conversation has been read that far.
        self.spot = spot
        # The pages that links have led to.
        self.trail: list[Item | Path] = []
        self.is_reading = spot is not None
        self._shown_id = ""

    def compose(self) -> ComposeResult:
        self.list.follower, self.conversation.follower = self._follow, self._follow_conversation
        self._arrange()
        yield self.bar
        yield self.chart
        yield Container(self.list, self.conversation, self.reader, id="body")
        yield self.box
        yield self.notice
        yield KeyBar()

    @property
    def listed(self) -> ListedSession | None:
        """The conversation under the list's cursor."""
        return self.list.value if isinstance(self.list.value, ListedSession) else None

    @property
    def _right(self) -> Widget:
        return self.reader if self.trail or isinstance(self.list.value, Item) else self.conversation

    def go(self, is_reading: bool) -> None:
        """Move the focus to the list, or to what is beside it."""
        self.is_reading = is_reading
        self._arrange()
        self.set_focus(self._right if is_reading else self.list)
        self.refresh_bindings()

    def _arrange(self) -> None:
        width, height = self.app.size
        is_wide, is_reading = width >= WIDE_FROM, self.is_reading
        has_room = bool(self.list.row) and (is_wide or height >= _STACKED_FROM)
        self.list.display = self.chart.display = is_wide or not is_reading
        for pane in (self.conversation, self.reader):
            pane.display = pane is self._right and (is_reading or has_room)
        # The offer to keep sessions goes with the list.
        self.notice.set_class(self.shelf.could_keep and not self.list.display, "-aside")
        self.set_class(not (is_reading or has_room), "-alone")

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self) -> None:
        """The mouse moves the focus too."""
        self.box.display = self.focused is self.box
        if self.focused and self.is_reading == (self.focused is self.list):
            self.go(not self.is_reading)

    def redraw(self) -> None:
        """After a change in what the rows and the head say."""
        self.list.repaint()
        self._show_conversation()

    def _follow(self) -> None:
        key = self.list.row.key if self.list.row else ""
        if key != self._shown_id:
            self._shown_id, self.trail = key, []
            self.readings.want(None)
            self.conversation.clear()
            self.finder.find("")
            if self.spot and not (self.listed and self.spot.session in self.listed.ids):
                self.spot = None
        self.readings.want(self.listed)
        self._show_conversation()
        self.show_page()

    def show_page(self) -> None:
        """The last page that a link led to, or else the record under the cursor."""
        if self._right is self.reader:
            self.reader.show(self._page(self.trail[-1] if self.trail else self.list.value))
        self._arrange()
        if self.is_reading and self.focused is not self.box:
            self.go(bool(self.list.row))
        self.refresh_bindings()

    def _page(self, target: Item | Path) -> Page:
        if isinstance(target, Path):
            return file_page(self.loader, target, self.view.graph)
        return with_chain(
            item_page(self.loader, target, self.view.graph), target, self.shelf.records
        )

    def _show_conversation(self) -> None:
        listed, reading = self.listed, self.readings.shown
        if not (listed and reading):
            return
        self.conversation.border_title = plain(self.rows.names.of(listed)[0])
        memory, is_narrow = self.shelf.memory_of(listed), self.app.size.width < WIDE_FROM
        head = list(head_of(listed, self.rows, memory, reading, is_narrow))
        is_more = reading.blocks is not self.conversation.blocks
        self.conversation.show(head, reading.blocks)
        if self.spot and (is_more or reading.text.is_complete):
            self._go_to(self.spot, reading.blocks, reading.text.is_complete)
        self.finder.catch_up()

    def _go_to(self, spot: Spot, blocks: Sequence[Block], is_complete: bool) -> None:
        has_place = bool(spot.turn or spot.uuid)
        place = place_of(spot, blocks, is_complete) if has_place else None
        if place is None and has_place and not is_complete:
            return
        self.spot = None
        if spot.words:
            self.conversation.mark(pattern_of(spot.words))
        if place is not None:
            self.conversation.leap_to(place)
        elif spot.turn:
            shell_of(self).tell(f"It has no turn {spot.turn}.")

    def _follow_conversation(self) -> None:
        pane, reading = self.conversation, self.readings.shown
        if not reading:
            pane.border_subtitle = Text()
            return
        is_complete, block = reading.text.is_complete, pane.block
        last = pane.blocks[-1].turn if pane.blocks else 0
        # A later transcript may count its turns afresh.
        has_total = is_complete and block is not None and block.turn <= last
        turn = f"turn {block.turn}{f'/{last}' * has_total}" if block and block.turn else ""
        coming = (
            f"reading on to turn {self.spot.turn}…" if self.spot and self.spot.turn else "reading…"
        )
        parts = (
            "selecting" * (pane.selected_from is not None),
            self.finder.summary,
            turn,
            coming * (not is_complete),
        )
        pane.border_subtitle = plain(" · ".join(filter(None, parts)))
        if block and pane.cursor + block.holds == len(pane.blocks) - 1:
            self.readings.want(self.listed, is_at_end=True)
        self.refresh_bindings()

    def on_row_list_opened(self) -> None:
        self.go(True)

    def on_row_list_reader_scrolled(self, event: RowList.ReaderScrolled) -> None:
        pane = self.reader if self._right is self.reader else self.conversation
        if pane.display:
            pane.scroll_by_lines(event.lines)

    def on_reader_followed(self, event: Reader.Followed) -> None:
        self.trail.append(event.target)
        self.is_reading = True
        self.show_page()
