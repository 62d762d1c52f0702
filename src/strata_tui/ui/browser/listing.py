"""Keeping the browser's list current with the sessions, memory and the index."""

from __future__ import annotations

from collections import Counter

from rich.text import Text

from strata_tui.documents.text import count
from strata_tui.errors import StrataError
from strata_tui.search.turn_index import TurnIndex
from strata_tui.sessions.live import live_sessions
from strata_tui.sessions.size_limit import announce_excess
from strata_tui.ui.browser.blocks import Spot
from strata_tui.ui.browser.panes import BrowserPanes
from strata_tui.ui.browser.rows import activity_chart
from strata_tui.ui.browser.shelf import Shelf, read_shelf
from strata_tui.ui.flows.keeping import offer_line
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import plain, spaced
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import aired

_NO_SESSIONS = "No sessions yet. They appear here as you work with Claude Code or Codex."


class BrowserListing(BrowserPanes):
    """The sessions of the project on show, or of the one whose `index` is given."""

    def __init__(self, view: View, spot: Spot | None, index: TurnIndex | None) -> None:
        own = shell_of(self).indexing.searcher.turns
        self._index = index or own
        self.is_own = self._index is own
        super().__init__(self._index.loader, view if self.is_own else View(), spot)
        # The file whose sessions are listed, and those.
        self.file, self._editors = "", set[str]()
        self._is_loaded = self._is_keeping = False

    def on_mount(self) -> None:
        shell = shell_of(self)
        if self.is_own:
            self.rows.live = {each.id: each for each in self.view.live}
            shell.viewed.subscribe(self, self._take)
        shell.indexing.changed.subscribe(self, lambda _: self._indexed())
        self._summarise()
        self.go(self.is_reading)
        self.load()

    def on_unmount(self) -> None:
        self.readings.want(None)

    def _take(self, view: View) -> None:
        earlier, self.view = self.view, view
        if view.live != earlier.live:
            self.rows.live = {each.id: each for each in view.live}
            self.redraw()
        if view.overview is not earlier.overview:
            self.load()

    def load(self) -> None:
        """List the sessions again."""
        loader, memory = self.loader, self.view.overview.memory

        def work() -> Shelf:
            shelf = read_shelf(loader, memory if self.is_own else loader.load())
            if not self.is_own:
                sessions = [each.session for each in shelf.conversations]
                self.rows.live = {s.id: s for s in live_sessions(loader.workspace, sessions)}
            return shelf

        shell_of(self).jobs.start(self, "shelf", work, self._loaded, self._failed)

    def _failed(self, error: StrataError) -> None:
        self.list.empty = plain(str(error)).plain
        self.list.show([])

    def _loaded(self, shelf: Shelf) -> None:
        shell, is_first = shell_of(self), not self._is_loaded
        self.shelf, self._is_loaded = shelf, True
        shell.complain_once(*shelf.problems)
        wanted = shelf.holding(self.spot.session) if self.spot and is_first else None
        if self.spot and is_first and not wanted:
            shell.tell(
                f"Session {self.spot.session[:8]} was deleted or forgotten, or ran elsewhere."
            )
            if self.is_current:
                self.dismiss(None)
                return
        self._fill(wanted.id if wanted else None)
        self.chart.show(*((activity_chart(shelf, days), Text()) for days in (140, 100, 64, 33, 14)))
        self._ask_index()
        if is_first and self.is_own:
            shell.indexing.refresh()
        if shelf.could_keep and self.is_own:
            self.notice.say(offer_line(shell))
        elif self.is_own:
            shell.jobs.start(
                self, "excess", lambda: announce_excess(self.loader.workspace), self.notice.say
            )

    def _fill(self, cursor_key: str | None = None) -> None:
        shelf, file = self.shelf, self.file
        listed = [each for each in shelf.conversations if not file or each.ids & self._editors]
        is_early = shell_of(self).indexing.is_busy
        none = f"No session {'indexed so far ' * is_early}changed {plain(file).plain}."
        self.list.empty = none if file else _NO_SESSIONS
        self.list.border_title = plain(f"Changed {file}" if file else "By day")
        # A row that arrives on top must not take the place of the one being read.
        if self.list.row:
            self.list.pin()
        rows = list(self.rows.by_day(listed, () if file else shelf.lone_records))
        self.list.show(aired(rows) if self.has_class("-wide", "-tall") else rows, cursor_key)
        self._summarise()

    def _summarise(self) -> None:
        shelf, status = self.shelf, shell_of(self).indexing.status
        name = "" if self.is_own else self.loader.workspace.project.name
        title = spaced(plain("Sessions", "heading"), plain(name, "bold"))
        states = Counter(each.state for each in shelf.conversations)
        counts = [("✓", states["closed"] + len(shelf.lone_records), "closed")]
        counts += [("◇", states["harvested"], "harvested")] * bool(states["harvested"])
        counts += [("○", states["open"], "not closed")]
        skipped = f" · {states['skipped']} skipped" * bool(states["skipped"])
        forms = [
            " · ".join(f"{mark} {number} {state}" for mark, number, state in counts) + skipped,
            " · ".join(f"{mark} {number}" for mark, number, _ in counts),
        ]
        has_news = self._is_loaded and bool(status or self.file or self.list.rows)
        if self.file:
            forms = [count(sum(bool(row.key) for row in self.list.rows), "session")]
        if status:
            status = status.replace("indexing", "keeping") if self._is_keeping else status
            forms = [*(f"{status} · {form}" for form in forms), status]
        self.bar.show(*((title, plain(form * has_news, "muted")) for form in forms))

    def narrow_to(self, file: str) -> None:
        """List only the sessions that changed a file, or all again."""
        if file:
            shell_of(self).indexing.refresh(all_projects=not self.is_own)
            self._ask_index(file)
        else:
            self.file = ""
            self._ask_index()
            self._fill(self.list.row.key if self.list.row else "")

    def _ask_index(self, new_file: str = "") -> None:
        index, file = self._index, new_file or self.file

        def answered(found: tuple[dict[str, int], set[str]]) -> None:
            self.rows.turns, self._editors = found
            if file:
                self._fill()
            self.redraw()

        def ask() -> tuple[dict[str, int], set[str]]:
            return index.turn_counts(), index.sessions_that_changed(file) if file else set()

        self.file = file
        shell_of(self).jobs.start(self, "index", ask, answered)

    def keep_now(self) -> None:
        """The person has said yes."""
        self._is_keeping = True
        self.notice.say("")
        shell_of(self).indexing.refresh()

    def _indexed(self) -> None:
        shell = shell_of(self)
        self._summarise()
        self._ask_index()
        if self._is_keeping and not shell.indexing.is_busy:
            self._is_keeping = False
            feed = shell.indexing.searcher.feeds.get(self._index.source.root)
            if feed and feed.is_keeping:
                shell.tell("The sessions are kept. New ones follow whenever you browse or search.")
            self.load()
