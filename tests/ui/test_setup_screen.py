import json

from hook_support import fire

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
        for name in ("git", "secrets", "start_line"):
            await change(ui, name)
        await change(ui, "Rails", "2")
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
        assert "[x] git              on" in ui.text and "this project" in ui.text

    assert len(project.json("history")) == 1
    assert project.run("undo", "--yes").code == 0
    assert project.memory_files() == before


async def test_all_that_was_added_can_be_removed_under_one_yes(running, project):
    before = project.memory_files()
    async with running(project.loader()) as ui:
        for choice in ("2", "3"):
            await ui.press("S")
            await change(ui, "Claude Code", choice)
            await change(ui, "Rails", choice)
            await change(ui, "git")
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
        row = next(line for line in ui.text.split("\n") if "[x] git" in line)
        assert "stands down" in row and "Memory Kit does this" in row


async def test_choices_are_not_dropped_by_one_escape(running, project):
    async with running(project.loader()) as ui:
        await ui.press("S")
        await change(ui, "git", "escape")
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
