"""What sessions have proposed for memory, and the person's answer to each."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace
from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.notes.accepting import propose_accepting, propose_declining
from strata_tui.sessions.suggestions import Suggestion
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import preview, write_unless_files_change
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.pages.drafts import entry_page
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, veiled
from strata_tui.ui.view import View
from strata_tui.ui.widgets.entry_rows import KINDS
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing


class ProposalsScreen(Listing[None]):
    """Both answers can be undone."""

    BINDINGS = bindings("Proposals")
    # Its answers need the room on the key bar.
    OPENS = ""

    def __init__(self, view: View) -> None:
        super().__init__("Proposals")
        self._view = view
        # Our own copies, so that an edit outlasts a look at the diff and a reload.
        self._held: dict[str, Suggestion] = {}

    def on_mount(self) -> None:
        self.list.empty = (
            "Nothing is proposed. A session that has strata-tui's MCP server can propose a fact, "
            "a note or a dead end, which then waits here for your yes. "
            f"{shell_of(self).key('setup')} on the main screen connects the server."
        )
        self.keep_fresh(self._view, self._take)

    def _take(self, view: View) -> None:
        self._view, fresh = view, view.overview.suggestions
        copies = {_key(each): replace(each, entry=replace(each.entry)) for each in fresh}
        self._held = {key: self._held.get(key, copy) for key, copy in copies.items()}
        self._fill()

    def _fill(self) -> None:
        today = shell_of(self).workspace.today
        self.list.show(
            [
                Row(key, _text(each), each, short_date(each.received.date(), today))
                for key, each in self._held.items()
            ]
        )
        self.summarise(f"{count(len(self._held), 'proposal')} to review" * bool(self._held))

    def page(self) -> Page:
        return entry_page(self.list.value.entry)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        each = self.list.value
        if action == "open_proposer":
            return bool(each and each.entry.session)
        return bool(each) or not action.endswith("_proposal")

    def on_row_list_opened(self) -> None:
        self.reader.focus()

    def action_accept_proposal(self) -> None:
        self._preview(self.list.value)

    def _preview(self, each: Suggestion) -> None:
        shell = shell_of(self)
        self._fill()
        if shell.may_write():
            preview(shell, propose_accepting(shell.loader, each), partial(self._settled, each))

    def action_edit_proposal(self) -> None:
        shell, each = shell_of(self), self.list.value
        if shell.may_write():
            edit_entry(shell, each.entry, partial(self._preview, each), verb="preview")

    def action_decline_proposal(self) -> None:
        shell, each = shell_of(self), self.list.value

        def declined() -> None:
            shell.tell(f"Declined. To take it back: {shell.key('history')} on the main screen.")
            self._settled(each)

        write_unless_files_change(shell, propose_declining(shell.workspace, each), declined)

    def _settled(self, each: Suggestion) -> None:
        """The row goes at once, so that the next key means the next proposal."""
        self._held.pop(_key(each), None)
        self._fill()
        shell_of(self).reload()

    def action_open_proposer(self) -> None:
        from strata_tui.ui.browser.blocks import Spot
        from strata_tui.ui.browser.screen import BrowserScreen

        self.app.push_screen(BrowserScreen(self._view, Spot(self.list.value.entry.session)))


def _key(each: Suggestion) -> str:
    return f"{each.name} {each.received}"


def _text(each: Suggestion) -> Text:
    return joined((f"{KINDS[each.entry.part]:<9}", "code"), plain(veiled(each.entry.text)))
