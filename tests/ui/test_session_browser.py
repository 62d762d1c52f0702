import shutil
import threading

import pytest
from live_support import ask, running_client
from support import days_ago, made_up_token

from strata_tui.sessions import catalog
from strata_tui.sessions.closed import note_first_run
from strata_tui.ui.browser import readings
from strata_tui.ui.screens.reading import ItemScreen

NARROW = (50, 24)


def listed(ui):
    return [row.key for row in ui.screen.list.rows if row.key]


def under_cursor(ui):
    return ui.screen.conversation.block.text.strip()


def importer(project, name="importer", days=1):
    session = project.transcript(name, days_ago(days))
    session.prompt("The importer runs out of memory").edit("shop/importer.py")
    session.run("pytest -q", "KeyError: 'sku'", exit_code=1)
    session.reply("Reading it whole fails. It holds every row.\n\nStreaming the rows works.")
    return session.prompt("Now add a retry").edit("shop/retry.py").reply("Retries three times.")


def long_session(project, turns=60):
    session = project.transcript("long", days_ago(2))
    for turn in range(1, turns + 1):
        session.prompt(f"Request {turn}.").run("make", "x" * 30_000).reply(f"Answer {turn}.")
    return session


async def test_a_row_says_what_a_conversation_is(running, project):
    session = importer(project).raw(type="ai-title", aiTitle="Stream supplier files")
    session.record("user", "Go on", gitBranch="feat/stream")
    ask(session, "Which database?", "Postgres")
    running_client(project, "importer", "waiting", "input needed")
    async with running(project.loader()) as ui:
        await ui.press("t")
        await ui.until(lambda: "asks: Which database?" in ui.text)
        assert "◐ Stream supplier files" in ui.text
        assert "“The importer runs out of memory”" in ui.text
        assert "waiting · feat/stream · Claude · 3 turns" in ui.text


async def test_an_answer_is_rendered_and_a_key_shows_its_source(running, project):
    code = "```python\n" + "import os\n" * 20 + "```"
    project.transcript("one", days_ago(1)).prompt("Show **it**").reply(f"## Plan\n\n{code}")
    async with running(project.loader()) as ui:
        await ui.press("t", "enter")
        assert "Plan ─" in ui.text and "Show **it**" in ui.text and "```" not in ui.text
        assert ui.text.count("import os") == 20
        await ui.press("m")
        assert "## Plan" in ui.text and "```python" in ui.text


async def test_the_clients_own_commands_are_no_turns(running, project):
    session = project.transcript("one", days_ago(1))
    for command, request in (("/clear", "Fix the cart"), ("/model", "Now the tax")):
        session.prompt(f"<command-name>{command}</command-name>").prompt(request).reply("Done.")
    session.leave()
    async with running(project.loader()) as ui:
        await ui.press("t")
        await ui.until(lambda: "2 turns" in ui.text)
        await ui.press("enter", "G")
        assert "turn 2/2" in ui.text and "turn 0" not in ui.text
    assert "Fix the cart" in project.run("sessions", "show", "one", "--turn", 1).out
    assert "turn 0" not in project.run("sessions", "show", "one").out


async def test_a_harvested_session_is_marked_and_waits_no_more(running, project, client):
    importer(project, "old", days=20), importer(project, "new")
    client.answers(goal="Routine")
    assert project.json("harvest", "--yes")["sessions"] == 2
    async with running(project.loader()) as ui:
        await ui.press("t")
        await ui.until(lambda: "○ 1 not closed" in ui.text)
        assert "✓ 0 closed · ◇ 1 harvested · ○ 1 not closed" in ui.text
        await ui.until(lambda: "◇ The importer runs out" in ui.text)
        await ui.press("escape", "c")
        await ui.until(lambda: "Harvested, closed only if ticked" in ui.text)
    listed = [(s["id"], s["closed"], s["harvested"]) for s in project.json("sessions")]
    assert listed == [("new", False, False), ("old", False, True)]
    rows = project.run("sessions").out.splitlines()
    assert [row.split()[4] for row in rows] == ["open", "harvested"]


