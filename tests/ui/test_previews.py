import threading
from pathlib import Path

from strata_tui.model.plan import Change
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.pages.diffs import with_moves
from strata_tui.ui.widgets import changes
from strata_tui.writing.proposal import propose


async def preview(ui, build):
    await ui.app.push_screen(PreviewScreen(propose("Tidy", build)))
    await ui.until(lambda: ui.screen.changes.preview)


def test_a_move_is_known_by_its_bytes_or_else_its_name():
    shown = with_moves(
        [
            Change(Path("old/a-2.md"), None, b"a"),
            Change(Path("old/b.md"), None, b"b, relinked"),
            Change(Path("new.md"), None, b"new"),
            *(Change(Path(f"{name}.md"), name.encode(), None) for name in "abc"),
        ]
    )

    assert [(s.action, s.source, s.change.before) for s in shown] == [
        ("move", Path("a.md"), b"a"),
        ("move", Path("b.md"), b"b"),
        ("create", None, None),
        ("remove", None, b"c"),
    ]


async def test_an_archived_note_is_one_move_in_the_preview_history_and_undo(running, project):
    notes = [project.write(project.vault / f"errors/{name}.md", "Same\n") for name in "ab"]

    def archive(edits):
        for note in notes:
            edits.move(note, project.vault / "_archive" / note.name)

    async with running(project.loader()) as ui:
        await preview(ui, archive)
        assert [row.value.source for row in ui.screen.changes.list.rows] == notes
        assert "move 2" in ui.text
        assert ui.screen.changes.reader.text.startswith(
            "From vault/errors/\nTo   vault/_archive/\nIts text stays as it is.\n\nSame"
        )
        assert len(ui.screen.changes.preview.plan.shown) == 4
        await ui.press("y", "u")
        assert ui.screen.reader.text.count("From ") == 2 and "Same" not in ui.screen.reader.text
        await ui.press("u")
        assert "move 2" in ui.text


async def test_a_small_preview_starts_at_the_first_change(running, project):
    context = f"- {'A long line that wraps. ' * 4}\n" * 3
    path = project.write("CLAUDE.md", context)

    async with running(project.loader(), (40, 15)) as ui:
        await preview(ui, lambda edits: edits.write(path, f"{context}- Added\n"))
        assert "+ - Added" in ui.text


async def test_a_notice_leaves_the_diff_in_sight_and_writing_shows(running, project, monkeypatch):
    may_finish, commit = threading.Event(), changes.commit
    monkeypatch.setattr(changes, "commit", lambda *given: may_finish.wait(30) and commit(*given))

    def build(edits):
        edits.notice("Mind this")
        edits.write(project.root / "CLAUDE.md", "A rule\n")

    async with running(project.loader()) as ui:
        await preview(ui, build)
        assert ui.screen.changes.list.value == ["Mind this"] and "+ A rule" in ui.text
        ui.screen.changes.action_write()
        subtitle = ui.screen.changes.list.border_subtitle
        may_finish.set()
        await ui.until(lambda: ui.screen is ui.home)
        assert str(subtitle) == "Writing…"


async def test_a_long_name_keeps_its_folder_where_there_is_room(running, project):
    name = ".claude/rules/do-not-use-npm-here-always-use-pnpm-for.md"
    async with running(project.loader(), (80, 24)) as ui:
        await preview(ui, lambda edits: edits.write(project.root / name, "A rule\n"))
        folder, _, file = name.rpartition("/")
        assert f"{file}  {folder}" in ui.text
