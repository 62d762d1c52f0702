import pytest
from support import days_ago

from strata_tui.errors import StrataError
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.lookups import Lookups

HOSTILE = "[/bold][@click=app.quit]x[/] \x1b]0;title\x07\x1b[2J \u202e 漢字 \r\x0b\x85 {0} %s"


@pytest.mark.parametrize(
    "keys", ["1 j j", "2 j j m", "3", "4 j", "t enter a", 'slash "zebra" down', "i j", "x j"]
)
async def test_hostile_text_stays_text_on_every_screen(running, project, keys):
    note = f"---\nname: {HOSTILE}\n---\n# {HOSTILE}\n|{HOSTILE}|\n|-|\n\n```{HOSTILE}\n```\nzebra"
    project.write(project.auto_memory / "a[b]\x1b.md", note)
    project.write(project.auto_memory / "MEMORY.md", f"- [{HOSTILE}](gone.md)\n")
    project.write("DEAD_ENDS.md", f"# Dead ends\n\n## {HOSTILE}\n**Why it failed:** {HOSTILE}\n")
    project.write("STRATA.md", f"# Today\n## Next Steps\n- {HOSTILE}\n")
    session = project.transcript("s", days_ago(1)).title(HOSTILE).prompt(f"{HOSTILE} zebra")
    session.run(HOSTILE, HOSTILE, 1).reply(HOSTILE)
    async with running(project.loader()) as ui:
        seen = ""
        for key in keys.split():
            await ui.press(key)
            seen += ui.text
        assert "[/bold]" in seen and not set(seen) & set("\x1b\x07\r\x0b\x85\u202e")


async def test_a_choice_outlasts_a_window_with_no_room(running, project):
    async with running(project.loader(), (4, 4)) as ui:
        chosen = []
        await ui.app.push_screen(Choice("Which?", [(1, "One", "")], intro="Why"), chosen.append)
        await ui.press("enter")
        assert chosen == [1]


async def test_a_lookup_that_fails_does_not_stop_the_next(running, project):
    class Session:
        def __init__(self, id):
            self.id = id

    def read(session):
        if session.id == "gone":
            raise StrataError("it cannot be read")
        return session.id.upper()

    async with running(project.loader()) as ui:
        names = Lookups(ui.home, read, "…", lambda: None)
        assert names.of(Session("gone")) == "…"
        await ui.until(lambda: names.of(Session("here")) == "HERE")
        assert ui.messages == ["✗ it cannot be read"]


async def test_a_tick_in_the_vault_makes_no_rows_anew(running, project):
    project.write(project.auto_memory / "one.md", "# A note\nIts text.\n")
    async with running(project.loader()) as ui:
        await ui.press("2", "j")
        rows = ui.home.vault.rows
        await ui.press("space")
        assert "1 ticked" in ui.text and "■ A note" in ui.text and ui.home.vault.rows is rows
