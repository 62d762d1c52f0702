from functools import partial

import pytest

from scripts.scenes import SCENES, play, sample_app


@pytest.mark.parametrize("size", [(140, 40), (50, 24)], ids=["wide", "narrow"])
@pytest.mark.parametrize("scene", SCENES)
def test_screen(snap_compare, home, scene, size):
    assert snap_compare(
        sample_app(home), terminal_size=size, run_before=partial(play, keys=SCENES[scene])
    )
