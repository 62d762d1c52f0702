"""What the working memory pane's step keys lead to."""

from __future__ import annotations

from strata_tui.model.thread import Thread
from strata_tui.notes.steps import propose_new_step, propose_step_end
from strata_tui.sessions.open_steps import OpenStep
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Field
from strata_tui.ui.flows.asking import ask_then_preview
from strata_tui.ui.shell import Shell


def add_step(shell: Shell, beside: object) -> None:
    """In the thread of the row under the cursor, or else of the branch."""
    thread = beside.thread if isinstance(beside, OpenStep) else None
    thread = beside.name if isinstance(beside, Thread) else thread
    if shell.may_write():
        ask_then_preview(
            shell,
            f"Next step of {thread}" if thread else "Next step",
            [Field("text", "What is to be done", is_required=True)],
            lambda answers: propose_new_step(shell.loader, answers["text"], thread),
        )


def end_step(shell: Shell, step: OpenStep, is_done: bool) -> None:
    if shell.may_write():
        preview(shell, propose_step_end(shell.loader, step.text, is_done, step.thread))
