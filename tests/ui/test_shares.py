import pytest

from strata_tui.ui.styles import shares_bar


@pytest.mark.parametrize(
    ("sizes", "drawn"),
    [([1, 1], "■■■■ ■■■■"), ([1, 10_000], "■ ■■■■■■■"), ([5] * 40, "■■■■■■■■■"), ([0], "■")],
)
def test_a_bar_keeps_its_width_and_its_small_shares(sizes, drawn):
    assert shares_bar([(size, "accent") for size in sizes], 9).plain == drawn
