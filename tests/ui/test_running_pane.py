from codex_support import Rollout
from live_support import ask, running_client


async def test_a_running_session_is_followed_until_it_exits(running, project):
    transcript = project.transcript("s").prompt("Fix the importer for large files")
    running_client(project, "s", "busy")
    async with running(project.loader()) as ui:
        await ui.until(lambda: "● main  working" in ui.text)
        ask(transcript, "Which [b]database[/b]?", "Postgres", "SQLite")
        file = running_client(project, "s", "waiting", "input needed")
        await ui.until(lambda: "◐ main  asks: Which [b]database[/b]?" in ui.text)
        assert "1. Postgres" in ui.home.reader.text
        assert "1 waiting" in ui.text
        file.unlink()
        await ui.until(lambda: "Running" not in ui.text)


async def test_a_worktree_made_meanwhile_appears_with_its_sessions(running, project):
    async with running(project.loader()) as ui:
        other = project.worktree("importer")
        other.transcript("s").prompt("Fix the importer for large files").reply("Done.")
        running_client(other, "s")
        await ui.until(lambda: "○ importer  idle" in ui.text and ui.home.view.overview.backlog.all)
        assert [each.worktree for each in ui.home.view.overview.backlog.unclosed] == [other.root]


async def test_a_codex_session_is_noticed(running, project):
    async with running(project.loader()) as ui:
        Rollout(project, "s").prompt("Fix the importer for large files").reply("Done.")
        await ui.until(lambda: "To close" in ui.text and " Fix the importer" in ui.text)
        assert [s.agent for s in ui.home.view.overview.backlog.all] == ["codex"]
