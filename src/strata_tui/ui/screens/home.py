"""The main screen's keys. Each opens its screen by a late import, which keeps the start fast."""

from __future__ import annotations

from strata_tui.documents.text import count, without_surrogates
from strata_tui.errors import StrataError
from strata_tui.ui.actions import bindings
from strata_tui.ui.screens.panes import PanesScreen
from strata_tui.ui.shell import shell_of


class HomeScreen(PanesScreen):
    """The panes, and the ways out of them."""

    BINDINGS = bindings("Main screen")

    def action_close_session(self) -> None:
        from strata_tui.ui.wizard.screen import open_wizard

        open_wizard(shell_of(self))

    def action_history(self) -> None:
        from strata_tui.ui.screens.history import HistoryScreen

        self.app.push_screen(HistoryScreen())

    def action_timeline(self) -> None:
        from strata_tui.ui.screens.timeline import TimelineScreen

        self.app.push_screen(TimelineScreen(self.view))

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
        self.app.theme = "strata-light" if self.app.current_theme.dark else "strata-dark"
