from support import Project


async def test_the_context_view_marks_the_cut(running, project):
    project.write("CLAUDE.md", "# Rules\n")
    project.write(
        project.auto_memory / "MEMORY.md", "".join(f"- Entry {n}\n" for n in range(1, 211))
    )

    async with running(project.loader()) as ui:
        await ui.press("x")
        assert "Cut at line 201: 10 lines never loaded" in ui.text
        assert "210 of 200 lines" in ui.text and "estimated" in ui.text


async def test_the_moves_table_brings_an_index_under_its_cap(running, project):
    index = project.write(
        project.auto_memory / "MEMORY.md", "".join(f"- Entry {n}\n" for n in range(1, 211))
    )

    async with running(project.loader()) as ui:
        await ui.press("4", "enter")
        assert "210 → " in ui.text
        moves = ui.screen.list
        await ui.until(lambda: moves.scroll_offset.y == min(moves.cursor - 1, moves.max_scroll_y))
        await ui.press("y", "y")
        assert ui.screen is ui.home
        assert "over-limit" not in [finding.check for finding in ui.home.view.findings]

    kept = "".join(path.read_text() for path in index.parent.iterdir())
    assert all(f"- Entry {n}\n" in kept for n in range(1, 211))


async def test_copies_are_shown_side_by_side(running, project):
    body = "Staging is reset from a production copy every Monday at four, so test orders and test accounts never last the week.\n"
    project.write(project.auto_memory / "MEMORY.md", "- [A](a.md)\n- [B](b.md)\n")
    for name in "ab":
        project.write(project.auto_memory / f"{name}.md", f"# Title {name}\n\n{body}")

    async with running(project.loader()) as ui:
        await ui.press("4", "f", '"duplicate"', "enter")
        assert any(
            "Title a" in line and "≠" in line and "Title b" in line
            for line in ui.home.reader.text.split("\n")
        )


async def test_p_switches_to_another_project(running, project, home):
    other = Project(home / "code" / "my_app.io")
    other.transcript("one").prompt("Add a retry to the mailer").reply("Done.")

    async with running(project.loader()) as ui:
        await ui.press("p")
        assert "~/code/my_app.io" in ui.text
        await ui.press('"nowhere"', "enter")
        assert "No project matches" in ui.text
        await ui.press("ctrl+u", '"APP.io"', "enter")
        await ui.until(lambda: "Add a retry" in ui.text)
        assert ui.app.workspace.project.root == other.root


async def test_memento_debt_shows_and_a_decision_is_retired(running, project):
    latest = project.write(
        ".claude/chronicles/latest.md",
        "# Current Project State\n**Last updated:** 2026-01-05 09:00\n\n## Active Decisions\n- Use Decimal\n- Use jQuery\n\n"
        "## Pending Technical Debt\n- **Hard-coded VAT**\n  - *Revisit when*: a second country\n",
    )
    project.transcript("one").prompt("Add a retry to the mailer").reply("Done.")

    async with running(project.loader(), (200, 40)) as ui:
        assert "Hard-coded VAT  revisit when a second country" in ui.text
        await ui.press("c", "tab", "j", "j", "space", *["ctrl+n"] * 4, "y")

    assert "Use Decimal" in latest.read_text() and "jQuery" not in latest.read_text()
