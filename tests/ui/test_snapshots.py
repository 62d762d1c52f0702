import pytest

from scripts.driving import screen_text
from scripts.scenes import SCENES, SHOWS, play, sample_app

WIDE, NARROW = (140, 40), (50, 24)


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
@pytest.mark.parametrize("scene", SCENES)
def test_screen(snap_compare, home, scene, size):
    async def lead_there(pilot):
        await play(pilot, SCENES[scene])
        assert size == NARROW or SHOWS[scene] in screen_text(pilot)

    assert snap_compare(sample_app(home), terminal_size=size, run_before=lead_there)
