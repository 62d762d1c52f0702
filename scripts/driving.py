"""Driving the app without a terminal, for the tests and the screenshots."""

import asyncio

from textual.pilot import Pilot

_PATIENCE_SECONDS = 60


async def settle(pilot: Pilot) -> None:
    """Wait until no job runs and no message waits."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        quiet = 0
        while quiet < 2:
            await pilot.pause(0.01)
            quiet = 0 if pilot.app.jobs.running else quiet + 1


async def press(pilot: Pilot, *keys: str) -> None:
    """Press each key, and wait for what it starts."""
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


async def type_text(pilot: Pilot, text: str) -> None:
    """Type into the focused box."""
    from textual.events import Paste

    pilot.app.post_message(Paste(text))
    await settle(pilot)


def screen_text(pilot: Pilot) -> str:
    """What is on the screen, without styles."""
    return pilot.app.export_screenshot()
