"""The frame of a screen that is one list and its reader."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import Bar, KeyBar
from strata_tui.ui.widgets.split import Split

T = TypeVar("T")


class Listing(Screen[T | None], Generic[T]):
    """Subclasses fill `list` and give the page for its cursor."""

    BINDINGS = bindings("Other screens")
    OPENS = "read"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading, self.bar = title, Bar()
        self.split = Split(empty="Reading…")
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
        self._summaries, title = summaries, joined((self._heading, "heading"))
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
