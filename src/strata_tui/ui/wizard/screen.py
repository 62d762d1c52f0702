"""The wizard's frame: moving between the steps, and keeping the draft."""

from __future__ import annotations

from functools import partial

from textual.app import ComposeResult
from textual.screen import Screen

from strata_tui.claude.hook_settings import hooks_installed
from strata_tui.close import saved
from strata_tui.close.choices import Close, Request
from strata_tui.close.saved import start_over
from strata_tui.close.steps import begin, begin_in, finish
from strata_tui.errors import StrataError
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.changes import Changes
from strata_tui.ui.widgets.stepper import Stepper, Steps
from strata_tui.ui.wizard.confirm import Confirm
from strata_tui.ui.wizard.distilling import Author
from strata_tui.ui.wizard.intentions import Intentions
from strata_tui.ui.wizard.patterns import Patterns
from strata_tui.ui.wizard.receipt import ReceiptScreen
from strata_tui.ui.wizard.security import Security
from strata_tui.ui.wizard.step import WizardStep
from strata_tui.ui.wizard.summary import Summary

_TITLE = "Close session"


def open_wizard(shell: Shell, close: Close | None = None, only: str = "") -> None:
    """Start a close, or go on with the saved one. `only` names the one session to close."""
    if shell.may_write():
        shell.push_screen(Wizard(close, only))


