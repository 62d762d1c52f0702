"""What the main screen asks of a pane."""

from __future__ import annotations

from typing import ClassVar

from strata_tui.documents.dates import short_date
from strata_tui.model.item import Item
from strata_tui.ui.pages.items import item_page
from strata_tui.ui.pages.page import Page, message_page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import RowList


class Pane(RowList):
    """A list that draws its rows from a View, and gives the reader a page for its cursor."""

    TITLE: ClassVar[str]
    SHORT_TITLE: ClassVar[str]

    def __init__(self, id: str) -> None:
        super().__init__("Reading…", id)
        self.view = View()
        # Beside its name in the border, and in the narrow layout's strip.
        self.summary = self.badge = ""

    def take(self, view: View) -> None:
        """Show a newer View."""
        earlier, self.view = self.view, view
        if self.is_affected(earlier):
            self.fill()

    def is_affected(self, earlier: View) -> bool:
        """Whether the rows could differ."""
        return earlier.overview.memory is not self.view.overview.memory

    def fill(self) -> None:
        """Make the rows."""
        raise NotImplementedError

    def page(self) -> Page:
        """The page for the row under the cursor."""
        if isinstance(self.value, Item):
            return item_page(shell_of(self).loader, self.value, self.view.graph, view=self.view)
        return message_page("")

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        """Labels for keys whose meaning depends on the row."""
        return {"open": "read"} if self.row and not has_reader else {}

    def date_of(self, item: Item) -> str:
        """An item's date, for the end of its row."""
        return short_date(item.date, shell_of(self).workspace.today)
