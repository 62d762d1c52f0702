"""Search as you type, over memory and sessions."""

from __future__ import annotations

import time
from functools import partial

from textual import events
from textual.app import ComposeResult

from strata_tui.documents.text import count
from strata_tui.errors import StrataError
from strata_tui.search.embedding import how_to_get_meaning
from strata_tui.search.hits import FoundPassage, ItemHit, Neighbours, SearchHit, SessionHit
from strata_tui.search.query import FILTERS
from strata_tui.search.turn_index import TurnIndex
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.pages.hits import line_to_show, said_in, session_page, words_in
from strata_tui.ui.pages.items import item_page
from strata_tui.ui.pages.page import Page, message_page
from strata_tui.ui.screens.reading import ItemScreen
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.hit_rows import item_rows, session_rows
from strata_tui.ui.widgets.notice import Notice
from strata_tui.ui.widgets.reader import Reader
from strata_tui.ui.widgets.rows import Row, caption
from strata_tui.ui.widgets.split import Listing

_HOW = (
    'Search memory and sessions. Type words, a question or a "phrase".\n\n'
    f"Narrow with {' '.join(f'{name}:' for name in FILTERS)}\n"
    "as in kind:turn since:30d speaker:me"
)
# What was typed, and whether in all projects.
_Asked = tuple[str, bool]
_MORE_HITS = 30
_PAUSE_SECONDS = 0.2


