import pytest
from rich.text import Text

from strata_tui.ui.widgets.canvas import fitted, runs_of


def test_overlapping_styles_become_runs_from_the_bottom_up():
    text = Text("cart total", "bold")
    text.stylize("muted", 0, 7)
    text.stylize("match", 5, 10)
    assert runs_of(text) == (
        ("cart ", ("bold", "muted")),
        ("to", ("bold", "muted", "match")),
        ("tal", ("bold", "match")),
    )


@pytest.mark.parametrize(
    ("width", "shown"), [(8, "ab日本語"), (9, "ab日本語 "), (7, "ab日本…"), (6, "ab日 …"), (1, "…")]
)
def test_a_line_is_cut_by_cells(width, shown):
    runs = (("ab", ()), ("日本語", ("code",)))
    assert "".join(text for text, _ in fitted(runs, width)) == shown
