"""What every screen and widget may ask of the app."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import cast

from rich.console import Console
from textual import events
from textual.app import App
from textual.message_pump import MessagePump

from strata_tui.documents.text import visible
from strata_tui.host.workspace import Workspace
from strata_tui.systems.library import Library
from strata_tui.ui.actions import keys_of
from strata_tui.ui.jobs import Jobs
from strata_tui.ui.look import console_for
from strata_tui.ui.typeahead import Typeahead

_COMPLAINT_SECONDS = 10


class Shell(App[None]):
    """The app's services. `app.StrataApp` wires the screens to them."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library, self._complained_at = library, -math.inf
        self.jobs = Jobs(self.complain)
        self._typeahead = Typeahead(self, self.jobs)

    async def on_event(self, event: events.Event) -> None:
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not (is_typed and self._typeahead.holds_back(event)):
            await super().on_event(event)

    @property
    def workspace(self) -> Workspace:
        """The project on show."""
        return self.library.workspace

    @property
    def painter(self) -> Console:
        """Resolves style names for the current theme."""
        return console_for(self.current_theme.dark, self.no_color)

    def key(self, action: str) -> str:
        """The key to name in a hint."""
        return keys_of(action, self.workspace.config.keys)[0]

    def tell(self, message: str) -> None:
        """A passing message. It replaces the last one, unless that was a complaint."""
        if time.monotonic() - self._complained_at > _COMPLAINT_SECONDS:
            self.clear_notifications()
        self.notify(visible(message), markup=False, timeout=3)

    def complain(self, message: str) -> None:
        """A message about something that did not work."""
        self._complained_at = time.monotonic()
        self.notify(visible(message), markup=False, severity="error", timeout=_COMPLAINT_SECONDS)

    def may_write(self) -> bool:
        """False, after saying why, when writing is off."""
        if self.workspace.read_only:
            self.tell("Started with --read-only, so nothing can be written.")
        return not self.workspace.read_only

    def progress_for(self, show: Callable[[int, int], None]) -> Callable[[int, int], None]:
        """A progress callback that a job's thread may call."""

        def report(done: int, total: int) -> None:
            self.call_later(show, done, total)

        return report

    def switch_to(self, library: Library) -> None:
        """Show another project."""

    def reload(self) -> None:
        """Read memory again."""


def shell_of(node: MessagePump) -> Shell:
    """The app that a widget lives in."""
    return cast(Shell, node.app)
