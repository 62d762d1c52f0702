"""What must be whole, in sight and in order."""

from datetime import datetime

import pytest
from msgspec.structs import replace
from rich.text import Text

from scripts.scenes import SCENES, sample_app
from strata_tui.memory.loader import MemoryLoader
from strata_tui.recall.feed import Telling
from strata_tui.ui.pages.diffs import diff_lines
from strata_tui.ui.pages.tellings import telling_page
from strata_tui.ui.styles import with_remark


@pytest.mark.parametrize(
    ("width", "row"),
    [
        (60, "Name    The invoices disagreed on some orders"),
        (34, "Name    The invoices disagreed on…"),
        (20, "Name"),
    ],
)
def test_a_remark_keeps_to_its_column_and_is_left_out_unless_enough_fits(width, row):
    remark = Text("The invoices disagreed on some orders")
    assert with_remark(Text("Name"), remark, [6, 90], width).plain == row


def test_a_deleted_files_diff_names_no_line():
    lines = diff_lines("--- a\n+++ b\n@@ -1 +0,0 @@\n-Gone\n")
    assert [line.text.plain for line in lines] == ["- Gone"]


async def test_notes_of_a_day_go_by_title_and_curating_says_what_it_did(running, project):
    for name, title in zip("abc", ("Zebra", "Apple", "Mango"), strict=True):
        project.write(project.auto_memory / f"{name}.md", f"---\nname: {title}\n---\nOn {name}.\n")
    async with running(project.loader(), (160, 45)) as ui:
        assert "will wait here." in ui.text
        assert [row.value.title for row in ui.home.vault.rows[1:4]] == ["Apple", "Mango", "Zebra"]
        await ui.press("i", "A")
        assert ui.messages[-1].startswith("✓ Accepted 3 notes")
        await ui.press("escape", "2", "j", "f")
        assert "Merge “Apple” into…" in ui.text
        await ui.press('"Zebra"', "enter", "y")
        assert "Apple into Zebra" in ui.messages[-1]


async def test_read_only_puts_the_keys_that_work_first(running, project):
    project.close(goal="A", next_steps=["Ship it"])
    loader = MemoryLoader(replace(project.loader().workspace, read_only=True))
    async with running(loader, (50, 24)) as ui:
        assert ui.text.split("\n")[-1].startswith(" / search  t sessions")


async def test_a_narrow_preview_has_its_diff_in_sight_and_its_notices_on_enter(running, project):
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("S", "ctrl+n")
        assert "+ {" in ui.text
        await ui.press("enter")
        assert all(each in ui.screen.changes.reader.text for each in ui.screen.changes.list.value)


async def test_the_tour_leaves_its_subject_whole_and_is_not_called_read_only(running, tmp_path):
    async with running(sample_app(tmp_path / "demo").loader, (160, 45)) as ui:
        await ui.press("W", "enter", "enter")
        assert ui.home.graveyard.size.height >= 4 and "read-only" not in ui.text


async def test_promoting_starts_on_a_note(running, tmp_path):
    async with running(sample_app(tmp_path / "demo").loader) as ui:
        await ui.press(*SCENES["wizard-3-patterns"][:-1], "enter")
        assert ui.screen.step.list.value.target == "knowledge note"


def test_a_recalled_sentence_is_shown_in_one_piece(project):
    workspace = project.loader().workspace
    told = Telling(
        datetime(2026, 1, 5),
        "s",
        "prompt",
        "k",
        "Note",
        "Only those not…",
        "…on main.",
        None,
        0,
        "main",
    )
    lines = [*telling_page(workspace, told, told.title, None, False).lines(80)]
    assert lines[0].text.plain == "Only those not on main." and "Why" in lines[-1].text.plain


async def test_a_narrow_finding_opens_at_a_heading_and_keeps_its_fix(running, project):
    project.write(project.auto_memory / "MEMORY.md", "Some words\n" * 9 + "- [Gone](gone.md)\n")
    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("4")
        reader = ui.home.reader
        assert reader.scroll_offset.y == 0 and "gone.md" in reader.render_line(1).text
        assert "remove the row" in reader.text
