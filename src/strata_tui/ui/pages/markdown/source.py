"""A text as it is written."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.ui.pages.page import Line, as_written
from strata_tui.ui.styles import joined

_GUTTER = 3
_STYLES = {
    r"`[^`]+`": "code",
    r"^#{1,6} .*": "heading",
    r"^(?:---+|```.*|~~~.*)$": "muted",
}


def numbered(text: str, first: int) -> Iterator[Line]:
    """Each line after its number."""
    for number, line in enumerate(text.removesuffix("\n").split("\n"), first):
        written, gutter = as_written(line), f"{number:>{_GUTTER}} "
        for pattern, style in _STYLES.items():
            written.highlight_regex(pattern, style)
        yield Line(joined((gutter, "muted"), written), len(gutter), number=number)
