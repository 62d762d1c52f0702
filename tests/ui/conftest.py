from contextlib import asynccontextmanager

import pytest

from scripts.driving import press, screen_text, settle
from strata_tui.ui import surprises
from strata_tui.ui.app import StrataApp


class Session:
    """A running app, as a person sees it."""

    def __init__(self, pilot):
        self.pilot, self.app, self.home = pilot, pilot.app, pilot.app.home

    async def press(self, *keys):
        await press(self.pilot, *keys)

    async def until(self, condition):
        await settle(self.pilot, condition)

    @property
    def text(self):
        return screen_text(self.pilot)

    @property
    def screen(self):
        return self.app.screen

    @property
    def messages(self):
        return [each.message for each in self.app._notifications]


@pytest.fixture
def running(monkeypatch):
    monkeypatch.setattr(surprises, "PAUSE_SECONDS", 0)

    @asynccontextmanager
    async def running(loader, size=(140, 40), close=None):
        async with StrataApp(loader, close).run_test(size=size) as pilot:
            await settle(pilot, lambda: pilot.app.home.view.findings is not None)
            yield Session(pilot)

    return running
