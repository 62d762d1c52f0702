"""The main screen's keys. Each opens its screen by a late import, which keeps the start fast."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from strata_tui.documents.text import count, without_surrogates
from strata_tui.errors import StrataError
from strata_tui.model.item import Item
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.actions import bindings
from strata_tui.ui.flows.tour_offer import note_tour_offer
from strata_tui.ui.screens.panes import PanesScreen
from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.notice import Notice

if TYPE_CHECKING:
    from strata_tui.harvest.gathering import Harvest
    from strata_tui.search.hits import ItemHit
    from strata_tui.ui.view import View


class HomeScreen(PanesScreen):
    """The panes, and the ways out of them."""

    BINDINGS = bindings("Main screen")

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._has_mentioned_copies = False
        self._tour_offer: Notice | None = None
        # By key, the items that a link or a search has led to.
        self._opened: dict[str, Item] = {}

    def _show(self, view: View) -> None:
        super()._show(view)
        # After the last stage of loading, and not over another screen.
        is_quiet = view.findings is not None and self.is_current and not shell_of(self).guide
        if is_quiet and view.overview.backlog.all and not self._has_mentioned_copies:
            from strata_tui.ui.flows.keeping import mention_copies

            self._has_mentioned_copies = True
            mention_copies(shell_of(self))

    def offer_tour(self) -> None:
        """Once for each person, in a line that takes neither the focus nor a key."""
        shell = shell_of(self)

        def show(is_first_run: bool) -> None:
            if is_first_run:
                self._tour_offer = offer = Notice()
                self.mount(offer.add_class("-offer"), after="#body")
                tour, leave = shell.key("tour"), shell.key("leave")
                offer.say(f"New here? {tour} starts a short tour; {leave} hides it.")

        shell.jobs.start(self, "offer", partial(note_tour_offer, shell.workspace), show)

    def _withdraw_tour_offer(self) -> None:
        if self._tour_offer:
            self._tour_offer.say("")

    def action_leave(self) -> None:
        self._withdraw_tour_offer()
        super().action_leave()

    def action_tour(self) -> None:
        from strata_tui.ui.screens.tour import Tour

        self._withdraw_tour_offer()
        # The app runs it, as it does the keys that follow, so that two stops never overlap.
        self.app.call_later(Tour(self).begin)

    def open_item(self, item: Item, line: int = 0) -> None:
        self._opened[item.key] = item
        super().open_item(item, line)
        self.refresh_bindings()

    def _item_on_show(self) -> Item | None:
        page, graph = self.reader.page, self.pane.view.graph
        key = page.key.rpartition(":")[0]
        whole = graph.item_at(page.path) if graph and page.path else None
        candidates = (self.pane.value, self._opened.get(key), whole)
        return next((i for i in candidates if isinstance(i, Item) and i.key == key), None)

    def key_labels(self) -> dict[str, str]:
        item = self._item_on_show()
        has_origin = bool(item and item.recall.origin_session)
        own = super().key_labels()
        if self.pane.view.is_unconnected and self.pane is self.working and self.pane.has_focus:
            own["setup"] = "connect"
        return own | {"open_origin": "origin" * has_origin, "edit": own.get("edit", "")}

    def action_open_origin(self) -> None:
        from strata_tui.ui.browser.blocks import Spot
        from strata_tui.ui.browser.screen import BrowserScreen

        if (item := self._item_on_show()) and item.recall.origin_session:
            spot = Spot(item.recall.origin_session, item.recall.origin_turn)
            self.app.push_screen(BrowserScreen(self.view, spot))
        else:
            shell_of(self).tell("Nothing here names the session that it came from.")

    def action_close_session(self) -> None:
        from strata_tui.ui.wizard.screen import open_wizard

        # On a session that the defaults would leave out, the key means that one.
        value, shell = self.pane.value, shell_of(self)
        is_other = isinstance(value, Unclosed) and value not in self.view.to_close
        open_wizard(shell, only=value.id if is_other else "")

    def action_harvest(self) -> None:
        self.open_harvest(None)

    def open_harvest(self, harvest: Harvest | None) -> None:
        """Begin one, or go on with the one that the command line began."""
        from strata_tui.ui.screens.harvest import HarvestScreen

        if shell_of(self).may_write():
            self.app.push_screen(HarvestScreen(harvest))

    def action_search(self) -> None:
        from strata_tui.ui.screens.search import SearchScreen

        def chosen(hit: ItemHit | None) -> None:
            if hit:
                self.open_item(hit.item, hit.line)

        client = self.vault.client
        typed = f'client:"{client}" ' if " " in client else f"client:{client} "
        self.app.push_screen(SearchScreen(self.view, typed if client else ""), chosen)

    def action_inbox(self) -> None:
        from strata_tui.ui.screens.inbox import InboxScreen

        self.app.push_screen(InboxScreen(self.view))

    def action_feed(self) -> None:
        from strata_tui.ui.screens.feed import FeedScreen

        self.app.push_screen(FeedScreen(self.view), lambda i: self.open_item(i) if i else None)

    def action_context(self) -> None:
        from strata_tui.ui.screens.context import ContextScreen

        self.app.push_screen(ContextScreen(self.view))

    def action_projects(self) -> None:
        from strata_tui.ui.screens.projects import ProjectsScreen

        shell = shell_of(self)
        shell.push_screen(
            ProjectsScreen(), lambda chosen: shell.switch_to(chosen) if chosen else None
        )

    def action_setup(self) -> None:
        from strata_tui.ui.flows.setup import set_up

        set_up(shell_of(self))

    def action_history(self) -> None:
        from strata_tui.ui.screens.history import HistoryScreen

        self.app.push_screen(HistoryScreen(self.view))

    def action_timeline(self) -> None:
        from strata_tui.ui.browser.screen import BrowserScreen

        self.app.push_screen(BrowserScreen(self.view))

    def action_new_note(self) -> None:
        from strata_tui.ui.flows.entries import new_note

        new_note(shell_of(self))

    def action_bury(self) -> None:
        from strata_tui.ui.flows.entries import bury

        bury(shell_of(self))

    def action_edit(self) -> None:
        from strata_tui.ui.flows.editor import edit_page

        edit_page(shell_of(self), self.reader.page)

    def action_copy(self) -> None:
        shell, page = shell_of(self), self.reader.page
        try:
            text = page.source() if page.source else self.reader.text
        except StrataError as error:
            shell.complain(str(error))
            return
        shell.copy_to_clipboard(without_surrogates(text))
        shell.tell(f"Copied {count(len(text), 'character')}." if text else "Nothing to copy.")

    def action_switch_theme(self) -> None:
        from strata_tui.ui.flows.theme import choose_theme

        choose_theme(shell_of(self))
