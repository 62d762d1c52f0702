"""What can be done here: the list of all keys, and the palette that finds one by its words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from strata_tui.ui.actions import ACTIONS, SCOPES, keys_of
from strata_tui.ui.dialogs.picker import Picker
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.pages.page import Line, Page, heading
from strata_tui.ui.shell import Shell
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.rows import Row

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


class PaletteScreen(Picker[None]):
    """Enter runs the action where the person was."""

    def __init__(self, shell: Shell) -> None:
        live = {found.binding.id: found.node for found in shell.screen.active_bindings.values()}
        options = [
            (Row(name, plain(a.help), node, shell.key(name)), f"{a.help} {a.label} {name}")
            for name, node in live.items()
            if name and name not in _LEFT_OUT and (a := ACTIONS.get(name))
        ]
        hints = "Type a word; enter runs it", "No action here has these words."
        super().__init__("Actions", options, *hints)

    def action_pick(self) -> None:
        if row := self.list.row:
            self.dismiss(None)
            self.app.call_later(partial(self.app.run_action, row.key, row.value))
