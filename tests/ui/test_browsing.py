import os

import pytest
from support import Project, days_ago

HOSTILE = "[/bold] [@click=app.quit]x[/] list[int] \x1b]52;c;aGk=\x1b\\ \x9b31m \u202e"


def note(project, name, body, category="decision"):
    header = f'---\ndate: 2026-01-05\ncategorie: {category}\ntags: "#money #python"\n---\n'
    return project.write(
        project.vault / f"{category}s/{name}.md", f"{header}\n# {name}\n\n{body}\n"
    )


async def test_empty_panes_say_what_fills_them(running, home):
    async with running(Project(home / "plain", git=False).loader()) as ui:
        assert "No session yet" in ui.text
        assert "Press n to write one" in " ".join(ui.home.vault.empty.split())
        assert "3 Graveyard · b buries what failed" in ui.text
        assert "Nothing is wrong" in ui.text
        assert " S  Set up: agents" in ui.home.reader.text
        await ui.press("3")
        assert "No dead ends." in ui.text and "Press b when" in ui.text


async def test_next_steps_come_first_and_the_reader_follows(running, project):
    project.close(id="earlier", goal="The goal", next_steps=["Backfill orders"])
    project.transcript("one", days_ago(0, hour=0)).prompt("Fix the importer for large files").edit(
        "importer.py"
    )

    async with running(project.loader()) as ui:
        assert ui.home.working.value.text == "Backfill orders"
        assert "1 session to close" in ui.text
        await ui.press("j")
        assert "importer.py" in ui.home.reader.text
        await ui.press("G")
        assert "Objective: The goal" in ui.home.reader.text


async def test_browsing_changes_no_file(running, project):
    project.close(id="a", goal="A", notes=["A note"], dead_ends=["Polling"], next_steps=["Go"])
    project.write(project.auto_memory / "lost.md", "Not in any index")
    project.transcript("one").prompt("Fix the importer for large files").reply("Done.")
    before = project.memory_files()

    async with running(project.loader()) as ui:
        await ui.press("j", "2", "enter", "j", "v", "3", "4", "a", "enter", "escape")
        for key in "uixpt?/":
            await ui.press(key, "escape")
        await ui.press("c", "ctrl+n", "ctrl+n", "ctrl+n", "ctrl+n", *["escape"] * 5)
        assert ui.screen is ui.home

    assert project.memory_files() == before
    assert not project.json("status")["saved_draft"]


async def test_links_are_followed_and_backlinks_listed(running, project):
    note(project, "alpha", "See [[beta]].")
    note(project, "beta", "The end.")

    async with running(project.loader()) as ui:
        await ui.press("2", "j", "enter", "enter")
        assert "The end." in ui.home.reader.text
        assert "Linked from 1 file" in ui.text
        await ui.press("escape")
        assert "See [[beta]]." in ui.home.reader.text


async def test_the_map_of_a_long_note_comes_into_view(running, project):
    note(project, "alpha", "- Row\n" * 60)

    async with running(project.loader()) as ui:
        await ui.press("2", "j")
        assert "No links" not in ui.text
        await ui.press("l")
        assert "No links" in ui.text


async def test_the_vault_groups_four_ways(running, project):
    note(project, "alpha", "Text")
    async with running(project.loader()) as ui:
        seen = []
        for _ in range(4):
            await ui.press("2")
            seen.append([row.value for row in ui.home.vault.rows if isinstance(row.value, str)])
            await ui.press("v")

    assert seen == [["Decisions"], ["#money", "#python"], ["All projects"], ["StrataVarious"]]


async def test_changes_on_disk_appear_and_the_cursor_stays(running, project):
    async with running(project.loader()) as ui:
        for name in ("m", "n"):
            note(project, name, "Text")
        await ui.until(lambda: len(ui.home.vault.rows) == 3)
        await ui.press("2", "G")
        note(project, "a", "Text")
        note(project, "n", "Changed by Claude")
        await ui.until(lambda: "Changed by Claude" in ui.text and len(ui.home.vault.rows) == 4)
        assert ui.home.vault.value.title == "n"

        project.transcript("new", days_ago(0, hour=0)).prompt("Add a retry to the mailer").reply(
            "Done."
        )
        await ui.until(lambda: "Add a retry" in ui.text)


@pytest.mark.parametrize("size", [(140, 40), (50, 24)])
async def test_markup_and_escapes_show_as_text(running, project, size):
    project.close(
        "--allow",
        "invisible",
        id="a",
        goal=HOSTILE,
        next_steps=[HOSTILE],
        dead_ends=[HOSTILE],
        notes=[HOSTILE],
    )
    project.write(project.auto_memory / "[red]x.md", f"---\nname: {HOSTILE}\n---\n{HOSTILE}")
    project.transcript("one", days_ago(0, hour=0)).prompt(f"{HOSTILE} and fix the importer").reply(
        HOSTILE
    )

    async with running(project.loader(), size) as ui:
        seen = ui.text
        for key in [
            "j",
            "2",
            "j",
            "3",
            "4",
            "u",
            "escape",
            "t",
            "enter",
            "escape",
            "escape",
            "i",
            "escape",
            "/",
            '"bold"',
            "escape",
            "c",
            "ctrl+n",
            "e",
            "escape",
            "ctrl+n",
            "ctrl+n",
        ]:
            await ui.press(key)
            seen += ui.text

    assert "[/bold] [@click=app.quit]x[/]" in seen
    assert set("\x1b\x9b\u202e").isdisjoint(seen)


