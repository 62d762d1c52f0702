import threading

from support import days_ago

from strata_tui.audit import run


def keys(ui):
    return [row.key for row in ui.screen.list.rows if row.key]


async def test_the_context_view_follows_the_files(running, project):
    async with running(project.loader(read_only=True)) as ui:
        await ui.press("x")
        project.write("CLAUDE.md", "Use the staging database.\n")
        await ui.until(lambda: "Use the staging database." in ui.screen.reader.text)


async def test_the_context_view_offers_to_connect(running, project):
    project.write("CLAUDE.md", "# Rules\n")
    async with running(project.loader()) as ui:
        await ui.press("x", "j")
        assert "Hooks give each new session" in ui.text
        await ui.press("enter", "space", "1", "y", "y")
        await ui.until(lambda: "connect" not in keys(ui))


async def test_the_browser_takes_a_new_session_and_keeps_its_cursor(running, project):
    project.transcript("old", days_ago(2)).prompt("Fix the importer for large files").reply("Done.")
    async with running(project.loader()) as ui:
        await ui.press("t")
        project.transcript("new").prompt("Add a retry to the mailer").reply("Done.")
        await ui.until(lambda: keys(ui) == ["new", "old"])
        assert ui.screen.list.value.id == "old"


async def test_the_inbox_takes_a_new_note_and_keeps_its_cursor(running, project):
    project.write(project.auto_memory / "m.md", "First")
    async with running(project.loader()) as ui:
        await ui.press("i")
        project.write(project.auto_memory / "a.md", "Second")
        await ui.until(lambda: len(keys(ui)) == 2)
        assert ui.screen.list.value.path.name == "m.md"


async def test_the_history_takes_a_change_made_elsewhere(running, project):
    project.close(goal="First")
    async with running(project.loader()) as ui:
        await ui.press("u")
        project.run("remember", "Prices are in cents", "--yes")
        await ui.until(lambda: len(keys(ui)) == 2)
        assert ui.screen.list.row.key == keys(ui)[1]


async def test_a_fixed_finding_goes_before_the_audit_has_run_again(running, project, monkeypatch):
    project.write(project.auto_memory / "MEMORY.md", "- [Gone](gone.md)\n")
    may_run, run_audit = threading.Event(), run.run_audit

    async with running(project.loader()) as ui:
        audit = ui.home.audit
        await ui.press("4", "enter")
        monkeypatch.setattr(
            run,
            "run_audit",
            lambda *given, **named: may_run.wait(30) and run_audit(*given, **named),
        )
        await ui.pilot.press("y")
        for _ in range(1000):
            if "checking" in audit.summary:
                break
            await ui.pilot.pause(0.02)
        summary, checks = audit.summary, [row.value.check for row in audit.rows if row.key]
        may_run.set()
        await ui.until(lambda: "checking" not in audit.summary)

    assert "checking" in summary and "broken-link" not in checks
