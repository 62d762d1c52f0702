import shlex
import sys
from contextlib import nullcontext

from support import days_ago

INDEX = "- [Deploy from main](feedback_deploys.md) — always\n- [release-day](release.md)\n"
NOTES = {
    "feedback_deploys": "name: feedback_deploys\noriginSessionId: aaaa1111\n---\nSee [[release]].",
    "release": "name: release-day\ndescription: We release on Tuesdays\n"
    "originSessionId: bbbb2222\n---\nSee [[tax]] and [[nowhere]].",
    "tax": "name: tax-rates\n---\n# Rates [red]live[/] in a file\n\nText.",
}


def notes(project):
    project.write(project.auto_memory / "MEMORY.md", INDEX)
    for stem, text in NOTES.items():
        project.write(project.auto_memory / f"{stem}.md", f"---\n{text}\n")
    return project.auto_memory


async def go_to(ui, stem):
    await ui.press("2")
    vault = ui.home.vault
    paths = [getattr(row.value, "path", None) for row in vault.rows]
    vault.move_to([path and path.stem for path in paths].index(stem))
    await ui.press("J", "K")


async def test_the_vault_shows_titles_in_place_of_slugs(running, project):
    notes(project)
    async with running(project.loader()) as ui:
        for title in ("Deploy from main", "We release on Tuesdays", "Rates [red]live[/] in a file"):
            assert title in ui.text


async def test_ticked_notes_are_forgotten_in_one_diff_with_one_undo(running, project):
    folder = notes(project)
    before = project.memory_files()
    async with running(project.loader()) as ui:
        await ui.press("2", "space")
        assert "3 ticked" in ui.text
        await ui.press("escape", "j", "space", "space", "d", "y")
        assert len(list((folder / "_archive").iterdir())) == 2 and "ticked" not in ui.text
        await ui.press("u", "u", "y")
    assert project.memory_files() == before


async def test_a_note_is_renamed_tagged_moved_and_merged(running, project):
    folder = notes(project)
    async with running(project.loader(), (50, 24)) as ui:
        await go_to(ui, "tax")
        await ui.press("r", "ctrl+u", '"VAT"', "enter", "escape")
        assert "Title" in ui.text and "VAT" in ui.text
        await ui.press("enter", "y")
        await go_to(ui, "vat")
        await ui.press("a", '"money, law"', "enter", "y", "a", "ctrl+u", '"law"', "enter", "y")
        await ui.press("M", '"refer"', "enter", "y")
        assert 'name: "VAT"\ntags: [law]\ntype: reference\n' in (folder / "vat.md").read_text()

        await ui.press("f", '"tuesdays"', "enter", "y")
        assert "## Merged from: VAT" in (folder / "release.md").read_text()
        await go_to(ui, "release")
        await ui.press("s", "enter", "y")
        assert 'superseded_by: "feedback_deploys.md"' in (folder / "release.md").read_text()


async def test_the_cursor_stays_on_a_note_that_is_renamed(running, project):
    notes(project)
    async with running(project.loader()) as ui:
        await go_to(ui, "tax")
        await ui.press("r", "ctrl+u", '"Duties"', "enter", "y", "d")
        assert "Forget: Duties" in ui.text


async def test_a_notes_page_says_where_it_came_from_and_whether_claude_sees_it(running, project):
    reading = {"file_path": str(notes(project) / "feedback_deploys.md")}
    project.transcript("aaaa1111", days_ago(3)).prompt("Go").call("Read", reading)
    async with running(project.loader()) as ui:
        await ui.until(lambda: ui.home.view.openings)
        await go_to(ui, "feedback_deploys")
        for said in ("session aaaa1111, ", "only its line in MEMORY.md", "by Claude, 3 days ago"):
            assert said in ui.text
        await go_to(ui, "release")
        assert "bbbb2222, which is gone" in ui.text and "never, in 1 session since" in ui.text
        await go_to(ui, "tax")
        assert "no session is recorded" in ui.text and "nothing loads" in ui.text


async def test_a_line_past_the_cut_is_said_not_to_load(running, project):
    project.write(notes(project) / "MEMORY.md", "- A fact\n" * 200 + INDEX)
    async with running(project.loader()) as ui:
        await go_to(ui, "release")
        assert "its line in MEMORY.md is past the cut" in ui.text


async def test_the_map_is_walked_and_escape_leads_back(running, project):
    notes(project)
    async with running(project.loader()) as ui:
        await go_to(ui, "feedback_deploys")
        await ui.press("l")
        assert "╰─→ We release on Tuesdays" in ui.text and "╰─→ nowhere (missing)" in ui.text
        await ui.press("l", "l", "enter")
        assert "● We release on Tuesdays" in ui.text and "─← Deploy from main" in ui.text
        await ui.press("escape")
        assert "● Deploy from main" in ui.text