async def test_every_count_of_sessions_to_close_is_of_one_day(running, project):
    importer(project, "first", days=3)
    note_first_run(project.loader().workspace, days_ago(3).date())
    importer(project, "second", days=2), importer(project, "third"), importer(project, "fourth")

    status = project.run("status").out
    assert "2 sessions to close" in status
    assert "second" in status.partition("Other sessions, not closed")[2]
    assert project.json("statusline")["to_close"] == 2
    async with running(project.loader()) as ui:
        await ui.until(lambda: "2 sessions to close" in ui.text)


async def test_a_headless_session_is_listed_as_such(running, project):
    project.transcript("job").record("user", "Lint it all", entrypoint="sdk-cli").reply("Done.")
    async with running(project.loader(), NARROW) as ui:
        await ui.press("t")
        assert "headless · Claude · 1 turn" in ui.text


async def test_calls_are_folded_until_a_key_shows_them_with_their_errors(running, project):
    importer(project)
    async with running(project.loader(), NARROW) as ui:
        await ui.press("t", "enter")
        assert "▸ 2 actions · edited importer.py · 1 failed" in ui.text
        assert "KeyError" not in ui.text
        await ui.press("j", "enter")
        assert "✗ pytest -q" in ui.text and "│ KeyError: 'sku'" in ui.text
        await ui.press("j", "j", "h")
        assert "KeyError" not in ui.text and under_cursor(ui).startswith("2 actions")
        await ui.press("a", "G")
        assert "Edit shop/retry.py" in ui.text


async def test_other_voices_are_labelled_and_secrets_masked(running, project):
    session = project.transcript("one").prompt(f"Use {made_up_token()}").reply("Fine.")
    session.prompt("Try Redis").reply("Redis it is.")
    session.raw(
        type="user",
        uuid="again",
        parentUuid="one-2",
        message={"role": "user", "content": "Try Postgres"},
    )
    session.raw(
        type="user",
        uuid="mate",
        parentUuid="again",
        message={"role": "user", "content": "<teammate-message>Schema is done</teammate-message>"},
    )
    async with running(project.loader()) as ui:
        await ui.press("t")
        assert "Claude · rewound" in ui.text and "Teammate" in ui.text
        assert made_up_token() not in ui.text


async def test_finding_unfolds_and_goes_round(running, project):
    importer(project).run("pytest -x", "keyerror again", exit_code=1)
    async with running(project.loader(), NARROW) as ui:
        await ui.press("t", "/", '"keyerror"', "enter")
        assert "KeyError: 'sku'" in ui.text and "match 1/2" in ui.text
        await ui.press("n")
        assert "keyerror again" in ui.text and "match 2/2" in ui.text
        await ui.press("n", "N")
        assert "match 2/2" in ui.text
        await ui.press("escape", "n")
        assert "Keep as a note" in ui.text


@pytest.mark.parametrize("size", [(40, 15), (140, 40)])
async def test_every_line_of_a_tall_reply_can_be_reached(running, project, size):
    lines = [f"line-{n}-" + "word " * 20 for n in range(30)]
    project.transcript("one").prompt("Explain").reply("\n".join(lines))
    async with running(project.loader(), size) as ui:
        await ui.press("t", "enter")
        for key, expected in (("down", "line-29-"), ("up", "You · turn 1")):
            seen = ui.text
            for _ in range(45):
                await ui.screen.conversation.run_action(key)
                await ui.pilot.pause()
                seen += ui.text
            assert expected in ui.text and all(f"line-{n}-" in seen for n in range(30))


