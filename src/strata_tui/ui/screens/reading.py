"""A reader with its trail of links and its keys: on the main screen, or alone over a list."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from textual.app import ComposeResult
from textual.screen import Screen

from strata_tui.errors import StrataError
from strata_tui.model.item import Item
from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.items import file_page, item_page
from strata_tui.ui.pages.link_map import MAP_LINE, MapStop
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.reader import Reader


class ReadingScreen(Screen[None], inherit_bindings=False):
    """Subclasses give the page at which the trail starts."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.reader = view, Reader("reader")
        # The pages that links have led to, and by key their items.
        self._trail: list[Callable[[], Page]] = []
        self._opened: dict[str, Item] = {}

    def first_page(self) -> Page:
        raise NotImplementedError

    def first_value(self) -> object:
        """What that page is of."""
        raise NotImplementedError

    def _read(self) -> None:
        self.reader.show(self._trail[-1]() if self._trail else self.first_page())

    def open_page(self, page: Callable[[], Page]) -> None:
        """Show a page in the reader, from which Esc leads back."""
        self._trail.append(page)
        self._read()
        self.refresh_bindings()

    def _item_page(self, item: Item, line: int = 0) -> Page:
        return item_page(shell_of(self).loader, item, self.view.graph, line, self.view)

    def _open_file(self, path: Path, line: int = 0) -> None:
        loader = shell_of(self).loader
        self.open_page(lambda: file_page(loader, path, self.view.graph, line, self.view))

    def on_reader_followed(self, event: Reader.Followed) -> None:
        if isinstance(event.target, Item):
            self._opened[event.target.key] = event.target
            self.open_page(partial(self._item_page, event.target))
        elif isinstance(event.target, MapStop):
            self._open_file(event.target.path, MAP_LINE)
        else:
            self._open_file(cast(Path, event.target))

    def _item_on_show(self) -> Item | None:
        page, graph = self.reader.page, self.view.graph
        key = page.key.rpartition(":")[0]
        whole = graph.item_at(page.path) if graph and page.path else None
        candidates = (self.first_value(), self._opened.get(key), whole)
        return next((i for i in candidates if isinstance(i, Item) and i.key == key), None)

    def key_labels(self) -> dict[str, str]:
        """The reader's keys that apply to its page."""
        page, item = self.reader.page, self._item_on_show()
        return {
            "edit": "edit" * bool(page.path),
            "show_source": "source" * bool(page.source_lines),
            "copy": "copy",
            "open_origin": "origin" * bool(item and item.recall.origin_session),
        }

    def action_open_origin(self) -> None:
        from strata_tui.ui.browser.blocks import Spot
        from strata_tui.ui.browser.screen import BrowserScreen

        if (item := self._item_on_show()) and item.recall.origin_session:
            spot = Spot(item.recall.origin_session, item.recall.origin_turn)
            self.app.push_screen(BrowserScreen(self.view, spot))
        else:
            shell_of(self).tell("Nothing here names the session that it came from.")

    def action_edit(self) -> None:
        from strata_tui.ui.flows.editor import edit_page

        edit_page(shell_of(self), self.reader.page)

    def action_copy(self) -> None:
        shell, page = shell_of(self), self.reader.page
        try:
            text = page.source() if page.source else self.reader.text
        except StrataError as error:
            shell.complain(str(error))
        else:
            shell.copy_text(text, f"{shell.key('edit')} opens the file.")


class ItemScreen(ReadingScreen):
    """One item, over the screen that found it, so that Esc leads back there."""

    BINDINGS = bindings("The text on show", "Other screens")
    AUTO_FOCUS = "Reader"

    def __init__(self, view: View, item: Item, line: int = 0) -> None:
        super().__init__(view)
        self._item, self._line = item, line

    def compose(self) -> ComposeResult:
        yield self.reader
        yield KeyBar()

    def on_mount(self) -> None:
        shell_of(self).viewed.subscribe(self, self._take)
        self._take(self.view)

    def _take(self, view: View) -> None:
        if view.overview.memory is not self.view.overview.memory:
            same = (i for i in view.overview.memory.everything if i.path == self._item.path)
            self._item = next((i for i in same if i.key == self._item.key), self._item)
        self.view = view
        self._read()
        self.refresh_bindings()

    def first_page(self) -> Page:
        return self._item_page(self._item, self._line)

    def first_value(self) -> object:
        return self._item

    def action_back(self) -> None:
        if self._trail:
            self._trail.pop()
            self._take(self.view)
        else:
            self.dismiss(None)
