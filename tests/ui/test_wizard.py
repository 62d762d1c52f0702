import json
import re

import pytest
from support import days_ago, made_up_token
from textual.events import Key

from strata_tui.sessions.closed import note_first_run

TO_CONFIRM = ["ctrl+n"] * 4


@pytest.fixture
def day(project):
    """A project with one session to close."""
    session = project.transcript("one", days_ago(0, hour=0)).prompt(
        "Fix the importer for large files"
    )
    session.edit("importer.py").tasks(completed=["Stream the rows"], pending=["Show progress"])
    session.reply("The importer now streams its rows.")
    return project


@pytest.mark.parametrize("size", [(140, 40), (50, 24), (40, 15)])
async def test_every_default_gives_a_handoff(running, day, size):
    async with running(day.loader(), size) as ui:
        await ui.press("c", '"Ship it"')
        for number, name in enumerate(("Intentions", "Summary"), 1):
            assert f"{number} {name}" in ui.text and name == ui.screen.step.TITLE
            await ui.press("ctrl+n")
        assert "entries scanned" in ui.text and not day.handoff.exists()
        await ui.press("y")
        assert "1 session closed" in ui.text
        await ui.press("enter")
        assert ui.home.working.rows[1].value.text == "Ship it"

    assert "## Goal\nFix the importer for large files" in day.handoff.read_text()
    assert day.json("status")["next_steps"] == ["Ship it", "Show progress"]
    assert not day.json("status")["saved_draft"]


async def test_keys_pressed_ahead_are_not_lost(running, day):
    async with running(day.loader()) as ui:
        for key in ("c", "q", "u", "i", "t", *TO_CONFIRM):
            ui.app.post_message(Key(key, key if len(key) == 1 else None))
        await ui.until(lambda: ui.screen is not ui.home)
        await ui.until(lambda: ui.screen.confirm.preview)
        await ui.press("y")
    assert day.json("status")["next_steps"][0] == "quit"


async def type_ahead(ui, *keys):
    for key in keys:
        ui.app.post_message(Key(key, {"space": " "}.get(key, key if len(key) == 1 else None)))
    await ui.until(lambda: ui.screen is not ui.home)


async def test_a_key_for_the_draft_waits_while_the_sessions_are_read(running, day):
    async with running(day.loader()) as ui:
        await type_ahead(ui, "c", "ctrl+n", "space")
        assert re.search(r"□ +goal +Fix the importer", ui.text)