async def test_a_large_session_shows_its_opening_and_readings_do_not_pile_up(
    running, project, monkeypatch
):
    long_session(project)
    for number in range(6):
        project.transcript(f"s{number}", days_ago(3 + number)).prompt(f"Task {number}").reply("Ok")
    may_go_on, went_on = threading.Event(), threading.Event()

    def held_up(workspace, each):
        steps = catalog.read_text(workspace, each)
        yield next(steps)
        if each.id == "long":
            went_on.set()
            may_go_on.wait(60)
        yield from steps

    async def until(condition):
        for _ in range(3000):
            await ui.pilot.pause(0.01)
            if condition():
                return
        pytest.fail(ui.text)

    monkeypatch.setattr(readings, "read_text", held_up)
    async with running(project.loader()) as ui:
        await ui.pilot.press("t")
        await until(went_on.is_set)
        assert "Answer 1." in ui.text and "reading…" in ui.text
        await ui.pilot.press(*"jkjkjjjjjj")
        await until(lambda: "Ok" in ui.text and "Task 5" in ui.screen.conversation.border_title)
        assert [thread.name for thread in threading.enumerate()].count("rest") == 1
        may_go_on.set()
        await ui.press("g", "enter", "G")
        assert under_cursor(ui) == "Answer 60." and "turn 60/60" in ui.text
        await ui.press("left_square_bracket", "left_square_bracket")
        assert under_cursor(ui) == "Request 59."


async def test_a_growing_session_keeps_the_readers_place(running, project):
    session = importer(project)
    async with running(project.loader()) as ui:
        await ui.press("t", "enter", "j", "j")
        session.reply("One more thing.")
        ui.app.reload()
        await ui.until(lambda: "One more thing." in ui.text)
        assert under_cursor(ui).startswith("Reading it whole")


async def test_a_passage_becomes_a_note_that_leads_back_to_its_turn(running, project):
    importer(project)
    async with running(project.loader()) as ui:
        await ui.press("t", "enter", "G", "n", "ctrl+n", "y")
        (note,) = project.json("list", "--kind", "note")
        assert note["title"] == "Retries three times"
        assert (note["origin_session"], note["origin_turn"]) == ("importer", 2)
        await ui.until(lambda: "→ note Retries three times turn 2" in ui.text)
        await ui.press("g", "k", "enter")
        assert "origin_turn: 2" in ui.text
        await ui.press("escape", "escape", "escape", "/", '"retries kind:note"', "enter")
        assert isinstance(ui.screen, ItemScreen) and "o origin" in ui.text
        await ui.press("o")
        assert under_cursor(ui) == "Now add a retry"
        await ui.press("escape")
        assert isinstance(ui.screen, ItemScreen)


async def test_a_failed_call_becomes_a_dead_end(running, project):
    importer(project)
    async with running(project.loader()) as ui:
        await ui.press("t", "enter", "j", "b", "ctrl+n", "y")
        assert project.titles("dead-end") == ["pytest -q"]
        assert "KeyError: 'sku'" in project.graveyard.read_text()
        await ui.until(lambda: "→ dead end pytest -q" in ui.text)
        await ui.press("escape", "escape", "3", "o")
        assert under_cursor(ui) == "The importer runs out of memory"


async def test_a_source_that_is_gone_is_said_so(running, project):
    project.write(project.auto_memory / "a.md", "---\nname: A\norigin_session: gone\n---\nText\n")
    async with running(project.loader()) as ui:
        await ui.press("/", '"Text"', "enter", "o")
        assert isinstance(ui.screen, ItemScreen) and "deleted or forgotten" in ui.messages[0]


async def test_copying_takes_the_selection_or_the_whole(running, project):
    importer(project)
    async with running(project.loader()) as ui:
        await ui.press("t", "y")
        assert ui.app.clipboard.strip() == project.run("sessions", "show", "importer").out.strip()
        await ui.press("enter", "j", "j", "v", "j", "y")
        said = "Reading it whole fails. It holds every row.\n\nStreaming the rows works."
        assert ui.app.clipboard == said


async def test_a_file_lists_the_sessions_that_changed_it(running, project):
    importer(project)
    project.transcript("other", days_ago(2)).prompt("Tune it").edit("shop/importer.py")
    project.transcript("docs", days_ago(3)).prompt("Write docs").edit("docs/a.md")
    async with running(project.loader()) as ui:
        await ui.press("t", "enter", "j", "f")
        assert listed(ui) == ["importer", "other"] and "Changed shop/importer.py" in ui.text
        await ui.press("escape")
        assert listed(ui) == ["importer", "other", "docs"]
        await ui.press("enter", "g", "f", "2")
        assert listed(ui) == ["importer"]
        await ui.press("f", '"./docs/"', "enter")
        assert listed(ui) == ["docs"]
        await ui.press("f", '"nothing.py"', "enter")
        assert "No session changed nothing.py." in ui.text


