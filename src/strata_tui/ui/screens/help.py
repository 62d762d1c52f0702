"""What can be done here: the keys, in a list that typing narrows and Enter runs."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.dom import DOMNode

from strata_tui.ui.actions import ACTIONS, SCOPES, Action, keys_of
from strata_tui.ui.dialogs.picker import Picker
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import joined
from strata_tui.ui.widgets.rows import Row, caption

_MOVING = "Lists and reader"
_SCOPE_OF = {action.name: scope for scope, actions in SCOPES.items() for action in actions}
_KEY_WIDTH, _LONGEST_KEY = 7, len("shift+tab ")


class HelpScreen(Picker[None]):
    """The focused widget's keys first. Those that can do nothing just now follow, quietly."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "back", show=False, priority=True)
    ]
    WIDEST = 68
    TALLEST = line_count = 34

    def __init__(self, shell: Shell) -> None:
        screen = shell.screen
        self._live: dict[str | None, DOMNode] = {
            found.binding.id: found.node for found in screen.active_bindings.values()
        }
        named = (
            binding.id
            for node in (screen.focused or screen).ancestors_with_self
            for kind in type(node).__mro__
            for binding in vars(kind).get("BINDINGS", ())
            if isinstance(binding, Binding)
        )
        scopes: dict[str, list[Action]] = {}
        for name in dict.fromkeys(name for name in named if name in ACTIONS):
            scopes.setdefault(_SCOPE_OF[name], []).append(ACTIONS[name])
        for actions in scopes.values():
            actions.sort(key=lambda action: action.name not in self._live)
        self._scopes = sorted(
            scopes.items(), key=lambda each: (each[1][0].name not in self._live, each[0] == _MOVING)
        )
        super().__init__("Keys", (), "Type to find one", "No key here has these words.")
        self.list.rewrap = self.on_input_changed

    def rows_for(self, words: Sequence[str]) -> list[Row]:
        rows: list[Row] = []
        for scope, actions in self._scopes:
            own = [
                row
                for each in actions
                if all(w in f"{each.help} {each.label} {each.name}".casefold() for w in words)
                for row in self._rows_of(each)
            ]
            rows += [*[caption("")] * bool(rows), caption(scope), *own] if own else []
        return rows

    def _rows_of(self, action: Action) -> Iterator[Row]:
        workspace, is_live = shell_of(self).workspace, action.name in self._live
        first, *others = keys_of(action.name, workspace.config.keys)
        said = action.help + f" (or {', '.join(others)})" * bool(others)
        said += " (read-only)" * (action.writes and workspace.read_only)
        key = f"{first} ".ljust(_KEY_WIDTH if self.list.line_width < 60 else _LONGEST_KEY)
        head, *rest = textwrap.wrap(said, max(self.list.line_width - 2 - len(key), 20))
        style = "" if is_live else "muted"
        yield Row(action.name, joined((key, style or "key"), (head, style)))
        yield from (Row("", joined(" " * len(key), (line, style)), goes_on=True) for line in rest)

    def key_labels(self) -> dict[str, str]:
        return {"pick": "run"}

    def picked(self, row: Row) -> None:
        if node := self._live.get(row.key):
            self.dismiss(None)
            self.app.call_later(partial(self.app.run_action, row.key, node))
        else:
            shell_of(self).tell("This key has nothing to act on here.")
