"""Driving the app without a terminal, for the tests and the screenshots."""

import asyncio
import time

from textual.events import Paste

_PATIENCE_SECONDS = 60


async def settle(pilot, until=lambda: True):
    """Wait until no job runs, no message waits, keys count, and `until` holds."""
    app = pilot.app
    async with asyncio.timeout(_PATIENCE_SECONDS):
        quiet = 0
        while quiet < 2:
            # Between a job and the one that its result starts, none is running.
            started = app.jobs.started
            await pilot.pause(0.01)
            is_busy = app.jobs.running or app.jobs.started != started
            is_new = app.screen_stack and app.surprises.is_unseen(app.screen, time.monotonic())
            quiet = quiet + 1 if not (is_busy or is_new) and until() else 0


async def press(pilot, *keys):
    """Press each key and wait for what it starts. A key in quotes is text to type."""
    for key in keys:
        if key.startswith('"'):
            pilot.app.post_message(Paste(key.strip('"')))
        else:
            await pilot.press(key)
        await settle(pilot)


def screen_text(pilot):
    """What is on the screen, without styles."""
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())
