"""The tour: the real screens, one after the other, each with a caption."""

from __future__ import annotations

import re
from contextlib import ExitStack

from textual import events
from textual.screen import Screen
from textual.widgets import Static

from strata_tui.ui.actions import ACTIONS
from strata_tui.ui.screens.panes import PanesScreen
from strata_tui.ui.screens.search import SearchScreen
from strata_tui.ui.screens.tour_stops import STOPS, TourStop, word_to_search
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.rows import RowList
from strata_tui.ui.wizard.rehearsal import Rehearsal

_MOVES = {"tour_on": 1, "tour_back": -1, "leave_tour": len(STOPS)}
# The lists fill on threads, and each in its own way.
_RECAPTION_SECONDS = 0.2


class Caption(Static):
    """Under a screen's content, so that it covers none of it."""

    DEFAULT_CSS = """
    Caption {
        height: auto;
        padding: 0 1;
        background: $surface;
        border: round $accent;
        border-title-color: $background;
        border-title-background: $accent;
        border-title-style: bold;
        border-subtitle-color: $foreground;
        &:nocolor { border-title-style: bold reverse; }
    }
    """


class Tour:
    """It takes every key and click, so no action of the screens that it shows can be reached."""

    def __init__(self, home: PanesScreen) -> None:
        self._home, self._shell, self._first_pane = home, shell_of(home), home.pane
        self._held, self._at, self._word = ExitStack(), 0, ""
        self._caption = Caption()

    async def begin(self) -> None:
        shell = self._shell
        if shell.guide or shell.screen is not self._home:
            return
        shell.guide = self._take
        self._held.enter_context(shell.only_looking())
        self._held.callback(shell.set_interval(_RECAPTION_SECONDS, self._recaption).stop)
        await self._go_to(0)

    async def _take(self, event: events.Event) -> bool:
        if isinstance(event, events.MouseUp) and self._caption.region.contains(
            *event.screen_offset
        ):
            await self._go_to(self._at + 1)
        if not isinstance(event, events.Key):
            return not isinstance(event, events.MouseScrollUp | events.MouseScrollDown)
        action, focused = self._action_of(event.key), self._shell.focused
        if action in _MOVES:
            await self._go_to(max(self._at + _MOVES[action], 0))
        elif action in ("quit", "interrupt"):
            await self._shell.run_action(action)
        elif action and isinstance(focused, RowList):
            await focused.run_action(action)
        return True

    def _action_of(self, key: str) -> str:
        remapped = self._shell.workspace.config.keys
        for name in (*_MOVES, "quit", "interrupt", "down", "up"):
            if key in remapped.get(name, ACTIONS[name].keys).replace(" ", "").split(","):
                return name
        return ""

    async def _go_to(self, number: int) -> None:
        shell, home = self._shell, self._home
        stop = STOPS[number] if number < len(STOPS) else None
        shell.clear_notifications()
        if not (stop and self._caption.is_attached and stop.screen == STOPS[self._at].screen):
            await self._clear()
            if stop:
                screen = await self._open(stop)
                self._caption = Caption(markup=False)
                await screen.add_class("-toured").mount(self._caption)
        if not stop:
            self._held.close()
            shell.guide = None
            home.go_to(self._first_pane)
            return
        self._at = number
        if isinstance(shell.screen, Rehearsal):
            shell.screen.walk_to(stop.part)
        elif stop.screen == "panes":
            home.go_to(next(pane for pane in home.panes if pane.id == stop.part))
        self._caption.border_title = plain(f"Tour {number + 1}/{len(STOPS)} · {stop.title}")
        onward = "finish" if stop is STOPS[-1] else "next"
        keys = {"tour_back": "back" * bool(number), "tour_on": onward, "leave_tour": "leave"}
        hints = (f"{shell.key(name)} {label}" for name, label in keys.items() if label)
        self._caption.border_subtitle = plain(" · ".join(hints).replace("left ", "← "))
        self._recaption()

    async def _clear(self) -> None:
        if self._caption.is_attached:
            await self._caption.remove()
        self._home.remove_class("-toured")
        while self._shell.screen is not self._home:
            await self._shell.pop_screen()

    async def _open(self, stop: TourStop) -> Screen[object]:
        if stop.screen == "search":
            await self._shell.push_screen(search := SearchScreen(self._home.view))
            search.box.value = self._word = word_to_search(self._home.view)
        elif stop.screen == "close":
            await self._shell.push_screen(Rehearsal())
        return self._shell.screen

    def _recaption(self) -> None:
        # The timer can tick once more while the app quits.
        if not self._shell.screen_stack:
            return
        stop = STOPS[self._at]
        said = stop.if_empty if stop.if_empty and self._is_empty() else stop.caption
        pieces = enumerate(re.split(r"\{(\w+)\}", said))
        text = joined(*((self._shell.key(piece), "key") if n % 2 else piece for n, piece in pieces))
        text.spans = [s._replace(style=self._shell.painter.get_style(s.style)) for s in text.spans]
        if text != self._caption.content:
            self._caption.update(text)

    def _is_empty(self) -> bool:
        """What is still being read does not count as empty."""
        screen, home = self._shell.screen, self._home
        if isinstance(screen, Rehearsal):
            return bool(screen.close and not screen.close.chosen)
        if screen is not home:
            return not self._word
        return home.view.findings is not None and not home.pane.rows
