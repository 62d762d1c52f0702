"""What a close wrote, in a few lines."""

from __future__ import annotations

from strata_tui.ui.actions import bindings
from strata_tui.ui.look import joined, plain
from strata_tui.ui.pages.page import Line, blank, bullet, page_of
from strata_tui.ui.screens.dialogs import PageDialog
from strata_tui.ui.screens.preview import PreviewScreen
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import Receipt

_SIGNS = {"create": "+", "modify": "~", "remove": "-"}


class ReceiptScreen(PageDialog):
    """Counts, paths, and the key that takes it back."""

    BINDINGS = bindings("Receipt")

    def __init__(self, shell: Shell, receipt: Receipt, counts: str, offers_setup: bool) -> None:
        self._receipt, self._offers_setup = receipt, offers_setup
        lines = [Line(joined(("✓ ", "good"), counts), 2), blank()]
        lines += [
            bullet(plain(shell.workspace.label(c.path)), _SIGNS[c.action]) for c in receipt.changes
        ]
        lines += [bullet(plain(warning, "warning"), "!") for warning in receipt.warnings]
        lines += [blank(), Line(joined((shell.key("undo_close"), "key"), " takes it back."))]
        if offers_setup:
            offer = " connects Claude Code, so that the next session starts from this handoff."
            lines.append(Line(joined((shell.key("connect"), "key"), offer), 2))
        super().__init__(page_of("receipt", receipt.title, lines))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"connect": self._offers_setup, "back": False}.get(action, True)

    def on_mount(self) -> None:
        # Enter would otherwise be the reader's, for following links.
        self.reader.can_focus = False
        self.set_focus(None)

    def action_done(self) -> None:
        self.dismiss(None)

    def action_undo_close(self) -> None:
        shell = shell_of(self)
        self.dismiss(None)
        shell.push_screen(PreviewScreen(propose_undo(shell.workspace, self._receipt.id)))

    def action_connect(self) -> None:
        from strata_tui.ui.flows.setup import set_up

        shell = shell_of(self)
        self.dismiss(None)
        set_up(shell)
