"""A scrolling widget that paints one line of named styles at a time."""

from __future__ import annotations

from rich.segment import Segment
from rich.text import Text
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from strata_tui.ui.shell import shell_of


def painted(widget: Widget, text: Text, width: int, under: str = "") -> Strip:
    """A line as exactly `width` cells, on the widget's background or on the style `under`."""
    painter = shell_of(widget).painter
    base = widget.rich_style + painter.get_style(under) if under else widget.rich_style
    own = base + painter.get_style(text.style) if text.style else base
    segments = Segment.apply_style(text.render(painter), own)
    return Strip(segments).adjust_cell_length(width, base)


class Canvas(ScrollView, can_focus=True, inherit_bindings=False):
    """The base of the list and the reader."""

    @property
    def line_width(self) -> int:
        """The cells of a line. The scrollbar's column is always kept, so text never reflows."""
        return max(self.size.width - 1, 1)

    def scroll_by_lines(self, lines: int) -> None:
        """At once, without animation."""
        self.scroll_to(y=self.scroll_offset.y + lines, animate=False, immediate=True)
