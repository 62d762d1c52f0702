"""Step 5: each file with its diff, the key that writes them, and the receipt."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator

from strata_tui.close.steps import Review, review
from strata_tui.documents.text import count
from strata_tui.model.draft import Part
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.pages.diffs import with_moves
from strata_tui.ui.pages.page import Line, Page, blank, bullet
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.changes import Changes
from strata_tui.ui.wizard.security import Security
from strata_tui.ui.wizard.step import WizardStep
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import Receipt

_COUNTED = {
    Part.NEXT_STEPS: "next step",
    Part.NOTES: "note",
    Part.DEAD_ENDS: "dead end",
    Part.PREFERENCES: "preference",
}


class Confirm(Changes, WizardStep):
    """New files stay out of git unless the person shares them."""

    TITLE = "Confirm"
    MUST_BE_SEEN = True

    def __init__(self, security: Security) -> None:
        super().__init__()
        self._security = security

    def enter(self) -> None:
        self.proposal = None
        self.list.empty = "Working out the changes…"
        self.list.show([])
        assert self._security.review
        self._show_review(self._security.review)

    def _show_review(self, reviewed: Review) -> None:
        reviewed.proposal.follow_symlinks = bool(self.proposal and self.proposal.follow_symlinks)
        self.proposal = reviewed.proposal
        scanned = f" · {count(reviewed.scanned, 'entry', 'entries')} scanned"
        self.list.border_title = "Files" + scanned * bool(reviewed.scanned)
        self.replan(reviewed)

    def sums(self, receipt: Receipt) -> list[str]:
        """What was written, in a line for the close and one for what it holds."""
        close, review = self.close, self._security.review
        held = review.duplicates if review else {}
        parts = Counter(e.part for e in close.planned.entries if e.ticked and e not in held)
        done = [count(len(close.chosen), "session") + " closed"] * bool(close.chosen)
        files = count(len(with_moves(receipt.changes)), "file")
        numbers = {"thread": len(close.threads)} | {noun: parts[p] for p, noun in _COUNTED.items()}
        return [
            ", ".join([*done, f"{files} written"]),
            ", ".join(count(number, noun) for noun, number in numbers.items() if number),
        ]

    def goes_back(self) -> bool:
        return not self.is_writing and super().goes_back()

    def on_changes_previewed(self, event: Changes.Previewed) -> None:
        preview, self.shown_at = event.preview, time.monotonic()
        if not preview.plan.changes and self.close.draft.is_empty:
            self.list.empty = "Nothing to write: no session, entry or new next step was chosen."
        shared = sum(change.path in preview.published for change in preview.plan.shown)
        privacy = f"git would publish {shared}" if shared else "all private"
        files = count(len(preview.files), "file")
        self.list.border_subtitle = f"{files} · {privacy}" if preview.files else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "share":
            return self.close.share or bool(self.preview and self.preview.plan.private)
        return super().check_action(action, parameters)

    def action_share(self) -> None:
        if not self.is_writing:
            self.close.share = not self.close.share
            shell_of(self).tell(
                "New files are shared with your team."
                if self.close.share
                else "New files stay private."
            )
            self.changed()
            self.preview = None
            self.work("Working out the changes", lambda _: review(self.close), self._show_review)


class ReceiptScreen(PageDialog):
    """Counts, and the key that takes it back."""

    BINDINGS = bindings("Receipt")

    def __init__(self, shell: Shell, receipt: Receipt, sums: list[str], offers_setup: bool) -> None:
        self._receipt, self._offers_setup = receipt, offers_setup

        def lines(_: int) -> Iterator[Line]:
            yield Line(joined(("✓ ", "good"), sums[0]), 2)
            yield from (Line(joined(f"  {said}"), 2) for said in sums[1:] if said)
            yield from (bullet(plain(warning, "warning"), "!") for warning in receipt.warnings)
            yield blank()
            yield Line(joined((shell.key("undo_close"), "key"), " takes it back."))
            if offers_setup:
                offer = " connects Claude Code, so that the next session starts from this handoff."
                yield Line(joined((shell.key("connect"), "key"), offer), 2)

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
