"""The main screen's keys. Each opens its screen by a late import, which keeps the start fast."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.actions import bindings
from strata_tui.ui.flows.tour_offer import note_tour_offer
from strata_tui.ui.screens.panes import PanesScreen
from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.notice import Notice

if TYPE_CHECKING:
    from strata_tui.harvest.gathering import Harvest
    from strata_tui.ui.view import View


class HomeScreen(PanesScreen):
    """The panes, and the ways out of them."""

    BINDINGS = bindings("Main screen", "The text on show")

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._has_mentioned_copies = False
        self._tour_offer: Notice | None = None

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

        client = self.vault.client
        typed = f'client:"{client}" ' if " " in client else f"client:{client} "
        self.app.push_screen(SearchScreen(self.view, typed if client else ""))

    def action_inbox(self) -> None:
        from strata_tui.ui.screens.inbox import InboxScreen

        self.app.push_screen(InboxScreen(self.view))

    def action_feed(self) -> None:
        from strata_tui.ui.screens.feed import FeedScreen

        self.app.push_screen(FeedScreen(self.view))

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

    def action_switch_theme(self) -> None:
        from strata_tui.ui.flows.theme import choose_theme

        choose_theme(shell_of(self))
