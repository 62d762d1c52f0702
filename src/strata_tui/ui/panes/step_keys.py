"""The keys of a pane that lists open steps. Their flows are imported late, for a fast start."""

from __future__ import annotations

from strata_tui.ui.actions import bindings
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.shell import shell_of


class StepKeys(Pane):
    """The steps of a parent repository are only shown."""

    BINDINGS = bindings("Open steps")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_on_step = self.value in self.view.overview.steps
        return is_on_step or action not in ("finish_step", "drop_step")

    def action_add_step(self) -> None:
        from strata_tui.ui.flows.steps import add_step

        is_parents = self.value in self.view.overview.parent_steps
        add_step(shell_of(self), None if is_parents else self.value)

    def action_finish_step(self) -> None:
        self._end_step(is_done=True)

    def action_drop_step(self) -> None:
        self._end_step(is_done=False)

    def _end_step(self, is_done: bool) -> None:
        from strata_tui.ui.flows.steps import end_step

        self.pin()
        end_step(shell_of(self), self.value, is_done)