async def test_steps_are_added_finished_and_dropped(running, project):
    project.close(goal="Round per line", next_steps=["Backfill", "Tell Dana"])
    async with running(project.loader()) as ui:
        await ui.press("space", "y", "d", "y", "a", '"Write [docs]"', "enter", "y")
        assert "→ Write [docs]" in ui.text
    assert project.json("status")["next_steps"] == ["Write [docs]"]
    assert "[x] Backfill" in project.handoff.read_text()


async def test_an_edit_enters_the_history_and_not_the_inbox(running, project, monkeypatch):
    note = notes(project) / "tax.md"
    project.run("inbox", "resolve", *NOTES, "--yes")
    script = "import sys; open(sys.argv[1], 'ab').write(b'Mine.\\r\\n')"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    before = note.read_bytes(), note.stat().st_mtime_ns
    async with running(project.loader()) as ui:
        monkeypatch.setattr(ui.app, "suspend", nullcontext)
        await go_to(ui, "tax")
        await ui.press("e")
        assert note.read_bytes() == before[0] + b"Mine.\r\n"
        assert (project.json("history")[0]["title"], project.json("inbox")) == ("Edit tax.md", [])
        await ui.press("u", "u", "y")
    assert (note.read_bytes(), note.stat().st_mtime_ns) == before
    assert project.json("inbox") == []


async def test_the_inbox_edits_and_forgets_with_the_vaults_keys(running, project, monkeypatch):
    folder = notes(project)
    script = "import sys; open(sys.argv[1], 'a').write('Mine.')"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    async with running(project.loader()) as ui:
        monkeypatch.setattr(ui.app, "suspend", nullcontext)
        await ui.press("i")
        assert "Deploy from main" in ui.text and "+ ---" not in ui.text and "fold" not in ui.text
        await ui.press("e")
        await ui.until(lambda: "2 notes to review" in ui.text)
        assert (folder / "feedback_deploys.md").read_text().endswith("Mine.")
        await ui.press("d", "y")
        assert ui.messages[-1] == "✓ Archived: We release on Tuesdays."
        assert (folder / "_archive/release.md").exists() and "1 note to review" in ui.text
        await ui.press("I", '"Noise"', "enter")
        assert (folder / "tax.md").exists() and project.json("inbox") == []


async def test_a_config_that_names_the_earlier_key_for_ignoring_keeps_it(running, project):
    notes(project)
    project.write(project.home / ".config/strata-tui/config.toml", '[keys]\nignore = "d"\n')
    async with running(project.loader()) as ui:
        await ui.press("i", "d")
        assert "Ignore feedback_deploys.md for good" in ui.text


async def test_the_inbox_renames_and_merges_with_the_vaults_keys(running, project):
    folder = notes(project)
    async with running(project.loader()) as ui:
        await ui.press("i", "f", '"tuesdays"', "enter", "y")
        assert (folder / "_archive/feedback_deploys.md").exists()
        await ui.press("G", "r", "ctrl+u", '"Duties"', "enter", "y")
        assert (folder / "duties.md").exists()


async def test_a_config_that_took_the_key_for_accepting_keeps_both_actions(running, project):
    notes(project)
    project.write(project.home / ".config/strata-tui/config.toml", '[keys]\nignore = "a"\n')
    async with running(project.loader()) as ui:
        await ui.press("i", "a")
        assert "Ignore feedback_deploys.md for good" in ui.text
        await ui.press("escape", "r")
        assert "2 notes to review" in ui.text


async def test_a_merge_offers_the_most_alike_note_first(running, project):
    titles = ["Testing standards", "UI preferences", "Deploy steps", "Test organization"]
    for number, title in enumerate(titles):
        project.write(project.auto_memory / f"n{number}.md", f"---\nname: {title}\n---\nText.\n")
    async with running(project.loader()) as ui:
        for stem, offered in (("n0", titles[3]), ("n3", titles[0])):
            await go_to(ui, stem)
            await ui.press("f")
            assert ui.screen.list.value.title == offered
            await ui.press("escape")


async def test_a_preview_opens_on_the_note_and_the_message_tells_the_result(running, project):
    notes(project)
    async with running(project.loader()) as ui:
        await go_to(ui, "tax")
        await ui.press("r", "ctrl+u", '"Duties"', "enter", "y")
        assert ui.messages[-1] == "✓ Renamed to: Duties. To take it back: u."
        await go_to(ui, "feedback_deploys")
        await ui.press("f", '"tuesdays"', "enter")
        assert "+ ## Merged from" in ui.text


async def test_help_opens_on_a_key_that_works(running, project):
    async with running(project.loader()) as ui:
        for pane in "1234":
            await ui.press(pane)
            live = {found.binding.id for found in ui.home.active_bindings.values()}
            await ui.press("?")
            assert ui.screen.list.row.key in live and ui.screen.list.cursor == 1
            await ui.press("escape")
