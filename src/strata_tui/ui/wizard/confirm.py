"""Step 5: each file with its diff, and the key that writes them."""

from __future__ import annotations

import time

from strata_tui.close.steps import Review, review
from strata_tui.documents.text import count
from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.changes import Changes
from strata_tui.ui.wizard.receipt import Tally
from strata_tui.ui.wizard.security import Security
from strata_tui.ui.wizard.step import WizardStep


class Confirm(Changes, WizardStep):
    """New files stay out of git unless the person shares them."""

    TITLE, PURPOSE = "Confirm", "See the diff and write"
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
        remark = f" · {reviewed.caution}" if reviewed.caution else scanned * bool(reviewed.scanned)
        self.list.border_title = f"Files{remark}"
        self.replan(reviewed)

    def tally(self) -> Tally:
        """What the close holds, for the receipt."""
        close, review = self.close, self._security.review
        held = review.duplicates if review else {}
        entries = [e for e in close.planned.entries if e.ticked and e not in held]
        promoted = sum(each.writes for each in close.promotions)
        caution = review.caution if review else ""
        return Tally(len(close.chosen), len(close.threads), entries, promoted, caution)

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