class Wizard(Screen[None]):
    """The text box takes keys at once, while memory is still being read."""

    BINDINGS = bindings("Wizard")
    AUTO_FOCUS = "TextArea"

    def __init__(self, close: Close | None, only: str) -> None:
        super().__init__()
        self.close: Close | None = None
        self._given, self._only = close, only
        self._author: Author | None = None
        security = Security()
        self.intentions, self.summary, self.confirm = Intentions(), Summary(), Confirm(security)
        self.steps: tuple[WizardStep, ...] = (
            self.intentions,
            self.summary,
            Patterns(),
            security,
            self.confirm,
        )
        self.step: WizardStep = self.intentions
        self._stepper = Stepper(_TITLE)
        self._is_worth_keeping = False
        # Keys pressed while a step was busy; they count once it is ready.
        self._moves_waiting = 0
        # The way of the last move, in which a step that asks nothing is passed over.
        self._way = 0

    @property
    def is_awaited(self) -> bool:
        """Whether the step that the next key is meant for is still to come."""
        is_passing = self._way and (self.step.is_busy or self.step.asks_nothing)
        return bool(self._moves_waiting or is_passing)

    def compose(self) -> ComposeResult:
        yield self._stepper
        yield from self.steps
        yield KeyBar()

    def on_mount(self) -> None:
        self._begin()

    def _begin(self) -> None:
        self._way = 0
        self._show(self.intentions)
        given, loader = self._given, shell_of(self).loader
        request = Request(sessions=[self._only] if self._only else [], resumes=True)
        self.intentions.work(
            "Reading memory and sessions", lambda _: given or begin(loader, request), self._opened
        )

    def _opened(self, close: Close) -> None:
        self.close, remark = close, "" if close is self._given else close.remark
        typed = self.intentions.box.text.split("\n")
        self.close.add_intentions(typed)
        self._is_worth_keeping = any(typed) or bool(
            self._given and (self.close.is_supplied or self.close.intentions)
        )
        for step in self.steps:
            step.close = self.close
        self._author = self.summary.author = Author(self, close, self.summary.take_news)
        self._author.begin()
        self.intentions.enter()
        if remark:
            shell_of(self).tell(f"{remark} {shell_of(self).key('start_over')} starts over.")

    def _show(self, step: WizardStep) -> None:
        self.step = step
        for each in self.steps:
            each.display = each is step
        step.focus_first()
        self._show_progress()
        self.refresh_bindings()

    def _show_progress(self) -> None:
        at, preview = self.steps.index(self.step), self.confirm.preview
        stages = [(s.TITLE, s.outcome if n < at else s.PURPOSE) for n, s in enumerate(self.steps)]
        onward = ("next_step", "Next →")
        if self.step is self.confirm:
            onward = preview.onward if preview else ("", "")
        self._stepper.show(Steps(_TITLE, stages, at, onward))

    def on_changes_previewed(self) -> None:
        self._show_progress()

    def _move(self, by: int) -> None:
        step = self.step
        if step.is_busy:
            self._moves_waiting += by
            return
        if self.close is None:
            self.dismiss(None)
        elif by > 0 and step is self.confirm:
            self._moves_waiting = 0
        elif by > 0 and (obstacle := step.obstacle()):
            self._moves_waiting = 0
            shell_of(self).tell(obstacle)
        elif step is self.intentions and by < 0:
            self._leave()
        elif step is self.intentions and (there := self.close.other_worktree):
            close = self.close
            step.work("Reading that worktree", lambda _: begin_in(there, close), self._opened)
        else:
            self.keep_draft()
            self._way = 1 if by > 0 else -1
            self._show(self.steps[self.steps.index(step) + by])
            self.step.enter()
            self.on_wizard_step_ready()

    def on_wizard_step_ready(self) -> None:
        if not self.is_active:
            self._moves_waiting = 0
        elif self._moves_waiting and not self.step.is_busy:
            by = 1 if self._moves_waiting > 0 else -1
            self._moves_waiting -= by
            self._move(by)
        elif self._way and self.step.asks_nothing:
            self._move(self._way)

    def on_screen_resume(self) -> None:
        self.on_wizard_step_ready()

    def on_wizard_step_changed(self) -> None:
        self._is_worth_keeping, self._way = True, 1

    def keep_draft(self) -> bool:
        """Save the person's work, if they have done any. Says whether there is a saved draft."""
        if self.close is None or self.confirm.is_writing:
            return False
        self._is_worth_keeping |= self.intentions.take_text()
        if self._is_worth_keeping:
            try:
                saved.save(self.close)
            except StrataError as error:
                shell_of(self).complain(f"The draft could not be kept: {error}")
        return self.close.is_saved

    def _leave(self) -> None:
        shell = shell_of(self)
        if self.keep_draft():
            shell.tell(f"The draft is kept. {shell.key('close_session')} goes on with it.")
        shell.reload()
        self.dismiss(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_step" or self.step is not self.confirm

    def key_labels(self) -> dict[str, str]:
        preview = self.confirm.preview
        return {
            "write": "leave" if preview and not preview.plan.changes else "write",
            **labels("change", "tick_entry", "edit_entry", "stop_writing"),
            "switch_box": "list" if self.intentions.box.has_focus else "text",
            "distill": "retry" if self._author and self._author.failed else "ask Claude",
        }

    def action_next_step(self) -> None:
        self._move(1)

    def action_previous_step(self) -> None:
        if self.step.goes_back():
            self._move(-1)

    def on_stepper_went_back(self, event: Stepper.WentBack) -> None:
        if not (self.step.is_busy or self.confirm.is_writing):
            self._move(-event.stages)

    def action_start_over(self) -> None:
        options = [(False, "Keep it", ""), (True, "Throw it away", "your edits are lost")]
        if not self.step.is_busy and not self.confirm.is_writing:
            self.app.push_screen(
                Choice("Start over without this draft?", options), self._start_over
            )

    def _start_over(self, is_sure: bool | None) -> None:
        if not is_sure or self.close is None:
            return
        try:
            start_over(self.close)
        except StrataError as error:
            shell_of(self).complain(str(error))
            return
        self.close = self._given = None
        self.intentions.box.text = ""
        self._begin()

    def on_changes_written(self, event: Changes.Written) -> None:
        shell, close, receipt = shell_of(self), self.close, event.receipt
        assert close and self._author
        self._author.stop()
        self.close = None
        self.dismiss(None)
        shell.jobs.start(
            shell, "finish", partial(finish, close, receipt), lambda _: None, must_finish=True
        )
        if receipt.id:
            offers_setup = not hooks_installed(shell.workspace)
            screen = ReceiptScreen(shell, receipt, self.confirm.tally(), offers_setup)
            shell.push_screen(screen)
            shell.surprises.appeared(screen)
        else:
            shell.tell("Nothing to write.")
