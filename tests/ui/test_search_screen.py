import threading

from support import Project, days_ago

from strata_tui.search.turn_index import TurnIndex


def talk(project, name="talk", turns=40):
    session = project.transcript(name, days_ago(3))
    for turn in range(1, turns):
        session.prompt(f"Request {turn}").reply(f"Answer {turn}")
    session.prompt("Why is it slow?").edit("shop/cart.py")
    return session.reply("Some preamble.\n\nThe zeppelin cache was cold.")


async def test_memory_comes_first_and_history_is_called_that(running, project):
    talk(project)
    project.write(project.auto_memory / "z.md", "---\nname: Zeppelin cache\n---\nWarm it first\n")
    async with running(project.loader()) as ui:
        await ui.press("/")
        assert "speaker:" in ui.text and "index --meaning" in ui.text
        await ui.press('"zeppelin"')
        assert ui.text.index("Zeppelin cache") < ui.text.index("“Why is it slow?”")
        assert "1 file changed since" in ui.text and "History" not in ui.text
        await ui.press("down")
        assert "History, not reviewed" in ui.text and "turn 40 · reply" in ui.text


async def test_enter_opens_the_passage_and_escape_returns_to_the_hits(running, project):
    talk(project)
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("/", '"zeppelin"')
        search = ui.screen
        await ui.press("enter")
        assert "▌ The zeppelin cache was cold." in ui.text and "turn 40/40" in ui.text
        await ui.press("escape")
        assert ui.screen is search and search.box.value == "zeppelin"


async def test_escape_leads_from_a_note_and_its_links_back_to_the_hits(running, project):
    for name, text in {
        "a": "A zeppelin, see [[c]]",
        "b": "A zeppelin, see [[c]]",
        "c": "Hangar",
    }.items():
        project.write(project.auto_memory / f"{name}.md", f"{text}\n")
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("/", '"zeppelin"', "down")
        search, hit = ui.screen, ui.screen.list.value
        await ui.press("enter", "enter")
        assert "Hangar" in ui.text and "Working" not in ui.text
        await ui.press("escape")
        assert ui.screen.reader.page.path == hit.item.path and "e edit" in ui.text
        hit.item.path.write_text("A zeppelin, corrected\n")
        await ui.until(lambda: "corrected" in ui.text)
        await ui.press("escape")
        assert ui.screen is search and search.box.value == "zeppelin"
        assert search.list.value.item.path == hit.item.path and "corrected" in search.reader.text


async def test_scrolling_brings_more_hits(running, project):
    for number in range(20):
        talk(project, f"talk{number}", turns=1)
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("/", '"zeppelin"')
        assert "+ hits" in ui.text
        await ui.press(*["down"] * 9)
        assert "20 hits" in ui.text and ui.screen.list.cursor == 27


async def test_enter_typed_ahead_waits_for_its_hits(running, project):
    talk(project)
    async with running(project.loader()) as ui:
        await ui.press("/")
        ui.screen.box.value = "zeppelin"
        ui.screen.call_later(ui.screen.action_open_hit)
        await ui.until(lambda: "▌ The zeppelin" in ui.text)
        assert ui.screen.conversation.has_focus


async def test_another_projects_session_is_read_but_not_written_from(running, project):
    talk(Project(project.home / "code/other"))
    async with running(project.loader()) as ui:
        await ui.press("/", '"zeppelin"')
        assert "Nothing found" in ui.text
        await ui.press("ctrl+t")
        assert "history" in ui.text and "other · " in ui.text
        await ui.press("enter", "n")
        assert "▌ The zeppelin" in ui.text and "belongs to other" in ui.messages[-1]


async def test_it_answers_while_it_indexes(running, project, monkeypatch):
    talk(project)
    project.run("search", "zeppelin")
    may_end, refresh = threading.Event(), TurnIndex.refresh

    def halfway(self, progress):
        progress(1, 2)
        may_end.wait(60)
        return refresh(self)

    monkeypatch.setattr(TurnIndex, "refresh", halfway)
    async with running(project.loader()) as ui:
        await ui.pilot.press("/", *"zeppelin")
        for _ in range(3000):
            await ui.pilot.pause(0.01)
            if "indexing 50% · 1 hit" in ui.text:
                break
        assert "indexing 50% · 1 hit" in ui.text
        may_end.set()
        await ui.until(lambda: "indexing" not in ui.text)


async def test_a_warning_is_shown_once_and_a_pause_always(running, project):
    session = talk(project, turns=2)
    with session.path.open("a") as file:
        file.write("{broken\n")
    session.reply("After it.")
    async with running(project.loader()) as ui:
        await ui.press("/")
        assert sum("1 damaged or unknown record" in each for each in ui.messages) == 1
        project.run("pause")
        await ui.press("escape", "/", '"zeppelin"')
        assert "capture is off: paused since" in ui.text and "1 hit" in ui.text


async def test_a_hit_in_a_notes_cues_opens_on_its_text(running, project):
    cues = "".join(f"  - cue {number}\n" for number in range(40))
    text = f"---\nname: Warm-up\ncues:\n  - zeppelin\n{cues}---\nFill the cache first.\n"
    project.write(project.auto_memory / "z.md", text)
    async with running(project.loader()) as ui:
        await ui.press("/", '"zeppelin"')
        assert "Fill the cache first." in ui.text
