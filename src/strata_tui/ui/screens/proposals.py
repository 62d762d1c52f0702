"""What sessions have proposed for memory, and the person's answer to each."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace
from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.notes.accepting import propose_accepting, propose_declining
from strata_tui.sessions.suggestions import Suggestion
from strata_tui.ui.dialogs.preview import preview, write_unless_files_change
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import pill, plain, spaced, veiled
from strata_tui.ui.view import View
from strata_tui.ui.widgets.entry_rows import KINDS, ink_of
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing


class ProposalKeys(Listing[None]):
    """The inbox's part for proposals. Both answers can be undone."""

    def __init__(self, title: str, view: View) -> None:
        super().__init__(title)
        self._view = view
        # Our own copies, so that an edit outlasts a look at the diff and a reload.
        self._held: dict[str, Suggestion] = {}

    def take_proposals(self, view: View) -> None:
        self._view, fresh = view, view.overview.suggestions
        copies = {_key(each): replace(each, entry=replace(each.entry)) for each in fresh}
        self._held = {key: self._held.get(key, copy) for key, copy in copies.items()}

    def proposal_rows(self) -> list[Row]:
        today = shell_of(self).workspace.today
        return [
            Row(key, _text(each), each, short_date(each.received.date(), today))
            for key, each in self._held.items()
        ]

    def fill(self) -> None:
        """Make all the rows."""
        raise NotImplementedError

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        each = self.list.value if isinstance(self.list.value, Suggestion) else None
        if action == "open_proposer":
            return bool(each and each.entry.session)
        return bool(each) or not action.endswith("_proposal")

    def action_accept_proposal(self) -> None:
        self._preview(self.list.value)

    def _preview(self, each: Suggestion) -> None:
        shell = shell_of(self)
        self.fill()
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
        self.fill()
        shell_of(self).reload()

    def action_open_proposer(self) -> None:
        from strata_tui.ui.browser.blocks import Spot
        from strata_tui.ui.browser.screen import BrowserScreen

        self.app.push_screen(BrowserScreen(self._view, Spot(self.list.value.entry.session)))


def _key(each: Suggestion) -> str:
    return f"{each.name} {each.received}"


def kind_pill(kind: str, ink: str) -> Text:
    """All of one width, so that the titles line up."""
    return pill(kind, ink, 9)


def _text(each: Suggestion) -> Text:
    part = each.entry.part
    return spaced(kind_pill(KINDS[part], ink_of(part)), plain(veiled(each.entry.text)))
