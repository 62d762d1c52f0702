import re
import textwrap

import pytest
from support import days_ago, files_under

from scripts.driving import press, screen_text, settle
from strata_tui.ui.app import StrataApp
from strata_tui.ui.screens.tour_stops import STOPS

NARROW = (50, 24)


@pytest.fixture
def day(project, client):
    project.write(project.home / ".config/strata-tui/config.toml", "always_distill = true")
    project.write(project.auto_memory / "importer.md", "# The importer streams\nIn batches.\n")
    transcript = project.transcript("one", days_ago(0, hour=0))
    transcript.prompt("Make the importer stream").edit("importer.py").reply("It streams now.")
    client.answers(goal="Never asked for")
    return project


async def test_it_shows_the_persons_files_and_neither_writes_nor_asks(day, client, running):
    day.run("setup", "--yes")
    async with running(day.loader(), NARROW) as app:
        before, seen = (files_under(day.home), client.calls), []
        await app.press("ctrl+p", '"tour"', "enter")
        for number in range(1, len(STOPS) + 1):
            await app.press("y", "d", "ctrl+r", '"typed"', "down")
            await app.pilot.click(offset=(5, 4))
            assert f"Tour {number}/" in app.text
            seen.append(app.text)
            await app.press("enter")

        assert "The importer streams" in seen[1]
        assert "No dead ends yet" in seen[2]
        assert "2 hits" in seen[4]
        assert "Make the importer stream" in seen[6]
        assert "5 Confirm" in seen[7]
        assert (app.screen, app.app.workspace.read_only) == (app.home, False)
        assert (files_under(day.home), client.calls) == before


@pytest.mark.parametrize("number", range(len(STOPS)))
async def test_escape_leaves_at_any_stop_even_while_it_loads(project, running, number):
    async with running(project.loader(), NARROW) as app:
        await app.press("3")
        await app.pilot.press("W", *["enter"] * number, "left", "right", "escape")
        await app.until(lambda: not app.app.guide)
        assert (app.screen, app.home.pane) == (app.home, app.home.graveyard)
        assert "Tour" not in app.text
        assert "read-only" not in app.text
        await app.press("2")
        assert app.home.pane is app.home.vault


async def test_it_is_offered_once_and_the_offer_takes_no_key(project):
    offered = []
    for read_only in (True, False, False):
        app = StrataApp(project.loader(read_only), offers_tour=True)
        async with app.run_test(size=NARROW) as pilot:
            await settle(pilot, lambda: pilot.app.home.view.findings is not None)
            await press(pilot, "2")
            assert app.home.pane is app.home.vault
            offered.append("W starts a short tour" in screen_text(pilot))
            await press(pilot, "escape")
            assert "short tour" not in screen_text(pilot)
    assert offered == [False, True, False]


def test_the_captions_are_short():
    texts = [re.sub(r"\{\w+\}", "k", t) for s in STOPS for t in (s.caption, s.if_empty)]
    assert max(len(textwrap.wrap(t, 46)) for t in texts) <= 3
    assert sum(len(stop.caption.split()) for stop in STOPS) < 200
