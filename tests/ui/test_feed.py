import shlex
import sys
from contextlib import nullcontext

import pytest
from hook_support import bury, end
from live_support import running_client
from recall_support import failure, long_ago, prompt, start

ASKED = "how should we round invoice totals per line?"


@pytest.fixture
def note(project):
    path = long_ago(project, "Round invoice totals per line", "Invoices are [b]rounded per line.")
    project.transcript("now").prompt("Stop the one-cent drift").reply("Looking.")
    start(project)
    return path


@pytest.mark.parametrize("size", [(140, 40), (50, 24)])
async def test_the_feed_fills_as_hooks_write(running, project, note, size):
    running_client(project, "now", "busy")
    async with running(project.loader(), size) as ui:
        await ui.press("F")
        assert "Nothing was recalled yet" in ui.text
        audited = ui.home.view.findings
        prompt(project, ASKED)
        await ui.until(lambda: "Round invoice totals" in ui.text and "running" in ui.text)
        # The reader appears beside the first row only at the next layout.
        await ui.until(lambda: "your prompt had: " in ui.text)
        assert "Stop the one-cent drift" in ui.text
        prompt(project, ASKED, session_id="later")
        await ui.until(lambda: "Session later" in ui.text)

        assert [row.value.session for row in ui.screen.list.rows if row.key] == ["later", "now"]
        assert ui.screen.list.value.session == "now" and ui.home.view.findings is audited
        await ui.press("escape")
        assert "working, told 1 item" in ui.text


async def test_a_muted_item_is_not_told_and_its_page_says_so(running, project, note):
    prompt(project, ASKED)
    async with running(project.loader()) as ui:
        await ui.press("F", "m")
        assert "m unmute" in ui.text and not prompt(project, ASKED, session_id="second")
        await ui.press("enter")
        assert "Recalled  once, today · muted" in ui.screen.reader.text
        await ui.press("escape", "m", "enter")
        assert prompt(project, ASKED, session_id="third")
        await ui.until(lambda: "Recalled  twice, last today\n" in ui.screen.reader.text)


async def test_read_only_mutes_nothing(running, project, note):
    prompt(project, ASKED)
    async with running(project.loader(read_only=True)) as ui:
        await ui.press("F", "m")
    assert prompt(project, ASKED, session_id="second")


async def test_a_correction_enters_the_history(running, project, note, monkeypatch):
    script = "import sys; open(sys.argv[1], 'a').write('Only in Europe.')"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    prompt(project, ASKED)
    async with running(project.loader()) as ui:
        monkeypatch.setattr(ui.app, "suspend", nullcontext)
        await ui.press("F", "e")
        assert note.read_text().endswith("Only in Europe.")
        assert project.json("history")[0]["title"] == f"Edit {note.name}"
        note.unlink()
        await ui.until(lambda: "It is no longer in memory." in ui.text)
        assert "correct" not in ui.text


async def test_a_dead_ends_page_counts_its_tellings(running, project):
    bury(project, text="Using npm", why=f"It fails with ERESOLVE peer conflict. {'So on. ' * 99}")
    start(project)
    async with running(project.loader()) as ui:
        await ui.press("3")
        assert "Recalled  never" in ui.text
        assert failure(project, "npm fails with ERESOLVE peer conflict", session_id="other")
        await ui.until(lambda: "Recalled  once, today" in ui.text)


async def test_a_pointer_opens_the_earlier_session(running, project, note):
    asked = "migrate warehouse barcode scanner firmware"
    end(project, project.transcript("earlier").prompt(asked).reply("Flashed them all."))
    project.run("index")
    start(project)
    assert "Unreviewed history" in prompt(project, asked)
    async with running(project.loader()) as ui:
        await ui.press("F")
        assert "history: Migrate warehouse" in ui.text and "mute" not in ui.text
        await ui.press("enter")
        await ui.until(lambda: "Flashed them all." in ui.text)
        await ui.press("escape", "t")
        await ui.until(lambda: "Looking." in ui.text)
