import pytest
from msgspec.structs import asdict
from rich.color import Color, ColorSystem
from rich.style import Style

from strata_tui.ui.few_colours import on_grey
from strata_tui.ui.themes import THEMES

INKS = ("foreground", "muted", "accent", "link", "code", "keyword", "good", "warning", "error")
CONFIG = '# Mine\nrecall = false\n\n[keys]\nsearch = "f"\n'


def luminance(colour):
    shares = Color.parse(colour).get_truecolor().normalized
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*pair):
    dark, light = sorted(map(luminance, pair))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("name", THEMES)
def test_all_text_has_the_contrast_that_wcag_asks_for(name):
    c = THEMES[name]
    for ink in INKS:
        own = c.tint(asdict(c)[ink])
        for ground in (
            c.backdrop,
            c.band,
            c.background,
            c.surface,
            c.cursor,
            own,
            c.added[0],
            c.removed[0],
        ):
            assert contrast(asdict(c)[ink], ground) >= 4.5, (ink, ground)
    for line, word in (c.added, c.removed):
        assert contrast(c.foreground, word) >= 4.5
        assert contrast(line, word) >= 1.2
    assert c.is_dark == (luminance(c.background) < luminance(c.foreground))


@pytest.mark.parametrize("name", THEMES)
def test_with_256_colours_the_cursor_and_the_band_still_show(name):
    c = THEMES[name]
    pane, band, cursor = (
        on_grey(Style(bgcolor=ground)).bgcolor.downgrade(ColorSystem.EIGHT_BIT).get_truecolor().hex
        for ground in (c.background, c.band, c.cursor)
    )
    assert pane not in (band, cursor)
    assert all(contrast(c.foreground, ground) >= 4.5 for ground in (pane, band, cursor))


async def test_a_theme_is_tried_on_and_escape_takes_it_off(running, project):
    async with running(project.loader()) as ui:
        await ui.press("T", "down")
        assert ui.app.painter.get_style("accent").color.name == THEMES["midnight"].accent
        await ui.press("escape")
        assert ui.app.theme == "strata-dark" and ui.screen is ui.home


async def test_a_theme_from_the_palette_is_kept_after_a_yes(running, project):
    path = project.loader().workspace.places.config_file
    project.write(path, CONFIG)
    async with running(project.loader()) as ui:
        await ui.press("ctrl+p", '"theme"', "enter", '"frost"', "enter", "escape")
        assert ui.app.theme == "strata-frost" and path.read_text() == CONFIG
        await ui.press("T", '"ember"', "enter", "y")
    assert path.read_text() == CONFIG.replace("false\n", 'false\ntheme = "ember"\n')
    async with running(project.loader()) as ui:
        assert ui.app.theme == "strata-ember"
