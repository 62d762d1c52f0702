"""The wizard as the tour shows it: on the person's sessions, keeping nothing and asking nobody."""

from __future__ import annotations

from strata_tui.close.choices import Close, Request
from strata_tui.close.steps import begin
from strata_tui.memory.loader import MemoryLoader
from strata_tui.ui.shell import shell_of
from strata_tui.ui.wizard.screen import Wizard

# `distills` overrides the config and a standing yes. A saved or waiting draft is left alone.
_REQUEST = Request(takes_queued_draft=False, is_dry_run=True, distills=False)


class Rehearsal(Wizard):
    """It walks to the step that it is sent to, as fast as those on the way get ready."""

    def __init__(self) -> None:
        super().__init__(None, "")
        self._goal = 0

    def _begin(self) -> None:
        loader = shell_of(self).loader
        self._show(self.intentions)
        self.intentions.work(
            "Reading memory and sessions", lambda _: _close_of(loader), self._opened
        )

    def walk_to(self, title: str) -> None:
        """A finding of the scan stops it at Security, as it would stop a close."""
        self._goal = [step.TITLE for step in self.steps].index(title)
        self._walk()

    def on_wizard_step_ready(self) -> None:
        self._walk()

    def _walk(self) -> None:
        while self.close and not self.step.is_busy:
            at = self.steps.index(self.step)
            if at == self._goal or (at < self._goal and self.step.obstacle()):
                return
            self._show(self.steps[min(at + 1, self._goal)])
            self.step.enter()

    def keep_draft(self) -> bool:
        return False


def _close_of(loader: MemoryLoader) -> Close:
    """Today's sessions, or else the latest that is not closed."""
    close = begin(loader, _REQUEST)
    if not close.chosen:
        close.choose(close.backlog.due[:1] or close.backlog.unclosed[:1])
    return close
