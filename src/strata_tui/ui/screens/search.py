"""Search as you type, over every system."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.errors import StrataError
from strata_tui.host.unix import release_freed_memory
from strata_tui.search.hits import SearchHit
from strata_tui.search.searcher import Searcher
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.pages.items import item_page
from strata_tui.ui.pages.page import Page, message_page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing

_HOW = "Type to search. Narrow with tag:, category:, project:, kind: or since:30d."


class SearchScreen(Listing[SearchHit]):
    """The box keeps the focus; the arrows move among the hits, and Enter opens one."""

    BINDINGS = bindings("Search")
    AUTO_FOCUS = "Input"

    def __init__(self, searcher: Searcher, view: View) -> None:
        super().__init__("Search")
        self._searcher, self._view = searcher, view
        self.box = line_box(placeholder="Search")
        self.box.id = "query"
        # The list changes length at every letter.
        self.split.shrinks = False
        self._is_everywhere = self._has_had_hits = False
        self._indexing = ""

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.box
        yield self.split
        yield KeyBar()

    def on_mount(self) -> None:
        shell = shell_of(self)
        self.list.empty, self.list.follower = _HOW, self._follow
        self.list.border_title = "Hits"
        progress = shell.progress_for(self._show_progress)

        def prepare() -> None:
            self._searcher.refresh(progress)
            release_freed_memory()

        shell.jobs.start(self, "index", prepare, lambda _: self._show_progress(0, 0))

    def _show_progress(self, done: int, total: int) -> None:
        self._indexing = f"indexing {done * 100 // total}%" if total else ""
        self._search()

    def on_input_changed(self) -> None:
        self._search()

    def _search(self) -> None:
        typed, is_everywhere = self.box.value, self._is_everywhere

        def work() -> list[SearchHit]:
            hits = self._searcher.search(typed, is_everywhere)
            # One letter is too little to match on, and the hits should not blink out for it.
            head, _, last = typed.rpartition(" ")
            is_begun = head and len(last) == 1 and last.isascii()
            return self._searcher.search(head, is_everywhere) if is_begun and not hits else hits

        shell_of(self).jobs.start(self, "search", work, self._show, self._show_failure)

    def _show_failure(self, error: StrataError) -> None:
        self.list.empty = plain(str(error)).plain
        self.list.show([])

    def _show(self, hits: list[SearchHit]) -> None:
        shell, rows = shell_of(self), []
        for number, hit in enumerate(hits):
            item = hit.item
            about = (
                item.project * self._is_everywhere,
                item.kind,
                short_date(item.date, shell.workspace.today),
            )
            rows.append(
                Row(
                    str(number),
                    _marked(hit.title, hit.title_spans, "bold"),
                    hit,
                    " · ".join(filter(None, about)),
                )
            )
            if hit.snippet and hit.snippet != hit.title:
                rows.append(Row("", partial(_snippet, hit)))
        elsewhere = (
            "" if self._is_everywhere else f" {shell.key('search_all')} searches all projects."
        )
        self.list.empty = f"Nothing found.{elsewhere}" if self.box.value.strip() else _HOW
        self.list.show(rows, "")
        scope = "all projects" if self._is_everywhere else "this project"
        self.summarise(
            " · ".join(filter(None, (self._indexing, count(len(hits), "hit") * bool(hits), scope)))
        )

    def _follow(self) -> None:
        """Redraws as little as it can: this runs at every letter."""
        page = self.page() if self.list.row else message_page("")
        # Once shown, the reader stays, so that the frames do not jump between two letters.
        self._has_had_hits |= self.list.row is not None
        self.split.set_class(not self._has_had_hits, "-nothing")
        if page.key != self.reader.page.key:
            self.reader.show(page)

    def page(self) -> Page:
        hit: SearchHit = self.list.value
        return item_page(shell_of(self).loader, hit.item, self._view.graph, hit.line)

    def on_key(self, event: events.Key) -> None:
        if self.box.has_focus:
            self.list.steer(event)

    def action_open_hit(self) -> None:
        self.on_row_list_opened()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # In the reader, Enter follows a link.
        return action != "open_hit" or not self.reader.has_focus

    def on_row_list_opened(self) -> None:
        if self.list.value:
            self.dismiss(self.list.value)

    def action_search_all(self) -> None:
        self._is_everywhere = not self._is_everywhere
        self._search()


def _marked(text: str, spans: Iterable[tuple[int, int]], style: str) -> Text:
    line = joined((text, style))
    for start, end in spans:
        line.stylize("match", start, end)
    return line


def _snippet(hit: SearchHit, width: int) -> Text:
    """Cut on the left where the match would otherwise lie past the edge."""
    line, (start, end) = _marked(hit.snippet, hit.spans, "muted"), next(iter(hit.spans), (0, 0))
    return (
        joined(("  …", "muted"), line[max(start - width // 3, 0) :])
        if end > width - 4
        else joined("  ", line)
    )
