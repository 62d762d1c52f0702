"""A scrollbar of half a cell, which is quieter than Textual's beside a border."""

from __future__ import annotations

from typing import Any, ClassVar

from rich.segment import Segment, Segments
from rich.style import Style
from textual.scrollbar import ScrollBarRender


class ThinScrollBar(ScrollBarRender):
    # The thumb moves by whole cells: no glyph is both half as wide and part as high.
    VERTICAL_BARS: ClassVar[list[str]] = [" "]

    @classmethod
    def render_bar(cls, *args: Any, **given: Any) -> Segments:
        bar = super().render_bar(*args, **given)
        if given["vertical"]:
            upright = Style(reverse=False, bgcolor=given["back_color"])
            bar.segments = [
                Segment("▐", each.style + upright) if each.style and each.style.reverse else each
                for each in bar.segments
            ]
        return bar
