import json

from hook_support import fire

from strata_tui.distill.consent import Consent, read_consent
from strata_tui.model.behaviours import BEHAVIOURS

FORCED = {"tool_name": "Bash", "tool_input": {"command": "git push --force"}}


async def go_to(ui, name):
    rows = ui.screen.list
    rows.move_to(next(at for at, row in enumerate(rows.rows) if row.key == name))


async def change(ui, name, *keys):
    await go_to(ui, name)
    await ui.press("space", *keys)


async def test_many_changes_are_one_diff_one_yes_and_one_undo(running, project):
    before = project.memory_files()
    async with running(project.loader(), size=(50, 24)) as ui:
        await ui.press("S")
        await change(ui, "Claude Code", "2")
        for name in ("Risky git commands", "Secret files", "Opening line"):
            await change(ui, name)
        await change(ui, "Permission rails", "2")
        await change(ui, "Memento", "2")
        await change(ui, "Memory Kit", "1")
        assert "6 changes" in ui.text
        await ui.press("y")
        assert project.memory_files() == before
        await ui.press("y")
        assert ui.screen is ui.home

        settings = json.loads((project.root / ".claude/settings.local.json").read_text())
        assert set(settings) == {"hooks", "permissions", "autoMemoryEnabled"}
        assert set(settings["permissions"]) == {"allow", "deny", "ask"}
        assert not (project.root / ".claude/chronicles").exists()
        answer = fire(project, "PreToolUse", **FORCED)["hookSpecificOutput"]
        assert answer["permissionDecision"] == "ask"
        await ui.press("S")
        assert "━━●  Risky git commands  on" in ui.text and "this project" in ui.text

    assert len(project.json("history")) == 1
    assert project.run("undo", "--yes").code == 0
    assert project.memory_files() == before


async def test_all_that_was_added_can_be_removed_under_one_yes(running, project):
    before = project.memory_files()
    async with running(project.loader()) as ui:
        for choice in ("2", "3"):
            await ui.press("S")
            await change(ui, "Claude Code", choice)
            await change(ui, "Permission rails", choice)
            await change(ui, "Risky git commands")
            await ui.press("y", "y")
            assert (project.memory_files() == before) == (choice == "3")
    assert "claude" not in (project.root / ".git/info/exclude").read_text()
    assert fire(project, "PreToolUse", **FORCED) == {}


async def test_each_behaviour_has_its_line_and_says_when_it_stands_down(running, project):
    project.write(project.claude / "settings.json", '{"enabledPlugins": {"memory-kit@a": true}}')
    project.write(project.home / ".config/strata-tui/config.toml", 'guards = ["git"]\n')
    async with running(project.loader(), size=(200, 40)) as ui:
        await ui.press("S")
        assert [each.name for each in BEHAVIOURS if each.description not in ui.text] == []
        row = next(line for line in ui.text.split("\n") if "━━●  Risky git" in line)
        assert "left to a plugin" in row and "Memory Kit does this" in row


async def test_connecting_takes_three_keys_and_shows_every_warning(running, project):
    async with running(project.loader(), size=(160, 45)) as ui:
        await ui.press("S")
        assert not [each.name for each in BEHAVIOURS if "_" in each.name and each.name in ui.text]
        await ui.press("ctrl+n")
        notices = ui.screen.changes.preview.plan.notices
        assert len(notices) > 1 and all(notice[:30] in ui.text for notice in notices)
        await ui.press("y")
        assert "hooks" in json.loads((project.claude / "settings.json").read_text())
        await ui.press("S", "ctrl+n")
        assert "Risky git commands" in ui.text


async def test_the_answer_on_sending_is_shown_changed_and_undone(running, project):
    project.write(project.all_state / "consent.json", '{"version": 1, "wizard": "always"}')
    async with running(project.loader()) as ui:
        await ui.press("S")
        assert "Claude writes       always" in ui.text
        await change(ui, "Claude writes", "3", "ctrl+n")
        assert "in all projects" in ui.text and "closed sessions" not in ui.text
        await ui.press("y", "S")
        assert "Claude writes       never" in ui.text
    assert project.run("undo", "--yes").code == 0
    assert read_consent(project.loader().workspace) is Consent.ALWAYS


async def test_choices_are_not_dropped_by_one_escape(running, project):
    async with running(project.loader()) as ui:
        await ui.press("S")
        await change(ui, "Risky git commands", "escape")
        assert "1 change" in ui.text
        await ui.press("escape")
        assert ui.screen is ui.home
    assert not (project.home / ".config").exists()


async def test_one_client_is_browsed_and_searched_at_a_time(running, project):
    (project.root / "context/handoffs").mkdir(parents=True)
    for client in ("acme", "Big Bank"):
        project.write(f"projects/{client}/README.md", f"# About {client}\n\nInvoices are late.\n")

    for command in (("list",), ("search", "invoices"), ("search", "invoices")):
        hits = project.json(*command, "--client", "big bank")
        assert [hit["title"] for hit in hits] == ["About Big Bank"]
    assert "known: Big Bank, acme" in project.run("list", "--client", "other").err

    async with running(project.loader()) as ui:
        await ui.press("2", "C", '"bank"', "enter")
        assert "About Big Bank" in ui.text and "acme" not in ui.text
        await ui.press("slash", '"invoices"')
        assert "1 hit" in ui.text and "acme" not in ui.text
        await ui.press("escape", "C", "enter")
        assert "projects/acme" in ui.text
