import re
from collections import Counter

import pytest
from support import days_ago

from strata_tui.demo.transcript import Transcript
from strata_tui.model.thread import without_prefixes
from strata_tui.ui.pages.handoffs import by_thread

STEP = "Replace the status call in the hook with a cached diff, since the first rewrites the index"
HANDOFF = f"""# STRATA.md — 2026-01-05 | a-day

## Goal
- [thread: hooks] Mend the hooks
- [thread: logs] One log file

**Outcome:** [thread: logs] It is merged

## Files modified
- hook.py

## Next Steps
- Ask for a review
- [thread: hooks] {STEP}
  - and say why

```
- [thread: logs] only an example
```

## Threads
- hooks · on main · 2026-01-05 16:28
- logs · on main · 2026-01-05 14:46
"""


def move_to(pane, key):
    pane.move_to(next(at for at, row in enumerate(pane.rows) if key in row.key))


@pytest.mark.parametrize("size", [(160, 45), (50, 24)])
async def test_a_step_is_shown_whole_with_its_thread_and_source(running, project, size):
    project.write("STRATA.md", HANDOFF)
    async with running(project.loader(), size) as ui:
        await ui.press("j", "j")
        reader = ui.home.reader
        shown = " ".join(reader.render_line(y).text for y in range(reader.size.height))
        assert " ".join(shown.replace("▎", "").split()).startswith(STEP)
        assert re.search(r"Thread +hooks\nGoal +Mend the hooks.*From +STRATA.md", reader.text, re.S)
        await ui.press("enter", "enter")
        assert "One log file" in reader.text


async def test_a_step_that_someone_else_committed_says_so(running, project):
    project.write("STRATA.md", HANDOFF)
    project.git("add", "STRATA.md")
    project.git("commit", "-qm", "Hand over", "--author", "Other <other@example.com>")
    async with running(project.loader()) as ui:
        assert ui.home.reader.text.startswith("▎ Ask for a review\n▎ From the repository")


async def test_a_handoff_is_read_by_thread_and_its_source_is_the_file(running, project):
    project.write("STRATA.md", HANDOFF)
    async with running(project.loader()) as ui:
        move_to(ui.home.working, "STRATA.md")
        said = ("Mend the", STEP, "and say why", "One log", "It is merged", "hook.py", "Ask for")
        places = [ui.home.reader.text.index(each) for each in said]
        assert places == sorted(places) and ui.home.reader.text.count("[thread:") == 1
        await ui.press("m")
        rows = ui.home.reader.text.split("\n")
        assert [row[4:] for row in rows[: HANDOFF.count("\n")]] == HANDOFF.splitlines()


def test_grouping_by_thread_loses_no_word():
    def words(text):
        return Counter(re.findall(r"\w+", without_prefixes(text)))

    assert not words(HANDOFF) - words(by_thread(HANDOFF))
    assert by_thread("# Plain\n\n## Goal\n- One\n") == "# Plain\n\n## Goal\n- One\n"


async def test_a_sessions_row_and_page_give_its_branch(running, project):
    session = Transcript(project.claude, project.root, "one", days_ago(1), "fix-import")
    session.prompt("Fix the importer for large files").reply("Done.")
    async with running(project.loader()) as ui:
        assert "○ fix-import  Fix the importer" in ui.text
        assert "Branch  fix-import" in ui.home.reader.text


async def test_the_counts_are_of_the_sessions_that_the_close_key_takes(running, project):
    def work(name, days):
        project.transcript(name, days_ago(days)).prompt(f"Work on part {name} now").reply("Done.")

    work("a", 5)
    work("b", 5)
    async with running(project.loader()):
        pass
    for name in "cde":
        work(name, 2)
    for number in (3, 2):
        async with running(project.loader()) as ui:
            assert f"{number} sessions to close" in ui.text and f"{number} to close" in ui.text
            assert ("Other sessions, not closed" in ui.text) == (number == 3)
            await ui.press("c")
            assert len(ui.screen.close.chosen) == number
        assert project.run("close", "--yes").code == 0


@pytest.mark.parametrize("has_session", [False, True])
async def test_the_first_screen_points_to_connecting_until_that_is_done(
    running, project, has_session
):
    if has_session:
        project.transcript("one").prompt("Fix the importer for large files").reply("Done.")
    async with running(project.loader(), (50, 24)) as ui:
        assert "S connect" in ui.text
        assert ("Connect your agent" if has_session else "S  Set up") in ui.text
        assert project.run("setup", "--yes").code == 0
        await ui.until(lambda: not ui.home.view.is_unconnected)
        assert "onnect" not in ui.text.replace("connects it", "")
        await ui.press("4")
        assert "Set up" not in ui.text


async def test_a_note_opens_with_its_text_and_says_nothing_twice(running, project):
    header = '---\ndate: 2026-01-05\ncategorie: decision\ntags: "#a"\ncues: ["zeppelin"]\n---\n'
    project.write(project.vault / "decisions/a.md", f"{header}\n# Use cents\n\nFloats drift.\n")
    async with running(project.loader()) as ui:
        await ui.press("2")
        assert "5 Jan" in ui.home.reader.text and "Floats drift." in ui.home.reader.text
        await ui.press("j")
        title, text = ui.home.reader.page.title, ui.home.reader.text
        assert text.startswith("Use cents") and f"{title}{text}".count("Use cents") == 1
        assert text.index("Floats drift.") < text.index("About") < text.index("categorie: decision")
        assert text.count("zeppelin") == 1
        await ui.press("d", "y")
        assert "0 items, 1 archived" in ui.text
