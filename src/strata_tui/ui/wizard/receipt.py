"""What a close wrote, in a few lines."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.pages.diffs import in_order, with_moves
from strata_tui.ui.pages.page import Line, Page, blank, bullet
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import joined, plain, short_path
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import Receipt


class ReceiptScreen(PageDialog):
    """Counts, paths, and the key that takes it back."""

    BINDINGS = bindings("Receipt")

    def __init__(self, shell: Shell, receipt: Receipt, counts: str, offers_setup: bool) -> None:
        self._receipt, self._offers_setup = receipt, offers_setup

        def lines(width: int) -> Iterator[Line]:
            # The files come last: on a small screen, they are what scrolls out of sight.
            yield Line(joined(("✓ ", "good"), counts), 2)
            yield from (bullet(plain(warning, "warning"), "!") for warning in receipt.warnings)
            yield Line(joined((shell.key("undo_close"), "key"), " takes it back."))
            if offers_setup:
                offer = " connects Claude Code, so that the next session starts from this handoff."
                yield Line(joined((shell.key("connect"), "key"), offer), 2)
            yield blank()
            for each in in_order(shell.workspace.project.root, with_moves(receipt.changes)):
                label = short_path(shell.workspace.label(each.change.path), width - 7)
                yield Line(joined((f"{each.action:<7}", "muted"), label), 7)

        super().__init__(Page("receipt", receipt.title, lines))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"connect": self._offers_setup, "back": False}.get(action, True)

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
