import pytest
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


def luminance(colour):
    shares = Color.parse(colour).get_truecolor().normalized
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", styles.THEME_NAMES)
def test_all_text_has_the_contrast_that_wcag_asks_for(theme):
    colours, grounds = styles._COLOURS[theme], ("background", "surface", "cursor", "resting")
    for name in colours.keys() - {*grounds, "line"}:
        for ground in grounds:
            dark, light = sorted(luminance(colours[each]) for each in (name, ground))
            assert (light + 0.05) / (dark + 0.05) >= 4.5, (name, ground)


def test_without_colour_errors_and_the_cursor_still_stand_out():
    painter = styles.console_for(dark=True, no_colour=True)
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