async def test_nothing_is_allowed_or_written_before_it_was_seen(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", f'"Use {made_up_token()} there"')
        await type_ahead(ui, "ctrl+n", "ctrl+n", "a")
        assert "1 finding to answer" in ui.text
        await type_ahead(ui, "r", "j", "j", "j", "y")
        assert ui.screen.confirm.preview and not day.handoff.exists()


async def test_steps_that_ask_nothing_are_passed_over_both_ways(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", "ctrl+n")
        assert re.search("✓ Patterns +✓ Security +5 Confirm", ui.text) and "None came up" in ui.text
        await ui.press("escape")
        assert ui.screen.step.TITLE == "Summary"


async def test_open_steps_are_kept_done_or_dropped(running, project):
    project.close(id="a", goal="A", next_steps=["Kept", "Finished", "Dropped"])
    project.commit("Add the exporter", {"export.py": ""})

    async with running(project.loader()) as ui:
        await ui.press("c", "tab", "j", "space", "j", "space", "space", *TO_CONFIRM, "y")

    assert project.json("status")["next_steps"] == ["Kept"]
    assert "- Done: Finished" in project.handoff.read_text()
    assert "Dropped" not in project.handoff.read_text()


async def test_c_on_a_forgotten_session_closes_that_one(running, day):
    day.transcript("old", days_ago(3)).prompt("Rename the billing module everywhere").reply("Done.")
    note_first_run(day.loader().workspace, days_ago(9).date())
    async with running(day.loader()) as ui:
        await ui.press("j", "c")
        assert list(ui.screen.close.chosen) == ["old"]


async def test_another_worktrees_session_is_closed_there(running, project):
    side = project.worktree("side")
    side.transcript("one").prompt("Add a retry to the mailer").reply("Done.")
    async with running(project.loader()) as ui:
        await ui.press("c", '"Go on"', "tab", "space", "ctrl+n")
        assert "Closing in side" in ui.messages[-1]
        await ui.press(*TO_CONFIRM, "y")
    assert "Go on" in side.handoff.read_text() and not project.handoff.exists()


async def test_a_session_can_be_skipped_for_good(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", "tab", "s", *TO_CONFIRM, "y")
    assert day.json("status")["unclosed"] == [] and not day.handoff.exists()


async def test_entries_are_ticked_edited_and_added(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", "e", '" today"', "ctrl+n", "j", "space")
        await ui.press("a", "4", '"Stream"', "enter", '"It fits in memory"', "ctrl+n")
        await ui.press("ctrl+n", "ctrl+n", "ctrl+n", "y")

    handoff = day.handoff.read_text()
    assert "Fix the importer for large files today" in handoff
    assert "now streams its rows.”" in handoff
    assert "- Stream — It fits in memory" in handoff
    assert day.titles("note") == ["Stream"]


async def test_quitting_keeps_the_draft_and_starting_over_drops_it(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", '"Half a thought"', "ctrl+n", "space", "q")
    async with running(day.loader()) as ui:
        await ui.press("c")
        assert "Half a thought" in ui.text
        await ui.press("ctrl+n")
        assert re.search(r"□ +goal +Fix the importer", ui.text)
        await ui.press("ctrl+r", "2")
        assert "Half a thought" not in ui.text
    assert not day.json("status")["saved_draft"]


async def test_an_undo_reopens_the_session_with_its_draft(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", '"My intention"', *TO_CONFIRM, "y", "u", "y")
        assert not day.handoff.exists()
        await ui.press("c")
        assert "My intention" in ui.text and list(ui.screen.close.chosen) == ["one"]


@pytest.mark.parametrize(
    ("key", "written", "quarantined"),
    [("r", "Use [REDACTED] there", 0), ("o", None, 1), ("a", f"Use {made_up_token()} there", 0)],
)
async def test_a_finding_blocks_until_it_is_answered(running, day, key, written, quarantined):
    async with running(day.loader()) as ui:
        await ui.press("c", f'"Use {made_up_token()} there"', *TO_CONFIRM)
        assert ui.screen.step.TITLE == "Security" and made_up_token() not in ui.text
        await ui.press(key, "ctrl+n", "y")

    lines = [line[2:] for line in day.handoff.read_text().split("\n") if line.startswith("- Use")]
    assert lines == ([written] if written else [])
    assert (
        len(list(day.home.glob(".local/state/strata-tui/projects/*/quarantine/*"))) == quarantined
    )


@pytest.mark.parametrize("changes_mind", [False, True])
async def test_a_secret_that_is_let_through_is_said_so_and_can_still_be_taken_out(
    running, day, changes_mind
):
    async with running(day.loader()) as ui:
        await ui.press("c", f'"Use {made_up_token()} there"', *TO_CONFIRM, "a")
        assert ui.screen.step.TITLE == "Security" and "Written as it is" in ui.text
        await ui.press("ctrl+n")
        assert "1 secret left in" in ui.text
        await ui.press(*["escape", "r"] * changes_mind, "y")
        assert "written" in ui.text and ("1 secret left in" in ui.text) != changes_mind

    assert (made_up_token() in day.handoff.read_text()) != changes_mind


def repeat(project, lines):
    for number, line in enumerate(lines, 1):
        project.write(project.vault / f"journal/2026-03-0{number}.md", f"- {line}\n")


REDIS = [
    "Integration tests need the Redis container running",
    "Integration tests hung until the Redis container was started",
    "Start Redis before the integration tests",
]


@pytest.mark.parametrize(
    ("key", "place"),
    [
        ("2", ".claude/workspace/stratavarious/memory/vault/patterns/*.md"),
        ("3", "code/webshop/.claude/rules/*.md"),
        ("4", ".claude/rules/*.md"),
        ("5", ".claude/workspace/stratavarious/memory/profile.md"),
        ("6", "code/webshop/.claude/chronicles/graveyard.md"),
        ("7", ".claude/workspace/stratavarious/memory/vault/skills/*.md"),
    ],
)
async def test_a_pattern_is_promoted_on_a_yes_and_not_offered_again(running, day, key, place):
    repeat(day, REDIS)
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", "ctrl+n", "space", key, "ctrl+n", "ctrl+n", "y")

    (path,) = day.home.glob(place)
    assert "Redis" in path.read_text()
    assert day.json("patterns") == []


async def test_a_pattern_waits_by_default(running, day):
    repeat(day, REDIS)
    async with running(day.loader()) as ui:
        await ui.press("c", *TO_CONFIRM, "y")
    assert len(day.json("patterns")) == 1


async def test_an_optional_file_is_unticked_and_new_files_can_be_shared(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", *TO_CONFIRM)
        assert "all private" in ui.text
        await ui.press("s")
        assert "git would publish 1" in ui.text
        await ui.press("space", "y")
    assert not day.handoff.exists() and len(day.titles("session")) == 1


async def test_an_outside_edit_after_the_preview_is_shown_and_kept(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c", *TO_CONFIRM)
        day.write(day.working_memory, "# Mine\n")
        await ui.press("y")
        assert not day.handoff.exists() and "changed since the preview" in ui.messages[-1]
        await ui.press("y")
    assert day.working_memory.read_text().startswith("# Mine\n\n## Session")


async def test_a_failed_write_keeps_the_draft(running, day):
    day.write(day.vault, "a file where the folder should be")
    async with running(day.loader()) as ui:
        await ui.press("c", '"Keep me"', *TO_CONFIRM, "y")
        assert "nothing was written" in ui.messages[-1]
    assert day.json("status")["saved_draft"] and not day.handoff.exists()


async def test_a_draft_from_the_agent_shows_at_once_and_is_closed_by_c(running, day):
    async with running(day.loader()) as ui:
        day.run(
            "draft", "-", stdin=json.dumps({"goal": "Written by the agent", "sessions": ["one"]})
        )
        await ui.until(lambda: "Written by the agent" in ui.text)
        await ui.press("c", *TO_CONFIRM, "y", "enter")
        assert ui.home.view.overview.waiting == ()
    assert "Written by the agent" in day.handoff.read_text()
    assert day.json("status")["unclosed"] == []


async def test_a_click_on_the_key_bar_does_what_the_key_does(running, day):
    async with running(day.loader()) as ui:
        await ui.press("c")
        for _ in range(3):
            await ui.pilot.click("KeyBar", offset=(2, 0))
            await ui.until(lambda: True)
    assert day.handoff.exists()


def two_threads(project):
    for name in ("feat", "fix"):
        project.git("checkout", "-qb", name, "main")
        project.transcript(f"{name}-id").prompt("Go").record("assistant", "Ok.", gitBranch=name)
        said = {"outcome": f"State of {name}", "next_steps": [f"Step of {name}"]}
        project.close(goal=f"Goal of {name}", sessions=[f"{name}-id"], **said)


async def test_the_pane_goes_by_thread_and_says_how_to_resume(running, project):
    two_threads(project)
    async with running(project.loader()) as ui:
        said = [
            "◇ fix        Goal of fix",
            "  → Step of fix",
            "◇ feat       Goal of feat",
            "  → Step of feat",
        ]
        rows = (ui.home.working.render_line(y).text[1:] for y in range(4))
        assert [row[:40].rstrip() for row in rows] == said
        assert "State of fix" in ui.text
        assert "claude --resume fix-id" in ui.text


async def test_the_buttons_lead_to_the_receipt_which_names_the_next_steps(running, day):
    async with running(day.loader()) as ui:

        async def click(words):
            y, line = next(each for each in enumerate(ui.text.split("\n")) if words in each[1])
            await ui.pilot.click(offset=(line.index(words), y))
            await ui.until(lambda: True)

        await ui.press("c", '"Ship it"')
        await click("Next →")
        assert "1 session, 1 new step" in ui.text
        await click("Next →")
        await click("Write ")
        assert day.handoff.exists() and "→ Ship it" in ui.text.partition("Next time")[2]
        await click("enter done")
        assert ui.screen is ui.home


async def test_a_thread_is_ended_in_the_first_step(running, project):
    two_threads(project)
    project.transcript("new").prompt("Mend the cart").record("assistant", "Ok.", gitBranch="fix")
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("c", "tab", "j", "j", "j", "space")
        said = [
            "fix · Goal",
            "keep +Step of fix",
            "Mend the cart",
            "end .*feat",
            "drop +Step of feat",
        ]
        places = [re.search(each, ui.text).start() for each in said]
        assert places == sorted(places)
        await ui.press(*TO_CONFIRM, "y")
    assert [each["name"] for each in project.json("status")["threads"]] == ["fix"]
    assert project.json("status")["next_steps"] == ["Step of fix"]
