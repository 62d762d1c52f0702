"""A list beside its reader, or above it where the terminal is narrow."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Container

from strata_tui.ui.pages.page import Page, message_page
from strata_tui.ui.widgets.reader import Reader
from strata_tui.ui.widgets.rows import RowList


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
        self.reader.show(self.page() if self.list.row else message_page(""))
        self._fit()
        self.screen.refresh_bindings()

    def _fit(self) -> None:
        is_above = self.shrinks and self.screen.has_class("-narrow") and self.reader.display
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
