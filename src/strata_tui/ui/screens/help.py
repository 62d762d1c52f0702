"""What can be done here: the list of all keys, and the palette that finds one by its words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from strata_tui.ui.actions import ACTIONS, SCOPES, bindings, keys_of
from strata_tui.ui.dialogs.questions import PageDialog, line_box
from strata_tui.ui.pages.page import Line, Page, heading
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.rows import Row, RowList

_LEFT_OUT = {action.name for action in SCOPES["Lists and reader"]} | {"palette", "interrupt"}


class HelpScreen(PageDialog):
    """Built from the bindings that are live where the person was."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,f1", "back", show=False)]

    def __init__(self, shell: Shell) -> None:
        live = [found.binding.id for found in shell.screen.active_bindings.values()]
        places = {
            scope: min(live.index(action.name) for action in actions if action.name in live)
            for scope, actions in SCOPES.items()
            if any(action.name in live for action in actions)
        }
        scopes = sorted(places, key=lambda scope: (scope == "Lists and reader", places[scope]))
        scopes += [scope for scope in SCOPES if scope not in places]
        super().__init__(Page("help", "Keys", lambda width: list(_lines(shell, scopes, width))[1:]))


def _lines(shell: Shell, scopes: list[str], width: int) -> Iterator[Line]:
    for scope in scopes:
        yield from heading(scope)
        named = {a: " ".join(keys_of(a.name, shell.workspace.config.keys)) for a in SCOPES[scope]}
        for action, keys in named.items():
            off = " (read-only)" if action.writes and shell.workspace.read_only else ""
            # In few columns, one long key name must not squeeze every other line.
            hang = 15 if width >= 56 else max(len(keys) + 1, 6)
            yield Line(
                joined((keys.ljust(hang - 1) + " ", "key"), action.help, (off, "muted")), hang
            )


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
