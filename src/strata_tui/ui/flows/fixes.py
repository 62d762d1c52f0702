"""What the audit table's keys lead to."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from strata_tui.audit.finding import Finding, Fix
from strata_tui.audit.run import propose_fixes
from strata_tui.ui.feed import View
from strata_tui.ui.screens.dialogs import Choice
from strata_tui.ui.screens.preview import PreviewScreen
from strata_tui.ui.shell import Shell


def preview_fixes(shell: Shell, fixes: Sequence[Fix]) -> None:
    """One diff for all of them."""
    shell.push_screen(PreviewScreen(propose_fixes(fixes)))


def choose_fix(shell: Shell, view: View, finding: Finding, keep: Callable[[Fix], None]) -> None:
    """Offer each of a finding's fixes."""
    options = [(fix, fix.label, "safe" * fix.safe) for fix in finding.fixes]
    shell.push_screen(Choice("Which fix?", options), lambda fix: keep(fix) if fix else None)
