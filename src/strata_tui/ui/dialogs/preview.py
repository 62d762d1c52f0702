"""The way from a Proposal to the disk for every change outside the wizard: a diff, then a yes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from textual.app import ComposeResult
from textual.screen import Screen

from strata_tui.ui.actions import bindings
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.widgets.changes import Changes
from strata_tui.ui.widgets.split import sheet
from strata_tui.ui.widgets.stepper import Stepper, Steps
from strata_tui.writing.proposal import Proposal
from strata_tui.writing.writer import Receipt, commit

# The lines of a diff, with its header, that the lower of the two sheets holds.
_SMALL_DIFF = 11


class PreviewScreen(Screen[bool]):
    """Returns whether the change was written."""

    BINDINGS = bindings("Other screens")
    DEFAULT_CLASSES = "-sheet"

    def __init__(self, proposal: Proposal) -> None:
        super().__init__()
        self._head, self.changes = Stepper("Preview"), Changes(proposal)

    def compose(self) -> ComposeResult:
        yield sheet(self.changes, self._head)

    def on_mount(self) -> None:
        self.changes.replan()

    def on_changes_previewed(self, event: Changes.Previewed) -> None:
        preview = event.preview
        actions = Counter(each.action for each in preview.files)
        told = " · ".join(f"{action} {number}" for action, number in actions.items())
        self.changes.list.border_subtitle = told
        lines = sum(diff.count("\n") for diff in preview.diffs.values())
        is_small = len(self.changes.list.rows) == 1 and 0 < lines <= _SMALL_DIFF
        self.set_class(is_small, "-small")
        self._head.show(Steps(preview.plan.title, onward=preview.onward))

    def on_changes_written(self, event: Changes.Written) -> None:
        shell, receipt = shell_of(self), event.receipt
        for warning in receipt.warnings:
            shell.complain(warning)
        if receipt.id:
            shell.tell_result(receipt.title, shell.screen_stack[shell.screen_stack.index(self) - 1])
        else:
            shell.tell("Nothing to write.")
        self.dismiss(True)

    def action_back(self) -> None:
        if self.changes.reader.has_focus:
            self.changes.list.focus()
        elif not self.changes.is_writing:
            self.dismiss(False)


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
