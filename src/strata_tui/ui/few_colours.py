"""Grounds for a terminal of 256 colours, on which Rich would make dark blues black or garish."""

from __future__ import annotations

from functools import lru_cache

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.filter import LineFilter

from strata_tui.ui.themes import THEMES

_FIRST_GREY, _GREYS = 232, 24
# A ground whose channels lie closer together than this has no near colour but a grey.
_LEAST_HUE = 56
# The nearest colours to these are too bright for the quiet text on them.
_CURSORS = {colours.cursor for colours in THEMES.values()}


class GreyGrounds(LineFilter):
    """Draws faint grounds in the terminal's greys, which keep them apart."""

    def apply(self, segments: list[Segment], background: object) -> list[Segment]:
        return [Segment(text, style and on_grey(style)) for text, style, _ in segments]


@lru_cache(maxsize=1024)
def on_grey(style: Style) -> Style:
    ground = style.bgcolor and style.bgcolor.triplet
    if not ground or (max(ground) - min(ground) >= _LEAST_HUE and ground.hex not in _CURSORS):
        return style
    # The greys run from 8 to 238 in steps of 10. Above them is only the cube's white.
    step = max(round((sum(ground) / 3 - 8) / 10), 0)
    return style + Style(bgcolor=Color.from_ansi(_FIRST_GREY + step if step < _GREYS else 231))
