import asyncio
import re
import threading
from itertools import product
from unittest.mock import Mock

import pytest
from mcp_support import FACT, propose
from support import made_up_token

from strata_tui.ui.panes.heights import heights_of
from strata_tui.ui.screens import search


def keys_on_the_bar(ui):
    return [piece.split()[0] for piece in re.split("  +", ui.text.split("\n")[-1].strip())]


def many_notes(project, number):
    for each in range(number):
        project.write(project.auto_memory / f"note-{each}.md", f"Text {each}")


@pytest.mark.parametrize("room", [13, 22, 43, 70])
def test_the_panes_fill_their_column_and_none_is_only_a_border(room):
    for rows, active in product(product((0, 1, 6, 500), repeat=4), range(4)):
        heights = heights_of(rows, active, room)
        assert sum(heights) == room and heights[active] >= 4
        for at in {0, 1, 2, 3} - {active}:
            assert heights[at] == 1 or min(rows[at], 2) + 2 <= heights[at] <= rows[at] + 2
        assert rows[active] < 500 or heights[active] > room / 2


async def test_the_pane_in_use_gets_the_room_and_an_empty_one_a_line(running, project):
    many_notes(project, 28)
    project.close(goal="A", next_steps=[f"Step {letter}" for letter in "abcdefghijklmnopqrst"])
    async with running(project.loader(), (160, 45)) as ui:
        home = ui.home
        assert home.graveyard.outer_size.height == 1
        assert home.working.size.height >= len(home.working.rows) > home.vault.size.height
        await ui.press("2")
        assert home.vault.size.height > 20 > home.working.size.height


@pytest.mark.parametrize("size", [(160, 45), (100, 30), (50, 24)])
async def test_a_finding_is_listed_whole(running, project, size):
    gone = "how-the-provider-is-called.md"
    project.write(project.auto_memory / "MEMORY.md", f"- [Gone]({gone})\n")
    async with running(project.loader(), size) as ui:
        await ui.press("4")
        pane = ui.home.audit
        lines = (pane.render_line(y).text.strip(" ▌!") for y in range(pane.size.height))
        assert f"{gone} does not exist MEMORY.md  □ remove the row" in " ".join(lines)


async def test_a_row_taller_than_its_pane_shows_its_beginning(running, project):
    project.write(project.auto_memory / "MEMORY.md", "- A fact of some length about it\n" * 230)
    project.close(goal="A", next_steps=[f"Step {letter}" for letter in "abcdefghijklmnopqrst"])
    async with running(project.loader(), (100, 30)) as ui:
        assert ui.home.audit.size.height == 2 and "230 lines of 200" in ui.text


@pytest.mark.parametrize(("width", "most"), [(80, 5), (160, 11)])
async def test_the_key_bar_follows_the_pane_and_the_width(running, project, width, most):
    many_notes(project, 1)
    project.close(goal="A", next_steps=["Backfill orders"], dead_ends=["Polling"])
    async with running(project.loader(), (width, 45)) as ui:
        firsts = []
        for pane in "1234":
            await ui.press(pane)
            *own, to_help, to_quit = keys_on_the_bar(ui)
            assert 5 <= len(own) <= most and (to_help, to_quit) == ("?", "q")
            firsts.append(own[0])
        assert firsts == ["space", "enter", "b", "enter"]
        await ui.press("2", "j")
        assert all((key in ui.text) == (most > 5) for key in ("f merge", "M move", "u undo"))


async def test_the_inbox_offers_the_answers_that_suit_its_row(running, project):
    many_notes(project, 1)
    propose(project, FACT)
    async with running(project.loader()) as ui:
        await ui.press("i")
        assert "1 proposal and 1 note to review" in ui.text and "d decline" in ui.text
        await ui.press("j")
        assert "d forget" in ui.text and "decline" not in ui.text


async def test_text_keeps_a_cell_from_the_scrollbar(running, project):
    project.write(project.auto_memory / "long.md", "x" * 5000)
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("2", "j", "enter")
        assert "x ▐" in ui.text and "x▐" not in ui.text


async def test_adopting_a_system_without_notes_says_where_they_go(running, project):
    async with running(project.loader(), (160, 45)) as ui:
        await ui.press("S", "G", "k", "space")
        assert "Memento records the sessions and has no place" in ui.text
        await ui.press("1")
        assert re.search("Memento +→ adopt, notes in ", ui.text)


async def test_the_searchs_reader_is_drawn_once_for_a_run_of_letters(running, project, monkeypatch):
    for name in ("alpha", "alphabet", "alphabetical"):
        project.write(project.auto_memory / f"{name}.md", f"About {name}")
    pause = threading.Event()
    async with running(project.loader()) as ui:
        await ui.press("/", '"alpha"')
        screen, first = ui.screen, ui.screen.reader.page
        monkeypatch.setattr(search, "time", Mock(sleep=lambda _: pause.wait()))
        await ui.pilot.press(*"betical")
        async with asyncio.timeout(60):
            while screen.list.value.title != "alphabetical":
                await ui.pilot.pause(0.01)
        assert screen.reader.page is first
        pause.set()
        await ui.until(lambda: "About alphabetical" in screen.reader.text)


async def test_a_redactions_diff_tells_the_secret_from_its_mark(running, project):
    project.write(project.auto_memory / "MEMORY.md", f"Use {made_up_token()} there\n")
    async with running(project.loader()) as ui:
        await ui.press("4")
        assert "Use •••••••• there" in ui.text and "[REDACTED]" not in ui.text
        await ui.press("enter")
        assert "- Use •••••••• there" in ui.text and "+ Use [REDACTED] there" in ui.text


async def test_the_inbox_shows_a_secret_that_claude_added_as_dots(running, project):
    note = project.write(project.auto_memory / "deploy.md", "# Deploy\n\nFrom main.\n")
    project.run("inbox", "resolve", "deploy.md", "--yes")
    note.write_text(f"# Deploy\n\nFrom main.\nUse {made_up_token()} there\n")
    async with running(project.loader()) as ui:
        await ui.press("i")
        assert "+ Use •••••••• there" in ui.text