class SearchScreen(Listing[None]):
    """The box keeps the focus; the arrows move among the hits, and Enter opens one."""

    BINDINGS = bindings("Search")
    AUTO_FOCUS = "Input"

    def __init__(self, view: View, typed: str = "") -> None:
        super().__init__("Search")
        self._indexing, self._view = shell_of(self).indexing, view
        self._searcher = self._indexing.searcher
        self.box, self._notice = line_box(typed, "Words, a question or a phrase"), Notice()
        self.box.id, self.box.compact = "query", False
        self._around: Neighbours = {}
        # The list changes length at every letter.
        self.split.shrinks, self.list.is_steered = False, True
        self._is_everywhere = self._has_had_hits = self._has_indexed_all = False
        self._is_searching = self._is_outdated = self._is_typing = False
        # Enter came before the hits of this.
        self._to_open: _Asked | None = None
        self._answered: _Asked = ("", False)
        # Each hit costs time, so a letter asks for a screenful, and scrolling for more.
        self._limit, self._rows_per_hit, self._has_more = _MORE_HITS, 2.0, False
        self._advice = "" if self._searcher.model else f"\n\n{how_to_get_meaning()}"

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.box
        yield self.split
        yield self._notice
        yield KeyBar()

    def on_mount(self) -> None:
        self.list.empty, self.list.follower = _HOW + self._advice, self._follow
        # The first hits can be there before the list knows its height.
        self.list.border_title, self.list.rewrap = "Hits", self._top_up
        self._indexing.changed.subscribe(self, lambda _: self._search())
        shell_of(self).viewed.subscribe(self, self._take)
        self.watch(self.list, "scroll_y", self._top_up, init=False)
        self._indexing.embed(True)
        self._indexing.refresh()

    def _take(self, view: View) -> None:
        earlier, self._view = self._view, view
        # As after an edit of the note that a hit led to.
        if view.overview.memory is not earlier.overview.memory:
            self.reader.show(self.reader.page)
            self._indexing.refresh()

    def on_unmount(self) -> None:
        self._indexing.embed(False)

    def on_input_changed(self) -> None:
        shell_of(self).jobs.cancel(self, "follow")
        self._search()

    @property
    def _asked(self) -> _Asked:
        return self.box.value, self._is_everywhere

    def _search(self) -> None:
        """One at a time: what is typed meanwhile is searched for next."""
        asked = typed, is_everywhere = self._asked
        if (is_everywhere or "project:" in typed.lower()) and not self._has_indexed_all:
            self._has_indexed_all = True
            self._indexing.refresh(all_projects=True)
        self._is_outdated = self._is_searching
        if self._is_searching:
            return
        if asked != self._answered:
            self._limit = int(self.list.size.height / self._rows_per_hit) + 2
        limit = self._limit

        def work() -> list[SearchHit]:
            hits = self._searcher.search(typed, is_everywhere, limit)
            # One letter is too little to match on, and the hits should not blink out for it.
            head, _, last = typed.rpartition(" ")
            is_begun = head and len(last) == 1 and last.isascii()
            if is_begun and not hits:
                return self._searcher.search(head, is_everywhere, limit)
            return hits

        def failed(error: StrataError) -> None:
            self._show(asked, [], plain(str(error)).plain)

        self._is_searching = True
        shell_of(self).jobs.start(
            self, "search", work, lambda hits: self._show(asked, hits), failed
        )

    def _show(self, asked: _Asked, hits: list[SearchHit], problem: str = "") -> None:
        self._is_searching = self._has_more = False
        self.list.empty = problem or self._why_empty(*asked)
        # The same question again, from a fuller index, leaves the cursor where it is.
        self._is_typing = True
        self.list.show(self._rows(hits), None if asked == self._answered else "")
        self._is_typing = False
        self._answered, self._has_more = asked, len(hits) >= self._limit
        self._rows_per_hit = len(self.list.rows) / len(hits) if hits else self._rows_per_hit
        found = f"{len(hits)}+ hits" if self._has_more else count(len(hits), "hit") * bool(hits)
        scope = "all projects" if self._is_everywhere else "this project"
        parts = self._indexing.status, found, scope
        self.summarise(*(" · ".join(filter(None, some)) for some in (parts, parts[:2])))
        feed = self._searcher.feeds.get(self._searcher.turns.source.root)
        why_off = feed.why_off if feed else ""
        self._notice.say(why_off and f"No new turns are searched while capture is off: {why_off}")
        if self._is_outdated:
            self._search()
        elif self._to_open == asked:
            self.action_open_hit()
        else:
            self._top_up()

    def _top_up(self) -> None:
        top, height = self.list.scroll_offset.y, self.list.size.height
        if self._has_more and len(self.list.rows) <= (top + 2 * height if top else height):
            self._has_more, self._limit = False, self._limit + _MORE_HITS
            if top:
                self.list.pin()
            self._search()

    def _why_empty(self, typed: str, is_everywhere: bool) -> str:
        if not typed.strip():
            return _HOW + self._advice
        if self._indexing.is_busy:
            return "Nothing found so far."
        elsewhere = f" {shell_of(self).key('search_all')} searches all projects."
        return f"Nothing found.{elsewhere * (not is_everywhere)}{self._advice}"

    def _rows(self, hits: list[SearchHit]) -> list[Row]:
        today, rows = shell_of(self).workspace.today, list[Row]()
        is_wide, own = self.has_class("-wide"), self._searcher.turns.source.root
        # Until there are hits, the list has the reader's half too.
        width = self.size.width // 2 - 4 if is_wide else self.size.width
        for hit in hits:
            rows += [caption("")] * bool(rows and is_wide)
            if isinstance(hit, ItemHit):
                rows += item_rows(hit, today, self._is_everywhere, width)
            else:
                rows += session_rows(hit, today, hit.root != own, width, 1 + is_wide)
        return rows

    def _follow(self) -> None:
        """Drawn at every letter, the reader would double its cost. So it waits for a pause."""
        jobs = shell_of(self).jobs
        if self._is_typing and self._has_had_hits:
            jobs.start(
                self, "follow", partial(time.sleep, _PAUSE_SECONDS), lambda _: self._follow()
            )
            return
        page = self.page() if self.list.row else message_page("")
        # Once shown, the reader stays, so that the frames do not jump between two letters.
        self._has_had_hits |= self.list.row is not None
        self.split.set_class(not self._has_had_hits, "-nothing")
        if page.key != self.reader.page.key:
            self.reader.show(page)
        hit = self.list.value
        # Under the list there is room only for the passage. The index may be busy, hence a job.
        if isinstance(hit, SessionHit) and self.has_class("-wide") and not self._around_of(hit):
            jobs.start(self, "around", partial(self._index_of(hit).neighbours, hit), self._surround)

    def _around_of(self, hit: SessionHit) -> Neighbours:
        return self._around if self._around.keys() == set(hit.passages) else {}

    def _surround(self, around: Neighbours) -> None:
        self._around = around
        if isinstance(self.list.value, SessionHit) and self._around_of(self.list.value):
            self.reader.show(self.page())

    def _index_of(self, hit: SessionHit) -> TurnIndex:
        return next(i for i in self._searcher.turn_indexes(True) if i.source.root == hit.root)

    def page(self) -> Page:
        hit: SearchHit = self.list.value
        if isinstance(hit, SessionHit):
            return session_page(hit, self._around_of(hit))
        return item_page(shell_of(self).loader, hit.item, self._view.graph, line_to_show(hit))

    def on_key(self, event: events.Key) -> None:
        if self.box.has_focus:
            self.list.steer(event)

    def action_open_hit(self) -> None:
        self._to_open = None if self._answered == self._asked else self._asked
        if not self._to_open:
            self.on_row_list_opened()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # In the reader, Enter follows a link.
        return action != "open_hit" or not self.reader.has_focus

    def on_row_list_opened(self) -> None:
        hit: SearchHit | None = self.list.value
        if isinstance(hit, SessionHit):
            self._open_turn(hit, next(iter(said_in(hit)), None))
        elif hit:
            self.list.pin()
            self.app.push_screen(ItemScreen(self._view, hit.item, line_to_show(hit)))

    def on_reader_followed(self, event: Reader.Followed) -> None:
        if isinstance(event.target, FoundPassage):
            self._open_turn(self.list.value, event.target)

    def _open_turn(self, hit: SessionHit, passage: FoundPassage | None) -> None:
        """Over this screen, so that Esc leads back to the hits."""
        from strata_tui.ui.browser.blocks import Spot
        from strata_tui.ui.browser.screen import BrowserScreen

        spot = Spot(hit.session)
        if passage:
            spot = Spot(hit.session, passage.turn, passage.uuid, words_in(hit), passage.text)
        self.list.pin()
        self.app.push_screen(BrowserScreen(self._view, spot, self._index_of(hit)))

    def action_search_all(self) -> None:
        self._is_everywhere = not self._is_everywhere
        self._search()
