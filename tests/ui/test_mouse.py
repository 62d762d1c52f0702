import pytest

from scripts.driving import settle
from scripts.scenes import SCENES, sample_app


@pytest.fixture
def demo(running, tmp_path):
    return lambda size=(160, 45): running(sample_app(tmp_path / "demo").loader, size)


async def click(ui, words, times=1):
    y, line = next(each for each in enumerate(ui.text.split("\n")) if words in each[1])
    await ui.pilot.click(offset=(line.index(words), y), times=times)
    await settle(ui.pilot)


@pytest.mark.parametrize(
    ("words", "screen"),
    [
        ("inbox 5", "InboxScreen"),
        ("loads ~", "ContextScreen"),
        ("2 sessions to close", "Wizard"),
        ("t Sessions", "BrowserScreen"),
    ],
)
async def test_a_badge_or_a_chart_opens_its_screen(demo, words, screen):
    async with demo() as ui:
        await click(ui, words)
        assert type(ui.screen).__name__ == screen and ui.home.focused is ui.home.working


async def test_a_box_is_ticked_in_a_pane_that_was_not_in_use(demo):
    async with demo() as ui:
        await click(ui, "□ redact")
        assert "■ redact" in ui.text and len(ui.home.audit.ticked) == 1


@pytest.mark.parametrize("size", [(160, 45), (50, 24)])
async def test_a_click_toggles_a_box_and_only_selects_beside_it(demo, size):
    async with demo(size) as ui:
        await ui.press("c", "ctrl+n")
        wizard = ui.screen
        await click(ui, "■ ")
        entry = wizard.summary.list.value
        assert not entry.ticked
        await click(ui, entry.text[:12])
        assert not entry.ticked
        await click(ui, "□ ", times=2)
        assert ui.screen is wizard


async def test_an_answer_and_a_finished_step_can_be_clicked(demo):
    async with demo() as ui:
        await ui.press(*SCENES["wizard-4-security"])
        assert ui.screen.step.obstacle()
        await click(ui, "Write the text without")
        assert not ui.screen.steps[3].obstacle()
        await click(ui, "✓ Summary")
        assert ui.screen.step is ui.screen.summary
        await click(ui, "5 Confirm")
        assert ui.screen.step is ui.screen.summary
