import asyncio
import threading

from scripts.driving import screen_text, settle
from strata_tui.memory.loader import MemoryLoader
from strata_tui.ui.app import StrataApp


async def test_they_show_while_a_large_vault_is_still_read(project, monkeypatch):
    project.write(project.auto_memory / "MEMORY.md", "- [Gone](gone.md)\n" * 250)
    may_load, load = threading.Event(), MemoryLoader.load
    monkeypatch.setattr("strata_tui.memory.loader._MANY_FILES", 0)
    monkeypatch.setattr(MemoryLoader, "load", lambda self: may_load.wait(60) and load(self))
    async with StrataApp(project.loader()).run_test(size=(140, 40)) as pilot:
        await pilot.press("4")
        async with asyncio.timeout(60):
            while "250 lines of 200" not in screen_text(pilot):
                await pilot.pause(0.02)
        assert "checking" in screen_text(pilot) and "gone.md does not" not in screen_text(pilot)
        await pilot.press("enter", "escape", "space", "space")
        may_load.set()
        await settle(pilot, lambda: not pilot.app.home.view.has_more_findings)
        assert "gone.md does not" in screen_text(pilot) and "checking" not in screen_text(pilot)
