"""Handing keys to the app one at a time.

Textual gives each key to the widget that has the focus when it arrives. Over a slow link, `c` and
the words typed after it come together, and the words would go to the screen that `c` is leaving.
"""

from __future__ import annotations

import asyncio
import time
from collections import deque
from contextlib import suppress

from textual.app import App
from textual.events import Event
from textual.message_pump import MessagePump

from strata_tui.ui.jobs import Jobs

# A widget that closes meanwhile never answers.
_PATIENCE_SECONDS = 0.5
# A key that is older than this when the rows come was not meant for them.
_READING_SECONDS = 3


class Typeahead:
    """Releases the next key once the last has had its effect."""

    def __init__(self, app: App[None], jobs: Jobs) -> None:
        self._app, self._jobs = app, jobs
        self._waiting: deque[Event] = deque()
        self._task: asyncio.Task[None] | None = None

    def holds_back(self, event: Event) -> bool:
        """Take a new key or paste. False for the one that is being released."""
        if self._waiting and event is self._waiting[0]:
            return False
        self._waiting.append(event)
        if len(self._waiting) == 1:
            self._task = asyncio.create_task(self._release())
        return True

    async def _release(self) -> None:
        app = self._app
        self._jobs.running += 1
        while self._waiting and app.screen_stack:
            await self._rows_for(self._waiting[0])
            if not app.screen_stack:
                break
            screen = app.screen
            path = (app.focused or screen).ancestors_with_self
            app.post_message(self._waiting[0])
            for node in (app, *path):
                await _caught_up(node)
            if app.screen_stack and app.screen is not screen:
                # The new screen mounts, takes the focus, and its widget hears of it.
                for node in (app.screen, app, app.screen):
                    await _caught_up(node)
            self._waiting.popleft()
        self._jobs.running -= 1

    async def _rows_for(self, event: Event) -> None:
        """A key that needs a row waits for a list that is still being read. Others do not."""
        app, deadline = self._app, event.time + _READING_SECONDS
        while app.screen_stack and any(
            getattr(node, "is_awaited", False) for node in (app.focused, app.screen)
        ):
            bound = app.screen.active_bindings.get(getattr(event, "key", ""))
            if (bound and bound.node is not app.focused) or time.monotonic() > deadline:
                return
            await asyncio.sleep(0.01)


async def _caught_up(node: MessagePump) -> None:
    """Wait until a node has handled the messages that it has now."""
    reached = asyncio.Event()
    if node.call_later(reached.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), _PATIENCE_SECONDS)
