import json

from mcp_support import DEAD_END, FACT, NOTE, propose, waiting

TO_CONFIRM = ["ctrl+n"] * 3


async def test_one_shows_at_home_and_is_written_after_its_diff(running, project):
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("i")
        assert "Nothing to review" in ui.text
        await ui.press("escape")
        propose(project, DEAD_END)
        await ui.until(lambda: "inbox 1" in ui.text and "✦ Using npm" in ui.text)
        await ui.press("enter", "a")
        assert "Accept: Using npm" in ui.text and not project.graveyard.exists()
        await ui.press("y")
        assert "Nothing to review" in ui.text
    assert (project.titles("dead-end"), waiting(project)) == (["Using npm"], [])


async def test_an_edit_outlasts_a_look_at_the_diff_and_the_original_stays_away(running, project):
    propose(project, FACT, NOTE)
    async with running(project.loader()) as ui:
        await ui.press("i", "e", "end", '" only"', "ctrl+n", "escape", "a", "y", "d")
        assert "Nothing to review" in ui.text
    assert project.titles("fact") == [f"{FACT['text']} only"] and project.titles("note") == []
    assert all(said.startswith("Not added") for said in propose(project, FACT, NOTE))


async def test_the_wizard_writes_only_ticked_ones_beside_a_waiting_draft(running, project):
    project.run("draft", "-", stdin=json.dumps({"goal": "Ship the importer"}))
    propose(project, DEAD_END, NOTE, FACT)
    async with running(project.loader()) as ui:
        await ui.press("c", "ctrl+n")
        assert "□  dead end  Using npm" in ui.text and "Ship the importer" in ui.text
        await ui.press("space", *TO_CONFIRM, "y")
        assert (project.titles("dead-end"), project.titles("note")) == (["Using npm"], [])
        assert waiting(project) == [NOTE["text"], FACT["text"]]
        assert "Ship the importer" in project.handoff.read_text()

    project.run("undo", "--yes")
    assert waiting(project) == [DEAD_END["text"], NOTE["text"], FACT["text"]]
    assert project.json("status")["waiting_drafts"]


async def test_a_tick_is_kept_with_the_draft_but_no_headless_close_takes_it(running, project):
    propose(project, DEAD_END)
    async with running(project.loader()) as ui:
        await ui.press("c", "ctrl+n", "space", "escape", "escape")
        project.run("close", "--yes")
        assert not project.graveyard.exists()
        await ui.press("c", "ctrl+n")
        assert "■  dead end  Using npm" in ui.text
        await ui.press(*TO_CONFIRM, "y")
    assert project.titles("dead-end") == ["Using npm"] and not project.handoff.exists()


async def test_one_that_is_declined_meanwhile_is_not_written(running, project):
    propose(project, DEAD_END)
    async with running(project.loader()) as ui:
        await ui.press("c", '"Ship it"', "ctrl+n", "space", "escape", "escape", "i", "d", "escape")
        await ui.press("c", "ctrl+n", *TO_CONFIRM, "y")
    assert project.handoff.exists() and not project.graveyard.exists()
