"""What the main screen asks of a pane."""

from __future__ import annotations

from typing import ClassVar

from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.model.item import Item
from strata_tui.ui.actions import ACTIONS
from strata_tui.ui.pages.items import item_page
from strata_tui.ui.pages.page import Page, answer, blank, message_page, page_of
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import dotted, joined, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import READING, RowList

_FIRST_KEYS = ("tour", "projects", "new_note", "bury", "close_session", "help")


class Pane(RowList):
    """A list that draws its rows from a View, and gives the reader a page for its cursor."""

    TITLE: ClassVar[str]
    SHORT_TITLE: ClassVar[str]
    # The most of a narrow screen that it takes from the reader under it.
    NARROW_SHARE: ClassVar[float] = 0.55

    def __init__(self, id: str) -> None:
        super().__init__(READING, id)
        self.view = View()
        # Beside its name in the band, and in the narrow layout's strip.
        self.summary, self.badge, self.scope = Text(), "", ""
        # All that it says when it has no rows and one line, if `empty` is too long for that.
        self.hint = ""
        self._frame: tuple[object, ...] = ()
        # What it says when empty takes more or fewer lines at another width.
        self.rewrap = lambda: None if self.rows else self.follower()

    def fit(self, number: int, height: int | None) -> None:
        """Take so many lines, or all that are left. A single line is the title's."""
        is_line = height == 1
        self.styles.height = height or "1fr"
        self.set_class(is_line, "-line")
        note = plain(self.hint or self.empty) if is_line and not self.rows else self.summary
        if (frame := (self.scope, note, is_line)) != self._frame:
            self._frame, note = frame, dotted(plain(self.scope, "accent"), note)
            note.stylize_before("remark")
            title = joined((f"{number} ", "key"), self.TITLE)
            # A single line has no foot, to which a long subtitle could move.
            self.border_title = dotted(title, note) if is_line else title
            self.border_subtitle = "" if is_line else note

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
        if not self.view.overview.memory.complete:
            return message_page("")
        key = shell_of(self).key
        names = ("setup",) * self.view.is_unconnected + _FIRST_KEYS
        lines = (answer(key, n, ACTIONS[n].help) for n in names)
        gap = [blank()] * self.screen.has_class("-wide", "-tall")
        title = "Where to start" if self.view.is_unconnected else "Keys"
        return page_of("start", title, (each for line in lines for each in (line, *gap)))

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        """The keys that matter on this row, the most important first."""
        return {"open": "read"} if self.row and not has_reader else {}

    def date_of(self, item: Item) -> str:
        """An item's date, for the end of its row."""
        return short_date(item.date, shell_of(self).workspace.today)
