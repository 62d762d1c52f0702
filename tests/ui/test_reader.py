import pytest

from strata_tui.ui.pages.diffs import diff_lines
from strata_tui.ui.pages.markdown import blocks

SECTION = "## Part {0}\n\nWords of part {0}.\n\n```sh\nrun {0}\n```\n\n"


def long_note(project, parts):
    path = project.auto_memory / "long.md"
    project.write(path, "---\nname: long\n---\n" + "".join(map(SECTION.format, range(parts))))
    return path


async def opened(ui, path, line=0):
    ui.home._open_file(path, line)
    await ui.until(lambda: ui.home.reader.page.path == path)


def top_rows(ui):
    reader = ui.home.reader
    return [reader.render_line(y).text.strip() for y in range(reader.size.height)]


@pytest.mark.parametrize("size", [(140, 40), (50, 24)])
async def test_a_far_line_is_reached_without_drawing_what_lies_between(
    running, project, monkeypatch, size
):
    path, firsts, draw = long_note(project, 3000), [], blocks.drawn
    monkeypatch.setattr(blocks, "drawn", lambda *given: firsts.append(given[1]) or draw(*given))
    async with running(project.loader(), size) as ui:
        await opened(ui, path, 3 + 8 * 2000 + 3)
        assert "▌Words of part 2000." in ui.text
        await ui.press("G")
        assert "No links" in ui.text
        await ui.press("g")
        assert "Part 0 ─" in ui.text
        assert not [first for first in firsts if 1000 < first < 15000]


async def test_a_line_among_many_without_words_is_pointed_at(running, project):
    path = project.auto_memory / "empty.md"
    project.write(path, ("> " * 1500 + "\n\n") * 1200)
    async with running(project.loader()) as ui:
        await opened(ui, path, 2300)
        assert "▎" in ui.text


async def test_paging_up_from_a_far_line_skips_no_row(running, project):
    path = long_note(project, 300)
    async with running(project.loader()) as ui:
        await opened(ui, path, 3 + 8 * 200 + 3)
        for key in ["pageup"] * 8 + ["pagedown"] * 14:
            before = top_rows(ui)
            await ui.press(key)
            assert (
                top_rows(ui)[-1] == before[0] if key == "pageup" else top_rows(ui)[0] == before[-1]
            )


async def test_one_key_shows_the_source_at_the_same_place(running, project):
    path = long_note(project, 300)
    async with running(project.loader()) as ui:
        await opened(ui, path, 3 + 8 * 200 + 3)
        rendered = top_rows(ui)
        await ui.press("m")
        assert "1604 ## Part 200" in ui.text and "▌1606 Words of part 200." in ui.text
        await ui.press("m")
        assert top_rows(ui) == rendered


async def test_each_link_of_a_paragraph_can_be_followed(running, project):
    project.write(project.auto_memory / "a.md", "See [[b]] and [the last](c.md).\n")
    for name in "bc":
        project.write(project.auto_memory / f"{name}.md", f"Text of {name}.\n")
    async with running(project.loader()) as ui:
        await opened(ui, project.auto_memory / "a.md")
        assert ui.home.reader.text.startswith("See [[b]] and the last (c.md).\n\nAbout\n")
        await ui.press("l", "l", "enter")
        assert "Text of c." in ui.text
        await ui.press("escape")
        await ui.pilot.click(ui.home.reader, offset=(8, 2))
        await ui.until(lambda: "Text of b." in ui.text)


async def test_the_cut_falls_between_the_last_line_loaded_and_the_first_lost(running, project):
    entries = "".join(f"- Entry {n}\n" for n in range(1, 206))
    project.write(project.auto_memory / "MEMORY.md", entries)
    async with running(project.loader()) as ui:
        await ui.press("x", "enter", "G")
        assert "• Entry 200\n── cut here, at line 201 ──\n• Entry 201" in ui.screen.reader.text
        assert "cut here" in ui.text
        await ui.press("m")
        assert "201 - Entry 201" in ui.text


def marked(*lines):
    drawn = diff_lines("\n".join(["@@ -1,9 +1,9 @@", *lines]))
    texts = [line.text for line in drawn][1:]
    return [[t.plain[s.start : s.end] for s in t.spans if s.style.endswith(".word")] for t in texts]


def test_a_diff_marks_the_changed_words():
    old, new = "-Run `scripts/deploy.sh` from main", "+Run `ops/deploy.sh` from main, not twice"
    assert marked(old, new, " kept") == [["scripts"], ["ops", ", not twice"], []]
    assert marked("-one two three", "-four five", "+one two", "+three four six") == [
        [],
        ["five"],
        [],
        ["six"],
    ]
    assert marked("-same", "\\ No newline at end of file", "+same ") == [[], [], [" "]]


def test_a_short_line_that_grows_has_its_new_words_marked():
    assert marked("-Use staging", "+Use staging for every migration of the orders table") == [
        [],
        ["for every migration of the orders table"],
    ]


def test_a_line_that_is_all_new_has_no_marks():
    assert marked("-The cart rounds once.", "+Suppliers send Latin-1.") == [[], []]
