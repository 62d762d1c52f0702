from support import made_up_token


async def test_a_note_is_written_through_its_diff_and_undone(running, project):
    async with running(project.loader()) as ui:
        await ui.press("n", '"Prices are cents"', "enter", '"Never floats."', "ctrl+n")
        assert not project.store.exists()
        assert "+ Never floats." in ui.text
        await ui.press("y")
        assert project.titles("note") == ["Prices are cents"] and "Prices are cents" in ui.text

        await ui.press("u", "u", "y")
        assert not project.store.exists()


async def test_a_dead_end_needs_its_reason_and_can_be_revived(running, project):
    async with running(project.loader()) as ui:
        await ui.press("b", '"Polling"', "ctrl+n")
        assert "Fill in “Why” first." in ui.messages
        await ui.press('"Too slow"', "ctrl+n", "y")
        buried = project.graveyard.read_text()

        await ui.press(
            "3", "a", '"npm install"', "enter", "y", "w", '"cd web && npm install x"', "enter"
        )
        assert "The guard would ask" in ui.text
        await ui.press("escape", "r", '"A paid plan"', "enter", "y")
        assert "revived" in ui.text

    assert project.graveyard.read_text().startswith(buried)


async def test_a_small_form_shows_its_first_label_and_asks_before_discarding(running, project):
    async with running(project.loader(), (40, 15)) as ui:
        await ui.press("n", '"Half a title"', "escape")
        assert "Title" in ui.text and "Half a title" in ui.text
        await ui.press("escape")
        assert ui.screen is ui.home


async def test_a_blocked_note_goes_back_to_its_form(running, project):
    async with running(project.loader()) as ui:
        await ui.press("n", '"Deploy key"', "enter", f'"{made_up_token()}"', "ctrl+n", "y")
        assert "Blocked: secret" in ui.text and made_up_token() not in ui.text
        assert ui.messages == ["✗ The scan blocks this. esc goes back, to take it out."]
        await ui.press("escape")
        assert "Deploy key" in ui.text
    assert not project.store.exists()


async def test_many_findings_fold_and_one_undo_takes_all_fixes_back(running, project):
    rows = "".join(f"- `n{number}.md` — Gone\n" for number in range(6))
    index = project.write(project.store / "MEMORY.md", f"# StrataVarious Vault — Index\n\n{rows}")
    project.vault.mkdir(exist_ok=True)
    before = project.memory_files()

    async with running(project.loader()) as ui:
        await ui.press("4")
        assert "6 findings" in ui.text
        await ui.press("a", "enter", "y")
        assert "Gone" not in index.read_text()
        assert not [f for f in ui.home.view.findings if f.check == "broken-link"]
        await ui.press("u", "u", "y")

    assert project.memory_files() == before


async def test_the_table_filters_and_a_dismissal_lasts(running, project):
    project.write(project.auto_memory / "MEMORY.md", "- [Gone](gone.md)\n")
    project.write(project.auto_memory / "lost.md", "Text")

    async with running(project.loader()) as ui:
        await ui.press("4", "f", '"orphan"', "enter")
        assert [row.value.check for row in ui.home.audit.rows if row.key] == ["orphan"]
        await ui.press("d")

    assert "orphan" not in [finding["check"] for finding in project.json("audit")]


async def test_the_inbox_restores_a_deleted_note_and_folds_a_new_one(running, project):
    kept = project.write(
        project.auto_memory / "a.md", "---\ntype: project\ndescription: Old\n---\nBody\n"
    )
    project.json("inbox")
    data = kept.read_bytes()
    kept.unlink()
    project.write(
        project.auto_memory / "b.md",
        "---\ntype: project\ndescription: Staging resets on Mondays\n---\nLong body\n",
    )

    async with running(project.loader()) as ui:
        assert "inbox 2" in ui.text
        await ui.press("i", "u", "y")
        assert kept.read_bytes() == data
        await ui.press("c", "enter", "escape", "c", *["ctrl+n"] * 4, "y")

    assert project.titles("fact") == ["Staging resets on Mondays"]
    assert project.json("inbox") == []


async def test_setup_shows_the_settings_diff_first(running, project):
    async with running(project.loader()) as ui:
        await ui.press("S", "space", "1", "y")
        assert "settings.json" in ui.text and not (project.claude / "settings.json").exists()
        await ui.press("y")
    assert "SessionStart" in (project.claude / "settings.json").read_text()


async def test_setup_offers_codex_where_it_is_used(running, project):
    (project.home / ".codex").mkdir()
    async with running(project.loader()) as ui:
        await ui.press("S", "down", "space", "y")
        assert "hooks.json" in ui.text and "config.toml" in ui.text
        await ui.press("y")
    assert "hook --agent codex" in (project.home / ".codex/hooks.json").read_text()


async def test_setup_shows_the_command_for_the_server_and_then_runs_it(running, project, client):
    client.prints("Added")
    async with running(project.loader(), size=(160, 40)) as ui:
        await ui.press("S", "space", "1", "y")
        assert "Then runs: claude mcp add" in ui.text and not client.calls
        await ui.press("y")
    assert [call["arguments"][:2] for call in client.calls] == [["mcp", "add"]]


async def test_a_box_follows_what_is_pasted_past_its_edge(running, project):
    async with running(project.loader(), size=(40, 15)) as ui:
        await ui.press("n", '"A title that goes on well past the edge of its box, to the end"')
        assert "to the end" in ui.text
