"""A list beside its reader, or above it where the terminal is narrow; and a screen of that."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widget import Widget

from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import Page, message_page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import Bar, KeyBar
from strata_tui.ui.widgets.reader import Reader
from strata_tui.ui.widgets.rows import READING, RowList

T = TypeVar("T")
# The most that a list of the class `-stacked` may have, and stay over its reader.
FEW_ROWS = 8


class Split(Container):
    """The reader follows the cursor. Subclasses give the page for a row."""

    # Whether a short list hands the rows that it does not need to the reader under it.
    shrinks = True

    def __init__(self, title: str = "", empty: str = "") -> None:
        super().__init__()
        self.list, self.reader = RowList(empty), Reader()
        self.list.border_title, self.list.follower = title, self.follow

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.reader

    def page(self) -> Page:
        """The page for the row under the cursor."""
        return message_page("")

    def follow(self) -> None:
        """Show the page of the row under the cursor."""
        if self.list.row is None and self.reader.has_focus:
            self.list.focus()
        self.set_class(self.list.row is None, "-nothing")
        # It never goes back, or it would jump while the rows are being answered.
        if self.has_class("-stacked") and sum(bool(row.key) for row in self.list.rows) > FEW_ROWS:
            self.remove_class("-stacked")
            self.screen.remove_class("-sheet")
        self.reader.show(self.page() if self.list.row else message_page(""))
        self._fit()
        self.screen.refresh_bindings()

    def _fit(self) -> None:
        is_stacked = self.has_class("-stacked") or self.screen.has_class("-narrow")
        is_above = self.shrinks and is_stacked and self.reader.display
        is_fitted = is_above and self.list.row
        self.list.styles.max_height = len(self.list.rows) + 2 if is_fitted else None

    def on_resize(self) -> None:
        self._fit()

    def on_descendant_focus(self) -> None:
        self.set_class(self.reader.has_focus, "-reading")
        self._fit()

    def on_row_list_reader_scrolled(self, event: RowList.ReaderScrolled) -> None:
        event.stop()
        self.reader.scroll_by_lines(event.lines)


def sheet(split: Split, *heads: Widget) -> Widget:
    """All of a screen of the class `-sheet`, which is small and floats while its list is short."""
    return Container(*heads, split.add_class("-stacked"), KeyBar(), id="sheet")


class Listing(Screen[T | None], Generic[T]):
    """Subclasses fill `list` and give the page for its cursor."""

    BINDINGS = bindings("Other screens")
    OPENS = "read"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading, self.bar = title, Bar()
        self.split = Split(empty=READING)
        self.split.page = self.page  # type: ignore[method-assign]
        self.list, self.reader = self.split.list, self.split.reader
        self._summaries: tuple[str, ...] = ()
        self.summarise("")

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.split
        yield KeyBar()

    def keep_fresh(self, view: View, load: Callable[[View], object]) -> None:
        """Call `load` now, and again whenever memory or the sessions have been read anew."""

        def take(newer: View) -> None:
            nonlocal view
            earlier, view = view, newer
            if newer.overview is not earlier.overview:
                # A row that arrives on top must not take the place of the one being answered.
                if self.list.row:
                    self.list.pin()
                load(newer)

        shell_of(self).viewed.subscribe(self, take)
        load(view)

    def summarise(self, *summaries: str) -> None:
        """Say something beside the title, in the longest form that fits."""
        if summaries == self._summaries:
            return
        self._summaries, title = summaries, plain(self._heading, "heading")
        self.bar.show(*((title, plain(summary, "muted")) for summary in summaries), (title, Text()))

    def page(self) -> Page:
        """The page for the row under the cursor."""
        raise NotImplementedError

    def key_labels(self) -> dict[str, str]:
        """What Enter does here, for the key bar."""
        return {"open": self.OPENS} if self.list.row and self.list.has_focus else {}

    def action_back(self) -> None:
        if self.reader.has_focus:
            self.list.focus()
        else:
            self.dismiss(None)
