"""Choosing a theme: the app takes each on as the cursor passes it."""

from __future__ import annotations

from rich.text import Text

from strata_tui.setup.config_text import propose_theme
from strata_tui.ui.dialogs.picker import Picker
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import joined
from strata_tui.ui.themes import THEMES, own_name, textual_name
from strata_tui.ui.widgets.rows import Row

_NAME_WIDTH = 10


class ThemePicker(Picker[str]):
    """It leaves the panes undimmed, since they are what is being chosen."""

    WIDEST = 32

    def __init__(self, current: str) -> None:
        names = sorted(THEMES, key=lambda name: name != current)
        super().__init__("Theme", [(Row(name, _sample(name), name), name) for name in names])
        self.list.follower = self._try_on

    def _try_on(self) -> None:
        if self.list.row:
            shell_of(self).theme = textual_name(self.list.value)


def _sample(name: str) -> Text:
    c = THEMES[name]
    inks = (c.accent, c.link, c.code, c.keyword, c.good, c.warning, c.error)
    dots = ((" ●", f"{ink} on {c.background}") for ink in inks)
    return joined(name.ljust(_NAME_WIDTH), *dots, (" ", f"on {c.background}"))


def choose_theme(shell: Shell) -> None:
    """A new choice holds for this run, and for later ones after a yes to its line of config."""
    before = own_name(shell.theme)

    def chosen(name: str | None) -> None:
        shell.theme = textual_name(name or before)
        if name and name != before and not shell.workspace.read_only:
            preview(shell, propose_theme(shell.workspace, name))

    shell.push_screen(ThemePicker(before), chosen)
