from rich.color import Color

from strata_tui.ui import shell, styles


async def test_the_next_key_takes_a_message_away(running, project):
    async with running(project.loader(read_only=True)) as ui:
        await ui.press("n", "b")
        assert ui.messages == ["To write, start without --read-only."]
        await ui.press("j")
        assert ui.messages == []


async def test_a_complaint_stays_until_it_could_be_read(running, project, monkeypatch):
    monkeypatch.setattr(shell, "_READING_SECONDS", 600)
    async with running(project.loader()) as ui:
        for _ in range(2):
            ui.app.complain("It failed")
            ui.app.tell("Something else")
        await ui.until(lambda: ui.messages == ["✗ It failed", "Something else"])
        await ui.press("j")
        assert ui.messages == ["✗ It failed"]

        monkeypatch.setattr(shell, "_READING_SECONDS", 0)
        await ui.press("j")
        assert ui.messages == []


def test_without_colour_errors_and_the_cursor_still_stand_out():
    painter = styles.console_for("dark", no_colour=True)
    assert all(painter.get_style(name).bold for name in ("error", "warning"))
    assert painter.get_style("cursor").reverse


async def test_without_colour_the_terminal_keeps_its_own(running, project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(project.loader()) as ui:
        await ui.press("n")
        lines = ui.app.screen._compositor.render_strips()
    styles = {segment.style for line in lines for segment in line if segment.style}
    colours = {colour for style in styles for colour in (style.color, style.bgcolor) if colour}
    assert colours == {Color.default()}