async def test_one_bad_file_hides_no_other(running, project):
    note(project, "good", "Text")
    os.mkfifo(project.vault / "decisions/pipe.md")

    async with running(project.loader()) as ui:
        assert "good" in ui.text
        assert ui.home.audit.value.check == "unreadable"


async def test_a_small_screen_shows_the_reader_on_enter(running, project):
    project.close(id="a", goal="Only in the reader", next_steps=["Go"])

    async with running(project.loader(), (40, 15)) as ui:
        assert "4 Audit" in ui.text and "## Goal" not in ui.text
        await ui.press("enter")
        assert "\n Next step " in ui.text
        await ui.press("escape", "3")
        assert "No dead ends" in ui.text


async def test_read_only_keys_say_why_not(running, project):
    async with running(project.loader(read_only=True)) as ui:
        for key in "cnbe":
            ui.app.clear_notifications()
            await ui.press(key)
            assert ui.screen is ui.home and "--read-only" in ui.messages[-1]
        assert "c close" in ui.text

    assert not (project.home / ".local").exists() and not (project.home / ".cache").exists()


async def test_copy_takes_the_step_and_help_puts_this_panes_keys_first(running, project):
    project.close(id="a", goal="A", next_steps=["Backfill orders"])
    async with running(project.loader()) as ui:
        await ui.press("y")
        assert ui.app.clipboard == "Backfill orders"
        await ui.press("2", "?")
        assert ui.screen.list.rows[0].text.plain == "Vault"


async def test_the_list_of_keys_finds_and_runs_an_action(running, project):
    async with running(project.loader()) as ui:
        await ui.press("?", '"bury a dead"')
        assert [row.key for row in ui.screen.list.rows if row.key] == ["bury"]
        await ui.press("enter")
        await ui.until(lambda: "What was tried" in ui.text)


async def test_the_palettes_key_offers_the_focused_panes_actions(running, project):
    note(project, "alpha", "Text")
    async with running(project.loader()) as ui:
        await ui.press("2", "ctrl+p", "down", "up", "enter")
        assert ui.screen is ui.home and ui.home.vault.grouping == "tag"


async def test_the_vaults_count_is_that_of_its_groups(running, project):
    note(project, "alpha", "Text")
    project.write("CLAUDE.md", "# Rules\n")
    async with running(project.loader()) as ui:
        seen = []
        for _ in range(4):
            rows = ui.home.vault.rows
            seen.append((ui.home.vault.summary.plain, sum(int(row.aside or 0) for row in rows)))
            await ui.press("2", "v")

    assert seen == [
        ("2 items · by category", 2),
        ("1 item, under each tag", 2),
        ("2 items · by project", 2),
        ("2 items · by system", 2),
    ]


async def test_a_key_can_be_remapped(running, project):
    project.write(project.home / ".config/strata-tui/config.toml", '[keys]\nbury = "B"\n')
    async with running(project.loader()) as ui:
        await ui.press("3", "b")
        assert ui.screen is ui.home and "B bury" in ui.text
        await ui.press("B")
        assert "What was tried" in ui.text


async def test_a_key_that_the_first_release_left_free_stays_the_persons(running, project):
    project.close(goal="A")
    project.write(project.home / ".config/strata-tui/config.toml", '[keys]\nbury = "C"\n')
    async with running(project.loader()) as ui:
        await ui.press("4", "C")
        assert "What was tried" in ui.text


async def test_the_mouse_chooses_a_pane_and_a_row(running, project):
    project.close(goal="A", dead_ends=["First", "Second"])
    async with running(project.loader()) as ui:
        await ui.pilot.click("#graveyard", offset=(5, 2))
        await ui.until(lambda: ui.home.pane is ui.home.graveyard)
        assert "First ─" in ui.home.reader.text


async def test_search_opens_a_hit_at_its_line(running, project):
    note(project, "alpha", "\n".join(["Filler"] * 100) + "\nThe crème brûlée torch")
    async with running(project.loader()) as ui:
        await ui.press("/", '"creme"', "enter")
        assert "▌The crème brûlée torch" in ui.text


async def test_the_browser_follows_the_chain_and_closes_an_old_session(running, project):
    project.close(id="first", goal="First")
    project.close(id="second", goal="Second")
    project.transcript("old", days_ago(9)).prompt("Rename the billing module everywhere").reply(
        "Done."
    )

    async with running(project.loader()) as ui:
        await ui.press("t")
        assert "after first" in ui.text
        await ui.press("G", "c")
        assert list(ui.screen.close.chosen) == ["old"]
