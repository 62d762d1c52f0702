"""A change as a coloured diff."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.ui.look import joined
from strata_tui.ui.pages.page import Line, pieces_of

_STYLES = {"+": "good", "-": "error", "@": "muted", "\\": "muted"}


def diff_lines(diff: str) -> Iterator[Line]:
    """The hunks of a unified diff. The signs stay, so colour is not the only signal."""
    lines = diff.removesuffix("\n").split("\n")
    for line in lines[2:] if diff.startswith("--- ") else lines:
        style = _STYLES.get(line[:1], "")
        yield from (Line(joined((piece, style)), 1) for piece in pieces_of(line.expandtabs(4)))
