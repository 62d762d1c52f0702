import re

from support import days_ago, made_up_token

from scripts.driving import screen_text, settle
from strata_tui.ui.app import StrataApp
from strata_tui.ui.dialogs.questions import Choice

SMALLEST = (40, 15)


def key_bar(ui):
    return re.sub("  +", "  ", ui.text.split("\n")[-1].strip())


async def test_a_finding_can_be_read_without_a_reader_in_sight(running, project):
    project.write(project.auto_memory / "MEMORY.md", "- [Gone](gone.md)\n")
    async with running(project.loader(), SMALLEST) as ui:
        await ui.press("4")
        assert key_bar(ui) == "l read  enter diff  space tick  ? help"
        await ui.press("l")
        assert ui.home.reader.has_focus and "gone.md does not exist" in ui.text
        assert "esc back" in key_bar(ui)


async def test_the_browser_has_the_screen_until_enter_reads(running, project):
    project.close(id="a", goal="The goal")
    project.transcript("old", days_ago(9)).prompt("Rename the billing module").reply("Done.")
    async with running(project.loader(), SMALLEST) as ui:
        await ui.press("t")
        screen = ui.screen
        assert not screen.reader.display and key_bar(ui).startswith("enter read")
        await ui.press("enter")
        assert screen.reader.display and not screen.list.display
        await ui.press("escape", "G")
        assert screen.list.has_focus and key_bar(ui).startswith("enter read  r resume")


async def test_a_short_list_leaves_its_rows_to_the_diff(running, project):
    async with running(project.loader(), (60, 40)) as ui:
        await ui.press("b", '"Polling"', "tab", '"Too slow"', "ctrl+n")
        files = ui.screen.changes.list
        assert files.size.height == len(files.rows)
        await ui.pilot.resize_terminal(140, 40)
        await ui.until(lambda: files.size.width > 100)
        assert files.size.height == len(files.rows)


async def test_a_short_list_floats_and_a_long_one_takes_the_window(running, project):
    project.write(project.auto_memory / "first.md", "A note")
    async with running(project.loader()) as ui:
        await ui.press("i")
        notes, reader = ui.screen.list, ui.screen.reader
        assert notes.region.x == reader.region.x > 5
        for number in range(8):
            project.write(project.auto_memory / f"{number}.md", "A note")
        await ui.until(lambda: notes.region.y == reader.region.y)
        await ui.press("a", "a")
        assert "7 notes to review" in ui.text and notes.region.y == reader.region.y


async def test_a_form_fits_and_says_what_is_required(running, project):
    async with running(project.loader(), SMALLEST) as ui:
        await ui.press("b")
        assert "Triggers" in ui.text and ui.text.count("required") == 2
        assert "esc cancel  tab next   ^n preview" in ui.text


async def test_a_choice_keeps_the_ends_of_names_and_the_cursors_remark(running, project):
    options = [(n, f"merge into a-very-long-name-of-a-note-{n}.md", f"remark {n}") for n in (1, 2)]
    async with running(project.loader(), SMALLEST) as ui:
        await ui.app.push_screen(Choice("Which?", options))
        await ui.press("j")
        assert "note-1.md" in ui.text and "note-2.md" in ui.text
        assert "remark 2" in ui.text and "remark 1" not in ui.text


async def test_a_close_shows_its_sessions_answers_and_receipt(running, project):
    project.close(goal="Earlier", next_steps=[f"Step {letter}" for letter in "abcdefghi"])
    project.transcript("one", days_ago(0, hour=0)).prompt("Add a retry to the mailer").reply(
        "Done."
    )
    async with running(project.loader(), SMALLEST) as ui:
        await ui.press("c", f'"Use {made_up_token()}"', "tab")
        assert "closes 1 session" in ui.text and "space change" in key_bar(ui)
        await ui.press(*["ctrl+n"] * 3)
        assert "a  Write it as it is" in ui.text
        await ui.press("r", "ctrl+n", "y")
        assert "u undo" in ui.text and ui.screen.reader.has_focus
        await ui.press("enter")
        assert ui.screen is ui.home


async def test_an_empty_summary_says_that_no_session_is_ticked(running, project):
    project.transcript("one").prompt("Add a retry to the mailer").reply("Done.")
    async with running(project.loader(), SMALLEST) as ui:
        await ui.press("c", "tab", "space")
        assert "no session ticked" in ui.text
        await ui.press("ctrl+n")
        assert ui.screen.step.list.empty.startswith("No session is ticked; esc goes back")


async def test_a_long_message_is_shown_to_its_end(project):
    app = StrataApp(project.loader())
    async with app.run_test(size=SMALLEST, notifications=True) as pilot:
        # It fits on one row only if the rack's scrollbar takes no room.
        app.tell("To write, start without --read-only.")
        await settle(pilot, lambda: "To write" in screen_text(pilot))
        assert "--read-only." in screen_text(pilot)


async def test_answering_the_last_row_from_its_reader_leads_back_to_the_list(running, project):
    project.write(project.auto_memory / "a.md", "A note")
    async with running(project.loader(), SMALLEST) as ui:
        await ui.press("i", "enter", "a")
        assert ui.screen.list.has_focus and "Nothing to review" in ui.text
