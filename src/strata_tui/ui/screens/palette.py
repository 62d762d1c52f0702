"""The actions that work where the person is, found by their words."""

from __future__ import annotations

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from strata_tui.ui.actions import ACTIONS, SCOPES, bindings
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import plain
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.rows import Row, RowList

_LEFT_OUT = {action.name for action in SCOPES["Lists and reader"]} | {"palette", "interrupt"}


class PaletteScreen(ModalScreen[None]):
    """The box keeps the focus; the arrows move among the actions, and Enter runs one."""

    BINDINGS = bindings("Other screens")
    AUTO_FOCUS = "Input"

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        live = {found.binding.id: found.node for found in shell.screen.active_bindings.values()}
        self._owners = {n: node for n, node in live.items() if n in ACTIONS and n not in _LEFT_OUT}
        self.box = line_box(placeholder="Type a word; enter runs it")
        self.list = RowList("No action here has these words.")
        self.list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Actions"
            yield self.box
            yield self.list
        yield KeyBar()

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        shell, words = shell_of(self), self.box.value.casefold().split()
        rows = [
            Row(name, plain(action.help), node, shell.key(name))
            for name, node in self._owners.items()
            if name and (action := ACTIONS[name])
            if all(word in f"{action.help} {action.label} {name}".casefold() for word in words)
        ]
        self.list.show(rows, "")

    def on_key(self, event: events.Key) -> None:
        self.list.steer(event)

    def on_input_submitted(self) -> None:
        self.on_row_list_opened()

    def on_row_list_opened(self) -> None:
        if row := self.list.row:
            self.dismiss(None)
            self.app.call_later(partial(self.app.run_action, row.key, row.value))

    def action_back(self) -> None:
        self.dismiss(None)
