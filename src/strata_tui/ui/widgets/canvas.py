"""A scrolling widget that paints one line of named styles at a time."""

from __future__ import annotations

from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.runs import Runs, strip_of


class Canvas(ScrollView, can_focus=True, inherit_bindings=False):
    """The base of the list and the reader. Its scrollbar is always there, if only as a blank."""

    _base, _width = Style(), 1

    @property
    def line_width(self) -> int:
        """The cells of a line, beside the scrollbar."""
        return max(self.size.width - 1, 1)

    def set_line_count(self, lines: int) -> None:
        """Assigning `virtual_size` would lay the whole screen out again, at every key."""
        self.set_reactive(Widget.virtual_size, Size(1, lines))
        if self.is_mounted:
            self.vertical_scrollbar.window_virtual_size = lines

    def render_lines(self, crop: Region) -> list[Strip]:
        # Each of these walks up the whole tree of widgets, so it is done once a frame.
        self._base, self._width = self.rich_style, self.line_width
        self._painter = shell_of(self).painter
        return super().render_lines(crop)

    def paint(self, runs: Runs, under: str = "") -> Strip:
        """One whole line of the frame being drawn."""
        return strip_of(self._painter, self._base, runs, self._width + 1, under)

    def scroll_by_lines(self, lines: int) -> None:
        """At once, without animation."""
        self.scroll_to(y=self.scroll_offset.y + lines, animate=False, immediate=True)
