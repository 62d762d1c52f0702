"""The app: wiring only."""

from __future__ import annotations

import asyncio
import gc
import sys
import traceback
from typing import TYPE_CHECKING

from rich.text import Text
from textual.scrollbar import ScrollBar

from strata_tui.errors import BadInputError
from strata_tui.host.unix import HANG_UP, on_stop_signal
from strata_tui.memory.loader import MemoryLoader
from strata_tui.ui.actions import ACTIONS, bindings, keymap
from strata_tui.ui.screens.home import HomeScreen
from strata_tui.ui.screens.panes import TALL_FROM
from strata_tui.ui.shell import Shell
from strata_tui.ui.styles import WIDE_FROM
from strata_tui.ui.terminal import TerminalDriver, terminal_is_gone
from strata_tui.ui.themes import THEMES, starting_theme, textual_themes
from strata_tui.ui.view import first_view
from strata_tui.ui.widgets.scrollbar import ThinScrollBar

if TYPE_CHECKING:
    from strata_tui.close.choices import Close
    from strata_tui.harvest.gathering import Harvest

_CRASH = (
    "strata-tui: unexpected {}; a draft is kept. STRATA_TUI_DEBUG=1 shows where, for a bug report"
)
_UNEXPECTED, _SIGNALLED = 70, 128
_TERMINAL_CHECK_SECONDS = 1


class StrataApp(Shell, inherit_bindings=False):
    """With `close`, it opens on the wizard, and with `harvest` on that."""

    CSS_PATH = "app.tcss"
    BINDINGS = bindings("Everywhere")
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_FROM, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL_FROM, "-tall")]  # noqa: RUF012
    ALLOW_SELECT = ENABLE_COMMAND_PALETTE = False
    TITLE = "strata"
    DEFAULT_MODE = "project"

    def __init__(
        self,
        loader: MemoryLoader,
        close: Close | None = None,
        harvest: Harvest | None = None,
        offers_tour: bool = False,
    ) -> None:
        _check_config(loader)
        super().__init__(loader)
        ScrollBar.renderer = ThinScrollBar
        self._close, self._harvest, self.animation_level = close, harvest, "none"
        self._offers_tour = offers_tour
        for theme in textual_themes():
            self.register_theme(theme)
        self.theme = starting_theme(self.workspace.config.theme, self.workspace.places.environ)
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme
        self._add_home(self.DEFAULT_MODE)

    def _add_home(self, mode: str) -> None:
        """A mode for each project. Pushed over a blank screen, the panes would be drawn twice."""
        home = self.home = HomeScreen(first_view(self.loader))
        self.add_mode(mode, lambda: home)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse and apply the same styles twice more before the first frame."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def on_mount(self) -> None:
        if self.workspace.config.keys:
            self.set_keymap(keymap(self.workspace.config.keys))
        if self._close:
            from strata_tui.ui.wizard.screen import open_wizard

            open_wizard(self, self._close)
        if self._harvest:
            self.home.open_harvest(self._harvest)
        if not self.is_headless:
            on_stop_signal(asyncio.get_running_loop(), lambda n: self.leave(_SIGNALLED + n))
            self.set_interval(_TERMINAL_CHECK_SECONDS, self._leave_without_terminal)

    def get_driver_class(self) -> type[TerminalDriver]:
        return TerminalDriver

    def _leave_without_terminal(self) -> None:
        if terminal_is_gone():
            self.leave(_SIGNALLED + HANG_UP)

    def on_ready(self) -> None:
        # Textual is ready once it has laid the screen out, which is before it has drawn it.
        self.screen.call_after_refresh(self._after_first_frame)

    def _after_first_frame(self) -> None:
        # The lists do not wait for the Markdown parser.
        self.has_painted = True
        self.redrawn.publish(None)
        if self._offers_tour:
            self.home.call_after_refresh(self.home.offer_tour)
        # The app lives all day and does make garbage, so the collector resumes once it is painted.
        if not self.is_headless:
            gc.freeze()
            gc.set_threshold(50_000, 10, 10)

    def reload(self) -> None:
        self.home.view_loader.reload()

    def switch_to(self, loader: MemoryLoader) -> None:
        left, mode, self.loader = self.current_mode, f"project {id(loader)}", loader
        self._add_home(mode)
        self.switch_mode(mode)
        self.remove_mode(left)

    def leave(self, code: int = 0) -> None:
        """Quit, keeping the wizard's draft."""
        self._keep_draft()
        self.exit(return_code=code)

    def _keep_draft(self) -> None:
        for screen in self.screen_stack:
            if keep := getattr(screen, "keep_draft", None):
                keep()

    async def action_quit(self) -> None:
        self.leave()

    def action_interrupt(self) -> None:
        self.leave()

    def action_show_source(self) -> None:
        self.shows_source = not self.shows_source
        self.redrawn.publish(None)

    def action_help(self) -> None:
        from strata_tui.ui.screens.help import HelpScreen

        self.push_screen(HelpScreen(self))

    action_palette = action_help

    def _fatal_error(self) -> None:
        # Textual's own crash screen prints local variables, which may hold the text of notes.
        self._keep_draft()
        if self.workspace.places.environ.get("STRATA_TUI_DEBUG"):
            self.panic(Text(traceback.format_exc()))
        else:
            self.panic(Text(_CRASH.format(type(sys.exception()).__name__)))


def _check_config(loader: MemoryLoader) -> None:
    config, path = loader.workspace.config, loader.workspace.places.config_file
    if config.theme not in ("", *THEMES):
        raise BadInputError(f"{path}: theme must be one of {', '.join(THEMES)}")
    for name, keys in config.keys.items():
        if name not in ACTIONS:
            raise BadInputError(f"{path}: [keys] has no action {name!r}; the manual lists them")
        if not all(key.strip() for key in keys.split(",")):
            raise BadInputError(f"{path}: [keys] {name} names no key")


def run_app(
    loader: MemoryLoader, close: Close | None = None, harvest: Harvest | None = None
) -> int:
    """Run until the person quits, and return the exit code."""
    # Loading threads would otherwise hold the interpreter for 5 ms at each step of a repaint.
    sys.setswitchinterval(0.001)
    app = StrataApp(loader, close, harvest, offers_tour=not (close or harvest))
    try:
        app.run()
    finally:
        app.jobs.stop_all()
    return _UNEXPECTED if app.return_code == 1 else app.return_code or 0