async def test_a_close_is_a_link_of_its_conversation_or_else_a_row(running, project):
    importer(project)
    project.close(id="streaming", goal="Stream the rows", sessions=["importer"])
    project.close(id="by-hand", goal="No transcript")
    async with running(project.loader()) as ui:
        await ui.press("t", "G")
        assert len(listed(ui)) == 2 and "by-hand" in ui.text
        assert "✓ closed" in ui.text and "→ record streaming" in ui.text
        await ui.press("enter", "k", "enter")
        assert "Stream the rows" in ui.text


async def test_forgetting_asks_first(running, project):
    importer(project)
    importer(project, "older", 2)
    async with running(project.loader()) as ui:
        await ui.press("t", "d", "enter", "escape")
        assert listed(ui) == ["importer", "older"]
        await ui.press("d", "y")
        assert listed(ui) == ["older"]
        await ui.press("escape", "/", '"retries"')
        assert [row.value.session for row in ui.screen.list.rows if row.key] == ["older"]


async def test_read_only_changes_nothing_and_offers_nothing(running, project):
    importer(project)
    async with running(project.loader(read_only=True)) as ui:
        await ui.press("t", "s", "d", "c", "enter", "n", "b")
        assert ui.screen.conversation.has_focus and "30 days" not in ui.text
    assert not project.all_state.exists()


async def test_resuming_opens_a_tmux_pane_or_says_why_not(running, project, monkeypatch):
    importer(project)
    programs = project.home.parent / "bin"
    project.write(programs / "tmux", '#!/bin/sh\necho "$@" > "$HOME/asked"\n').chmod(0o755)
    monkeypatch.setenv("TMUX", "made up")
    async with running(project.loader()) as ui:
        await ui.press("t", "r")
        assert "claude is not on the PATH" in ui.messages[-1]
        project.write(programs / "claude", "#!/bin/sh\n").chmod(0o755)
        running_client(project, "importer")
        await ui.until(lambda: "running" in ui.text)
        await ui.press("r")
        assert "a second time?" in ui.text and not (project.home / "asked").exists()
        await ui.press("y")
        await ui.until(lambda: "new tmux window" in ui.messages[-1])
        asked = (project.home / "asked").read_text()
        assert f"cd {project.root} " in asked and "claude --resume importer" in asked


async def test_one_yes_keeps_the_sessions(running, project):
    session = importer(project)
    async with running(project.loader()) as ui:
        assert ui.messages == [
            "Claude Code deletes sessions after 30 days. S connects it, and keeps them."
        ]
        await ui.press("t")
        assert "Press s to keep" in ui.text and not list(project.all_state.rglob("*.jsonl"))
        await ui.press("s", "y")
        assert "Press s to keep" not in ui.text and "are kept" in ui.messages[-1]
    session.path.unlink()
    shutil.rmtree(project.cache)
    async with running(project.loader()) as ui:
        assert ui.messages == []
        await ui.press("t")
        assert "our copy" in ui.text and "Retries three times." in ui.text
        await ui.press("r")
        assert "Resume it?" in ui.text and "has deleted this transcript" in ui.text


async def test_setting_up_keeps_the_sessions_at_once(running, project):
    importer(project)
    async with running(project.loader()) as ui:
        await ui.press("S", "space", "1", "y", "y")
        assert [p.name for p in project.state.rglob("*.events.jsonl")] == ["importer.events.jsonl"]


async def test_copies_over_their_limit_are_announced(running, project):
    session = project.transcript("wordy")
    for turn in range(40):
        session.prompt(f"Go on {turn}").reply(f"word{turn} " * 5_000)
    project.write(project.home / ".config/strata-tui/config.toml", "history_limit_mb = 1\n")
    project.run("index")
    async with running(project.loader()) as ui:
        assert "pass the limit of 1 MB" in ui.messages[0]
        await ui.press("t")
        assert "pass the limit of 1 MB" in ui.text
