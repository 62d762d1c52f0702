"""The two ways from a Proposal to the disk."""

from __future__ import annotations

from collections.abc import Callable

from strata_tui.ui.screens.preview import PreviewScreen
from strata_tui.ui.shell import Shell
from strata_tui.writing.proposal import Proposal
from strata_tui.writing.writer import Receipt, commit


def preview(shell: Shell, proposal: Proposal, written: Callable[[], object] = lambda: None) -> None:
    """Show the diff. `written` is called if the person says yes."""

    def closed(is_written: bool | None) -> None:
        if is_written:
            written()

    shell.push_screen(PreviewScreen(proposal), closed)


def write_unless_files_change(
    shell: Shell, proposal: Proposal, written: Callable[[], object] = lambda: None
) -> None:
    """For our own bookkeeping, which has no diff to show. If it has one after all, ask."""

    def attempt() -> Receipt | None:
        plan = proposal.plan()
        return None if plan.shown else commit(shell.workspace, proposal, plan)

    def done(receipt: Receipt | None) -> None:
        if receipt is None:
            preview(shell, proposal, written)
        else:
            shell.reload()
            written()

    if shell.may_write():
        shell.jobs.start(shell, f"bookkeeping {id(proposal)}", attempt, done, must_finish=True)
